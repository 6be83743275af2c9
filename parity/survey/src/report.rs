//! The report of a survey.

use crate::causes::Occurrence;
use crate::examine::{Examined, Twins, Use};
use crate::pairing::Paired;
use crate::singles::{self, Called, Verdict};
use crate::trial::Trial;
use crate::unasked::is_new_client;
use crate::{Context, code};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::compare::contrast::published;
use sdk_parity_core::compare::finding::Finding;
use sdk_parity_core::compare::harm::Harm;
use sdk_parity_core::compare::spelling::manner;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::report::transcript::{Transcripts, transcript};
use sdk_parity_core::report::{FORMAT_VERSION, HalfSummary};
use sdk_parity_core::text::shorten;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// By half.
pub type Calls = Map<Option<String>>;

#[derive(Serialize)]
pub struct Survey {
    pub version: u32,
    pub ok: bool,
    pub halves: Vec<HalfSummary>,
    /// By half, the line that makes its client, where we wrote it.
    pub clients: Map<String>,
    /// By half, what its client sends by itself when it is made. That is set aside in every call.
    pub unasked: Map<Vec<String>>,
    pub summary: Summary,
    /// One for each cause, the most harmful first.
    pub divergences: Vec<Cause>,
    pub spellings: Vec<Finding>,
    pub methods: Vec<Method>,
    pub parameters: Vec<Parameter>,
    /// What is no method of the API, or only another form of one.
    pub left_out: Vec<LeftOut>,
    pub ignore_headers: Vec<String>,
    pub ignore_query: Vec<String>,
    /// The paths of values of which a part changes from run to run.
    pub unstable: Vec<String>,
    /// With an API description: its endpoints that no half reaches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreached: Option<Vec<String>>,
    /// With a baseline: what that does not have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<Vec<String>>,
    #[serde(skip)]
    pub ignore_line: Option<String>,
    #[serde(skip)]
    pub transcripts: Transcripts,
    /// The halves that have sent a request.
    #[serde(skip)]
    senders: IndexSet<usize>,
    /// The first request of each method that was called.
    #[serde(skip)]
    pub requests: Vec<sdk_parity_core::observation::Request>,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub methods: usize,
    pub same: usize,
    pub differs: usize,
    pub missing: usize,
    pub not_compared: usize,
    pub parameters_not_compared: usize,
    pub left_out: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Same,
    Differs,
    Missing,
    NotCompared,
}

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub calls: Calls,
    pub request: Option<String>,
    pub status: Status,
    pub reason: Option<String>,
    /// By name, with why.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub parameters_not_compared: Map<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Parameter {
    pub calls: Calls,
    pub name: String,
    pub halves: Map<Use>,
}

#[derive(Serialize)]
pub struct LeftOut {
    pub half: String,
    pub call: String,
    pub reason: String,
}

#[derive(Serialize)]
pub struct Cause {
    #[serde(flatten)]
    pub example: Finding,
    pub harm: Harm,
    /// How many methods it touches.
    pub methods: usize,
    /// By half, the call that shows it.
    pub calls: Map<String>,
    pub occurrences: Vec<Place>,
}

#[derive(Serialize, Deserialize)]
pub struct Place {
    pub operation: String,
    pub change: Option<String>,
    pub path: String,
    pub values: Json,
}

/// A method is named by its call in the first half that has it.
pub fn name_of(calls: &Calls) -> &str {
    calls.values().flatten().next().map_or("", String::as_str)
}

impl Survey {
    pub(crate) fn new(
        context: &Context,
        examined: &[(Twins, Examined)],
        paired: Paired,
        unstable: IndexSet<String>,
        only: &dyn Fn(&str) -> bool,
    ) -> Survey {
        let left_out = |(side, call, reason): (usize, String, String)| LeftOut {
            half: context.labels[side].clone(),
            call,
            reason,
        };
        let unasked = |(side, half): (usize, &String)| {
            let mut requests = context.unasked.of(side);
            requests.iter_mut().for_each(|own| context.mask.text(own));
            (!requests.is_empty()).then(|| (half.clone(), requests))
        };
        let mut survey = Survey {
            unasked: context.labels.iter().enumerate().filter_map(unasked).collect(),
            version: FORMAT_VERSION,
            ok: false,
            halves: context.halves.halves().iter().map(|own| own.profile.summary(&own.label)).collect(),
            clients: Map::default(),
            summary: Summary::default(),
            divergences: Vec::new(),
            spellings: Vec::new(),
            methods: Vec::new(),
            parameters: Vec::new(),
            left_out: paired.left_out.iter().filter(|own| only(&own.1)).cloned().map(left_out).collect(),
            ignore_headers: context.identity.header_patterns(),
            ignore_query: context.identity.query.iter().cloned().collect(),
            ignore_line: context.identity.line(),
            unstable: unstable.into_iter().collect(),
            unreached: None,
            new: None,
            transcripts: Transcripts::default(),
            senders: IndexSet::new(),
            requests: Vec::new(),
        };
        examined.iter().for_each(|(twins, own)| survey.add_twins(context, twins, own));
        survey.add_singles(context, examined, &paired, only);
        survey.add_causes(context, examined);
        let count = |status| survey.methods.iter().filter(|own| own.status == status).count();
        survey.summary = Summary {
            methods: survey.methods.len(),
            same: count(Status::Same),
            differs: count(Status::Differs),
            missing: count(Status::Missing),
            not_compared: count(Status::NotCompared),
            parameters_not_compared: survey.methods.iter().map(|own| own.parameters_not_compared.len()).sum(),
            left_out: survey.left_out.len(),
        };
        survey.ok = survey.summary.same > 0 && survey.summary.differs + survey.summary.missing == 0;
        survey
    }

    /// A half that sends nothing while another does: it has the wrong client, or one that we cannot see.
    /// With the commonest reason.
    pub fn silent_half(&self) -> Option<(usize, Option<&str>)> {
        let side = (0..self.halves.len())
            .find(|own| !self.senders.contains(own))
            .filter(|_| !self.senders.is_empty())?;
        let mut reasons = IndexMap::<&str, usize>::new();
        let own = self.methods.iter().filter(|own| own.calls[side].is_some());
        own.filter_map(|own| own.reason.as_deref()).for_each(|own| *reasons.entry(own).or_default() += 1);
        Some((side, reasons.into_iter().max_by_key(|own| own.1).map(|own| own.0)))
    }

    fn add_twins(&mut self, context: &Context, twins: &Twins, own: &Examined) {
        let calls: Calls = context
            .labels
            .iter()
            .cloned()
            .zip(twins.iter().map(|own| own.map(|own| own.call.clone())))
            .collect();
        let status = match &own.obstacle {
            _ if twins.iter().any(Option::is_none) && own.obstacle.is_none() => Status::Missing,
            _ if !own.occurrences.is_empty() || !own.parameters.is_empty() => Status::Differs,
            Some(_) => Status::NotCompared,
            None => Status::Same,
        };
        for (name, uses) in &own.parameters {
            let halves = context
                .labels
                .iter()
                .zip(uses)
                .filter_map(|(half, own)| Some((half.clone(), (*own)?)))
                .collect();
            self.parameters.push(Parameter { calls: calls.clone(), name: name.clone(), halves });
        }
        let method = Method {
            calls,
            request: None,
            status,
            reason: own.obstacle.clone(),
            parameters_not_compared: own.uncompared.iter().cloned().collect(),
        };
        self.add_method(context, method, own.first.as_deref());
    }

    fn add_singles(
        &mut self,
        context: &Context,
        examined: &[(Twins, Examined)],
        paired: &Paired,
        only: &dyn Fn(&str) -> bool,
    ) {
        let of_twins = examined.iter().flat_map(|(twins, own)| {
            let called = |(side, method): (usize, &Option<_>)| {
                let method: &sdk_parity_surface::Method = (*method)?;
                Some(Called { side, call: &method.call, trial: own.first.as_deref()?, is_paired: true })
            };
            Vec::from_iter(twins.iter().enumerate().filter_map(called))
        });
        let of_singles = paired.singles.iter().filter_map(|own| {
            Some(Called {
                side: own.side,
                call: &own.method.call,
                trial: own.trial.as_ref().ok()?,
                is_paired: false,
            })
        });
        let all = Vec::from_iter(of_twins.chain(of_singles).map(singles::with_endpoint));
        for single in paired.singles.iter().filter(|own| only(&own.method.call)) {
            let (half, call) = (context.labels[single.side].clone(), single.method.call.clone());
            let (status, reason) = match singles::verdict(single, &paired.singles, &all, &context.labels) {
                Verdict::Missing => (Status::Missing, None),
                Verdict::Unsure(why) => (Status::NotCompared, Some(why)),
                Verdict::LeftOut(reason) => {
                    self.left_out.push(LeftOut { half, call, reason });
                    continue;
                }
            };
            let calls = context
                .labels
                .iter()
                .map(|own| (own.clone(), (*own == half).then(|| call.clone())))
                .collect();
            let method =
                Method { calls, request: None, status, reason, parameters_not_compared: Map::default() };
            self.add_method(context, method, single.trial.as_ref().ok());
        }
    }

    fn add_method(&mut self, context: &Context, mut method: Method, trial: Option<&Trial>) {
        let mask = &context.mask;
        method.request = trial.and_then(|own| own.runs.iter().find_map(|run| own.request(run.side)));
        let texts = method
            .reason
            .iter_mut()
            .chain(&mut method.request)
            .chain(method.parameters_not_compared.values_mut());
        texts.for_each(|own| mask.text(own));
        let runs = trial.into_iter().flat_map(|own| &own.runs);
        self.senders.extend(
            runs.clone()
                .filter(|own| own.first().is_some() && !is_new_client(&own.operation))
                .map(|own| own.side),
        );
        self.requests.extend(runs.filter_map(|own| own.observation.traffic.requests.first().cloned()));
        trial
            .into_iter()
            .for_each(|own| self.keep_transcripts(context, name_of(&method.calls).to_owned(), own));
        self.methods.push(method);
    }

    fn keep_transcripts(&mut self, context: &Context, title: String, trial: &Trial) {
        if context.halves.keeps_transcripts() {
            let each = trial
                .runs
                .iter()
                .map(|own| (context.labels[own.side].clone(), transcript(&own.operation, &own.observation)));
            self.transcripts.entry(title).or_insert_with(|| each.collect());
        }
    }

    fn add_causes(&mut self, context: &Context, examined: &[(Twins, Examined)]) {
        let mut causes = IndexMap::<&String, Vec<(&Twins, &Occurrence)>>::new();
        let mut spellings = IndexMap::<_, Vec<_>>::new();
        for (twins, own) in examined {
            own.occurrences
                .iter()
                .for_each(|each| causes.entry(&each.cause).or_default().push((twins, each)));
            own.spellings
                .iter()
                .for_each(|each| spellings.entry((each.0.subject, manner(&each.0))).or_default().push(each));
        }
        for all in causes.into_values() {
            let cause = self.cause(context, &all);
            self.divergences.push(cause);
        }
        self.divergences.sort_by_key(|own| (own.harm, Reverse(own.methods)));
        self.divergences.iter_mut().zip(1..).for_each(|(own, number)| own.example.cause = Some(number));
        for ((_, manner), all) in spellings {
            let mut found = finding(context, &all[0].0, &all[0].1, format!("the same, but for {manner}"));
            let names = IndexSet::<_>::from_iter(all.iter().map(|own| own.1.runs[0].operation.name.clone()));
            found.also = names.into_iter().skip(1).collect();
            self.spellings.push(found);
        }
    }

    fn cause(&mut self, context: &Context, all: &[(&Twins, &Occurrence)]) -> Cause {
        let found = |own: &Occurrence| {
            let views = Vec::from_iter(own.trial.runs.iter().map(|run| (run.side, &run.view)));
            let change = own
                .change
                .as_ref()
                .map(|given| format!("{} = {}", given.parameter.name, shorten(&given.value.to_string(), 60)));
            let reply = own.trial.runs[0].operation.exchanges[0].reply.status.unwrap_or(200);
            let is_reply =
                matches!(own.difference.subject, Subject::Ending | Subject::Result | Subject::Error);
            let change = change.or(is_reply.then(|| format!("a {reply} reply")));
            Finding {
                change,
                ..finding(context, &published(&own.difference, &views), &own.trial, own.message.clone())
            }
        };
        let size = |own: &Occurrence| own.trial.runs[0].operation.input.to_string().len();
        let &(twins, shortest) =
            all.iter().min_by_key(|(_, own)| size(own)).expect("a cause has an occurrence");
        let mut example = found(shortest);
        let place =
            |Finding { operation, change, path, values, .. }| Place { operation, change, path, values };
        let occurrences = Vec::from_iter(all.iter().map(|(_, own)| place(found(own))));
        let names = IndexSet::<_>::from_iter(occurrences.iter().map(|own| own.operation.clone()));
        example.also = names.iter().filter(|own| **own != example.operation).cloned().collect();
        let call = |run: &crate::trial::Run| {
            let (surface, language) = (&context.surfaces[run.side], context.languages[run.side]);
            Some((
                context.labels[run.side].clone(),
                code::call(surface, twins[run.side]?, &run.operation, language),
            ))
        };
        let title = example
            .change
            .iter()
            .fold(example.operation.clone(), |title, change| format!("{title}: {change}"));
        self.keep_transcripts(context, title, &shortest.trial);
        Cause {
            example,
            harm: shortest.harm,
            methods: names.len(),
            calls: shortest.trial.runs.iter().filter_map(call).collect(),
            occurrences,
        }
    }
}

fn finding(context: &Context, difference: &Difference, trial: &Trial, message: String) -> Finding {
    let labels = Vec::from_iter(context.labels.iter().map(String::as_str));
    let odd_one_out = difference.odd_one_out().map(|side| context.labels[side].clone());
    Finding {
        operation: trial.runs[0].operation.name.clone(),
        input: Json::object(trial.given.iter().map(|own| (&own.parameter.name, own.value.clone()))),
        odd_one_out,
        ..Finding::about(difference, &labels, &context.mask, message)
    }
}
