//! The native calls of the Node and Python packages. Each takes and gives JSON text, and both
//! bindings expose them through [`call`], so a new fixture key needs no new export.

mod driving;
mod runs;
mod suite;
mod watchdog;
mod worker;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// An error is a message for the user.
type Answer<T> = Result<T, String>;

/// Makes the named call. A panic comes back as an error, so that none crosses a binding.
pub fn call(name: &str, argument: &str) -> Answer<String> {
    std::panic::catch_unwind(|| dispatch(name, argument)).unwrap_or_else(|_| {
        Err(format!("a bug in sdk-parity made its native call `{name}` fail; please report it"))
    })
}

fn dispatch(name: &str, argument: &str) -> Answer<String> {
    match name {
        // Under a test runner.
        "load" => with(argument, suite::load),
        "start" => with(argument, suite::start),
        "judge" => with(argument, suite::judge),
        "checks" => with(argument, suite::checks),
        "close" => with(argument, suite::close),
        "keep_stderr" => with(argument, watchdog::keep_stderr),
        "pause_limit" => with(argument, watchdog::pause_limit),
        // Under the command.
        "hello" => with(argument, worker::hello),
        "receive" => with(argument, worker::receive),
        "answer" => with(argument, worker::answer),
        "bye" => with(argument, worker::bye),
        // For commands, the context and the virtual clock.
        "next" => with(argument, driving::next),
        "reach" => with(argument, driving::reach),
        "interruption" => with(argument, driving::interruption),
        "interrupted" => with(argument, driving::interrupted),
        "jump" => with(argument, driving::jump),
        "call_fake" => with(argument, driving::call_fake),
        "next_id" => with(argument, driving::next_id),
        // From the socket hook.
        "route" => with(argument, runs::route),
        "adopt" => with(argument, runs::adopt),
        "consumed" => with(argument, runs::consumed),
        "escape" => with(argument, runs::escape),
        "crash_late" => with(argument, runs::crash_late),
        "is_runaway" => with(argument, runs::is_runaway),
        "catch_up" => with(argument, |()| Ok(sdk_parity_mock::catch_up())),
        "is_settled" => with(argument, |()| Ok(sdk_parity_mock::is_settled())),
        "snake_case" => with(argument, |key: String| Ok(sdk_parity_core::text::snake_case(&key))),
        "version" => with(argument, |()| Ok(sdk_parity_core::VERSION)),
        _ => Err(format!("sdk-parity {} has no native call `{name}`", sdk_parity_core::VERSION)),
    }
}

fn with<A: DeserializeOwned, R: Serialize>(
    argument: &str,
    function: impl FnOnce(A) -> Answer<R>,
) -> Answer<String> {
    let argument = serde_json::from_str(argument).map_err(|error| error.to_string())?;
    serde_json::to_string(&function(argument)?).map_err(|error| error.to_string())
}
