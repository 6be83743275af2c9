//! Finds our own values again, in a request or in a difference.

use sdk_parity_core::compare::values::Difference;
use sdk_parity_core::compare::view::Sent;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::text::fold;
use std::collections::HashMap;

/// The values inside some JSON, by their words and by their names.
#[derive(Default)]
pub struct Index {
    /// Each with its path.
    texts: Vec<(String, String)>,
    by_word: HashMap<String, Vec<usize>>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Index {
    pub fn of_requests(requests: &[Sent]) -> Index {
        let mut index = Index::default();
        for (number, sent) in requests.iter().enumerate() {
            let parts = [("url", &sent.url), ("query", &sent.query), ("headers", &sent.headers)];
            for (name, part) in parts.into_iter().chain(sent.body.iter().map(|own| ("body", own))) {
                each_leaf(&format!("/requests/{number}/{name}"), part, &mut |path, own| index.add(path, own));
            }
        }
        index
    }

    pub fn of_difference(difference: &Difference) -> Index {
        let mut index = Index::default();
        for value in difference.values.iter().flat_map(|(_, own)| own) {
            each_leaf(&difference.path, value, &mut |path, own| index.add(path, own));
        }
        index
    }

    fn add(&mut self, path: &str, value: &Json) {
        // In the origin, one of our numbers could stand by chance.
        if path.ends_with("/url/0") {
            return;
        }
        let (text, at) = (text_of(value), self.texts.len());
        words(&text).for_each(|word| self.by_word.entry(word.to_owned()).or_default().push(at));
        let name = path.split('/').nth(4).and_then(|own| own.split('[').next());
        name.into_iter().for_each(|own| self.by_name.entry(fold(own)).or_default().push(at));
        self.texts.push((path.to_owned(), text));
    }

    pub fn places_of(&self, marks: &[String]) -> Vec<String> {
        let found = marks.iter().flat_map(|mark| {
            let candidates = words(mark).last().and_then(|own| self.by_word.get(own)).into_iter().flatten();
            candidates.map(|at| &self.texts[*at]).filter(move |(_, text)| holds(text, mark))
        });
        found.map(|(path, _)| path.clone()).collect()
    }

    /// Those under a query name, a header or a key at the top of the body.
    pub fn places_named(&self, name: &str) -> impl Iterator<Item = String> + use<'_> {
        self.by_name.get(&fold(name)).into_iter().flatten().map(|at| self.texts[*at].0.clone())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|own: char| !own.is_alphanumeric()).filter(|own| !own.is_empty())
}

/// The texts and numbers in a value.
pub fn marks(value: &Json) -> Vec<String> {
    let mut found = Vec::new();
    each_leaf("", value, &mut |_, leaf| {
        if matches!(leaf, Json::Number(_)) || leaf.as_str().is_some_and(|own| !own.is_empty()) {
            found.push(text_of(leaf))
        }
    });
    found
}

/// As a whole word, so that `12` is not found in `v12`.
pub fn holds(text: &str, mark: &str) -> bool {
    text.match_indices(mark).any(|(at, _)| {
        let around = [text[..at].chars().next_back(), text[at + mark.len()..].chars().next()];
        let is_number = mark.bytes().all(|own| own.is_ascii_digit());
        !around
            .iter()
            .flatten()
            .any(|own| own.is_alphanumeric() || (is_number && matches!(own, '.' | '-' | ':')))
    })
}

fn each_leaf(at: &str, value: &Json, visit: &mut impl FnMut(&str, &Json)) {
    match value {
        Json::Array(items) if !items.is_empty() => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| each_leaf(&format!("{at}/{index}"), item, visit)),
        Json::Object(entries) if !entries.is_empty() => {
            entries.iter().for_each(|(key, item)| each_leaf(&pointer::join(at, key), item, visit))
        }
        leaf => visit(at, leaf),
    }
}

pub fn text_of(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
