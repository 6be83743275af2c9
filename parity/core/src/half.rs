//! What a half says of itself, and what follows from that before any operation runs.

use crate::fixture::{Blow, Fixtures, Operation};
use crate::report::{Code, Mismatch, Row, Status};
use crate::text::{closest, suggest};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// Capabilities that an operation needs by its form, with no `requires`.
pub const BUILT_IN_CAPABILITIES: [&str; 8] =
    ["faults", "streaming", "raw_target", "clock", "steps", "cancel", "fakes", "secrets"];

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// The name that `known` and `$$by_half` use. A name given to the command replaces it.
    #[serde(default)]
    pub name: String,
    #[schemars(with = "Vec<String>")]
    pub handlers: IndexSet<String>,
    /// Capabilities that the half lacks, each with its reason.
    #[serde(default)]
    pub unsupported: IndexMap<String, String>,
    /// Capabilities that the half claims.
    #[serde(default)]
    pub supports: Vec<String>,
    /// Whether connections to hosts outside `config` are refused and reported.
    #[serde(default)]
    pub guarded: bool,
    /// Whether its errors are made to be compared with other halves', even those that hold only a message.
    #[serde(default)]
    pub describes_errors: bool,
}

impl Profile {
    /// The verdict on an operation that this half cannot run: unsupported, or lacking a handler.
    pub fn preempt(&self, fixtures: &Fixtures, index: usize) -> Option<Row> {
        let operation = &fixtures.operations[index];
        if let Some((capability, reason)) = self.unsupported.iter().find(|(name, _)| needs(operation, name)) {
            let row = Row::of(fixtures, index, &self.name, Vec::new());
            return Some(Row {
                status: Status::Unsupported,
                reason: Some(format!("{capability}: {reason}")),
                ..row
            });
        }
        operation.handlers().find(|handler| !self.handlers.contains(*handler)).map(|handler| {
            let near = closest(handler, self.handlers.iter().map(String::as_str)).filter(|near| {
                fixtures.operations.iter().flat_map(Operation::handlers).all(|other| other != near)
            });
            Row::of(fixtures, index, &self.name, vec![missing_handler(handler, near)])
        })
    }

    /// Failures of the half as a whole: handlers with no operation, and capabilities that make no sense.
    pub fn audit(&self, fixtures: &Fixtures) -> Vec<Row> {
        let used: HashSet<&str> =
            fixtures.operations.iter().flat_map(Operation::handlers).map(String::as_str).collect();
        let unused = self.handlers.iter().filter(|handler| !used.contains(handler.as_str())).map(|handler| {
            let message = format!(
                "no operation uses the handler `{handler}`: add one to the fixtures, or remove the handler"
            );
            Row::apart(handler, &self.name, vec![Mismatch::new(Code::UnusedHandler, "", message)])
        });
        let required = fixtures.operations.iter().flat_map(|operation| &operation.requires);
        let known = fixtures.capabilities.keys().chain(required).map(String::as_str);
        unused.chain(self.audit_capabilities(known.chain(BUILT_IN_CAPABILITIES))).collect()
    }

    /// A failing row, if `supports` and `unsupported` make no sense beside the known capabilities.
    pub fn audit_capabilities<'a>(&self, known: impl Iterator<Item = &'a str>) -> Option<Row> {
        let known: IndexSet<&str> = known.collect();
        let mut faults = Vec::new();
        for name in
            self.unsupported.keys().chain(&self.supports).filter(|name| !known.contains(name.as_str()))
        {
            let help = suggest(name, known.iter().copied()).unwrap_or_default();
            faults.push(format!("the fixtures know no capability `{name}`; {help}"));
        }
        for (name, reason) in &self.unsupported {
            if self.supports.contains(name) {
                faults.push(format!("`{name}` is in both `supports` and `unsupported`"));
            }
            if reason.trim().is_empty() {
                faults.push(format!("`{name}` is unsupported with no reason"));
            }
        }
        let faults: Vec<_> =
            faults.into_iter().map(|message| Mismatch::new(Code::Capability, "", message)).collect();
        (!faults.is_empty()).then(|| Row::apart("(capabilities)", &self.name, faults))
    }
}

pub(crate) fn missing_handler(handler: &str, near: Option<&str>) -> Mismatch {
    let help = near.map(|near| format!("; did you mean to name `{near}` so?")).unwrap_or_default();
    Mismatch::new(Code::MissingHandler, "", format!("the half has no handler `{handler}`{help}"))
}

fn needs(operation: &Operation, capability: &str) -> bool {
    let mut exchanges = operation.exchanges.iter();
    let implied = match capability {
        "faults" => exchanges.any(|exchange| {
            exchange.reply.fault.is_some()
                || exchange.wire.as_ref().is_some_and(|wire| wire.aborted || wire.disconnects.is_some())
        }),
        "streaming" => {
            exchanges.filter_map(|exchange| exchange.reply.chunks()).flatten().any(|chunk| chunk.delay_ms > 0)
        }
        "raw_target" => exchanges
            .filter_map(|exchange| exchange.wire.as_ref())
            .any(|wire| wire.target.would_be_normalised()),
        "clock" => {
            operation.setting.clock.is_some()
                || exchanges
                    .any(|exchange| exchange.wire.as_ref().is_some_and(|wire| wire.after_ms.is_some()))
        }
        "steps" => !operation.steps.is_empty(),
        "cancel" => operation.calls().any(|call| call.suffers(Blow::Cancel)),
        "fakes" => !operation.setting.fakes.is_empty(),
        "secrets" => !operation.setting.secrets.is_empty(),
        _ => false,
    };
    implied || operation.requires.iter().any(|name| name == capability)
}
