//! The last resort for a handler that blocks its whole interpreter, where no timer of the language
//! can fire: say which operation it was, and end the process with a failure.

use parking_lot::Mutex;
use sdk_parity_core::text::printable;
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Once;

const TICK_MS: u64 = 250;
const GRACE_MS: u64 = 5000;

/// For each running operation, its name and the ticks that it has left. Counting ticks, and not
/// reading a clock, forgives a process that was suspended.
static ARMED: Mutex<BTreeMap<u64, (String, u64)>> = Mutex::new(BTreeMap::new());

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
        for (operation, ticks) in ARMED.lock().values_mut() {
            *ticks -= 1;
            if *ticks == 0 {
                let why = "the handler blocks the whole process past its time limit, so the process is ended";
                _ = writeln!(std::io::stderr(), "FAIL {}\n  timeout: {why}", printable(operation));
                std::process::exit(1);
            }
        }
    }
}
