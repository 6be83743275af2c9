//! Reads a description, and refuses one that cannot be used.

use crate::description::{Description, entries};
use crate::reach;
use indexmap::IndexSet;
use sdk_parity_core::fixture::reader;
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::source::{LoadError, Source};
use sdk_parity_core::text::closest;
use sdk_parity_core::yaml;
use std::path::Path;

impl Description {
    pub fn read(path: &Path) -> Result<Description, LoadError> {
        Description::load(&Source::read(path)?)
    }

    pub fn load(source: &Source) -> Result<Description, LoadError> {
        let is_yaml_file = yaml::has_extension(&source.name);
        let is_json = !is_yaml_file && source.text.trim_start().starts_with(['{', '[', '/']);
        let document = if is_json { reader::document(source)? } else { yaml::document(source)? };
        let at = |text: &str| source.text.find(text).unwrap_or(0);
        let version = match document.get("openapi") {
            Some(version) => version.as_str().map_or_else(|| version.to_string(), str::to_owned),
            None if document.get("swagger").is_some() => {
                let error = source.error_at(at("swagger"), "this is Swagger 2.0, not OpenAPI 3");
                return Err(error.with_help("convert it to OpenAPI 3.0 or 3.1"));
            }
            None => return Err(source.error_at(0, "this is not an OpenAPI description: it has no `openapi`")),
        };
        let minor = version.split('.').take(2).collect::<Vec<_>>().join(".");
        if minor != "3.0" && minor != "3.1" {
            return Err(source
                .error_at(at("openapi"), format!("this is OpenAPI {version}, and 3.0 and 3.1 are read")));
        }
        let description = Description { name: source.name.clone(), document, is_3_0: minor == "3.0" };
        let mut references = IndexSet::new();
        collect_references(&description.document, &mut references);
        if let Some(broken) = references.iter().find(|reference| description.target(reference).is_none()) {
            let (parent, name) = broken.rsplit_once('/').unwrap_or_default();
            let near = closest(name, entries(description.target(parent)).map(|(name, _)| name.as_str()));
            let error =
                source.error_at(at(broken), format!("`$ref` names `{broken}`, which is not in this file"));
            return Err(error.with_optional_help(near.map(|near| format!("did you mean `{near}`?"))));
        }
        if let Some((reference, why)) = reach::first_excess(&description, &references) {
            return Err(source.error_at(at(reference), format!("`{reference}` {why}")));
        }
        if description.endpoints().is_empty() {
            return Err(source.error_at(at("paths"), "it describes no operation under `paths`"));
        }
        Ok(description)
    }
}

/// Every `$ref` to a pointer in this file. Examples and extensions are data, and may hold anything.
fn collect_references<'a>(value: &'a Json, found: &mut IndexSet<&'a str>) {
    let members: &Object = match value {
        Json::Object(members) => members,
        Json::Array(all) => return all.iter().for_each(|item| collect_references(item, found)),
        _ => return,
    };
    for (key, inner) in members {
        match (key.as_str(), inner) {
            ("$ref", Json::String(reference)) if reference.starts_with("#/") => _ = found.insert(reference),
            ("example" | "examples" | "default" | "enum" | "const", _) => {}
            (key, _) if key.starts_with("x-") => {}
            _ => collect_references(inner, found),
        }
    }
}
