//! The conform file: its model, and loading it.

mod filter;
mod http;
mod lenient;
mod load;
mod outline;
mod schema;
mod script;
mod shapes;
mod start;
mod step;
mod values;

pub use filter::Filter;
pub use http::{BodyKind, Connect, Request, Response};
pub use schema::Schema;
pub use start::{Ready, Start, Stop};
pub use step::{Action, Announces, Generate, Step};
pub use values::Values;

use sdk_parity_core::fixture::Known;
use sdk_parity_core::json::{Json, Map, Object};
use sdk_parity_core::source::Source;

/// The channel that is the target's stdin and stdout.
pub const STDIO: &str = "stdio";
/// The variable that holds the path of the scratch folder.
pub const SCRATCH: &str = "scratch";

pub struct Contract {
    pub source: Source,
    pub capabilities: Map<String>,
    pub schemas: Map<Schema>,
    pub header_sets: Object,
    /// Patterns for the response headers that targets need not agree on.
    pub ignore_headers: Vec<String>,
    pub ignore_frames: Vec<Filter>,
    /// Never empty. A fixture with `cases` is here once for each row.
    pub fixtures: Vec<Fixture>,
}

pub struct Fixture {
    pub name: String,
    pub group: Option<String>,
    /// The file's, with the fixture's laid over it.
    pub config: Json,
    /// The file's `start`, with the group's or the fixture's laid over it.
    pub start: Json,
    pub steps: Vec<Written>,
    pub known: Map<Known>,
    pub requires: Vec<String>,
    /// The schema of every answer whose step names none.
    pub schema: Option<String>,
    pub timeout_ms: u64,
    /// False if every step runs a generator.
    pub needs_process: bool,
    /// Where a request that has no `response` is written.
    pub unjudged: Option<usize>,
    /// The target names in `known` and `$$by_half`.
    pub named_targets: Vec<String>,
    pub offset: usize,
}

/// A step as it is written. It has been checked, and is read again when its captures are known.
pub struct Written {
    pub json: Json,
    /// `/steps/2`, or `/steps/2/0` for the first step of the set that is named there.
    pub path: String,
    /// The channel that it opens or works on.
    pub channel: String,
    pub offset: usize,
}

/// The JSON Schema of a conform file.
pub fn json_schema() -> Json {
    sdk_parity_core::fixture::schema::of_shapes("sdk-parity conform file", shapes::ALL)
}
