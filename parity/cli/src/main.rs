use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(sdk_parity_cli::main(std::env::args_os().skip(1)))
}
