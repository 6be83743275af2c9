//! Which of the fixtures' acceptances were needed, and which have gone stale.

use crate::fixture::{Accepted, File, Fixtures, Operation};
use crate::json::{Map, outline, pointer};
use indexmap::IndexMap;
use std::collections::HashSet;

/// What stands for an operation's name in something about the whole file.
pub const WHOLE_FILE: &str = "(the file)";

pub struct Acceptances<'a> {
    fixtures: &'a Fixtures,
    key: &'static str,
    table: fn(&Accepted) -> &Map<String>,
    /// The entries at the top of every file, each of which takes a reading of the file to find.
    top_level: Vec<Entry<'a>>,
    /// By place, since the rows of `cases` share their operation's entries.
    needed: HashSet<(&'a str, usize)>,
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// The operation's index; none at the top level.
    pub owner: Option<usize>,
    pub name: &'a str,
    reason: &'a str,
    pub file: &'a File,
    pub offset: usize,
}

impl<'a> Entry<'a> {
    fn place(&self) -> (&'a str, usize) {
        (&self.file.source.name, self.offset)
    }
}

impl<'a> Acceptances<'a> {
    pub fn of_survivors(fixtures: &'a Fixtures) -> Acceptances<'a> {
        Acceptances::new(fixtures, "accept_survivors", |own| &own.survivors)
    }

    pub fn of_findings(fixtures: &'a Fixtures) -> Acceptances<'a> {
        Acceptances::new(fixtures, "accept_findings", |own| &own.findings)
    }

    fn new(
        fixtures: &'a Fixtures,
        key: &'static str,
        table: fn(&Accepted) -> &Map<String>,
    ) -> Acceptances<'a> {
        let mut top_level = Vec::new();
        for file in &fixtures.files {
            top_level.extend(table(&file.accepted).iter().map(|(name, reason)| Entry {
                owner: None,
                name,
                reason,
                file,
                offset: top_level_offset(file, &[key, name]),
            }));
        }
        Acceptances { fixtures, key, table, top_level, needed: HashSet::new() }
    }

    /// The reason of the first entry that fits: the operation's, or else that of the file with this name.
    /// Any file may accept what is in none.
    pub fn accept(
        &mut self,
        operation: Option<&'a Operation>,
        file: Option<&str>,
        fits: impl Fn(&str) -> bool,
    ) -> Option<&'a str> {
        let own = operation.into_iter().flat_map(|operation| self.entries_of(operation, None));
        let top =
            self.top_level.iter().filter(|entry| file.is_none_or(|name| name == entry.file.source.name));
        let entry = own.chain(top.copied()).find(|entry| fits(entry.name))?;
        self.needed.insert(entry.place());
        Some(entry.reason)
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        let written = crate::fixture::calls::written(&self.fixtures.operations);
        let own = written.flat_map(|(index, operation)| self.entries_of(operation, Some(index)));
        own.chain(self.top_level.iter().copied())
    }

    /// The entries that nothing needed. One counts only if `was_tried` holds for its name in every
    /// operation that it applies to.
    pub fn stale(&self, was_tried: impl Fn(usize, &str) -> bool) -> Vec<Entry<'a>> {
        let mut unneeded = IndexMap::new();
        for entry in self.entries().filter(|entry| !self.needed.contains(&entry.place())) {
            let tried = match entry.owner {
                Some(index) => was_tried(index, entry.name),
                None => {
                    self.fixtures.operations_in(entry.file).all(|(index, _)| was_tried(index, entry.name))
                }
            };
            unneeded.entry(entry.place()).or_insert((entry, true)).1 &= tried;
        }
        unneeded.into_values().filter(|(_, tried)| *tried).map(|(entry, _)| entry).collect()
    }

    fn entries_of(&self, operation: &'a Operation, owner: Option<usize>) -> impl Iterator<Item = Entry<'a>> {
        (self.table)(&operation.accepted).iter().map(move |(name, reason)| {
            let offset = self.fixtures.offset_in(operation, &pointer::join(&format!("/{}", self.key), name));
            Entry { owner, name, reason, file: &operation.file, offset }
        })
    }
}

/// What the file does not have itself, it has from its `include`.
pub fn top_level_offset(file: &File, steps: &[&str]) -> usize {
    let find = |steps: &[&str]| outline::descend(&file.source.text, 0, steps);
    find(steps).or_else(|| find(&["include"])).map_or(0, |(child, _)| child.key_start)
}

pub fn owner_name(fixtures: &Fixtures, owner: Option<usize>) -> String {
    owner.map_or(WHOLE_FILE, |index| &fixtures.operations[index].name).to_owned()
}
