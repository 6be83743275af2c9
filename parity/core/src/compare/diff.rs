//! `parity diff`: each operation in every half, and the observations compared with each other.

use crate::compare::accepted::Accepted;
use crate::compare::contrast::{Viewed, contrast, published, requests, step_path};
use crate::compare::finding::{Finding, Findings, Gap, NotCompared, Reporter, Skipped};
use crate::compare::halves::{Half, Halves};
use crate::compare::sampling::{Runs, Sampled, Wait, sample};
use crate::compare::spelling::spellings;
use crate::compare::values::{Difference, Subject};
use crate::compare::variation::Variation;
use crate::compare::view::Sent;
use crate::fixture::Fixtures;
use crate::json::Json;
use crate::mask::Mask;
use crate::report::transcript::{PASSES_KEPT, transcript};
use indexmap::IndexSet;

const SIGNED: &str =
    "another signature for the same request at the same time: check the key and what is signed";

pub fn diff(fixtures: &Fixtures, selected: &[usize], halves: &mut dyn Halves) -> Findings {
    let all = sample(fixtures, selected, halves, Wait::IfATimeMayShow);
    let mut findings = Findings::new(fixtures, halves.halves());
    for sampled in &all {
        add(&mut findings, halves.halves(), sampled);
        if halves.keeps_transcripts() && findings.transcripts.len() < PASSES_KEPT {
            let of = |own: &Runs| {
                (halves.halves()[own.side].label.clone(), transcript(sampled.operation, &own.observations[0]))
            };
            findings
                .transcripts
                .insert(sampled.operation.name.clone(), sampled.runs.iter().map(of).collect());
        }
    }
    findings
}

/// Adds all that one operation shows.
pub fn add(findings: &mut Findings, halves: &[Half], sampled: &Sampled) {
    let (operation, views) = (sampled.operation, &sampled.views());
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
    let differences = sampled.variations.remaining(contrast(views));
    let accepted = Accepted::of(sampled, halves);
    // A signature is news only if nothing else differs at its place.
    let signatures =
        sampled.signatures.iter().filter(|own| !differences.iter().any(|other| other.covers(own)));
    let signatures =
        signatures.map(|own| (own, Finding { message: SIGNED.to_owned(), ..reporter.divergence(own) }));
    let mut reported = IndexSet::new();
    let overrun = overrun(sampled);
    for (difference, mut finding) in
        differences.iter().map(|own| (own, reporter.divergence(own))).chain(signatures)
    {
        if !finding.path.starts_with("/requests") {
            finding.detail = finding.detail.or(overrun.clone());
        }
        // Several segments of one URL are one finding.
        if reported.insert((finding.path.clone(), finding.values.to_string())) {
            match accepted.reason(difference, &published(difference, views).path) {
                Some(reason) => findings.accepted.push(Finding { message: reason.to_owned(), ..finding }),
                None => {
                    findings.identity.take(difference, views, halves);
                    findings.divergences.push(finding)
                }
            }
        }
    }
    let respelt = spellings(views)
        .into_iter()
        .filter(|each| !sampled.variations.touches(each) && accepted.reason(each, &each.path).is_none());
    findings.spellings.extend(respelt.map(|each| reporter.spelling(&each)));
    for (place, why) in refusals(views) {
        let is_known = |(side, _): &Viewed| accepted.is_known(*side, &place.path);
        if !views.iter().all(is_known) {
            findings.violations.push(reporter.finding(&place, why));
        }
    }
    let labels: Vec<&str> = halves.iter().map(|half| half.label.as_str()).collect();
    let place = |own: &Variation| (own.side, published(&own.runs, &[]).path);
    findings.add_unstable(
        &operation.name,
        &labels,
        sampled.variations.0.iter().map(place),
        &Mask::for_operation(operation),
    );
    findings.not_compared.extend(undescribed_errors(views).map(|path| NotCompared {
        operation: operation.name.clone(),
        path,
        reason: Gap::NoErrorFunction,
    }));
}

/// What a server would refuse in a request, where every half does it.
fn refusals(views: &[Viewed]) -> Vec<(Difference, String)> {
    let mut found = Vec::new();
    for (index, sent) in requests(views) {
        let mut check = |subject, part: &str, of: fn(&Sent) -> Option<(&String, Json)>| {
            let all: Option<Vec<_>> = sent.iter().map(|(_, own)| of(own)).collect();
            found.extend(all.map(|all| {
                let values =
                    sent.iter().zip(&all).map(|((side, _), own)| (*side, Some(own.1.clone()))).collect();
                (Difference::new(subject, &format!("/requests/{index}/{part}"), values), all[0].0.clone())
            }));
        };
        check(Subject::Header, "headers/host", |own| Some((own.host_error.as_ref()?, own.host.clone())));
        check(Subject::Signature, "signature", |own| {
            own.signature.as_ref().and_then(|own| Some((own.secret.as_ref().err()?, own.verdict())))
        });
        check(Subject::Frame, "frames", |own| {
            own.websocket.as_ref()?.broken.as_ref().map(|why| (why, why.as_str().into()))
        });
        check(Subject::Body, "body", |own| Some((own.read_error.as_ref()?, own.body.clone()?)));
    }
    found
}

/// The paths of errors that differ, and that are bare messages in some half.
fn undescribed_errors(views: &[Viewed]) -> impl Iterator<Item = String> {
    let is_uncompared = |step: &Option<usize>| {
        let thrown = || views.iter().map(|(_, view)| view.ending_of(*step)).filter(|own| own.error.is_some());
        thrown().any(|bare| !bare.is_described && thrown().any(|other| other.error != bare.error))
    };
    (0..views[0].1.steps.len())
        .map(Some)
        .chain([None])
        .filter(is_uncompared)
        .map(|step| step_path(step) + "/error")
}

/// Halves that all run past the script end on the loopback's refusal, which is not what the author meant.
fn overrun(sampled: &Sampled) -> Option<String> {
    let replies = sampled.operation.answered().count();
    sampled.views().iter().all(|(_, view)| view.requests.len() > replies).then(|| {
        "every half sent a request that has no reply, and got a 400: give one for each under `exchanges`"
            .to_owned()
    })
}
