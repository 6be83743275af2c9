//! The table of commands.

use crate::Finished;
use crate::commands::{run, schema};
use clap::{Parser, Subcommand};

#[derive(Parser)]
#[command(name = "parity", bin_name = "parity", version, arg_required_else_help = true)]
#[command(about = "One fixtures file judges the SDKs of every language")]
#[command(after_help = "\
Examples:
  parity run                                 run the gate that parity.toml describes
  parity run --only 'search*' --half python  run a part of it

Exit codes: 0 everything holds; 1 a finding; 2 the fixtures, configuration or arguments cannot be used.")]
pub struct Parity {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Run(run::Arguments),
    Schema(schema::Arguments),
}

impl Command {
    pub fn execute(self) -> Finished {
        match self {
            Command::Run(arguments) => run::execute(&arguments),
            Command::Schema(arguments) => schema::execute(&arguments),
        }
    }
}
