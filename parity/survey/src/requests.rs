//! How the requests of one trial differ, without what our own reply or the SDK's name is to blame for.

use crate::causes::is_about;
use crate::marks::text_of;
use crate::trial::{Given, Run, Trial};
use sdk_parity_core::compare::contrast::{Viewed, contrast};
use sdk_parity_core::compare::ending::Ending;
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::compare::identity::Identity;
use sdk_parity_core::compare::spelling::spellings;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::variation::Variations;
use sdk_parity_core::compare::view::View;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::special::is_same_time;
use std::collections::HashSet;

pub struct Compared {
    pub differences: Vec<Difference>,
    pub spellings: Vec<Difference>,
}

/// Every half must have sent a request. `identity` takes the headers that are set aside.
pub fn compare(
    trial: &Trial,
    halves: &[Half],
    identity: &mut Identity,
    set_aside: &mut HashSet<String>,
) -> Compared {
    let count = comparable(trial);
    let views = Vec::from_iter(trial.runs.iter().map(|own| requests_of(own, count)));
    let views: Vec<Viewed> = trial.runs.iter().map(|own| own.side).zip(&views).collect();
    let mut differences = contrast(&views);
    differences.retain(|own| !follows_from_our_reply(own, trial));
    let is_ours = |own: &Difference| {
        let is_there =
            |given: &Given| trial.runs.iter().any(|run| given.places_of_value(run).contains(&own.path));
        own.subject == Subject::Header && !own.path.ends_with("agent") && trial.given.iter().any(is_there)
    };
    differences.retain(|own| {
        // An input may be the SDK's name by chance, and then the header is as it is in other calls.
        if is_ours(own) {
            return !set_aside.contains(&format!("{own:?}"));
        }
        let is_taken = identity.take(own, &views, halves);
        set_aside.extend(is_taken.then(|| format!("{own:?}")));
        !is_taken
    });
    let respelt = differences.extract_if(.., |own| is_one_value(own)).collect();
    let mut spellings = [spellings(&views), respelt].concat();
    spellings.retain(|own| !differences.iter().any(|other| own.covers(other)));
    Compared { differences, spellings }
}

/// What changes between these runs of one trial.
pub fn variations(runs: &[&[Run]]) -> Variations {
    let mut found = Variations::default();
    for (at, first) in runs[0].iter().enumerate() {
        let count = runs.iter().map(|own| own[at].view.requests.len()).min().unwrap_or(0);
        let views = Vec::from_iter(runs.iter().map(|own| requests_of(&own[at], count)));
        found.note(first.side, contrast(&Vec::from_iter(views.iter().enumerate())));
    }
    found
}

/// The first request, and each next one that carries an input which none has carried before. Any other
/// follows from a reply that we made up.
fn comparable(trial: &Trial) -> usize {
    let carries_news = |run: &Run, index: usize| {
        let number = |path: &String| path.split('/').nth(2).and_then(|own| own.parse::<usize>().ok());
        let is_first_there =
            |given: &Given| given.places_of_value(run).iter().filter_map(number).min() == Some(index);
        index < run.view.requests.len() && trial.given.iter().any(is_first_there)
    };
    1 + (1..).take_while(|index| trial.runs.iter().all(|run| carries_news(run, *index))).count()
}

/// A later request also holds what the SDK took from our empty reply, and each language spells that its own way.
fn follows_from_our_reply(difference: &Difference, trial: &Trial) -> bool {
    let without_gaps = |own: &Json| match own {
        Json::Array(items) => Vec::from_iter(items.iter().map(text_without_gaps)).concat(),
        _ => text_without_gaps(own),
    };
    let mut rests =
        difference.values.iter().map(|(_, own)| own.as_ref().map(without_gaps).unwrap_or_default());
    let first = rests.next();
    !pointer::covers("/requests/0", &difference.path)
        && matches!(difference.subject, Subject::Url | Subject::Query | Subject::Body)
        && rests.all(|own| Some(own) == first)
        && (difference.subject == Subject::Url || !trial.given.iter().any(|own| is_about(own, difference)))
}

/// Without the words in which a language writes a value that is not there.
fn text_without_gaps(value: &Json) -> String {
    ["undefined", "None", "null"].iter().fold(text_of(value), |text, gap| text.replace(gap, ""))
}

fn requests_of(run: &Run, count: usize) -> View {
    let requests = run.view.requests.iter().take(count).cloned().collect();
    View { requests, ending: Ending::default(), failure: None, refused: 0, ..run.view.clone() }
}

/// One half may have got a date object for our text or a float for our number, and each writes JSON its own way.
fn is_one_value(difference: &Difference) -> bool {
    let texts: Option<Vec<&str>> = difference.values.iter().map(|(_, own)| own.as_ref()?.as_str()).collect();
    let number = |text: &str| Json::parse(text).ok().filter(|own| matches!(own, Json::Number(_)));
    let document =
        |text: &str| Json::parse(text).ok().filter(|own| matches!(own, Json::Object(_) | Json::Array(_)));
    let is_field =
        matches!(difference.subject, Subject::Query | Subject::Body) && !difference.path.ends_with("/body");
    let is_same = |one: &str, other: &str| {
        (one.contains('T') && is_same_time(one, other, 6))
            || (difference.subject == Subject::Query && number(one).is_some() && number(one) == number(other))
            || (is_field && document(one).is_some() && document(one) == document(other))
    };
    texts.is_some_and(|all| all.iter().all(|own| is_same(own, all[0])))
}

/// A value that each half sends under another name is one difference, at the object that holds both.
pub fn with_moves_as_one(mut all: Vec<Difference>) -> Vec<Difference> {
    let mut found: Vec<Difference> = Vec::new();
    while !all.is_empty() {
        let one = all.remove(0);
        let parent = |own: &Difference| own.path.rsplit_once('/').map(|(parent, _)| parent.to_owned());
        let is_other_half = |other: &Difference| {
            let pairs = one.values.iter().zip(&other.values);
            let mut values = pairs.map(|((_, one), (_, other))| one.as_ref().xor(other.as_ref()));
            let first = values.next().flatten();
            parent(other) == parent(&one) && first.is_some() && values.all(|own| own == first)
        };
        let Some(other) = all.iter().position(is_other_half).map(|at| all.remove(at)) else {
            found.push(one);
            continue;
        };
        let member =
            |of: &Difference, at: usize| Some((pointer::steps(&of.path).pop()?, of.values[at].1.clone()?));
        let value =
            |at: usize| (one.values[at].0, Some(Json::object(member(&one, at).or(member(&other, at)))));
        found.push(Difference::new(
            one.subject,
            &parent(&one).unwrap_or_default(),
            (0..one.values.len()).map(value).collect(),
        ));
    }
    found
}

/// Whether it is such a difference.
pub fn is_move(difference: &Difference) -> bool {
    difference.values.iter().all(|(_, own)| own.as_ref().is_some_and(|own| own.as_object().is_some()))
}
