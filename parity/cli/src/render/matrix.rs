//! The cases of a listing as a table, with a line for each operation.

use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::report::finding::Severity;
use sdk_parity_core::report::listing::{Case, Listing};

pub fn lines(listing: &Listing) -> Vec<Vec<&Case>> {
    let mut lines = IndexMap::<_, Vec<&Case>>::new();
    for case in &listing.cases {
        lines.entry((case.index, &case.operation)).or_default().push(case);
    }
    lines.into_values().collect()
}

/// The halves that ran, then any that only a baseline knows; or else the kinds of finding.
pub fn columns(listing: &Listing) -> Vec<&str> {
    let ran = listing.halves.iter().filter(|_| listing.is_matrix).map(|half| half.name.as_str());
    let all: IndexSet<&str> = ran.chain(listing.cases.iter().map(|case| case.column.as_str())).collect();
    all.into_iter().collect()
}

/// The worst of a line's cases in that column.
pub fn cell<'a>(line: &[&'a Case], column: &str) -> Option<&'a Case> {
    line.iter().copied().filter(|case| case.column == column).max_by_key(|case| case.status)
}

/// What is wrong with a case, on one line.
pub fn headline(case: &Case) -> String {
    match case.findings.first().filter(|first| first.severity != Severity::Note || case.reason.is_none()) {
        Some(first) => format!("{}: {}", format!("{} {}", first.kind, first.path).trim_end(), first.message),
        None => format!("{}: {}", case.status, case.reason.as_deref().unwrap_or_default()),
    }
}
