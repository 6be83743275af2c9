//! The half protocol: one JSON message a line, between the command and a half.

use crate::fixture::{Attachment, Callee, Env, Operation, Step};
use crate::half::Profile;
use crate::half::command::Ask;
use crate::half::script::Script;
use crate::json::{Json, present};
use crate::observation::special::Special;
use crate::observation::{Crash, CrashKind, Exposed, Late, Observation, Outcome, Traffic};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub const VERSION: u32 = 1;

/// A half that starts each of its messages with this byte may print anything else on stdout.
pub const MARK: u8 = 0x1e;

/// From the command, on the half's stdin.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToHalf {
    /// Run one operation, and answer with `done`.
    Run(Box<Job>),
    /// Only to a half with its own transport: wait for late requests, and answer with `bye`.
    Stop(Stop),
}

/// From the half, on its stdout.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FromHalf {
    /// The first message, sent unasked.
    Hello(Box<Hello>),
    Done(Box<Done>),
    Bye(Bye),
    /// Only from a half that takes commands: its answer to the last.
    #[schemars(with = "Json")]
    Event(Box<RawValue>),
    /// The same: what it needs while it carries one out.
    #[schemars(with = "Json")]
    Ask(Ask),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Urls {
    /// Each `*_url` in `config` points at a port of 127.0.0.1.
    Rewrite,
    /// URLs are the fixture's own, and the half is started with the mock as its proxy.
    Proxy,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Hello {
    /// The version of this protocol.
    pub protocol: u32,
    pub half: Profile,
    /// The version of the sdk-parity package that gives this half its own transport. Without it, the
    /// command runs the loopback and rewrites the URLs in `config`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package: Option<String>,
    /// The same for a package that has no transport, and takes the command's orders one by one. Their
    /// form is private to that version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takes_commands: Option<String>,
    /// How its client is to reach the mock, unless `parity.toml` says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub urls: Option<Urls>,
    /// The files that the half imports, from which a report names its packages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imports: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Job {
    /// To be repeated in the answer.
    pub id: u64,
    pub operation: String,
    pub handler: String,
    pub config: Json,
    pub input: Json,
    /// The places in `input` that stand for bytes or files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    pub timeout_ms: u64,
    /// For the half to fix its SDK's randomness with, if it can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// Only for a half with its own transport, which sets these variables itself. Any other half is
    /// started with them.
    #[serde(default, skip_serializing_if = "Env::is_empty")]
    #[schemars(with = "std::collections::BTreeMap<String, Option<String>>")]
    pub env: Env,
    /// Whether the operation has secrets, so that the answer needs `exposed`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub expose: bool,
    /// Only for a half with its own transport. Its form is private to one version of the packages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Json>")]
    pub script: Option<Script>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Stop {
    pub settle_ms: u64,
}

/// The answer to `run`, with exactly one of `result`, `error`, `crash` and `interrupted`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Done {
    pub id: u64,
    /// What the handler returned; null is a result too.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub result: Option<Json>,
    /// What the SDK threw, as JSON.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub error: Option<Json>,
    /// Beside `error`: what a stream gave before it threw.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Json>,
    /// Beside `error`: shown if the error was not expected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    /// Where `result`, `error` or `items` held a date object, or a value with no JSON form.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub special: Vec<Special>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Interruption>,
    /// If the job asks for it: what the SDK logged, and all that its exception shows, as `[path, text]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exposed: Option<Exposed>,
    /// Only from a half with its own transport.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub traffic: Option<Traffic>,
    /// What earlier operations have done since the last message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub late: Vec<Late>,
}

/// Why the half gave up on a handler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interruption {
    Timeout,
    /// It kept sending beyond the script.
    Runaway,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Bye {
    #[serde(default)]
    pub late: Vec<Late>,
}

impl Job {
    /// Everything that a half needs to run the operation, and nothing of the expected result.
    pub fn of(operation: &Operation, id: u64, half: &Profile) -> Result<Job, Crash> {
        let resolve =
            |callee: &Callee| half.resolve(callee).map_err(|why| Crash::new(CrashKind::MissingCallee, why));
        let mut script =
            Script { callee: Some(resolve(&operation.callee)?), ..Script::of(operation, &half.name) };
        for step in &mut script.steps {
            if let Step::Call(call) = step {
                call.callee = resolve(&call.callee)?;
            }
        }
        Ok(Job {
            id,
            operation: operation.name.clone(),
            handler: script.callee.as_ref().and_then(|own| own.name_in("")).unwrap_or_default().to_owned(),
            config: Json::clone(&operation.config),
            input: operation.input.clone(),
            attachments: operation.attachments.clone(),
            timeout_ms: operation.timeout_ms,
            seed: operation.setting.seed,
            env: operation.setting.env.clone(),
            expose: !operation.setting.secrets.is_empty(),
            script: Some(script),
        })
    }
}

impl Done {
    pub fn of(id: u64, outcome: Outcome) -> Done {
        let empty = Done { id, ..Done::default() };
        match outcome {
            Outcome::Result(result) => Done { result: Some(result), ..empty },
            Outcome::Error { error, items, stack } => Done { error: Some(error), items, stack, ..empty },
            Outcome::Crash(crash) => Done { crash: Some(crash), ..empty },
            Outcome::Timeout { .. } => Done { interrupted: Some(Interruption::Timeout), ..empty },
            Outcome::Stopped => Done { interrupted: Some(Interruption::Runaway), ..empty },
        }
    }

    /// `traffic` is what the mock saw, unless the half has its own.
    pub fn into_observation(mut self, traffic: Option<Traffic>) -> Result<Observation, &'static str> {
        let outcome = self.take_outcome()?;
        let traffic = traffic.or(self.traffic).ok_or("its answer has no `traffic`")?;
        Ok(Observation {
            traffic: Traffic { exposed: self.exposed, special: self.special, ..traffic },
            outcome,
        })
    }

    fn take_outcome(&mut self) -> Result<Outcome, &'static str> {
        let (items, stack) = (self.items.take(), self.stack.take());
        let given = [
            self.result.take().map(Outcome::Result),
            self.error.take().map(|error| Outcome::Error { error, items, stack }),
            self.crash.take().map(Outcome::Crash),
            self.interrupted.take().map(Outcome::from),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(outcome), None) => Ok(outcome),
            _ => Err("an answer needs exactly one of `result`, `error` and `crash`"),
        }
    }
}

impl From<Interruption> for Outcome {
    fn from(why: Interruption) -> Outcome {
        if why == Interruption::Timeout { Outcome::Timeout { log: None } } else { Outcome::Stopped }
    }
}

/// The JSON Schema of one line, in either direction.
pub fn schema() -> schemars::Schema {
    #[derive(JsonSchema)]
    #[schemars(untagged, title = "sdk-parity half protocol")]
    #[expect(dead_code, reason = "only its schema is used")]
    enum Line {
        ToHalf(ToHalf),
        FromHalf(FromHalf),
    }
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Line>()
}
