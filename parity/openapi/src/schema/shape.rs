//! What a schema says of a value's form, through its `$ref`s and combinators.

use crate::description::{Description, entries, is_set, items, text};
use indexmap::IndexSet;
use sdk_parity_core::json::Json;
use sdk_parity_core::pattern::Pattern;
use std::collections::HashSet;

/// Every schema that may apply to one value.
#[derive(Clone)]
pub struct Shape<'a> {
    description: &'a Description,
    schemas: Vec<&'a Json>,
}

impl<'a> Shape<'a> {
    pub fn of(description: &'a Description, roots: impl IntoIterator<Item = &'a Json>) -> Shape<'a> {
        Shape::gathered(description, roots, true)
    }

    /// Only the schemas that must apply: through `$ref` and `allOf`.
    pub fn certain(description: &'a Description, root: &'a Json) -> Shape<'a> {
        Shape::gathered(description, [root], false)
    }

    fn gathered(
        description: &'a Description,
        roots: impl IntoIterator<Item = &'a Json>,
        has_branches: bool,
    ) -> Shape<'a> {
        let mut seen = HashSet::new();
        let mut is_new = |schema: &&Json| seen.insert(std::ptr::from_ref(*schema));
        let mut schemas: Vec<&Json> = roots.into_iter().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(schema) = schemas.get(next).copied() {
            let target = text(schema, "$ref").and_then(|reference| description.target(reference));
            let members = ["anyOf", "oneOf"].into_iter().flat_map(|key| items(schema.get(key)));
            let branches = members.chain(["then", "else"].into_iter().filter_map(|key| schema.get(key)));
            let branches = branches.filter(|_| has_branches);
            schemas.extend(
                target.into_iter().chain(items(schema.get("allOf"))).chain(branches).filter(&mut is_new),
            );
            next += 1;
        }
        Shape { description, schemas }
    }

    pub fn names(&self) -> IndexSet<&'a str> {
        self.schemas
            .iter()
            .flat_map(|schema| entries(schema.get("properties")))
            .map(|(name, _)| name.as_str())
            .collect()
    }

    /// The schemas that describe this property, as they are written.
    pub fn schemas_of(&self, name: &str) -> Vec<&'a Json> {
        self.schemas.iter().filter_map(|schema| schema.get("properties")?.get(name)).collect()
    }

    pub fn member(&self, name: &str) -> Shape<'a> {
        match self.schemas_of(name) {
            own if own.is_empty() => self.below("additionalProperties"),
            own => Shape::of(self.description, own),
        }
    }

    pub fn element(&self) -> Shape<'a> {
        self.below("items")
    }

    fn below(&self, keyword: &str) -> Shape<'a> {
        Shape::of(self.description, self.schemas.iter().filter_map(|schema| schema.get(keyword)))
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.schemas.iter().any(|schema| is_set(schema, flag))
    }

    pub fn requires(&self, name: &str) -> bool {
        self.schemas
            .iter()
            .flat_map(|schema| items(schema.get("required")))
            .any(|own| own.as_str() == Some(name))
    }

    /// Whether it says that there may be properties beside those that it names.
    pub fn is_open(&self) -> bool {
        let keywords = ["additionalProperties", "patternProperties", "unevaluatedProperties"];
        let said =
            self.schemas.iter().flat_map(|schema| keywords.iter().filter_map(|keyword| schema.get(keyword)));
        self.names().is_empty() || said.into_iter().any(|rest| *rest != Json::Bool(false))
    }

    /// Whether it takes something other than lists and objects.
    pub fn may_be_scalar(&self) -> bool {
        ["string", "integer", "number", "boolean"].iter().any(|kind| self.may_be(kind))
            || !(self.may_be("array") || self.may_be("object"))
    }

    pub fn may_be(&self, kind: &str) -> bool {
        self.schemas.iter().any(|schema| match schema.get("type") {
            Some(Json::Array(all)) => all.iter().any(|own| own.as_str() == Some(kind)),
            Some(own) => own.as_str() == Some(kind),
            None => {
                let mut values = items(schema.get("enum")).iter().chain(schema.get("const"));
                values.any(|value| value.kind().ends_with(kind))
                    || (kind == "object" && schema.get("properties").is_some())
                    || (kind == "array" && schema.get("items").is_some())
            }
        })
    }

    /// Text from a URL, a header or a form as the value that it stands for. With
    /// `prefer_text`, text stays text wherever it may.
    pub fn read(&self, value: &Pattern, prefer_text: bool) -> Pattern {
        let each = |all: &[Pattern]| {
            let element = self.element();
            Pattern::Array(all.iter().map(|item| element.read_one(item, prefer_text)).collect())
        };
        let is_list = self.may_be("array") && !(prefer_text && self.may_be("string"));
        match value {
            Pattern::Array(all) | Pattern::Unordered(all) => each(all),
            Pattern::Scalar(_) if is_list => each(std::slice::from_ref(value)),
            _ => self.read_one(value, prefer_text),
        }
    }

    fn read_one(&self, value: &Pattern, prefer_text: bool) -> Pattern {
        let members = |fields: &sdk_parity_core::json::Map<Pattern>| {
            fields
                .iter()
                .map(|(name, field)| (name.clone(), self.member(name).read(field, prefer_text)))
                .collect()
        };
        match value {
            Pattern::Object(fields) => Pattern::Object(members(fields)),
            Pattern::Partial(fields) => Pattern::Partial(members(fields)),
            Pattern::Array(_) => self.read(value, prefer_text),
            Pattern::Scalar(Json::String(_)) if prefer_text && self.may_be("string") => value.clone(),
            Pattern::Scalar(Json::String(text)) => match Json::parse(text) {
                Ok(number @ Json::Number(_)) if self.may_be("integer") || self.may_be("number") => {
                    Pattern::Scalar(number)
                }
                Ok(flag @ Json::Bool(_)) if self.may_be("boolean") => Pattern::Scalar(flag),
                Ok(object @ Json::Object(_)) if self.may_be("object") => Pattern::literal(&object),
                _ => value.clone(),
            },
            Pattern::Scalar(_) => value.clone(),
            Pattern::Encoded(inner) => (**inner).clone(),
            _ => Pattern::Any,
        }
    }
}
