//! What a difference comes down to, so that one cause in forty methods is one finding.

use crate::edges::{Edge, is_in_path, reserved_in_path};
use crate::marks::{Index, holds, text_of};
use crate::requests::is_move;
use crate::trial::{Given, Run, Trial};
use crate::unasked::is_new_client;
use sdk_parity_core::compare::finding::describe;
use sdk_parity_core::compare::harm::{Harm, is_lost};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::json::{Json, pointer};

/// One difference in one trial.
#[derive(Clone)]
pub struct Occurrence<'a> {
    pub difference: Difference,
    pub trial: std::rc::Rc<Trial<'a>>,
    /// The one value by which the trial differs from the call with the required parameters.
    pub change: Option<Given<'a>>,
    /// Equal for occurrences with one cause.
    pub cause: String,
    pub harm: Harm,
    pub message: String,
}

impl<'a> Occurrence<'a> {
    pub fn new(
        difference: Difference,
        trial: &std::rc::Rc<Trial<'a>>,
        change: Option<&Given<'a>>,
        edge: Option<Edge>,
    ) -> Occurrence<'a> {
        let name = pointer::steps(&difference.path).into_iter().rfind(|own| own.parse::<usize>().is_err());
        let name = name.unwrap_or_default();
        let values = || difference.values.iter().map(|(_, own)| own.as_ref());
        // What comes with a value that all send, such as a default or the content type of a file, is no effect of it.
        let is_effect = |given: &&Given| {
            let is_in_every_request = || trial.runs.iter().all(|run| !given.places_in(run).is_empty());
            let is_it = |own: Option<&Json>| is_lost(own) || own.map(text_of) == Some(text_of(&given.value));
            is_about(given, &difference)
                || !matches!(difference.subject, Subject::Body | Subject::Query)
                || (values().any(is_it) && !is_in_every_request())
        };
        if let Some(formats) = body_formats(&difference, trial) {
            let (cause, message) = (format!("{formats:?}"), "another format of body".to_owned());
            let (trial, change) = (trial.clone(), change.cloned());
            return Occurrence { difference, trial, change, cause, harm: Harm::Request, message };
        }
        let (whole_change, change) = (change, change.filter(is_effect));
        let edge = edge.filter(|_| change.is_some());
        let index = Index::of_difference(&difference);
        let is_input = change.is_some() || trial.given.iter().any(|own| own.is_in(&index));
        let is_data = matches!(difference.subject, Subject::Query | Subject::Body);
        let is_unasked = is_new_client(&trial.runs[0].operation);
        let is_repeated = is_data && values().any(is_lost) && repeats_path(&difference, trial);
        let harm = match is_data && is_move(&difference) {
            true => Harm::DataLost,
            false if is_repeated || (is_unasked && difference.subject == Subject::Count) => Harm::Request,
            false => Harm::of(&difference, is_input && change.is_none_or(|own| own.value != Json::Null)),
        };
        let plain = |words: &str| (words.to_owned(), String::new());
        let (message, cause) = match (difference.subject, harm) {
            (Subject::Count, _) if is_unasked => plain("another number of requests when the client is made"),
            (Subject::Count, _) => plain("only some send it, and the others refuse"),
            (Subject::Ending, _) => plain("only some throw on this reply"),
            (Subject::Result | Subject::Error, _) => plain(&describe(&difference)),
            _ if is_only_letter_case(&difference) => (describe(&difference), "case".to_owned()),
            (Subject::Header, Harm::Credential) => ("another credential".to_owned(), name),
            (Subject::Url, _) if edge == Some(Edge::Reserved) => plain("escaped in another way"),
            (Subject::Method, _) => plain("another HTTP method"),
            (Subject::Url, _) => plain(&describe(&difference)),
            _ if is_repeated => plain("only some repeat it, though all have it in the path"),
            (_, Harm::DataLost) if is_move(&difference) => plain("sent under another name"),
            (_, Harm::DataLost) => match change.filter(|_| edge.is_some()) {
                Some(given) => plain(&format!("{} is not sent by all", given.value)),
                None => ("accepted, and not sent by all".to_owned(), name),
            },
            _ if is_data && is_input => plain(&describe(&difference)),
            _ => (describe(&difference), name),
        };
        let cause = match cause.as_str() {
            "case" => cause,
            _ => {
                let given = change.filter(|_| edge.is_some()).map(|own| own.value.kind());
                let sides = Vec::from_iter(difference.values.iter().map(|(side, own)| (side, own.is_some())));
                let outline = match (difference.subject, edge) {
                    (Subject::Header, _) if values().any(is_lost) => Vec::new(),
                    (Subject::Url, Some(Edge::Reserved)) => trial.runs.iter().map(reserved_in_path).collect(),
                    // What stands in place of an empty step may be the parameter's name.
                    (Subject::Url, Some(Edge::Empty)) => Vec::from_iter(
                        values().map(|own| format!("{:?}", own.and_then(Json::as_str).map(str::is_empty))),
                    ),
                    _ => Vec::from_iter(
                        values().map(|own| outline(own, trial, change.filter(|_| edge.is_some()))),
                    ),
                };
                format!("{:?} {edge:?} {given:?} {cause} {sides:?} {outline:?}", difference.subject)
            }
        };
        Occurrence { difference, trial: trial.clone(), change: whole_change.cloned(), cause, harm, message }
    }
}

/// Whether the value in the difference is an input that every half has in its path.
fn repeats_path(difference: &Difference, trial: &Trial) -> bool {
    let is_it = |given: &&Given| {
        difference.values.iter().any(|(_, own)| own.as_ref().map(text_of) == Some(text_of(&given.value)))
    };
    trial
        .given
        .iter()
        .filter(is_it)
        .any(|given| trial.runs.iter().all(|run| is_in_path(&given.places_of_value(run))))
}

/// That of each half's body, if the difference is that they are not the same.
pub fn body_formats(difference: &Difference, trial: &Trial) -> Option<Vec<&'static str>> {
    let number = difference.path.strip_prefix("/requests/")?.strip_suffix("/body")?.parse::<usize>().ok()?;
    let of_run = |run: &Run| Some(run.view.requests.get(number)?.format?.key);
    let formats: Vec<&str> = trial.runs.iter().map(of_run).collect::<Option<_>>()?;
    formats.iter().any(|own| *own != formats[0]).then_some(formats)
}

/// Whether the value or the name of this input stands in the difference.
pub fn is_about(given: &Given, difference: &Difference) -> bool {
    given.is_in(&Index::of_difference(difference))
}

pub fn is_only_letter_case(difference: &Difference) -> bool {
    let texts: Option<Vec<String>> =
        difference.values.iter().map(|(_, own)| Some(own.as_ref()?.as_str()?.to_lowercase())).collect();
    texts.is_some_and(|all| {
        all.iter().all(|own| *own == all[0]) && ["true", "false"].contains(&all[0].as_str())
    })
}

/// A value without what our inputs put into it.
fn outline(value: Option<&Json>, trial: &Trial, edge: Option<&Given>) -> String {
    match value {
        None => "absent".to_owned(),
        Some(own) if edge.is_some_and(|edge| text_of(&edge.value) == text_of(own)) => {
            format!("given {}", own.kind())
        }
        Some(Json::Object(entries)) if entries.len() == 1 => format!("object {:?}", entries.keys()),
        Some(own @ (Json::Object(_) | Json::Array(_))) => own.kind().to_owned(),
        Some(own) if trial.runs.iter().any(|run| !run.operation.is_request_only) => own.kind().to_owned(),
        Some(own) => {
            let blank = |text: String, mark: &String| {
                if holds(&text, mark) { text.replace(mark, "…") } else { text }
            };
            trial.given.iter().flat_map(|own| &own.marks).fold(own.to_string(), blank)
        }
    }
}
