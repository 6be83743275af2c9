//! The peer's side of each transport. Nothing here judges.

mod address;
mod call;
mod channel;
mod lines;
pub mod response;
mod websocket;

pub use address::{Address, Socket};
pub use call::Call;
pub use channel::{Channel, Heard, Link};
pub use lines::{LineSocket, Lines, Stdio};
pub use sdk_parity_core::observation::Frame;
pub use websocket::Handshake;
