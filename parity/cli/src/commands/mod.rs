//! One module for each command, with its `Arguments` and its `execute`.

pub mod completions;
pub mod conform;
pub mod coverage;
pub mod diff;
pub mod init;
pub mod lint;
pub mod mutate;
pub mod probe;
pub mod record;
pub mod report;
pub mod run;
pub mod schema;
pub mod stubs;
