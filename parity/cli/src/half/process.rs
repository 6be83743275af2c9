//! A child process that cannot hang the command or outlive it.

use parking_lot::Mutex;
use process_wrap::std::{ChildWrapper, CommandWrap};
use sdk_parity_core::limits::PROTOCOL_LINE_BYTES;
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Once, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

const LOG_BYTES: usize = 4096;
/// How long the pipes of a process that has ended may take to run dry.
const DRAIN: Duration = Duration::from_millis(200);

type Child = Mutex<Box<dyn ChildWrapper>>;

static CHILDREN: Mutex<Vec<Weak<Child>>> = Mutex::new(Vec::new());

/// Dropping it kills the process, and every process that it started.
pub struct Process {
    child: Arc<Child>,
    stdin: Option<Sender<Vec<u8>>>,
    lines: Receiver<Vec<u8>>,
    log: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

pub enum Heard {
    /// With its line ending, unless stdout closed or the line is past the limit.
    Line(Vec<u8>),
    Nothing,
    /// Its stdout has closed, or it has exited.
    Ended,
}

pub fn not_started(program: &str, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => format!("`{program}` was not found: install it, or put it on PATH"),
        _ => format!("`{program}` cannot be started: {error}"),
    }
}

/// Starts a command as the leader of a group that Ctrl-C and SIGTERM will kill.
fn spawn_group(command: Command) -> io::Result<Arc<Child>> {
    static ON_INTERRUPT: Once = Once::new();
    ON_INTERRUPT.call_once(|| {
        _ = ctrlc::set_handler(|| {
            // The lock is held to the end, so that no half is restarted meanwhile.
            let children = CHILDREN.lock();
            children.iter().filter_map(Weak::upgrade).for_each(|child| kill(&child));
            std::process::exit(130);
        });
    });
    let mut wrapped = CommandWrap::from(command);
    #[cfg(unix)]
    wrapped.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    wrapped.wrap(process_wrap::std::JobObject);
    let mut children = CHILDREN.lock();
    let child = Arc::new(Mutex::new(wrapped.spawn()?));
    children.retain(|child| child.strong_count() > 0);
    children.push(Arc::downgrade(&child));
    Ok(child)
}

fn kill(child: &Child) {
    let mut child = child.lock();
    _ = child.start_kill();
    _ = child.wait();
}

impl Process {
    pub fn spawn(mut command: Command) -> Result<Process, String> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = spawn_group(command).map_err(|error| not_started(&program, &error))?;
        let pipes = {
            let mut child = child.lock();
            (child.stdin().take(), child.stdout().take(), child.stderr().take())
        };
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) = pipes else {
            return Err(format!("`{program}` has no pipes"));
        };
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
        let log = Arc::new(Mutex::new(VecDeque::new()));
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

    pub fn listen(&self, patience: Duration) -> Heard {
        match self.lines.recv_timeout(patience) {
            Ok(line) => Heard::Line(line),
            Err(RecvTimeoutError::Timeout) if self.exit_status(Duration::ZERO).is_none() => Heard::Nothing,
            // Something that it started may hold its stdout open.
            Err(RecvTimeoutError::Timeout) => {
                self.lines.recv_timeout(DRAIN).map_or(Heard::Ended, Heard::Line)
            }
            Err(RecvTimeoutError::Disconnected) => Heard::Ended,
        }
    }

    pub fn exit_status(&self, patience: Duration) -> Option<ExitStatus> {
        poll(patience, || self.child.lock().try_wait().ok().flatten())
    }

    /// Adds what the process printed on stdout to its log.
    pub fn log(&self, printed: &[u8]) {
        append(&self.log, printed);
    }

    /// Kills the process, and gives the end of what it printed.
    pub fn last_words(self) -> String {
        kill(&self.child);
        poll(DRAIN, || self.stderr_reader.is_finished().then_some(()));
        String::from_utf8_lossy(self.log.lock().make_contiguous()).trim().to_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill(&self.child);
    }
}

fn append(log: &Mutex<VecDeque<u8>>, bytes: &[u8]) {
    let mut log = log.lock();
    log.extend(&bytes[bytes.len().saturating_sub(LOG_BYTES)..]);
    let excess = log.len().saturating_sub(LOG_BYTES);
    log.drain(..excess);
}

fn poll<T>(patience: Duration, mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + patience;
    loop {
        let found = check();
        if found.is_some() || Instant::now() >= deadline {
            return found;
        }
        thread::sleep(Duration::from_millis(2));
    }
}
