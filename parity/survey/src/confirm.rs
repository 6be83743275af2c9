//! Makes one call for each cause again in new processes, since an SDK may draw a value when it starts.

use crate::Context;
use crate::examine::{Examined, Twins};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::compare::values::Subject;

/// Takes out the causes that chance explains, and gives the paths of all that varies.
pub fn in_new_processes<'a>(
    context: &mut Context<'a>,
    examined: &mut [(Twins, Examined<'a>)],
) -> IndexSet<String> {
    let mut examples = IndexMap::new();
    let in_requests =
        |subject| !matches!(subject, Subject::Count | Subject::Ending | Subject::Result | Subject::Error);
    for own in examined
        .iter()
        .flat_map(|(_, own)| &own.occurrences)
        .filter(|own| in_requests(own.difference.subject))
    {
        examples.entry(own.cause.clone()).or_insert_with(|| own.clone());
    }
    if !examples.is_empty() {
        context.halves.restart(true);
    }
    let varying = examined.iter().flat_map(|(_, own)| &own.variations.0).map(|own| own.runs.path.clone());
    let mut unstable: IndexSet<String> = varying.filter(|own| !context.identity.has(own)).collect();
    for (done, (cause, example)) in examples.iter().enumerate() {
        context.halves.progress("confirming", done, examples.len());
        let variations = context.variations(&example.trial);
        let mut differences = variations.remaining(context.compare(&example.trial).differences);
        differences.retain(|own| example.difference.covers(own));
        if differences.is_empty() {
            unstable.insert(example.difference.path.clone());
            examined.iter_mut().for_each(|(_, own)| own.occurrences.retain(|own| own.cause != *cause));
        }
    }
    unstable
}
