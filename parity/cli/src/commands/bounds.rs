//! `parity probe --openapi`: bounds each input by the description.

use crate::project::Project;
use crate::{Unusable, output};
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::text::{printable, shorten};
use sdk_parity_openapi::{Description, bound_inputs};
use sdk_parity_runner::Session;
use std::path::Path;

pub fn take_from(openapi: &Path, project: &mut Project) -> Result<(), Unusable> {
    let description = Description::read(openapi)?;
    // A seed with no wire shows its endpoint only by running.
    let (mut session, settle_ms) = (None, project.fixtures.settle_ms);
    let unbound = bound_inputs(&description, &mut project.fixtures, &project.selected, |seed| {
        let half = project.halves.first()?;
        let session = session.get_or_insert_with(|| Session::start(half.clone(), settle_ms));
        session.observe(seed).1.traffic.requests.into_iter().next()
    });
    session.as_mut().map(Session::finish);
    if !unbound.is_empty() {
        let note = format!("{} gives no bounds for {}", description.name, shorten(&unbound.join(", "), 400));
        output::note(&format!("note: {}", printable(&note)));
    }
    Ok(())
}
