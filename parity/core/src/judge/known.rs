//! `known`: tolerates the failures that it lists, and fails once they are gone.

use crate::fixture::Known;
use crate::report::{Code, Mismatch};

pub fn excuse(known: &Known, mismatches: &mut Vec<Mismatch>) {
    for mismatch in mismatches.iter_mut().filter(|mismatch| mismatch.code.is_excusable()) {
        mismatch.known = known.covers(&mismatch.path);
    }
    // A run that broke off says nothing about whether the difference is still there.
    if mismatches.iter().any(|mismatch| !mismatch.code.is_excusable()) {
        return;
    }
    if mismatches.is_empty() && known.at.is_empty() {
        mismatches.push(Mismatch::new(Code::StaleKnown, "", "this passes now: remove the half from `known`"));
    }
    let is_stale =
        |path: &&String| !mismatches.iter().any(|mismatch| Known::path_covers(path, &mismatch.path));
    let stale = |path| {
        Mismatch::new(Code::StaleKnown, path, "nothing differs here now: remove this path from `known`")
    };
    let stale: Vec<Mismatch> = known.at.iter().filter(is_stale).map(stale).collect();
    mismatches.extend(stale);
}
