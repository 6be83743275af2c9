//! One change to a seed.

use sdk_parity_core::compare::contrast::step_path;
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::compare::halves::Environment;
use sdk_parity_core::fixture::{Operation, Reply};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::text::{count, shorten_between_words, snake_case};
use std::rc::Rc;

/// Where virtual time starts, if the seed does not say.
pub const CLOCK: &str = "2030-01-01T00:00:00Z";
pub const CLOCK_MS: u64 = 1_893_456_000_000;

/// A field that a server may add, and that no SDK knows.
pub const NEW_FIELD: &str = "addedLater";

#[derive(Clone, Debug)]
pub struct Change {
    pub edit: Edit,
    pub family: Family,
    pub rank: Rank,
    /// From 0, for what finds most and so is tried first.
    pub tier: u8,
    /// The step whose input it changes, if that is not the first call.
    pub step: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum Edit {
    /// Sets, adds or, with no value, removes.
    Input {
        at: String,
        value: Option<Json>,
    },
    Rename {
        at: String,
        key: String,
    },
    /// The same in a reply's JSON or XML body, or in the JSON on one line of its stream.
    Field {
        exchange: usize,
        line: Option<usize>,
        at: String,
        value: Option<Json>,
    },
    /// The stream comes in two pieces, the first this long.
    Cut {
        exchange: usize,
        at: usize,
    },
    /// The stream ends, in good order, after this many bytes.
    End {
        exchange: usize,
        at: usize,
    },
    Reply {
        exchange: usize,
        reply: Box<Reply>,
        words: String,
    },
    /// These replies come first, so that a client that tries again gets the seed's.
    Before {
        exchange: usize,
        replies: Vec<Reply>,
        words: String,
    },
    /// This reply comes in place of the seed's, which then answers a request for the next page.
    Page {
        exchange: usize,
        reply: Box<Reply>,
        words: String,
    },
    Config {
        key: String,
        value: String,
    },
    /// Another call on the same client. Other changes do not touch it.
    OtherCall {
        other: Rc<Operation>,
        is_earlier: bool,
        /// Between the two.
        wait_ms: u64,
    },
    /// Time passes before this step.
    Wait {
        step: usize,
        wait_ms: u64,
    },
    Variable {
        name: &'static str,
        value: &'static str,
    },
}

/// Changes that would trip over the same line of an SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Family {
    /// Another value with nothing awkward about it.
    Ordinary,
    /// Empty, zero or false.
    Empty,
    Null,
    Absent,
    WrongType,
    UrlCharacters,
    Percent,
    Dots,
    Unicode,
    LineBreak,
    LetterCase,
    LooksTyped,
    Date,
    Negative,
    Fraction,
    Huge,
    Long,
    UnknownKey,
    Status,
    NotJson,
    NoBody,
    Cut,
    EndsEarly,
    Unterminated,
    Broken,
    BlankLine,
    LineEnding,
    Framing,
    Connection,
    Silence,
    Redirect,
    OtherOrigin,
    RetryAfter,
    RateLimit,
    Link,
    ContentType,
    Cookie,
    Repeated,
    LastSlash,
    BasePath,
    Port,
    SecondCall,
    Expiry,
    Environment,
}

impl Change {
    pub fn new(edit: Edit, family: Family, rank: Rank, tier: u8) -> Change {
        Change { edit, family, rank, tier, step: None }
    }

    /// The value that it puts in.
    pub fn value(&self) -> Option<&Json> {
        match &self.edit {
            Edit::Input { value, .. } | Edit::Field { value, .. } => value.as_ref(),
            _ => None,
        }
    }

    pub fn with_value(&self, new: Json) -> Change {
        let mut change = self.clone();
        if let Edit::Input { value, .. } | Edit::Field { value, .. } = &mut change.edit {
            *value = Some(new);
        }
        change
    }

    pub fn is_to_input(&self) -> bool {
        matches!(self.edit, Edit::Input { .. } | Edit::Rename { .. })
    }

    /// A pointer that stands for what it changes. Changes whose places overlap do not combine.
    pub fn place(&self) -> String {
        match &self.edit {
            Edit::Input { at, .. } | Edit::Rename { at, .. } => format!("{}/input{at}", step_path(self.step)),
            Edit::Field { exchange, line, at, .. } => {
                format!("/replies/{exchange}/{}{at}", line.unwrap_or(0))
            }
            Edit::Cut { exchange, .. } | Edit::End { exchange, .. } | Edit::Reply { exchange, .. } => {
                format!("/replies/{exchange}")
            }
            Edit::Before { .. } | Edit::Page { .. } => "/replies".to_owned(),
            Edit::Config { key, .. } => pointer::join("/config", key),
            Edit::OtherCall { .. } | Edit::Wait { .. } => "/calls".to_owned(),
            Edit::Variable { name, .. } => format!("/environment/{name}"),
        }
    }

    /// What it changes, in a report's words.
    pub fn part(&self) -> &'static str {
        match &self.edit {
            Edit::Input { .. } | Edit::Rename { .. } => "inputs",
            Edit::Field { .. } => "reply fields",
            Edit::Cut { .. } | Edit::End { .. } => "streams",
            Edit::Reply { .. } | Edit::Page { .. } => "whole replies",
            Edit::Before { .. } => "errors and faults",
            Edit::Config { .. } => "base URLs",
            Edit::OtherCall { .. } | Edit::Wait { .. } => "sequences of calls",
            Edit::Variable { .. } => "the environment",
        }
    }

    /// The same for changes of one kind, in whatever operation and field.
    pub fn kind(&self) -> String {
        format!("{} ({})", self.part(), snake_case(&format!("{:?}", self.family)).replace('_', " "))
    }

    /// The field of an input or a reply that it changes, if that is one of the seed's or its types'.
    pub fn field(&self, seed: &Operation) -> Option<String> {
        let field = match &self.edit {
            _ if self.family == Family::UnknownKey => return None,
            Edit::Input { at, .. } => format!("{}input{}", self.in_step(), at.replace('/', ".")),
            Edit::Field { exchange, at, .. } if !at.ends_with(NEW_FIELD) => {
                format!("{}{}", reply_name(seed, *exchange), at.replace('/', "."))
            }
            _ => return None,
        };
        Some(format!("{field} of {}", seed.name))
    }

    fn in_step(&self) -> String {
        self.step.map(|step| format!("step {}: ", step + 1)).unwrap_or_default()
    }

    pub fn words(&self, seed: &Operation) -> String {
        let reply = |exchange: &usize| reply_name(seed, *exchange);
        let words = match &self.edit {
            Edit::Input { at, value } if at.is_empty() => assignment("input", value.as_ref()),
            Edit::Input { at, value } => assignment(&dotted(at), value.as_ref()),
            Edit::Rename { at, key } => format!("{} named {key}", dotted(at)),
            Edit::Field { exchange, line, at, value } => {
                let line = line.map(|line| format!(", line {}", line + 1)).unwrap_or_default();
                let name = if at.is_empty() { "body".to_owned() } else { dotted(at) };
                format!("{}{line}: {}", reply(exchange), assignment(&name, value.as_ref()))
            }
            Edit::Cut { exchange, at } => {
                format!("{} comes in two pieces, cut after byte {at}", reply(exchange))
            }
            Edit::End { exchange, at } => {
                let how = match self.family {
                    Family::EndsEarly => "between two records",
                    Family::Unterminated => "before its last record is terminated",
                    _ => "inside a record",
                };
                format!("{} ends {how}, after byte {at}", reply(exchange))
            }
            Edit::Config { key, value } => format!("config.{key} = {}", Json::from(value.as_str())),
            Edit::OtherCall { other, is_earlier, wait_ms } => {
                let wait = if *wait_ms > 0 { format!("{} s ", wait_ms / 1000) } else { String::new() };
                let call = if other.name == seed.name { "the unchanged call" } else { &other.name };
                format!("{wait}{} {call} on the same client", if *is_earlier { "after" } else { "before" })
            }
            Edit::Wait { step, wait_ms } => format!("{} s pass before step {}", wait_ms / 1000, step + 1),
            Edit::Reply { exchange, words, .. }
            | Edit::Before { exchange, words, .. }
            | Edit::Page { exchange, words, .. } => {
                format!("{} {words}", reply(exchange))
            }
            Edit::Variable { name, value } => format!("{name}={value}"),
        };
        self.in_step() + &words
    }
}

fn reply_name(seed: &Operation, exchange: usize) -> String {
    if seed.exchanges.len() == 1 { "reply".to_owned() } else { format!("reply {}", exchange + 1) }
}

fn dotted(at: &str) -> String {
    pointer::steps(at).join(".")
}

fn assignment(name: &str, value: Option<&Json>) -> String {
    match value {
        None => format!("no {name}"),
        Some(Json::Array(items)) if items.len() > 4 => {
            format!("{name} has {}", count(items.len(), "element"))
        }
        Some(Json::String(text)) if text.len() > 60 => {
            format!("{name} has {}", count(text.len(), "character"))
        }
        Some(value) => format!("{name} = {}", shorten_between_words(&value.to_string(), 62)),
    }
}

pub fn environment(changes: &[Change]) -> Environment {
    let variable = |change: &Change| match change.edit {
        Edit::Variable { name, value } => Some((name, value)),
        _ => None,
    };
    changes.iter().filter_map(variable).collect()
}
