//! `probe` on small SDKs that run in memory. `tests/probe` runs real halves.

mod fake;
mod paths;
mod saving;
mod search;
