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
    ("accept-encoding", "gzip;q=1.0,deflate;q=0.6,identity;q=0.3"),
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
    ("user-agent", "Ruby"),
    ("user-agent", "Faraday v#"),
    ("user-agent", "Java-http-client/#"),
    ("user-agent", "curl/#"),
];

/// The same for a WebSocket's handshake, beside its key and an `origin` that is the request's own.
pub const HANDSHAKE_DEFAULTS: &[(&str, &str)] = &[
    ("sec-websocket-version", "13"),
    ("sec-websocket-extensions", "permessage-deflate"),
    ("sec-websocket-extensions", "permessage-deflate; client_max_window_bits"),
    ("sec-fetch-mode", "websocket"),
    ("pragma", "no-cache"),
    ("cache-control", "no-cache"),
    ("user-agent", "Python/# websockets/#"),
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
    let value_of = |name: &str| headers.iter().find(|(own, _)| own == name).map(|(_, own)| own.to_string());
    let handshake_host = value_of(super::websocket::KEY).and_then(|_| value_of("host"));
    let is_in = |defaults: &[(&str, &str)], name: &str, value: &str| {
        defaults.iter().any(|(own, default)| *own == name && is_default(default, value))
    };
    let is_of_handshake = |name: &str, value: &str| {
        name == super::websocket::KEY
            || is_in(HANDSHAKE_DEFAULTS, name, value)
            || (name == "origin"
                && value.split_once("://").map(|(_, host)| host) == handshake_host.as_deref())
    };
    headers.retain(|(name, value)| {
        is_named(name)
            || !(FRAMING.contains(&name.as_ref())
                || is_in(CLIENT_DEFAULTS, name, value)
                || (handshake_host.is_some() && is_of_handshake(name, value))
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
