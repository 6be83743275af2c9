//! `parity completions`.

use crate::arguments::Parity;
use crate::{Finished, output};
use clap::CommandFactory;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(parity completions bash)")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Parity::command(), "parity", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(true)
}
