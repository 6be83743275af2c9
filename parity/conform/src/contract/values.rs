//! Reads the values of a step, given what has been captured by then.

use sdk_parity_core::fixture::fits_header;
use sdk_parity_core::fixture::reader::{self, Problem, Read};
use sdk_parity_core::fixture::{Scope, merged_headers};
use sdk_parity_core::json::{Json, Map, Object};
use sdk_parity_core::pattern::Pattern;
use std::path::{Component, Path, PathBuf};

/// What a capture holds while the file is only being checked. It can be a port, a path or a header.
const STAND_IN: &str = "0";

#[derive(Clone)]
pub struct Values<'a> {
    /// None while the file is being checked.
    pub target: Option<&'a str>,
    header_sets: &'a Object,
    /// An object: `config`, then each capture.
    variables: Json,
}

impl<'a> Values<'a> {
    pub fn new(target: Option<&'a str>, header_sets: &'a Object, config: &Json) -> Values<'a> {
        let variables = Json::Object(config.as_object().cloned().unwrap_or_default());
        Values { target, header_sets, variables }
    }

    pub fn variables(&mut self) -> &mut Object {
        let Json::Object(variables) = &mut self.variables else { unreachable!("made as an object") };
        variables
    }

    /// Notes that a name will have been captured from here on.
    pub(super) fn assume(&mut self, name: &str) {
        self.variables().entry(name.to_owned()).or_insert_with(|| STAND_IN.into());
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.variables.get(name).is_some()
    }

    /// Refuses a `$$ref` to a name that has no value.
    pub(super) fn require_bound(&self, pattern: &Pattern) -> Read<()> {
        let mut unbound = None;
        pattern.walk(&mut |inner| match inner {
            Pattern::Ref(name) if !self.has(name) => unbound = Some(name),
            _ => {}
        });
        let Some(name) = unbound else { return Ok(()) };
        let names = self.variables.as_object().into_iter().flat_map(|all| all.keys().map(String::as_str));
        Err(Problem::new(format!("`$$ref` names `{name}`, which nothing has captured by this step"))
            .suggesting(name, names))
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        Scope { version: 2, config: Some(&self.variables) }
    }

    pub(super) fn expected(&self, value: &Json) -> Read<Pattern> {
        self.scope().pattern(value)
    }

    pub(super) fn sent(&self, value: &Json) -> Read<Json> {
        self.filled(&self.scope().template_pattern(value)?)
    }

    /// A string as it is, and any other value as JSON.
    pub(super) fn sent_text(&self, value: &Json) -> Read<String> {
        self.sent(value).map(as_text)
    }

    /// A string in which `{NAME}` stands for a variable.
    pub(super) fn template(&self, value: &Json) -> Read<String> {
        match value {
            Json::Object(entries) if entries.keys().any(|key| key.starts_with("$$")) => self.sent_text(value),
            _ => self
                .sent_text(&Json::object([("$$template", reader::string(value)?.into())]))
                .map_err(|problem| Problem { steps: Vec::new(), ..problem }),
        }
    }

    /// A path that stays inside the scratch folder.
    pub(super) fn scratch_path(&self, value: &Json) -> Read<PathBuf> {
        let written = self.template(value)?;
        let scratch = self.variables.get(super::SCRATCH).and_then(Json::as_str).unwrap_or(STAND_IN);
        relative_path(Path::new(&written).strip_prefix(scratch).unwrap_or(Path::new(&written)))
    }

    /// By lower-case name.
    pub(super) fn expected_headers(&self, value: &Json) -> Read<Map<Pattern>> {
        let headers = merged_headers(value, self.scope(), self.header_sets)?;
        headers.fields().cloned().ok_or_else(|| Problem::new("expected headers by name"))
    }

    pub(super) fn sent_headers(&self, value: &Json) -> Read<Map<String>> {
        let text = |pattern: &Pattern| match as_text(self.filled(pattern)?) {
            text if text.chars().all(fits_header) => Ok(text),
            _ => Err(Problem::new("a header value holds Latin-1 text only, with no line break")),
        };
        (self.expected_headers(value)?.iter())
            .filter(|(_, pattern)| !matches!(pattern, Pattern::Absent))
            .map(|(name, pattern)| Ok((name.clone(), text(pattern).map_err(|problem| problem.within(name))?)))
            .collect()
    }

    pub(super) fn filled(&self, pattern: &Pattern) -> Read<Json> {
        self.require_bound(pattern)?;
        let filled = self.variables.as_object().and_then(|variables| pattern.fill(variables));
        filled.ok_or_else(|| Problem::new("a value that is sent cannot hold a matcher"))
    }
}

fn as_text(value: Json) -> String {
    if let Json::String(text) = value { text } else { value.to_string() }
}

pub(super) fn relative_path(path: &Path) -> Read<PathBuf> {
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if stays_inside && path.file_name().is_some() {
        return Ok(path.to_owned());
    }
    Err(Problem::new(format!("`{}` is not a path inside the scratch folder", path.display())))
}

/// The names that a pattern captures.
pub(super) fn captured_names(pattern: &Pattern) -> Vec<&str> {
    let mut names = Vec::new();
    pattern.walk(&mut |inner| {
        if let Pattern::Capture(name) = inner {
            names.push(name.as_str());
        }
    });
    names
}
