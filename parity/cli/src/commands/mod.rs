//! One module for each command, with its `Arguments` and its `execute`.

mod bounds;
pub mod completions;
pub mod conform;
pub mod coverage;
pub mod diff;
mod drafts;
pub mod init;
pub mod lint;
pub mod mutate;
pub mod probe;
pub mod record;
pub mod report;
pub mod run;
pub mod schema;
pub mod stubs;
pub mod surface;
pub mod survey;
pub mod tests;
