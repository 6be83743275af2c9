//! Differences in how the halves write what they agree on.

use crate::compare::contrast::{Viewed, in_order_of, requests};
use crate::compare::values::{self, Difference, Held, Subject};
use crate::compare::view::Sent;
use crate::json::{Json, Map, outline, pointer};
use crate::observation::body::Written;
use crate::url;

type Sides<'a> = [(usize, &'a Sent)];
/// A meaning, and the bytes that spell it.
type Spelt<'a> = (&'a Json, &'a [u8]);

pub fn spellings(views: &[Viewed]) -> Vec<Difference> {
    let mut found = Vec::new();
    for (index, sent) in requests(views) {
        let at = |part: &str| format!("/requests/{index}/{part}");
        found.extend(respelt(Subject::Url, &at("url"), &sent, |own| Some((&own.url, own.raw_url()))));
        found.extend(pairs(&at("query"), &sent, |own| Some((&own.query, own.raw_query.as_bytes()))));
        found.extend(body(&at("body"), &sent));
    }
    let results: Vec<Held> = views.iter().map(|(side, view)| (*side, view.ending.result.as_ref())).collect();
    found.extend(values::spellings(Subject::Result, "/result", &results));
    found
}

/// What kind of spelling it is, in words.
pub fn manner(spelling: &Difference) -> &'static str {
    let text = |(_, own): &(usize, Option<Json>)| own.as_ref().and_then(Json::as_str).map(str::to_owned);
    let Some(texts) = spelling.values.iter().map(text).collect::<Option<Vec<String>>>() else {
        return "the form of a number";
    };
    let bare = |text: &String| text.replace(char::is_whitespace, "");
    let sorted = |text: &String| {
        let mut bytes = bare(text).into_bytes();
        bytes.sort_unstable();
        bytes
    };
    match &texts[..] {
        all if all.iter().all(|own| matches!(Json::parse(own), Ok(Json::Number(_)))) => {
            "the form of a number"
        }
        all if all.iter().all(|own| bare(own) == bare(&all[0])) => "blank space",
        all if all.iter().all(|own| sorted(own) == sorted(&all[0])) => "the order",
        _ => "what is escaped",
    }
}

/// The texts, if they differ and all mean the same.
fn respelt<'a, T>(
    subject: Subject,
    at: &str,
    sides: &'a [(usize, T)],
    read: impl Fn(&'a T) -> Option<(&'a Json, String)>,
) -> Option<Difference> {
    let read: Vec<_> = sides.iter().map(|(side, own)| Some((*side, read(own)?))).collect::<Option<_>>()?;
    let (_, (meaning, text)) = read.first()?;
    let is_respelt =
        read.iter().all(|(_, own)| own.0 == *meaning) && read.iter().any(|(_, own)| own.1 != *text);
    let values = || read.iter().map(|(side, (_, text))| (*side, Some(text.as_str().into()))).collect();
    is_respelt.then(|| Difference::new(subject, at, values()))
}

/// Compares piece by piece. Where no piece is to blame, the whole is: its order or its blank space.
fn by_piece(
    subject: Subject,
    at: &str,
    sides: &[(usize, Spelt)],
    split: fn(&[u8]) -> Map<String>,
) -> Vec<Difference> {
    if sides.iter().all(|(_, (_, raw))| *raw == sides[0].1.1) {
        return Vec::new();
    }
    let pieces: Vec<_> = sides.iter().map(|(side, (meaning, raw))| (*side, (*meaning, split(raw)))).collect();
    let piece = |path: &String| {
        respelt(subject, &format!("{at}{path}"), &pieces, |(meaning, own)| {
            Some((meaning.at(path)?, own.get(path)?.clone()))
        })
    };
    let found: Vec<Difference> = pieces[0].1.1.keys().filter_map(piece).collect();
    if !found.is_empty() {
        return found;
    }
    Vec::from_iter(respelt(subject, at, sides, |(meaning, raw)| {
        Some((*meaning, String::from_utf8_lossy(raw).into_owned()))
    }))
}

fn pairs(at: &str, sent: &Sides, read: fn(&Sent) -> Option<Spelt<'_>>) -> Vec<Difference> {
    let sides: Option<Vec<_>> = sent.iter().map(|(side, own)| Some((*side, read(own)?))).collect();
    sides.map(|sides| by_piece(Subject::Query, at, &sides, raw_pairs)).unwrap_or_default()
}

fn body(at: &str, sent: &Sides) -> Vec<Difference> {
    let model = sent[0].1;
    let alike = sent.iter().filter(|(_, own)| own.format == model.format);
    let sides: Vec<_> =
        alike.filter_map(|(side, own)| Some((*side, (own.body.as_ref()?, &own.raw_body[..])))).collect();
    match model.format.map(|format| format.written) {
        _ if sides.len() < sent.len() => Vec::new(),
        Some(Written::Value | Written::Graphql) => by_piece(Subject::Body, at, &sides, raw_scalars),
        Some(Written::Pairs) => by_piece(Subject::Body, at, &sides, raw_pairs),
        // Equal JSON may have its keys in another order, and in XML that is no spelling.
        Some(Written::Xml)
            if sides.iter().any(|(_, (own, _))| own.to_string() != sides[0].1.0.to_string()) =>
        {
            Vec::new()
        }
        Some(Written::List | Written::Xml) => by_piece(Subject::Body, at, &sides, |_| Map::default()),
        Some(Written::Parts) => {
            let names = |parts: &Json| {
                let parts = parts.as_array().unwrap_or_default().iter();
                parts.filter_map(|part| part.get("name")?.as_str()).collect::<Vec<_>>().join(", ")
            };
            let ordered: Vec<_> = sides
                .iter()
                .map(|(side, (parts, _))| (*side, (in_order_of(model, parts), names(parts))))
                .collect();
            Vec::from_iter(respelt(Subject::Body, at, &ordered, |(parts, names)| {
                Some((parts, names.clone()))
            }))
        }
        _ => Vec::new(),
    }
}

/// The `name=value` pieces of a query or a form, by the pointer of each name.
fn raw_pairs(encoded: &[u8]) -> Map<String> {
    let mut pieces = Map::<String>::default();
    for piece in encoded.split(|byte| *byte == b'&') {
        for (name, _) in url::pairs(piece) {
            let text = pieces.entry(pointer::join("", &name)).or_default();
            text.extend([if text.is_empty() { "" } else { "&" }, &String::from_utf8_lossy(piece)]);
        }
    }
    pieces
}

/// The text of each scalar inside a JSON document, by its pointer.
fn raw_scalars(document: &[u8]) -> Map<String> {
    fn collect(text: &str, offset: usize, at: &str, scalars: &mut Map<String>) {
        for child in outline::children(text, offset) {
            let (raw, at) = (&text[child.start..child.end], pointer::join(at, &child.key));
            if raw.starts_with(['{', '[']) {
                collect(text, child.start, &at, scalars);
            } else {
                scalars.insert(at, raw.to_owned());
            }
        }
    }
    let mut scalars = Map::default();
    collect(&String::from_utf8_lossy(document), 0, "", &mut scalars);
    scalars
}
