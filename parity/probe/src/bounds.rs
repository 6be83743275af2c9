//! An operation's `input_schema`, or its method's types: which inputs it allows, and which it names.

use indexmap::IndexSet;
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::json::validator::{Formats, Validator, compile, plain};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::source::LoadError;
use std::sync::Arc;

/// How many `$ref`s and combinators deep a schema is searched for suggestions.
const DEPTH: usize = 6;
const ENUM_MEMBERS: usize = 12;

pub struct Bounds {
    schema: Arc<Json>,
    validator: Validator,
    /// Whether other inputs are left untried. Types only rank them: not every caller keeps to those.
    pub is_limit: bool,
}

impl Bounds {
    /// Refuses a schema that is none, or that the operation's own input does not fit.
    pub fn of(fixtures: &Fixtures, operation: &Operation) -> Result<Option<Bounds>, LoadError> {
        let Some(schema) = operation.input_schema.clone() else { return Ok(None) };
        let unusable =
            |why: String| fixtures.error_in(operation, "/input_schema", format!("`input_schema` {why}"));
        let value = plain(&schema)
            .map_err(|_| unusable("is nested too deep, or has too large a number".to_owned()))?;
        let validator = compile(&value, "", Formats::AsTheDraftSays)
            .map_err(|why| unusable(format!("is no JSON Schema: {why}")))?;
        if let Ok(input) = plain(&operation.input)
            && let Err(why) = validator.validate(&input)
        {
            let place = format!("/input{}", why.instance_path());
            return Err(fixtures.error_in(
                operation,
                &place,
                format!("the input does not fit `input_schema`: {why}"),
            ));
        }
        Ok(Some(Bounds { schema, validator, is_limit: true }))
    }

    /// None if the input does not fit them as it is written.
    pub fn of_types(schema: Json, input: &Json) -> Option<Bounds> {
        let validator = compile(&plain(&schema).ok()?, "", Formats::AsTheDraftSays).ok()?;
        Some(Bounds { schema: Arc::new(schema), validator, is_limit: false }).filter(|own| own.allows(input))
    }

    pub fn allows(&self, input: &Json) -> bool {
        plain(input).is_ok_and(|input| self.validator.is_valid(&input))
    }

    /// Whether the schema says what may stand at this place, so that whatever it allows there is meant.
    pub fn speaks_of(&self, at: &str) -> bool {
        self.at(at).iter().any(|schema| ["type", "enum", "const"].iter().any(|key| schema.get(key).is_some()))
    }

    /// Values that the schema names for this place, and for the members that `value` lacks.
    pub fn suggestions(&self, at: &str, value: &Json) -> Vec<(String, Json)> {
        let schemas = self.at(at);
        let mut all: Vec<_> = named_values(&schemas).map(|own| (at.to_owned(), own.clone())).collect();
        let properties = schemas.iter().filter_map(|schema| schema.get("properties")?.as_object());
        for key in properties.flat_map(|own| own.keys()).collect::<IndexSet<_>>() {
            if value.as_object().is_some_and(|entries| !entries.contains_key(key)) {
                let at = pointer::join(at, key);
                let schemas = self.at(&at);
                let samples =
                    named_values(&schemas).cloned().chain(schemas.iter().flat_map(|own| samples(own)));
                all.extend(samples.map(|own| (at.clone(), own)));
            }
        }
        all
    }

    /// Every schema that may apply at a place.
    fn at(&self, at: &str) -> Vec<&Json> {
        let mut schemas = self.alternatives(&self.schema, DEPTH);
        for step in pointer::steps(at) {
            let inner = schemas.into_iter().filter_map(|schema| {
                let element = || schema.get("items").filter(|_| step.parse::<usize>().is_ok());
                let member = schema.get("properties").and_then(|own| own.get(&step));
                member.or_else(element).or_else(|| schema.get("additionalProperties"))
            });
            schemas = inner.flat_map(|schema| self.alternatives(schema, DEPTH)).collect();
        }
        schemas
    }

    fn alternatives<'a>(&'a self, schema: &'a Json, depth: usize) -> Vec<&'a Json> {
        let referenced =
            schema.get("$ref").and_then(|own| self.schema.at(own.as_str()?.strip_prefix('#')?));
        let lists = ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| schema.get(key)?.as_array());
        let inner = lists.flatten().chain(referenced).filter(|_| depth > 0);
        std::iter::once(schema).chain(inner.flat_map(|own| self.alternatives(own, depth - 1))).collect()
    }
}

fn named_values<'a>(schemas: &[&'a Json]) -> impl Iterator<Item = &'a Json> {
    schemas.iter().flat_map(|schema| {
        let members =
            schema.get("enum").and_then(Json::as_array).unwrap_or_default().iter().take(ENUM_MEMBERS);
        members.chain(["const", "default", "minimum", "maximum"].iter().filter_map(|key| schema.get(key)))
    })
}

/// An ordinary and an empty value of each type that the schema names.
fn samples(schema: &Json) -> Vec<Json> {
    let types = schema.get("type").map(|own| own.as_array().unwrap_or(std::slice::from_ref(own)));
    let of_type = |name: &Json| match name.as_str() {
        Some("string") => vec!["a".into(), "".into()],
        Some("integer" | "number") => vec![1.into(), 0.into()],
        Some("boolean") => vec![true.into(), false.into()],
        Some("array") => vec![Json::Array(vec!["a".into()]), Json::Array(Vec::new())],
        Some("object") => vec![Json::Object(Default::default())],
        _ => vec![Json::Null],
    };
    types.unwrap_or_default().iter().flat_map(of_type).collect()
}
