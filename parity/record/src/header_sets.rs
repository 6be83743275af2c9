//! Factors the headers that wires share into named sets.

use indexmap::IndexMap;
use sdk_parity_core::json::{Json, Object};

/// Distinct tables that are tried, in pairs, for what they share.
const TABLES_SEARCHED: usize = 30;

/// A wire's headers, as sets and what is left over.
struct Factored<'a> {
    slot: &'a mut Json,
    sets: Vec<Json>,
    rest: Object,
}

/// Uses the file's sets where they fit, and gives the new ones that the rest needs.
pub fn factor<'a>(wires: impl Iterator<Item = &'a mut Json>, existing: &Object) -> Object {
    let plain = |slot: &'a mut Json| {
        let rest = slot.as_object().filter(|own| !own.keys().any(|key| key.starts_with("$$")))?.clone();
        Some(Factored { slot, sets: Vec::new(), rest })
    };
    let mut all: Vec<Factored> = wires.filter_map(|wire| plain(wire.at_mut("/headers")?)).collect();
    let mut own: Vec<(&String, &Object)> =
        existing.iter().filter_map(|(name, set)| Some((name, set.as_object()?))).collect();
    own.sort_by_key(|(_, set)| std::cmp::Reverse(set.len()));
    own.into_iter().for_each(|(name, set)| take(&mut all, name, set));
    let mut made = Object::default();
    while let Some(set) = most_shared(&all) {
        let is_free = |name: &String| !existing.contains_key(name) && !made.contains_key(name);
        let stem = stem(&set, made.is_empty());
        let name = std::iter::once(stem.clone())
            .chain((2..).map(|number| format!("{stem}_{number}")))
            .find(is_free)
            .unwrap_or_default();
        take(&mut all, &name, &set);
        made.insert(name, Json::Object(set));
    }
    for Factored { slot, mut sets, rest } in all {
        sets.extend((!rest.is_empty()).then_some(Json::Object(rest)));
        *slot = if sets.len() == 1 { sets.remove(0) } else { Json::Array(sets) };
    }
    made
}

fn is_within(set: &Object, table: &Object) -> bool {
    !set.is_empty() && set.iter().all(|(name, value)| table.get(&name.to_ascii_lowercase()) == Some(value))
}

fn take(all: &mut [Factored], name: &str, set: &Object) {
    for each in all.iter_mut().filter(|each| is_within(set, &each.rest)) {
        each.rest.retain(|own, _| !set.keys().any(|name| name.eq_ignore_ascii_case(own)));
        each.sets.push(name.into());
    }
}

/// The set that saves most entries. A capture stays in its wire, where it can be seen.
fn most_shared(all: &[Factored]) -> Option<Object> {
    let distinct: IndexMap<String, &Object> =
        all.iter().map(|each| (Json::Object(each.rest.clone()).canonical(), &each.rest)).collect();
    let tables = || distinct.values().take(TABLES_SEARCHED);
    let shared = |one: &Object, other: &Object| -> Object {
        let is_shared = |(name, value): &(&String, &Json)| {
            other.get(*name) == Some(value) && value.get("$$capture").or(value.get("$$ref")).is_none()
        };
        one.iter().filter(is_shared).map(|(name, value)| (name.clone(), value.clone())).collect()
    };
    let candidates = tables()
        .enumerate()
        .flat_map(|(index, one)| tables().skip(index).map(move |other| shared(one, other)));
    let saving = |set: &Object| {
        all.iter().filter(|each| is_within(set, &each.rest)).count().saturating_sub(1) * set.len()
    };
    candidates
        .map(|set| (saving(&set), set))
        .filter(|(saved, _)| *saved > 0)
        .max_by_key(|(saved, _)| *saved)
        .map(|(_, set)| set)
}

/// `json` for a set that is about the body's type, `common` for the first, and else its first header.
fn stem(set: &Object, is_first: bool) -> String {
    let subtype = set
        .get("content-type")
        .and_then(|own| own.as_str()?.split(';').next()?.rsplit(['/', '-', '+']).next());
    match subtype.filter(|_| set.len() == 1 || !is_first) {
        Some("urlencoded") => "form".to_owned(),
        Some(subtype) if !subtype.is_empty() => subtype.to_owned(),
        _ if is_first => "common".to_owned(),
        _ => set.keys().next().map(|name| name.replace('-', "_")).unwrap_or_default(),
    }
}
