//! What the call with the required parameters shows.

use super::Examination;
use crate::causes::{Occurrence, is_about, is_only_letter_case};
use crate::edges::is_in_path;
use crate::layout::{Parameter, Place};
use crate::names::is_transport_option;
use crate::trial::Given;
use sdk_parity_core::compare::values::{Difference, Subject};

impl<'a> Examination<'a, '_> {
    /// Tells whether other calls could show more.
    pub(super) fn required(&mut self, rest: &[Parameter<'a>]) -> bool {
        let first = self.first.clone();
        let compared = self.context.compare(&first);
        let mut differences = compared.differences;
        // What another method has shown to the letter is not drawn at random for each call.
        let mut is_unseen = |own: &Difference| self.context.seen.insert(format!("{own:?}"));
        if differences.iter().filter(|own| is_unseen(own)).count() > 0 {
            self.found.variations = self.context.variations(&first);
        }
        self.before =
            differences.iter().map(|own| Occurrence::new(own.clone(), &first, None, None)).collect();
        differences = self.found.variations.remaining(differences);
        self.note_spellings(compared.spellings, &first);
        for given in &first.given {
            let is_shared = given.parameter.sides().len() == first.runs.len();
            let is_sure = is_shared && !given.is_guess && !self.is_unsure_pair(given, rest);
            let is_ours = |own: &Difference| is_about(given, own) && !is_only_letter_case(own);
            if !is_sure && differences.iter().any(is_ours) {
                differences.retain(|own| !is_ours(own));
                // As an object in one half, and as its fields in the other.
                let is_on_the_way =
                    |own: &Given| own.parameter.places.iter().flatten().any(Place::is_on_the_way);
                let has_other_form = is_on_the_way(given)
                    && first
                        .given
                        .iter()
                        .any(|own| is_on_the_way(own) && own.parameter.is_apart(&given.parameter));
                match is_shared || has_other_form || self.is_elsewhere(&given.parameter) {
                    true => {
                        self.leave_uncompared(given, "the halves' types do not say that it is the same value")
                    }
                    false => self.note_absent(&given.parameter),
                }
                continue;
            }
            self.note_use(given, &first, |run| !given.places_in(run).is_empty(), &differences);
        }
        if !self.found.uncompared.is_empty() {
            let (name, why) = &self.found.uncompared[0];
            self.found.obstacle = Some(format!("for `{name}`, {why}"));
            // A value in another place may be why the rest is in another place too.
            differences.retain(|own| own.subject == Subject::Header && !own.path.ends_with("content-type"));
        }
        // Another method or path is another endpoint, and what else differs follows from that.
        let is_endpoint = |own: &Difference| {
            own.subject == Subject::Method || (own.subject == Subject::Url && !own.path.ends_with("/url/0"))
        };
        let elsewhere = differences.iter().position(is_endpoint).map(|at| differences.remove(at));
        let goes_on = elsewhere.as_ref().is_none_or(|own| own.subject == Subject::Url);
        differences.retain(|own| goes_on && !is_endpoint(own));
        self.note(elsewhere.into_iter().chain(differences).collect(), &first, None, None);
        goes_on && self.found.obstacle.is_none()
    }

    /// Joined by order where there was a choice.
    fn is_unsure_pair(&self, given: &Given, rest: &[Parameter]) -> bool {
        let is_loose =
            |own: &Parameter| own.sides().len() < self.first.runs.len() && !is_transport_option(&own.name);
        let is_required_by_all = given.parameter.places.iter().flatten().all(|own| own.required);
        let others = self.first.given.iter().filter(|own| own.parameter.is_by_order).count() > 1;
        let places = Vec::from_iter(self.first.runs.iter().map(|run| given.places_of_value(run)));
        let is_confirmed = places.iter().all(|own| is_in_path(own))
            || places.iter().all(|own| !own.is_empty() && *own == places[0]);
        given.parameter.is_by_order
            && !is_confirmed
            && (others || (!is_required_by_all && rest.iter().any(is_loose)))
    }
}
