//! One change to a seed, and the operation that a few of them make.

use super::pieces;
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::compare::halves::Environment;
use sdk_parity_core::fixture::{Content, Exchange, Operation, Reply, Scope, Times};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::stream;
use sdk_parity_core::text::{count, shorten_between_words};
use std::mem::discriminant;

/// Where virtual time starts, if the seed does not say.
pub const CLOCK: &str = "2030-01-01T00:00:00Z";
pub const CLOCK_MS: u64 = 1_893_456_000_000;

#[derive(Clone, Debug)]
pub struct Change {
    pub edit: Edit,
    pub family: Family,
    pub rank: Rank,
    /// From 0, for what finds most and so is tried first.
    pub tier: u8,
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
    /// The same in a reply's JSON body, or in the JSON on one line of its stream.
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
    RetryAfter,
    Environment,
}

impl Change {
    pub fn new(edit: Edit, family: Family, rank: Rank, tier: u8) -> Change {
        Change { edit, family, rank, tier }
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
            Edit::Input { at, .. } | Edit::Rename { at, .. } => format!("/input{at}"),
            Edit::Field { exchange, line, at, .. } => {
                format!("/replies/{exchange}/{}{at}", line.unwrap_or(0))
            }
            Edit::Cut { exchange, .. } | Edit::End { exchange, .. } | Edit::Reply { exchange, .. } => {
                format!("/replies/{exchange}")
            }
            Edit::Before { .. } => "/replies".to_owned(),
            Edit::Variable { name, .. } => format!("/environment/{name}"),
        }
    }

    pub fn words(&self, seed: &Operation) -> String {
        let reply = |exchange: &usize| match seed.exchanges.len() {
            1 => "reply".to_owned(),
            _ => format!("reply {}", exchange + 1),
        };
        match &self.edit {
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
            Edit::Reply { exchange, words, .. } | Edit::Before { exchange, words, .. } => {
                format!("{} {words}", reply(exchange))
            }
            Edit::Variable { name, value } => format!("{name}={value}"),
        }
    }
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

/// None if a change does not fit the seed.
pub fn apply(seed: &Operation, changes: &[Change]) -> Option<Operation> {
    let mut operation = Operation { expect: None, known: Default::default(), ..seed.clone() };
    for change in changes {
        edit(&mut operation, &change.edit)?;
    }
    let kind = |input: &Json, at: &str| input.at(at.strip_prefix("/input")?).map(discriminant);
    operation.attachments.retain(|own| kind(&operation.input, &own.at) == kind(&seed.input, &own.at));
    Some(operation)
}

fn edit(operation: &mut Operation, edit: &Edit) -> Option<()> {
    let exchanges = &mut operation.exchanges;
    let (exchange, new) = match edit {
        Edit::Variable { .. } => return Some(()),
        Edit::Input { at, value } => return put(&mut operation.input, at, value.clone()),
        Edit::Rename { at, key } => {
            let value = operation.input.at(at)?.clone();
            put(&mut operation.input, at, None)?;
            return put(&mut operation.input, &pointer::join(at.rsplit_once('/')?.0, key), Some(value));
        }
        Edit::Before { exchange, replies, .. } => {
            // In the seed's group, and with its wire, so that in `any_order` they answer the same request.
            let model = exchanges.get(*exchange)?.clone();
            let scripted = replies.iter().map(|reply| Exchange {
                reply: reply.clone(),
                times: Times::default(),
                websocket: None,
                ..model.clone()
            });
            exchanges.splice(exchange..exchange, scripted);
            // So that nobody waits through a back-off.
            operation.setting.clock.get_or_insert(CLOCK_MS);
            return Some(());
        }
        Edit::Field { exchange, line, at, value } => {
            (exchange, with_field(&exchanges.get(*exchange)?.reply, *line, at, value.clone())?)
        }
        Edit::Cut { exchange, at } => (exchange, pieces::cut(&exchanges.get(*exchange)?.reply, *at)),
        Edit::End { exchange, at } => {
            (exchange, pieces::splice(&exchanges.get(*exchange)?.reply, *at..usize::MAX, b""))
        }
        Edit::Reply { exchange, reply, .. } => (exchange, Reply::clone(reply)),
    };
    let reply = &mut exchanges.get_mut(*exchange)?.reply;
    *reply = new;
    reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-length"));
    Some(())
}

pub fn with_field(reply: &Reply, line: Option<usize>, at: &str, value: Option<Json>) -> Option<Reply> {
    if let Content::Json(body) = &reply.content {
        let mut body = body.to_json();
        put(&mut body, at, value)?;
        let body = Scope { version: 2, config: None }.template_pattern(&body).ok()?;
        return Some(Reply { content: Content::Json(body), ..reply.clone() });
    }
    let mut record =
        stream::records(&stream::bytes(reply)).into_iter().find(|record| Some(record.line) == line)?;
    put(&mut record.value, at, value)?;
    Some(pieces::splice(reply, record.span, record.value.to_string().as_bytes()))
}

fn put(document: &mut Json, at: &str, value: Option<Json>) -> Option<()> {
    let Some((parent, _)) = at.rsplit_once('/') else {
        *document = value?;
        return Some(());
    };
    let key = pointer::steps(at).pop()?;
    match (document.at_mut(parent)?, value) {
        (Json::Object(entries), Some(value)) => _ = entries.insert(key, value),
        (Json::Object(entries), None) => _ = entries.shift_remove(&key)?,
        (Json::Array(items), Some(value)) => *items.get_mut(key.parse::<usize>().ok()?)? = value,
        _ => return None,
    }
    Some(())
}
