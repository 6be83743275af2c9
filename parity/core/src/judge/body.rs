//! Decodes a request's body in the way that its wire asks for, and compares it.

use super::Comparison;
use super::tables::{self, Part, present_form};
use crate::fixture::Body;
use crate::json::Json;
use crate::observation::Decoded;
use crate::observation::body::multipart::{self, CONTENTS};
use crate::observation::body::{Content, Format, Written, graphql, json, text};
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};

pub(super) fn compare(comparison: &mut Comparison, at: Part, expected: &Body, sent: &Decoded) {
    let (format, pattern) = match expected {
        Body::Unchecked => return,
        Body::Empty => (&json::FORMAT, &Pattern::Absent),
        Body::Given(format, pattern) => (*format, pattern),
    };
    let compared = match sent.encoding_error() {
        Some(why) => Err(why.to_owned()),
        None => compare_content(comparison, at, format, pattern, sent.content()),
    };
    if let Err(why) = compared {
        let expected = expected.keyed().map(|(_, pattern)| pattern.to_json());
        let mismatch = Mismatch { is_preview: true, ..Mismatch::new(Code::Body, at, why) };
        comparison.report(mismatch.between(expected, Some(preview(sent.content().bytes))));
    }
}

fn compare_content(
    comparison: &mut Comparison,
    at: Part,
    format: &Format,
    pattern: &Pattern,
    content: Content,
) -> Result<(), String> {
    let bytes = content.bytes;
    if bytes.is_empty() && comparison.accepts(pattern, None) {
        return Ok(());
    }
    let wanted = present_form(pattern, comparison.half);
    let decoded = match format.written {
        _ if matches!(wanted, Pattern::Absent) => {
            return Err(if bytes == b"null" {
                "not expected: null for absent"
            } else {
                "a body was sent, and none is expected"
            }
            .to_owned());
        }
        Written::Keys if bytes.is_empty() && wanted.fields().is_some_and(|keys| keys.is_empty()) => {
            return Ok(());
        }
        Written::Value | Written::Keys | Written::Xml | Written::Graphql if bytes.is_empty() => None,
        _ if bytes.is_empty() && matches!(wanted, Pattern::Any | Pattern::Capture(_)) => None,
        Written::Pairs => {
            tables::compare_pairs(comparison, Code::Body, at, pattern, bytes, &[]);
            return Ok(());
        }
        Written::Xml => {
            comparison.check_xml(at, pattern, &(format.decode)(content)?);
            return Ok(());
        }
        Written::Value | Written::Keys if bytes.len() > json::LARGE_BYTES => {
            return comparison.check_large(at, pattern, text::read(bytes)?);
        }
        Written::Parts => Some(parts_as_expected(comparison, wanted, &multipart::parts(content)?)),
        _ => Some((format.decode)(content)?),
    };
    comparison.check(Code::Body, at, pattern, decoded.as_ref());
    Ok(())
}

/// A GET has the parameters of a GraphQL request in its query.
pub(super) fn compare_graphql_query(
    comparison: &mut Comparison,
    at: Part,
    expected: &Pattern,
    sent: &Decoded,
) {
    let mut query = sent.query();
    if let Json::Object(all) = &mut query {
        all.retain(|name, _| graphql::PARAMETERS.contains(&name.as_str()));
    }
    match graphql::decode_in_query(&mut query) {
        Ok(()) => comparison.check(Code::Query, at, expected, Some(&query)),
        Err(why) => comparison.report(
            Mismatch::new(Code::Query, format!("{at}/query"), why)
                .between(Some(expected.to_json()), Some(query)),
        ),
    }
}

/// The parts as JSON, each with its content under the key that its pattern uses.
fn parts_as_expected(comparison: &mut Comparison, expected: &Pattern, parts: &[multipart::Part]) -> Json {
    let half = comparison.half;
    let (patterns, ordered) = match expected {
        Pattern::Array(patterns) => (&patterns[..], true),
        Pattern::Unordered(patterns) => (&patterns[..], false),
        Pattern::Each(pattern) => (std::slice::from_ref(&**pattern), false),
        _ => (&[][..], false),
    };
    let field = |pattern, key: &str| present_form(pattern, half).fields()?.get(key);
    let key_of = |pattern| CONTENTS.into_iter().find(|key| field(pattern, key).is_some()).unwrap_or("text");
    let spell = |(index, part): (usize, &multipart::Part)| {
        let name = part.head.get("name").and_then(Json::as_str);
        let namesakes =
            || patterns.iter().filter(|own| field(*own, "name").and_then(Pattern::as_str) == name);
        let pattern = (patterns.get(index).filter(|_| ordered))
            .or_else(|| namesakes().find(|own| comparison.accepts(own, Some(&part.to_json(key_of(*own))))))
            .or_else(|| namesakes().next().or(patterns.first()));
        part.to_json(pattern.map_or("text", key_of))
    };
    parts.iter().enumerate().map(spell).collect()
}

/// A body for a message: as JSON if it is an object, or else as text. It has far more than will be
/// shown, so that a credential near the cut is whole when it is masked.
fn preview(bytes: &[u8]) -> Json {
    let start = &bytes[..bytes.len().min(64 << 10)];
    let object = json::read(start).ok().filter(|value| value.as_object().is_some());
    object.unwrap_or_else(|| String::from_utf8_lossy(start).into_owned().into())
}
