//! The report of `diff` and `probe`.

use crate::compare::contrast::{Viewed, published};
use crate::compare::halves::Half;
use crate::compare::harm::Harm;
use crate::compare::identity::Identity;
use crate::compare::values::{Difference, Subject};
use crate::fixture::{Fixtures, Operation};
use crate::json::Json;
use crate::mask::Mask;
pub use crate::report::finding::Rank;
use crate::report::transcript::Transcripts;
use crate::report::{Code, FORMAT_VERSION, HalfSummary};
use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Findings {
    pub version: u32,
    pub ok: bool,
    /// Whether spellings count against `ok`.
    pub strict: bool,
    pub fixtures: String,
    pub halves: Vec<HalfSummary>,
    /// How many operations ran in two halves or more.
    pub compared: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs_tried: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Search>,
    pub divergences: Vec<Finding>,
    /// What is wrong whether or not the halves agree on it.
    pub violations: Vec<Finding>,
    pub spellings: Vec<Finding>,
    /// Differences that `known` or `$$by_half` covers.
    pub accepted: Vec<Finding>,
    pub unstable: Vec<UnstablePlace>,
    /// Values of which a part, or all, could not be compared.
    pub not_compared: Vec<NotCompared>,
    pub skipped: Vec<Skipped>,
    #[serde(skip)]
    pub identity: Identity,
    #[serde(skip)]
    pub transcripts: Transcripts,
}

/// How far a probe came.
#[derive(Debug, Default, Serialize)]
pub struct Search {
    /// Changes at one place that the budget did not reach.
    pub untried: usize,
    /// The same, by what they change.
    pub untried_by_part: IndexMap<&'static str, usize>,
    /// The kinds of change and the fields of which not one was tried.
    pub never_varied: Vec<String>,
    /// Changes that fewer than two halves can take, by what those lack.
    pub unsupported: IndexMap<&'static str, usize>,
    /// Whether the clock ended it, so that `seed` alone does not repeat it.
    pub out_of_time: bool,
    /// Inputs that a handler could not pass to its SDK at all.
    pub outside_handlers: usize,
    /// Divergences that the unchanged seeds show.
    pub in_seeds: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub operation: String,
    pub input: Json,
    /// A JSON Pointer into the observation; empty if a half failed.
    pub path: String,
    /// By half, with `{"$$absent": true}` for no value.
    pub values: Json,
    #[serde(skip)]
    pub subject: Subject,
    pub code: Code,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub odd_one_out: Option<String>,
    /// A stack, or the end of a half's stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The fixtures file that `line` is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// 0 if it has no place in a file.
    #[serde(skip_serializing_if = "crate::report::is_zero")]
    pub line: usize,
    /// What `probe` changed in the operation, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub change: Option<String>,
    /// The replies, if they were changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exchanges: Option<Json>,
    /// The keys of `config` that were changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub config: Option<Json>,
    /// The calls, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rank: Option<Rank>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    /// Findings with one number have one cause. The numbers follow the ranking.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<usize>,
    /// Other changes that showed the same, each after its operation's name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct UnstablePlace {
    pub operation: String,
    pub path: String,
    pub halves: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct NotCompared {
    pub operation: String,
    pub path: String,
    pub reason: Gap,
}

/// Why a value was not compared in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// A part of it changes from run to run.
    Unstable,
    /// It is an error's bare message, which each language words in its own way.
    NoErrorFunction,
}

#[derive(Debug, Serialize)]
pub struct Skipped {
    pub operation: String,
    pub reason: String,
}

pub fn absent() -> Json {
    Json::object([("$$absent", true.into())])
}

impl Findings {
    pub fn new(fixtures: &Fixtures, halves: &[Half]) -> Findings {
        let summary = |half: &Half| half.profile.summary(&half.label);
        Findings::on(&fixtures.name, halves.iter().map(summary).collect())
    }

    /// A report on this file with nothing in it yet.
    pub fn on(file: &str, halves: Vec<HalfSummary>) -> Findings {
        Findings {
            version: FORMAT_VERSION,
            ok: false,
            strict: false,
            fixtures: file.to_owned(),
            halves,
            compared: 0,
            seed: None,
            inputs_tried: None,
            search: None,
            divergences: Vec::new(),
            violations: Vec::new(),
            spellings: Vec::new(),
            accepted: Vec::new(),
            unstable: Vec::new(),
            not_compared: Vec::new(),
            skipped: Vec::new(),
            identity: Identity::default(),
            transcripts: Transcripts::default(),
        }
    }

    /// Lists the places that vary, each given with a side in which it does.
    pub fn add_unstable(
        &mut self,
        operation: &str,
        labels: &[&str],
        places: impl Iterator<Item = (usize, String)>,
        mask: &Mask,
    ) {
        let mut by_path = IndexMap::<String, IndexSet<String>>::new();
        places.for_each(|(side, path)| _ = by_path.entry(path).or_default().insert(labels[side].to_owned()));
        for (mut path, halves) in by_path {
            mask.text(&mut path);
            let operation = operation.to_owned();
            let reason = Gap::Unstable;
            self.not_compared.push(NotCompared { operation: operation.clone(), path: path.clone(), reason });
            self.unstable.push(UnstablePlace { operation, path, halves: halves.into_iter().collect() });
        }
    }

    /// Works out `ok`. A run that compared nothing does not hold.
    pub fn conclude(&mut self, strict: bool) {
        let is_clean = self.divergences.is_empty() && self.violations.is_empty();
        self.strict = strict;
        self.ok = self.compared > 0 && is_clean && (!strict || self.spellings.is_empty());
    }
}

/// Makes the findings of one operation, with its credentials masked.
pub struct Reporter<'a> {
    pub halves: &'a [Half],
    pub operation: &'a Operation,
    pub views: &'a [Viewed<'a>],
}

impl Reporter<'_> {
    pub fn divergence(&self, difference: &Difference) -> Finding {
        let shown = published(difference, self.views);
        let odd_one_out = difference.odd_one_out().map(|side| self.halves[side].label.clone());
        Finding { odd_one_out, ..self.finding(&shown, describe(difference)) }
    }

    pub fn spelling(&self, difference: &Difference) -> Finding {
        let odd_one_out = difference.odd_one_out().map(|side| self.halves[side].label.clone());
        Finding {
            odd_one_out,
            ..self.finding(
                difference,
                format!("the same, but for {}", crate::compare::spelling::manner(difference)),
            )
        }
    }

    /// How each half ended, if any failed; and whether all failed in the same way.
    pub fn failure(&self) -> Option<(Finding, bool)> {
        let failure = self.views.iter().find_map(|(_, view)| view.failure.as_ref())?;
        let ending = |(side, view): &Viewed| match (&view.failure, &view.ending.error) {
            (Some(own), _) => {
                (*side, Some(Json::object([(own.code.to_string(), own.message.as_str().into())])))
            }
            (None, Some(_)) => (*side, Some("threw".into())),
            (None, None) => (*side, Some("returned".into())),
        };
        let failed = || self.views.iter().filter(|(_, view)| view.failure.is_some());
        let names: Vec<&str> = failed().map(|(side, _)| self.halves[*side].label.as_str()).collect();
        let difference = Difference::new(Subject::Failure, "", self.views.iter().map(ending).collect());
        let mut finding = self.finding(&difference, format!("{} in {}", failure.code, names.join(", ")));
        (finding.code, finding.detail) = (failure.code, failure.detail.clone());
        finding.detail.iter_mut().for_each(|detail| self.mask().text(detail));
        finding.odd_one_out = (self.views.len() > 2 && names.len() == 1).then(|| names[0].to_owned());
        let is_shared = self
            .views
            .iter()
            .all(|(_, view)| view.failure.as_ref().is_some_and(|own| own.code == failure.code));
        Some((finding, is_shared))
    }

    fn mask(&self) -> Mask {
        let mut mask = Mask::for_operation(self.operation);
        let sent = self.views.iter().flat_map(|(_, view)| &view.requests);
        sent.flat_map(|sent| sent.body.iter().chain([&sent.headers, &sent.query]))
            .for_each(|part| mask.learn(part));
        mask
    }

    pub fn finding(&self, difference: &Difference, message: String) -> Finding {
        let mask = self.mask();
        let labels: Vec<&str> = self.halves.iter().map(|half| half.label.as_str()).collect();
        let mut input = crate::fixture::written::input(self.operation);
        mask.value_at("", &mut input);
        Finding {
            operation: self.operation.name.clone(),
            input,
            file: Some(self.operation.file.source.name.clone()),
            line: self.operation.line,
            ..Finding::about(difference, &labels, &mask, message)
        }
    }
}

impl Finding {
    /// A difference between the sides with these labels, masked, and not yet placed in a file.
    pub fn about(difference: &Difference, labels: &[&str], mask: &Mask, mut message: String) -> Finding {
        let masked = |path: &str, mut value: Json| {
            mask.value_at(path, &mut value);
            value
        };
        let value = |(side, value): &(usize, Option<Json>)| {
            (labels[*side], value.clone().map_or_else(absent, |own| masked(&difference.path, own)))
        };
        let mut path = difference.path.clone();
        [&mut path, &mut message].into_iter().for_each(|text| mask.text(text));
        Finding {
            operation: String::new(),
            input: Json::Null,
            values: Json::object(difference.values.iter().map(value)),
            subject: difference.subject,
            code: difference.subject.code(),
            file: None,
            line: 0,
            path,
            message,
            odd_one_out: None,
            detail: None,
            change: None,
            exchanges: None,
            environment: None,
            config: None,
            steps: None,
            rank: None,
            harm: None,
            cause: None,
            also: Vec::new(),
        }
    }
}

/// A difference in a few words.
pub fn describe(difference: &Difference) -> String {
    let mut values = difference.values.iter().map(|(_, value)| value.as_ref());
    let first = values.next().flatten();
    let other = values.find(|other| *other != first).flatten();
    match (difference.subject, first, other) {
        (Subject::Count, ..) => "another number of requests".to_owned(),
        (Subject::Calls, ..) => "another number of calls".to_owned(),
        (Subject::Wait, ..) => "only some wait as long as `Retry-After` asks".to_owned(),
        (Subject::Ending, ..) => "an error against a success".to_owned(),
        (Subject::Signature, ..) if difference.path.ends_with("/signature") => {
            "only some have a signature that verifies".to_owned()
        }
        (Subject::Body, ..) if difference.path.ends_with(crate::observation::body::xml::ORDER) => {
            "the elements come in another order".to_owned()
        }
        (Subject::Url, ..) => "another URL".to_owned(),
        (_, Some(Json::Array(_)), Some(Json::Array(_))) => "lists of different lengths".to_owned(),
        (_, Some(first), Some(other)) if first.kind() == other.kind() => {
            let verdict = crate::judge::near_miss::differs(first, other);
            verdict.split_once(": ").map_or("another value", |(_, hint)| hint).to_owned()
        }
        _ => [first, other].map(|value| value.map_or("nothing", Json::kind)).join(" against "),
    }
}
