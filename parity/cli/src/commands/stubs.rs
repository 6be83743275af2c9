//! `parity stubs`.

use crate::project::{Project, Selection};
use crate::{Finished, output};
use indexmap::IndexMap;
use sdk_parity_core::fixture::{Callee, Operation};
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{CrashKind, Outcome};
use sdk_parity_core::report::Status;
use sdk_parity_core::text::{count, printable, shorten};
use sdk_parity_runner::{Language, Session};

/// Print a handler, ready to paste, for each one or each method that a half lacks
#[derive(clap::Args)]
#[command(after_help = "Example:\n  parity stubs --half python")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    let mut all_started = true;
    for session in &mut project.launch()?.sessions {
        let name = printable(&session.label).into_owned();
        if let Some(failure) = session.failure() {
            output::failure_of(&session.label, failure);
            all_started = false;
            continue;
        }
        let mut lacking = IndexMap::new();
        for (index, operation) in project.operations() {
            let verdict = session.preempt(&project.fixtures, index);
            if verdict.is_some_and(|row| row.status == Status::Unsupported) {
                continue;
            }
            let steps = operation.calls().map(|call| (&call.callee, &call.input));
            for (callee, input) in [(&operation.callee, &operation.input)].into_iter().chain(steps) {
                if let Some(handler) =
                    callee.name_in(&session.profile.name).filter(|_| lacks(session, operation, callee, input))
                {
                    lacking.entry(handler).or_insert(input);
                }
            }
        }
        if lacking.is_empty() {
            output::note(&format!("the half {name} has every method and handler"));
            continue;
        }
        let heading = format!("{} {name} lacks {}\n", comment(session), count(lacking.len(), "handler"));
        output::print(
            &lacking.iter().fold(heading, |text, (handler, input)| text + &stub(session, handler, input)),
        )?;
    }
    Ok(all_started)
}

/// Whether a method can be reached shows only when the mock lets it be called.
fn lacks(session: &mut Session, operation: &Operation, callee: &Callee, input: &Json) -> bool {
    match session.profile.resolve(callee) {
        Ok(Callee::Handler(_)) => false,
        Ok(_) => {
            let mut alone = Operation { callee: callee.clone(), steps: Vec::new(), ..operation.clone() };
            alone.input = input.clone();
            matches!(session.observe(&alone).1.outcome, Outcome::Crash(own) if own.kind == CrashKind::MissingCallee)
        }
        Err(_) => true,
    }
}

fn comment(session: &Session) -> &'static str {
    if matches!(session.spec.launch.language(), Some(Language::Python | Language::Ruby)) { "#" } else { "//" }
}

/// Until `TODO` is replaced, the stub is a crash, which no expectation accepts.
fn stub(session: &Session, handler: &str, input: &Json) -> String {
    let quoted = |text: &str| printable(&Json::from(text).to_string()).into_owned();
    let name = quoted(handler);
    let keys: Vec<String> =
        input.as_object().into_iter().flat_map(|input| input.keys()).map(|key| quoted(key)).collect();
    let code = match session.spec.launch.language() {
        Some(Language::Node) => format!("{name}: (client, input) => client.TODO(input),"),
        Some(Language::Python) => format!("{name}: lambda client, input: client.TODO(input),"),
        Some(Language::Ruby) => {
            format!("{} => ->(client, input) {{ client.TODO(input) }},", name.replace('#', r"\#"))
        }
        Some(Language::Go) => format!(
            "{name}: parity.Handle(func(ctx context.Context, client Client, input map[string]any) (any, error) {{ panic(\"TODO\") }}),"
        ),
        None => name,
    };
    if keys.is_empty() {
        return code + "\n";
    }
    format!("{code}  {} input has {}\n", comment(session), shorten(&keys.join(", "), 200))
}
