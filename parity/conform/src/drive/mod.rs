//! Runs fixtures against one target.

mod capabilities;
mod files;
mod frames;
mod http;
mod play;
mod record;
mod server;
mod target;

pub use files::await_next_second;
pub use record::Record;
pub use target::Target;

use crate::contract::{Contract, Fixture};
use play::Play;
use sdk_parity_core::json::Map;
use server::Server;

/// What a target did.
pub struct Run {
    /// By the fixture's index. There is none for a fixture that the target does not support.
    pub records: Vec<(usize, Record)>,
    /// What a shared process did after its fixtures, by group.
    pub groups: Map<Record>,
}

impl Run {
    pub fn record(&self, index: usize) -> Option<&Record> {
        let found = self.records.binary_search_by_key(&index, |(own, _)| *own);
        found.ok().map(|at| &self.records[at].1)
    }
}

/// Plays the selected fixtures, and calls `progress` after each.
pub fn run(contract: &Contract, selected: &[usize], target: &Target, progress: &dyn Fn()) -> Run {
    let mut run = Run { records: Vec::new(), groups: Map::default() };
    let mut groups = Map::<Vec<usize>>::default();
    for index in selected.iter().copied() {
        let fixture = &contract.fixtures[index];
        match &fixture.group {
            _ if target.lacks(fixture).is_some() => progress(),
            Some(group) if fixture.needs_process => groups.entry(group.clone()).or_default().push(index),
            _ => {
                run.records.push((index, alone(contract, fixture, target)));
                progress();
            }
        }
    }
    for members in groups.values() {
        let mut rest = &members[..];
        while !rest.is_empty() {
            rest = &rest[together(contract, rest, target, &mut run, progress)..];
        }
    }
    run.records.sort_by_key(|(index, _)| *index);
    run
}

fn alone(contract: &Contract, fixture: &Fixture, target: &Target) -> Record {
    let mut record = Record::new(fixture, target);
    if !fixture.needs_process {
        Play::new(contract, fixture, target, None, &mut record).all_steps();
    } else if let Some(mut server) = Server::start(contract, fixture, target, &mut record) {
        Play::new(contract, fixture, target, Some(&mut server), &mut record).all_steps();
        server.stop(contract, &mut record);
        server.conclude(&mut record);
    }
    record
}

/// Plays fixtures in one process until one of them breaks off, and tells how many it played.
fn together(
    contract: &Contract,
    members: &[usize],
    target: &Target,
    run: &mut Run,
    progress: &dyn Fn(),
) -> usize {
    let first = &contract.fixtures[members[0]];
    let mut shared = Record::new(first, target);
    let Some(mut server) = Server::start(contract, first, target, &mut shared) else {
        run.records.extend(members.iter().map(|index| (*index, shared.clone())));
        members.iter().for_each(|_| progress());
        return members.len();
    };
    let (mut played, mut broke_off) = (Vec::new(), false);
    for index in members {
        let fixture = &contract.fixtures[*index];
        let mut record = Record::new(fixture, target);
        Play::new(contract, fixture, target, Some(&mut server), &mut record).all_steps();
        server.check_alive(&mut record);
        if !record.has_fault() {
            server.check_stdout(contract, &mut record);
        }
        record.attach_log(&server.log_tail());
        broke_off = record.has_fault();
        played.push((*index, record));
        progress();
        // Its late answers would be taken for those of the next fixture.
        if broke_off {
            break;
        }
    }
    if broke_off {
        server.kill();
    } else {
        server.stop(contract, &mut shared);
    }
    server.conclude(&mut shared);
    played.iter_mut().for_each(|(_, record)| server.conclude(record));
    run.groups.insert(first.group.clone().unwrap_or_default(), shared);
    let count = played.len();
    run.records.append(&mut played);
    count
}
