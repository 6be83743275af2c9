//! Compares JSON values with each other, when none of them is the expected one. Each comes from a
//! *side*, known by its number.

use indexmap::IndexSet;
use sdk_parity_core::json::{Json, pointer};
use std::mem::discriminant;

/// A side's value at some place; none if it has nothing there.
pub type Held<'a> = (usize, Option<&'a Json>);

/// One place at which the sides do not all agree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub path: String,
    /// Only the sides in which the place can exist: not one that lacks its parent.
    pub values: Vec<(usize, Option<Json>)>,
}

#[derive(Debug, Default)]
pub struct Compared {
    /// Differences of meaning.
    pub divergences: Vec<Difference>,
    /// Equal numbers that are written differently, such as `1` and `1.0`.
    pub spellings: Vec<Difference>,
    pub unstable: Unstable,
}

/// Compares sides that have each been run one or more times: `runs[side][run]`.
pub fn compare(at: &str, runs: &[Vec<&Json>]) -> Compared {
    let mut unstable = Unstable::default();
    for (side, own) in runs.iter().enumerate() {
        let own: Vec<Held> = own.iter().map(|value| Some(*value)).enumerate().collect();
        unstable.note(side, &differences(at, &own));
    }
    let first: Vec<Held> = runs.iter().map(|own| own.first().copied()).enumerate().collect();
    let stable = |found: Vec<Difference>| found.into_iter().filter(|each| !unstable.explains(each)).collect();
    let (divergences, spellings) = (stable(differences(at, &first)), stable(spellings(at, &first)));
    Compared { divergences, spellings, unstable }
}

/// The innermost places below `at` where the values mean different things.
pub fn differences(at: &str, sides: &[Held]) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(at, sides, &mut |at, sides| {
        if sides.iter().all(|(_, value)| *value == sides[0].1) {
            return false;
        }
        if !sides.iter().all(|(_, value)| is_level_with(*value, sides[0].1)) {
            found.push(Difference::of(at, sides));
        }
        true
    });
    found
}

/// The places below `at` where one number is written in several ways.
pub fn spellings(at: &str, sides: &[Held]) -> Vec<Difference> {
    let mut found = Vec::new();
    walk(at, sides, &mut |at, sides| {
        if let Some(Json::Number(first)) = sides[0].1
            && sides.iter().all(|(_, value)| *value == sides[0].1)
            && sides
                .iter()
                .any(|(_, own)| matches!(own, Some(Json::Number(own)) if own.as_str() != first.as_str()))
        {
            found.push(Difference::of(at, sides));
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
    pub fn of(path: &str, sides: &[Held]) -> Difference {
        let values = sides.iter().map(|(side, value)| (*side, value.cloned())).collect();
        Difference { path: path.to_owned(), values }
    }

    /// None if these values, which are scalars, are all equal.
    pub fn between(path: &str, values: impl Iterator<Item = (usize, Json)>) -> Option<Difference> {
        let values = values.map(|(side, value)| (side, Some(value))).collect();
        Some(Difference { path: path.to_owned(), values }).filter(|own| own.remains_among(|_| true))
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

    fn types_differ_among(&self, counts: impl Fn(usize) -> bool) -> bool {
        !all_alike(self.among(counts), |one, other| one.map(discriminant) == other.map(discriminant))
    }

    fn among(&self, counts: impl Fn(usize) -> bool) -> impl Iterator<Item = Option<&Json>> {
        self.values.iter().filter(move |(side, _)| counts(*side)).map(|(_, value)| value.as_ref())
    }
}

/// The places that change from run to run within one side.
#[derive(Clone, Debug, Default)]
pub struct Unstable(pub Vec<Wobble>);

#[derive(Clone, Debug)]
pub struct Wobble {
    pub side: usize,
    pub path: String,
    /// It is always there, and always of one type.
    pub keeps_type: bool,
}

impl Unstable {
    /// Takes the differences between the runs of one side.
    pub fn note(&mut self, side: usize, between_runs: &[Difference]) {
        self.0.extend(between_runs.iter().map(|each| Wobble {
            side,
            path: each.path.clone(),
            keeps_type: !each.types_differ_among(|_| true),
        }));
    }

    /// Whether anything at or below this path changes by itself.
    pub fn touches(&self, path: &str) -> bool {
        self.0.iter().any(|each| pointer::covers(path, &each.path) || pointer::covers(&each.path, path))
    }

    /// Whether chance alone accounts for a difference. It never accounts for an id that one side
    /// always sends and another never does.
    pub fn explains(&self, difference: &Difference) -> bool {
        let here: Vec<&Wobble> = self.0.iter().filter(|each| each.path == difference.path).collect();
        let above = |side| {
            let covers =
                |each: &Wobble| each.path != difference.path && pointer::covers(&each.path, &difference.path);
            self.0.iter().any(|each| each.side == side && covers(each))
        };
        let is_stable = |side| !above(side) && here.iter().all(|each| each.side != side);
        let has_type = |side| !above(side) && here.iter().all(|each| each.side != side || each.keeps_type);
        difference.values.iter().any(|(side, _)| !is_stable(*side))
            && !difference.remains_among(is_stable)
            && !difference.types_differ_among(has_type)
    }
}
