//! Pairs patterns with values, for `$$unordered`. Taking the first fit is not enough: a loose
//! pattern could take the only value that a stricter one accepts.

use crate::json::{Json, Map};
use crate::pattern::Pattern;
use std::collections::{HashMap, VecDeque};

/// For each element, its item in a largest possible pairing. With `is_exact`, a plain value accepts
/// nothing but its equal, which saves trying the others.
pub(super) fn pair_up(
    elements: &[Pattern],
    items: &[Json],
    is_exact: bool,
    mut accepts: impl FnMut(&Pattern, &Json) -> bool,
) -> Vec<Option<usize>> {
    let mut partners = vec![None; elements.len()];
    let mut owners: Vec<Option<usize>> = vec![None; items.len()];
    let mut by_value: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, item) in items.iter().enumerate() {
        by_value.entry(item.canonical()).or_default().push_back(index);
    }
    // Equal values are interchangeable, so a literal takes one by hash and never gives it up.
    let mut loose = Vec::new();
    for (index, element) in elements.iter().enumerate() {
        match element.fill(&Map::default()).filter(|_| is_exact) {
            Some(literal) => {
                partners[index] = by_value.get_mut(&literal.canonical()).and_then(VecDeque::pop_front)
            }
            None => loose.push(index),
        }
    }
    let mut pool: Vec<usize> = by_value.into_values().flatten().collect();
    pool.sort_unstable();
    let (mut free, mut by_field) = (VecDeque::from(pool.clone()), HashMap::new());
    loose.retain(|element| {
        // A record that pins a field, such as its id, need only be tried on the items with that value.
        let pinned = pinned_fields(&elements[*element]).filter(|_| is_exact).map(|(key, value)| {
            let index = by_field.entry(key).or_insert_with(|| index_by(key, &pool, items));
            (index.get(&value).map_or(0, VecDeque::len), key, value)
        });
        let candidates = match pinned.min() {
            Some((_, key, value)) => by_field.entry(key).or_default().entry(value).or_default(),
            None => &mut free,
        };
        let fits = |item: &usize| owners[*item].is_none() && accepts(&elements[*element], &items[*item]);
        partners[*element] = candidates.iter().position(fits).and_then(|at| candidates.remove(at));
        partners[*element].inspect(|item| owners[*item] = Some(*element)).is_none()
    });
    // Items that a failed search reached lead to no free item, so later searches leave them out.
    let mut unreached = pool.clone();
    for start in loose {
        let mut reached_from = HashMap::new();
        let mut queue = VecDeque::from([start]);
        let mut end = None;
        while let Some(element) = queue.pop_front().filter(|_| end.is_none()) {
            unreached.retain(|item| {
                if end.is_some() || !accepts(&elements[element], &items[*item]) {
                    return true;
                }
                reached_from.insert(*item, element);
                match owners[*item] {
                    Some(owner) => queue.push_back(owner),
                    None => end = Some(*item),
                }
                false
            });
        }
        if end.is_some() {
            unreached.clone_from(&pool);
        }
        while let Some(item) = end {
            let element = reached_from[&item];
            owners[item] = Some(element);
            end = partners[element].replace(item);
        }
    }
    partners
}

/// The first few keys to which an object pattern gives a plain value, with that value's canonical form.
fn pinned_fields(element: &Pattern) -> impl Iterator<Item = (&str, String)> {
    let pinned = element.fields().into_iter().flatten().filter_map(|(key, field)| match field {
        Pattern::Scalar(value) => Some((key.as_str(), value.canonical())),
        _ => None,
    });
    pinned.take(4)
}

fn index_by(key: &str, pool: &[usize], items: &[Json]) -> HashMap<String, VecDeque<usize>> {
    let mut index: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (item, value) in pool.iter().filter_map(|item| Some((*item, items[*item].get(key)?))) {
        index.entry(value.canonical()).or_default().push_back(item);
    }
    index
}
