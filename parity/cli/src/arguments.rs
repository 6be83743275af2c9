//! The table of commands.

use crate::Finished;
use crate::commands::{
    completions, conform, coverage, diff, init, lint, mutate, probe, record, report, run, schema, stubs,
    surface, survey, tests,
};
use clap::{CommandFactory, Parser, Subcommand};

#[derive(Parser)]
#[command(name = "parity", bin_name = "parity", version, arg_required_else_help = true)]
#[command(about = "One fixtures file judges the SDKs of every language")]
#[command(after_help = "\
Examples:
  parity survey npm:stripe pypi:stripe       compare two published SDKs, with nothing written
  parity init                                write a small working project
  parity run                                 run the gate that parity.toml describes
  parity run --only 'search*' --half python  run a part of it

Exit codes: 0 everything holds; 1 a finding; 2 the fixtures, configuration or arguments cannot be used.")]
pub struct Parity {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    Survey(survey::Arguments),
    Init(init::Arguments),
    Run(run::Arguments),
    Diff(diff::Arguments),
    Probe(probe::Arguments),
    Record(record::Arguments),
    Conform(conform::Arguments),
    Mutate(mutate::Arguments),
    Lint(lint::Arguments),
    Coverage(coverage::Arguments),
    Surface(surface::Arguments),
    Stubs(stubs::Arguments),
    Report(report::Arguments),
    Schema(schema::Arguments),
    Completions(completions::Arguments),
    Tests(tests::Arguments),
}

impl Command {
    pub fn execute(self) -> Finished {
        match self {
            Command::Survey(arguments) => survey::execute(&arguments),
            Command::Init(arguments) => init::execute(&arguments),
            Command::Run(arguments) => run::execute(&arguments),
            Command::Diff(arguments) => diff::execute(&arguments),
            Command::Probe(arguments) => probe::execute(&arguments),
            Command::Record(arguments) => record::execute(&arguments),
            Command::Conform(arguments) => conform::execute(&arguments),
            Command::Mutate(arguments) => mutate::execute(&arguments),
            Command::Lint(arguments) => lint::execute(&arguments),
            Command::Coverage(arguments) => coverage::execute(&arguments),
            Command::Surface(arguments) => surface::execute(&arguments),
            Command::Stubs(arguments) => stubs::execute(&arguments),
            Command::Report(arguments) => report::execute(&arguments),
            Command::Completions(arguments) => completions::execute(&arguments, Parity::command()),
            Command::Tests(arguments) => tests::execute(&arguments),
            Command::Schema(arguments) => schema::execute(&arguments),
        }
    }
}
