//! One step, read with the values that are known when its turn comes.

use super::filter::Filter;
use super::http::{Connect, Request, Response};
use super::shapes::{GENERATE, SIGNALS, STEP};
use super::start::{arguments, unix_only};
use super::values::Values;
use crate::wire::Frame;
use sdk_parity_core::fixture::FrameStep;
use sdk_parity_core::fixture::reader::{self, Fields, Problem, Read};
use sdk_parity_core::fixture::time_limit;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::pattern::Pattern;
use std::path::PathBuf;
use std::time::Duration;

/// Each kind of step, with the keys that may stand beside it. `response` is one only when alone.
const VERBS: [(&str, &[&str]); 15] = [
    ("request", &["response", "as", "schema", "announces", "timeout_ms"]),
    ("connect", &["response", "as", "timeout_ms"]),
    ("response", &["on", "schema", "announces", "timeout_ms"]),
    ("send", &["on", "timeout_ms"]),
    ("send_base64", &["on", "timeout_ms"]),
    ("receive", &["on", "of", "schema", "announces", "timeout_ms"]),
    ("silence_ms", &["on", "of"]),
    ("drop", &["on"]),
    ("closed", &["on", "timeout_ms"]),
    ("signal", &[]),
    ("exit", &["timeout_ms"]),
    ("log", &["schema", "announces", "timeout_ms"]),
    ("no_log", &[]),
    ("file", &["mode", "content", "schema", "timeout_ms"]),
    ("generate", &["content", "schema", "timeout_ms"]),
];

pub struct Step {
    pub verb: &'static str,
    pub action: Action,
    /// The channel that `as` or `on` names.
    pub channel: Option<String>,
    /// `Some(None)` where the step switches the fixture's schema off.
    pub schema: Option<Option<String>>,
    pub announces: Option<Announces>,
    pub timeout_ms: Option<u64>,
}

pub enum Action {
    Request { request: Request, response: Option<Response>, held: bool },
    Response(Response),
    Connect { connect: Connect, response: Option<Response> },
    Send(Frame),
    Receive { expected: Pattern, of: Option<Filter> },
    Silence { length: Duration, of: Option<Filter> },
    Drop,
    Closed(Pattern),
    Signal(&'static str),
    Exit(Pattern),
    Log(Filter),
    NoLog(Filter),
    File { path: PathBuf, mode: Option<u32>, content: Option<Pattern> },
    Generate { generate: Generate, content: Option<Pattern> },
}

pub struct Generate {
    pub args: Vec<String>,
    /// None for stdout.
    pub file: Option<PathBuf>,
}

pub enum Announces {
    /// A pointer to an object of flags, or to a list of names.
    All(String),
    Each(Map<String>),
}

impl Step {
    pub fn read(value: &Json, values: &Values) -> Read<Step> {
        let fields = Fields::of(value, &STEP, 1)?;
        let (verb, companions) = VERBS.into_iter().find(|(verb, _)| fields.has(verb)).ok_or_else(|| {
            let verbs: Vec<&str> = VERBS.iter().map(|(verb, _)| *verb).collect();
            Problem::new("this step does nothing").help(format!("it needs one of `{}`", verbs.join("`, `")))
        })?;
        let mut given = STEP.fields.iter().map(|field| field.key).filter(|key| fields.has(key));
        if let Some(stray) = given.find(|key| *key != verb && !companions.contains(key)) {
            return Err(Problem::at_key(stray, format!("`{stray}` cannot stand beside `{verb}`")));
        }
        Ok(Step {
            verb,
            action: action(verb, &fields, values)?,
            channel: fields.optional("as", reader::name)?.or(fields.optional("on", reader::name)?),
            schema: fields.optional("schema", schema_name)?,
            announces: fields.optional("announces", announces)?,
            timeout_ms: fields.optional("timeout_ms", time_limit)?,
        })
    }

    /// The expected values, which bind their captures. Filters are not among them.
    pub(super) fn patterns(&self) -> Vec<&Pattern> {
        match &self.action {
            Action::Request { response, .. } | Action::Connect { response, .. } => {
                response.iter().flat_map(Response::patterns).collect()
            }
            Action::Response(response) => response.patterns().collect(),
            Action::Receive { expected, .. } | Action::Closed(expected) | Action::Exit(expected) => {
                vec![expected]
            }
            Action::File { content, .. } | Action::Generate { content, .. } => content.iter().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn filter(&self) -> Option<&Filter> {
        match &self.action {
            Action::Receive { of, .. } | Action::Silence { of, .. } => of.as_ref(),
            Action::Log(filter) | Action::NoLog(filter) => Some(filter),
            _ => None,
        }
    }
}

fn action(verb: &str, fields: &Fields, values: &Values) -> Read<Action> {
    let expected = || fields.required(verb, |value| values.expected(value));
    let filter = || fields.required(verb, |value| Filter::read(value, values));
    let of = fields.optional("of", |value| Filter::read(value, values))?;
    let content = fields.optional("content", |value| values.expected(value))?;
    let response = fields.optional("response", |value| Response::read(value, values))?;
    Ok(match (verb, response) {
        ("request", response) => Action::Request {
            request: fields.required(verb, |value| Request::read(value, values))?,
            response,
            held: fields.has("as"),
        },
        ("connect", response) => match fields.required(verb, |value| Connect::read(value, values))? {
            Connect::Lines if response.is_some() => {
                return Err(Problem::at_key("response", "a socket of lines has no handshake to answer"));
            }
            connect => Action::Connect { connect, response },
        },
        (_, Some(response)) => Action::Response(response),
        ("send" | "send_base64" | "drop" | "closed", _) => fields.required(verb, |value| {
            Ok(match FrameStep::read(verb, value, values.scope())? {
                FrameStep::Send(sent) => Action::Send(Frame::of_value(values.filled(&sent)?)),
                FrameStep::SendBytes(bytes) => Action::Send(Frame::Binary(bytes)),
                FrameStep::Closed(how) => Action::Closed(how),
                _ => Action::Drop,
            })
        })?,
        ("receive", _) => Action::Receive { expected: expected()?, of },
        ("silence_ms", _) => {
            Action::Silence { length: Duration::from_millis(fields.required(verb, time_limit)?), of }
        }
        ("signal", _) => {
            Action::Signal(fields.required(verb, |name| unix_only("signals", reader::word(name, &SIGNALS)?))?)
        }
        ("exit", _) => Action::Exit(expected()?),
        ("log", _) => Action::Log(filter()?),
        ("no_log", _) => Action::NoLog(filter()?),
        ("file", _) => Action::File {
            path: fields.required(verb, |path| values.scratch_path(path))?,
            mode: fields.optional("mode", mode)?,
            content,
        },
        _ => Action::Generate {
            generate: fields.required(verb, |value| Generate::read(value, values))?,
            content,
        },
    })
}

impl Generate {
    fn read(value: &Json, values: &Values) -> Read<Generate> {
        let fields = Fields::of(value, &GENERATE, 1)?;
        Ok(Generate {
            args: fields.optional("args", |args| arguments(args, values))?.unwrap_or_default(),
            file: fields.optional("file", |path| values.scratch_path(path))?,
        })
    }
}

fn mode(value: &Json) -> Read<u32> {
    let octal = value.as_str().and_then(|digits| u32::from_str_radix(digits, 8).ok());
    let octal = octal.filter(|mode| *mode <= 0o7777);
    unix_only("file modes", octal.ok_or_else(|| Problem::new("a mode is octal text, such as \"600\""))?)
}

pub(super) fn schema_name(value: &Json) -> Read<Option<String>> {
    if *value == Json::Bool(false) {
        return Ok(None);
    }
    reader::name(value).map(Some).map_err(|problem| problem.help("name one of `schemas`, or write `false`"))
}

fn announces(value: &Json) -> Read<Announces> {
    let pointer = |value: &Json| match reader::string(value)? {
        text if text.is_empty() || text.starts_with('/') => Ok(text.to_owned()),
        _ => Err(Problem::new("a JSON Pointer starts with `/`")),
    };
    match value {
        Json::Object(_) => reader::table(value, pointer).map(Announces::Each),
        _ => pointer(value).map(Announces::All),
    }
}
