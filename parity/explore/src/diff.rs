//! `parity diff`: each operation in every half, and the observations compared with each other.

use crate::accepted::Accepted;
use crate::compare::Difference;
use crate::contrast::{contrast, published};
use crate::finding::{Finding, Findings, Reporter, Skipped, UnstablePlace};
use crate::halves::{Half, Halves};
use crate::spelling::spellings;
use crate::survey::{Surveyed, survey};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::fixture::Fixtures;

pub fn diff(fixtures: &Fixtures, selected: &[usize], halves: &mut dyn Halves) -> Findings {
    let all = survey(fixtures, selected, halves);
    let mut findings = Findings::new(fixtures, halves.halves());
    for surveyed in &all {
        add(&mut findings, halves.halves(), surveyed);
    }
    findings
}

/// Adds all that one operation shows.
pub(crate) fn add(findings: &mut Findings, halves: &[Half], surveyed: &Surveyed) {
    let (operation, views) = (surveyed.operation, &surveyed.views());
    let reporter = Reporter { halves, operation, views };
    match reporter.failure() {
        Some((finding, true)) => findings.violations.push(finding),
        Some((finding, false)) => findings.divergences.push(finding),
        None => {}
    }
    if views.len() < 2 {
        let reason = "fewer than two halves support it".to_owned();
        findings.skipped.push(Skipped { operation: operation.name.clone(), reason });
        return;
    }
    findings.compared += 1;
    let mut differences = contrast(views);
    differences.retain(|each| !surveyed.unstable.explains(each));
    let accepted = Accepted::of(surveyed, halves, &differences);
    let mut reported = IndexSet::new();
    let overrun = overrun(surveyed);
    for difference in &differences {
        let mut finding = reporter.divergence(difference);
        if !finding.path.starts_with("/requests") {
            finding.detail = finding.detail.or(overrun.clone());
        }
        // Several segments of one URL are one finding.
        if reported.insert((finding.path.clone(), finding.values.to_string())) {
            match accepted.reason(difference, &published(difference, views).path) {
                Some(reason) => findings.accepted.push(Finding { message: reason.to_owned(), ..finding }),
                None => findings.divergences.push(finding),
            }
        }
    }
    let respelt = spellings(views)
        .into_iter()
        .filter(|each| !surveyed.unstable.touches(&each.path) && accepted.reason(each, &each.path).is_none());
    findings.spellings.extend(respelt.map(|each| reporter.spelling(&each)));
    findings.unstable.extend(unstable_places(surveyed, halves));
}

/// Halves that all run past the script end on the loopback's refusal, which is not what the author meant.
fn overrun(surveyed: &Surveyed) -> Option<String> {
    let replies = surveyed.operation.exchanges.iter().filter(|exchange| !exchange.is_refused()).count();
    surveyed.views().iter().all(|(_, view)| view.requests.len() > replies).then(|| {
        "every half sent a request that has no reply, and got a 400: give one for each under `exchanges`"
            .to_owned()
    })
}

fn unstable_places(surveyed: &Surveyed, halves: &[Half]) -> impl Iterator<Item = UnstablePlace> {
    let mut places = IndexMap::<String, IndexSet<String>>::new();
    for wobble in &surveyed.unstable.0 {
        let path = published(&Difference::of(&wobble.path, &[]), &[]).path;
        places.entry(path).or_default().insert(halves[wobble.side].label.clone());
    }
    let operation = &surveyed.operation.name;
    places.into_iter().map(|(path, halves)| UnstablePlace {
        operation: operation.clone(),
        path,
        halves: halves.into_iter().collect(),
    })
}
