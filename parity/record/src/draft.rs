//! What to write for one operation: a wire for each request, and how the handler ends.

use super::generalise::{Generaliser, Obstacle, Sample};
use indexmap::IndexMap;
use sdk_parity_core::compare::contrast::step_path;
use sdk_parity_core::compare::ending::Ending;
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::compare::sampling::Sampled;
use sdk_parity_core::compare::view::View;
use sdk_parity_core::fixture::{Content, Expectation, Operation};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::pattern::{Pattern, entry_for};
use sdk_parity_core::text::count;

const OWN_WORDS: &str = "each half words this error in its own way";

#[derive(Clone)]
pub struct Draft {
    /// By the pointer of the object that is to hold each.
    pub wires: Vec<(String, Json)>,
    /// What to `expect` in steps of WebSockets, by the pointer of each step.
    pub frames: Vec<(String, Json)>,
    /// For the operation, or for each step by its pointer: the members of `expect`, but for its wire.
    pub endings: Vec<(String, Object)>,
}

pub struct Drafter<'a> {
    pub(super) operation: &'a Operation,
    /// The operation as it is written.
    written: &'a Json,
    /// Where the present expectation does not hold. The rest of it is kept.
    wrong: &'a [String],
    /// Every run of the halves that are not known to be wrong, by the half's name.
    pub(super) views: Vec<(&'a str, &'a View)>,
    /// The runs of the other halves. Outside its `known` paths, what is written must fit each of them too.
    excused: Vec<(&'a str, &'a View)>,
    pub(super) can_pin_waits: bool,
    generaliser: Generaliser<'a>,
}

impl<'a> Drafter<'a> {
    pub fn draft(
        sampled: &'a Sampled,
        halves: &'a [Half],
        written: &'a Json,
        wrong: &'a [String],
    ) -> Result<Draft, Obstacle> {
        let operation = sampled.operation;
        let all = sampled
            .runs
            .iter()
            .flat_map(|runs| runs.views.iter().map(|view| (halves[runs.side].profile.name.as_str(), view)));
        let (views, excused): (Vec<_>, Vec<_>) =
            all.partition(|(half, _)| entry_for(&operation.known, half).is_none());
        if views.is_empty() {
            return Err(Obstacle(
                "every half is unsupported or `known`, so none shows what is right".to_owned(),
            ));
        }
        let generaliser = Generaliser::new(&operation.config, written);
        let can_pin_waits =
            sampled.runs.iter().all(|runs| !halves[runs.side].profile.unsupported.contains_key("clock"));
        let mut drafter = Drafter { operation, written, wrong, views, excused, can_pin_waits, generaliser };
        drafter.pass()?;
        drafter.generaliser.start_second_pass();
        drafter.pass()
    }

    fn pass(&mut self) -> Result<Draft, Obstacle> {
        let operation = self.operation;
        let answered: Vec<_> = operation.answered().collect();
        let sent = self.views[0].1.requests.len();
        if self.views.iter().any(|(_, view)| view.requests.len() != sent) {
            return Err(Obstacle("the number of its requests changes from run to run".to_owned()));
        }
        let is_short = self.written.get("exchanges").is_none() && operation.steps.is_empty();
        if sent != answered.len() && !(is_short && sent == 0) {
            let (sent, answered) = (count(sent, "request"), answered.len());
            return Err(Obstacle(format!(
                "the halves send {sent}, and there are replies for {answered}: give one for each under `exchanges`"
            )));
        }
        let (mut wires, mut frames) = (Vec::new(), Vec::new());
        for (index, exchange) in answered.iter().enumerate().take(sent) {
            let written = self.written.at(&format!("{}/wire", exchange.place));
            wires.push((exchange.place.clone(), self.wire(index, exchange.wire.as_ref(), written)?));
            frames.extend(self.frames(index, exchange)?);
        }
        let calls =
            (0..operation.steps.len()).filter(|step| operation.steps[*step].call().is_some()).map(Some);
        let ending = |step| Ok((step_path(step), self.ending(step)?));
        let endings = calls.chain(operation.steps.is_empty().then_some(None)).map(ending);
        Ok(Draft { wires, frames, endings: endings.collect::<Result<_, Obstacle>>()? })
    }

    pub(super) fn holds(&self, path: &str) -> bool {
        !self.wrong.iter().any(|wrong| pointer::covers(path, wrong))
    }

    /// The runs of halves whose `known` does not reach this path.
    pub(super) fn unexcused_at(&self, path: &str) -> Vec<&'a View> {
        self.excused.iter().filter(|(half, _)| self.is_bound(half, path)).map(|(_, view)| *view).collect()
    }

    fn is_bound(&self, half: &str, path: &str) -> bool {
        entry_for(&self.operation.known, half).is_none_or(|known| !known.covers(path))
    }

    pub(super) fn pattern(
        &mut self,
        at: &str,
        values: &[Option<Json>],
        old: Option<&Pattern>,
    ) -> Result<Json, Obstacle> {
        let samples: Vec<Sample> =
            self.views.iter().zip(values).map(|((half, _), own)| (*half, own.as_ref())).collect();
        self.generaliser.pattern(at, &samples, old)
    }

    fn ending(&mut self, step: Option<usize>) -> Result<Object, Obstacle> {
        let at = |part: &str| format!("{}/{part}", step_path(step));
        let endings: Vec<&Ending> = self.views.iter().map(|(_, view)| view.ending_of(step)).collect();
        let written = self.written.at(&at("expect")).and_then(Json::as_object);
        let (ends, others): (Object, Object) =
            (written.into_iter().flatten().filter(|(key, _)| *key != "wire"))
                .map(|(key, value)| (key.clone(), value.clone()))
                .partition(|(key, _)| ["result", "result_from", "error"].contains(&key.as_str()));
        let with_others = |ending: Vec<(&str, Json)>| {
            others
                .clone()
                .into_iter()
                .chain(ending.into_iter().map(|(key, own)| (key.to_owned(), own)))
                .collect()
        };
        // A step that crashes has neither a result nor an error.
        let has_none = endings.iter().all(|own| own.result.is_none());
        if has_none || (written.is_some() && self.holds(&at("result")) && self.holds(&at("error"))) {
            return Ok(others.clone().into_iter().chain(ends).collect());
        }
        let call = step.and_then(|step| self.operation.steps[step].call());
        let (old_result, old_error) = match call.map(|call| &call.expect).or(self.operation.expect.as_ref()) {
            Some(Expectation::Result(result)) => (Some(result), None),
            Some(Expectation::Error { error, items }) => (items.as_ref(), Some(error)),
            None => (None, None),
        };
        let results: Vec<_> = endings.iter().map(|own| own.result.clone()).collect();
        let result = self.pattern(&at("result"), &results, old_result.filter(|_| written.is_some()))?;
        if endings[0].error.is_none() {
            let last = self.operation.exchanges.last().map(|exchange| &exchange.reply.content);
            let is_reply = matches!(last, Some(Content::Json(body)) if body.to_json() == result)
                && step.is_none()
                && !self.views[0].1.requests.is_empty();
            return Ok(with_others(vec![if is_reply {
                ("result_from", "response".into())
            } else {
                ("result", result)
            }]));
        }
        let error = self.error(step, old_error.filter(|_| written.is_some()))?;
        let items = (result != Json::Array(Vec::new())).then_some(("result", result));
        Ok(with_others(items.into_iter().chain([("error", error)]).collect()))
    }

    /// Bare messages are not compared between halves, so where they differ each half is held to its own.
    fn error(&mut self, step: Option<usize>, old: Option<&Pattern>) -> Result<Json, Obstacle> {
        let at = format!("{}/error", step_path(step));
        let message_at = format!("{at}/message");
        let bound = self.excused.iter().filter(|(half, _)| self.is_bound(half, &message_at));
        let mut by_half = IndexMap::<&str, Vec<Sample>>::new();
        let mut has_bare = false;
        for (half, view) in self.views.iter().chain(bound) {
            let ending = view.ending_of(step);
            has_bare |= ending.error.is_some() && !ending.is_described;
            by_half.entry(half).or_default().push((half, ending.error.as_ref()));
        }
        if !has_bare {
            let errors: Vec<_> =
                self.views.iter().map(|(_, view)| view.ending_of(step).error.clone()).collect();
            return self.pattern(&at, &errors, old);
        }
        let mut own = Object::default();
        for (half, samples) in by_half {
            own.insert(
                half.to_owned(),
                self.generaliser.pattern(&at, &samples, old.map(|old| old.for_half(half)))?,
            );
        }
        let first = own[0].clone();
        if own.values().all(|pattern| *pattern == first) {
            return Ok(first);
        }
        // A half that is known to be wrong here must have an entry to be wrong about.
        for (half, _) in &self.excused {
            own.entry((*half).to_owned()).or_insert_with(|| first.clone());
        }
        // A half that did not run keeps its entry.
        if let Some(Pattern::ByHalf(old)) = old {
            old.halves
                .iter()
                .for_each(|(half, pattern)| _ = own.entry(half.clone()).or_insert(pattern.to_json()));
        }
        let reason = if let Some(Pattern::ByHalf(old)) = old { &old.reason } else { OWN_WORDS };
        Ok(Json::object([("$$by_half", Json::Object(own)), ("reason", reason.into())]))
    }
}
