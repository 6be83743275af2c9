//! Matchers that accept any value, in the places where a wrong value matters most.

use crate::{Lint, expectations, last_key};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::{pointer, tree};
use sdk_parity_core::mask::{is_credential_key, is_credential_name};
use sdk_parity_core::observation::body::multipart;
use sdk_parity_core::pattern::{FullMatch, Pattern};
use sdk_parity_core::report::rules::ACCEPTS_ANYTHING;
use sdk_parity_core::text::fold;

/// The texts of a row share only their form: words, paths, JSON and XML. A regex that accepts a whole
/// row pins no content.
const UNRELATED: [&[&str]; 5] = [
    &["qzjxkvbw", "730295816473", "QZ7xK2wBv9Jm4TfR8pLc"],
    &["/a", "/Z9/q-x_7"],
    &[r#"{"a":1}"#, r#"{ "Qz": [null, "x y"] }"#],
    &["[1]", r#"[ {"Qz": "x y"} ]"#],
    &["<a/>", "<Qz x='1'>y</Qz>"],
];

pub(crate) fn check(lint: &mut Lint, index: usize, operation: &Operation) {
    let is_configured = tree::members(&operation.config)
        .any(|(key, value)| is_credential_key(key) && tree::texts(value).iter().any(|text| !text.is_empty()));
    let mut report = |place: &str, message: String| lint.report(index, ACCEPTS_ANYTHING, place, message);
    for (place, pattern) in expectations(operation) {
        let key = last_key(&place);
        if accepts_anything(pattern) {
            report(&place, format!("`{key}` accepts anything"));
            continue;
        }
        for (name, member) in members(pattern) {
            let place = pointer::join(&place, &name);
            match key {
                "lines" if accepts_anything(member) => {
                    report(&place, "an entry of `lines` accepts anything".into())
                }
                "multipart" if has_free_content(member) => {
                    report(&place, "a part of `multipart` accepts any content".into())
                }
                "headers" | "query" | "form" | "body" if proves_identity(&name) => {
                    if accepts_anything(member) {
                        report(
                            &place,
                            format!("`{name}` in `{key}` accepts anything, so a wrong credential passes"),
                        );
                    } else if is_configured && choices(member).into_iter().any(keeps_only_the_scheme) {
                        let message = format!(
                            "`{name}` in `{key}` pins only the scheme, though `config` has a credential"
                        );
                        report(&place, message);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Takes any operation of the file.
pub(crate) fn check_file(lint: &mut Lint, Operation { file, ignore, .. }: &Operation) {
    for (key, patterns) in [("ignore_headers", &ignore.headers), ("ignore_query", &ignore.query)] {
        if patterns.iter().any(|pattern| pattern.bytes().all(|byte| byte == b'*')) {
            lint.report_at_top(
                file,
                ACCEPTS_ANYTHING,
                &[key],
                format!("`{key}` has `*`, which accepts anything"),
            );
        }
    }
}

/// What a pattern may ask of a value that is there, in any half.
fn choices(pattern: &Pattern) -> Vec<&Pattern> {
    match pattern {
        Pattern::Optional(inner) | Pattern::Encoded(inner) => choices(inner),
        Pattern::ByHalf(choice) => choice.halves.values().flat_map(choices).collect(),
        _ => vec![pattern],
    }
}

/// The fields or elements that a pattern names, each with its key or index.
fn members(pattern: &Pattern) -> Vec<(String, &Pattern)> {
    let mut all = Vec::new();
    for choice in choices(pattern) {
        match choice {
            Pattern::Object(fields) | Pattern::Partial(fields) => {
                all.extend(fields.iter().map(|(name, field)| (name.clone(), field)))
            }
            Pattern::Array(items) | Pattern::Unordered(items) => {
                all.extend(items.iter().enumerate().map(|(index, item)| (index.to_string(), item)))
            }
            Pattern::Each(item) => all.push(("$$each".to_owned(), item)),
            _ => {}
        }
    }
    all
}

/// Whether a pattern pins nothing of a value but, at most, its type.
fn accepts_anything(pattern: &Pattern) -> bool {
    choices(pattern).into_iter().any(|choice| match choice {
        Pattern::Any => true,
        Pattern::Type(name) => *name != "null",
        Pattern::Regex(regex) => accepts_any_text_after("", regex),
        Pattern::Partial(fields) => {
            fields.values().all(|field| matches!(field, Pattern::Optional(inner) if accepts_anything(inner)))
        }
        Pattern::Each(inner) => accepts_anything(inner),
        _ => false,
    })
}

fn accepts_any_text_after(start: &str, regex: &FullMatch) -> bool {
    UNRELATED.iter().any(|row| row.iter().all(|text| regex.anchored.is_match(&format!("{start}{text}"))))
}

fn has_free_content(part: &Pattern) -> bool {
    let pins_content = |fields: &sdk_parity_core::json::Map<Pattern>| {
        multipart::CONTENTS
            .iter()
            .filter_map(|key| fields.get(*key))
            .any(|content| !accepts_anything(content))
    };
    accepts_anything(part)
        || choices(part).into_iter().filter_map(Pattern::fields).any(|own| !pins_content(own))
}

fn proves_identity(name: &str) -> bool {
    let folded = fold(name);
    (is_credential_name(name) || folded.ends_with("signature")) && !folded.contains("idempoten")
}

fn keeps_only_the_scheme(pattern: &Pattern) -> bool {
    let Pattern::Regex(regex) = pattern else { return false };
    let source = regex.source.trim_start_matches('^').replace(r"\-", "-");
    let first_word = source.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-').next();
    let mut schemes = first_word.into_iter().chain(["Bearer", "Basic"]);
    schemes.any(|scheme| accepts_any_text_after(&format!("{scheme} "), regex))
}
