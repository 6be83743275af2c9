//! Which halves a report is about, and what each of them loaded.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct HalfSummary {
    pub name: String,
    pub guarded: bool,
    #[serde(default)]
    pub packages: Vec<Package>,
}

/// Something that a half imports.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Package {
    pub name: String,
    /// None for code that states no version.
    pub version: Option<String>,
    pub folder: String,
}

/// For a summary line: two halves that were meant to be two versions may have found one install.
pub fn same_install(halves: &[HalfSummary]) -> Option<String> {
    let is_within = |one: &HalfSummary, other: &HalfSummary| {
        !one.packages.is_empty() && one.packages.iter().all(|package| other.packages.contains(package))
    };
    let mut pairs = halves
        .iter()
        .enumerate()
        .flat_map(|(at, one)| halves[at + 1..].iter().map(move |other| (one, other)));
    let (one, other) = pairs.find(|(one, other)| is_within(one, other) || is_within(other, one))?;
    let shared = one.packages.iter().filter(|package| other.packages.contains(package));
    let shared: Vec<String> = shared.map(Package::to_string).collect();
    Some(format!("{} and {} loaded the same install of {}", one.name, other.name, shared.join(", ")))
}

impl HalfSummary {
    /// On one line; none if nothing is known of its packages.
    pub fn loaded(&self) -> Option<String> {
        let each: Vec<String> =
            self.packages.iter().map(|own| format!("{own} from {}", own.folder)).collect();
        (!each.is_empty()).then(|| format!("{} loaded {}", self.name, each.join(", ")))
    }
}

impl fmt::Display for Package {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.version.iter().try_for_each(|version| write!(f, " {version}"))
    }
}
