//! `parity tests`: what a package with no native code shows in its language's test runner.

use crate::project::{Project, Selection};
use crate::{Finished, Unusable, output};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::{Row, Status};
use serde::Serialize;

/// Run a half, and print one test for each operation as JSON
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Test<'a> {
    name: &'a str,
    status: Status,
    message: String,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    project.operations().try_for_each(|(_, operation)| project.fixtures.require_judgeable(operation))?;
    let rerun = |half: &_, name: &str| project.rerun("run", &[half], name);
    let rows = project.launch()?.judge(&project.fixtures, &project.selected, 1, rerun);
    let message = |row: &Row| explain::row(row, &project.fixtures.name, Paint(false));
    let tests = Vec::from_iter(rows.iter().map(|row| Test {
        name: &row.operation,
        status: row.status,
        message: message(row),
    }));
    output::print(&serde_json::to_string(&tests).map_err(|error| Unusable::new(error.to_string()))?)?;
    Ok(true)
}
