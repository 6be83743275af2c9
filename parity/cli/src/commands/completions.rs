//! `parity completions`.

use crate::{Finished, output};

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(parity completions bash)")]
pub struct Arguments {
    shell: clap_complete::Shell,
}

pub fn execute(arguments: &Arguments, mut parity: clap::Command) -> Finished {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut parity, "parity", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(true)
}
