//! Turns a cause into findings. Nothing is reported that does not show again, value for value.

use super::cause::{Cause, Hit};
use super::change::{Edit, environment};
use super::known::carried_over;
use super::prober::Prober;
use super::trial::{Kind, Symptom, TrialResult};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::compare::finding::{Finding, Rank, Reporter};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::fixture::written;
use sdk_parity_core::json::Json;
use sdk_parity_core::mask::Mask;

/// Runs that must repeat what a trial showed.
const REPEATS: usize = 3;
/// Hits that are tried before a group is put down to chance.
const CANDIDATES: usize = 3;
const ALSO_LISTED: usize = 20;

pub struct Confirmed {
    pub kind: Kind,
    pub finding: Finding,
    /// The changed operation that shows it.
    pub operation: Operation,
}

/// A fault stands in front of the seed's reply. If no half goes on to that, no expectation could name it.
fn without_spare_replies(result: TrialResult) -> Operation {
    let views = result.viewed();
    let is_whole = views.iter().all(|(_, view)| view.failure.is_none() && view.steps.is_empty());
    let sent = views.iter().map(|(_, view)| view.requests.len()).max().unwrap_or(0);
    let mut operation = result.operation;
    let mut answered = (0..operation.exchanges.len()).filter(|at| !operation.exchanges[*at].is_refused());
    if let Some(spare @ 1..) = answered.nth(sent).filter(|_| is_whole) {
        operation.exchanges.truncate(spare);
    }
    operation
}

impl Prober<'_> {
    /// One finding for each operation in which a caller may well meet the cause, or else one in all.
    pub fn confirm(&mut self, cause: &Cause) -> Vec<Confirmed> {
        let mut groups = IndexMap::<usize, Vec<&(Rank, Hit)>>::new();
        for entry @ (rank, hit) in cause {
            let is_apart = *rank == Rank::Likely && hit.symptom.kind != Kind::Spelling;
            let has_group = is_apart || groups.contains_key(&hit.trial.seed);
            groups
                .entry(if has_group { hit.trial.seed } else { cause[0].1.trial.seed })
                .or_default()
                .push(entry);
        }
        let mut all = Vec::new();
        for group in groups.values() {
            // Findings after a cause's first have that one's runs behind them too.
            let is_first = all.is_empty();
            let repeated = group
                .iter()
                .take(CANDIDATES)
                .find_map(|(rank, hit)| Some((*rank, hit, self.repeat(hit, is_first)?)));
            let Some((rank, hit, (shrunk, result))) = repeated else { continue };
            let title =
                |own: &Hit| format!("{}: {}", self.seeds[own.trial.seed].operation.name, self.words(own));
            let others = group.iter().map(|(_, own)| title(own)).filter(|own| *own != title(hit));
            let also = others.take(ALSO_LISTED).collect::<IndexSet<_>>().into_iter().collect();
            let finding = Finding {
                rank: Some(rank),
                harm: Some(hit.symptom.harm),
                also,
                ..self.finding(&shrunk, &result)
            };
            let seed = &self.seeds[hit.trial.seed];
            let known = carried_over(seed, self.halves.halves(), &result.viewed(), &finding.path);
            let timeout_ms = seed.operation.timeout_ms;
            all.push(Confirmed {
                kind: hit.symptom.kind,
                finding,
                operation: Operation { timeout_ms, known, ..without_spare_replies(result) },
            });
        }
        all
    }

    fn repeat(&mut self, hit: &Hit, is_first: bool) -> Option<(Hit, TrialResult)> {
        let again = |prober: &mut Prober, hit: &Hit| {
            let result = prober.run_one(&hit.trial, is_first && !prober.is_late());
            result.filter(|own| {
                own.symptom_like(&hit.symptom)
                    .is_some_and(|symptom| symptom.evidence == hit.symptom.evidence || symptom.is_leak())
            })
        };
        let mut result = again(self, hit)?;
        let mut hit = hit.clone();
        if result.has_restarted {
            return Some((hit, result));
        }
        let before = hit.symptom.clone();
        // The string that breaks a property says most as it is.
        if hit.symptom.kind == Kind::Divergence && is_first {
            self.shrink_values(&mut hit.trial, &mut hit.symptom);
        }
        let more = if is_first { REPEATS - 1 } else { usize::from(hit.symptom != before) };
        for _ in 0..more {
            result = again(self, &hit)?;
        }
        Some((hit, result))
    }

    fn words(&self, hit: &Hit) -> String {
        let seed = self.seeds[hit.trial.seed].operation;
        let mut words =
            hit.trial.changes.iter().map(|change| change.words(seed)).collect::<Vec<_>>().join(", ");
        Mask::for_operation(seed).text(&mut words);
        words
    }

    fn finding(&self, hit: &Hit, result: &TrialResult) -> Finding {
        let (halves, views, operation) = (self.halves.halves(), &result.viewed(), &result.operation);
        let reporter = Reporter { halves, operation, views };
        let Symptom { kind, evidence, violators, .. } = &hit.symptom;
        let names = Vec::from_iter(violators.iter().map(|side| halves[*side].label.as_str())).join(", ");
        let finding = match (reporter.failure(), kind) {
            _ if hit.symptom.is_leak() => {
                reporter.finding(evidence, format!("a credential follows the redirect in {names}"))
            }
            (Some((finding, _)), _) => finding,
            (None, Kind::Spelling) => reporter.spelling(evidence),
            (None, Kind::Violation) => {
                reporter.finding(evidence, format!("the string does not arrive whole in {names}"))
            }
            // One field of an error says little without the others.
            (None, _) if evidence.subject == Subject::Error => {
                let step = evidence.path.split("/error").next().unwrap_or_default();
                let whole = reporter.divergence(&Difference::new(
                    Subject::Ending,
                    &format!("{step}/error"),
                    evidence.values.clone(),
                ));
                Finding { message: "another error".to_owned(), ..whole }
            }
            (None, _) => reporter.divergence(evidence),
        };
        let variables = environment(&hit.trial.changes);
        let masked = |mut value: Json| {
            Mask::for_operation(operation).value_at("", &mut value);
            value
        };
        let has_steps = !operation.steps.is_empty();
        let has_replies =
            !has_steps && hit.trial.changes.iter().any(|own| own.place().starts_with("/replies"));
        let config = hit.trial.changes.iter().find_map(|own| match &own.edit {
            Edit::Config { key, value } => Some(masked(Json::object([(key, value.as_str().into())]))),
            _ => None,
        });
        Finding {
            exchanges: has_replies.then(|| masked(written::exchanges(operation))),
            steps: has_steps.then(|| masked(written::steps(operation))),
            config,
            change: Some(self.words(hit)),
            environment: (!variables.is_empty())
                .then(|| Json::object(variables.into_iter().map(|(name, value)| (name, value.into())))),
            ..finding
        }
    }
}
