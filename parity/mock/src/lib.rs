//! The mock transport: an HTTP/1.1 server on 127.0.0.1 that records the bytes that a client really
//! sends and plays an operation's reply script. One background thread serves every operation.
//!
//! It reads HTTP with `httparse` and not through a server framework, since those answer malformed
//! requests themselves, drop a `#fragment` and cannot reset a connection part-way.

mod authority;
mod connection;
mod driving;
pub mod frames;
mod listener;
mod proxy;
mod reading;
mod run;
mod timeline;
mod tls;
mod websocket;
mod writing;

pub use driving::FakeAnswer;
pub use listener::{Link, consumed};
pub use proxy::Proxy;
pub use run::{Addressing, Route, Run, is_settled, take_late};
pub use timeline::Jump;

use std::sync::LazyLock;
use std::time::Duration;
use tokio::runtime::{Builder, Handle};

/// Waits until the background thread has dealt with what its sockets hold now, and tells whether it has.
pub fn catch_up() -> bool {
    /// Each turn polls the sockets once: to accept, to peek, to read a head, a body, and a hang-up.
    const TURNS: usize = 8;
    const PATIENCE: Duration = Duration::from_secs(2);
    let Ok(runtime) = runtime() else { return false };
    let (done, waiting) = std::sync::mpsc::channel();
    runtime.spawn(async move {
        for _ in 0..TURNS {
            tokio::task::yield_now().await;
        }
        _ = done.send(());
    });
    waiting.recv_timeout(PATIENCE).is_ok()
}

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
