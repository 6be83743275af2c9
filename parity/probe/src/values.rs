//! The awkward values that can stand in for one of a seed's.

use super::change::Family::{self, *};
use sdk_parity_core::compare::finding::Rank::{self, Invalid, Likely, Unusual};
use sdk_parity_core::json::{Json, pointer};
use std::collections::VecDeque;

/// Places of one document that are varied, the shallowest first.
const PLACES: usize = 300;
const ELEMENTS_VARIED: usize = 2;
/// Just past the sizes at which SDKs tend to start a new batch.
const LONG_LIST: usize = 1001;
const LONG_TEXT: usize = 2049;
pub const BIG_INTEGER: &str = "9007199254740993";

#[derive(Clone, Debug)]
pub struct EdgeCase {
    pub value: Json,
    pub family: Family,
    pub rank: Rank,
    pub tier: u8,
}

type Row = (&'static str, Family, Rank, u8);

/// None of these names a host: a half that is not guarded must have nowhere else to go.
const STRINGS: &[Row] = &[
    ("", Empty, Likely, 0),
    ("a b", UrlCharacters, Likely, 0),
    ("a/b?c#d", UrlCharacters, Likely, 0),
    ("50%25 %zz", Percent, Likely, 0),
    ("café", Unicode, Likely, 0),
    ("a+b&c=d", UrlCharacters, Likely, 0),
    ("a%2Fb", Percent, Likely, 1),
    ("a,b;c:d!$'()*~", UrlCharacters, Likely, 1),
    ("a[0]{b}|^`\"<>", UrlCharacters, Unusual, 1),
    ("a\\b", UrlCharacters, Unusual, 2),
    ("..", Dots, Unusual, 1),
    (".", Dots, Unusual, 2),
    ("a😀b", Unicode, Likely, 1),
    ("cafe\u{301}", Unicode, Likely, 1),
    ("日本語", Unicode, Likely, 2),
    ("a\u{2028}b", LineBreak, Unusual, 1),
    ("a\u{85}b\u{2029}c", LineBreak, Unusual, 2),
    ("a\nb", LineBreak, Unusual, 1),
    ("a\r\n\tb", LineBreak, Unusual, 2),
    (" a ", LineBreak, Unusual, 1),
    ("MIXed", LetterCase, Likely, 1),
    ("007", LooksTyped, Likely, 1),
    ("null", LooksTyped, Unusual, 2),
    ("false", LooksTyped, Unusual, 2),
    ("2026-01-02T03:04:05Z", LooksTyped, Unusual, 2),
];

const DATES: &[Row] = &[
    ("2027-06-07T08:09:10.123Z", Date, Likely, 1),
    ("2026-01-02T03:04:05Z", Date, Likely, 1),
    ("2026-01-02T23:30:00+05:45", Date, Likely, 0),
    ("2026-01-02T03:04:05.123456789Z", Date, Likely, 1),
    ("2026-01-02T03:04:05", Date, Unusual, 1),
    ("2028-02-29", Date, Unusual, 1),
    ("2026-03-08T02:30:00", Date, Unusual, 2),
    ("1969-12-31T23:59:59.999Z", Date, Unusual, 2),
    ("2016-12-31T23:59:60Z", Date, Unusual, 2),
    ("0001-01-01T00:00:00Z", Date, Unusual, 2),
    ("9999-12-31T23:59:59Z", Date, Unusual, 2),
    ("2026-02-30T00:00:00Z", Date, Invalid, 2),
    ("", Empty, Invalid, 1),
    ("soon", WrongType, Invalid, 2),
];

const NUMBERS: &[Row] = &[
    ("0", Empty, Likely, 0),
    ("-1", Negative, Likely, 0),
    ("1234.5", Fraction, Likely, 1),
    ("0.0000001", Fraction, Unusual, 1),
    ("2147483648", Huge, Likely, 1),
    (BIG_INTEGER, Huge, Unusual, 1),
    ("1e21", Huge, Unusual, 2),
];

pub fn number(text: &str) -> Json {
    Json::parse(text).expect("a number from a fixed table")
}

/// Each place in a document, by pointer, with its value. A `$$` marker is one place.
pub fn places(document: &Json) -> Vec<(String, &Json)> {
    let (mut found, mut queue) = (Vec::new(), VecDeque::from([(String::new(), document)]));
    while let Some((at, value)) = queue.pop_front().filter(|_| found.len() < PLACES) {
        match value {
            Json::Object(entries) if entries.keys().any(|key| key.starts_with("$$")) => continue,
            Json::Object(entries) => {
                queue.extend(entries.iter().map(|(key, item)| (pointer::join(&at, key), item)))
            }
            Json::Array(items) => {
                let varied = items.iter().take(ELEMENTS_VARIED).enumerate();
                queue.extend(varied.map(|(index, item)| (format!("{at}/{index}"), item)));
            }
            _ => {}
        }
        found.push((at, value));
    }
    found
}

/// Whether the place is a member of an object, and so can be left out.
pub fn is_member(document: &Json, at: &str) -> bool {
    at.rsplit_once('/').is_some_and(|(parent, _)| matches!(document.at(parent), Some(Json::Object(_))))
}

/// Values of the seed's own type, and then of a wrong one.
pub fn instead_of(seed: &Json) -> Vec<EdgeCase> {
    let one = |value: Json, family, rank, tier| EdgeCase { value, family, rank, tier };
    let table = |rows: &[Row], read: fn(&str) -> Json| -> Vec<EdgeCase> {
        rows.iter().map(|(text, family, rank, tier)| one(read(text), *family, *rank, *tier)).collect()
    };
    let wrong = |value: Json| one(value, WrongType, Invalid, 2);
    let mut all = Vec::new();
    match seed {
        Json::Null => all.push(one("a".into(), Ordinary, Unusual, 1)),
        Json::Bool(flag) => {
            all.push(one((!flag).into(), if *flag { Empty } else { Ordinary }, Likely, 0));
            all.push(wrong("false".into()));
        }
        Json::Number(own) => {
            all.push(one(sibling(seed, 1), Ordinary, Likely, 1));
            all.extend(table(NUMBERS, number));
            let fractions = all.iter_mut().filter(|each| each.family == Fraction && own.is_integer());
            fractions.for_each(|each| each.rank = Unusual);
            all.extend([wrong(own.as_str().into()), wrong(true.into())]);
        }
        Json::String(text) if is_date(text) => {
            all.extend(table(DATES, |text| text.into()));
            all.push(wrong(number("1767323045")));
        }
        Json::String(_) => {
            all.push(one(sibling(seed, 1), Ordinary, Likely, 0));
            all.extend(table(STRINGS, |text| text.into()));
            all.extend([one("a".repeat(LONG_TEXT).into(), Long, Unusual, 2), wrong(number("7"))]);
        }
        Json::Array(items) => {
            all.push(one(Json::Array(Vec::new()), Empty, Likely, 0));
            let first = items.first().cloned().unwrap_or_else(|| "a".into());
            let list = |length| (0..length).map(|index| sibling(&first, index)).collect::<Json>();
            all.extend([1, 2].map(|length| one(list(length), Ordinary, Likely, 1)));
            all.push(one(
                [sibling(&first, 1), first.clone(), first.clone()].into_iter().collect(),
                Ordinary,
                Likely,
                1,
            ));
            all.extend([one(list(LONG_LIST), Long, Likely, 1), wrong(first)]);
        }
        Json::Object(_) => {
            all.extend([one(Json::Object(Default::default()), Empty, Likely, 0), wrong("a".into())])
        }
    }
    all.retain(|each| each.value != *seed);
    all
}

/// The `step`th value after this one, as like it as can be.
fn sibling(value: &Json, step: usize) -> Json {
    match value {
        _ if step == 0 => value.clone(),
        Json::String(text) => format!("{text}{step}").into(),
        Json::Number(_) => number(&value.as_u64().unwrap_or(1).saturating_add(step as u64).to_string()),
        _ => value.clone(),
    }
}

/// Whether it starts like `2026-01-02`.
pub fn is_date(text: &str) -> bool {
    let fits = |(index, byte): (usize, &u8)| {
        if matches!(index, 4 | 7) { *byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.as_bytes().get(..10).is_some_and(|start| start.iter().enumerate().all(fits))
        && matches!(text.as_bytes().get(10), None | Some(b'T' | b' '))
}
