//! How a handler's call ended, and how the endings of several halves differ.

use crate::compare::halves::Half;
use crate::compare::values::{Difference, Held, Subject, differences};
use crate::json::Json;
use crate::observation::Outcome;

#[derive(Clone, Debug, Default)]
pub struct Ending {
    /// What the handler returned, or what its stream gave before it threw.
    pub result: Option<Json>,
    pub error: Option<Json>,
    /// Whether the error is the work of the half's `error` function, and not a mere message.
    pub is_described: bool,
    /// What else a step's ending says, such as that it was cancelled.
    marks: Option<Json>,
}

impl Ending {
    pub fn of(outcome: &Outcome, half: &Half) -> Ending {
        match outcome {
            Outcome::Result(result) => Ending { result: Some(result.clone()), ..Ending::default() },
            Outcome::Error { error, items, .. } => Ending::thrown(error, items.as_ref(), half),
            _ => Ending::default(),
        }
    }

    /// From an entry in a scenario's list of endings; none if the step did not run.
    pub fn of_step(entry: Option<&Json>, half: &Half) -> Ending {
        let Some(entries) = entry.and_then(Json::as_object) else { return Ending::default() };
        let marks = entries.iter().filter(|(key, _)| !["result", "error", "items"].contains(&key.as_str()));
        let ending = match entries.get("error") {
            Some(error) => Ending::thrown(error, entries.get("items"), half),
            None => Ending { result: entries.get("result").cloned(), ..Ending::default() },
        };
        Ending { marks: Some(Json::object(marks.map(|(key, mark)| (key, mark.clone())))), ..ending }
    }

    fn thrown(error: &Json, items: Option<&Json>, half: &Half) -> Ending {
        let is_message =
            error.as_str().is_some() || error.as_object().is_some_and(|own| own.keys().eq(["message"]));
        Ending {
            result: Some(items.cloned().unwrap_or(Json::Array(Vec::new()))),
            error: Some(error.clone()),
            is_described: half.profile.describes_errors || !is_message,
            marks: None,
        }
    }
}

/// `at` is the path of the step, or empty. Two errors agree unless both are described.
pub fn contrast(at: &str, endings: &[(usize, &Ending)]) -> Vec<Difference> {
    let pick = |wanted: &dyn Fn(&Ending) -> bool, part: fn(&Ending) -> &Option<Json>| -> Vec<Held> {
        endings.iter().filter(|(_, own)| wanted(own)).map(|(side, own)| (*side, part(own).as_ref())).collect()
    };
    let mut found = differences(Subject::Step, at, &pick(&|_| true, |own| &own.marks));
    let threw = endings.iter().map(|(side, own)| (*side, own.error.is_some().into()));
    found.extend(Difference::between(Subject::Ending, &format!("{at}/error"), threw));
    for threw in [false, true] {
        let results = pick(&|own| own.error.is_some() == threw, |own| &own.result);
        found.extend(differences(Subject::Result, &format!("{at}/result"), &results));
    }
    found.extend(first_items(at, endings));
    found.extend(differences(
        Subject::Error,
        &format!("{at}/error"),
        &pick(&|own| own.is_described, |own| &own.error),
    ));
    found
}

/// What a stream gave before it threw, against the start of what it gave in a half where it ended well.
fn first_items(at: &str, endings: &[(usize, &Ending)]) -> Vec<Difference> {
    let Some((whole_side, whole)) = endings.iter().find(|(_, own)| own.error.is_none()) else {
        return Vec::new();
    };
    let Some(all) = whole.result.as_ref().and_then(Json::as_array) else { return Vec::new() };
    let mut found = Vec::new();
    for (side, cut) in endings.iter().filter(|(_, own)| own.error.is_some()) {
        for (index, item) in cut.result.iter().filter_map(Json::as_array).flatten().enumerate() {
            let mut pair = [(*whole_side, all.get(index)), (*side, Some(item))];
            pair.sort_by_key(|(side, _)| *side);
            found.extend(differences(Subject::Result, &format!("{at}/result/{index}"), &pair));
        }
    }
    found
}
