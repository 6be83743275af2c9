//! What to write for one operation: a wire for each request, and how the handler ends.

use super::generalise::{Generaliser, Obstacle, Sample, matcher};
use indexmap::IndexMap;
use sdk_parity_core::compare::contrast::{in_order_of, step_path};
use sdk_parity_core::compare::ending::Ending;
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::compare::sampling::Sampled;
use sdk_parity_core::compare::view::{ANY_BOUNDARY, Sent, View};
use sdk_parity_core::fixture::shapes::WIRE_BODIES;
use sdk_parity_core::fixture::{Content, Expectation, Operation, Target, Wire};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::observation::body::Written;
use sdk_parity_core::pattern::{Pattern, entry_for};
use sdk_parity_core::text::count;
use sdk_parity_core::url::{self, Origin};

const OWN_WORDS: &str = "each half words this error in its own way";

#[derive(Clone)]
pub struct Draft {
    /// By the pointer of the object that is to hold each.
    pub wires: Vec<(String, Json)>,
    /// For the operation, or for each step by its pointer: the members of `expect`, but for its wire.
    pub endings: Vec<(String, Object)>,
}

pub struct Drafter<'a> {
    operation: &'a Operation,
    /// The operation as it is written.
    written: &'a Json,
    /// Where the present expectation does not hold. The rest of it is kept.
    wrong: &'a [String],
    /// Every run of the halves that are not known to be wrong, by the half's name.
    views: Vec<(&'a str, &'a View)>,
    /// The runs of the other halves. Outside its `known` paths, what is written must fit each of them too.
    excused: Vec<(&'a str, &'a View)>,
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
        let mut drafter = Drafter { operation, written, wrong, views, excused, generaliser };
        drafter.pass()?;
        drafter.generaliser.start_second_pass();
        drafter.pass()
    }

    fn pass(&mut self) -> Result<Draft, Obstacle> {
        let operation = self.operation;
        let answered: Vec<_> = operation.exchanges.iter().filter(|exchange| !exchange.is_refused()).collect();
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
        let mut wires = Vec::new();
        for (index, exchange) in answered.iter().enumerate().take(sent) {
            let written = self.written.at(&format!("{}/wire", exchange.place));
            wires.push((exchange.place.clone(), self.wire(index, exchange.wire.as_ref(), written)?));
        }
        let calls =
            (0..operation.steps.len()).filter(|step| operation.steps[*step].call().is_some()).map(Some);
        let ending = |step| Ok((step_path(step), self.ending(step)?));
        let endings = calls.chain(operation.steps.is_empty().then_some(None)).map(ending);
        Ok(Draft { wires, endings: endings.collect::<Result<_, Obstacle>>()? })
    }

    fn holds(&self, path: &str) -> bool {
        !self.wrong.iter().any(|wrong| pointer::covers(path, wrong))
    }

    /// The runs of halves whose `known` does not reach this path.
    fn unexcused_at(&self, path: &str) -> Vec<&'a View> {
        self.excused.iter().filter(|(half, _)| self.is_bound(half, path)).map(|(_, view)| *view).collect()
    }

    fn is_bound(&self, half: &str, path: &str) -> bool {
        entry_for(&self.operation.known, half).is_none_or(|known| !known.covers(path))
    }

    fn pattern(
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

    fn wire(&mut self, index: usize, old: Option<&Wire>, written: Option<&Json>) -> Result<Json, Obstacle> {
        let sent: Vec<&Sent> = self.views.iter().map(|(_, view)| &view.requests[index]).collect();
        let at = |part: &str| format!("/requests/{index}/{part}");
        let each = |of: &dyn Fn(&Sent) -> Option<Json>| sent.iter().map(|own| of(own)).collect::<Vec<_>>();
        let mut wire = written.and_then(Json::as_object).cloned().unwrap_or_default();
        // A `path` may hold the query, so the two are kept or replaced together.
        let is_kept = |parts: &[&str]| old.is_some() && parts.iter().all(|part| self.holds(&at(part)));
        let kept = [&["method"][..], &["url", "query"], &["headers"], &["body"]].map(is_kept);
        let mut put = |old_keys: &[&str], new: Vec<(&str, Json)>| {
            wire.retain(|key, _| !old_keys.contains(&key.as_str()) || new.iter().any(|(own, _)| own == key));
            wire.extend(new.into_iter().map(|(key, value)| (key.to_owned(), value)));
        };
        let table = |key, pattern: Json| {
            Vec::from_iter((pattern != Json::Object(Object::default())).then_some((key, pattern)))
        };
        if !kept[0] {
            put(
                &[],
                vec![("method", self.pattern(&at("method"), &each(&|own| Some(own.method.clone())), None)?)],
            );
        }
        if !kept[1] {
            let query = self.pattern(
                &at("query"),
                &each(&|own| Some(own.query.clone())),
                old.and_then(|old| old.query.as_ref()),
            )?;
            // With no `query`, a `path` is the whole target, in which a bare `?` would count.
            let query = if sent.iter().any(|own| own.has_empty_query) {
                vec![("query", query)]
            } else {
                table("query", query)
            };
            put(&["base", "path", "segments", "query"], [self.target(index, &sent, old)?, query].concat());
        }
        if !kept[2] {
            let mut headers = self.pattern(
                &at("headers"),
                &each(&|own| Some(own.headers.clone())),
                old.map(|old| &old.headers),
            )?;
            if let Some(content_type) = headers.at_mut("/content-type")
                && let Some(text) = content_type.as_str().filter(|text| text.contains(ANY_BOUNDARY))
            {
                let form = regex::escape(text).replace(ANY_BOUNDARY, "boundary=.+").replace("; ", "; ?");
                *content_type = matcher("$$regex", form);
            }
            put(&["headers"], table("headers", headers));
        }
        if !kept[3] {
            put(&[&WIRE_BODIES[..], &["aborted"]].concat(), self.body(&at("body"), &sent, old)?);
        }
        Ok(Json::Object(wire))
    }

    /// The `path`, if every run spelt it alike, or else the `segments`; under the base URL that fits best.
    fn target(
        &mut self,
        index: usize,
        sent: &[&Sent],
        old: Option<&Wire>,
    ) -> Result<Vec<(&'static str, Json)>, Obstacle> {
        let at = &format!("/requests/{index}/url");
        let base = |(key, url): (&'a String, &'a Json)| {
            let (origin, prefix) = Origin::split(url.as_str()?)?;
            let is_under = |own: &&Sent| {
                own.origin == origin.to_string()
                    && pointer::covers(prefix.trim_end_matches('/'), &own.raw_path)
            };
            sent.iter().all(is_under).then_some((key.strip_suffix("_url")?, prefix))
        };
        let bases = self.operation.config.as_object().into_iter().flatten().filter_map(base);
        let (name, prefix) =
            bases.max_by_key(|(name, prefix)| (prefix.len(), *name == "base")).ok_or_else(|| {
                Obstacle("a request goes to a URL that is under no `*_url` of `config`".to_owned())
            })?;
        // An empty `path` would stand for the base URL with its last slash.
        let is_above_base = sent[0].raw_path.len() < prefix.len();
        let prefix = prefix.trim_end_matches('/');
        let paths: Vec<_> =
            sent.iter().map(|own| own.raw_path.strip_prefix(prefix).map(Json::from)).collect();
        let old_segments =
            old.and_then(|old| if let Target::Segments(own) = &old.target { Some(own) } else { None });
        let is_alike = paths.iter().all(|own| own.is_some() && *own == paths[0])
            && (self.unexcused_at(at).iter().filter_map(|view| view.requests.get(index)))
                .all(|own| own.raw_path == sent[0].raw_path);
        let target = if old_segments.is_none() && is_alike && !is_above_base {
            ("path", self.pattern(at, &paths, None)?)
        } else {
            let segments = |own: &&Sent| Some(Json::Array(url::segments(&own.raw_path[prefix.len()..])));
            ("segments", self.pattern(at, &sent.iter().map(segments).collect::<Vec<_>>(), old_segments)?)
        };
        Ok((name != "base").then(|| ("base", name.into())).into_iter().chain([target]).collect())
    }

    fn body(
        &mut self,
        at: &str,
        sent: &[&Sent],
        old: Option<&Wire>,
    ) -> Result<Vec<(&'static str, Json)>, Obstacle> {
        let Some(model) = sent.iter().find(|own| own.body.is_some()) else { return Ok(Vec::new()) };
        let format = match (model.format, &model.read_error) {
            (Some(format), _) => format,
            (None, Some(why)) => return Err(Obstacle(format!("{at}: {why}"))),
            (None, None) => return Ok(vec![("aborted", true.into())]),
        };
        let key = format.key;
        let ordered = |own: &&Sent| {
            own.body.as_ref().map(|body| {
                if format.written == Written::Parts { in_order_of(model, body) } else { body.clone() }
            })
        };
        let bodies: Vec<_> = sent.iter().map(ordered).collect();
        let is_reordered = bodies.iter().zip(sent).any(|(ordered, own)| *ordered != own.body);
        let old = old.and_then(|old| old.body.keyed()).filter(|(own, _)| *own == key).map(|(_, old)| old);
        let pattern = self.pattern(at, &bodies, old)?;
        Ok(vec![(
            key,
            if is_reordered && pattern.as_array().is_some() {
                matcher("$$unordered", pattern)
            } else {
                pattern
            },
        )])
    }
}
