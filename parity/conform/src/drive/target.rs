//! One implementation of the service, and the clean surroundings that its command is run in.

use crate::contract::{Contract, Fixture, SCRATCH, Start, Values};
use crate::wire::Lines;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_runner::child::{DRAIN, Group, Pipes, Scratch, poll};
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// Without these a program cannot be found, or on Windows cannot open a socket.
const INHERITED: &[&str] = if cfg!(windows) { &["PATH", "PATHEXT", "SystemRoot"] } else { &["PATH"] };
/// These name the scratch folder, so that a target leaves nothing in the user's own.
const REDIRECTED: &[&str] = if cfg!(windows) {
    &["PARITY_SCRATCH", "HOME", "USERPROFILE", "TEMP", "TMP"]
} else {
    &["PARITY_SCRATCH", "HOME", "TMPDIR"]
};
const TAIL_LINES: usize = 15;

#[derive(Clone, Debug, Default)]
pub struct Target {
    pub name: String,
    pub command: Vec<String>,
    /// Where it runs; empty for the current folder.
    pub folder: PathBuf,
    pub env: Map<String>,
    /// Variables that it gets from our own environment.
    pub pass_env: Vec<String>,
    /// Capabilities that it lacks, each with its reason.
    pub unsupported: Map<String>,
}

/// A fresh scratch folder with the fixture's files, and the start that goes with it.
pub(super) struct Workspace {
    pub scratch: Scratch,
    pub start: Start,
}

/// Why a run of the command gave nothing to judge.
pub(super) struct Failed {
    pub timed_out: bool,
    pub why: String,
    pub log: String,
}

impl From<String> for Failed {
    fn from(why: String) -> Failed {
        Failed { timed_out: false, why, log: String::new() }
    }
}

impl Target {
    /// A capability that the fixture requires and this target lacks, with the reason.
    pub fn lacks(&self, fixture: &Fixture) -> Option<String> {
        let (name, reason) = self.unsupported.iter().find(|(name, _)| fixture.requires.contains(name))?;
        Some(format!("{name}: {reason}"))
    }

    pub(super) fn values<'a>(&'a self, contract: &'a Contract, fixture: &Fixture) -> Values<'a> {
        Values::new(Some(&self.name), &contract.header_sets, &fixture.config)
    }

    /// Sets a workspace, and puts its path among the values.
    pub(super) fn workspace(&self, fixture: &Fixture, values: &mut Values) -> Result<Workspace, String> {
        let scratch = Scratch::new().map_err(|error| format!("cannot make a scratch folder: {error}"))?;
        values.variables().insert(SCRATCH.to_owned(), scratch.path().to_string_lossy().into_owned().into());
        let start = Start::read(&fixture.start, values).map_err(|problem| problem.message)?;
        for (name, content) in &start.files {
            let path = scratch.path().join(name);
            let written = std::fs::create_dir_all(path.parent().unwrap_or(scratch.path()))
                .and_then(|()| std::fs::write(&path, content));
            written.map_err(|error| format!("cannot write the scratch file {}: {error}", name.display()))?;
        }
        Ok(Workspace { scratch, start })
    }

    pub(super) fn spawn(&self, workspace: &Workspace, args: &[String]) -> Result<(Group, Pipes), String> {
        let mut command =
            sdk_parity_runner::child::command(&self.command, &self.folder, self.env.get("PATH"))?;
        if !self.folder.as_os_str().is_empty() {
            command.current_dir(&self.folder);
        }
        let inherited = INHERITED.iter().copied().chain(self.pass_env.iter().map(String::as_str));
        command
            .args(args)
            .env_clear()
            .envs(REDIRECTED.iter().map(|name| (name, workspace.scratch.path())))
            .envs(inherited.filter_map(|name| Some((name, std::env::var_os(name)?))))
            .envs(&self.env)
            .envs(&workspace.start.env);
        Group::spawn(command)
    }

    /// Runs the command to a successful end, and gives its stdout.
    pub(super) fn complete(
        &self,
        workspace: &Workspace,
        args: &[String],
        limit: Duration,
    ) -> Result<Vec<u8>, Failed> {
        let (group, Pipes { stdin, stdout, stderr }) = self.spawn(workspace, args)?;
        drop(stdin);
        let (printed, log) = (Lines::default(), Lines::default());
        printed.follow(stdout);
        log.follow(stderr);
        let status = group.exit_status(limit);
        group.kill();
        drain(&[&printed, &log]);
        let why = match (status, printed.overflow()) {
            (Some(status), None) if status.success() => return Ok(printed.all_bytes()),
            (_, Some(why)) => why,
            (Some(status), _) => format!("it ended with {}", ending(status)),
            (None, _) => format!("it did not end within {} ms", limit.as_millis()),
        };
        Err(Failed { timed_out: status.is_none(), why, log: tail(&log) })
    }
}

/// Waits for the last lines of processes that have been killed. Only one that left the group can keep a
/// pipe open, so the patience is seldom used, and is long enough for a busy machine.
pub(super) fn drain(pipes: &[&Lines]) {
    poll(10 * DRAIN, || pipes.iter().all(|lines| lines.has_ended()).then_some(()));
}

pub(super) fn tail(log: &Lines) -> String {
    let lines = (log.count().saturating_sub(TAIL_LINES)..log.count()).filter_map(|index| log.get(index));
    lines.map(|line| String::from_utf8_lossy(&line).trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

/// The exit code, or the name of the signal that ended the process.
pub(super) fn ending(status: ExitStatus) -> Json {
    #[cfg(unix)]
    if let Some(number) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let known = SIGNALS.iter().find(|(_, own)| *own == number);
        return known.map_or_else(|| format!("signal {number}").into(), |(name, _)| (*name).into());
    }
    (status.code().unwrap_or_default().cast_unsigned() as usize).into()
}

#[cfg(unix)]
const SIGNALS: [(&str, i32); 10] = [
    ("SIGTERM", libc::SIGTERM),
    ("SIGINT", libc::SIGINT),
    ("SIGHUP", libc::SIGHUP),
    ("SIGQUIT", libc::SIGQUIT),
    ("SIGUSR1", libc::SIGUSR1),
    ("SIGUSR2", libc::SIGUSR2),
    ("SIGKILL", libc::SIGKILL),
    ("SIGABRT", libc::SIGABRT),
    ("SIGSEGV", libc::SIGSEGV),
    ("SIGPIPE", libc::SIGPIPE),
];

/// Sends a signal, and gives the endings that obey it: the signal, and the code that a shell makes of it.
#[cfg(unix)]
pub(super) fn signal(group: &Group, name: &str) -> Result<Vec<Json>, String> {
    let (_, number) = SIGNALS.iter().find(|(own, _)| *own == name).ok_or("there is no such signal")?;
    group.signal(*number).map_err(|error| format!("cannot send {name}: {error}"))?;
    Ok(vec![name.into(), (128 + *number as usize).into()])
}

#[cfg(not(unix))]
pub(super) fn signal(_: &Group, name: &str) -> Result<Vec<Json>, String> {
    Err(format!("{name} needs a Unix system"))
}
