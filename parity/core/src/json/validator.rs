//! Compiles JSON Schemas. No `$ref` is followed out of its document.

use super::Json;
pub use jsonschema::Validator;
use jsonschema::{Draft, Registry};
use serde_json::{Value, json};

/// What a document is called, so that a part of it can be referred to.
const DOCUMENT: &str = "urn:sdk-parity:schema";

/// What the keyword `format` does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    Checked,
    /// Checked up to draft 7, and only a note since.
    AsTheDraftSays,
}

/// A value in the form that a validator reads. That has no very deep nesting and no very large numbers.
pub fn plain(value: &Json) -> Result<Value, String> {
    serde_json::from_str(&value.to_string()).map_err(|error| format!("the validator cannot read it: {error}"))
}

/// The schema at `pointer` in a document, in the draft that `$schema` names, or else in 2020-12.
pub fn compile(document: &Value, pointer: &str, formats: Formats) -> Result<Validator, String> {
    let mut options = jsonschema::options().offline();
    if formats == Formats::Checked {
        options = options.should_validate_formats(true);
    }
    if pointer.is_empty() {
        return options.build(document).map_err(|error| error.to_string());
    }
    let registry = Registry::new().draft(Draft::default().detect(document)).add(DOCUMENT, document);
    let registry = registry.and_then(|builder| builder.prepare()).map_err(|error| error.to_string())?;
    let part = json!({ "$ref": format!("{DOCUMENT}#{pointer}") });
    options.with_registry(&registry).build(&part).map_err(|error| error.to_string())
}
