//! The `parity` command: it launches halves, and prints reports. The binary, the wheel and the npm
//! package all enter through [`main`].

mod arguments;
mod audit;
mod commands;
mod config;
mod explore;
mod gate;
mod half;
mod output;
mod project;
mod render;
mod service;
mod watch;

use clap::Parser;
use sdk_parity_core::source::LoadError;
use std::ffi::OsString;
use std::fmt;

/// Values are walked recursively, and may be nested as deep as the limit.
const STACK_BYTES: usize = 16 << 20;

/// Whether everything held (exit 0) or there is a finding (exit 1).
type Finished = Result<bool, Unusable>;

/// The fixtures, the configuration or the arguments cannot be used (exit 2).
#[derive(Debug)]
struct Unusable(String);

/// Runs the command with these arguments, the program's name left out, and gives its exit code.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let parsed = match arguments::Parity::try_parse_from(std::iter::once("parity".into()).chain(arguments)) {
        Ok(parsed) => parsed,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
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
