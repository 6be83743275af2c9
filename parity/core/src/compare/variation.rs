//! What changes from run to run within one side, and what is left to compare between the sides.

use crate::bytes::from_base64;
use crate::compare::outline::{Outline, could_repeat};
use crate::compare::values::{Difference, Held, Subject, differences, spellings};
use crate::json::{Json, pointer};
use crate::text::fold;
use std::mem::discriminant;

/// Stands in a report for a span that varies.
const VARIES: &str = "<varies>";

/// A place at which the runs of one side differ.
#[derive(Clone, Debug)]
pub struct Variation {
    pub side: usize,
    /// Its values are by run.
    pub runs: Difference,
}

#[derive(Clone, Debug, Default)]
pub struct Variations(pub Vec<Variation>);

#[derive(Debug, Default)]
pub struct Compared {
    /// Differences of meaning.
    pub divergences: Vec<Difference>,
    /// Equal numbers that are written differently, such as `1` and `1.0`.
    pub spellings: Vec<Difference>,
    pub variations: Variations,
}

/// Compares sides that have each been run one or more times: `runs[side][run]`.
pub fn compare(at: &str, runs: &[Vec<&Json>]) -> Compared {
    let mut variations = Variations::default();
    for (side, own) in runs.iter().enumerate() {
        let own: Vec<Held> = own.iter().map(|value| Some(*value)).enumerate().collect();
        variations.note(side, differences(Subject::Result, at, &own));
    }
    let first: Vec<Held> = runs.iter().map(|own| own.first().copied()).enumerate().collect();
    let divergences = variations.remaining(differences(Subject::Result, at, &first));
    let mut spellings = spellings(Subject::Result, at, &first);
    spellings.retain(|each| !variations.touches(each));
    Compared { divergences, spellings, variations }
}

impl Variations {
    /// Takes the differences between the runs of one side.
    pub fn note(&mut self, side: usize, between_runs: Vec<Difference>) {
        self.0.extend(between_runs.into_iter().map(|runs| Variation { side, runs }));
    }

    /// Whether anything at, above or below this place varies.
    pub fn touches(&self, place: &Difference) -> bool {
        self.0.iter().any(|each| each.runs.covers(place) || place.covers(&each.runs))
    }

    /// For sides that have run only once: whether a place that is known to vary could explain a difference.
    pub fn may_explain(&self, difference: &Difference) -> bool {
        self.reduce(difference, |_, _, _| true).is_none()
    }

    /// The differences that are left when what varies is set aside.
    pub fn remaining(&self, found: Vec<Difference>) -> Vec<Difference> {
        found.iter().filter_map(|difference| self.reduce(difference, agree)).collect()
    }

    /// Gives sides that agree one value. A value that one side always has and another never is a difference.
    fn reduce(
        &self,
        difference: &Difference,
        agree: fn(&str, &[&Json], &[&Json]) -> bool,
    ) -> Option<Difference> {
        let mut sides: Vec<(usize, Vec<&Json>)> = Vec::new();
        for (side, value) in &difference.values {
            match self.0.iter().find(|each| each.side == *side && each.runs.covers(difference)) {
                None => sides.push((*side, Vec::from_iter(value))),
                Some(Variation { runs, .. }) if runs.path == difference.path && has_one_type(runs) => {
                    sides.push((*side, runs.values.iter().filter_map(|(_, own)| own.as_ref()).collect()))
                }
                // The place comes and goes, or changes its type, so this side has nothing to compare.
                Some(_) => {}
            }
        }
        // Stable sides first: two that differ must not be joined by a third that agrees with both.
        sides.sort_by_key(|(_, runs)| runs.len() > 1);
        let mut values: Vec<(usize, Option<Json>)> = Vec::new();
        for (index, (side, runs)) in sides.iter().enumerate() {
            let is_peer = |(_, other): &(usize, Vec<&Json>)| {
                runs.len() > 1
                    && other.first().is_some_and(|own| discriminant(*own) == discriminant(runs[0]))
                    && agree(&difference.path, runs, other)
            };
            let peer = sides[..index].iter().position(is_peer);
            values
                .push((*side, peer.map_or_else(|| shown(&difference.path, runs), |at| values[at].1.clone())));
        }
        values.sort_by_key(|(side, _)| *side);
        Some(Difference::new(difference.subject, &difference.path, values))
            .filter(|own| own.remains_among(|_| true))
    }
}

fn has_one_type(runs: &Difference) -> bool {
    runs.values
        .windows(2)
        .all(|pair| pair[0].1.as_ref().map(discriminant) == pair[1].1.as_ref().map(discriminant))
}

/// Whether the value at this path only has to be unique, so that its form is the SDK's own choice.
pub fn is_opaque(path: &str) -> bool {
    pointer::steps(path).last().is_some_and(|name| fold(name).contains("idempoten"))
}

/// Whether these values of one place are a body or a part that is not text.
pub fn are_bytes(path: &str, values: &[&Json]) -> bool {
    let is_binary = |bytes: &Vec<u8>| std::str::from_utf8(bytes).is_err();
    path.ends_with("/base64")
        || (path.ends_with("/body") && bytes(values).is_some_and(|all| all.iter().all(is_binary)))
}

fn bytes(values: &[&Json]) -> Option<Vec<Vec<u8>>> {
    values.iter().map(|own| from_base64(own.as_str()?).ok()).collect()
}

/// None unless all are strings.
pub fn outline(values: &[&Json]) -> Option<Outline> {
    let texts: Vec<&str> = values.iter().map(|own| own.as_str()).collect::<Option<_>>()?;
    (!texts.is_empty()).then(|| Outline::of(&texts))
}

fn shown(path: &str, runs: &[&Json]) -> Option<Json> {
    let outline = (runs.len() > 1 && !are_bytes(path, runs)).then(|| outline(runs)).flatten();
    outline.map(|own| own.text(|_| VARIES.to_owned()).into()).or(runs.first().map(|own| (*own).clone()))
}

/// `varying` has several values, and `other` one or more of the same type.
fn agree(path: &str, varying: &[&Json], other: &[&Json]) -> bool {
    if other.len() == 1 && varying.contains(&other[0]) {
        return true;
    }
    if let Some((one, two)) = bytes(varying).zip(bytes(other)).filter(|_| are_bytes(path, varying)) {
        return bytes_agree(&one, &two);
    }
    match (outline(varying), outline(other), other) {
        (Some(one), Some(two), _) => one.agrees_with(&two) || (is_opaque(path) && one.is_id() && two.is_id()),
        (_, _, [Json::Number(constant)]) => {
            could_repeat(constant.as_str(), &Vec::from_iter(varying.iter().map(ToString::to_string)))
        }
        _ => true,
    }
}

/// Bytes have no tokens. Each is compared by its offset; if the length varies, from either end.
fn bytes_agree(one: &[Vec<u8>], two: &[Vec<u8>]) -> bool {
    let at = |runs: &[Vec<u8>], offset: usize, from_end: bool| {
        let byte = |run: &Vec<u8>| {
            run.get(if from_end { run.len().checked_sub(offset + 1)? } else { offset }).copied()
        };
        byte(&runs[0]).filter(|first| runs.iter().all(|run| byte(run) == Some(*first)))
    };
    let pairs = |from_end| {
        (0..one[0].len()).map(move |offset| at(one, offset, from_end).zip(at(two, offset, from_end)))
    };
    let keeps_length = |runs: &[Vec<u8>]| runs.iter().all(|run| run.len() == runs[0].len());
    if keeps_length(one) && keeps_length(two) {
        return one[0].len() == two[0].len() && pairs(false).flatten().all(|(a, b)| a == b);
    }
    [false, true].into_iter().all(|from_end| pairs(from_end).map_while(|pair| pair).all(|(a, b)| a == b))
}
