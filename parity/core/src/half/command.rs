//! The commands that the driver gives a half, and the events that the half answers with.

use super::blame::{Exception, Sources};
use crate::fixture::{Attachment, Callee};
use crate::json::Json;
use crate::observation::Crash;
use serde::{Deserialize, Serialize};

/// None of them holds anything that is expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Command {
    /// Build a client.
    Open,
    /// Call a handler on that client.
    Call {
        handler: String,
        input: Json,
        attachments: Vec<Attachment>,
        /// Whether a cancellation or a crash may come while it runs.
        is_interruptible: bool,
        /// Whether it is cancelled before it begins.
        is_cancelled: bool,
    },
    /// The same for a method by its path, or to list them all. A half gets this in smaller
    /// requests, which the surface crate makes.
    #[serde(skip)]
    CallByName {
        callee: Callee,
        input: Json,
        attachments: Vec<Attachment>,
        is_interruptible: bool,
        is_cancelled: bool,
    },
    /// Say which files define the half, the last handler and the client.
    Locate,
    /// Give the last exception, which stands at this path, to the half's `error` function, if it has one.
    DescribeError { at: String },
    /// Let time pass.
    Advance { milliseconds: u64 },
    /// Close the client.
    Close,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The command is carried out, and gives nothing. Also the first event of an operation.
    Ready,
    /// With its dates, sets and values that have no JSON form marked, as `observation::special` reads them.
    Returned(Json),
    Threw(Box<Exception>),
    Located(Sources),
    /// The client was dropped by the crash that the step asks for.
    Dropped,
    /// A call by name could not be made.
    #[serde(skip)]
    Failed(Crash),
}

/// What a half in another process needs while it carries out a command.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ask {
    /// With a fake's name and its arguments. Answered with what it does.
    CallFake(String, Json),
    /// Answered with the next id of this prefix.
    NextId(String),
    /// Answered with whether the step is cancelled at this boundary.
    Reach(String),
    /// It has refused what would have passed the proxy by. Not answered.
    Escape(String),
}
