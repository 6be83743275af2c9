//! The mock transport: an HTTP/1.1 server on 127.0.0.1 that records the bytes that a client really
//! sends and plays an operation's reply script. One background thread serves every operation.
//!
//! It reads HTTP with `httparse` and not through a server framework, since those answer malformed
//! requests themselves, drop a `#fragment` and cannot reset a connection part-way.

mod connection;
mod listener;
mod reading;
mod run;
mod tls;
mod writing;

pub use listener::{Link, consumed};
pub use run::{Addressing, Route, Run, is_settled, take_late};

use std::sync::LazyLock;
use tokio::runtime::{Builder, Handle};

/// The runtime of the background thread, started on first use.
fn runtime() -> std::io::Result<&'static Handle> {
    static HANDLE: LazyLock<std::io::Result<Handle>> = LazyLock::new(|| {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let handle = runtime.handle().clone();
        // Judging a request for `any_order` recurses as deep as its body is nested.
        let thread = std::thread::Builder::new().name("parity-loopback".to_owned()).stack_size(16 << 20);
        thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(handle)
    });
    HANDLE.as_ref().map_err(|error| std::io::Error::new(error.kind(), error.to_string()))
}
