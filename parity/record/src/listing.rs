//! The report of `record` as findings.

use crate::Recording;
use sdk_parity_core::compare::listing::divergence;
use sdk_parity_core::report::finding::{Finding, Kind, Severity};
use sdk_parity_core::report::listing::{Listed, Listing};
use sdk_parity_core::text::printable;

const HELP: &str = "fix the SDK, or accept the difference with `known` or `ignore_headers`, and record again";

impl Listed for Recording {
    fn listing(&self) -> Listing {
        let unrecorded = self.unrecorded.iter();
        let unrecorded = unrecorded
            .map(|left| Finding::new(Kind::Unrecorded, Severity::Error, &left.operation, &left.reason));
        let (recorded, replaced, left) = (self.recorded.len(), self.replaced.len(), self.unrecorded.len());
        let file = printable(&self.fixtures);
        Listing {
            ok: self.ok,
            file: self.fixtures.clone(),
            findings: self.divergences.iter().map(divergence).chain(unrecorded).collect(),
            notes: self.divergences.iter().take(1).map(|_| ("help", HELP.to_owned())).collect(),
            summary: match recorded + replaced {
                0 if left == 0 => "nothing to record".to_owned(),
                _ if self.written => {
                    format!("{recorded} recorded, {replaced} replaced, {left} left, in {file}")
                }
                _ => format!("{recorded} to record, {replaced} to replace, {left} left; {file} is unchanged"),
            },
            ..Listing::default()
        }
    }
}
