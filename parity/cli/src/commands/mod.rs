//! One module for each command, with its `Arguments` and its `execute`.

pub mod run;
pub mod schema;
