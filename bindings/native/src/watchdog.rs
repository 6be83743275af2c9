//! The last resort for a handler that blocks its whole interpreter, where no timer of the language
//! can fire: say which operation it was, and end the process with a failure.

use crate::Answer;
use parking_lot::Mutex;
use sdk_parity_core::text::printable;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

const TICK_MS: u64 = 250;
const GRACE_MS: u64 = 5000;

/// For each running operation, its name and the ticks that it has left. Counting ticks, and not
/// reading a clock, forgives a process that was suspended.
static ARMED: Mutex<BTreeMap<u64, (String, u64)>> = Mutex::new(BTreeMap::new());
static IS_PAUSED: AtomicBool = AtomicBool::new(false);
static KEPT_STDERR: Mutex<Option<File>> = Mutex::new(None);

/// Makes the watchdog write to what is stderr now, wherever a test runner points that later.
pub fn keep_stderr((): ()) -> Answer<()> {
    #[cfg(unix)]
    let copy = std::os::fd::AsFd::as_fd(&std::io::stderr()).try_clone_to_owned();
    #[cfg(windows)]
    let copy = std::os::windows::io::AsHandle::as_handle(&std::io::stderr()).try_clone_to_owned();
    *KEPT_STDERR.lock() = copy.ok().map(File::from);
    Ok(())
}

/// While a binding blocks the process with work of its own, such as reading types.
pub fn pause_limit(is_paused: bool) -> Answer<()> {
    IS_PAUSED.store(is_paused, Ordering::Relaxed);
    Ok(())
}

pub fn arm(id: u64, operation: &str, timeout_ms: u64) {
    static THREAD: Once = Once::new();
    THREAD.call_once(|| _ = std::thread::Builder::new().name("parity-watchdog".to_owned()).spawn(watch));
    ARMED.lock().insert(id, (operation.to_owned(), (timeout_ms + GRACE_MS) / TICK_MS));
}

pub fn disarm(id: u64) {
    ARMED.lock().remove(&id);
}

fn watch() {
    loop {
        std::thread::sleep(std::time::Duration::from_millis(TICK_MS));
        if IS_PAUSED.load(Ordering::Relaxed) {
            continue;
        }
        for (operation, ticks) in ARMED.lock().values_mut() {
            *ticks -= 1;
            if *ticks == 0 {
                let why = "the handler blocks the whole process past its time limit, so the process is ended";
                let message = format!("\nFAIL {}\n  timeout: {why}\n", printable(operation));
                _ = match KEPT_STDERR.lock().as_mut() {
                    Some(kept) => kept.write_all(message.as_bytes()),
                    None => std::io::stderr().write_all(message.as_bytes()),
                };
                std::process::exit(1);
            }
        }
    }
}
