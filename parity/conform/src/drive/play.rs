//! Plays the steps of one fixture, in order.

use super::server::Server;
use super::{Record, Target, capabilities, frames};
use crate::contract::{Action, Contract, Filter, Fixture, SCRATCH, Step, Values, Written};
use crate::wire::Channel;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::{Code, Mismatch};
use std::collections::HashSet;
use std::time::{Duration, Instant};

pub(super) struct Play<'a> {
    pub contract: &'a Contract,
    pub fixture: &'a Fixture,
    pub target: &'a Target,
    pub values: Values<'a>,
    pub record: &'a mut Record,
    /// The connections and held requests that are open.
    pub channels: Map<Channel>,
    /// None in a fixture that only runs generators.
    pub server: Option<&'a mut Server>,
    /// The lines of the log that a step has taken.
    logged: HashSet<usize>,
}

/// The step under way.
pub(super) struct Turn<'a> {
    pub written: &'a Written,
    pub step: &'a Step,
    pub limit: Duration,
    pub deadline: Instant,
}

impl Turn<'_> {
    pub fn at(&self, part: &str) -> String {
        format!("{}/{part}", self.written.path)
    }

    pub fn timeout(&self, part: &str, what: &str, expected: Option<Json>) -> Mismatch {
        let message = format!("{what} within {} ms", self.limit.as_millis());
        Mismatch::new(Code::Timeout, self.at(part), message).between(expected, None)
    }
}

impl<'a> Play<'a> {
    pub fn new(
        contract: &'a Contract,
        fixture: &'a Fixture,
        target: &'a Target,
        server: Option<&'a mut Server>,
        record: &'a mut Record,
    ) -> Play<'a> {
        let mut values = target.values(contract, fixture);
        values.variables().insert(SCRATCH.to_owned(), SCRATCH.into());
        values.variables().extend(server.iter().flat_map(|server| server.captured.clone()));
        Play {
            contract,
            fixture,
            target,
            values,
            record,
            channels: Map::default(),
            server,
            logged: HashSet::new(),
        }
    }

    pub fn all_steps(mut self) {
        for written in &self.fixture.steps {
            self.record.line = Some(self.contract.source.line(written.offset));
            match Step::read(&written.json, &self.values) {
                Ok(step) => self.step(written, &step),
                Err(problem) => {
                    let message = format!("this step cannot be played: {}", problem.message);
                    self.record.report(Mismatch::new(Code::Crash, &written.path, message));
                }
            }
            if self.record.has_fault() {
                break;
            }
        }
        self.record.line = None;
        if !self.record.has_fault() {
            for (name, channel) in &mut self.channels {
                frames::report_unread(self.contract, name, channel.leftovers(), self.record);
            }
        }
        if let Some(server) = self.server {
            server.log_start = server.log.count();
            // Two targets never have the same folder, and so `--diff` must not see it.
            let scratch = server.workspace.scratch.path().to_string_lossy();
            self.record.seen.for_each_string(&mut |text| *text = text.replace(&*scratch, "{scratch}"));
        }
    }

    fn step(&mut self, written: &Written, step: &Step) {
        let starting = self.server.as_ref().and_then(|server| server.time_to_start()).unwrap_or_default();
        let usual = Duration::from_millis(self.fixture.timeout_ms).max(starting);
        let limit = step.timeout_ms.map_or(usual, Duration::from_millis);
        let turn = &Turn { written, step, limit, deadline: Instant::now() + limit };
        match &step.action {
            Action::Request { request, response, held } => {
                self.request(turn, request, response.as_ref(), *held)
            }
            Action::Response(response) => self.held_response(turn, response),
            Action::Connect { connect, response } => self.connect(turn, connect, response.as_ref()),
            Action::Send(frame) => self.send(turn, frame),
            Action::Receive { expected, of } => self.receive(turn, expected, of.as_ref()),
            Action::Silence { length, of } => self.silence(turn, *length, of.as_ref()),
            Action::Drop => self.drop_channel(turn),
            Action::Closed(expected) => self.closed(turn, expected),
            Action::Signal(name) => {
                if let Err(why) = self.server().signal(name) {
                    self.record.report(Mismatch::new(Code::Crash, turn.at("signal"), why));
                }
            }
            Action::Exit(expected) => match self.server().await_exit(limit) {
                Some(ending) => self.judge(Code::Exit, &turn.at("exit"), expected, Some(ending)),
                None => self.record.report(turn.timeout("exit", "it did not end", Some(expected.to_json()))),
            },
            Action::Log(filter) => self.log(turn, filter),
            Action::NoLog(filter) => {
                let (line, variables) =
                    (self.record.line.unwrap_or_default(), self.values.variables().clone());
                self.record.forbidden.push((turn.at("no_log"), line, filter.clone(), variables));
            }
            Action::File { path, mode, content } => self.file(turn, path, *mode, content.as_ref()),
            Action::Generate { content, .. } => self.generate(turn, content.as_ref()),
        }
    }

    pub fn server(&mut self) -> &mut Server {
        self.server.as_deref_mut().expect("a fixture with this step has a process")
    }

    /// Notes a value for `--diff`, and compares it.
    pub fn judge(&mut self, code: Code, path: &str, expected: &Pattern, actual: Option<Json>) {
        self.compare(code, path, expected, actual.as_ref());
        actual.into_iter().for_each(|actual| self.record.see(path, actual));
    }

    pub fn compare(&mut self, code: Code, path: &str, expected: &Pattern, actual: Option<&Json>) {
        let (mut has_captures, mut is_pinned) = (false, false);
        expected.walk(&mut |inner| {
            has_captures |= matches!(inner, Pattern::Capture(_));
            is_pinned |= matches!(inner, Pattern::ByHalf(_));
        });
        self.record.pinned.extend(is_pinned.then(|| (path.to_owned(), expected.clone())));
        // A first reading binds the captures, so that a `$$ref` may stand before its `$$capture`.
        if has_captures {
            Comparison::binding(&self.target.name, self.values.variables())
                .check(code, path, expected, actual);
        }
        let mut comparison = Comparison::new(&self.target.name, self.values.variables());
        comparison.check(code, path, expected, actual);
        comparison.into_mismatches().into_iter().for_each(|mismatch| self.record.report(mismatch));
    }

    /// The schema that the step names. Only what comes over the wire falls back on the fixture's.
    pub fn schema_of(&self, step: &Step) -> Option<String> {
        let inherits = matches!(step.verb, "request" | "response" | "receive");
        step.schema.clone().unwrap_or_else(|| self.fixture.schema.clone().filter(|_| inherits))
    }

    pub fn validate(&mut self, turn: &Turn, path: &str, answer: &Json) {
        let Some(name) = self.schema_of(turn.step) else { return };
        for mismatch in self.contract.schemas[&name].mismatches(&name, path, answer) {
            self.record.report(mismatch);
        }
    }

    pub fn cross_check(&mut self, turn: &Turn, path: &str, answer: &Json) {
        let Some(announces) = &turn.step.announces else { return };
        for mismatch in capabilities::cross_check(self.contract, self.target, announces, path, answer) {
            self.record.report(mismatch);
        }
    }

    fn log(&mut self, turn: &Turn, filter: &Filter) {
        let (Some(server), variables) = (&self.server, self.values.variables()) else { return };
        let is_wanted = |index, line: &_| filter.fits(line, variables) && self.logged.insert(index);
        let found = server.search(&server.log, server.log_start, turn.limit, is_wanted);
        let path = turn.at("log");
        // The line itself has times and such in it, so targets are compared on whether there is one.
        self.record.see(&path, found.is_some().into());
        let Some(line) = found else {
            let message = server.log.overflow().unwrap_or_else(|| "no line of the log fits".to_owned());
            let mismatch = Mismatch::new(Code::Log, path, message);
            return self.record.report(mismatch.between(Some(filter.pattern.to_json()), None));
        };
        filter.bind(&line, self.values.variables());
        self.validate(turn, &path, &line.value());
        self.cross_check(turn, &path, &line.value());
    }
}
