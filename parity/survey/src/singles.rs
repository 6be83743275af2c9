//! What to make of a method that has no twin: it is missing, an alias, or we cannot tell.

use crate::names::{is_internal, last_step, likeness, words};
use crate::pairing::Single;
use crate::trial::{Trial, endpoint};
use indexmap::IndexSet;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Outcome;

/// How alike two names must be for one to be taken for another form of the other.
const RELATED: f64 = 0.5;

pub enum Verdict {
    Missing,
    /// With why it is no method of the API, or none of its own.
    LeftOut(String),
    Unsure(String),
}

/// A method that was called in one half.
pub struct Called<'a> {
    pub side: usize,
    pub call: &'a str,
    pub trial: &'a Trial<'a>,
    pub is_paired: bool,
}

impl Called<'_> {
    fn endpoint(&self) -> Option<String> {
        self.trial.request(self.side).map(|own| endpoint(&own))
    }

    /// The names in its query and at the top of its body.
    fn keys(&self) -> Vec<&String> {
        let sent = self.trial.run_of(self.side).and_then(|own| own.first());
        let parts = sent.into_iter().flat_map(|own| own.body.iter().chain([&own.query]));
        parts.filter_map(Json::as_object).flat_map(|own| own.keys()).collect()
    }
}

/// `all` has each method that was called, after its endpoint.
pub fn verdict(
    single: &Single,
    singles: &[Single],
    all: &[(Option<String>, Called)],
    labels: &[String],
) -> Verdict {
    let (side, call, half) = (single.side, single.method.call.as_str(), &labels[single.side]);
    let is_subscript = |maker: &str| single.method.subscripts.contains(&maker.matches('.').count());
    // What sends a request gives a result, and no resource.
    let maker = call.rsplit_once('(').map(|(maker, _)| maker).filter(|own| !is_subscript(own));
    let is_maker = |(_, other): &&(Option<String>, Called)| other.side == side && Some(other.call) == maker;
    if let Some(maker) = maker.filter(|_| all.iter().find(is_maker).is_none_or(|(sent, _)| sent.is_some())) {
        return Verdict::LeftOut(format!("a method of what {maker} returns"));
    }
    if is_internal(call) && !single.trial.as_ref().is_ok_and(Trial::is_sent_by_all) {
        return Verdict::LeftOut("a part of the SDK's HTTP client".to_owned());
    }
    if let Some(holder) = local_holder(single, all) {
        return Verdict::LeftOut(format!("no method of {holder} sends a request"));
    }
    let own = match &single.trial {
        Ok(trial) => Called { side, call, trial, is_paired: false },
        Err(why) => return Verdict::Unsure(format!("only {half} has a method of this name, and {why}")),
    };
    let Some(target) = own.endpoint() else {
        return match &own.trial.runs[0] {
            run if matches!(run.observation.outcome, Outcome::Result(_)) => {
                Verdict::LeftOut("it sends no request".to_owned())
            }
            run => Verdict::Unsure(format!(
                "only {half} has a method of this name, and it {}",
                run.why_nothing_was_sent()
            )),
        };
    };
    if own.trial.runs[0].first().is_some_and(|sent| sent.headers.get("upgrade").is_some()) {
        return Verdict::Unsure("it opens a WebSocket".to_owned());
    }
    let there = || all.iter().filter(|(own, _)| own.as_ref() == Some(&target)).map(|(_, own)| own);
    let is_related =
        |other: &Called| likeness(&words(last_step(call)), &words(last_step(other.call))) >= RELATED;
    let is_deprecated = single.method.signatures.iter().all(|own| own.is_deprecated);
    // Where all calls go to one endpoint, a value in the request says which it is.
    let is_crowded = there().count() * 2 > all.len() && all.len() > 8;
    let is_alias = |other: &&Called| {
        let is_same = is_deprecated || is_related(other) || other.keys() == own.keys();
        other.side == side && other.is_paired && is_same && !is_crowded
    };
    if let Some(other) = there().find(is_alias) {
        return Verdict::LeftOut(format!("it sends the request of {}", other.call));
    }
    let (all_words, last_words) = (words(call), words(last_step(call)));
    let is_like = |other: &str| {
        let theirs = words(other);
        likeness(&all_words, &theirs) > 0.7 && !last_words.is_disjoint(&theirs)
    };
    let is_free_and_like = |other: &Called| !other.is_paired && is_like(other.call);
    // One that first looks something up does not get as far as its own request.
    let may_be_cut_short = |(sent, other): &&(Option<String>, Called)| {
        is_free_and_like(other) && (sent.is_none() || words(other.call) == all_words)
    };
    let silent = all.iter().filter(may_be_cut_short).map(|(_, own)| own);
    let uncalled = singles.iter().filter(|own| own.trial.is_err() && is_like(&own.method.call));
    let near = (there().filter(|own| !is_crowded || is_free_and_like(own)).chain(silent))
        .map(|own| (own.side, own.call))
        .chain(uncalled.map(|own| (own.side, own.method.call.as_str())));
    let near = IndexSet::<_>::from_iter(near.filter(|own| own.0 != side).map(|own| own.1));
    match Vec::from_iter(near.into_iter().take(4)) {
        none if none.is_empty() => Verdict::Missing,
        some => Verdict::Unsure(format!("its twin may be {}; `--pair` pins one", some.join(" or "))),
    }
}

/// The object that has this method, if it is no resource of the API but a helper, such as a URL or a
/// schema: none of its methods sends a request, and most of them return.
fn local_holder<'a>(single: &Single<'a>, all: &[(Option<String>, Called)]) -> Option<&'a str> {
    let holder_of = |call: &'_ str| call.rsplit_once('.').map(|(holder, _)| holder.len());
    let holder = &single.method.call[..holder_of(&single.method.call)?];
    let is_sibling = |own: &Called| {
        own.side == single.side && own.call.starts_with(holder) && holder_of(own.call) == Some(holder.len())
    };
    let siblings = Vec::from_iter(all.iter().filter(|(_, own)| is_sibling(own)));
    let returns = |own: &Called| {
        own.trial.run_of(own.side).is_some_and(|run| matches!(run.observation.outcome, Outcome::Result(_)))
    };
    let returning = siblings.iter().filter(|(_, own)| returns(own)).count();
    (siblings.iter().all(|(sent, _)| sent.is_none()) && returning > 2 && returning * 2 > siblings.len())
        .then_some(holder)
}

pub fn with_endpoint(called: Called) -> (Option<String>, Called) {
    (called.endpoint(), called)
}
