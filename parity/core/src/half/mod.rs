//! What passes between Rust and a half: what it offers, what it is told to do, and what it is answered.

pub mod blame;
pub mod command;
pub mod driver;
mod judging;
pub mod location;
mod profile;
pub mod protocol;
pub mod rewrite;
pub mod script;

pub use judging::{RunningHalf, fail_what_no_half_runs, judge_half};
pub use profile::Profile;
