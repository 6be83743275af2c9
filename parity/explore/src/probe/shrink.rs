//! Makes a trial smaller for as long as it shows the same.

use super::change::{Change, Family};
use super::lab::Lab;
use super::trial::{Sign, Trial};
use sdk_parity_core::json::Json;

impl Lab<'_> {
    /// Takes the smaller changes, if they show what `sign` does.
    fn try_smaller(&mut self, trial: &mut Trial, sign: &mut Sign, changes: Vec<Change>) -> bool {
        let smaller = Trial { changes, ..trial.clone() };
        let Some(examined) = self.run_one(&smaller, false) else { return false };
        // With a change left out, the values that an effect is told by are others.
        let is_fewer = smaller.changes.len() < trial.changes.len();
        let in_place = || {
            examined
                .signs
                .iter()
                .find(|own| is_fewer && own.kind == sign.kind && own.evidence.path == sign.evidence.path)
        };
        let Some(same) = examined.sign_like(sign).or_else(in_place).cloned() else { return false };
        (*trial, *sign) = (smaller, same);
        true
    }

    /// Leaves out each change that is not needed.
    pub fn drop_changes(&mut self, trial: &mut Trial, sign: &mut Sign) {
        // Each other environment means starting the halves again, so none at all is tried first.
        let at_home: Vec<Change> =
            trial.changes.iter().filter(|own| own.family != Family::Environment).cloned().collect();
        if !at_home.is_empty() && at_home.len() < trial.changes.len() {
            self.try_smaller(trial, sign, at_home);
        }
        for index in (0..trial.changes.len()).rev() {
            if trial.changes.len() > 1 {
                let mut fewer = trial.changes.clone();
                fewer.remove(index);
                self.try_smaller(trial, sign, fewer);
            }
        }
    }

    /// Finds the length at which a long value starts to matter, and the signs in a string that do.
    pub fn shrink_values(&mut self, trial: &mut Trial, sign: &mut Sign) {
        for index in 0..trial.changes.len() {
            let (family, Some(whole)) = (trial.changes[index].family, trial.changes[index].value().cloned())
            else {
                continue;
            };
            let mut attempt = |lab: &mut Lab, value: Json| {
                let mut changes = trial.changes.clone();
                changes[index] = changes[index].with_value(value);
                !lab.is_late() && lab.try_smaller(trial, sign, changes)
            };
            match (family, &whole) {
                (Family::Long, Json::Array(items)) => {
                    bisect(items.len(), |length| attempt(self, items[..length].iter().cloned().collect()))
                }
                (Family::Long, Json::String(text)) => {
                    bisect(text.len(), |length| attempt(self, text[..length].into()))
                }
                (Family::UrlCharacters | Family::Percent | Family::LineBreak, Json::String(text)) => {
                    let is_sign = |letter: &char| !letter.is_ascii_alphanumeric();
                    let mut letters: Vec<char> = text.chars().collect();
                    for at in (0..letters.len()).rev() {
                        if is_sign(&letters[at]) && letters.iter().filter(|own| is_sign(own)).count() > 1 {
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
    let (mut quiet, mut loud) = (0, longest);
    while loud - quiet > 1 {
        let middle = quiet.midpoint(loud);
        *if shows(middle) { &mut loud } else { &mut quiet } = middle;
    }
}
