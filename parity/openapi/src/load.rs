//! Reads a description, and refuses one that cannot be used.

use crate::bundle::{Bundle, bundle, error_in, parse};
use crate::description::{Description, METHODS, entries};
use crate::{reach, swagger};
use indexmap::IndexSet;
use sdk_parity_core::json::tree::as_text;
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::limits::REFERENCE_HOPS;
use sdk_parity_core::source::{LoadError, Source};
use std::path::Path;

impl Description {
    pub fn read(path: &Path) -> Result<Description, LoadError> {
        Description::load(Source::read(path)?)
    }

    /// Other files are looked for beside the one that the source names.
    pub fn load(source: Source) -> Result<Description, LoadError> {
        let document = parse(&source)?;
        let stated =
            ["openapi", "swagger"].into_iter().find_map(|key| Some((key, as_text(document.get(key)?)?)));
        let (key, version) = stated
            .ok_or_else(|| source.error_at(0, "this is not an OpenAPI description: it has no `openapi`"))?;
        let minor = version.split('.').take(2).collect::<Vec<_>>().join(".");
        if !matches!((key, minor.as_str()), ("swagger", "2.0" | "2") | ("openapi", "3.0" | "3.1" | "3.2")) {
            let message = format!("`{key}` is {version}, and Swagger 2.0 and OpenAPI 3.0 to 3.2 are read");
            return Err(error_in(&source, key, message));
        }
        let Bundle { document, references, sources, media_types } = bundle(source, document)?;
        let ignores_siblings = key == "swagger" || minor == "3.0";
        let mut description = Description { name: sources[0].name.clone(), document, ignores_siblings };
        let pointers: IndexSet<&str> = references.keys().map(String::as_str).collect();
        if let Some((reference, why)) = reach::first_excess(&description, &pointers) {
            let (file, written) = &references[reference];
            return Err(error_in(&sources[*file], written, format!("`{written}` {why}")));
        }
        media_types.iter().for_each(|at| _ = description.inline(at));
        description.inline_operations().map_err(|at| {
            let steps = pointer::steps(&at);
            let message = format!("`{}` is not an object, so its operations are unknown", steps.join(" "));
            error_in(&sources[0], steps.get(1).map_or("paths", |own| own), message)
                .with_help("another file is named by `$ref`")
        })?;
        if key == "swagger" {
            swagger::convert(&mut description);
        }
        if description.endpoints().is_empty() {
            return Err(error_in(&sources[0], "paths", "it describes no operation under `paths`".into()));
        }
        Ok(description)
    }

    /// Follows the `$ref`s that stand for paths, operations and their responses. Fails with the place of
    /// one that is something else.
    fn inline_operations(&mut self) -> Result<(), String> {
        let keys = |own: &Description, at: &str| {
            Vec::from_iter(entries(own.document.at(at)).map(|(key, _)| key.clone()))
        };
        self.inline("/components/securitySchemes")?;
        self.inline("/paths")?;
        for path in keys(self, "/paths").iter().filter(|own| own.starts_with('/')) {
            let item = pointer::join("/paths", path);
            self.inline(&item)?;
            let others = format!("{item}/additionalOperations");
            let others = Vec::from_iter(keys(self, &others).iter().map(|own| pointer::join(&others, own)));
            for at in METHODS.iter().map(|own| format!("{item}/{own}")).chain(others) {
                self.inline(&at)?;
                _ = self.inline(&format!("{at}/responses"));
            }
        }
        Ok(())
    }

    /// The object gains the members of what its `$ref` names. Its own come first.
    fn inline(&mut self, at: &str) -> Result<(), String> {
        let Some(own) = self.document.at(at).filter(|own| **own != Json::Null) else { return Ok(()) };
        let all: Option<Vec<&Object>> =
            self.hops(own).take(REFERENCE_HOPS + 1).map(Json::as_object).collect();
        let all = all.ok_or(at)?;
        if all.len() > 1 {
            let mut merged = Object::default();
            for (key, member) in all.into_iter().flatten().filter(|(key, _)| *key != "$ref") {
                merged.entry(key.clone()).or_insert_with(|| member.clone());
            }
            *self.document.at_mut(at).ok_or(at)? = Json::Object(merged);
        }
        Ok(())
    }
}
