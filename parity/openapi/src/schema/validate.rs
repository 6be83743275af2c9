//! Validates patterns. A schema is compiled when it is first needed.

use super::sample::Sample;
use super::{Direction, Translator};
use crate::description::Description;
use indexmap::IndexSet;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use sdk_parity_core::json::Json;
use sdk_parity_core::json::validator::{Formats, Validator, compile, plain};
use sdk_parity_core::mask::Mask;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::shorten_between_words;
use std::collections::HashMap;

pub struct Validators<'a> {
    description: &'a Description,
    compiled: HashMap<(*const Json, Direction), Option<Validator>>,
    /// What the schemas so far say and nothing checks, in words.
    pub unenforced: IndexSet<String>,
}

pub struct Violation {
    pub kind: ViolationKind,
    /// A pointer into the value.
    pub at: String,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ViolationKind {
    Missing,
    OneOf,
    Other,
}

impl<'a> Validators<'a> {
    pub fn new(description: &'a Description) -> Validators<'a> {
        Validators { description, compiled: HashMap::new(), unenforced: IndexSet::new() }
    }

    /// How every value that the pattern accepts in this half breaks the schema. `name` is the value's
    /// own, so that a credential is masked.
    pub fn violations(
        &mut self,
        schema: &'a Json,
        direction: Direction,
        pattern: &Pattern,
        half: &str,
        name: &str,
    ) -> Vec<Violation> {
        let sample = Sample::of(pattern, half);
        let Ok(value) = plain(&sample.value) else {
            self.unenforced
                .insert("a schema on a value with more than 128 levels, or a number beyond a double".into());
            return Vec::new();
        };
        let mut found = Vec::new();
        if let Some(validator) = self.validator(schema, direction) {
            validator
                .iter_errors(&value)
                .for_each(|error| explain(&error, &sample, direction, name, &mut found));
        }
        found
    }

    /// Notes something that cannot be enforced.
    pub fn note(&mut self, what: String) {
        self.unenforced.insert(what);
    }

    pub fn allows(&mut self, schema: &'a Json, direction: Direction, value: &Json) -> bool {
        self.violations(schema, direction, &Pattern::literal(value), "", "").is_empty()
    }

    fn validator(&mut self, schema: &'a Json, direction: Direction) -> Option<&Validator> {
        let build = || {
            let mut translator = Translator::new(self.description, direction);
            let root = translator.schema(schema);
            let whole = translator.finish(root);
            self.unenforced.extend(translator.unenforced);
            let built = plain(&whole).and_then(|whole| compile(&whole, "", Formats::Checked));
            let unusable = |why: String| {
                format!("a whole schema, which is not valid: {}", shorten_between_words(&why, 200))
            };
            built.map_err(|why| self.unenforced.insert(unusable(why))).ok()
        };
        self.compiled.entry((std::ptr::from_ref(schema), direction)).or_insert_with(build).as_ref()
    }
}

fn explain(
    error: &ValidationError,
    sample: &Sample,
    direction: Direction,
    name: &str,
    found: &mut Vec<Violation>,
) {
    if sample.excuses(error) {
        return;
    }
    let at = error.instance_path().to_string();
    if let Kind::AnyOf { context } | Kind::OneOfNotValid { context } = error.kind()
        && let Some(branch) = meant_branch(context, &at)
    {
        return branch.iter().for_each(|inner| explain(inner, sample, direction, name, found));
    }
    if let Kind::Required { property } = error.kind() {
        let name = format!("`{}`", property.as_str().unwrap_or_default());
        match found
            .iter_mut()
            .find(|violation| violation.kind == ViolationKind::Missing && violation.at == at)
        {
            Some(earlier) if earlier.message.contains(&name) => {}
            Some(earlier) => earlier.message.extend([", ", &name]),
            None => found.push(Violation {
                kind: ViolationKind::Missing,
                at,
                message: format!("it lacks the required {name}"),
            }),
        }
        return;
    }
    let mut value = sample.value.at(&at).cloned().unwrap_or_default();
    Mask::of(&Json::Null).value_at(&format!("/{name}{at}"), &mut value);
    let shown = shorten_between_words(&value.to_string(), 60).into_owned();
    let (kind, message) = match error.kind() {
        Kind::OneOfMultipleValid { .. } => {
            (ViolationKind::OneOf, format!("{shown} fits more than one member of a `oneOf`"))
        }
        Kind::FalseSchema => {
            (ViolationKind::Other, format!("it is `{}`, or not allowed at all", direction.foreign_flag()))
        }
        _ => (
            ViolationKind::Other,
            shorten_between_words(&error.masked_with(shown).to_string(), 300).into_owned(),
        ),
    };
    found.push(Violation { kind, at, message });
}

/// The branch that the value was surely meant for: the only one that has its type and its tag.
fn meant_branch<'e>(
    branches: &'e [Vec<ValidationError<'static>>],
    at: &str,
) -> Option<&'e [ValidationError<'static>]> {
    let depth = |error: &ValidationError| error.instance_path().to_string()[at.len()..].matches('/').count();
    let has_type = |branch: &&Vec<ValidationError>| {
        !branch.iter().any(|error| matches!(error.kind(), Kind::Type { .. }) && depth(error) == 0)
    };
    let has_tag = |branch: &&Vec<ValidationError>| {
        !branch.iter().any(|error| {
            matches!(error.kind(), Kind::Enum { .. } | Kind::Constant { .. }) && depth(error) == 1
        })
    };
    let typed: Vec<_> = branches.iter().filter(has_type).collect();
    let tagged: Vec<_> = typed.iter().copied().filter(has_tag).collect();
    match (&typed[..], &tagged[..]) {
        ([only], _) | (_, [only]) => Some(only),
        _ => None,
    }
}
