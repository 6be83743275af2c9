//! Child processes and scratch folders that do not outlive the command, on Ctrl-C or SIGTERM either.

use crate::hang_up;
use parking_lot::{Mutex, MutexGuard};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Once, Weak};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// How long the pipes of a process that has ended may take to run dry.
pub const DRAIN: Duration = Duration::from_millis(200);

type Child = Mutex<Box<dyn ChildWrapper>>;

/// What an interrupt must clear away.
struct Alive {
    children: Vec<Weak<Child>>,
    folders: Vec<Weak<TempDir>>,
}

static ALIVE: Mutex<Alive> = Mutex::new(Alive { children: Vec::new(), folders: Vec::new() });

fn alive() -> MutexGuard<'static, Alive> {
    static ON_INTERRUPT: Once = Once::new();
    ON_INTERRUPT.call_once(|| {
        let was_ignored = hang_up::is_ignored();
        _ = ctrlc::set_handler(|| {
            // The lock is held to the end, so that nothing is started meanwhile.
            let alive = ALIVE.lock();
            alive.children.iter().filter_map(Weak::upgrade).for_each(|child| kill(&child));
            for folder in alive.folders.iter().filter_map(Weak::upgrade) {
                _ = std::fs::remove_dir_all(folder.path());
            }
            std::process::exit(130);
        });
        if was_ignored {
            hang_up::ignore();
        }
    });
    let mut alive = ALIVE.lock();
    alive.children.retain(|child| child.strong_count() > 0);
    alive.folders.retain(|folder| folder.strong_count() > 0);
    alive
}

/// Never returns once one is being handled, so that a child which it has killed is not taken for a finding.
fn yield_to_an_interrupt() {
    drop(ALIVE.lock());
}

/// A process and every process that it starts. Dropping it kills them all.
pub struct Group(Arc<Child>);

pub struct Pipes {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
}

impl Group {
    pub fn spawn(mut command: Command) -> Result<(Group, Pipes), String> {
        let program = command.get_program().to_string_lossy().into_owned();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        hang_up::restore_in(&mut command);
        let mut wrapped = CommandWrap::from(command);
        #[cfg(unix)]
        wrapped.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        wrapped.wrap(process_wrap::std::JobObject);
        let mut alive = alive();
        let mut child = wrapped.spawn().map_err(|error| not_started(&program, &error))?;
        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let group = Group(Arc::new(Mutex::new(child)));
        alive.children.push(Arc::downgrade(&group.0));
        drop(alive);
        match pipes {
            (Some(stdin), Some(stdout), Some(stderr)) => Ok((group, Pipes { stdin, stdout, stderr })),
            _ => Err(format!("`{program}` has no pipes")),
        }
    }

    pub fn exit_status(&self, limit: Duration) -> Option<ExitStatus> {
        poll(limit, || self.0.lock().try_wait().ok().flatten()).inspect(|_| yield_to_an_interrupt())
    }

    /// Signals the first process alone, as a supervisor does.
    #[cfg(unix)]
    pub fn signal(&self, number: i32) -> io::Result<()> {
        self.0.lock().inner().signal(number)
    }

    pub fn kill(&self) {
        kill(&self.0);
        yield_to_an_interrupt();
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.kill();
    }
}

fn kill(child: &Child) {
    let mut child = child.lock();
    _ = child.start_kill();
    // A Windows job says only once that it has ended, and an earlier look may have taken that message.
    _ = if cfg!(windows) { child.inner_mut().wait() } else { child.wait() };
}

/// An empty folder, which is removed with all that it holds when this is dropped.
#[derive(Debug)]
pub struct Scratch(Arc<TempDir>);

impl Scratch {
    pub fn new() -> io::Result<Scratch> {
        Scratch::inside(&std::env::temp_dir())
    }

    pub fn inside(parent: &Path) -> io::Result<Scratch> {
        let mut alive = alive();
        let folder = Arc::new(tempfile::Builder::new().prefix("parity-").tempdir_in(parent)?);
        alive.folders.push(Arc::downgrade(&folder));
        Ok(Scratch(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

/// A command for the program of this name, as a shell with this `PATH`, or else with ours, would find it.
/// By itself Windows looks beside the running program first, which is the Python that a virtual environment
/// was made from, and knows no `npx.cmd`.
pub fn program(name: &str, path: Option<&String>) -> Command {
    let found = cfg!(windows).then(|| find(name, path)).flatten();
    Command::new(found.unwrap_or_else(|| name.into()))
}

pub fn find(name: &str, path: Option<&String>) -> Option<PathBuf> {
    which::which_in(name, path.map(Into::into).or_else(|| std::env::var_os("PATH")), ".").ok()
}

/// A command from its words. A program that is named by a path is looked for from `folder`.
pub fn command(words: &[String], folder: &Path, path: Option<&String>) -> Result<Command, String> {
    let (name, arguments) = words.split_first().ok_or("the command is empty")?;
    let mut command = if name.contains(std::path::is_separator) {
        let file = std::path::absolute(folder.join(name)).map_err(|error| format!("{name}: {error}"))?;
        file.to_str().map_or_else(|| Command::new(&file), |own| program(own, path))
    } else {
        program(name, path)
    };
    command.args(arguments);
    Ok(command)
}

/// Runs it to its end. Gives what it printed on stdout, or if it fails, on stderr.
pub fn output_of(command: Command) -> Result<Result<String, String>, String> {
    let (group, Pipes { stdin, stdout, stderr }) = Group::spawn(command)?;
    drop(stdin);
    let read = |mut pipe: Box<dyn io::Read + Send>| {
        let mut bytes = Vec::new();
        _ = pipe.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).trim().to_owned()
    };
    let mut printed = crate::side_by_side([Box::new(stdout) as _, Box::new(stderr) as _], read);
    let has_succeeded = group.exit_status(Duration::from_secs(60)).is_some_and(|own| own.success());
    Ok(if has_succeeded { Ok(printed.remove(0)) } else { Err(printed.remove(1)) })
}

pub fn not_started(program: &str, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => format!("`{program}` was not found: install it, or put it on PATH"),
        _ => format!("`{program}` cannot be started: {error}"),
    }
}

/// Checks at least once, and again until something is found or the limit is used up.
pub fn poll<T>(limit: Duration, mut check: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + limit;
    loop {
        let found = check();
        if found.is_some() || Instant::now() >= deadline {
            return found;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}
