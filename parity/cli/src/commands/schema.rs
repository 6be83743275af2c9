//! `parity schema`.

use crate::{Finished, output};
use sdk_parity_core::fixture;
use sdk_parity_core::half::protocol;

/// Print a JSON Schema, for an editor to complete and check a file with
#[derive(clap::Args)]
#[command(after_help = "Example:\n  parity schema > fixtures.schema.json")]
pub struct Arguments {
    #[arg(value_enum, default_value = "fixtures")]
    of: Subject,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Subject {
    /// A fixtures file
    Fixtures,
    /// One line of the half protocol
    Protocol,
    /// A conform file
    Conform,
}

pub fn execute(arguments: &Arguments) -> Finished {
    output::print(&match arguments.of {
        Subject::Fixtures => output::json(&fixture::schema::fixtures()),
        Subject::Protocol => output::json(&protocol::schema()),
        Subject::Conform => output::json(&sdk_parity_conform::contract::json_schema()),
    })?;
    Ok(true)
}
