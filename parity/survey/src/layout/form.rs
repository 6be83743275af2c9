//! The parameters of a method in one half: without its transport options, and with its objects opened as far
//! as the other halves have their fields.

use super::{MOST_FORMS, ON_THE_WAY, Place};
use crate::names::is_transport_option;
use crate::shapes::{Shape, Typed};
use crate::values::{Style, make};
use sdk_parity_core::text::fold;
use sdk_parity_surface::bind::is_named_for_data;
use sdk_parity_surface::types::{Definition, Field, Signature, Type};
use sdk_parity_surface::{Method, Surface};

/// How many methods show which options they all take.
const OPTIONS_SAMPLED: usize = 40;

/// One half's parameters in one overload, and which variant of a union of objects is meant.
#[derive(Clone)]
pub(super) struct Form<'a> {
    pub(super) places: Vec<Place<'a>>,
    variant: usize,
    /// The fields of its object of transport options, which other objects may inherit.
    transport: &'a [Field],
    /// The name of the parameter that takes that object.
    holder: &'a str,
    surface: &'a Surface,
}

pub(super) fn forms<'a>(surface: &'a Surface, method: &'a Method) -> impl Iterator<Item = Form<'a>> {
    let mut signatures: Vec<&Signature> = method.signatures.iter().collect();
    signatures.sort_by_key(|own| own.is_deprecated);
    let of_signature = move |signature: &'a Signature| {
        let own = signature.parameters.iter().filter(|own| !configures_transport(surface, own));
        let options = signature.parameters.iter().filter(|own| configures_transport(surface, own));
        let mut options =
            options.flat_map(|own| objects_of(surface, own).into_iter().map(move |it| (own, it)));
        let (holder, transport) = options.next().map_or(("", &[][..]), |(own, it)| (&own.name, &it.fields));
        let on_the_way = method.on_the_way.iter().map(|own| Place::new(surface, &[ON_THE_WAY], own));
        let places: Vec<Place> = on_the_way.chain(own.map(|own| Place::new(surface, &[], own))).collect();
        let variants =
            places.iter().filter(|own| own.typed.is_only_object()).map(|own| own.typed.objects().len());
        (0..variants.max().unwrap_or(1).min(MOST_FORMS / 2)).map(move |variant| Form {
            places: places.clone(),
            variant,
            transport,
            holder,
            surface,
        })
    };
    signatures.into_iter().flat_map(of_signature).take(MOST_FORMS)
}

fn objects_of<'a>(surface: &'a Surface, parameter: &'a Field) -> Vec<&'a Definition> {
    Typed { of: &parameter.r#type, definitions: &surface.definitions }.objects()
}

/// Whether most parameters of this name have that field, and several.
fn is_common_option(surface: &Surface, holder: &str, option: &str) -> bool {
    let parameter =
        |own: &'_ Method| own.signatures.first()?.parameters.iter().position(|own| own.name == holder);
    let sample =
        surface.methods.iter().filter_map(|own| Some(&own.signatures[0].parameters[parameter(own)?]));
    let has_it = |own: &Field| {
        objects_of(surface, own).iter().any(|own| own.fields.iter().any(|own| own.name == option))
    };
    let found = Vec::from_iter(sample.take(OPTIONS_SAMPLED).map(has_it));
    found.iter().filter(|own| **own).count() * 2 > found.len().max(2)
}

/// Whether it is optional, and an object of timeouts, headers and the like, or what no input can stand for.
pub fn configures_transport(surface: &Surface, parameter: &Field) -> bool {
    let typed = Typed { of: &parameter.r#type, definitions: &surface.definitions };
    let is_common = || {
        let has_it = |own: &&Method| own.signatures.iter().any(|own| own.parameters.contains(parameter));
        surface.methods.iter().filter(has_it).count() * 4 > surface.methods.len()
    };
    let is_mostly_so = |object: &Definition| {
        let fields = Vec::from_iter(object.fields.iter().filter(|own| can_be_given(own)));
        let such = fields.iter().filter(|own| is_transport_option(&own.name)).count();
        let is_named_so = fold(&object.name).ends_with("requestoptions");
        such * 2 > fields.len() || (such > 1 && fields.len() < 32 && (is_named_so || is_common()))
    };
    let objects = typed.objects();
    !parameter.required
        && (parameter.name.starts_with('_')
            || typed.shapes().iter().all(|own| matches!(own, Shape::Null))
            || (!objects.is_empty() && is_transport_option(&parameter.name))
            || objects.iter().any(|own| is_mostly_so(own)))
}

/// TypeScript forbids a key by giving it the type `never`.
fn can_be_given(field: &Field) -> bool {
    !matches!(&field.r#type, Type::Opaque(name) if name == "undefined" || name == "never")
}

impl<'a> Form<'a> {
    fn fields(&self, of: &Place<'a>) -> Vec<Place<'a>> {
        let objects =
            if of.typed.is_only_object() && !of.is_on_the_way() { of.typed.objects() } else { Vec::new() };
        let object = objects.get(self.variant).or(objects.first());
        let field = |field: &'a Field| Place {
            // Where a plain map is accepted too, our keys go on the wire as they are.
            path: [&of.path[..], std::slice::from_ref(field.wire_name.as_ref().unwrap_or(&field.name))]
                .concat(),
            other_name: Some(&field.name),
            typed: of.typed.with(&field.r#type),
            required: field.required,
            is_untyped: false,
            is_rest: false,
            is_empty: false,
        };
        let fields = object.map_or(&[][..], |own| &own.fields);
        let inherits = self.transport.iter().all(|option| fields.iter().any(|own| own.name == option.name));
        let is_inherited = |own: &Field| inherits && self.transport.contains(own);
        fields.iter().filter(|own| can_be_given(own) && !is_inherited(own)).map(field).collect()
    }

    /// Whether the fields of this parameter, and not the parameter, are what the other halves have.
    fn is_spread(&self, place: &Place<'a>, others: &[&Form<'a>], round: usize) -> bool {
        let fields = self.fields(place);
        let theirs = || others.iter().flat_map(|form| form.places.iter().map(move |own| (*form, own)));
        let is_a_field_there =
            || theirs().any(|(form, own)| form.fields(own).iter().any(|own| own.is_named_like(place)));
        let is_single = |own: &Place| own.typed.objects().len() == 1 && own.typed.is_only_object();
        let holds_data = is_named_for_data(place.name());
        // Its required fields would have to be given in every call.
        let needs_field = fields.iter().any(|own| own.required);
        let has_field_there = || fields.iter().any(|field| theirs().any(|(_, own)| own.is_named_like(field)));
        let is_flat_there = || {
            let is_only_there = |field: &&Place| {
                theirs().any(|(_, own)| own.is_named_like(field))
                    && !self.places.iter().any(|own| own.is_named_like(field))
            };
            fields.iter().filter(is_only_there).count() * 2 > fields.len()
        };
        let is_whole = !place.required && !holds_data && needs_field;
        !fields.is_empty()
            && !is_whole
            && !place.is_rest
            && match theirs().find(|(_, own)| own.is_named_like(place)) {
                Some((_, twin)) if is_single(place) && is_single(twin) => {
                    holds_data && (round == 0 || (place.required && twin.required && needs_field))
                }
                Some((_, twin)) if make("", &[place.typed, twin.typed], 0, Style::Least).is_none() => {
                    round == 0
                }
                Some((_, twin)) => {
                    holds_data && round == 0 && twin.typed.objects().is_empty() && twin.is_open()
                }
                None if round == 0 => {
                    !is_a_field_there()
                        && (holds_data || place.required || self.is_last(place) || has_field_there())
                }
                None => (has_field_there() && holds_data) || (place.required && is_flat_there()),
            }
    }

    fn is_last(&self, place: &Place) -> bool {
        self.places.last().is_some_and(|own| own.path == place.path)
    }

    pub(super) fn spread(&self, others: &[&Form<'a>], round: usize) -> Form<'a> {
        let spread = |own: &Place<'a>| match self.is_spread(own, others, round) {
            true => {
                let takes_more = own.typed.shapes().iter().any(|own| matches!(own, Shape::Map(_)));
                let rest = takes_more.then(|| Place { required: false, is_rest: true, ..own.clone() });
                let fields = self.fields(own);
                // The binder makes up an empty parameter, but no empty field.
                let is_empty = own.required && own.path.len() > 1 && !fields.iter().any(|own| own.required);
                let empty = is_empty.then(|| Place { is_empty, ..own.clone() });
                fields.into_iter().chain(rest).chain(empty).collect()
            }
            false => vec![own.clone()],
        };
        Form { places: self.places.iter().flat_map(spread).collect(), ..*self }
    }

    /// With the options of the API among its transport options: those that another half takes by the same
    /// name, and few other methods have.
    pub(super) fn with_options(&self, others: &[&Form<'a>]) -> Form<'a> {
        let has = |form: &Form, option: &Place| form.places.iter().any(|own| own.is_named_like(option));
        let option = |field: &'a Field| {
            let place = Place::new(self.surface, &[self.holder], field);
            let is_wanted = !is_transport_option(&field.name)
                && !has(self, &place)
                && others.iter().any(|form| has(form, &place))
                && !is_common_option(self.surface, self.holder, &field.name);
            is_wanted.then_some(place)
        };
        let places = self.places.iter().cloned().chain(self.transport.iter().filter_map(option));
        Form { places: places.collect(), ..*self }
    }
}
