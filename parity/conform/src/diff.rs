//! `parity conform --diff`: the targets compared with each other, as `parity diff` compares halves.

use crate::contract::{Contract, Fixture};
use crate::drive::{Record, Run, Target};
use crate::verdict::summaries;
use sdk_parity_core::compare::accepted::{collect_pins, is_under};
use sdk_parity_core::compare::finding::{Finding, Findings, Skipped, describe};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::variation::compare;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::pattern::entry_for;
use sdk_parity_core::report::Code;

/// One target's part in one fixture.
struct Side<'a> {
    name: &'a str,
    /// One for each round; never empty.
    records: Vec<&'a Record>,
}

struct Compared<'a> {
    contract: &'a Contract,
    name: &'a str,
    /// None for a shared process as a whole.
    fixture: Option<&'a Fixture>,
    sides: Vec<Side<'a>>,
}

/// `rounds[round][target]`. What differs between the rounds of one target is not compared.
pub fn diff(contract: &Contract, selected: &[usize], targets: &[Target], rounds: &[Vec<Run>]) -> Findings {
    let mut findings = Findings::on(&contract.source.name, summaries(targets));
    let sides = |record_in: &dyn Fn(&Run) -> Option<&Record>| {
        let side = |at: usize| Side {
            name: &targets[at].name,
            records: rounds.iter().filter_map(|runs| record_in(&runs[at])).collect(),
        };
        (0..targets.len()).map(side).filter(|side| !side.records.is_empty()).collect()
    };
    let mut groups = Vec::new();
    for index in selected {
        let fixture = &contract.fixtures[*index];
        let sides = sides(&|run| run.record(*index));
        let mut compared = Compared { contract, name: &fixture.name, fixture: Some(fixture), sides };
        if compared.add_to(&mut findings) {
            findings.compared += 1;
        } else {
            let reason = "fewer than two targets ran it to its end".to_owned();
            findings.skipped.push(Skipped { operation: fixture.name.clone(), reason });
        }
        groups.extend(fixture.group.as_ref().filter(|group| !groups.contains(group)));
    }
    for group in groups {
        let sides = sides(&|run| run.groups.get(group));
        Compared { contract, name: &format!("(group {group})"), fixture: None, sides }.add_to(&mut findings);
    }
    findings
}

impl Compared<'_> {
    /// Tells whether there were two sides to compare.
    fn add_to(&mut self, findings: &mut Findings) -> bool {
        self.add_failure(findings);
        self.sides.retain(|side| !side.records.iter().any(|record| record.has_fault()));
        if self.sides.len() < 2 {
            return false;
        }
        let seen = self.sides.iter().map(|side| side.records.iter().map(|record| &record.seen).collect());
        let found = compare("", &seen.collect::<Vec<_>>());
        for difference in &found.divergences {
            match self.acceptance(difference) {
                Some(reason) => findings.accepted.push(self.finding(difference, reason)),
                None => findings.divergences.push(self.finding(difference, describe(difference))),
            }
        }
        let respelt = found.spellings.iter().filter(|each| self.acceptance(each).is_none());
        findings
            .spellings
            .extend(respelt.map(|each| self.finding(each, "the same, spelt another way".into())));
        let labels: Vec<&str> = self.sides.iter().map(|side| side.name).collect();
        let places = found.variations.0.into_iter().map(|own| (own.side, own.runs.path));
        findings.add_unstable(self.name, &labels, places, &self.sides[0].records[0].mask);
        true
    }

    /// A crash or a hang is a finding even where every target has it.
    fn add_failure(&self, findings: &mut Findings) {
        let faults: Vec<_> =
            self.sides.iter().map(|side| side.records.iter().find_map(|own| own.fault())).collect();
        let Some(first) = faults.iter().flatten().next() else { return };
        let values = faults.iter().enumerate().map(|(side, fault)| {
            let ending =
                fault.map(|fault| Json::object([(fault.code.to_string(), fault.message.as_str().into())]));
            (side, Some(ending.unwrap_or("finished".into())))
        });
        let difference = Difference::new(Subject::Failure, &first.path, values.collect());
        let failed = self.sides.iter().zip(&faults).filter(|(_, fault)| fault.is_some());
        let names: Vec<&str> = failed.map(|(side, _)| side.name).collect();
        let finding = self.finding(&difference, format!("{} in {}", first.code, names.join(", ")));
        let finding = Finding { code: first.code, detail: first.detail.clone(), ..finding };
        match faults.iter().all(|fault| fault.is_some_and(|own| own.code == first.code)) {
            true => findings.violations.push(finding),
            false => findings.divergences.push(finding),
        }
    }

    /// The reason of a `$$by_half` that every target keeps to, or of a `known` that explains the difference.
    fn acceptance(&self, difference: &Difference) -> Option<String> {
        let records = || self.sides.iter().map(|side| side.records[0]);
        let mut pins = Vec::new();
        for (path, pattern) in records().flat_map(|record| &record.pinned) {
            collect_pins(pattern, path.clone(), &mut pins);
        }
        let holds =
            |pin: &str| records().flat_map(|own| &own.mismatches).all(|wrong| !is_under(pin, &wrong.path));
        if let Some((_, reason)) = pins.iter().find(|(pin, _)| is_under(pin, &difference.path) && holds(pin))
        {
            return Some((*reason).to_owned());
        }
        let excuse = |side: usize| {
            entry_for(&self.fixture?.known, self.sides[side].name)
                .filter(|known| known.covers(&difference.path))
        };
        let known = difference.values.iter().find_map(|(side, _)| excuse(*side))?;
        (!difference.remains_among(|side| excuse(side).is_none())).then(|| known.reason.clone())
    }

    fn finding(&self, difference: &Difference, message: String) -> Finding {
        let mut steps = self.fixture.iter().flat_map(|fixture| &fixture.steps);
        let step = steps.find(|step| pointer::covers(&step.path, &difference.path));
        let offset = step.map(|step| step.offset).or(self.fixture.map(|fixture| fixture.offset));
        let below_step = difference.path.strip_prefix(step.map_or("", |step| &step.path));
        let labels: Vec<&str> = self.sides.iter().map(|side| side.name).collect();
        let mask = &self.sides[0].records[0].mask;
        let mut finding = Finding {
            operation: self.name.to_owned(),
            input: step.map(|step| step.json.clone()).unwrap_or_default(),
            code: code_of(below_step.and_then(|rest| rest.split('/').nth(1)).unwrap_or_default()),
            line: self.contract.source.line(offset.unwrap_or_default()),
            odd_one_out: difference.odd_one_out().map(|side| labels[side].to_owned()),
            ..Finding::about(difference, &labels, mask, message)
        };
        mask.value_at("", &mut finding.input);
        // Each target may have credentials of its own.
        for side in &self.sides[1..] {
            finding.values.for_each_string(&mut |text| side.records[0].mask.text(text));
        }
        finding
    }
}

fn code_of(part: &str) -> Code {
    match part {
        "status" => Code::Status,
        "headers" => Code::Header,
        "body" | "events" => Code::Body,
        "log" | "no_log" => Code::Log,
        "exit" | "stop" | "start" => Code::Exit,
        "file" | "mode" | "content" => Code::File,
        _ => Code::Frame,
    }
}
