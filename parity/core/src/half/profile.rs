//! What a half says of itself, and what follows from that before any operation runs.

use crate::fixture::{
    BUILT_IN_CAPABILITIES, Callee, Fixtures, InterruptionKind, Operation, Setting, path_names,
};
use crate::report::{Code, HalfSummary, Mismatch, Package, Row, Status};
use crate::text::{closest, named, suggest};
use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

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
    /// Whether it describes its SDK's methods and calls them, so that a `call` needs no handler.
    #[serde(default)]
    pub calls_by_name: bool,
    /// Whether it can be cancelled with no virtual clock.
    #[serde(skip)]
    pub cancels_in_real_time: bool,
    /// Whether it takes the runner's commands, and so can make several calls on one client.
    #[serde(skip)]
    pub plays_steps: bool,
    /// Whether it was given the mock as its proxy.
    #[serde(skip)]
    pub is_proxied: bool,
    /// What it has loaded, for reports to name.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<Package>,
}

impl Profile {
    /// `label` is the half's name in the report.
    pub fn summary(&self, label: &str) -> HalfSummary {
        HalfSummary { name: label.to_owned(), guarded: self.guarded, packages: self.packages.clone() }
    }

    /// The verdict on an operation that this half cannot run: unsupported, or lacking a handler.
    pub fn preempt(&self, fixtures: &Fixtures, index: usize) -> Option<Row> {
        let operation = &*fixtures.operations[index].briefly();
        if let Some((capability, reason)) =
            self.unsupported.iter().find(|(name, _)| self.needs(operation, name))
        {
            let row = Row::of(fixtures, index, &self.name, Vec::new());
            return Some(Row {
                status: Status::Unsupported,
                reason: Some(format!("{capability}: {reason}")),
                ..row
            });
        }
        let missing =
            operation.callees().find_map(|callee| self.resolve(callee).err().map(|why| (callee, why)));
        missing.map(|(callee, mut why)| {
            let used = self.used_handlers(fixtures);
            let unused = self.handlers.iter().filter(|own| !used.contains(*own)).map(String::as_str);
            if let Some(near) = callee.name_in(&self.name).and_then(|name| closest(name, unused)) {
                why.push_str(&format!("; is `{near}` a misspelling of it?"));
            }
            Row::of(fixtures, index, &self.name, vec![Mismatch::new(Code::MissingHandler, "", why)])
        })
    }

    fn needs(&self, operation: &Operation, capability: &str) -> bool {
        match capability {
            "clock" if self.cancels_in_real_time && operation.setting.is_clock_only_to_interrupt => {
                needs(&Operation { setting: Setting::default(), ..operation.clone() }, capability)
            }
            _ => needs(operation, capability),
        }
    }

    /// What this half is to call: a handler of a method's name replaces the method.
    pub fn resolve(&self, callee: &Callee) -> Result<Callee, String> {
        let name = callee.name_in(&self.name);
        match (callee, name) {
            (Callee::Surface | Callee::Constructors(_), _) if self.calls_by_name => Ok(callee.clone()),
            (Callee::Surface | Callee::Constructors(_), _) => {
                Err("this half cannot list its methods".to_owned())
            }
            (_, None) => Err(format!("`call` has no entry for this half: {callee}")),
            (_, Some(name)) if self.handlers.contains(name) => Ok(Callee::Handler(name.to_owned())),
            (Callee::Handler(name), _) => Err(format!("the half has no handler `{name}`")),
            (_, Some(path)) => match self.handlers_for(path)[..] {
                [] if self.calls_by_name => Ok(Callee::method(path)),
                [] => Err(format!("the half has no handler `{path}`, and cannot call methods by name")),
                [handler] => Ok(Callee::Handler(handler.to_owned())),
                ref all => Err(format!("`{path}` could be any of the handlers `{}`", all.join("`, `"))),
            },
        }
    }

    /// Those named like the path, with or without what stands in its brackets.
    fn handlers_for(&self, path: &str) -> Vec<&str> {
        let named_like = |name: &str| named(name, self.handlers.iter().map(String::as_str));
        Some(named_like(path)).filter(|own| !own.is_empty()).unwrap_or_else(|| named_like(&path_names(path)))
    }

    fn used_handlers(&self, fixtures: &Fixtures) -> HashSet<String> {
        let resolved =
            fixtures.operations.iter().flat_map(Operation::callees).flat_map(|own| self.resolve(own));
        resolved.filter_map(|own| if let Callee::Handler(name) = own { Some(name) } else { None }).collect()
    }

    /// Failures of the half as a whole: handlers with no operation, and capabilities that make no sense.
    pub fn audit(&self, fixtures: &Fixtures) -> Vec<Row> {
        let used = self.used_handlers(fixtures);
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
        "cancel" => operation.calls().any(|call| call.is_interrupted_by(InterruptionKind::Cancel)),
        "crash" => operation.calls().any(|call| call.is_interrupted_by(InterruptionKind::Crash)),
        "fakes" => !operation.setting.fakes.is_empty(),
        "env" => !operation.setting.env.is_empty(),
        "websocket" => exchanges.any(|exchange| exchange.websocket.is_some()),
        "secrets" => !operation.setting.secrets.is_empty(),
        _ => false,
    };
    implied || operation.requires.iter().any(|name| name == capability)
}
