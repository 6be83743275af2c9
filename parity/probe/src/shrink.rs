//! Makes a trial smaller for as long as it shows the same.

use super::change::{Change, Family};
use super::prober::Prober;
use super::trial::{Symptom, Trial};
use sdk_parity_core::json::Json;

impl Prober<'_> {
    /// Takes the smaller changes, if they show what `symptom` does.
    fn try_smaller(&mut self, trial: &mut Trial, symptom: &mut Symptom, changes: Vec<Change>) -> bool {
        let smaller = Trial { changes, ..trial.clone() };
        let Some(result) = self.run_one(&smaller, false) else { return false };
        // With a change left out, the values that an effect is told by are others.
        let is_fewer = smaller.changes.len() < trial.changes.len();
        let in_place = || {
            result.symptoms.iter().find(|own| {
                is_fewer && own.kind == symptom.kind && own.evidence.path == symptom.evidence.path
            })
        };
        let Some(same) = result.symptom_like(symptom).or_else(in_place).cloned() else { return false };
        (*trial, *symptom) = (smaller, same);
        true
    }

    /// Leaves out each change that is not needed.
    pub fn drop_changes(&mut self, trial: &mut Trial, symptom: &mut Symptom) {
        // Each other environment means starting the halves again, so none at all is tried first.
        let without_variables: Vec<Change> =
            trial.changes.iter().filter(|own| own.family != Family::Environment).cloned().collect();
        if !without_variables.is_empty() && without_variables.len() < trial.changes.len() {
            self.try_smaller(trial, symptom, without_variables);
        }
        for index in (0..trial.changes.len()).rev() {
            if trial.changes.len() > 1 {
                let mut fewer = trial.changes.clone();
                fewer.remove(index);
                self.try_smaller(trial, symptom, fewer);
            }
        }
    }

    /// Finds the length at which a long value starts to matter, and the punctuation marks in a string that do.
    pub fn shrink_values(&mut self, trial: &mut Trial, symptom: &mut Symptom) {
        for index in 0..trial.changes.len() {
            let (family, Some(whole)) = (trial.changes[index].family, trial.changes[index].value().cloned())
            else {
                continue;
            };
            let mut attempt = |prober: &mut Prober, value: Json| {
                let mut changes = trial.changes.clone();
                changes[index] = changes[index].with_value(value);
                !prober.is_late() && prober.try_smaller(trial, symptom, changes)
            };
            match (family, &whole) {
                (Family::Long, Json::Array(items)) => {
                    bisect(items.len(), |length| attempt(self, items[..length].iter().cloned().collect()))
                }
                (Family::Long, Json::String(text)) => {
                    bisect(text.len(), |length| attempt(self, text[..length].into()))
                }
                (Family::UrlCharacters | Family::Percent | Family::LineBreak, Json::String(text)) => {
                    let is_mark = |letter: &char| !letter.is_ascii_alphanumeric();
                    let mut letters: Vec<char> = text.chars().collect();
                    for at in (0..letters.len()).rev() {
                        if is_mark(&letters[at]) && letters.iter().filter(|own| is_mark(own)).count() > 1 {
                            let letter = letters.remove(at);
                            if !attempt(self, String::from_iter(&letters).into()) {
                                letters.insert(at, letter);
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }
}

/// Ends with its last success at the least length, from 1, that `shows`.
fn bisect(longest: usize, mut shows: impl FnMut(usize) -> bool) {
    let (mut harmless, mut failing) = (0, longest);
    while failing - harmless > 1 {
        let middle = harmless.midpoint(failing);
        *if shows(middle) { &mut failing } else { &mut harmless } = middle;
    }
}
