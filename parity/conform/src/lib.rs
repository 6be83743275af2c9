//! The driver of `parity conform`. It starts a service, plays its peer from a language-neutral file,
//! and has the core's matchers judge what comes back.

pub mod canonical;
pub mod contract;
pub mod diff;
pub mod drive;
pub mod verdict;
pub mod wire;
