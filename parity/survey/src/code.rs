//! A call as a user of the SDK would write it.

use crate::trial::key_on_the_way;
use crate::unasked::is_new_client;
use sdk_parity_core::bytes::from_base64;
use sdk_parity_core::fixture::{Operation, PathStep, path_steps};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_runner::Language::{self, Go, Node, Python, Ruby};
use sdk_parity_surface::bind::{Bound, Input, bind};
use sdk_parity_surface::requests::Argument;
use sdk_parity_surface::types::NativeKind;
use sdk_parity_surface::{Method, Surface};

struct Writer<'a> {
    surface: &'a Surface,
    language: Language,
}

/// The arguments of the method itself, as its half would build them.
pub fn arguments(
    surface: &Surface,
    method: &Method,
    operation: &Operation,
    language: Language,
) -> Option<Bound> {
    let mut value = operation.input.as_object()?.clone();
    method.on_the_way.iter().for_each(|own| _ = value.shift_remove(&key_on_the_way(&own.name)));
    let (value, attachments) = (Json::Object(value), operation.attachments.clone());
    let input = Input { value, attachments, rounds_integers: language == Node, ..Input::default() };
    bind(&method.call, &method.signatures, &input, &surface.definitions, &mut Vec::new()).ok()
}

pub fn call(surface: &Surface, method: &Method, operation: &Operation, language: Language) -> String {
    if is_new_client(operation) {
        return method.call.clone();
    }
    let writer = Writer { surface, language };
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
        arguments(surface, method, operation, language).unwrap_or_default();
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
        match (argument, self.language) {
            (Argument::Omitted, Node) => "undefined".to_owned(),
            (Argument::Omitted, _) => "…".to_owned(),
            (Argument::Plain(value), _) => self.json(value),
            (Argument::Tuple(all), Python) => format!("({})", each(all)),
            (Argument::Set(all), Python) => format!("set([{}])", each(all)),
            (Argument::Set(all), Node) => format!("new Set([{}])", each(all)),
            (Argument::List(all) | Argument::Tuple(all) | Argument::Set(all), _) => self.array(&each(all)),
            (Argument::Object(all), _) => self.object(all.iter().map(|(key, own)| (key, self.argument(own)))),
            (Argument::Member { id, name }, Ruby) => format!("{}::{name}", class(id)),
            (Argument::Member { id, name }, _) => format!("{}.{name}", class(id)),
            (Argument::Wrapper { id, value, .. }, _) => self.made(class(id), &self.argument(value)),
            (Argument::Model { id, fields, extra, .. }, Node) => {
                let fields = fields.iter().chain(extra).map(|(key, own)| (key, self.argument(own)));
                self.made(class(id), &self.object(fields))
            }
            (Argument::Model { id, fields, extra, .. }, language) => {
                let fields = list(self.keywords(fields).chain(self.keywords(extra)));
                if language == Go {
                    format!("{}{{{fields}}}", class(id))
                } else {
                    self.made(class(id), &fields)
                }
            }
            (Argument::Native { r#type, value }, _) => self.native(r#type.kind, value),
        }
    }

    fn made(&self, class: &str, arguments: &str) -> String {
        match self.language {
            Node => format!("new {class}({arguments})"),
            Ruby => format!("{class}.new({arguments})"),
            Python | Go => format!("{class}({arguments})"),
        }
    }

    fn native(&self, kind: NativeKind, value: &Json) -> String {
        if let Some(base64) = value.get("base64").and_then(Json::as_str) {
            let text = Json::from_bytes(&from_base64(base64).unwrap_or_default());
            return match (value.get("name").filter(|_| kind != NativeKind::Bytes), self.language) {
                (Some(name), Python) => format!("open({name}, \"rb\")"),
                (Some(name), Node) => format!("new File([{text}], {name})"),
                (Some(name), Ruby) => format!("File.open({name})"),
                (None, Python) => format!("b{text}"),
                (None, Node) => format!("Buffer.from({text})"),
                (None, Ruby) => format!("{text}.b"),
                (_, Go) if kind == NativeKind::Bytes => format!("[]byte({text})"),
                (_, Go) => format!("strings.NewReader({text})"),
            };
        }
        match (kind, self.language) {
            (NativeKind::Date, Python) => format!("date.fromisoformat({value})"),
            (NativeKind::DateTime, Python) => format!("datetime.fromisoformat({value})"),
            (NativeKind::Time, Python) => format!("time.fromisoformat({value})"),
            (NativeKind::Date | NativeKind::DateTime, Node) => format!("new Date({value})"),
            (NativeKind::Date | NativeKind::DateTime, Ruby) => format!("Time.parse({value})"),
            (NativeKind::Uuid, _) => format!("UUID({value})"),
            (NativeKind::Url, Node) => format!("new URL({value})"),
            (NativeKind::BigInteger, Node) => format!("BigInt({value})"),
            (NativeKind::Decimal, _) => format!("Decimal({value})"),
            _ => self.json(value),
        }
    }

    fn keywords<'a>(&'a self, all: &'a Map<Argument>) -> impl Iterator<Item = String> + 'a {
        let between = if self.language == Python { "=" } else { ": " };
        all.iter().map(move |(name, own)| format!("{name}{between}{}", self.argument(own)))
    }

    fn array(&self, items: &str) -> String {
        if self.language == Go { format!("{{{items}}}") } else { format!("[{items}]") }
    }

    fn object<'a>(&self, entries: impl Iterator<Item = (&'a String, String)>) -> String {
        let is_bare = |key: &str| {
            matches!(self.language, Node | Ruby)
                && key.chars().all(|own| own.is_ascii_alphabetic() || own == '_')
        };
        let key = |key: &str| if is_bare(key) { key.to_owned() } else { Json::from(key).to_string() };
        format!("{{{}}}", list(entries.map(|(name, value)| format!("{}: {value}", key(name)))))
    }

    fn json(&self, value: &Json) -> String {
        match (value, self.language) {
            (Json::Null, Python) => "None".to_owned(),
            (Json::Null, Ruby | Go) => "nil".to_owned(),
            (Json::Bool(flag), Python) => if *flag { "True" } else { "False" }.to_owned(),
            (Json::Array(items), _) => self.array(&list(items.iter().map(|own| self.json(own)))),
            (Json::Object(entries), _) => self.object(entries.iter().map(|(key, own)| (key, self.json(own)))),
            (other, _) => other.to_string(),
        }
    }
}
