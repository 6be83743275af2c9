//! Compares JSON values with each other, when none of them is the expected one. Each comes from a
//! *side*, known by its number.

use crate::json::{Json, pointer};
use crate::report::Code;
use indexmap::IndexSet;

/// A side's value at some place; none if it has nothing there.
pub type Held<'a> = (usize, Option<&'a Json>);

/// What it is that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The number of requests.
    Count,
    Method,
    Url,
    Query,
    Header,
    Body,
    Signature,
    /// What a client sends on a WebSocket.
    Frame,
    /// Whether a client waits as long as it is asked to.
    Wait,
    /// The number of a fake's calls.
    Calls,
    Fake,
    Step,
    /// Whether the handler returned or threw.
    Ending,
    Result,
    Error,
    /// Whether a half gave anything that could be compared.
    Failure,
}

impl Subject {
    pub fn code(self) -> Code {
        match self {
            Subject::Count => Code::RequestCount,
            Subject::Method => Code::Method,
            Subject::Url => Code::Url,
            Subject::Query => Code::Query,
            Subject::Header => Code::Header,
            Subject::Body => Code::Body,
            Subject::Signature => Code::Signature,
            Subject::Frame => Code::Frame,
            Subject::Wait => Code::Wait,
            Subject::Calls | Subject::Fake => Code::Fake,
            Subject::Step => Code::Step,
            Subject::Result => Code::Result,
            Subject::Ending | Subject::Error | Subject::Failure => Code::Error,
        }
    }
}

/// One place at which the sides do not all agree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub subject: Subject,
    pub path: String,
    /// Only the sides in which the place can exist: not one that lacks its parent.
    pub values: Vec<(usize, Option<Json>)>,
}

/// The innermost places below `at` where the values mean different things.
pub fn differences(subject: Subject, at: &str, sides: &[Held]) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(at, sides, &mut |at, sides| {
        if sides.iter().all(|(_, value)| *value == sides[0].1) {
            return false;
        }
        if !sides.iter().all(|(_, value)| is_level_with(*value, sides[0].1)) {
            found.push(Difference::of(subject, at, sides));
        }
        true
    });
    found
}

/// The places below `at` where one number is written in several ways.
pub fn spellings(subject: Subject, at: &str, sides: &[Held]) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(at, sides, &mut |at, sides| {
        if let Some(Json::Number(first)) = sides[0].1
            && sides.iter().all(|(_, value)| *value == sides[0].1)
            && sides
                .iter()
                .any(|(_, own)| matches!(own, Some(Json::Number(own)) if own.as_str() != first.as_str()))
        {
            found.push(Difference::of(subject, at, sides));
        }
        true
    });
    found
}

/// Visits each place that two or more sides can have, going deeper wherever `visit` says so.
fn walk(at: &str, sides: &[Held], visit: &mut impl FnMut(&str, &[Held]) -> bool) {
    if sides.len() < 2 || !visit(at, sides) {
        return;
    }
    for (index, (_, model)) in sides.iter().enumerate() {
        if sides[..index].iter().any(|(_, earlier)| is_level_with(*earlier, *model)) {
            continue;
        }
        let peers = || sides.iter().filter(|(_, value)| is_level_with(*value, *model));
        match model {
            Some(Json::Array(items)) => (0..items.len()).for_each(|index| {
                let inner =
                    peers().map(|(side, own)| (*side, own.and_then(|own| own.as_array()?.get(index))));
                walk(&format!("{at}/{index}"), &inner.collect::<Vec<_>>(), visit);
            }),
            Some(Json::Object(_)) => {
                let objects = peers().filter_map(|(_, own)| (*own)?.as_object());
                for key in objects.flat_map(|own| own.keys()).collect::<IndexSet<_>>() {
                    let inner = peers().map(|(side, own)| (*side, own.and_then(|own| own.get(key))));
                    walk(&pointer::join(at, key), &inner.collect::<Vec<_>>(), visit);
                }
            }
            _ => {}
        }
    }
}

/// Whether two values agree, leaving aside what is inside them.
fn is_level_with(one: Option<&Json>, other: Option<&Json>) -> bool {
    match (one, other) {
        (Some(Json::Object(_)), Some(Json::Object(_))) => true,
        (Some(Json::Array(one)), Some(Json::Array(other))) => one.len() == other.len(),
        _ => one == other,
    }
}

fn all_alike<T>(mut items: impl Iterator<Item = T>, alike: impl Fn(&T, &T) -> bool) -> bool {
    items.next().is_none_or(|first| items.all(|item| alike(&first, &item)))
}

impl Difference {
    pub fn new(subject: Subject, path: &str, values: Vec<(usize, Option<Json>)>) -> Difference {
        Difference { subject, path: path.to_owned(), values }
    }

    fn of(subject: Subject, path: &str, sides: &[Held]) -> Difference {
        Difference::new(subject, path, sides.iter().map(|(side, value)| (*side, value.cloned())).collect())
    }

    /// None if these values, which are scalars, are all equal.
    pub fn between(
        subject: Subject,
        path: &str,
        values: impl Iterator<Item = (usize, Json)>,
    ) -> Option<Difference> {
        let values = values.map(|(side, value)| (side, Some(value))).collect();
        Some(Difference::new(subject, path, values)).filter(|own| own.remains_among(|_| true))
    }

    /// Whether the other is at this place or inside it. The number of requests holds no request.
    pub fn covers(&self, other: &Difference) -> bool {
        self.subject == other.subject && pointer::covers(&self.path, &other.path)
    }

    /// The number of its request or step.
    pub fn index(&self) -> Option<usize> {
        self.path.split('/').nth(2)?.parse().ok()
    }

    /// The side that stands alone against two or more that agree.
    pub fn odd_one_out(&self) -> Option<usize> {
        let sides = self.values.iter().map(|(side, _)| *side).filter(|_| self.values.len() > 2);
        let mut odd = sides.filter(|odd| !self.remains_among(|side| side != *odd));
        odd.next().filter(|_| odd.next().is_none())
    }

    /// Whether the sides that `counts` picks still differ here.
    pub fn remains_among(&self, counts: impl Fn(usize) -> bool) -> bool {
        !all_alike(self.among(counts), |one, other| is_level_with(*one, *other))
    }

    fn among(&self, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = Option<&Json>> {
        self.values.iter().filter(move |(side, _)| counts(*side)).map(|(_, value)| value.as_ref())
    }
}
