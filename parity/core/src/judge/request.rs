//! Compares one request with its wire.

use super::tables::{self, Part, present_form};
use super::{Comparison, body, near_miss};
use crate::fixture::{Body, Ignore, Signature, Target, Wire};
use crate::json::Json;
use crate::observation::body::graphql;
use crate::observation::websocket::handshake_error;
use crate::observation::{Decoded, Request, aws_v4};
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};
use crate::text::glob;
use crate::url::{self, Origin};
use std::borrow::Cow;

pub(super) fn compare(
    comparison: &mut Comparison,
    index: usize,
    wire: &Wire,
    request: &Request,
    ignore: &Ignore,
) {
    let at = |part| Part(index, part);
    if let Some(why) = &request.unreadable {
        let code = if request.method.is_empty() { Code::Header } else { Code::Body };
        return comparison.report(Mismatch::new(code, at(""), format!("the request cannot be read: {why}")));
    }
    let sent = Decoded::of(request);
    let in_query =
        wire.body.keyed().filter(|(key, _)| *key == graphql::FORMAT.key && request.method == "GET");
    let ignore = &with_checked_apart(ignore, wire, &sent, in_query.is_some());
    comparison.check_text(Code::Method, at("/method"), &wire.method, &request.method);
    if !compare_url(comparison, at("/url"), wire, &sent, ignore) {
        let none = Pattern::Object(Default::default());
        let expected = wire.query.as_ref().unwrap_or(&none);
        let query = sent.raw_query.unwrap_or_default().as_bytes();
        tables::compare_pairs(comparison, Code::Query, at("/query"), expected, query, &ignore.query);
    }
    tables::compare_headers(comparison, at("/headers"), &wire.headers, &sent, &ignore.headers);
    if let Some((name, wanted)) = wire.upgrades.then(|| handshake_error(request)).flatten() {
        let (at, why) =
            (format!("{}/{name}", at("/headers")), format!("a WebSocket's handshake needs {wanted} here"));
        comparison
            .report(Mismatch::new(Code::Header, at, why).between(None, request.header(name).map(Into::into)));
    }
    if let Some(signature) = &wire.signature {
        compare_signature(comparison, at("/signature"), signature, &sent);
    }
    let is_host_free =
        present_form(&wire.headers, comparison.half).fields().is_some_and(|own| own.contains_key("host"))
            || ignore.headers.iter().any(|pattern| glob(pattern, "host"));
    if let Some(why) = sent.host_error().filter(|_| !is_host_free) {
        let mismatch = Mismatch::new(Code::Header, at("/headers/host"), why);
        let expected = request.origin.split_once("://").map(|(_, authority)| authority.into());
        comparison.report(mismatch.between(expected, request.header("host").map(Into::into)));
    }
    if request.aborted != wire.aborted {
        let stopped = format!("the upload stopped after {} bytes", request.body.0.len());
        let message = match (request.aborted, request.header("content-length")) {
            (true, Some(stated)) => format!("{stopped}, but its `content-length` is {stated}"),
            (true, None) => stopped,
            (false, _) => "the upload was finished, and should have been aborted".to_owned(),
        };
        comparison.report(Mismatch::new(Code::Body, at("/body"), message));
    } else if let Some((_, expected)) = in_query {
        body::compare_graphql_query(comparison, at("/query"), expected, &sent);
        body::compare(comparison, at("/body"), &Body::Empty, &sent);
    } else {
        body::compare(comparison, at("/body"), &wire.body, &sent);
    }
    if let Some(disconnects) = wire.disconnects.filter(|disconnects| *disconnects != request.disconnected) {
        let message = if disconnects {
            "the client did not hang up"
        } else {
            "the client hung up before the end of the reply"
        };
        let mismatch = Mismatch::new(Code::RequestCount, at("/disconnects"), message);
        comparison.report(mismatch.between(Some(disconnects.into()), Some(request.disconnected.into())));
    }
}

/// Also the names that another check of this wire answers for.
fn with_checked_apart<'a>(
    ignore: &'a Ignore,
    wire: &Wire,
    sent: &Decoded,
    is_graphql: bool,
) -> Cow<'a, Ignore> {
    let mut ignore = Cow::Borrowed(ignore);
    if wire.signature.is_some() {
        let claim = aws_v4::claim(sent).and_then(Result::ok);
        ignore.to_mut().add_signature(claim.is_some_and(|own| own.is_presigned));
    }
    if is_graphql {
        ignore.to_mut().query.extend(graphql::PARAMETERS.map(String::from));
    }
    if wire.upgrades {
        ignore.to_mut().headers.push("upgrade".to_owned());
    }
    ignore
}

fn compare_signature(comparison: &mut Comparison, at: Part, expected: &Signature, sent: &Decoded) {
    let claim =
        aws_v4::claim(sent).unwrap_or_else(|| Err("the request has no AWS Signature Version 4".to_owned()));
    let failure = claim.map_or_else(
        |why| Some((why, None)),
        |claim| {
            comparison.check(Code::Signature, at, &expected.scope, Some(&claim.scope()));
            let why = claim.verify(sent, &expected.secret).err()?;
            Some((why, claim.canonical_request(sent).ok().map(|own| format!("a server signs this:\n{own}"))))
        },
    );
    if let Some((why, detail)) = failure {
        comparison.report(Mismatch::new(Code::Signature, at, why).with_detail(detail));
    }
}

/// The origin that the request must have, once a matcher has had its say on the host.
fn expected_origin<'a>(
    comparison: &mut Comparison,
    at: Part,
    wire: &'a Wire,
    request: &Request,
) -> Cow<'a, str> {
    let origin = |url| Origin::split(url).map(|(origin, _)| origin);
    let Some(host) = &wire.host else { return Cow::Borrowed(&wire.origin) };
    let Some((base, sent)) = origin(&wire.origin).zip(origin(&request.origin)) else {
        return Cow::Borrowed(&wire.origin);
    };
    comparison.check_text(Code::Url, at, host, &sent.host);
    Origin { host: sent.host, ..base }.to_string().into()
}

/// Compares the URL, and tells whether that covered the query too.
fn compare_url(
    comparison: &mut Comparison,
    at: Part,
    wire: &Wire,
    &Decoded { request, path, raw_query: query, .. }: &Decoded,
    ignore: &Ignore,
) -> bool {
    let (Target::Whole(pattern) | Target::Path(pattern) | Target::Segments(pattern)) = &wire.target;
    let pattern = pattern.for_half(comparison.half);
    let is_segments = matches!(wire.target, Target::Segments(_));
    let whole = match pattern {
        _ if is_segments || wire.query.is_some() => false,
        _ if matches!(wire.target, Target::Whole(_)) => true,
        // A bare `?` or `?&` has no pairs for the query check to find.
        _ if query.is_some_and(|query| query.bytes().all(|byte| byte == b'&')) => true,
        Pattern::Regex(regex) => regex.source.contains(r"\?") || regex.source.contains("[?]"),
        _ => pattern.as_str().is_some_and(|text| text.contains('?')),
    };
    let target = if whole {
        Cow::Owned(without_ignored(&request.target, pattern.as_str().unwrap_or_default(), ignore))
    } else {
        Cow::Borrowed(path)
    };
    // A base URL that ends in a slash and a path that starts with one meet in one slash.
    let shares_slash = match (&wire.target, pattern) {
        (Target::Whole(_), _) => false,
        (Target::Segments(_), _) => true,
        (_, Pattern::Regex(regex)) => {
            let rest = target.strip_prefix(wire.prefix.trim_end_matches('/'));
            regex.source.trim_start_matches(['^', '(', '?', ':', '\\']).starts_with('/')
                || rest.is_some_and(|rest| regex.anchored.is_match(rest))
        }
        _ => pattern.as_str().is_some_and(|text| text.starts_with('/')),
    };
    let prefix = if shares_slash { wire.prefix.trim_end_matches('/') } else { &wire.prefix };
    let origin = expected_origin(comparison, at, wire, request);
    let (base, sent) = (format_args!("{origin}{prefix}"), format_args!("{}{target}", request.origin));
    let rest = target.strip_prefix(prefix).filter(|rest| {
        request.origin == origin && (!is_segments || rest.is_empty() || rest.starts_with('/'))
    });
    let mut differ = |message: String, expected: Json, actual: Json| {
        comparison.report(Mismatch::new(Code::Url, at, message).between(Some(expected), Some(actual)));
    };
    // Once decoded it would equal `%23`, but a server cuts the URL there.
    if (is_segments && path.contains('#')) || (!whole && query.is_some_and(|query| query.contains('#'))) {
        let sent = format!("{}{}", request.origin, request.target);
        differ("a `#` is not percent-encoded".to_owned(), sent.replace('#', "%23").into(), sent.into());
        return whole;
    }
    match (pattern.as_str(), rest) {
        (Some(literal), _) if rest == Some(literal) => {}
        (Some(literal), _) => {
            let (expected, sent) = (Json::from(format!("{base}{literal}")), Json::from(sent.to_string()));
            differ(near_miss::differs(&expected, &sent), expected, sent);
        }
        (None, None) => {
            differ("not under the base URL".to_owned(), format!("{base}/…").into(), sent.to_string().into())
        }
        (None, Some(rest)) if is_segments => compare_segments(comparison, at, pattern, prefix, rest),
        (None, Some(rest)) => comparison.check_text(Code::Url, at, pattern, rest),
    }
    whole
}

/// One mismatch for the whole path, however many segments differ.
fn compare_segments(comparison: &mut Comparison, at: Part, pattern: &Pattern, prefix: &str, path: &str) {
    // The root has its slash in any case, but `/v1/` is not `/v1`.
    let is_trailing_slash = path == "/" && !prefix.is_empty();
    let sent = Json::Array(if is_trailing_slash { vec!["".into()] } else { url::segments(path) });
    if comparison.accepts(pattern, Some(&sent)) {
        return comparison.check(Code::Url, at, pattern, Some(&sent));
    }
    let expected = pattern.to_json();
    let message = match (expected.as_array(), sent.as_array()) {
        (Some(expected), Some(sent)) if expected.len() != sent.len() => {
            format!("{} for {}", crate::text::count(sent.len(), "segment"), expected.len())
        }
        (Some(expected), Some(sent)) => {
            let differing = expected
                .iter()
                .zip(sent)
                .find(|(expected, sent)| expected.as_str().is_some() && expected != sent);
            differing.map_or_else(
                || "a matcher does not accept its segment".to_owned(),
                |(expected, sent)| near_miss::differs(expected, sent),
            )
        }
        _ => "the matcher does not accept these segments".to_owned(),
    };
    comparison.report(
        Mismatch::new(Code::Url, at, message)
            .between(Some(expected), Some(sent))
            .with_detail(Some(format!("sent as {path}"))),
    );
}

/// The target without the parameters that are ignored and that the expected path does not name.
fn without_ignored(target: &str, expected: &str, ignore: &Ignore) -> String {
    let (path, Some(query)) = url::split_target(target) else { return target.to_owned() };
    let named = url::pairs(url::split_target(expected).1.unwrap_or_default().as_bytes());
    let is_ignored = |piece: &&str| {
        url::pairs(piece.as_bytes()).first().is_some_and(|(name, _)| {
            ignore.query.iter().any(|pattern| glob(pattern, name)) && named.iter().all(|(own, _)| own != name)
        })
    };
    let kept: Vec<&str> = query.split('&').filter(|piece| !is_ignored(piece)).collect();
    if kept.is_empty() { path.to_owned() } else { format!("{path}?{}", kept.join("&")) }
}
