//! The report of a survey as findings, and as a table of methods and halves.

use crate::examine::Use;
use crate::report::{Cause, Method, Parameter, Status, Survey, name_of};
use indexmap::IndexMap;
use sdk_parity_core::compare::listing::listed;
use sdk_parity_core::report::finding::{Finding, Kind, Severity};
use sdk_parity_core::report::listing::{Case, Listed, Listing};
use sdk_parity_core::report::{self as core};
use sdk_parity_core::text::count;

impl Listed for Survey {
    fn listing(&self) -> Listing {
        // With a baseline, only what is new fails.
        let severity = Severity::error_if(self.new.is_none());
        let new = self
            .new
            .iter()
            .flatten()
            .map(|own| Finding::new(Kind::New, Severity::Error, "since the baseline", own));
        let causes = self.divergences.iter().map(|own| cause(own, severity));
        let methods = self.methods.iter().flat_map(|own| missing_method(own, severity));
        let parameters = self.parameters.iter().flat_map(|own| missing_parameter(own, severity));
        let spellings = self
            .spellings
            .iter()
            .map(|own| Finding { line: None, ..listed(own, Kind::Spelling, Severity::Note) });
        Listing {
            ok: self.ok,
            file: "survey".to_owned(),
            halves: self.halves.clone(),
            findings: new.chain(causes).chain(methods).chain(parameters).chain(spellings).collect(),
            table: self.methods.iter().flat_map(|own| self.cases(own)).collect(),
            transcripts: self.transcripts.clone(),
            notes: self.notes(),
            summary: self.summary(),
            ..Listing::default()
        }
    }
}

fn cause(own: &Cause, severity: Severity) -> Finding {
    let message = format!("{}, in {}", own.example.message, count(own.methods, "method"));
    let detail = Some(Vec::from_iter(own.calls.values().cloned()).join("\n"));
    Finding { message, detail, line: None, remedy: None, ..listed(&own.example, Kind::Cause, severity) }
}

fn missing_method(own: &Method, severity: Severity) -> Option<Finding> {
    let lacking =
        Vec::from_iter(own.calls.iter().filter(|(_, call)| call.is_none()).map(|(half, _)| half.clone()));
    let message = own.request.clone().unwrap_or_default();
    let finding = Finding::new(Kind::MissingMethod, severity, name_of(&own.calls), message);
    (own.status == Status::Missing).then_some(Finding { halves: lacking, ..finding })
}

/// One that a half ignores is among the causes.
fn missing_parameter(own: &Parameter, severity: Severity) -> Option<Finding> {
    let lacking = Vec::from_iter(
        own.halves.iter().filter(|(_, own)| **own == Use::Absent).map(|(half, _)| half.clone()),
    );
    let finding = Finding::new(Kind::MissingParameter, severity, name_of(&own.calls), &own.name);
    (!lacking.is_empty()).then_some(Finding { halves: lacking, ..finding })
}

impl Survey {
    fn cases(&self, method: &Method) -> Vec<Case> {
        let name = name_of(&method.calls);
        let of_cause = |own: &Cause| {
            let places = own.occurrences.iter().filter(|own| own.operation == name);
            let at = |place: &crate::report::Place| {
                let (path, values, change) = (place.path.clone(), place.values.clone(), place.change.clone());
                let found = sdk_parity_core::compare::finding::Finding {
                    operation: name.to_owned(),
                    path,
                    values,
                    change,
                    ..own.example.clone()
                };
                let is_example = found.change == own.example.change && name == own.example.operation;
                let whole = cause(own, Severity::Error);
                Finding {
                    line: None,
                    message: whole.message,
                    detail: whole.detail.filter(|_| is_example),
                    ..listed(&found, Kind::Cause, Severity::Error)
                }
            };
            Vec::from_iter(places.map(at))
        };
        let parameters = self.parameters.iter().filter(|own| own.calls == method.calls);
        let parameters = parameters.flat_map(|own| missing_parameter(own, Severity::Error));
        let findings = Vec::from_iter(self.divergences.iter().flat_map(of_cause).chain(parameters));
        let uncompared = method
            .parameters_not_compared
            .iter()
            .map(|(name, why)| format!("`{name}` is not compared: {why}"));
        let case = |(half, call): (&String, &Option<String>)| {
            let (status, word) = match (method.status, call) {
                (Status::Same, _) => (core::Status::Pass, "same"),
                (Status::Differs, _) => (core::Status::Fail, "differs"),
                (Status::Missing, None) => (core::Status::Fail, "missing"),
                (Status::Missing, Some(_)) => (core::Status::Pass, "present"),
                (Status::NotCompared, _) => (core::Status::Known, "not compared"),
            };
            let said =
                call.iter().chain(&method.request).chain(&method.reason).cloned().chain(uncompared.clone());
            let reason = Some(Vec::from_iter(said).join(" · "));
            Case {
                label: Some(word),
                reason,
                findings: findings.clone(),
                ..Case::new(name.to_owned(), half.clone(), status)
            }
        };
        method.calls.iter().map(case).collect()
    }

    fn summary(&self) -> String {
        let own = &self.summary;
        let mut text = format!(
            "{}: {} same, {} differ, {} missing, {} not compared",
            count(own.methods, "method"),
            own.same,
            own.differs,
            own.missing,
            own.not_compared
        );
        let absent = self.parameters.iter().filter_map(|own| missing_parameter(own, Severity::Note)).count();
        let more = [
            (self.divergences.len(), count(self.divergences.len(), "cause")),
            (self.spellings.len(), count(self.spellings.len(), "spelling")),
            (absent, count(absent, "parameter") + " missing"),
            (own.parameters_not_compared, count(own.parameters_not_compared, "parameter") + " not compared"),
            (self.unstable.len(), count(self.unstable.len(), "value") + " not compared in full"),
        ];
        let more = Vec::from_iter(more.into_iter().filter(|own| own.0 > 0).map(|own| own.1));
        text.extend((!more.is_empty()).then(|| format!("\n{}", more.join(", "))));
        text.extend(self.new.as_ref().map(|own| format!("\n{} new since the baseline", own.len())));
        text
    }

    fn notes(&self) -> Vec<(&'static str, String)> {
        let mut notes =
            Vec::from_iter(self.clients.iter().map(|(half, line)| ("client", format!("{half}: {line}"))));
        notes.extend(self.unasked.iter().map(|(half, all)| {
            (
                "set aside in each call",
                format!("the client of {half} sends this by itself: {}", all.join(", ")),
            )
        }));
        notes.extend(self.ignore_line.iter().map(|own| ("these only name the SDK", own.clone())));
        notes.extend(
            (!self.unstable.is_empty()).then(|| ("changes from run to run", self.unstable.join(", "))),
        );
        let mut reasons = IndexMap::<&str, Vec<&str>>::new();
        for own in self.methods.iter().filter(|own| own.status == Status::NotCompared) {
            reasons.entry(own.reason.as_deref().unwrap_or_default()).or_default().push(name_of(&own.calls));
        }
        reasons.sort_by_cached_key(|_, names| std::cmp::Reverse(names.len()));
        notes.extend(
            reasons.iter().map(|(why, names)| ("not compared", format!("{why}: {}", names.join(", ")))),
        );
        let unreached = self.unreached.iter().filter(|own| !own.is_empty());
        notes.extend(
            unreached.map(|own| {
                ("no half reaches", format!("{}: {}", count(own.len(), "endpoint"), own.join(", ")))
            }),
        );
        notes
    }
}
