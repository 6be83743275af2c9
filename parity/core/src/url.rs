//! URLs taken apart without normalising them: a general URL parser would hide what we look for.

use crate::json::{Json, Map, Object};
use percent_encoding::percent_decode;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub secure: bool,
    /// In lower-case ASCII; an IPv6 address has no brackets.
    pub host: String,
    pub port: u16,
}

impl Origin {
    /// Splits an HTTP or WebSocket URL into its origin and everything after it.
    pub fn split(url: &str) -> Option<(Origin, &str)> {
        let (scheme, rest) = url.split_once("://")?;
        let is_one_of = |names: [&str; 2]| names.iter().any(|own| own.eq_ignore_ascii_case(scheme));
        let secure = is_one_of(["https", "wss"]);
        if !secure && !is_one_of(["http", "ws"]) {
            return None;
        }
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        let authority = authority.rsplit('@').next()?;
        let (host, port) = match authority.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None => authority.split_at(authority.find(':').unwrap_or(authority.len())),
        };
        let port = match port {
            "" => default_port(secure),
            _ => port.strip_prefix(':')?.parse().ok()?,
        };
        Some((Origin { secure, host: ascii_host(host)?, port }, tail))
    }

    /// Host and port, as a `Host` header spells them.
    pub fn authority(&self) -> String {
        let host = if self.host.contains(':') { format!("[{}]", self.host) } else { self.host.clone() };
        if self.port == default_port(self.secure) { host } else { format!("{host}:{}", self.port) }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}", if self.secure { "https" } else { "http" }, self.authority())
    }
}

/// A host as it is on the wire: in lower case, and an international name in Punycode.
pub fn ascii_host(host: &str) -> Option<String> {
    let host = match host.is_ascii() {
        true => host.to_ascii_lowercase(),
        false => idna::domain_to_ascii_cow(host.as_bytes(), idna::AsciiDenyList::URL).ok()?.into_owned(),
    };
    (!host.is_empty() && host.bytes().all(|byte| byte.is_ascii_graphic())).then_some(host)
}

/// Whether a host fits a pattern in which `*` stands for one or more labels.
pub fn host_fits(pattern: &str, host: &str) -> bool {
    // A `*` has a dot or an end on either side, so any text that is not empty is whole labels.
    !host.split('.').any(str::is_empty) && crate::text::glob(pattern, host)
        || pattern == host
        || pattern == "*"
}

fn default_port(secure: bool) -> u16 {
    if secure { 443 } else { 80 }
}

/// The path, and the query if there is a `?`.
pub fn split_target(target: &str) -> (&str, Option<&str>) {
    target.split_once('?').map_or((target, None), |(path, query)| (path, Some(query)))
}

/// Each segment of a path, decoded once.
pub fn segments(path: &str) -> Vec<Json> {
    let path = path.strip_prefix('/').unwrap_or(path);
    if path.is_empty() {
        return Vec::new();
    }
    path.split('/').map(|segment| Json::from_bytes(&unescaped(segment.as_bytes()))).collect()
}

/// Many servers refuse a `%` that starts no escape, so the result says so, and differs from that of `%25`.
fn unescaped(piece: &[u8]) -> Cow<'_, [u8]> {
    let is_escape = |rest: &[u8]| rest.get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit));
    let mut text: Cow<[u8]> = percent_decode(piece).into();
    if !piece.split(|byte| *byte == b'%').skip(1).all(is_escape) {
        text.to_mut().extend(b" (with a % that is not escaped)");
    }
    text
}

/// A name and a value, each copied only if decoding has changed it.
pub(crate) type Pair<'a> = (Cow<'a, str>, Cow<'a, [u8]>);

/// The pairs of a query or form in order, decoded once, with `+` as a space.
pub fn pairs(encoded: &[u8]) -> Vec<(String, Json)> {
    as_values(decoded_pairs(encoded))
}

pub(crate) fn as_values(pairs: Vec<Pair>) -> Vec<(String, Json)> {
    pairs.into_iter().map(|(name, value)| (name.into_owned(), Json::from_bytes(&value))).collect()
}

pub(crate) fn decoded_pairs(encoded: &[u8]) -> Vec<Pair<'_>> {
    let pair = |piece| {
        let mut sides = <[u8]>::splitn(piece, 2, |byte| *byte == b'=').map(decoded);
        (as_name(sides.next().unwrap_or_default()), sides.next().unwrap_or_default())
    };
    encoded.split(|byte| *byte == b'&').filter(|piece| !piece.is_empty()).map(pair).collect()
}

fn decoded(piece: &[u8]) -> Cow<'_, [u8]> {
    if !piece.contains(&b'+') {
        return unescaped(piece);
    }
    let spaced: Vec<u8> = piece.iter().map(|byte| if *byte == b'+' { b' ' } else { *byte }).collect();
    unescaped(&spaced).into_owned().into()
}

fn as_name(bytes: Cow<'_, [u8]>) -> Cow<'_, str> {
    match bytes {
        Cow::Borrowed(bytes) if let Ok(name) = str::from_utf8(bytes) => name.into(),
        _ => String::from_utf8(bytes.into_owned())
            .unwrap_or_else(|error| format!("{} (not UTF-8)", error.as_bytes().escape_ascii()))
            .into(),
    }
}

/// Pairs by name: one value as itself, and repeated ones, or those that `wants_list` picks, as a list.
pub fn group(pairs: Vec<(String, Json)>, wants_list: impl Fn(&str) -> bool) -> Object {
    let mut lists: Map<Vec<Json>> = Map::default();
    for (name, value) in pairs {
        lists.entry(name).or_default().push(value);
    }
    let entry = |(name, mut values): (String, Vec<Json>)| {
        let value =
            if values.len() == 1 && !wants_list(&name) { values.remove(0) } else { Json::Array(values) };
        (name, value)
    };
    lists.into_iter().map(entry).collect()
}
