//! Saved reports: reading one back, and merging the shards of a run.

use super::{FORMAT_VERSION, Report, Shard};
use crate::source::{LoadError, Source};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::HashSet;
use std::path::Path;

/// A report, and the name of the file that it came from.
pub struct Saved {
    pub file: String,
    pub report: Report,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Saved, LoadError> {
        let source = Source::read(path)?;
        let Versioned { version } = parse(&source)?;
        let mut report: Report = match parse(&source) {
            Ok(report) if version == FORMAT_VERSION => report,
            Err(error) if version == FORMAT_VERSION => return Err(error),
            _ => {
                let why = format!(
                    "this is no report of version {FORMAT_VERSION}, the one that sdk-parity {} reads",
                    crate::VERSION
                );
                return Err(LoadError::new(&source.name, why));
            }
        };
        let stated = report.summary;
        report.tally();
        if report.summary != stated {
            return Err(LoadError::new(
                &source.name,
                "this report is damaged: its rows do not add up to its `summary`",
            ));
        }
        Ok(Saved { file: source.name, report })
    }

    fn refuse(&self, why: String) -> LoadError {
        LoadError::new(&self.file, why)
    }

    fn shard(&self) -> Result<Shard, LoadError> {
        let shard = self.report.shard.filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or_else(|| {
            self.refuse("this is the report of a whole run, and only shards are merged".to_owned())
        })
    }

    /// Refuses a shard of another run than `first`.
    fn check_against(&self, first: &Saved) -> Result<(), LoadError> {
        let (own, other) = (&self.report, &first.report);
        let names = |report: &Report| report.halves.iter().map(|half| half.name.clone()).collect::<Vec<_>>();
        let differences = [
            (own.fixtures.digest != other.fixtures.digest, "comes from other fixtures"),
            (self.shard()?.count != first.shard()?.count, "is one of another number of shards"),
            (names(own) != names(other), "ran other halves"),
            (own.only != other.only, "ran with another `--only`"),
        ];
        match differences.iter().find(|(differs, _)| *differs) {
            Some((_, how)) => Err(self.refuse(format!("this shard {how} than {}", first.file))),
            None => Ok(()),
        }
    }
}

fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, LoadError> {
    serde_json::from_str(&source.text).map_err(|error| {
        LoadError::new(&source.name, format!("this is not a report: {error}"))
            .with_help("a report is what `parity run --format json` writes")
    })
}

/// The report of the whole run: `first` itself, or all its shards together.
pub fn merge(first: Saved, others: Vec<Saved>) -> Result<Report, LoadError> {
    if others.is_empty() && first.report.shard.is_none() {
        return Ok(first.report);
    }
    let Shard { index, count } = first.shard()?;
    let mut present = HashSet::from([index]);
    for part in &others {
        part.check_against(&first)?;
        if !present.insert(part.shard()?.index) {
            return Err(part.refuse(format!("shard {}/{count} is given twice", part.shard()?.index)));
        }
    }
    if let Some(missing) = (1..=count).find(|index| !present.contains(index)) {
        return Err(first.refuse(format!("shard {missing}/{count} of this run is missing")));
    }
    let mut merged = Report { shard: None, ..first.report };
    for Saved { report, .. } in others {
        merged.strict |= report.strict;
        merged.halves.iter_mut().zip(report.halves).for_each(|(half, other)| half.guarded &= other.guarded);
        merged.results.extend(report.results);
    }
    // Every shard reports what is wrong with a half as a whole.
    let mut seen = HashSet::new();
    merged
        .results
        .retain(|row| row.index.is_some() || seen.insert(serde_json::to_string(row).unwrap_or_default()));
    merged.tally();
    Ok(merged)
}
