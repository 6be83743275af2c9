//! The seed's `known`, as it holds for a variation of that seed.

use crate::seed::Seed;
use indexmap::IndexSet;
use sdk_parity_core::compare::contrast::{Viewed, contrast, published};
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::compare::values::Difference;
use sdk_parity_core::fixture::Known;
use sdk_parity_core::json::{Map, pointer};
use sdk_parity_core::pattern::entry_for;

/// Each entry with the paths at which the seed's difference shows again. A path that shows none would
/// be stale, and one that covers `found`, the path of the new finding, would hide that.
pub fn carried_over(seed: &Seed, halves: &[Half], views: &[Viewed], found: &str) -> Map<Known> {
    let table = &seed.operation.known;
    // Nothing can be compared with a half that failed, and `known` excuses no such failure.
    if views.iter().any(|(_, view)| view.failure.is_some()) {
        return table.clone();
    }
    let mut old = contrast(views);
    old.retain(|each| seed.differs_at(each) && !seed.is_chance(each));
    let entry = |side: usize| entry_for(table, &halves[side].profile.name);
    let carried = |(name, known): (&String, &Known)| {
        let is_own = |side: usize| entry(side).is_some_and(|own| std::ptr::eq(own, known));
        let excused_at = |difference: &Difference| {
            let path = published(difference, views).path;
            let is_right = |side: usize| entry(side).is_none_or(|own| !covers(seed, own, &path));
            let (_, right) = difference.values.iter().find(|(side, _)| is_right(*side))?;
            difference.values.iter().find(|(side, own)| is_own(*side) && own != right)?;
            let written = known.at.iter().filter(|own| !pointer::covers(own, found));
            let written = written.filter(|own| only(own).covers(&path)).max_by_key(|own| own.len());
            Some(written.cloned().unwrap_or(path))
        };
        let at: IndexSet<String> = old.iter().filter_map(excused_at).collect();
        (!at.is_empty()).then(|| (name.clone(), Known { at: Vec::from_iter(at), ..known.clone() }))
    };
    table.iter().filter_map(carried).collect()
}

fn only(path: &str) -> Known {
    Known { reason: String::new(), at: vec![path.to_owned()] }
}

/// A variation may add retries, so what is known of one request is known of any.
fn covers(seed: &Seed, known: &Known, path: &str) -> bool {
    let Some((_, rest)) = path.strip_prefix("/requests/").and_then(|rest| rest.split_once('/')) else {
        return known.covers(path);
    };
    (0..seed.operation.exchanges.len().max(1)).any(|index| known.covers(&format!("/requests/{index}/{rest}")))
}
