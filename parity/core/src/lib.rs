//! The judge of sdk-parity. It loads fixtures, chooses replies, compares what a half observed with
//! what the fixture expects, and models the report. It opens no socket and starts no thread.

pub mod bytes;
pub mod compare;
pub mod explain;
pub mod fixture;
pub mod framing;
pub mod half;
pub mod json;
pub mod judge;
pub mod limits;
pub mod mask;
pub mod observation;
pub mod pattern;
pub mod report;
pub mod secret;
pub mod source;
pub mod stream;
pub mod text;
pub mod url;
pub mod yaml;

/// The one version number that the crates, the packages and the command share.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
