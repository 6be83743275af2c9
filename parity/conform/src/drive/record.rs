//! What one target did in one fixture, and where that was not what the fixture expects.

use super::Target;
use super::target::Failed;
use crate::contract::{Filter, Fixture};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::mask::Mask;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_core::text::shorten;
use std::sync::Arc;

const SHOWN_WIDTH: usize = 4000;

#[derive(Clone)]
pub struct Record {
    /// Before `known`, and with credentials masked.
    pub mismatches: Vec<Mismatch>,
    /// The answers, each at the path that a mismatch in it would have.
    pub seen: Json,
    /// The expected values that hold a `$$by_half`, by path.
    pub pinned: Vec<(String, Pattern)>,
    /// The text of each generated file, with its step's path and line.
    pub generated: Vec<(String, usize, String)>,
    pub mask: Arc<Mask>,
    /// Each `no_log`, with its step's path and line, and the captures at that step.
    pub(super) forbidden: Vec<(String, usize, Filter, Object)>,
    /// Where the step under way is written.
    pub(super) line: Option<usize>,
    has_log: bool,
}

impl Record {
    pub(super) fn new(fixture: &Fixture, target: &Target) -> Record {
        let env = Json::object(target.env.iter().map(|(name, value)| (name, value.as_str().into())));
        let passed = target.pass_env.iter().filter_map(|name| Some((name, std::env::var(name).ok()?.into())));
        let declared = fixture.start.get("env").cloned().unwrap_or_default();
        let sources = [fixture.config.clone(), declared, env, Json::object(passed)];
        let sources = Json::object(sources.into_iter().enumerate().map(|(at, own)| (at.to_string(), own)));
        Record {
            mismatches: Vec::new(),
            seen: Json::Object(Object::default()),
            pinned: Vec::new(),
            generated: Vec::new(),
            mask: Arc::new(Mask::of(&sources)),
            forbidden: Vec::new(),
            line: None,
            has_log: false,
        }
    }

    /// Whether something went wrong that `known` cannot excuse, and after which no step makes sense.
    pub fn has_fault(&self) -> bool {
        self.fault().is_some()
    }

    pub fn fault(&self) -> Option<&Mismatch> {
        self.mismatches
            .iter()
            .find(|each| matches!(each.code, Code::Crash | Code::Timeout | Code::EscapedRequest))
    }

    pub(super) fn report(&mut self, mut mismatch: Mismatch) {
        self.mask.mismatch(&mut mismatch);
        self.mismatches.push(Mismatch { line: self.line, ..mismatch });
    }

    pub(super) fn fail(&mut self, path: &str, what: &str, failed: Failed) {
        let code = if failed.timed_out { Code::Timeout } else { Code::Crash };
        self.report(Mismatch::new(code, path, format!("{what}: {}", failed.why)));
        self.attach_log(&failed.log);
    }

    pub(super) fn see(&mut self, path: &str, value: Json) {
        let mut place = &mut self.seen;
        for step in pointer::steps(path) {
            let Json::Object(entries) = place else { return };
            place = entries.entry(step).or_insert_with(|| Json::Object(Object::default()));
        }
        *place = value;
    }

    /// Shows the whole of what was expected and what came, beside the first mismatch since `from`.
    pub(super) fn show_whole(&mut self, from: usize, expected: Option<Json>, actual: Json) {
        let Some(first) = self.mismatches.get_mut(from) else { return };
        let line = |(label, mut value): (&str, Json)| {
            self.mask.value_at("", &mut value);
            let is_shown = [first.expected(), first.actual()].contains(&Some(&value));
            (!is_shown).then(|| format!("{label} {}", shorten(&value.to_string(), SHOWN_WIDTH)))
        };
        let wholes = expected.map(|expected| ("the step expects", expected)).into_iter();
        let lines: Vec<String> = wholes.chain([("the target sent ", actual)]).filter_map(line).collect();
        first.detail = Some(lines.join("\n")).filter(|detail| !detail.is_empty());
    }

    /// Puts the end of the target's stderr under the last mismatch, once.
    pub(super) fn attach_log(&mut self, tail: &str) {
        let Some(last) = self.mismatches.last_mut().filter(|_| !self.has_log && !tail.is_empty()) else {
            return;
        };
        let mut lines = Vec::from_iter(last.detail.take());
        lines.push("the end of its stderr:".to_owned());
        lines.extend(tail.lines().map(|line| {
            let mut line = match Json::parse(line) {
                Ok(mut logged) => {
                    self.mask.value_at("", &mut logged);
                    logged.to_string()
                }
                Err(_) => line.to_owned(),
            };
            self.mask.text(&mut line);
            shorten(&line, SHOWN_WIDTH / 2).into_owned()
        }));
        (last.detail, self.has_log) = (Some(lines.join("\n")), true);
    }
}
