//! Most bodies are the fixture's own value, token for token. Seeing that takes no parsing.

use crate::json::{Json, needs_escapes};
use crate::pattern::Pattern;

/// Whether the text is this literal value, with the same order of keys and spelling of scalars.
/// A no says nothing: the text is then parsed and compared.
pub(super) fn spells(text: &[u8], literal: &Pattern) -> bool {
    after(text, literal).is_some_and(|rest| after_space(rest).is_empty())
}

/// The text that follows the value. A longer number leaves a rest that no caller accepts.
fn after<'a>(text: &'a [u8], literal: &Pattern) -> Option<&'a [u8]> {
    match literal {
        Pattern::Scalar(Json::Null) => after_token(text, "null"),
        Pattern::Scalar(Json::Bool(flag)) => after_token(text, if *flag { "true" } else { "false" }),
        Pattern::Scalar(Json::Number(number)) => after_token(text, number.as_str()),
        Pattern::Scalar(Json::String(string)) => after_string(text, string),
        Pattern::Array(items) => after_list(text, ["[", "]"], items, after),
        Pattern::Object(fields) => after_list(text, ["{", "}"], fields, |text, (key, field)| {
            after(after_token(after_string(text, key)?, ":")?, field)
        }),
        _ => None,
    }
}

fn after_list<'a, T>(
    text: &'a [u8],
    [opening, closing]: [&str; 2],
    members: impl IntoIterator<Item = T>,
    after_member: impl Fn(&'a [u8], T) -> Option<&'a [u8]>,
) -> Option<&'a [u8]> {
    let mut rest = after_token(text, opening)?;
    for (index, member) in members.into_iter().enumerate() {
        rest = after_member(if index > 0 { after_token(rest, ",")? } else { rest }, member)?;
    }
    after_token(rest, closing)
}

fn after_string<'a>(text: &'a [u8], string: &str) -> Option<&'a [u8]> {
    let inside = after_token(text, "\"").filter(|_| !needs_escapes(string))?;
    inside.strip_prefix(string.as_bytes())?.strip_prefix(b"\"")
}

#[inline]
fn after_token<'a>(text: &'a [u8], token: &str) -> Option<&'a [u8]> {
    after_space(text).strip_prefix(token.as_bytes())
}

/// Not `trim_ascii_start`, which also takes a form feed.
fn after_space(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] = text {
        text = rest;
    }
    text
}
