//! Lines up the parameters of one method in several halves, whether each takes them by position, by keyword
//! or in an object.

mod form;

pub use form::configures_transport;

use crate::names::is_transport_option;
use crate::shapes::{Shape, Typed};
use crate::values::{Made, Style, make};
use form::{Form, forms};
use sdk_parity_core::json::Json;
use sdk_parity_core::text::{fold, is_same_name};
use sdk_parity_surface::bind::is_named_for_data;
use sdk_parity_surface::types::{Field, Passing, Type};
use sdk_parity_surface::{Method, Surface};
use std::cmp::Reverse;

pub static ANY: Type = Type::Any;
/// The first step of the place of an input that a call on the way takes.
pub const ON_THE_WAY: &str = "(on the way)";
/// Of one method: overloads, and variants of an object parameter.
const MOST_FORMS: usize = 8;

/// Where one half takes a value.
#[derive(Clone)]
pub struct Place<'a> {
    /// A parameter, and then fields. Empty for `**kwargs`.
    pub path: Vec<String>,
    pub other_name: Option<&'a str>,
    pub typed: Typed<'a>,
    pub required: bool,
    /// It is a key of an untyped object, so the half may know it under another name or not at all.
    pub is_untyped: bool,
    /// Its fields have places of their own, and it only stands for the other keys that it takes.
    is_rest: bool,
    /// Its fields have places of their own, and it must be given even without any of them.
    is_empty: bool,
}

/// One input, and its place in each half that has one for it.
#[derive(Clone)]
pub struct Parameter<'a> {
    pub name: String,
    pub places: Vec<Option<Place<'a>>>,
    /// Only their order says that the places belong together.
    pub is_by_order: bool,
}

#[derive(Clone)]
pub struct Layout<'a> {
    pub parameters: Vec<Parameter<'a>>,
}

impl<'a> Place<'a> {
    fn new(surface: &'a Surface, before: &[&str], field: &'a Field) -> Place<'a> {
        Place {
            path: (before.iter().map(|own| (*own).to_owned()).chain([field.name.clone()]))
                .filter(|_| field.passing != Passing::Keywords)
                .collect(),
            other_name: field.wire_name.as_deref(),
            typed: Typed { of: &field.r#type, definitions: &surface.definitions },
            required: field.required && field.is_single(),
            is_untyped: false,
            is_rest: false,
            is_empty: false,
        }
    }

    pub fn name(&self) -> &str {
        self.path.last().map_or("", String::as_str)
    }

    fn is_named_like(&self, other: &Place) -> bool {
        let names = |own: &'_ Place| [Some(own.name().to_owned()), own.other_name.map(str::to_owned)];
        let theirs = names(other);
        self.is_on_the_way() == other.is_on_the_way()
            && !self.is_rest
            && !other.is_rest
            && names(self)
                .iter()
                .flatten()
                .any(|own| theirs.iter().flatten().any(|name| is_same_name(own, name)))
    }

    pub fn is_on_the_way(&self) -> bool {
        self.path.first().is_some_and(|own| own == ON_THE_WAY)
    }

    /// Whether it is an object that takes any keys, as the data of the call.
    pub fn is_open(&self) -> bool {
        let (shapes, is_for_data) = (self.typed.shapes(), is_named_for_data(self.name()));
        let has = |is_it: fn(&Shape) -> bool| shapes.iter().any(is_it);
        self.path.is_empty()
            || self.is_rest
            || (has(|own| matches!(own, Shape::Map(_)))
                && (is_for_data || self.required)
                && self.path.len() == 1)
            || (has(|own| matches!(own, Shape::Any)) && is_for_data && !is_same_name(self.name(), "query"))
    }
}

impl<'a> Parameter<'a> {
    fn alone(side: usize, sides: usize, place: &Place<'a>) -> Parameter<'a> {
        let places = (0..sides).map(|own| (own == side).then(|| place.clone())).collect();
        Parameter { name: place.name().to_owned(), places, is_by_order: false }
    }

    pub fn is_required(&self) -> bool {
        self.places.iter().flatten().any(|own| own.required)
    }

    pub fn sides(&self) -> Vec<usize> {
        (0..self.places.len()).filter(|side| self.places[*side].is_some()).collect()
    }

    pub fn types(&self) -> Vec<Typed<'a>> {
        self.places.iter().flatten().map(|own| own.typed).collect()
    }

    pub fn value(&self, number: usize, style: Style) -> Option<Made> {
        if self.places.iter().flatten().any(|own| own.is_empty) {
            return Some(Made { value: Json::Object(Default::default()), is_guess: false });
        }
        let made = make(&self.name, &self.types(), number, style)?;
        Some(Made {
            is_guess: made.is_guess || self.places.iter().flatten().any(|own| own.is_untyped),
            ..made
        })
    }

    /// Whether they have no half in common.
    pub fn is_apart(&self, other: &Parameter) -> bool {
        self.sides().iter().all(|side| other.places[*side].is_none())
    }

    /// Whether they are apart, and one value fits both.
    pub fn can_join(&self, other: &Parameter) -> bool {
        self.is_apart(other) && make("", &[self.types(), other.types()].concat(), 0, Style::Least).is_some()
    }

    pub fn join(&mut self, other: Parameter<'a>) {
        for (own, place) in self.places.iter_mut().zip(other.places) {
            *own = own.take().or(place);
        }
    }
}

/// The ways to call the method in all halves that have it, the likeliest first.
pub fn layouts<'a>(methods: &[Option<(&'a Surface, &'a Method)>]) -> Vec<Layout<'a>> {
    let mut chosen: Vec<Vec<Option<Form>>> = vec![Vec::new()];
    for method in methods {
        let forms = method.map_or(vec![None], |(surface, own)| forms(surface, own).map(Some).collect());
        let extend = |earlier: &Vec<Option<Form<'a>>>| {
            Vec::from_iter(forms.iter().map(|own| [&earlier[..], std::slice::from_ref(own)].concat()))
        };
        chosen = chosen.iter().flat_map(extend).take(MOST_FORMS * MOST_FORMS).collect();
    }
    let mut all: Vec<Layout> = chosen.into_iter().map(Layout::of).collect();
    if all.len() > 1 {
        all.sort_by_cached_key(|own| own.misfit(methods.iter().flatten().count()));
    }
    all
}

/// Each half's form, as `change` makes it in view of the others.
fn each_form<'a>(
    forms: &[Option<Form<'a>>],
    change: impl Fn(&Form<'a>, &[&Form<'a>]) -> Form<'a>,
) -> Vec<Option<Form<'a>>> {
    let others =
        |side| Vec::from_iter(forms.iter().enumerate().filter(|own| own.0 != side).flat_map(|own| own.1));
    (0..forms.len()).map(|side| Some(change(forms[side].as_ref()?, &others(side)))).collect()
}

impl<'a> Layout<'a> {
    fn of(mut forms: Vec<Option<Form<'a>>>) -> Layout<'a> {
        for round in 0..2 {
            forms = each_form(&forms, |form, others| form.spread(others, round));
        }
        let forms = each_form(&forms, Form::with_options);
        let mut layout = Layout { parameters: Vec::new() };
        let halves = forms.iter().flatten().count();
        for (side, form) in forms.iter().enumerate() {
            form.iter()
                .flat_map(|own| &own.places)
                .filter(|own| !own.is_empty)
                .for_each(|place| layout.add_by_name(side, forms.len(), place));
        }
        let is_open = |own: &Parameter| own.places.iter().flatten().any(Place::is_open);
        layout.join_by_order(halves, |one, other| {
            one.is_required() && other.is_required() && !is_open(one) && !is_open(other)
        });
        layout.fill_open_objects(halves);
        layout.join_by_order(halves, |one, other| one.is_required() || other.is_required());
        layout
            .parameters
            .retain(|own| own.places.iter().flatten().all(|own| !own.path.is_empty() && !own.is_rest));
        // First, since their fields go into them.
        for (side, form) in forms.iter().enumerate() {
            for place in form.iter().flat_map(|own| &own.places).filter(|own| own.is_empty) {
                layout.parameters.insert(0, Parameter::alone(side, forms.len(), place));
            }
        }
        layout
    }

    fn add_by_name(&mut self, side: usize, sides: usize, place: &Place<'a>) {
        let is_twin = |own: &&mut Parameter| {
            own.places[side].is_none() && own.places.iter().flatten().any(|own| own.is_named_like(place))
        };
        let holder = |own: &Place| own.path.iter().rev().nth(1).map(|own| fold(own));
        let is_in_another =
            |own: &&mut Parameter| own.places.iter().flatten().all(|own| holder(own) != holder(place));
        match self.parameters.iter_mut().filter(is_twin).min_by_key(is_in_another) {
            Some(twin) => twin.places[side] = Some(place.clone()),
            None => self.parameters.push(Parameter::alone(side, sides, place)),
        }
    }

    /// Joins what is left over, as `indexUid` in one half and `uid` in the other.
    fn join_by_order(&mut self, halves: usize, is_wanted: impl Fn(&Parameter, &Parameter) -> bool) {
        let is_option = |own: &Parameter| {
            !own.is_required() && (is_transport_option(&own.name) || own.name.is_empty() || own.is_rest())
        };
        let mut at = 0;
        while let Some(own) = self.parameters.get(at) {
            let fits = |other: &Parameter| {
                is_wanted(own, other) && !is_option(own) && !is_option(other) && own.can_join(other)
            };
            let later = self.parameters.iter().enumerate().skip(at + 1).filter(|(_, other)| fits(other));
            // Of several, the one whose name is nearest.
            let words = crate::names::words(&own.name);
            let nearest = later.min_by_key(|(_, other)| {
                Reverse((crate::names::likeness(&words, &crate::names::words(&other.name)) * 100.0) as u32)
            });
            match nearest.map(|(index, _)| index).filter(|_| own.sides().len() < halves) {
                Some(index) => {
                    let other = self.parameters.remove(index);
                    self.parameters[at].join(other);
                    self.parameters[at].is_by_order = true;
                }
                None => at += 1,
            }
        }
    }

    /// Gives what only the other halves name to a half's untyped object.
    fn fill_open_objects(&mut self, halves: usize) {
        let is_alone_and_open =
            |own: &Parameter| own.sides().len() < halves && own.places.iter().flatten().all(Place::is_open);
        while let Some(at) = self
            .parameters
            .iter()
            .position(|open| is_alone_and_open(open) && self.parameters.iter().any(|own| own.fits_into(open)))
        {
            let open = self.parameters.remove(at);
            for own in self.parameters.iter_mut().filter(|own| own.fits_into(&open)) {
                let key = own.name.clone();
                let inside = |place: &Place<'a>| Place {
                    path: [&place.path[..], std::slice::from_ref(&key)].concat(),
                    other_name: None,
                    typed: place.typed.with(&ANY),
                    required: false,
                    is_untyped: true,
                    is_rest: false,
                    is_empty: false,
                };
                own.join(Parameter {
                    places: open.places.iter().map(|own| own.as_ref().map(inside)).collect(),
                    ..open.clone()
                });
            }
        }
    }

    /// Lower is better: required values that cannot be made, then those that some half does not take.
    /// Of equals, the one that rests least on order.
    fn misfit(&self, halves: usize) -> (usize, usize, Reverse<usize>, usize) {
        let count =
            |is_it: &dyn Fn(&Parameter) -> bool| self.parameters.iter().filter(|own| is_it(own)).count();
        (
            count(&|own| own.is_required() && own.value(0, Style::Least).is_none()),
            count(&|own| own.is_required() && own.sides().len() < halves),
            Reverse(count(&|own| own.sides().len() == halves)),
            count(&|own| own.is_by_order),
        )
    }
}

impl Parameter<'_> {
    fn is_rest(&self) -> bool {
        self.places.iter().flatten().any(|own| own.is_rest)
    }

    /// A positional parameter is rather the twin of a whole object than one of its keys.
    fn fits_into(&self, open: &Parameter) -> bool {
        let is_field = self.places.iter().flatten().all(|own| own.path.len() > 1 && !own.is_on_the_way());
        let is_keyword = !self.is_required() && !self.places.iter().flatten().any(Place::is_open);
        let holder =
            |own: &Place| own.path.iter().rev().nth(1).is_some_and(|own| is_same_name(own, &open.name));
        (is_field || is_keyword)
            && !self.is_rest()
            && (!open.is_rest() || self.places.iter().flatten().all(holder))
            && (self.is_required() || !is_transport_option(&self.name))
            && open.is_apart(self)
    }
}
