//! One module for each command, with its `Arguments` and its `execute`.

pub mod completions;
pub mod conform;
pub mod diff;
pub mod init;
pub mod probe;
pub mod record;
pub mod report;
pub mod run;
pub mod schema;
pub mod stubs;
