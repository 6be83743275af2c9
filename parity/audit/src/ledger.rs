//! Which of the fixtures' acceptances were needed, and which have gone stale.

use indexmap::IndexMap;
use sdk_parity_core::fixture::{Accepted, Fixtures, Operation};
use sdk_parity_core::json::{Map, outline, pointer};
use std::collections::HashSet;

/// What stands for an operation's name in something about the whole file.
pub const WHOLE_FILE: &str = "(the file)";

pub struct Ledger<'a> {
    fixtures: &'a Fixtures,
    key: &'static str,
    table: fn(&Accepted) -> &Map<String>,
    /// The offsets of the top level's entries, each of which takes a reading of the file to find.
    top_level: Map<usize>,
    /// By offset, since the rows of `cases` share their operation's entries.
    needed: HashSet<usize>,
}

pub struct Entry<'a> {
    /// The operation's index; none at the top level.
    pub owner: Option<usize>,
    pub name: &'a str,
    pub offset: usize,
}

impl<'a> Ledger<'a> {
    pub fn of_survivors(fixtures: &'a Fixtures) -> Ledger<'a> {
        Ledger::new(fixtures, "accept_survivors", |own| &own.survivors)
    }

    pub fn of_findings(fixtures: &'a Fixtures) -> Ledger<'a> {
        Ledger::new(fixtures, "accept_findings", |own| &own.findings)
    }

    fn new(fixtures: &'a Fixtures, key: &'static str, table: fn(&Accepted) -> &Map<String>) -> Ledger<'a> {
        let locate = |name: &String| (name.clone(), top_level_offset(fixtures, &[key, name]));
        let top_level = table(&fixtures.accepted).keys().map(locate).collect();
        Ledger { fixtures, key, table, top_level, needed: HashSet::new() }
    }

    /// The reason of the first entry that fits: the operation's, or else the file's.
    pub fn accept(
        &mut self,
        operation: Option<&'a Operation>,
        fits: impl Fn(&str) -> bool,
    ) -> Option<&'a str> {
        let (owner, (name, reason)) = [operation, None]
            .into_iter()
            .find_map(|owner| Some((owner, self.entries_of(owner).iter().find(|(name, _)| fits(name))?)))?;
        self.needed.insert(self.offset(owner, name));
        Some(reason)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        let operations = &self.fixtures.operations;
        crate::calls::written(operations).map(|(index, _)| Some(index)).chain([None]).flat_map(move |owner| {
            let operation = owner.map(|index| &operations[index]);
            let entry = move |name: &'a String| Entry { owner, name, offset: self.offset(operation, name) };
            self.entries_of(operation).keys().map(entry)
        })
    }

    /// The entries that nothing needed. One counts only if `was_tried` holds for its name in every
    /// operation that it applies to.
    pub fn stale(&self, was_tried: impl Fn(usize, &str) -> bool) -> Vec<Entry<'a>> {
        let mut unneeded = IndexMap::new();
        for entry in self.entries().filter(|entry| !self.needed.contains(&entry.offset)) {
            let mut applies_to = entry.owner.map_or(0..self.fixtures.operations.len(), |own| own..own + 1);
            let tried = applies_to.all(|index| was_tried(index, entry.name));
            unneeded.entry(entry.offset).or_insert((entry, true)).1 &= tried;
        }
        unneeded.into_values().filter(|(_, tried)| *tried).map(|(entry, _)| entry).collect()
    }

    fn entries_of(&self, owner: Option<&'a Operation>) -> &'a Map<String> {
        (self.table)(owner.map_or(&self.fixtures.accepted, |operation| &operation.accepted))
    }

    fn offset(&self, owner: Option<&Operation>, name: &str) -> usize {
        match owner {
            Some(operation) => {
                self.fixtures.offset_in(operation, &pointer::join(&format!("/{}", self.key), name))
            }
            None => self.top_level[name],
        }
    }
}

pub fn top_level_offset(fixtures: &Fixtures, steps: &[&str]) -> usize {
    outline::descend(&fixtures.source.text, 0, steps).map_or(0, |(child, _)| child.key_start)
}

pub fn owner_name(fixtures: &Fixtures, owner: Option<usize>) -> String {
    owner.map_or(WHOLE_FILE, |index| &fixtures.operations[index].name).to_owned()
}
