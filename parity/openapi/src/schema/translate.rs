//! From OpenAPI's schemas to one JSON Schema 2020-12 that stands alone.

use super::Shape;
use crate::description::{Description, is_set};
use indexmap::IndexSet;
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::pattern::TYPES;
use std::collections::BTreeSet;

#[rustfmt::skip]
const ASSERTIONS: [&str; 16] = [
    "enum", "const", "multipleOf", "maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "maxLength",
    "minLength", "maxItems", "minItems", "uniqueItems", "maxContains", "minContains", "maxProperties", "minProperties",
];
#[rustfmt::skip]
const ONE_SCHEMA: [&str; 10] = [
    "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames", "unevaluatedItems",
    "unevaluatedProperties",
];
const SCHEMA_TABLES: [&str; 3] = ["properties", "patternProperties", "dependentSchemas"];
/// They say nothing of which values are allowed, or are dealt with through another keyword.
#[rustfmt::skip]
const ANNOTATIONS: [&str; 18] = [
    "title", "description", "summary", "default", "example", "examples", "deprecated", "externalDocs", "xml", "nullable",
    "readOnly", "writeOnly", "$comment", "$schema", "$defs", "definitions", "$anchor", "$id",
];
/// Formats that every value of their type has.
const PLAIN_FORMATS: [&str; 4] = ["float", "double", "binary", "password"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Request,
    Reply,
}

pub struct Translator<'a> {
    description: &'a Description,
    direction: Direction,
    /// Each is defined under its number, with the names that it need not require where it is used.
    references: IndexSet<(&'a str, Vec<&'a str>)>,
    /// The properties that do not travel this way, by the schemas around that apply to the same value.
    foreign: Vec<&'a str>,
    /// What was left out, in words.
    pub unenforced: IndexSet<String>,
}

impl<'a> Translator<'a> {
    pub fn new(description: &'a Description, direction: Direction) -> Translator<'a> {
        Translator {
            description,
            direction,
            references: IndexSet::new(),
            foreign: Vec::new(),
            unenforced: IndexSet::new(),
        }
    }

    /// `root`, made of translated schemas, with all that they refer to.
    pub fn finish(&mut self, root: Json) -> Json {
        let mut definitions = Object::default();
        while let Some((reference, foreign)) = self.references.get_index(definitions.len()).cloned() {
            let definition =
                self.description.target(reference).map_or(true.into(), |target| self.within(target, foreign));
            definitions.insert(definitions.len().to_string(), definition);
        }
        Json::object([("allOf", Json::Array(vec![root])), ("$defs", Json::Object(definitions))])
    }

    pub fn schema(&mut self, schema: &'a Json) -> Json {
        self.within(schema, Vec::new())
    }

    fn within(&mut self, schema: &'a Json, mut foreign: Vec<&'a str>) -> Json {
        if schema.as_object().is_some_and(|own| own.len() > 1 || own.contains_key("allOf")) {
            let shape = Shape::certain(self.description, schema);
            foreign.extend(
                shape
                    .names()
                    .into_iter()
                    .filter(|name| shape.schemas_of(name).iter().any(|own| self.is_foreign(own))),
            );
        }
        let outer = std::mem::replace(&mut self.foreign, foreign);
        let translated = self.keywords(schema);
        self.foreign = outer;
        translated
    }

    fn is_foreign(&self, property: &'a Json) -> bool {
        Shape::certain(self.description, property).has_flag(self.direction.foreign_flag())
    }

    fn keywords(&mut self, schema: &'a Json) -> Json {
        let Json::Object(keywords) = schema else { return schema.clone() };
        let is_reference = self.description.ignores_siblings && keywords.contains_key("$ref");
        let mut translated = Object::default();
        for (keyword, value) in keywords {
            if ANNOTATIONS.contains(&keyword.as_str()) || keyword.starts_with("x-") {
                continue;
            }
            if is_reference && keyword != "$ref" {
                self.unenforced.insert(format!("`{keyword}` beside a `$ref`, which OpenAPI 3.0 ignores"));
            } else if let Err(what) = self.keyword(schema, keyword, value, &mut translated) {
                self.unenforced.insert(what);
            }
        }
        // `probe` tries it.
        translated.extend(schema.get("default").map(|value| ("default".to_owned(), value.clone())));
        // 3.1 has no `nullable`, but its descriptions keep using it.
        if is_set(schema, "nullable") || is_set(schema, "x-nullable") {
            let null = Json::object([("type", "null".into())]);
            return Json::object([("anyOf", Json::Array(vec![Json::Object(translated), null]))]);
        }
        Json::Object(translated)
    }

    fn keyword(
        &mut self,
        schema: &'a Json,
        keyword: &str,
        value: &'a Json,
        into: &mut Object,
    ) -> Result<(), String> {
        let malformed = || format!("the keyword `{keyword}` with {}", value.kind());
        let translated = match (keyword, value) {
            ("$ref", Json::String(reference)) if let Some(target) = self.description.target(reference) => {
                let required = |name: &&str| Shape::of(self.description, [target]).requires(name);
                let foreign: BTreeSet<&str> = self.foreign.iter().copied().filter(required).collect();
                format!("#/$defs/{}", self.references.insert_full((reference, Vec::from_iter(foreign))).0)
                    .into()
            }
            ("$ref", _) => return Err(format!("`$ref: {value}`, which leads nowhere")),
            ("type", _) => {
                let names = value.as_array().unwrap_or(std::slice::from_ref(value));
                let is_known =
                    names.iter().all(|name| name.as_str().is_some_and(|name| TYPES.contains(&name)));
                is_known.then(|| value.clone()).ok_or_else(|| format!("`type: {value}`"))?
            }
            ("exclusiveMinimum" | "exclusiveMaximum", Json::Bool(is_exclusive)) => {
                let bound = schema.get(&keyword["exclusive".len()..].to_ascii_lowercase());
                let Some(bound) = bound.filter(|_| *is_exclusive) else { return Ok(()) };
                bound.clone()
            }
            ("required", Json::Array(names)) => self.required(schema, names),
            ("dependentRequired", Json::Object(_)) => value.clone(),
            ("pattern", _) if is_usable(keyword, value) => value.clone(),
            ("pattern", _) => return Err(format!("`pattern: {value}`, which is no regex that can be run")),
            ("format", Json::String(format)) => return format_of(format, into),
            _ if ASSERTIONS.contains(&keyword) => (matches!(keyword, "enum" | "const")
                || !matches!(value, Json::String(_) | Json::Null))
            .then(|| value.clone())
            .ok_or_else(malformed)?,
            ("then" | "else", Json::Object(_)) => self.within(value, self.foreign.clone()),
            ("allOf" | "anyOf" | "oneOf", Json::Array(all)) => {
                all.iter().map(|each| self.within(each, self.foreign.clone())).collect()
            }
            (_, Json::Object(_) | Json::Bool(_)) if ONE_SCHEMA.contains(&keyword) => self.schema(value),
            ("prefixItems", Json::Array(all)) => all.iter().map(|each| self.schema(each)).collect(),
            (_, Json::Object(all)) if SCHEMA_TABLES.contains(&keyword) => {
                let member = |(name, each): (&String, &'a Json)| {
                    (name.clone(), if self.is_foreign(each) { false.into() } else { self.schema(each) })
                };
                Json::object(all.iter().map(member))
            }
            ("required", _) => return Err(malformed()),
            _ => return Err(format!("the keyword `{keyword}`")),
        };
        into.insert(keyword.to_owned(), translated);
        Ok(())
    }

    /// A `readOnly` property is required in replies only, and a `writeOnly` one in requests.
    fn required(&self, schema: &'a Json, names: &[Json]) -> Json {
        let shape = Shape::of(self.description, [schema]);
        let applies = |name: &&Json| {
            let name = name.as_str().unwrap_or_default();
            !self.foreign.contains(&name) && !shape.member(name).has_flag(self.direction.foreign_flag())
        };
        let kept: IndexSet<&str> = names.iter().filter(applies).filter_map(Json::as_str).collect();
        kept.into_iter().map(Json::from).collect()
    }
}

impl Direction {
    /// The flag of the properties that do not travel this way.
    pub fn foreign_flag(self) -> &'static str {
        if self == Direction::Request { "readOnly" } else { "writeOnly" }
    }
}

fn is_usable(keyword: &str, value: &Json) -> bool {
    let alone = Json::object([(keyword, value.clone())]).to_string();
    serde_json::from_str(&alone).is_ok_and(|alone| jsonschema::validator_for(&alone).is_ok())
}

fn format_of(format: &str, into: &mut Object) -> Result<(), String> {
    let bits =
        format.trim_start_matches(['u', '-']).strip_prefix("int").and_then(|bits| bits.parse::<u32>().ok());
    if let Some(bits @ (8 | 16 | 32 | 64)) = bits {
        let half = 1_i128 << (bits - 1);
        let (low, high) = if format.starts_with('u') { (0, 2 * half - 1) } else { (-half, half - 1) };
        for (keyword, bound) in [("minimum", low), ("maximum", high)] {
            into.entry(keyword.to_owned()).or_insert(Json::parse(&bound.to_string()).unwrap_or_default());
        }
    } else if jsonschema::options().is_known_format(jsonschema::Draft::Draft202012, format) {
        into.insert("format".to_owned(), format.into());
    } else if !PLAIN_FORMATS.contains(&format) {
        return Err(format!("`format: {format}`"));
    }
    Ok(())
}
