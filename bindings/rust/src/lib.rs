//! The Rust side of an sdk-parity gate.
//!
//! A [`Half`] is a client factory and one handler for each operation in `fixtures.json`.
//! [`Half::test`] runs them all under `cargo test`, and
//! [`Half::serve`] lets the same half join `parity run`.
//!
//! ```no_run
#![doc = include_str!("../examples/half.rs")]
//! ```

mod finite;
mod half;
mod plain;
mod serve;
mod suite;

pub use half::Half;
pub use plain::File;
pub use sdk_parity_core::bytes::Bytes;
pub use suite::Failure;
