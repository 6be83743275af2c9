//! What a survey finds that an earlier one did not.

use crate::report::{Method, Parameter, Place, Status, Survey, name_of};
use indexmap::IndexSet;
use sdk_parity_core::source::{LoadError, Source};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
pub struct Baseline {
    methods: Vec<Method>,
    parameters: Vec<Parameter>,
    divergences: Vec<Cause>,
}

#[derive(Deserialize)]
struct Cause {
    occurrences: Vec<Place>,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Baseline, LoadError> {
        let source = Source::read(path)?;
        serde_json::from_str(&source.text).map_err(|why| {
            LoadError::new(&source.name, format!("this is not the JSON report of a survey: {why}"))
                .with_help("`parity survey … --output FILE.json` writes one")
        })
    }
}

impl Survey {
    /// From now on only what the baseline lacks counts against `ok`: a finding, or a method that can no
    /// longer be compared. `only` says which methods this run was asked about.
    pub fn hold_to(&mut self, baseline: &Baseline, only: &dyn Fn(&str) -> bool) {
        let before = findings(
            &baseline.methods,
            &baseline.parameters,
            baseline.divergences.iter().flat_map(|own| &own.occurrences),
        );
        let now = findings(
            &self.methods,
            &self.parameters,
            self.divergences.iter().flat_map(|own| &own.occurrences),
        );
        let is_compared = |own: &&Method| matches!(own.status, Status::Same | Status::Differs);
        let compared: IndexSet<&str> =
            self.methods.iter().filter(is_compared).map(|own| name_of(&own.calls)).collect();
        let is_missing = |name: &str| {
            self.methods.iter().any(|own| own.status == Status::Missing && name_of(&own.calls) == name)
        };
        let earlier = baseline
            .methods
            .iter()
            .filter(is_compared)
            .filter(|own| own.calls.values().flatten().any(|own| only(own)));
        let lost =
            earlier.map(|own| name_of(&own.calls)).filter(|own| !compared.contains(own) && !is_missing(own));
        let new =
            now.difference(&before).cloned().chain(lost.map(|own| format!("{own} is no longer compared")));
        let new = Vec::from_iter(new);
        self.ok = new.is_empty() && !compared.is_empty();
        self.new = Some(new);
    }
}

fn findings<'a>(
    methods: &[Method],
    parameters: &[Parameter],
    places: impl Iterator<Item = &'a Place>,
) -> IndexSet<String> {
    let missing = methods.iter().filter(|own| own.status == Status::Missing).flat_map(|own| {
        let lacking = own.calls.iter().filter(|(_, call)| call.is_none());
        lacking.map(|(half, _)| format!("{half} lacks {}", name_of(&own.calls)))
    });
    let parameters = parameters.iter().flat_map(|own| {
        let unsent = own.halves.iter().filter(|(_, own)| **own != crate::examine::Use::Sent);
        unsent.map(|(half, _)| format!("{half} does not send `{}` of {}", own.name, name_of(&own.calls)))
    });
    // The numbers in our values follow the order of the parameters, and a new parameter moves them.
    let places = places.map(|own| {
        let values = own.values.to_string();
        let values = Vec::from_iter(
            values
                .split(|own: char| own.is_ascii_digit())
                .enumerate()
                .filter(|(at, own)| *at == 0 || !own.is_empty())
                .map(|own| own.1),
        );
        let values = if own.change.is_none() && own.path.contains("/headers/") {
            own.values.to_string()
        } else {
            values.join("#")
        };
        format!("{} differs at {}: {values}", own.operation, own.path)
    });
    missing.chain(parameters).chain(places).collect()
}
