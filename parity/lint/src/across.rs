//! Rules that compare operations with each other.

use crate::wire::{literals, parameters};
use crate::{Lint, expectations, wires, written};
use indexmap::IndexMap;
use sdk_parity_core::fixture::expected::{named, query};
use sdk_parity_core::fixture::{File, Operation, reader};
use sdk_parity_core::json::tree::{as_text, members, texts};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::report::rules::{DUPLICATE_OPERATION, MIXED_CASE, SHADOWED_CONSTANT, UNUSED_HEADER_SET};
use sdk_parity_core::source::LoadError;
use sdk_parity_core::text::fold;
use std::collections::{HashMap, HashSet};

pub(crate) fn check(lint: &mut Lint) -> Result<(), LoadError> {
    let mut in_sets = HashSet::new();
    for file in &lint.fixtures.files {
        let document = reader::document(&file.source)?;
        let sets = header_sets(&document, file.version);
        // An included set may serve files that are not linted now.
        unused_header_sets(lint, file, &document, &sets);
        let all = sets.into_iter().chain(header_sets(&file.inherited, 2));
        in_sets.extend(all.flat_map(|(_, set)| members(set)).map(|(name, _)| name.to_ascii_lowercase()));
    }
    duplicates(lint);
    mixed_case(lint, |operation| {
        let names = |(exchange, wire): (&sdk_parity_core::fixture::Exchange, _)| {
            let place = format!("{}/wire", exchange.place);
            parameters(wire).into_keys().map(move |name| (name, place.clone()))
        };
        wires(&operation.exchanges).flat_map(names).collect()
    });
    mixed_case(lint, |operation| {
        let keys = operation.input.as_object().into_iter().flat_map(|input| input.keys());
        keys.map(|key| (key.clone(), pointer::join("/input", key))).collect()
    });
    shadowed_constants(lint, &in_sets);
    Ok(())
}

fn header_sets(document: &Json, version: u8) -> Vec<(&String, &Json)> {
    let table = if version == 1 { Some(document) } else { document.get("header_sets") };
    let is_set = |name: &str| version > 1 || (name != "config" && !reader::is_free_key(name));
    let all = table.and_then(Json::as_object).into_iter().flatten();
    all.filter(|(name, set)| set.as_object().is_some() && is_set(name)).collect()
}

fn unused_header_sets(lint: &mut Lint, file: &File, document: &Json, sets: &[(&String, &Json)]) {
    let lists =
        members(document).filter(|(key, _)| *key == "wire").filter_map(|(_, wire)| wire.get("headers"));
    let layers = lists.flat_map(|headers| headers.as_array().unwrap_or(std::slice::from_ref(headers)));
    let used: HashSet<&str> = layers.filter_map(Json::as_str).collect();
    for (name, _) in sets.iter().filter(|(name, _)| !used.contains(name.as_str())) {
        let steps = ["header_sets", name];
        let steps = &steps[usize::from(file.version == 1)..];
        lint.report_at_top(file, UNUSED_HEADER_SET, steps, format!("no wire uses the header set `{name}`"));
    }
}

fn duplicates(lint: &mut Lint) {
    let mut first: HashMap<String, Vec<&Operation>> = HashMap::new();
    let fixtures = lint.fixtures;
    for (index, operation) in written(&fixtures.operations).filter(|(_, each)| each.is_judgeable()) {
        let alike = first.entry(substance(operation)).or_default();
        // Handlers that are named after their operations may well be copies of each other too.
        let is_copy =
            |other: &Operation| other.callee.name_in("") == Some(&other.name) && !other.exchanges.is_empty();
        let twin = alike
            .iter()
            .find(|other| other.callee == operation.callee || (is_copy(other) && is_copy(operation)));
        match twin {
            Some(twin) => {
                let message = format!("it has the same input, exchanges and expectation as `{}`", twin.name);
                lint.report(index, DUPLICATE_OPERATION, "/name", message);
            }
            None => alike.push(operation),
        }
    }
}

/// One text for the operations that check the same thing, in short form or long.
fn substance(operation: &Operation) -> String {
    let mut text = format!("{} {}", operation.input.canonical(), operation.config.canonical());
    text.push_str(&format!(" {:?} {:?}", operation.steps, operation.setting));
    for (place, pattern) in expectations(operation) {
        text.push_str(&format!(" {} {}", crate::last_key(&place), pattern.to_json().canonical()));
    }
    for exchange in &operation.exchanges {
        let reply = &exchange.reply;
        let wire = exchange
            .wire
            .as_ref()
            .map(|wire| (&wire.origin, &wire.prefix, wire.aborted, wire.disconnects, &wire.after_ms));
        let content = match &reply.content {
            sdk_parity_core::fixture::Content::Json(body) => body.to_json().canonical(),
            other => format!("{other:?}"),
        };
        let head = (exchange.group, reply.status.unwrap_or(200), &reply.headers, reply.fault, reply.delay_ms);
        text.push_str(&format!(" {wire:?} {head:?} {content}"));
    }
    text
}

/// `names` gives an operation's names, each with its place.
fn mixed_case(lint: &mut Lint, names: impl Fn(&Operation) -> Vec<(String, String)>) {
    let fixtures = lint.fixtures;
    let mut spellings: IndexMap<String, IndexMap<String, IndexMap<usize, String>>> = IndexMap::new();
    for (index, operation) in written(&fixtures.operations) {
        for (name, place) in names(operation) {
            // `_id` is not a spelling of `id`.
            let folded = format!("{}{}", u8::from(name.starts_with('_')), fold(&name));
            spellings.entry(folded).or_default().entry(name).or_default().entry(index).or_insert(place);
        }
    }
    for mut uses in spellings.into_values() {
        uses.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
        let Some((usual, users)) = uses.first() else { continue };
        let example = users.first().map_or("", |(index, _)| &fixtures.operations[*index].name);
        for (name, users) in uses.iter().skip(1) {
            for (index, place) in users {
                lint.report(*index, MIXED_CASE, place, format!("`{name}` is spelt `{usual}` in `{example}`"));
            }
        }
    }
}

/// A header or query value of an operation's first request.
struct Pinned {
    index: usize,
    place: String,
    value: String,
}

/// `in_sets` are the headers that a header set names, in lower case.
fn shadowed_constants(lint: &mut Lint, in_sets: &HashSet<String>) {
    let operations = &lint.fixtures.operations;
    let mut by_name: IndexMap<String, Vec<Pinned>> = IndexMap::new();
    for (index, operation) in written(operations) {
        let Some((exchange, wire)) = wires(&operation.exchanges).next() else { continue };
        for (key, table) in [("headers", &wire.headers), ("query", &query(wire, ""))] {
            for (name, value) in named(table, "").filter_map(|(name, field)| Some((name, field.as_str()?))) {
                let place = pointer::join(&format!("{}/wire/{key}", exchange.place), name);
                by_name.entry(name.clone()).or_default().push(Pinned {
                    index,
                    place,
                    value: value.to_owned(),
                });
            }
        }
    }
    for (name, uses) in &by_name {
        let value = &uses[0].value;
        if uses.iter().any(|each| each.value != *value) {
            continue;
        }
        let holds = |text: &str| value.to_lowercase().contains(&text.to_lowercase());

        let is_unasked = in_sets.contains(&name.to_ascii_lowercase())
            || uses.iter().any(|each| {
                setter(&operations[each.index], name).is_none()
                    && !texts(&operations[each.index].input).contains(value)
            });
        for Pinned { index, place, .. } in uses {
            let operation = &operations[*index];
            let Some((key, given)) = setter(operation, name) else { continue };
            let goes_elsewhere =
                || wires(&operation.exchanges).any(|(_, wire)| literals(wire).contains(&given));
            let message = match holds(&given) {
                true if is_unasked && (*value == given || value.ends_with(&format!(" {given}"))) => {
                    "to the value that is sent anyway, so ignoring the input would pass"
                }
                false if !goes_elsewhere() && !matches!(given.as_str(), "true" | "false") => {
                    "to another value than the constant that is expected"
                }
                _ => continue,
            };
            lint.report(
                *index,
                SHADOWED_CONSTANT,
                place,
                format!("the input's `{key}` sets `{name}` {message}"),
            );
        }
    }
}

/// The key of the input, or of an object directly in it, that is named like this header or parameter.
fn setter<'a>(operation: &'a Operation, name: &str) -> Option<(&'a String, String)> {
    let names = [fold(name), fold(name.strip_prefix("x-").unwrap_or(name))];
    let top = operation.input.as_object().into_iter().flatten();
    let nested = top.clone().filter_map(|(_, value)| value.as_object()).flatten();
    top.chain(nested)
        .filter(|(key, _)| names.contains(&fold(key)))
        .find_map(|(key, value)| Some((key, as_text(value)?)))
}
