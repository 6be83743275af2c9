//! Takes a multipart body apart (RFC 2046 and RFC 7578). Parsers made for servers forgive a missing
//! end or a repeated parameter, and a judge must not.

use super::format::{Content, Format, Written};
use super::json;
use crate::bytes::{from_base64, latin1, to_base64};
use crate::json::{Json, Object};
use crate::observation::headers;
use memchr::memmem;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

pub const FORMAT: Format = Format {
    key: "multipart",
    since: 2,
    doc: "The parts of any `multipart/*` body, whatever the boundary.",
    written: Written::Parts,
    recognises: |content| content.is_labelled("multipart/"),
    decode: |content| Ok(parts(content)?.iter().map(|part| part.to_json(part.natural_key())).collect()),
    encode,
};

/// The keys under which a part's content can be given.
pub const CONTENTS: [&str; 3] = ["text", "base64", "json"];
/// The parameters of `content-disposition: form-data` that are keys of a part.
const NAMES: [&str; 3] = ["name", "filename", "filename*"];

pub struct Part<'a> {
    /// Those of `name`, `filename`, `filename*`, `content_type` and `headers` that it has.
    pub head: Object,
    pub content: &'a [u8],
}

impl Part<'_> {
    /// The part as a fixture spells it, with its content under `key`.
    pub fn to_json(&self, key: &str) -> Json {
        let content = match key {
            "base64" => (key, to_base64(self.content).into()),
            "json" => json::read(self.content)
                .map_or_else(|_| ("text", Json::from_bytes(self.content)), |json| (key, json)),
            _ => (key, Json::from_bytes(self.content)),
        };
        Json::object(self.head.iter().map(|(key, value)| (key.as_str(), value.clone())).chain([content]))
    }

    /// A file is its bytes, even if they are JSON.
    fn natural_key(&self) -> &'static str {
        let is_file = self.head.keys().any(|key| key.starts_with("filename"));
        match std::str::from_utf8(self.content).map(|text| (!is_file).then(|| Json::parse(text))) {
            Ok(Some(Ok(Json::Object(_) | Json::Array(_)))) => "json",
            Ok(_) => "text",
            Err(_) => "base64",
        }
    }
}

pub fn boundary(media_type: &str) -> Result<String, String> {
    let (kind, parameters) = parameters(media_type, |_| true)?;
    let boundary = parameters.get("boundary").and_then(Json::as_str);
    let boundary = boundary.filter(|text| kind.starts_with("multipart/") && !text.is_empty());
    Ok(boundary.ok_or("`content-type` names no multipart boundary")?.to_owned())
}

/// Text before the first boundary and after the last means nothing, and is left out.
pub fn parts(Content { media_type, bytes }: Content<'_>) -> Result<Vec<Part<'_>>, String> {
    let delimiter = format!("\r\n--{}", boundary(media_type)?);
    let finder = memmem::Finder::new(&delimiter);
    let mut rest = (bytes.strip_prefix(&delimiter.as_bytes()[2..]))
        .or_else(|| Some(&bytes[finder.find(bytes)? + delimiter.len()..]))
        .ok_or("no line of the body starts with its multipart boundary")?;
    let mut parts = Vec::new();
    while !rest.starts_with(b"--") {
        rest = after_line_end(rest).ok_or("a multipart boundary is not followed by CRLF")?;
        let end = finder.find(rest).ok_or("the multipart body lacks its closing boundary")?;
        parts.push(part(&rest[..end]).map_err(|why| format!("part {}: {why}", parts.len()))?);
        rest = &rest[end + delimiter.len()..];
    }
    match &rest[2..] {
        end if finder.find(end).is_some() => Err("a part follows the closing multipart boundary".to_owned()),
        end if end.trim_ascii().is_empty() || after_line_end(end).is_some() => Ok(parts),
        _ => Err("bytes follow the closing multipart boundary on its line".to_owned()),
    }
}

fn after_line_end(bytes: &[u8]) -> Option<&[u8]> {
    bytes[bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..].strip_prefix(b"\r\n")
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
    let disposition = others.get("content-disposition").and_then(Json::as_str).unwrap_or_default();
    let is_field = disposition.to_ascii_lowercase().starts_with("form-data");
    let (kind, mut head) = if is_field { parameters(disposition, is_token)? } else { Default::default() };
    // A disposition that says more than a part's keys can stays among its headers.
    if kind == "form-data" && !head.is_empty() && head.keys().all(|key| NAMES.contains(&key.as_str())) {
        others.shift_remove("content-disposition");
    }
    head.retain(|key, _| NAMES.contains(&key.as_str()));
    if let Some(Json::String(name)) = head.get_mut("filename*") {
        *name = extended_value(name).unwrap_or_else(|| format!("{name} (not RFC 8187)"));
    }
    head.extend(others.shift_remove("content-type").map(|value| ("content_type".to_owned(), value)));
    if !others.is_empty() {
        head.insert("headers".to_owned(), Json::Object(others));
    }
    Ok(Part { head, content })
}

/// The text in `CHARSET'LANGUAGE'PERCENT-ENCODED`.
fn extended_value(value: &str) -> Option<String> {
    let (charset, rest) = value.split_once('\'')?;
    let bytes: Vec<u8> = percent_decode_str(rest.split_once('\'')?.1).collect();
    match charset.to_ascii_lowercase().as_str() {
        "utf-8" => String::from_utf8(bytes).ok(),
        "iso-8859-1" => Some(latin1(&bytes)),
        _ => None,
    }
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

fn encode(parts: &Json, original: Content) -> Vec<u8> {
    let delimiter = format!("--{}", boundary(original.media_type).unwrap_or_default());
    let framed = |part| [delimiter.as_bytes(), b"\r\n", &encode_part(part), b"\r\n"].concat();
    let parts = parts.as_array().unwrap_or_default().iter().flat_map(framed);
    parts.chain(format!("{delimiter}--\r\n").into_bytes()).collect()
}

fn encode_part(part: &Json) -> Vec<u8> {
    let text = |key| part.get(key).and_then(Json::as_str);
    let parameter = |key| match (key, text(key)?) {
        ("filename*", name) => {
            Some(format!("; {key}=UTF-8''{}", utf8_percent_encode(name, NON_ALPHANUMERIC)))
        }
        (_, name) => Some(format!("; {key}=\"{}\"", name.replace('\\', r"\\").replace('"', "\\\""))),
    };
    let mut headers = part.get("headers").and_then(Json::as_object).cloned().unwrap_or_default();
    let parameters: String = NAMES.into_iter().filter_map(parameter).collect();
    if !parameters.is_empty() {
        headers.entry("content-disposition".to_owned()).or_insert(format!("form-data{parameters}").into());
    }
    headers.extend(text("content_type").map(|value| ("content-type".to_owned(), value.into())));
    let line =
        |(name, value): (&String, &Json)| format!("{name}: {}\r\n", value.as_str().unwrap_or_default());
    let content = match (part.get("json"), text("base64")) {
        (Some(value), _) => value.to_string().into(),
        (_, Some(encoded)) => from_base64(encoded).unwrap_or_default(),
        _ => text("text").unwrap_or_default().into(),
    };
    [headers.iter().map(line).collect::<String>().as_bytes(), b"\r\n", &content].concat()
}
