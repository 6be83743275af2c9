//! `$$bytes` and `$$file`, in the form that a type asks for. The form that keeps most of a file fits best.

use super::Binder;
use super::values::{Value, cost};
use crate::requests::Argument;
use crate::types::{Form, Native, NativeKind, Type};
use sdk_parity_core::fixture::AttachmentKind;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::text::is_same_name;

impl<'a> Binder<'a> {
    pub(super) fn attachment(&self, value: &Json, kind: AttachmentKind, of: &'a Type) -> Value {
        let is_file = kind == AttachmentKind::File;
        let file = if is_file { value.clone() } else { Json::object([("base64", value.clone())]) };
        let usual =
            Native { kind: if is_file { NativeKind::File } else { NativeKind::Bytes }, class: String::new() };
        let made = match of {
            Type::Any => Some(Value::native(&usual, file.clone(), cost::BUILT)),
            Type::Native(native) => content(&file, native, is_file),
            Type::Tuple(parts) if is_file => self.file_as_tuple(&file, parts),
            Type::Named(id) if is_file => self.file_as_object(&file, id),
            _ => None,
        };
        made.unwrap_or_else(|| Value::native(&usual, file, cost::OTHER_TYPE))
    }

    fn content_for(&self, file: &Json, of: &'a Type) -> Option<Argument> {
        let natives = self.variants(of, false).into_iter().filter_map(|own| match own {
            Type::Native(native) => content(file, native, false),
            _ => None,
        });
        natives.min_by_key(|own| own.cost).map(|own| own.argument)
    }

    /// `(name, content)`, or `(name, content, content type)`.
    fn file_as_tuple(&self, file: &Json, parts: &'a [Type]) -> Option<Value> {
        let (name, content_type) = (Argument::Plain(file.get("name")?.clone()), file.get("content_type"));
        let (items, cost) = match (parts, content_type) {
            ([_, content, _], Some(own)) => {
                (vec![name, self.content_for(file, content)?, Argument::Plain(own.clone())], 0)
            }
            ([_, content], _) => {
                (vec![name, self.content_for(file, content)?], if content_type.is_some() { 2 } else { 0 })
            }
            _ => return None,
        };
        Some(Value::made(Argument::Tuple(items), cost))
    }

    /// An object with a field for the content and one for the name.
    fn file_as_object(&self, file: &Json, id: &str) -> Option<Value> {
        let definition = self.definition(id)?;
        let text = |key: &str, names: &[&str]| {
            let field = definition
                .fields
                .iter()
                .find(|own| names.iter().any(|name| is_same_name(name, &own.name)))?;
            Some((field.name.clone(), Argument::Plain(file.get(key)?.clone())))
        };
        let content = definition
            .fields
            .iter()
            .find_map(|own| Some((own.name.clone(), self.content_for(file, &own.r#type)?)))?;
        let named = [content, text("name", &["name", "file_name"])?];
        let fields: Map<Argument> =
            named.into_iter().chain(text("content_type", &["content_type", "mime_type", "type"])).collect();
        let argument = match definition.form {
            Form::Model => {
                Argument::Model { id: id.to_owned(), fields, extra: Map::default(), read_back: false }
            }
            _ => Argument::Object(fields),
        };
        Some(Value::made(argument, 2))
    }
}

/// With `is_whole`, it stands for the file with its name; else for its bytes alone.
fn content(file: &Json, of: &Native, is_whole: bool) -> Option<Value> {
    use NativeKind::{Bytes, File, Path, Stream};
    let best_first = if is_whole { [File, Path, Stream, Bytes] } else { [Bytes, Stream, File, Path] };
    let rank = best_first.iter().position(|kind| *kind == of.kind)?;
    Some(Value::native(of, file.clone(), 1 + 2 * rank as u64))
}
