//! `parity stubs`.

use crate::half::{Launch, Session};
use crate::project::{Project, Selection};
use crate::{Finished, output};
use indexmap::IndexMap;
use sdk_parity_core::json::Json;
use sdk_parity_core::report::Status;
use sdk_parity_core::text::{count, printable, shorten};

/// Print the handlers that each half lacks, ready to paste
#[derive(clap::Args)]
#[command(after_help = "Example:\n  parity stubs --half python")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    let mut all_started = true;
    for session in project.launch()? {
        let name = printable(&session.label);
        if let Some(failure) = session.failure() {
            let log: String = failure
                .stack
                .iter()
                .flat_map(|log| log.lines())
                .map(|line| format!("\n  | {}", printable(line)))
                .collect();
            output::note(&format!("error: {name}: {}{log}", printable(&failure.message)));
            all_started = false;
            continue;
        }
        let mut lacking = IndexMap::new();
        for (index, operation) in project.operations() {
            if session.preempt(&project.fixtures, index).is_some_and(|row| row.status == Status::Fail) {
                let steps = operation.calls().map(|call| (&call.handler, &call.input));
                for (handler, input) in [(&operation.handler, &operation.input)].into_iter().chain(steps) {
                    if !session.profile.handlers.contains(handler) {
                        lacking.entry(handler).or_insert(input);
                    }
                }
            }
        }
        if lacking.is_empty() {
            output::note(&format!("the half {name} has every handler"));
            continue;
        }
        let heading = format!("{} {name} lacks {}\n", comment(&session), count(lacking.len(), "handler"));
        output::print(
            &lacking.iter().fold(heading, |text, (handler, input)| text + &stub(&session, handler, input)),
        )?;
    }
    Ok(all_started)
}

fn comment(session: &Session) -> &'static str {
    if matches!(session.spec.launch, Launch::Python { .. }) { "#" } else { "//" }
}

/// Until `TODO` is replaced, the stub is a crash, which no expectation accepts.
fn stub(session: &Session, handler: &str, input: &Json) -> String {
    let quoted = |text: &str| printable(&Json::from(text).to_string()).into_owned();
    let name = quoted(handler);
    let keys: Vec<String> =
        input.as_object().into_iter().flat_map(|input| input.keys()).map(|key| quoted(key)).collect();
    let code = match session.spec.launch {
        Launch::Node { .. } => format!("{name}: (client, input) => client.TODO(input),"),
        Launch::Python { .. } => format!("{name}: lambda client, input: client.TODO(input),"),
        Launch::Command(_) => name,
    };
    if keys.is_empty() {
        return code + "\n";
    }
    format!("{code}  {} input has {}\n", comment(session), shorten(&keys.join(", "), 200))
}
