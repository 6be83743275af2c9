//! Puts drafts into the text of the fixtures file.

use super::draft::Draft;
use super::header_sets;
use sdk_parity_core::fixture::shapes::WIRE_BODIES;
use sdk_parity_core::fixture::written;
use sdk_parity_core::fixture::{File, Operation};
use sdk_parity_core::json::edit::Editor;
use sdk_parity_core::json::{Json, Object, pointer};

/// The drafts come in the order of the file.
pub fn compose(editor: &mut Editor, file: &File, mut drafts: Vec<(&Operation, Draft)>) {
    let existing = editor.get(0, "/header_sets");
    let tables = [file.inherited.get("header_sets"), existing.as_ref()].into_iter().flatten();
    let usable: Object = tables.filter_map(Json::as_object).flat_map(Object::clone).collect();
    let is_new = |operation: &Operation, (place, wire): &(String, Json)| {
        written::operation(operation).at(&format!("{place}/wire/headers")) != wire.get("headers")
    };
    let wires = drafts
        .iter_mut()
        .flat_map(|(operation, draft)| draft.wires.iter_mut().filter(|own| is_new(operation, own)));
    let sets = header_sets::factor(wires.map(|(_, wire)| wire), &usable);
    for (operation, draft) in drafts.into_iter().rev() {
        place(editor, operation, draft);
    }
    if existing.is_none() && !sets.is_empty() {
        editor.set(0, "", "header_sets", &Json::Object(sets), Some("operations"));
    } else {
        sets.iter().for_each(|(name, set)| _ = editor.set(0, "/header_sets", name, set, None));
    }
}

fn place(editor: &mut Editor, operation: &Operation, draft: Draft) {
    let (offset, written) = (operation.offset, written::operation(operation));
    let own = operation.case.as_ref().map(|row| pointer::join("/cases", row)).unwrap_or_default();
    // A row's list replaces the operation's, so a row that has none needs all of it.
    for key in ["exchanges", "steps"] {
        if let (None, Some(list)) = (editor.get(offset, &format!("{own}/{key}")), written.get(key)) {
            editor.set(offset, &own, key, list, Some("expect"));
        }
    }
    let (short, listed): (Vec<_>, Vec<_>) =
        draft.wires.into_iter().partition(|(place, _)| place.ends_with("/expect"));
    for (place, wire) in listed {
        editor.set(offset, &format!("{own}{place}"), "wire", &wire, Some("reply"));
    }
    for (step, frame) in draft.frames {
        editor.set(offset, &format!("{own}{step}"), "expect", &frame, None);
    }
    let mut under = editor.get(offset, "/expect").filter(|_| operation.case.is_some());
    if let (Some(Json::Object(under)), Some(_)) = (&mut under, written.get("exchanges")) {
        under.shift_remove("wire");
    }
    for (step, ending) in draft.endings {
        let wire = short.iter().find(|(place, _)| *place == format!("{step}/expect"));
        let expect: Object =
            wire.map(|(_, wire)| ("wire".to_owned(), wire.clone())).into_iter().chain(ending).collect();
        if !expect.is_empty() {
            let expect = Json::Object(expect);
            let expect = under.as_ref().map_or(expect.clone(), |under| laid_over(under, &expect, 0));
            editor.set(offset, &format!("{own}{step}"), "expect", &expect, Some("known"));
        }
    }
}

/// What a row must say, for `wanted` to come of laying it over `under`.
fn laid_over(under: &Json, wanted: &Json, depth: usize) -> Json {
    const ALTERNATIVES: [&[&str]; 3] =
        [&["result", "result_from", "error"], &["path", "segments"], &WIRE_BODIES];
    let plain =
        |value: &Json| value.as_object().filter(|own| !own.keys().any(|key| key.starts_with("$$"))).cloned();
    let (Some(under), Some(wanted)) = (plain(under), plain(wanted)) else { return wanted.clone() };
    let gives_way = |key: &str| {
        depth < 2
            && ALTERNATIVES
                .iter()
                .any(|keys| keys.contains(&key) && keys.iter().any(|own| wanted.contains_key(*own)))
    };
    let changed = wanted.iter().filter(|(key, value)| under.get(*key) != Some(value)).map(|(key, value)| {
        let inner = if key == "wire" { depth + 1 } else { 2 };
        (key.clone(), under.get(key).map_or(value.clone(), |own| laid_over(own, value, inner)))
    });
    let gone = under.keys().filter(|key| !wanted.contains_key(*key) && !gives_way(key));
    Json::object(changed.chain(gone.map(|key| (key.clone(), sdk_parity_core::compare::finding::absent()))))
}
