//! The tests of the OpenAPI crate, as one binary so that they link once.

mod drafts;
mod drift;
mod files;
mod loading;
mod specification;

use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::source::Source;
use sdk_parity_openapi::{Coverage, Description, Observed, Options, coverage};

fn shop() -> Description {
    Description::load(Source::new("shop.yaml", include_str!("shop.yaml"))).unwrap()
}

/// `'` stands for `"`.
fn load(base_url: &str, operations: &str) -> Fixtures {
    let text =
        format!("{{'version': 2, 'config': {{'base_url': '{base_url}'}}, 'operations': [{operations}]}}");
    Fixtures::load(Source::new("fixtures.json", text.replace('\'', "\"")))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn cover(
    description: &Description,
    fixtures: &Fixtures,
    observed: &[Observed],
    min: Option<f64>,
) -> Coverage {
    let options = Options { min, strict: false, has_all_halves: true };
    coverage(description, fixtures, &Vec::from_iter(0..fixtures.operations.len()), observed, &options)
}

/// `rule: message` of each finding, but for what is uncovered.
fn drift(report: &Coverage) -> Vec<String> {
    let all =
        report.findings.findings.iter().filter(|finding| !finding.kind.to_string().starts_with("uncovered"));
    all.map(|finding| format!("{}: {}", finding.kind, finding.message)).collect()
}

/// Each of `wanted` is a rule, and after `: ` some words of its message.
#[track_caller]
fn assert_drift(report: &Coverage, wanted: &[&str], case: &str) {
    let found = drift(report);
    let fits = |(found, wanted): (&String, &&str)| {
        let (rule, words) = wanted.split_once(": ").unwrap_or((wanted, ""));
        found.starts_with(&format!("{rule}:")) && found.contains(words)
    };
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(fits),
        "{case}\nwanted {wanted:?}\nfound {found:?}"
    );
}
