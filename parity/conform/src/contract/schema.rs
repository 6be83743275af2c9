//! The JSON Schemas that answers are held to. A validator passes over what it does not know, so a
//! schema with any such keyword is refused.

use jsonschema::Draft;
use sdk_parity_core::fixture::reader::{self, Problem, Read};
use sdk_parity_core::json::Json;
use sdk_parity_core::json::validator::{Formats, Validator, compile, plain};
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_core::source::Source;
use serde_json::Value;
use std::collections::HashSet;
use std::path::Path;

/// Keywords that promise nothing about a value.
const NOTES: [&str; 14] = [
    "$schema",
    "$id",
    "$comment",
    "$defs",
    "definitions",
    "$anchor",
    "$vocabulary",
    "title",
    "description",
    "default",
    "examples",
    "deprecated",
    "readOnly",
    "writeOnly",
];
/// Keywords that do nothing unless one of some others stands beside them.
const DEPENDENT: [(&str, &[&str]); 5] = [
    ("then", &["if"]),
    ("else", &["if"]),
    ("if", &["then", "else"]),
    ("minContains", &["contains"]),
    ("maxContains", &["contains"]),
];
const ERRORS_SHOWN: usize = 100;

pub struct Schema {
    validator: Validator,
}

impl Schema {
    /// A schema written out, or `FILE` or `FILE#POINTER` from `folder`.
    pub(super) fn read(value: &Json, folder: &Path) -> Read<Schema> {
        let Some(written) = value.as_str() else {
            return reader::object(value).and_then(|_| Schema::compile(value, ""));
        };
        let (file, fragment) = written.split_once('#').unwrap_or((written, ""));
        let document = Source::read(&folder.join(file)).and_then(|source| reader::document(&source));
        let document = document.map_err(|error| {
            let line = error.position.map(|position| format!(":{}", position.line)).unwrap_or_default();
            Problem::new(format!("{}{line}: {}", error.file, error.message))
        })?;
        Schema::compile(&document, fragment)
    }

    fn compile(document: &Json, fragment: &str) -> Read<Schema> {
        let root = plain(document).map_err(Problem::new)?;
        let part = root.pointer(fragment).filter(|part| part.is_object());
        let part = part.ok_or_else(|| Problem::new(format!("there is no schema at `#{fragment}`")))?;
        let draft = Draft::default().detect(&root);
        require_enforced(part, draft, &root, &mut HashSet::new()).map_err(|why| {
            Problem::new(format!("this schema cannot be enforced: {why}"))
                .help("a check that cannot fail is refused; a keyword that is only a note starts with `x-`")
        })?;
        let validator = compile(&root, fragment, Formats::Checked)
            .map_err(|why| Problem::new(format!("this schema cannot be enforced: {why}")))?;
        Ok(Schema { validator })
    }

    /// Each place below `path` where the value breaks the schema called `name`.
    pub fn mismatches(&self, name: &str, path: &str, value: &Json) -> Vec<Mismatch> {
        let instance = match plain(value) {
            Ok(instance) => instance,
            Err(why) => return vec![Mismatch::new(Code::Schema, path, why)],
        };
        let mismatch = |error: jsonschema::ValidationError| {
            let at = error.instance_path().as_str();
            let rule = Json::from(format!("{name}#{}", error.schema_path()));
            Mismatch::new(Code::Schema, format!("{path}{at}"), error.masked().to_string())
                .between(Some(rule), value.at(at).cloned())
        };
        self.validator.iter_errors(&instance).take(ERRORS_SHOWN).map(mismatch).collect()
    }
}

fn require_enforced<'a>(
    schema: &'a Value,
    draft: Draft,
    root: &'a Value,
    followed: &mut HashSet<&'a str>,
) -> Result<(), String> {
    let Some(keywords) = schema.as_object() else { return Ok(()) };
    let draft = draft.detect(schema);
    if draft == Draft::Unknown {
        return Err(format!("{} is no draft of JSON Schema", schema["$schema"]));
    }
    let is_note = |key: &str| NOTES.contains(&key) || key.starts_with("x-") || key == draft.id_keyword();
    for key in keywords.keys().map(String::as_str).filter(|key| !is_note(key)) {
        if let Some(why) = why_idle(key, schema, draft) {
            return Err(format!("`{key}` {why}"));
        }
    }
    // A reference may lead to a place that is no keyword's subschema, as in an OpenAPI document.
    // One to an anchor may lead anywhere.
    if let Some(place) = schema["$ref"].as_str().and_then(|reference| reference.strip_prefix('#'))
        && followed.insert(place)
    {
        require_enforced(root.pointer(place).unwrap_or(root), draft, root, followed)?;
    }
    draft.subresources_of(schema).try_for_each(|inner| require_enforced(inner, draft, root, followed))
}

/// Why a keyword would check nothing where it stands.
fn why_idle(key: &str, schema: &Value, draft: Draft) -> Option<String> {
    let has = |other: &str| schema.get(other).is_some();
    let partners = DEPENDENT.iter().find(|(own, _)| *own == key).map(|(_, partners)| *partners);
    Some(match key {
        _ if !draft.is_known_keyword(key) => "is no keyword of this draft".to_owned(),
        _ if draft <= Draft::Draft7 && key != "$ref" && has("$ref") => {
            "is ignored beside `$ref` in this draft".to_owned()
        }
        "contentEncoding" | "contentMediaType" | "contentSchema" => "is only an annotation".to_owned(),
        "format" if !jsonschema::options().is_known_format(draft, schema[key].as_str()?) => {
            format!("names {}, which cannot be checked", schema[key])
        }
        "$ref" if schema[key].as_str()?.split('#').next() != Some("") => {
            "leads to another document".to_owned()
        }
        "$recursiveRef" if draft != Draft::Draft201909 => "is no keyword of this draft".to_owned(),
        "additionalItems" if !schema["items"].is_array() => "needs a list in `items` beside it".to_owned(),
        _ => format!("needs `{}` beside it", partners.filter(|all| !all.iter().any(|one| has(one)))?[0]),
    })
}
