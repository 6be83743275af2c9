//! A call as a user of the SDK would write it.

use crate::trial::key_on_the_way;
use sdk_parity_core::bytes::from_base64;
use sdk_parity_core::fixture::{Operation, PathStep, path_steps};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_surface::bind::{Bound, Input, bind};
use sdk_parity_surface::requests::Argument;
use sdk_parity_surface::types::NativeKind;
use sdk_parity_surface::{Method, Surface};

struct Writer<'a> {
    surface: &'a Surface,
    is_python: bool,
}

/// The arguments of the method itself, as its half would build them.
pub fn arguments(
    surface: &Surface,
    method: &Method,
    operation: &Operation,
    is_python: bool,
) -> Option<Bound> {
    let mut value = operation.input.as_object()?.clone();
    method.on_the_way.iter().for_each(|own| _ = value.shift_remove(&key_on_the_way(&own.name)));
    let (value, attachments) = (Json::Object(value), operation.attachments.clone());
    let input = Input { value, attachments, rounds_integers: !is_python, ..Input::default() };
    bind(&method.call, &method.signatures, &input, &surface.definitions, &mut Vec::new()).ok()
}

pub fn call(surface: &Surface, method: &Method, operation: &Operation, is_python: bool) -> String {
    let writer = Writer { surface, is_python };
    let step = |(at, PathStep { name, inputs })| match inputs {
        Some(inputs) => {
            let values = inputs.iter().filter_map(|own| operation.input.get(&key_on_the_way(&own.key)));
            let values = list(values.map(|own| writer.json(own)));
            if method.subscripts.contains(&at) {
                format!("{name}[{values}]")
            } else {
                format!("{name}({values})")
            }
        }
        None => name,
    };
    let path = Vec::from_iter(path_steps(&method.call).into_iter().flatten().enumerate().map(step)).join(".");
    let Bound { positional, keywords, .. } =
        arguments(surface, method, operation, is_python).unwrap_or_default();
    format!(
        "client.{path}({})",
        list(positional.iter().map(|own| writer.argument(own)).chain(writer.keywords(&keywords)))
    )
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

impl Writer<'_> {
    fn argument(&self, argument: &Argument) -> String {
        let each = |all: &[Argument]| list(all.iter().map(|own| self.argument(own)));
        let class = |id: &String| self.surface.definitions.get(id).map_or("", |own| &own.name);
        let new = if self.is_python { "" } else { "new " };
        match argument {
            Argument::Omitted => if self.is_python { "…" } else { "undefined" }.to_owned(),
            Argument::Plain(value) => self.json(value),
            Argument::Tuple(all) if self.is_python => format!("({})", each(all)),
            Argument::Set(all) => {
                format!("{}([{}])", if self.is_python { "set" } else { "new Set" }, each(all))
            }
            Argument::List(all) | Argument::Tuple(all) => format!("[{}]", each(all)),
            Argument::Object(all) => self.object(all.iter().map(|(key, own)| (key, self.argument(own)))),
            Argument::Member { id, name } => format!("{}.{name}", class(id)),
            Argument::Wrapper { id, value, .. } => format!("{new}{}({})", class(id), self.argument(value)),
            Argument::Model { id, fields, extra, .. } if self.is_python => {
                format!("{}({})", class(id), list(self.keywords(fields).chain(self.keywords(extra))))
            }
            Argument::Model { id, fields, extra, .. } => {
                let fields = fields.iter().chain(extra).map(|(key, own)| (key, self.argument(own)));
                format!("new {}({})", class(id), self.object(fields))
            }
            Argument::Native { r#type, value } => match value.get("base64").and_then(Json::as_str) {
                Some(base64) => {
                    let text = Json::from_bytes(&from_base64(base64).unwrap_or_default());
                    match value.get("name").filter(|_| r#type.kind != NativeKind::Bytes) {
                        Some(name) if self.is_python => format!("open({name}, \"rb\")"),
                        Some(name) => format!("new File([{text}], {name})"),
                        None if self.is_python => format!("b{text}"),
                        None => format!("Buffer.from({text})"),
                    }
                }
                None => match (r#type.kind, self.is_python) {
                    (NativeKind::Date, true) => format!("date.fromisoformat({value})"),
                    (NativeKind::DateTime, true) => format!("datetime.fromisoformat({value})"),
                    (NativeKind::Time, true) => format!("time.fromisoformat({value})"),
                    (NativeKind::Date | NativeKind::DateTime, false) => format!("new Date({value})"),
                    (NativeKind::Uuid, _) => format!("UUID({value})"),
                    (NativeKind::Url, false) => format!("new URL({value})"),
                    (NativeKind::BigInteger, false) => format!("BigInt({value})"),
                    (NativeKind::Decimal, _) => format!("Decimal({value})"),
                    _ => self.json(value),
                },
            },
        }
    }

    fn keywords<'a>(&'a self, all: &'a Map<Argument>) -> impl Iterator<Item = String> + 'a {
        all.iter().map(|(name, own)| format!("{name}={}", self.argument(own)))
    }

    fn object<'a>(&self, entries: impl Iterator<Item = (&'a String, String)>) -> String {
        let is_bare =
            |key: &str| !self.is_python && key.chars().all(|own| own.is_ascii_alphabetic() || own == '_');
        let key = |key: &str| if is_bare(key) { key.to_owned() } else { Json::from(key).to_string() };
        format!("{{{}}}", list(entries.map(|(name, value)| format!("{}: {value}", key(name)))))
    }

    fn json(&self, value: &Json) -> String {
        match value {
            Json::Null if self.is_python => "None".to_owned(),
            Json::Bool(flag) if self.is_python => if *flag { "True" } else { "False" }.to_owned(),
            Json::Array(items) => format!("[{}]", list(items.iter().map(|own| self.json(own)))),
            Json::Object(entries) => self.object(entries.iter().map(|(key, own)| (key, self.json(own)))),
            other => other.to_string(),
        }
    }
}
