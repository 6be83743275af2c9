//! Calls with other values than the first call's, and finds the value behind each difference.

use super::{Examination, ordinary};
use crate::causes::{Occurrence, is_only_letter_case};
use crate::edges::{Edge, is_in_path};
use crate::marks::Index;
use crate::trial::Given;
use crate::values::Style;
use sdk_parity_core::compare::values::{Difference, Subject};

impl<'a> Examination<'a, '_> {
    pub(super) fn edges(&mut self) {
        let mut sent = std::mem::take(&mut self.sent);
        // To change a value in one half alone would make a difference of our own.
        sent.retain(|(own, _)| own.parameter.sides().len() == self.first.runs.len());
        for edge in Edge::ALL {
            let of = |in_path: bool| {
                let own = sent.iter().filter(|(_, places)| is_in_path(places) == in_path);
                Vec::from_iter(own.filter_map(|(given, places)| edge.of(given, places)))
            };
            self.vary(of(false), Some(edge));
            // Most SDKs treat every step of a path alike, and refuse an empty one.
            let mut in_path = of(true);
            in_path.drain(..if edge == Edge::Empty { in_path.len().saturating_sub(1) } else { 0 });
            self.vary(in_path, Some(edge));
        }
    }

    /// Tries all at once, and then alone only those that this does not clear.
    pub(super) fn vary(&mut self, mut values: Vec<Given<'a>>, edge: Option<Edge>) {
        if values.len() < 2 {
            return values.into_iter().for_each(|own| self.vary_one(own, edge));
        }
        let trial = self.call_with(&values);
        let differences = trial
            .is_sent_by_all()
            .then(|| Vec::from_iter(self.news(&trial, None, edge).iter().map(Index::of_difference)));
        let is_explained = |own: &Index| values.iter().any(|given| given.is_in(own));
        let Some(differences) = differences.filter(|all| all.iter().all(is_explained)) else {
            let later = values.split_off(values.len() / 2);
            return [values, later].into_iter().for_each(|own| self.vary(own, edge));
        };
        if edge.is_none() && differences.is_empty() {
            self.found.agreed.get_or_insert(trial.clone());
        }
        for given in values {
            let places = Vec::from_iter(trial.runs.iter().flat_map(|run| given.places_in(run)));
            if differences.iter().any(|own| given.is_in(own))
                || (edge.is_none() && places.is_empty() && given.value == true.into())
            {
                self.vary_one(given, edge);
            } else if edge.is_none() && !places.is_empty() {
                self.sent.push((given, places));
            }
        }
    }

    fn vary_one(&mut self, mut given: Given<'a>, edge: Option<Edge>) {
        let mut trial = self.call_with(std::slice::from_ref(&given));
        for style in [Style::Least, Style::Careful].into_iter().filter(|_| edge.is_none()) {
            let other =
                ordinary(&given.parameter, self.first.given.len(), style).filter(|_| !trial.is_sent_by_all());
            if let Some(other) = other {
                (trial, given) = (self.call_with(std::slice::from_ref(&other)), other);
            }
        }
        let allows = |side: usize| {
            given.parameter.places[side].as_ref().is_some_and(|own| own.typed.allows(&given.value))
        };
        if let Some(silent) = trial.runs.iter().find(|own| own.first().is_none()) {
            let is_fair =
                trial.runs.iter().all(|own| allows(own.side) && (own.is_refusal() || own.first().is_some()));
            let counts = trial.runs.iter().map(|own| (own.side, usize::from(own.first().is_some()).into()));
            match (edge, Difference::between(Subject::Count, "/requests", counts)) {
                (None, _) => {
                    let why =
                        format!("{} {}", self.context.labels[silent.side], silent.why_nothing_was_sent());
                    self.leave_uncompared(&given, &why)
                }
                (_, Some(own)) if is_fair && !given.is_guess => {
                    self.found.occurrences.push(Occurrence::new(own, &trial, Some(&given), edge))
                }
                _ => {}
            }
            return;
        }
        let mut differences = self.news(&trial, Some(&given), edge);
        match edge {
            None if given.is_guess && !differences.iter().all(is_only_letter_case) => {
                return self.leave_uncompared(&given, "a half's types do not say what it should look like");
            }
            None => {
                if differences.is_empty() {
                    self.found.agreed.get_or_insert(trial.clone());
                }
                let changed =
                    Vec::from_iter(trial.runs.iter().map(|run| (run.side, !self.changes(run).is_empty())));
                self.note_use(&given, &trial, |run| changed.contains(&(run.side, true)), &differences);
            }
            // A half that does not allow null may do as it likes, as long as the others leave it out.
            Some(Edge::Null) if trial.runs.iter().any(|own| !allows(own.side)) => differences.retain(|own| {
                own.values
                    .iter()
                    .all(|(side, value)| if allows(*side) { value.is_some() } else { value.is_none() })
            }),
            // The rest of the URL follows from where it is cut.
            Some(_) if differences.first().is_some_and(|own| own.subject == Subject::Url) => {
                differences.truncate(1)
            }
            Some(_) => {}
        }
        // A body that comes or goes takes its content type with it.
        if differences.iter().any(|own| own.subject == Subject::Body) {
            differences.retain(|own| !own.path.ends_with("/content-type"));
        }
        self.note(differences, &trial, Some(&given), edge);
    }
}
