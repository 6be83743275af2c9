//! What a type can be, in terms that are the same for every language.

use sdk_parity_core::json::Json;
use sdk_parity_surface::types::{Definition, Definitions, Field, Form, NativeKind, Type};

/// A type, with the definitions of its half.
#[derive(Clone, Copy)]
pub struct Typed<'a> {
    pub of: &'a Type,
    pub definitions: &'a Definitions,
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Any,
    Null,
    Boolean,
    Number,
    Text,
    /// Text in a fixed form, such as a date.
    Formatted(NativeKind),
    Literal(&'a Json),
    /// With whether it carries a name.
    File(bool),
    List(Typed<'a>),
    Tuple(&'a [Type]),
    Map(Typed<'a>),
    Object(&'a Definition),
}

impl<'a> Typed<'a> {
    pub fn with(self, of: &'a Type) -> Typed<'a> {
        Typed { of, ..self }
    }

    /// Empty if no input can stand for it.
    pub fn shapes(self) -> Vec<Shape<'a>> {
        let (mut found, mut seen, mut pending) = (Vec::new(), Vec::new(), vec![self.of]);
        while let Some(own) = pending.pop() {
            match own {
                Type::Any => found.push(Shape::Any),
                Type::Null => found.push(Shape::Null),
                Type::Boolean => found.push(Shape::Boolean),
                Type::Integer | Type::Number => found.push(Shape::Number),
                Type::String => found.push(Shape::Text),
                Type::Literal(value) => found.push(Shape::Literal(value)),
                Type::List(item) | Type::Set(item) => found.push(Shape::List(self.with(item))),
                Type::Tuple(all) => found.push(Shape::Tuple(all)),
                Type::Map(item) => found.push(Shape::Map(self.with(item))),
                Type::Union(all) => pending.extend(all.iter().rev()),
                Type::Native(native) => found.extend(native_shape(native.kind)),
                Type::Named(id) if !seen.contains(&id) => {
                    seen.push(id);
                    let Some(definition) = self.definitions.get(id) else { continue };
                    match definition.form {
                        Form::Alias | Form::Wrapper => pending.push(&definition.inner),
                        Form::Enum => found.extend(definition.members.values().map(Shape::Literal)),
                        _ if definition.fields.is_empty()
                            && let Some(extra) = &definition.extra =>
                        {
                            found.push(Shape::Map(self.with(extra)))
                        }
                        _ if is_file(definition) => found.push(Shape::File(true)),
                        _ => found.push(Shape::Object(definition)),
                    }
                }
                Type::Named(_) | Type::Opaque(_) => {}
            }
        }
        found
    }

    pub fn objects(self) -> Vec<&'a Definition> {
        let object = |shape| if let Shape::Object(own) = shape { Some(own) } else { None };
        self.shapes().into_iter().filter_map(object).collect()
    }

    /// Whether it is an object, a map or null, and nothing else.
    pub fn is_only_object(self) -> bool {
        let is_object = |own: &Shape| matches!(own, Shape::Object(_) | Shape::Map(_) | Shape::Null);
        !self.objects().is_empty() && self.shapes().iter().all(is_object)
    }

    /// Whether its type says that it may be this.
    pub fn allows(self, value: &Json) -> bool {
        self.shapes().iter().any(|shape| match (shape, value) {
            (Shape::Literal(own), _) => *own == value,
            (Shape::Any, _)
            | (Shape::Null, Json::Null)
            | (Shape::Boolean, Json::Bool(_))
            | (Shape::Number, Json::Number(_))
            | (Shape::Text, Json::String(_))
            | (Shape::List(_), Json::Array(_)) => true,
            _ => false,
        })
    }
}

fn native_shape<'a>(kind: NativeKind) -> Option<Shape<'a>> {
    Some(match kind {
        NativeKind::Decimal | NativeKind::BigInteger => Shape::Number,
        NativeKind::File | NativeKind::Path => Shape::File(true),
        NativeKind::Bytes | NativeKind::Stream => Shape::File(false),
        NativeKind::Signal => return None,
        _ => Shape::Formatted(kind),
    })
}

/// An object of little more than a name and bytes.
fn is_file(of: &Definition) -> bool {
    let is_bytes = |own: &Type| matches!(own, Type::Native(own) if matches!(native_shape(own.kind), Some(Shape::File(_))));
    let holds_bytes = |own: &Field| {
        if let Type::Union(all) = &own.r#type { all.iter().any(is_bytes) } else { is_bytes(&own.r#type) }
    };
    of.fields.len() < 4
        && of.fields.iter().any(|own| own.name == "data" && holds_bytes(own))
        && of.fields.iter().any(|own| own.name == "name")
}
