//! Makes up one value that fits a type in every half, and that can be recognised on the wire.

use crate::shapes::{Shape, Typed};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::text::{is_same_name, snake_case};
use sdk_parity_surface::types::{Definition, Field, NativeKind};
use std::cmp::Reverse;

const DEEPEST: usize = 12;
/// Optional fields are filled down to this depth, and until so many values have been made.
const OPTIONAL_DEPTH: usize = 3;
const OPTIONAL_VALUES: usize = 60;
/// Unions inside unions could be tried for ever.
const MOST_STEPS: usize = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Required fields alone.
    Least,
    /// Optional fields too.
    Full,
    /// For an SDK that checks its values: UUIDs for text, and 1 for numbers.
    Careful,
    /// A number wherever text would do too.
    Numbers,
}

#[derive(Clone, Debug)]
pub struct Made {
    /// As a fixture's `input` spells it.
    pub value: Json,
    /// Whether some half's types do not say what it should look like.
    pub is_guess: bool,
}

/// `number` makes it differ from the values of other parameters. None if the types have nothing in common.
pub fn make(name: &str, types: &[Typed], number: usize, style: Style) -> Option<Made> {
    let mut maker = Maker { style, number, made: 0, steps: 0, is_guess: false };
    maker.value(name, types, 0).map(|value| Made { value, is_guess: maker.is_guess })
}

struct Maker {
    style: Style,
    number: usize,
    made: usize,
    steps: usize,
    is_guess: bool,
}

/// A half's type, and what it can be.
type Side<'a> = (Typed<'a>, Vec<Shape<'a>>);

impl Maker {
    fn value(&mut self, name: &str, types: &[Typed], depth: usize) -> Option<Json> {
        self.steps += 1;
        if depth > DEEPEST || self.steps > MOST_STEPS {
            return None;
        }
        let sides: Vec<Side> = types.iter().map(|own| (*own, own.shapes())).collect();
        let mut shapes: Vec<(Typed, Shape)> =
            sides.iter().flat_map(|(own, all)| all.iter().map(|shape| (*own, *shape))).collect();
        shapes.sort_by_key(|(_, shape)| self.preference(shape));
        let is_typed = shapes.iter().any(|(_, shape)| !matches!(shape, Shape::Any | Shape::Null));
        shapes.retain(|(_, shape)| !is_typed || !matches!(shape, Shape::Any));
        shapes.into_iter().find_map(|(typed, shape)| self.of_shape(name, typed, shape, &sides, depth))
    }

    fn preference(&self, shape: &Shape) -> u8 {
        match shape {
            Shape::Number if self.style == Style::Numbers => 0,
            Shape::Text => 1,
            Shape::Number => 2,
            Shape::Boolean => 3,
            Shape::Literal(value) if **value != "".into() && **value != false.into() => 4,
            Shape::Formatted(_) => 5,
            Shape::File(true) => 6,
            Shape::List(_) => 7,
            Shape::Object(_) => 8,
            Shape::File(false) => 9,
            Shape::Map(_) | Shape::Tuple(_) | Shape::Any => 10,
            Shape::Literal(_) | Shape::Null => 11,
        }
    }

    fn of_shape(
        &mut self,
        name: &str,
        typed: Typed,
        shape: Shape,
        sides: &[Side],
        depth: usize,
    ) -> Option<Json> {
        let everywhere = |fits: &dyn Fn(&Shape) -> bool| {
            sides.iter().all(|(_, all)| all.iter().any(|own| matches!(own, Shape::Any) || fits(own)))
        };
        let allowed = |value: Json| sides.iter().all(|(own, _)| own.allows(&value)).then_some(value);
        match shape {
            Shape::Any | Shape::Text => allowed(self.text(name)),
            Shape::Number if self.style == Style::Careful => allowed(1.into()),
            Shape::Number => allowed((11 + self.next() % 87).into()),
            Shape::Boolean => allowed(true.into()),
            Shape::Literal(value) => allowed(value.clone()),
            Shape::Null => None,
            Shape::Formatted(kind) => {
                let is_day = |own: NativeKind| matches!(own, NativeKind::Date | NativeKind::DateTime);
                let fits = |own: &Shape| match own {
                    Shape::Formatted(own) => *own == kind || (kind == NativeKind::Date && is_day(*own)),
                    other => matches!(other, Shape::Text),
                };
                everywhere(&fits).then(|| formatted(kind, self.next()))
            }
            Shape::File(_) => everywhere(&|own| matches!(own, Shape::File(_))).then(|| {
                self.is_guess |= !everywhere(&|own| matches!(own, Shape::File(true)));
                let number = 100 + self.next();
                let file = [("name", format!("file{number}.txt")), ("text", format!("text{number}"))];
                Json::object([("$$file", Json::object(file.map(|(key, text)| (key, text.into()))))])
            }),
            Shape::List(item) => {
                let items =
                    inner(sides, item, |own| if let Shape::List(item) = own { Some(item) } else { None })?;
                // Two show how a list is joined, and more objects would show nothing new.
                let first = self.value(name, &items, depth + 1)?;
                let is_scalar = first.as_object().is_none() && first.as_array().is_none();
                let second = is_scalar.then(|| self.value(name, &items, depth + 1)).flatten();
                Some([first.clone()].into_iter().chain(second.filter(|own| *own != first)).collect())
            }
            Shape::Tuple(all) if everywhere(&|own| matches!(own, Shape::Tuple(_) | Shape::List(_))) => {
                all.iter().map(|own| self.value(name, &[typed.with(own)], depth + 1)).collect()
            }
            Shape::Tuple(_) => None,
            Shape::Map(item) => {
                let items =
                    inner(sides, item, |own| if let Shape::Map(item) = own { Some(item) } else { None })?;
                let key = format!("key{}", 100 + self.next());
                Some(Json::object([(key, self.value(name, &items, depth + 1)?)]))
            }
            Shape::Object(definition) => self.object(definition, sides, depth),
        }
    }

    fn object(&mut self, model: &Definition, sides: &[Side], depth: usize) -> Option<Json> {
        let mut objects = Vec::new();
        for (typed, shapes) in sides {
            let nearest = typed.objects().into_iter().min_by_key(|own| Reverse(likeness(model, own)));
            let is_open = shapes.iter().any(|own| matches!(own, Shape::Any | Shape::Map(_)));
            objects.extend(nearest.map(|own| (*typed, own)));
            if nearest.is_none() && !is_open {
                return None;
            }
        }
        let (mut value, mut done) = (Object::default(), Vec::<&Field>::new());
        let mut fields: Vec<&Field> = objects.iter().flat_map(|(_, own)| &own.fields).collect();
        fields.sort_by_key(|own| !own.required);
        for field in fields {
            if done.iter().any(|own| is_same_field(own, field)) {
                continue;
            }
            done.push(field);
            let is_wanted = match self.style {
                Style::Full => depth <= OPTIONAL_DEPTH && self.made < OPTIONAL_VALUES,
                // An empty object could not be recognised.
                _ => value.is_empty() && depth <= 1,
            };
            if !field.required && (!is_wanted || field.name.starts_with('_')) {
                continue;
            }
            let twins: Option<Vec<(Typed, &Field)>> = objects
                .iter()
                .map(|(typed, own)| Some((*typed, own.fields.iter().find(|own| is_same_field(own, field))?)))
                .collect();
            let made = twins.and_then(|twins| {
                let types = Vec::from_iter(twins.iter().map(|(typed, own)| typed.with(&own.r#type)));
                let key = twins.iter().find_map(|(_, own)| own.wire_name.as_ref()).unwrap_or(&field.name);
                let key = twins
                    .iter()
                    .zip(&objects)
                    .find(|(_, (_, own))| keeps_spelling(own))
                    .map_or(key, |own| &own.0.1.name);
                Some((key.clone(), self.value(key, &types, depth + 1)?))
            });
            match made {
                Some((key, made)) => _ = value.insert(key, made),
                None if field.required => return None,
                None => {}
            }
        }
        self.is_guess |= objects.len() < sides.len();
        Some(Json::Object(value))
    }

    fn text(&mut self, name: &str) -> Json {
        let number = self.next();
        let name = snake_case(name);
        let word = name.rsplit(|own: char| !own.is_ascii_alphabetic()).find(|own| !own.is_empty());
        match word.unwrap_or("text") {
            _ if self.style == Style::Careful => formatted(NativeKind::Uuid, number),
            word => format!("{word}{}", 100 + number).into(),
        }
    }

    /// The first value of each parameter has a small number, and no two values share one.
    fn next(&mut self) -> usize {
        self.made += 1;
        1 + self.number + (self.made - 1) * 100
    }
}

/// The type inside this shape in each half. One that takes anything adds none.
fn inner<'a>(
    sides: &[Side<'a>],
    model: Typed<'a>,
    pick: fn(Shape<'a>) -> Option<Typed<'a>>,
) -> Option<Vec<Typed<'a>>> {
    let of_side = |(typed, shapes): &Side<'a>| {
        let all: Vec<Typed> = shapes.iter().copied().filter_map(pick).collect();
        let own = all.iter().find(|own| std::ptr::eq(own.of, model.of));
        let alike = all.iter().find(|own| kinds(**own).iter().any(|kind| kinds(model).contains(kind)));
        let any = shapes.iter().any(|own| matches!(own, Shape::Any));
        own.or(alike).or(all.first()).copied().or(any.then(|| typed.with(&crate::layout::ANY)))
    };
    sides.iter().map(of_side).collect()
}

fn kinds<'a>(typed: Typed<'a>) -> Vec<std::mem::Discriminant<Shape<'a>>> {
    typed.shapes().iter().map(std::mem::discriminant).collect()
}

fn is_same_field(one: &Field, other: &Field) -> bool {
    one.names().any(|own| other.names().any(|name| is_same_name(own, name)))
}

/// In a plain object that takes other keys too, a key that is spelled otherwise is one of those.
fn keeps_spelling(of: &Definition) -> bool {
    of.form == sdk_parity_surface::types::Form::Record && of.extra.is_some() && of.extra_field.is_none()
}

/// Which variant of a union stands for this one in another half.
fn likeness(model: &Definition, other: &Definition) -> (bool, i64, bool) {
    let twin = |field: &Field| other.fields.iter().find(|own| is_same_field(own, field));
    let shared = model.fields.iter().filter_map(twin).count() as i64;
    let tags =
        model.fields.iter().filter(|own| matches!(own.r#type, sdk_parity_surface::types::Type::Literal(_)));
    let same_tags = tags.filter(|own| twin(own).is_some_and(|twin| twin.r#type == own.r#type)).count() as i64;
    let apart = (model.fields.len() + other.fields.len()) as i64 - 2 * shared;
    (std::ptr::eq(model, other), 100 * same_tags + shared - apart, is_same_name(&model.name, &other.name))
}

fn formatted(kind: NativeKind, number: usize) -> Json {
    let day = format!("{}-02-03", 2031 + number % 60);
    Json::from(match kind {
        NativeKind::Date => day,
        NativeKind::DateTime => day + "T04:05:06.000Z",
        NativeKind::Time => format!("04:05:{:02}", number % 60),
        NativeKind::Url => format!("https://example.test/page{}", 100 + number),
        _ => format!("00000000-0000-4000-8000-{number:012}"),
    })
}
