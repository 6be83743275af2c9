//! Which of a request's headers are the SDK's own.

use crate::json::Object;
use crate::text::glob;
use std::borrow::Cow;

/// The transport's framing, whatever the value.
pub const FRAMING: [&str; 4] = ["host", "content-length", "transfer-encoding", "connection"];

/// What HTTP clients send unless told otherwise. `#` stands for a version number.
pub const CLIENT_DEFAULTS: &[(&str, &str)] = &[
    ("accept", "*/*"),
    ("accept", "application/json, text/plain, */*"),
    ("accept-encoding", "identity"),
    ("accept-encoding", "gzip"),
    ("accept-encoding", "gzip, deflate"),
    ("accept-encoding", "gzip,deflate"),
    ("accept-encoding", "gzip,deflate,br"),
    ("accept-encoding", "gzip,deflate,zstd"),
    ("accept-encoding", "gzip,deflate,br,zstd"),
    ("accept-encoding", "gzip, deflate, br"),
    ("accept-encoding", "gzip, deflate, zstd"),
    ("accept-encoding", "gzip, deflate, br, zstd"),
    ("accept-encoding", "br, gzip, deflate"),
    ("accept-encoding", "br, gzip, deflate, zstd"),
    ("accept-encoding", "gzip, compress, deflate, br"),
    ("accept-language", "*"),
    ("sec-fetch-mode", "cors"),
    ("user-agent", "node"),
    ("user-agent", "undici"),
    ("user-agent", "node-fetch"),
    ("user-agent", "node-fetch/# (+https://github.com/bitinn/node-fetch)"),
    ("user-agent", "axios/#"),
    ("user-agent", "got (https://github.com/sindresorhus/got)"),
    ("user-agent", "Python-urllib/#"),
    ("user-agent", "python-urllib3/#"),
    ("user-agent", "python-requests/#"),
    ("user-agent", "python-httpx/#"),
    ("user-agent", "python-httpx2/#"),
    ("user-agent", "Python/# aiohttp/#"),
    ("user-agent", "Go-http-client/#"),
];

/// By lower-case name, with repeated ones joined by `, `.
type Pairs<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

/// The headers that count, by lower-case name.
pub fn counted(headers: &[(String, String)], ignored: &[String], is_named: impl Fn(&str) -> bool) -> Object {
    table(counted_pairs(headers, ignored, is_named))
}

pub fn joined(headers: &[(String, String)]) -> Object {
    table(joined_pairs(headers))
}

pub(crate) fn table(pairs: Pairs) -> Object {
    pairs.into_iter().map(|(name, value)| (name.into_owned(), value.into_owned().into())).collect()
}

pub(crate) fn counted_pairs<'a>(
    headers: &'a [(String, String)],
    ignored: &[String],
    is_named: impl Fn(&str) -> bool,
) -> Pairs<'a> {
    let mut headers = joined_pairs(headers);
    headers.retain(|(name, value)| {
        is_named(name)
            || !(FRAMING.contains(&name.as_ref())
                || CLIENT_DEFAULTS.iter().any(|(own, default)| own == name && is_default(default, value))
                || ignored.iter().any(|pattern| glob(pattern, name)))
    });
    headers
}

fn joined_pairs(headers: &[(String, String)]) -> Pairs<'_> {
    let mut joined: Pairs = Vec::with_capacity(headers.len());
    for (name, value) in headers {
        match joined.iter_mut().find(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
            Some((_, earlier)) => earlier.to_mut().extend([", ", value]),
            None if name.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                joined.push((name.to_ascii_lowercase().into(), value.into()))
            }
            None => joined.push((name.into(), value.into())),
        }
    }
    joined
}

fn is_default(default: &str, value: &str) -> bool {
    let Some((before, after)) = default.split_once('#') else { return default == value };
    let version = value.strip_prefix(before).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    version.is_some_and(|rest| {
        is_default(after, rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.'))
    })
}
