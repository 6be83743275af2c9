//! Compares signatures that change with the time. Under one virtual clock, halves that sign the same
//! request with the same key send the same signature.

use crate::compare::contrast::{Viewed, contrast};
use crate::compare::halves::{Batch, Call, Halves, Observed};
use crate::compare::spelling::spellings;
use crate::compare::values::{Difference, Subject};
use crate::compare::variation::{Variations, outline};
use crate::compare::view::View;
use crate::fixture::Operation;
use crate::json::Json;
use crate::observation::{Observation, Request};

/// 2030-01-01T00:00:00Z.
const CLOCK_MS: u64 = 1_893_456_000_000;
/// Of a digest in text.
const SHORTEST: usize = 20;

/// For each operation, given with what varies in it, the signatures that differ at one and the same time.
pub fn differing(operations: &[(&Operation, &Variations)], halves: &mut dyn Halves) -> Vec<Vec<Difference>> {
    let call = |(operation, variations): &(&Operation, &Variations)| {
        let signs =
            |side: &usize| variations.0.iter().any(|own| own.side == *side && is_signature(&own.runs));
        let sides =
            (0..halves.halves().len()).filter(|side| halves.halves()[*side].has_clock()).filter(signs);
        let sides: Vec<usize> = sides.collect();
        (sides.len() > 1 && operation.setting.clock.is_none()).then(|| {
            let mut operation = (*operation).clone();
            operation.setting.clock = Some(CLOCK_MS);
            Call { operation, sides }
        })
    };
    let (indexes, calls): (Vec<usize>, Vec<Call>) =
        operations.iter().enumerate().filter_map(|(index, each)| Some((index, call(each)?))).unzip();
    let mut found = vec![Vec::new(); operations.len()];
    if !calls.is_empty() {
        let first = halves.observe(&calls, Batch::default());
        // A key or a nonce may be made when the process starts.
        halves.restart(true);
        let second = halves.observe(&calls, Batch::default());
        for (((index, call), first), second) in indexes.into_iter().zip(&calls).zip(&first).zip(&second) {
            let compare = |observed| differing_in(&call.operation, observed, halves);
            let again = compare(second);
            found[index] = compare(first).into_iter().filter(|each| again.contains(each)).collect();
        }
    }
    found
}

fn is_signature(place: &Difference) -> bool {
    let text = place.values.iter().find_map(|(_, own)| own.as_ref()?.as_str()).unwrap_or_default();
    let words = format!("{} {text}", place.path).to_lowercase();
    place.path.starts_with("/requests/")
        && text.len() >= SHORTEST
        && ["sig", "auth", "hmac"].iter().any(|word| words.contains(word))
}

/// Only where all else that could be signed is the same, byte for byte.
fn differing_in(operation: &Operation, observed: &Observed, halves: &dyn Halves) -> Vec<Difference> {
    let views = observed.iter().map(|(side, own)| (*side, View::of(operation, &halves.halves()[*side], own)));
    let views: Vec<(usize, View)> = views.collect();
    let views: Vec<Viewed> = views.iter().map(|(side, view)| (*side, view)).collect();
    let all = [contrast(&views), spellings(&views)].concat();
    let is_evidence = |difference: &&Difference| {
        let request =
            |(_, own): &(usize, Observation)| own.traffic.requests.get(difference.index()?).cloned();
        let sent: Vec<Request> = observed.iter().filter_map(request).collect();
        let is_beside =
            |other: &&Difference| other.path.starts_with("/requests/") && other.index() == difference.index();
        is_signature(difference)
            && all.iter().filter(is_beside).count() == 1
            && differs_in_one_digest(difference)
            && !may_sign_what_is_ignored(difference, &sent)
    };
    all.iter().filter(is_evidence).cloned().collect()
}

fn differs_in_one_digest(difference: &Difference) -> bool {
    let values: Option<Vec<&Json>> = difference.values.iter().map(|(_, own)| own.as_ref()).collect();
    values.and_then(|values| outline(&values)).is_some_and(|outline| {
        match Vec::from_iter(outline.spans())[..] {
            [span] => span
                .iter()
                .all(|own| own.len() >= SHORTEST && own.len() == span[0].len() && !own.contains([':', ' '])),
            _ => false,
        }
    })
}

/// An ignored query value may be signed, and so may an ignored header if the request lists its name.
fn may_sign_what_is_ignored(difference: &Difference, sent: &[Request]) -> bool {
    let values = sent[0].headers.iter().map(|(_, value)| value.as_str());
    let said = values.chain([sent[0].target.as_str()]).collect::<String>().to_lowercase();
    let is_listed_and_differs = |(name, _): &(String, String)| {
        let name = name.to_lowercase();
        !difference.path.ends_with(&format!("/headers/{name}"))
            && said.contains(&name)
            && sent.iter().any(|other| other.header(&name) != sent[0].header(&name))
    };
    let is_in_target = matches!(difference.subject, Subject::Query | Subject::Url);
    sent[0].headers.iter().any(is_listed_and_differs)
        || (!is_in_target && sent.iter().any(|other| other.target != sent[0].target))
}
