//! Which of a request's headers are the SDK's own.

use crate::json::{Json, Object};
use crate::observation::Request;
use crate::text::glob;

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

/// The headers that count, by lower-case name, with repeated ones joined by `, `.
pub fn counted(request: &Request, ignored: &[String], is_named: impl Fn(&str) -> bool) -> Object {
    let mut headers = joined(&request.headers);
    headers.retain(|name, value| {
        let value = value.as_str().unwrap_or_default();
        is_named(name)
            || !(FRAMING.contains(&name.as_str())
                || CLIENT_DEFAULTS.iter().any(|(own, default)| own == name && is_default(default, value))
                || ignored.iter().any(|pattern| glob(pattern, name)))
    });
    headers
}

pub fn joined(headers: &[(String, String)]) -> Object {
    let mut joined = Object::default();
    for (name, value) in headers {
        let append = |earlier: &mut Json| earlier.for_each_string(&mut |text| text.extend([", ", value]));
        joined.entry(name.to_ascii_lowercase()).and_modify(append).or_insert_with(|| value.as_str().into());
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
