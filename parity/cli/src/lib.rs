//! The `parity` command: it launches halves, and prints reports. The binary, the wheel and the npm
//! package all enter through [`main`].

mod arguments;
mod commands;
mod config;
mod gate;
mod output;
mod percentage;
mod project;
mod render;
mod reports;
mod service;
mod watch;

use clap::{CommandFactory, Parser};
use sdk_parity_core::source::LoadError;
use sdk_parity_runner::STACK_BYTES;
use std::ffi::OsString;
use std::fmt;

/// Whether everything held (exit 0) or there is a finding (exit 1).
type Finished = Result<bool, Unusable>;

/// The fixtures, the configuration or the arguments cannot be used (exit 2).
#[derive(Debug)]
struct Unusable(String);

/// Runs the command with these arguments, the program's name left out, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words: Vec<OsString> = std::iter::once("parity".into()).chain(arguments).collect();
    let parsed = match arguments::Parity::try_parse_from(&words) {
        Ok(parsed) => parsed,
        Err(error) => {
            _ = error.print();
            if !error.use_stderr() {
                return 0;
            }
            let parity = arguments::Parity::command();
            let command = words.get(1).and_then(|name| parity.find_subcommand(name));
            if command.is_some_and(|command| command.get_arguments().any(|flag| flag.get_id() == "output")) {
                reports::clear_after_bad_arguments(&words[2..]);
            }
            return 2;
        }
    };
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || parsed.command.execute());
    let finished = match thread {
        Ok(thread) => thread
            .join()
            .unwrap_or_else(|_| Err(Unusable::new("this is a bug in sdk-parity; please report it"))),
        Err(error) => Err(Unusable::new(format!("cannot start a thread: {error}"))),
    };
    match finished {
        Ok(held) => u8::from(!held),
        Err(unusable) => {
            output::note(&format!("error: {unusable}"));
            2
        }
    }
}

/// For Node, which resets the signal that `nohup` ignores. What is left to see of `nohup` is that no
/// standard stream is a terminal.
pub fn ignore_hang_up_without_a_terminal() {
    use std::io::{IsTerminal, stderr, stdin, stdout};
    if !(stdin().is_terminal() || stdout().is_terminal() || stderr().is_terminal()) {
        sdk_parity_runner::hang_up::ignore();
    }
}

impl Unusable {
    fn new(message: impl AsRef<str>) -> Unusable {
        Unusable(sdk_parity_core::text::printable(message.as_ref()).into_owned())
    }

    fn help(self, help: Option<impl AsRef<str>>) -> Unusable {
        match help {
            Some(help) => Unusable(format!("{self}\n  help: {}", Unusable::new(help))),
            None => self,
        }
    }
}

impl From<LoadError> for Unusable {
    fn from(error: LoadError) -> Unusable {
        Unusable(error.to_string())
    }
}

impl fmt::Display for Unusable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
