//! `start`: how a target's process is started, found ready and stopped.

use super::filter::Filter;
use super::shapes::{READY, START, STDOUT_USES, STOPS};
use super::values::{Values, relative_path};
use crate::wire::Address;
use sdk_parity_core::fixture::reader::{self, Fields, Problem, Read};
use sdk_parity_core::fixture::time_limit;
use sdk_parity_core::json::{Json, Map};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIMEOUT_MS: u64 = 30_000;
const DATA_VARIABLE: &str = "PARITY_DATA";
/// The longest value that every system's environment can hold.
const VARIABLE_BYTES: usize = 32_000;

pub struct Start {
    pub args: Vec<String>,
    pub env: Map<String>,
    pub files: Vec<(PathBuf, String)>,
    pub prepare: Option<Vec<String>>,
    pub ready: Option<Ready>,
    pub refused: bool,
    pub stdout_is_log: bool,
    pub stop: Stop,
    pub timeout: Duration,
}

pub struct Ready {
    pub filter: Filter,
    pub on_stdout: bool,
    /// A template; none if the target is reached over stdio alone.
    address: Option<Json>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Stdin,
    Kill,
    Signal(&'static str),
}

impl Start {
    pub fn read(value: &Json, values: &Values) -> Read<Start> {
        let fields = Fields::of(value, &START, 1)?;
        let mut env = fields.optional("env", |env| environment(env, values))?.unwrap_or_default();
        let data = fields.optional("data", |data| variable(values.sent(data)?.to_string()))?;
        env.extend(data.map(|data| (DATA_VARIABLE.to_owned(), data)));
        let ready = fields.optional("ready", |ready| Ready::read(ready, values))?;
        let usual_stop = match ready {
            None => Stop::Stdin,
            Some(_) if cfg!(unix) => Stop::Signal("SIGTERM"),
            Some(_) => Stop::Kill,
        };
        let timeout_ms = fields.optional("timeout_ms", time_limit)?.unwrap_or(DEFAULT_TIMEOUT_MS);
        Ok(Start {
            args: fields.optional("args", |args| arguments(args, values))?.unwrap_or_default(),
            env,
            files: fields.optional("files", |table| files(table, values))?.unwrap_or_default(),
            prepare: fields.optional("prepare", |args| arguments(args, values))?,
            ready,
            refused: fields.optional("refused", reader::boolean)?.unwrap_or(false),
            stdout_is_log: fields.optional("stdout", |word| reader::word(word, &STDOUT_USES))? == Some("log"),
            stop: fields.optional("stop", stop)?.unwrap_or(usual_stop),
            timeout: Duration::from_millis(timeout_ms),
        })
    }

    pub(super) fn has_address(&self) -> bool {
        !self.refused && self.ready.as_ref().is_some_and(|ready| ready.address.is_some())
    }
}

impl Ready {
    fn read(value: &Json, values: &Values) -> Read<Ready> {
        let fields = Fields::of(value, &READY, 1)?;
        let stream = fields.one_of(&["stdout", "stderr"])?;
        let stream = stream.ok_or_else(|| Problem::new("`ready` needs `stdout` or `stderr`"))?;
        let filter = fields.required(stream, |filter| Filter::read(filter, values))?;
        let (captured, mut later) = (filter.captured_names(), values.clone());
        captured.iter().for_each(|name| later.assume(name));
        let address = fields.optional("address", |address| {
            let (written, filled) = (reader::string(address)?, later.template(address)?);
            // What the line captures is known only later, and every address is checked again then.
            let host_is_fixed = written.rsplit_once(':').is_some_and(|(host, _)| !host.contains('{'));
            if !written.contains('{') || (host_is_fixed && !written.contains("://{")) {
                Address::parse(&filled).map_err(Problem::new)?;
            }
            Ok(address.clone())
        })?;
        let announced = captured.iter().any(|name| name == "address").then(|| "{address}".into());
        Ok(Ready { filter, on_stdout: stream == "stdout", address: address.or(announced) })
    }

    /// The address, once the line's captures are among the values.
    pub fn address(&self, values: &Values) -> Result<Option<Address>, String> {
        let Some(template) = &self.address else { return Ok(None) };
        Address::parse(&values.template(template).map_err(|problem| problem.message)?).map(Some)
    }
}

pub(super) fn arguments(value: &Json, values: &Values) -> Read<Vec<String>> {
    reader::list(value, |word| variable(values.template(word)?))
}

fn environment(value: &Json, values: &Values) -> Read<Map<String>> {
    let entries = reader::table(value, |text| match text.get("$$absent") {
        Some(_) => Ok(None),
        None => variable(values.template(text)?).map(Some),
    })?;
    if let Some(name) = entries.keys().find(|name| name.is_empty() || name.contains(['=', '\0'])) {
        return Err(Problem::at_key(name, format!("`{name}` cannot be the name of a variable")));
    }
    Ok(entries.into_iter().filter_map(|(name, text)| Some((name, text?))).collect())
}

fn variable(text: String) -> Read<String> {
    if text.len() > VARIABLE_BYTES {
        return Err(Problem::new(format!("this is longer than the limit of {VARIABLE_BYTES} bytes"))
            .help("put it in `files`, and hand over its path"));
    }
    if text.contains('\0') { Err(Problem::new("a process cannot be given a NUL")) } else { Ok(text) }
}

fn files(value: &Json, values: &Values) -> Read<Vec<(PathBuf, String)>> {
    let file = |(name, content): (String, String)| match relative_path(Path::new(&name)) {
        Ok(path) => Ok((path, content)),
        Err(problem) => Err(Problem::at_key(&name, problem.message)),
    };
    reader::table(value, |content| values.sent_text(content))?.into_iter().map(file).collect()
}

fn stop(value: &Json) -> Read<Stop> {
    Ok(match reader::word(value, &STOPS)? {
        "stdin" => Stop::Stdin,
        "kill" => Stop::Kill,
        signal => unix_only("signals", Stop::Signal(signal))?,
    })
}

pub(super) fn unix_only<T>(what: &str, value: T) -> Read<T> {
    if cfg!(unix) { Ok(value) } else { Err(Problem::new(format!("{what} need a Unix system"))) }
}
