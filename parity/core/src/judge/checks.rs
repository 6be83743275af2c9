//! Names what the judge checks in an operation, for a report of what has passed.

use crate::fixture::{Body, Expectation, InterruptionKind, Known, Operation};
use crate::json::pointer;
use crate::report::{Row, Status};

/// Each check that has passed, as the path at which it would have failed; `no_leak:KEY` stands for a
/// secret. `row` is the verdict, if that is not a pass.
pub fn passed_checks(operation: &Operation, row: Option<&Row>) -> Vec<String> {
    let differs =
        |check: &str, path: &str| Known::path_covers(path, check) || Known::path_covers(check, path);
    let holds = |check: &String| {
        row.is_none_or(|row| {
            row.status != Status::Unsupported && !row.mismatches.iter().any(|each| differs(check, &each.path))
        })
    };
    checks(operation).into_iter().filter(holds).collect()
}

fn checks(operation: &Operation) -> Vec<String> {
    let mut checks = vec!["/requests".to_owned()];
    let wires = operation.exchanges.iter().filter_map(|exchange| exchange.wire.as_ref());
    for (index, wire) in wires.enumerate() {
        let optional = [
            ("body", !matches!(wire.body, Body::Unchecked)),
            ("signature", wire.signature.is_some()),
            ("frames", wire.upgrades),
            ("after_ms", wire.after_ms.is_some()),
            ("disconnects", wire.disconnects.is_some()),
        ];
        let parts = optional.into_iter().filter_map(|(part, is_checked)| is_checked.then_some(part));
        let parts = ["method", "url", "query", "headers"].into_iter().chain(parts);
        checks.extend(parts.map(|part| format!("/requests/{index}/{part}")));
    }
    if let Some(expect) =
        operation.expect.as_ref().filter(|_| operation.steps.is_empty() && !operation.is_request_only)
    {
        checks.extend(outcomes(expect).iter().map(|part| format!("/{part}")));
    }
    for (index, call) in
        operation.steps.iter().enumerate().filter_map(|(index, step)| Some((index, step.call()?)))
    {
        let interruption = call.interruption.iter().map(|interruption| interruption.kind.key());
        let outcomes =
            if call.is_interrupted_by(InterruptionKind::Crash) { &[] } else { outcomes(&call.expect) };
        checks.extend(
            interruption.chain(outcomes.iter().copied()).map(|part| format!("/steps/{index}/{part}")),
        );
    }
    for (name, turns) in &operation.setting.fakes {
        let at = pointer::join("/fakes", name);
        checks.push(at.clone());
        checks.extend((0..turns.len()).map(|index| format!("{at}/{index}/args")));
    }
    checks.extend(operation.setting.secrets.iter().map(|key| format!("no_leak:{key}")));
    checks
}

fn outcomes(expect: &Expectation) -> &'static [&'static str] {
    match expect {
        Expectation::Result(_) => &["result"],
        Expectation::Error { items: None, .. } => &["error"],
        Expectation::Error { .. } => &["result", "error"],
    }
}
