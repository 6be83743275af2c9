//! From what each target did to the rows of a report.

use crate::canonical::first_difference;
use crate::contract::{Contract, Fixture};
use crate::drive::{Record, Run, Target};
use sdk_parity_core::fixture::reader;
use sdk_parity_core::half::Profile;
use sdk_parity_core::json::pointer::covers;
use sdk_parity_core::judge::known;
use sdk_parity_core::pattern::entry_for;
use sdk_parity_core::report::{Code, FixturesFile, HalfSummary, Mismatch, Report, Row, Status};

/// One row for each selected fixture and target, and one for each fault of a target as a whole.
pub fn rows(contract: &Contract, selected: &[usize], targets: &[Target], runs: &[Run]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (target, run) in targets.iter().zip(runs) {
        for index in selected.iter().copied() {
            let fixture = &contract.fixtures[index];
            let records = targets.iter().zip(runs).filter_map(|(own, run)| Some((own, run.record(index)?)));
            let mut row = match run.record(index) {
                Some(record) => judged(fixture, target, record, &records.collect::<Vec<_>>()),
                None => {
                    let row = Row::apart(&fixture.name, &target.name, Vec::new());
                    Row { status: Status::Unsupported, reason: target.lacks(fixture), ..row }
                }
            };
            (row.index, row.line) = (Some(index), Some(contract.source.line(fixture.offset)));
            rows.push(row);
        }
        for (group, record) in run.groups.iter().filter(|(_, record)| !record.mismatches.is_empty()) {
            rows.push(Row::apart(&format!("(group {group})"), &target.name, record.mismatches.clone()));
        }
        let unsupported = target.unsupported.clone().into_iter().collect();
        let profile = Profile { name: target.name.clone(), unsupported, ..Profile::default() };
        rows.extend(profile.audit_capabilities(contract.capabilities.keys().map(String::as_str)));
    }
    rows
}

pub fn report(contract: &Contract, targets: &[Target], rows: Vec<Row>) -> Report {
    let file = FixturesFile { path: contract.source.name.clone(), digest: reader::digest(&contract.source) };
    Report::on(file, summaries(targets), rows)
}

/// Nothing steers or guards the connections that a target makes itself.
pub(crate) fn summaries(targets: &[Target]) -> Vec<HalfSummary> {
    targets
        .iter()
        .map(|target| HalfSummary { name: target.name.clone(), guarded: false, packages: Vec::new() })
        .collect()
}

fn judged(fixture: &Fixture, target: &Target, record: &Record, all: &[(&Target, &Record)]) -> Row {
    let mut mismatches = record.mismatches.clone();
    mismatches.extend(unshared_files(fixture, record, all));
    let known = entry_for(&fixture.known, &target.name);
    if let Some(known) = known {
        known::excuse(known, &mut mismatches);
        // With no other target beside it, nothing shows whether its file still differs.
        let is_about_sharing =
            |stale: &Mismatch| record.generated.iter().any(|(path, ..)| covers(&stale.path, path));
        mismatches
            .retain(|each| !(each.code == Code::StaleKnown && all.len() == 1 && is_about_sharing(each)));
    }
    let status = mismatches.iter().map(|each| if each.known { Status::Known } else { Status::Fail }).max();
    Row {
        status: status.unwrap_or(Status::Pass),
        reason: known.map(|known| known.reason.clone()),
        ..Row::apart(&fixture.name, &target.name, mismatches)
    }
}

/// The generated files that are not byte for byte what most targets write. Among equals, the first
/// target that is not `known` to differ has the say.
fn unshared_files(fixture: &Fixture, record: &Record, all: &[(&Target, &Record)]) -> Vec<Mismatch> {
    let unshared = |(path, line, text): &(String, usize, String)| {
        let versions: Vec<(&Target, &String)> = (all.iter())
            .filter_map(|(target, other)| {
                Some((*target, &other.generated.iter().find(|own| own.0 == *path)?.2))
            })
            .collect();
        let weight = |(target, text): &&(&Target, &String)| {
            let is_known = entry_for(&fixture.known, &target.name).is_some_and(|known| known.covers(path));
            (!is_known, versions.iter().filter(|(_, other)| other == text).count())
        };
        let (model, model_text) = versions.iter().rev().max_by_key(weight)?;
        let (number, theirs, ours) = first_difference(model_text, text)?;
        let message = format!("line {number} is not as `{}` writes it", model.name);
        let mut mismatch =
            Mismatch::new(Code::Generated, path, message).between(Some(theirs.into()), Some(ours.into()));
        record.mask.mismatch(&mut mismatch);
        Some(Mismatch { line: Some(*line), ..mismatch })
    };
    record.generated.iter().filter_map(unshared).collect()
}
