//! What a description has and no wire sends.

use crate::description::Description;
use crate::route::{Route, Router};
use crate::schema::Shape;
use crate::sent::Sent;
use sdk_parity_core::fixture::expected::{named, present};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::finding::Finding;
use sdk_parity_core::report::rules::{UNCOVERED_FIELD, UNCOVERED_OPERATION, UNCOVERED_PARAMETER};
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Count {
    pub described: usize,
    pub covered: usize,
}

/// What the wires send, by endpoint.
#[derive(Default)]
pub struct Usage(BTreeMap<usize, Used>);

#[derive(Default)]
struct Used {
    /// By their place among the endpoint's.
    parameters: HashSet<usize>,
    bodies: Vec<Pattern>,
}

/// Parameters and fields count only in operations that are covered.
#[derive(Default)]
pub struct Tally {
    pub operations: Count,
    pub parameters: Count,
    pub fields: Count,
    pub findings: Vec<Finding>,
}

impl Usage {
    pub fn note(&mut self, description: &Description, router: &Router, route: &Route, sent: &Sent) {
        let used = self.0.entry(route.endpoint).or_default();
        let all = description.parameters(&router.endpoints[route.endpoint]);
        used.parameters.extend(
            (0..all.len()).filter(|index| all[*index].value_in(description, &all, route, sent).is_some()),
        );
        used.bodies.extend(
            sent.body.structure(&Shape::of(
                description,
                description.body_schemas(&router.endpoints[route.endpoint]),
            )),
        );
    }

    pub fn tally(&self, description: &Description, router: &Router) -> Tally {
        let mut tally = Tally::default();
        for (index, endpoint) in router.endpoints.iter().enumerate() {
            let (label, used) = (endpoint.label(), self.0.get(&index));
            tally.operations.add(used.is_some());
            let Some(used) = used else {
                let id = crate::description::text(endpoint.operation, "operationId");
                let message = format!(
                    "no fixture sends `{label}`{}",
                    id.map(|id| format!(" ({id})")).unwrap_or_default()
                );
                tally.findings.push(Finding::about(&label, UNCOVERED_OPERATION, message));
                continue;
            };
            for (number, parameter) in description.parameters(endpoint).iter().enumerate() {
                if matches!(parameter.location, "query" | "header")
                    && !tally.parameters.add(used.parameters.contains(&number))
                {
                    let message =
                        format!("no fixture sends the {} parameter `{}`", parameter.location, parameter.name);
                    tally.findings.push(Finding::about(&label, UNCOVERED_PARAMETER, message));
                }
            }
            let shape = Shape::of(description, description.body_schemas(endpoint));
            tally.add_fields(&label, &shape, Vec::from_iter(&used.bodies), "");
        }
        tally
    }
}

impl Tally {
    /// The fields inside one that is never sent are not listed, so a recursive schema comes to an end.
    fn add_fields(&mut self, label: &str, shape: &Shape, values: Vec<&Pattern>, at: &str) {
        for name in shape.names() {
            let member = shape.member(name);
            if member.has_flag("readOnly") {
                continue;
            }
            let at = sdk_parity_core::json::pointer::join(at, name);
            let fields = values.iter().flat_map(|value| named(value, ""));
            let sent: Vec<&Pattern> =
                fields.filter(|(own, _)| *own == name).map(|(_, field)| field).collect();
            if self.fields.add(!sent.is_empty()) {
                self.add_fields(label, &member, sent, &at);
            } else {
                self.findings.push(Finding::about(
                    label,
                    UNCOVERED_FIELD,
                    format!("no fixture sends the body's field `{at}`"),
                ));
            }
        }
        let elements: Vec<&Pattern> = (values.iter())
            .flat_map(|value| match present(value, "") {
                Pattern::Array(all) | Pattern::Unordered(all) => &all[..],
                Pattern::Each(element) => std::slice::from_ref(&**element),
                _ => &[],
            })
            .collect();
        if !elements.is_empty() {
            self.add_fields(label, &shape.element(), elements, &format!("{at}/*"));
        }
    }
}

impl Count {
    fn add(&mut self, is_covered: bool) -> bool {
        self.described += 1;
        self.covered += usize::from(is_covered);
        is_covered
    }
}
