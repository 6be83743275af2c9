//! Starts and supervises the halves of a command: programs that speak the half protocol.

mod channel;
pub mod child;
mod commanding;
pub mod hang_up;
mod launch;
#[cfg(target_os = "linux")]
mod network;
mod packages;
mod pool;
mod process;
mod proxying;
mod session;
mod surface;

pub use launch::{HalfSpec, Isolation, Language, Launch};
pub use pool::{Pool, Progress};
pub use session::Session;
pub use surface::{cache_folder, made_up_config};

/// Values are walked recursively, and may be nested as deep as the limit.
pub const STACK_BYTES: usize = 16 << 20;

/// Does the same work on each item, each in a thread of its own, and keeps their order.
pub fn side_by_side<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    std::thread::scope(|scope| {
        let work = &work;
        let start = |item| {
            std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn_scoped(scope, move || work(item))
        };
        let threads: Vec<_> =
            items.into_iter().map(|item| start(item).expect("a thread for each half")).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
