//! A target's process, from its start to its end.

use super::target::{self, Failed, Workspace, drain, ending, tail};
use super::{Record, Target, frames};
use crate::contract::{Contract, Fixture, Ready, Stop, Values};
use crate::wire::{Address, Channel, Frame, Lines, Link, Stdio};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_runner::child::{DRAIN, Group, Pipes, poll};
use std::time::Duration;

const START: &str = "/start";
const STOP: &str = "/stop";

pub(super) struct Server {
    // Before the workspace, so that it is killed before its folder is removed.
    group: Group,
    pub workspace: Workspace,
    pub stdio: Channel,
    pub log: Lines,
    stdout: Lines,
    pub address: Option<Address>,
    /// The scratch folder, and what the line of readiness captured.
    pub captured: Object,
    /// The lines of the log that belong to earlier fixtures.
    pub log_start: usize,
    /// The endings that follow from what we did to it. While there is none, it must keep running.
    obedient: Vec<Json>,
    /// Whether its ending has been judged, or is of our own making.
    is_settled: bool,
}

impl Server {
    /// Gives none if no step can be played, and then the record says why.
    pub fn start(
        contract: &Contract,
        fixture: &Fixture,
        target: &Target,
        record: &mut Record,
    ) -> Option<Server> {
        let mut values = target.values(contract, fixture);
        let spawned = Server::spawn(fixture, target, &mut values);
        let mut server =
            spawned.map_err(|failed| record.fail(START, "the target did not start", failed)).ok()?;
        if let Err(mismatch) = server.await_ready(&mut values) {
            record.see(START, mismatch.message.as_str().into());
            record.report(*mismatch);
            server.kill();
            record.attach_log(&server.log_tail());
            return None;
        }
        server.captured = std::mem::take(values.variables());
        server.captured.retain(|name, value| fixture.config.get(name) != Some(value));
        Some(server)
    }

    fn spawn(fixture: &Fixture, target: &Target, values: &mut Values) -> Result<Server, Failed> {
        let workspace = target.workspace(fixture, values)?;
        let start = &workspace.start;
        if let Some(args) = &start.prepare {
            let prepared = target.complete(&workspace, args, start.timeout);
            prepared.map_err(|failed| Failed { why: format!("in `prepare`, {}", failed.why), ..failed })?;
        }
        let (group, Pipes { stdin, stdout: printed, stderr }) = target.spawn(&workspace, &start.args)?;
        let (log, stdout) = (Lines::default(), Lines::default());
        log.follow(stderr);
        let is_ready_on_stdout = start.ready.as_ref().is_some_and(|ready| ready.on_stdout);
        match start.stdout_is_log {
            true => stdout.follow_into(printed, Some(&log)),
            false => stdout.follow(printed),
        }
        let frames = if start.stdout_is_log { Lines::default() } else { stdout.clone() };
        let taken = usize::from(is_ready_on_stdout && !start.refused);
        Ok(Server {
            group,
            workspace,
            stdio: Channel::new(Link::Stdio(Stdio::new(stdin, frames, taken))),
            log,
            stdout,
            address: None,
            captured: Object::default(),
            log_start: 0,
            obedient: Vec::new(),
            is_settled: false,
        })
    }

    fn await_ready(&mut self, values: &mut Values) -> Result<(), Box<Mismatch>> {
        let start = &self.workspace.start;
        let Some(ready) = &start.ready else { return Ok(()) };
        let wrong = |code, message: &str, line: Option<&Frame>| {
            let (expected, actual) = (ready.filter.pattern.to_json(), line.map(Frame::value));
            Err(Box::new(Mismatch::new(code, START, message).between(Some(expected), actual)))
        };
        let line = self.first_word(ready, values);
        let fits = line.as_ref().is_some_and(|line| ready.filter.fits(line, values.variables()));
        match (&line, self.group.exit_status(Duration::ZERO)) {
            (Some(line), _) if start.refused && fits => {
                let message = "the target got ready, and should have refused to start";
                Err(Box::new(Mismatch::new(Code::Exit, START, message).between(None, Some(line.value()))))
            }
            (Some(_), _) | (_, Some(_)) if start.refused => Ok(()),
            (Some(line), _) if fits => {
                ready.filter.bind(line, values.variables());
                let address = ready.address(values);
                self.address = address.map_err(|why| Mismatch::new(Code::EscapedRequest, START, why))?;
                Ok(())
            }
            (Some(line), _) => {
                wrong(Code::Crash, "the first line on stdout does not say that it is ready", Some(line))
            }
            (None, Some(status)) => wrong(
                Code::Crash,
                &format!("the target ended with {} before it was ready", ending(status)),
                None,
            ),
            (None, None) => {
                let what = if start.refused { "neither ready nor gone" } else { "not ready" };
                wrong(
                    Code::Timeout,
                    &format!("the target was {what} within {} ms", start.timeout.as_millis()),
                    None,
                )
            }
        }
    }

    /// The first line of stdout, or where other lines are only a log, the first that fits.
    fn first_word(&self, ready: &Ready, values: &mut Values) -> Option<Frame> {
        let lines = if ready.on_stdout { &self.stdout } else { &self.log };
        let takes_any = ready.on_stdout && !self.workspace.start.stdout_is_log;
        self.search(lines, 0, self.workspace.start.timeout, |_, line| {
            takes_any || ready.filter.fits(line, values.variables())
        })
    }

    /// Waits for a line, from the one numbered `from`, until the time is up or the process has ended.
    pub fn search(
        &self,
        lines: &Lines,
        mut from: usize,
        limit: Duration,
        mut is_wanted: impl FnMut(usize, &Frame) -> bool,
    ) -> Option<Frame> {
        let found = poll(limit, || {
            let is_gone = self.group.exit_status(Duration::ZERO).is_some();
            if is_gone {
                self.group.kill();
                drain(&[lines]);
            }
            let unseen = std::mem::replace(&mut from, lines.count())..from;
            let mut unseen = unseen.filter_map(|index| Some((index, Frame::logged(&lines.get(index)?))));
            let line = unseen.find(|(index, line)| is_wanted(*index, line)).map(|(_, line)| line);
            (is_gone || line.is_some()).then_some(line)
        });
        found.flatten()
    }

    /// A process with no line of readiness may still be starting until its first line on stdout.
    pub fn time_to_start(&self) -> Option<Duration> {
        (self.workspace.start.ready.is_none() && self.stdout.count() == 0)
            .then_some(self.workspace.start.timeout)
    }

    pub fn signal(&mut self, name: &str) -> Result<(), String> {
        let is_stop = matches!(self.workspace.start.stop, Stop::Signal(stop) if stop == name);
        if let Some(status) = self.group.exit_status(Duration::ZERO) {
            return Err(format!("the target had already ended, with {}", ending(status)));
        }
        let endings = target::signal(&self.group, name)?;
        // The others ask a process to reload or to report, and it must live through them.
        if matches!(name, "SIGTERM" | "SIGINT" | "SIGQUIT" | "SIGKILL") || is_stop {
            self.obedient.extend(endings.into_iter().chain([0.into()]));
        }
        Ok(())
    }

    pub fn close_stdin(&mut self) {
        self.stdio.close_stdin();
        self.obedient.push(0.into());
    }

    /// Waits for the ending, which the caller then judges.
    pub fn await_exit(&mut self, limit: Duration) -> Option<Json> {
        let status = self.group.exit_status(limit)?;
        self.kill();
        Some(ending(status))
    }

    pub fn kill(&mut self) {
        self.group.kill();
        self.is_settled = true;
        drain(&[&self.log, &self.stdout]);
    }

    /// Reports a process that has ended though nothing asked it to.
    pub fn check_alive(&mut self, record: &mut Record) {
        // A connection breaks a moment before its process can be seen to have gone.
        let patience = if record.mismatches.is_empty() { Duration::ZERO } else { DRAIN };
        if !self.is_settled
            && self.obedient.is_empty()
            && let Some(ending) = self.await_exit(patience)
        {
            record.report(Mismatch::new(
                Code::Crash,
                STOP,
                format!("the target ended by itself, with {ending}"),
            ));
        }
    }

    /// Reports the lines on stdout that no step has received.
    pub fn check_stdout(&mut self, contract: &Contract, record: &mut Record) {
        frames::report_unread(contract, crate::contract::STDIO, self.stdio.leftovers(), record);
    }

    /// Shuts the process down as the fixture says, and judges how it goes.
    pub fn stop(&mut self, contract: &Contract, record: &mut Record) {
        let was_cut_short = record.has_fault();
        self.check_alive(record);
        if !self.is_settled && !was_cut_short {
            self.ask_to_stop(record);
        }
        self.kill();
        if !was_cut_short {
            self.check_stdout(contract, record);
        }
    }

    fn ask_to_stop(&mut self, record: &mut Record) {
        let limit = self.workspace.start.timeout;
        let how = match self.workspace.start.stop {
            Stop::Kill => return,
            Stop::Stdin => {
                self.close_stdin();
                "its stdin had closed"
            }
            Stop::Signal(name) => {
                // It may be on its way out already, if a step has asked it to go.
                _ = self.signal(name);
                name
            }
        };
        match self.await_exit(limit) {
            Some(ending) if self.obedient.contains(&ending) => {}
            Some(ending) => {
                let mismatch = Mismatch::new(Code::Exit, STOP, format!("it did not end cleanly after {how}"));
                record.see(STOP, ending.clone());
                record.report(mismatch.between(Some(0.into()), Some(ending)));
            }
            None => {
                let message = format!("it was still running {} ms after {how}", limit.as_millis());
                record.report(Mismatch::new(Code::Timeout, STOP, message));
            }
        }
    }

    /// Holds the whole log against each `no_log`, now that nothing can be added to it.
    pub fn conclude(&self, record: &mut Record) {
        for (path, line, filter, mut variables) in std::mem::take(&mut record.forbidden) {
            record.line = Some(line);
            let found =
                self.search(&self.log, 0, Duration::ZERO, |_, line| filter.may_fit(line, &mut variables));
            if let Some(found) = found.as_ref().map(Frame::value) {
                let message = format!("a line fits {}, and none may", filter.pattern.to_json());
                record.see(&path, true.into());
                record.report(Mismatch::new(Code::Log, path, message).between(None, Some(found)));
            } else if let Some(why) = self.log.overflow() {
                record.report(Mismatch::new(Code::Crash, path, why));
            }
        }
        record.attach_log(&self.log_tail());
    }

    pub fn log_tail(&self) -> String {
        tail(&self.log)
    }
}
