//! Checks the checks: how much a green gate is worth. It starts no half; the command hands it
//! observations.

pub mod calls;
pub mod decoded;
pub mod finding;
pub mod ledger;
pub mod lint;
pub mod mutate;
pub mod request;
pub mod rules;
pub mod tree;

/// `part` as a percentage of `whole`, rounded down to a tenth so that 100 means all.
pub fn percentage(part: usize, whole: usize) -> f64 {
    (part * 1000).checked_div(whole).map_or(0.0, |tenths| tenths as f64 / 10.0)
}
