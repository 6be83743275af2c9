//! Makes up a small value that a schema allows.

use super::{Direction, Shape, Validators};
use crate::description::{Description, entries, items, text};
use sdk_parity_core::json::{Json, Object};

/// How many values one example may hold, since schemas may require themselves.
const VALUES: usize = 2000;
const LEVELS: usize = 24;

impl<'a> Validators<'a> {
    /// The first of the examples of a parameter or media type that its schema allows, or else a value
    /// made up from that schema.
    pub fn example(&mut self, description: &'a Description, holder: &'a Json, direction: Direction) -> Json {
        let listed = entries(holder.get("examples")).filter_map(|(_, example)| {
            ["dataValue", "value"].iter().find_map(|key| description.resolve(example).get(key))
        });
        let mut given = holder.get("example").into_iter().chain(listed);
        let Some(schema) = holder.get("schema") else { return given.next().cloned().unwrap_or_default() };
        given
            .find(|example| self.allows(schema, direction, example))
            .cloned()
            .unwrap_or_else(|| Maker { description, direction, left: VALUES }.value(schema, 0))
    }
}

struct Maker<'a> {
    description: &'a Description,
    direction: Direction,
    left: usize,
}

impl<'a> Maker<'a> {
    fn value(&mut self, schema: &'a Json, depth: usize) -> Json {
        if self.left == 0 || depth > LEVELS {
            return Json::Null;
        }
        self.left -= 1;
        let parts = self.parts(schema);
        let first = |keyword: &str| parts.iter().find_map(|part| part.get(keyword));
        let types =
            first("type").map(|own| own.as_array().unwrap_or(std::slice::from_ref(own))).unwrap_or_default();
        let kind = types.iter().filter_map(Json::as_str).min_by_key(|kind| *kind == "null");
        let is_scalar = |value: &&Json| matches!(value, Json::String(_) | Json::Number(_) | Json::Bool(_));
        let suggested =
            [first("example"), items(first("examples")).first(), first("default")].into_iter().flatten();
        let mut suggested = suggested.filter(is_scalar).filter(|value| {
            kind.is_some_and(|kind| {
                value.kind().ends_with(kind) || (kind == "integer" && value.as_u64().is_some())
            })
        });
        if let Some(named) = first("const").or(items(first("enum")).first()).or_else(|| suggested.next()) {
            return named.clone();
        }
        let least = |keyword| first(keyword).and_then(Json::as_u64).unwrap_or(0).min(100) as usize;
        match kind {
            Some("string") => {
                let text = text_in(first("format").and_then(Json::as_str));
                let most = first("maxLength").and_then(Json::as_u64).unwrap_or(u64::MAX);
                format!("{text:a<0$}", least("minLength"))
                    .chars()
                    .take(most as usize)
                    .collect::<String>()
                    .into()
            }
            Some("integer" | "number") => {
                let above = first("exclusiveMinimum")
                    .map(|bound| bound.as_u64().unwrap_or(least("minimum") as u64) + 1);
                let above = above.map(|bound| Json::Number(bound.into()));
                above
                    .or(first("minimum")
                        .filter(|bound| bound.as_u64() != Some(0))
                        .or(first("maximum").filter(|bound| bound.as_u64().is_none_or(|bound| bound < 1)))
                        .cloned())
                    .unwrap_or(1.into())
            }
            Some("boolean") => true.into(),
            Some("null") => Json::Null,
            Some("array") => {
                let count = least("minItems").max(usize::from(depth < 4));
                (0..count)
                    .filter_map(|_| first("items"))
                    .map(|element| self.value(element, depth + 1))
                    .collect()
            }
            _ => self.object(&parts, depth),
        }
    }

    fn object(&mut self, parts: &[&'a Json], depth: usize) -> Json {
        let mut object = Object::default();
        let required = parts.iter().flat_map(|part| items(part.get("required"))).filter_map(Json::as_str);
        let mut names: Vec<&str> = required.collect();
        // An empty reply would pin nothing of the result.
        if names.is_empty() && depth == 0 && self.direction == Direction::Reply {
            names.extend(
                parts.iter().flat_map(|part| entries(part.get("properties"))).map(|(name, _)| name.as_str()),
            );
        }
        for name in names {
            let own: Vec<&Json> = parts.iter().filter_map(|part| part.get("properties")?.get(name)).collect();
            if !Shape::of(self.description, own.iter().copied()).has_flag(self.direction.foreign_flag()) {
                object.insert(
                    name.to_owned(),
                    own.first().map_or("text".into(), |own| self.value(own, depth + 1)),
                );
            }
        }
        Json::Object(object)
    }

    /// The schemas that all apply, once the first choice that is not null is taken everywhere.
    fn parts(&self, schema: &'a Json) -> Vec<&'a Json> {
        let (mut parts, mut next) = (vec![schema], 0);
        while let Some(part) = parts.get(next).copied().filter(|_| next < LEVELS) {
            let choice =
                |keyword| items(part.get(keyword)).iter().min_by_key(|own| text(own, "type") == Some("null"));
            let target = text(part, "$ref").and_then(|reference| self.description.target(reference));
            parts.extend(
                target
                    .into_iter()
                    .chain(items(part.get("allOf")))
                    .chain(choice("anyOf"))
                    .chain(choice("oneOf")),
            );
            next += 1;
        }
        parts
    }
}

fn text_in(format: Option<&str>) -> &'static str {
    match format.unwrap_or_default() {
        "date-time" => "2026-01-02T03:04:05Z",
        "date" => "2026-01-02",
        "time" => "03:04:05Z",
        "duration" => "PT1S",
        "uuid" => "00000000-0000-4000-8000-000000000001",
        "email" => "someone@example.test",
        "uri" | "url" => "https://example.test/a",
        "ipv4" => "192.0.2.1",
        "ipv6" => "2001:db8::1",
        _ => "text",
    }
}
