//! Pairs the optional parameters, and tells which of them a half lacks.

use super::{Examination, LATER_TIMEOUT_MS, ordinary};
use crate::layout::{Parameter, Place, configures_transport};
use crate::names::{is_transport_option, likeness, words};
use crate::shapes::Typed;
use crate::trial::Given;
use crate::values::Style;
use sdk_parity_core::json::pointer;
use sdk_parity_core::text::is_same_name;
use sdk_parity_surface::types::{Field, Passing, Type};
use sdk_parity_surface::{Method, Surface};

impl<'a> Examination<'a, '_> {
    pub(super) fn optional(&mut self, rest: Vec<Parameter<'a>>) {
        let (mut shared, loose): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|own| own.sides().len() == self.first.runs.len());
        self.join_by_wire(loose, &mut shared);
        let mut values = Vec::new();
        for (number, own) in shared.iter().enumerate() {
            match ordinary(own, self.first.given.len() + number, Style::Full) {
                Some(given) => values.push(given),
                None if is_transport_option(&own.name)
                    || own.types().iter().any(|own| own.shapes().is_empty()) => {}
                None => self
                    .found
                    .uncompared
                    .push((own.name.clone(), "no value fits its type in every half".to_owned())),
            }
        }
        self.vary(values, None);
    }

    /// Tries each parameter that some half lacks where it exists. Two that are sent to one place are one.
    fn join_by_wire(&mut self, loose: Vec<Parameter<'a>>, shared: &mut Vec<Parameter<'a>>) {
        let mut placed: Vec<(Parameter, Vec<String>)> = Vec::new();
        let mut aliases = Vec::new();
        for own in loose.into_iter().filter(|own| !is_transport_option(&own.name)) {
            let Some(given) = ordinary(&own, self.first.given.len(), Style::Least) else { continue };
            let side = own.sides()[0];
            let alone =
                Vec::from_iter(self.twins.iter().enumerate().map(|(at, own)| own.filter(|_| at == side)));
            let trial =
                self.context.call(&alone, [&self.first.given[..], &[given]].concat(), Some(LATER_TIMEOUT_MS));
            let places = self.changes(&trial.runs[0]);
            // One that takes the place of a required value is another name for that.
            let is_replaced = |given: &Given| {
                let was_sent =
                    self.first.run_of(side).is_some_and(|run| !given.places_of_value(run).is_empty());
                was_sent && given.places_of_value(&trial.runs[0]).is_empty()
            };
            aliases.extend(self.first.given.iter().any(is_replaced).then(|| own.name.clone()));
            match placed.iter_mut().find(|(other, theirs)| *theirs == places && other.can_join(&own)) {
                Some((twin, _)) => twin.join(own),
                None if trial.runs[0].first().is_none() => {
                    let why =
                        format!("{} {}", self.context.labels[side], trial.runs[0].why_nothing_was_sent());
                    self.found.uncompared.push((own.name, why))
                }
                None if places.is_empty() => {}
                None => placed.push((own, places)),
            }
        }
        let (joined, alone): (Vec<_>, Vec<_>) =
            placed.into_iter().partition(|(own, _)| own.sides().len() == self.first.runs.len());
        shared.extend(joined.into_iter().map(|(own, _)| own));
        for (own, places) in &alone {
            if let Some(twin) = shared.iter_mut().find(|twin| is_guessed_twin(twin, own, places)) {
                own.sides().into_iter().for_each(|side| twin.places[side] = own.places[side].clone());
                continue;
            }
            let overlaps = |(other, theirs): &(Parameter, Vec<String>)| {
                let is_near = |one: &String| {
                    theirs.iter().any(|own| pointer::covers(one, own) || pointer::covers(own, one))
                };
                other.sides() != own.sides() && places.iter().any(is_near)
            };
            match self.is_elsewhere(own) || alone.iter().any(overlaps) || aliases.contains(&own.name) {
                true => self
                    .found
                    .uncompared
                    .push((own.name.clone(), "the other half takes it in another form".to_owned())),
                false => self.note_absent(own),
            }
        }
    }

    /// Whether a half that seems to lack it may take it in another form: by that name in another overload or
    /// inside an object, as any keyword, or in an object that we cannot build.
    pub(super) fn is_elsewhere(&self, parameter: &Parameter) -> bool {
        let methods = |has_it: bool| {
            let sides = self
                .first
                .runs
                .iter()
                .map(|own| own.side)
                .filter(move |side| parameter.places[*side].is_some() == has_it);
            sides.filter_map(|side| Some((&self.context.surfaces[side], self.twins[side]?)))
        };
        let has = |names: Vec<&str>, name: &str| names.iter().any(|own| is_same_name(own, name));
        let own_words = words(&parameter.name);
        // `includes` is `include`, unless one half has both.
        let is_it = |name: &str| {
            is_same_name(name, &parameter.name)
                || (words(name) == own_words && !methods(true).any(|own| has(names_in(own), name)))
        };
        let is_open = parameter.places.iter().flatten().all(Place::is_open);
        methods(false).any(|(surface, method)| {
            let takes_it = |own: &Field| {
                (is_open && own.passing == Passing::Keywords) || is_unbuilt_data(surface, method, own)
            };
            names_in((surface, method)).into_iter().any(is_it) || parameters(method).any(takes_it)
        })
    }
}

fn parameters(method: &Method) -> impl Iterator<Item = &Field> {
    method.signatures.iter().flat_map(|own| &own.parameters)
}

/// Those of its parameters in every overload, and of their fields.
fn names_in<'a>((surface, method): (&'a Surface, &'a Method)) -> Vec<&'a str> {
    let typed = |of| Typed { of, definitions: &surface.definitions };
    let inside = |field: &'a Field| typed(&field.r#type).objects().into_iter().flat_map(|own| &own.fields);
    let fields = || parameters(method).filter(|own| !configures_transport(surface, own)).flat_map(inside);
    let all = parameters(method).chain(fields()).chain(fields().filter(|own| own.required).flat_map(inside));
    all.filter(|own| !typed(&own.r#type).shapes().is_empty()).flat_map(Field::names).collect()
}

/// Whether it is an object that no input can stand for, of a class that is named after this method.
fn is_unbuilt_data(surface: &Surface, method: &Method, own: &Field) -> bool {
    let variants = if let Type::Union(all) = &own.r#type { all } else { std::slice::from_ref(&own.r#type) };
    let is_named_so = |class: &str| likeness(&words(class), &words(&method.call)) > 0.5;
    variants.iter().any(|of| matches!(of, Type::Opaque(class) if is_named_so(class)))
        && Typed { of: &own.r#type, definitions: &surface.definitions }.objects().is_empty()
}

/// Whether `twin` was given to this half's untyped object, under the name by which `own` is sent.
fn is_guessed_twin(twin: &Parameter, own: &Parameter, places: &[String]) -> bool {
    let is_its_name =
        |path: &String| pointer::steps(path).get(3).is_some_and(|key| is_same_name(key, &twin.name));
    own.sides().iter().all(|side| twin.places[*side].as_ref().is_some_and(|place| place.is_untyped))
        && places.iter().any(is_its_name)
}
