//! The Node addon: it forwards text to the shared native calls and to the command.

use napi_derive::napi;

#[napi(catch_unwind)]
pub fn call(name: String, argument: String) -> napi::Result<String> {
    sdk_parity_native::call(&name, &argument).map_err(napi::Error::from_reason)
}

#[napi(catch_unwind)]
pub fn command(arguments: Vec<String>) -> u32 {
    sdk_parity_cli::ignore_hang_up_without_a_terminal();
    sdk_parity_cli::main(arguments.into_iter().map(Into::into)).into()
}
