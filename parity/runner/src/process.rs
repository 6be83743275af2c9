//! A child process that cannot hang the command or outlive it.

use crate::child::{DRAIN, Group, Pipes, poll};
use parking_lot::Mutex;
use sdk_parity_core::limits::{BODY_BYTES, PROTOCOL_LINE_BYTES};
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const LOG_BYTES: usize = 4096;
/// A half that takes commands writes this on stderr at the end of an operation with secrets.
const END_OF_OUTPUT: &str = "\u{1e}end\n";

/// Dropping it kills the process, and every process that it started.
pub struct Process {
    child: Group,
    stdin: Option<Sender<Vec<u8>>>,
    lines: Receiver<Vec<u8>>,
    log: Arc<Mutex<Log>>,
    stderr_reader: JoinHandle<()>,
}

#[derive(Default)]
struct Log {
    end: VecDeque<u8>,
    /// All of it, while an operation's output is to be searched.
    captured: Option<Vec<u8>>,
}

pub enum Output {
    /// With its line ending, unless stdout closed or the line is past the limit.
    Line(Vec<u8>),
    Nothing,
    /// Its stdout has closed, or it has exited.
    Ended,
}

impl Process {
    pub fn spawn(command: Command) -> Result<Process, String> {
        let (child, Pipes { mut stdin, stdout, mut stderr }) = Group::spawn(command)?;
        // Each pipe has a thread, so that a process that stops reading or never stops writing blocks nothing.
        let (to_stdin, outgoing) = mpsc::channel::<Vec<u8>>();
        thread::spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(&line)));
        let (incoming, lines) = mpsc::sync_channel(64);
        thread::spawn(move || {
            let mut stdout = BufReader::with_capacity(1 << 16, stdout);
            loop {
                let mut line = Vec::new();
                let read = stdout.by_ref().take(PROTOCOL_LINE_BYTES as u64).read_until(b'\n', &mut line);
                if !read.is_ok_and(|count| count > 0) || incoming.send(line).is_err() {
                    return;
                }
            }
        });
        let log = Arc::new(Mutex::new(Log::default()));
        let stderr_log = log.clone();
        let stderr_reader = thread::spawn(move || {
            let mut piece = [0; 8192];
            while let Ok(count @ 1..) = stderr.read(&mut piece) {
                append(&stderr_log, &piece[..count]);
            }
        });
        Ok(Process { child, stdin: Some(to_stdin), lines, log, stderr_reader })
    }

    pub fn send(&self, line: Vec<u8>) {
        _ = self.stdin.as_ref().map(|stdin| stdin.send(line));
    }

    pub fn close_stdin(&mut self) {
        self.stdin = None;
    }

    pub fn listen(&self, limit: Duration) -> Output {
        match self.lines.recv_timeout(limit) {
            Ok(line) => Output::Line(line),
            Err(RecvTimeoutError::Timeout) if self.exit_status(Duration::ZERO).is_none() => Output::Nothing,
            // Something that it started may hold its stdout open.
            Err(RecvTimeoutError::Timeout) => {
                self.lines.recv_timeout(DRAIN).map_or(Output::Ended, Output::Line)
            }
            Err(RecvTimeoutError::Disconnected) => Output::Ended,
        }
    }

    pub fn exit_status(&self, limit: Duration) -> Option<ExitStatus> {
        self.child.exit_status(limit)
    }

    /// Adds what the process printed on stdout to its log.
    pub fn log(&self, printed: &[u8]) {
        append(&self.log, printed);
    }

    pub fn start_capture(&self) {
        self.log.lock().captured = Some(Vec::new());
    }

    /// All that it has printed since the start of the capture. None if that has no end within the limit.
    pub fn end_capture(&self) -> Option<String> {
        let text =
            || self.log.lock().captured.as_deref().map(|own| String::from_utf8_lossy(own).into_owned());
        let whole = poll(Duration::from_secs(2), || text().filter(|own| own.contains(END_OF_OUTPUT)));
        *self.log.lock() = Log::default();
        whole
    }

    /// Kills the process, and gives the end of what it printed.
    pub fn stop_and_read_log(self) -> String {
        self.child.kill();
        poll(DRAIN, || self.stderr_reader.is_finished().then_some(()));
        let log = &mut self.log.lock().end;
        // What was cut at its start may be a credential, which could no longer be masked.
        let find = |wanted: u8| log.iter().take(LOG_BYTES * 3 / 4).position(|byte| *byte == wanted);
        let start =
            if log.len() < LOG_BYTES { 0 } else { find(b'\n').or(find(b' ')).unwrap_or(LOG_BYTES / 2) };
        String::from_utf8_lossy(&log.make_contiguous()[start..]).trim().to_owned()
    }
}

fn append(log: &Mutex<Log>, bytes: &[u8]) {
    let Log { end: log, captured } = &mut *log.lock();
    captured.iter_mut().filter(|own| own.len() < BODY_BYTES).for_each(|own| own.extend(bytes));
    log.extend(&bytes[bytes.len().saturating_sub(LOG_BYTES)..]);
    let excess = log.len().saturating_sub(LOG_BYTES);
    log.drain(..excess);
}
