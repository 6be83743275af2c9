//! Compares names and their values: headers, a query or a form.

use super::Comparison;
use crate::json::{Json, Object};
use crate::observation::{Decoded, checksum, headers};
use crate::pattern::Pattern;
use crate::report::Code;
use crate::text::glob;
use crate::url;
use std::fmt;

/// The path of a part of a request, which is spelt out only if a mismatch needs it.
#[derive(Clone, Copy)]
pub(super) struct Part(pub usize, pub &'static str);

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "/requests/{}{}", self.0, self.1)
    }
}

impl From<Part> for String {
    fn from(part: Part) -> String {
        part.to_string()
    }
}

pub(super) fn compare_headers(
    comparison: &mut Comparison,
    at: Part,
    expected: &Pattern,
    sent: &Decoded,
    ignored: &[String],
) {
    let named = present_form(expected, comparison.half).fields();
    let is_named = |name: &str| named.is_some_and(|named| named.contains_key(name));
    let with_checksums = with_checksums(present_form(expected, comparison.half), comparison.half, sent);
    let (expected, all) = (with_checksums.as_ref().unwrap_or(expected), sent.headers());
    let sent = headers::counted_pairs(&all, ignored, is_named);
    if !are_the_very_same(expected, sent.iter().map(|(name, value)| (name.as_ref(), value.as_bytes()))) {
        check(comparison, Code::Header, at, expected, headers::table(sent));
    }
}

/// The headers with each `$$checksum` worked out; none if they have none.
fn with_checksums(headers: &Pattern, half: &str, sent: &Decoded) -> Option<Pattern> {
    let name = |own: &Pattern| {
        if let Pattern::Checksum(name) = present_form(own, half) { Some(*name) } else { None }
    };
    headers.fields()?.values().find_map(name)?;
    let mut headers = headers.clone();
    let (Pattern::Object(fields) | Pattern::Partial(fields)) = &mut headers else { return None };
    for field in fields.values_mut() {
        let Some(right) = name(field).and_then(|name| checksum::of(name, sent.payload())) else { continue };
        let (right, is_optional) =
            (Pattern::Scalar(right.into()), matches!(field.for_half(half), Pattern::Optional(_)));
        *field = if is_optional { Pattern::Optional(Box::new(right)) } else { right };
    }
    Some(headers)
}

/// A query or a form. A name that came once is a string, unless the pattern asks for a list.
pub(super) fn compare_pairs(
    comparison: &mut Comparison,
    code: Code,
    at: Part,
    expected: &Pattern,
    encoded: &[u8],
    ignored: &[String],
) {
    let half = comparison.half;
    let named = present_form(expected, half).fields();
    let mut sent = url::decoded_pairs(encoded);
    sent.retain(|(name, _)| {
        !ignored.iter().any(|pattern| glob(pattern, name))
            || named.is_some_and(|named| named.contains_key(name.as_ref()))
    });
    if are_the_very_same(expected, sent.iter().map(|(name, value)| (name.as_ref(), value.as_ref()))) {
        return;
    }
    let wants_list = |name: &str| {
        named.and_then(|named| named.get(name)).is_some_and(|field| present_form(field, half).wants_list())
    };
    check(comparison, code, at, expected, url::group(url::as_values(sent), wants_list));
}

/// The usual case, which needs no table: the fixture's own texts, in its order.
fn are_the_very_same<'a>(expected: &Pattern, sent: impl Iterator<Item = (&'a str, &'a [u8])>) -> bool {
    let Pattern::Object(fields) = expected else { return false };
    let literal = fields.iter().map(|(name, field)| (name.as_str(), field.as_str().map(str::as_bytes)));
    literal.eq(sent.map(|(name, value)| (name, Some(value))))
}

/// Having none counts as absent where the pattern asks for that.
fn check(comparison: &mut Comparison, code: Code, at: Part, expected: &Pattern, sent: Object) {
    if !(sent.is_empty() && comparison.accepts(expected, None)) {
        comparison.check(code, at, expected, Some(&Json::Object(sent)));
    }
}

/// What a pattern asks of a value that is there.
pub(super) fn present_form<'a>(pattern: &'a Pattern, half: &str) -> &'a Pattern {
    match pattern.for_half(half) {
        Pattern::Optional(inner) => present_form(inner, half),
        own => own,
    }
}
