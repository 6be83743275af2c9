//! Takes a multipart body apart (RFC 2046 and RFC 7578). Parsers made for servers forgive a missing
//! end or a repeated parameter, and a judge must not.

use super::request::present_form;
use super::{Comparison, headers};
use crate::bytes::{latin1, to_base64};
use crate::fixture::PART_CONTENTS;
use crate::json::{Json, Object};
use crate::observation::Request;
use crate::pattern::Pattern;
use memchr::memmem;

pub struct Part<'a> {
    /// `name`, and those of `filename`, `content_type` and `headers` that it has.
    pub head: Object,
    pub content: &'a [u8],
}

impl Part<'_> {
    /// The part as a fixture spells it, with its content under `key`.
    pub fn to_json(&self, key: &str) -> Json {
        let content = match key {
            "base64" => (key, to_base64(self.content).into()),
            "json" => super::body::json(self.content)
                .map_or_else(|_| ("text", Json::from_bytes(self.content)), |json| (key, json)),
            _ => (key, Json::from_bytes(self.content)),
        };
        Json::object(self.head.iter().map(|(key, value)| (key.as_str(), value.clone())).chain([content]))
    }
}

pub fn parts<'a>(request: &Request, body: &'a [u8]) -> Result<Vec<Part<'a>>, String> {
    let content_type = request.header("content-type").unwrap_or_default();
    let (kind, mut parameters) = parameters(&content_type, |_| true)?;
    let boundary = parameters.shift_remove("boundary").filter(|_| kind.starts_with("multipart/"));
    let boundary = boundary
        .as_ref()
        .and_then(Json::as_str)
        .filter(|text| !text.is_empty())
        .ok_or("`content-type` names no multipart boundary")?;
    let delimiter = format!("\r\n--{boundary}");
    let finder = memmem::Finder::new(&delimiter);
    let blank_lines = body.chunks(2).take_while(|pair| *pair == b"\r\n").count();
    let Some(mut rest) = body[blank_lines * 2..].strip_prefix(&delimiter.as_bytes()[2..]) else {
        return Err("the body does not start with its multipart boundary".to_owned());
    };
    let mut parts = Vec::new();
    while !rest.starts_with(b"--") {
        let padding = rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        rest = rest[padding..].strip_prefix(b"\r\n").ok_or("a multipart boundary is not followed by CRLF")?;
        let end = finder.find(rest).ok_or("the multipart body lacks its closing boundary")?;
        parts.push(part(&rest[..end]).map_err(|why| format!("part {}: {why}", parts.len()))?);
        rest = &rest[end + delimiter.len()..];
    }
    if rest[2..].trim_ascii().is_empty() {
        Ok(parts)
    } else {
        Err("bytes follow the closing multipart boundary".to_owned())
    }
}

fn part(bytes: &[u8]) -> Result<Part<'_>, String> {
    let mut slots = [httparse::EMPTY_HEADER; 32];
    let Ok(httparse::Status::Complete((length, found))) = httparse::parse_headers(bytes, &mut slots) else {
        return Err("its headers cannot be read".to_owned());
    };
    if memchr::memchr_iter(b'\n', &bytes[..length]).any(|at| !bytes[..at].ends_with(b"\r")) {
        return Err("a line of its headers ends in LF, not CRLF".to_owned());
    }
    // Unlike a request's own headers, these carry file names in UTF-8.
    let text = |value: &[u8]| {
        String::from_utf8(value.to_vec()).unwrap_or_else(|_| format!("{} (not UTF-8)", latin1(value)))
    };
    let pairs: Vec<_> = found.iter().map(|header| (header.name.to_owned(), text(header.value))).collect();
    let mut others = headers::joined(&pairs);
    let content = &bytes[length..];
    if others.shift_remove("content-length").is_some_and(|stated| stated != content.len().to_string().into())
    {
        return Err(format!("its `content-length` is not the {} bytes that it holds", content.len()));
    }
    let disposition = others.shift_remove("content-disposition").unwrap_or_default();
    let (kind, mut head) = parameters(disposition.as_str().unwrap_or_default(), is_token)?;
    if kind != "form-data" {
        return Err("its `content-disposition` is not `form-data`".to_owned());
    }
    if let Some(key) =
        ["content_type", "headers"].iter().chain(&PART_CONTENTS).find(|key| head.contains_key(**key))
    {
        return Err(format!("its `content-disposition` has a parameter `{key}`"));
    }
    head.extend(others.shift_remove("content-type").map(|value| ("content_type".to_owned(), value)));
    if !others.is_empty() {
        head.insert("headers".to_owned(), Json::Object(others));
    }
    Ok(Part { head, content })
}

/// Servers cut an unquoted value at any other character, or refuse it.
fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_graphic() && !br#"()<>@,;:\"/[]?="#.contains(&byte))
}

/// Splits `kind; name=value; name="quoted"` into the kind and its parameters, names in lower case.
fn parameters(header: &str, may_go_unquoted: fn(&str) -> bool) -> Result<(String, Object), String> {
    let (kind, mut rest) = header.split_once(';').unwrap_or((header, ""));
    let mut found = Object::default();
    let malformed = || format!("the parameters of `{header}` cannot be read");
    while !rest.trim().is_empty() {
        let (name, after) = rest.split_once('=').ok_or_else(malformed)?;
        let (value, after) = match after.strip_prefix('"') {
            Some(quoted) => unquote(quoted).ok_or_else(malformed)?,
            None => {
                let (token, after) = after.split_at(after.find(';').unwrap_or(after.len()));
                if !may_go_unquoted(token.trim()) {
                    return Err(format!("`{}` needs quotes in `{header}`", token.trim()));
                }
                (token.trim().to_owned(), after)
            }
        };
        let after = after.trim_start();
        rest = if after.is_empty() { after } else { after.strip_prefix(';').ok_or_else(malformed)? };
        if found.insert(name.trim().to_ascii_lowercase(), value.into()).is_some() {
            return Err(malformed());
        }
    }
    Ok((kind.trim().to_ascii_lowercase(), found))
}

/// The text up to the closing quote, and what follows that.
fn unquote(quoted: &str) -> Option<(String, &str)> {
    let mut text = String::new();
    let mut characters = quoted.char_indices().peekable();
    loop {
        match characters.next()? {
            (at, '"') => return Some((text, &quoted[at + 1..])),
            (_, '\\') => text.push(
                characters.next_if(|(_, next)| matches!(next, '"' | '\\')).map_or('\\', |(_, next)| next),
            ),
            (_, character) => text.push(character),
        }
    }
}

/// The parts as JSON, each with its content under the key that its pattern uses.
pub(super) fn as_expected(comparison: &Comparison, expected: &Pattern, parts: &[Part]) -> Json {
    let half = comparison.half;
    let (patterns, ordered) = match expected {
        Pattern::Array(patterns) => (&patterns[..], true),
        Pattern::Unordered(patterns) => (&patterns[..], false),
        Pattern::Each(pattern) => (std::slice::from_ref(&**pattern), false),
        _ => (&[][..], false),
    };
    let all_fields = || patterns.iter().filter_map(|pattern| present_form(pattern, half).fields());
    let spell = |(index, part): (usize, &Part)| {
        let name = part.head.get("name").and_then(Json::as_str);
        let in_place =
            patterns.get(index).filter(|_| ordered).and_then(|pattern| present_form(pattern, half).fields());
        let by_name = || all_fields().find(|fields| fields.get("name").and_then(Pattern::as_str) == name);
        let fields = in_place.or_else(by_name).or_else(|| all_fields().next());
        part.to_json(
            PART_CONTENTS
                .into_iter()
                .find(|key| fields.is_some_and(|fields| fields.contains_key(*key)))
                .unwrap_or("text"),
        )
    };
    parts.iter().enumerate().map(spell).collect()
}
