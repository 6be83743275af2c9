//! Changes to an operation's input.

use super::change::{Change, Edit, Family};
use super::values::{instead_of, is_member, places};
use crate::bounds::Bounds;
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::fixture::calls::{Call, calls};
use sdk_parity_core::fixture::{AttachmentKind, Operation};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::text::snake_case;

/// `bounds` are those of the first call.
pub fn changes(seed: &Operation, bounds: Option<&Bounds>) -> Vec<Change> {
    let calls = calls(seed);
    let mut all = of_call(&calls[0], bounds);
    for call in &calls[1..] {
        all.extend(of_call(call, None).into_iter().map(|own| Change { step: call.step, ..own }));
    }
    all
}

fn of_call(seed: &Call, bounds: Option<&Bounds>) -> Vec<Change> {
    let mut all = Vec::new();
    for (at, value) in places(seed.input) {
        let whole = format!("/input{at}");
        let around = seed.attachments.iter().find(|own| pointer::covers(&own.at, &whole));
        let holds_attachment = seed.attachments.iter().any(|own| pointer::covers(&whole, &own.at));
        let set = |value, family, rank, tier| {
            Change::new(Edit::Input { at: at.clone(), value }, family, rank, tier)
        };
        let mut others = instead_of(value);
        match around {
            // A file's name is the one part of it that is plain text.
            Some(file) if whole == format!("{}/name", file.at) => {
                others.retain(|each| each.value.as_str().is_some());
                all.extend(
                    others.into_iter().map(|each| set(Some(each.value), each.family, each.rank, each.tier)),
                );
                continue;
            }
            Some(file) if whole == format!("{}/base64", file.at) => {
                all.push(set(Some("".into()), Family::Empty, Rank::Likely, 0));
                continue;
            }
            Some(own) if own.at != whole => continue,
            Some(own) if own.kind == AttachmentKind::File => others.clear(),
            _ if holds_attachment => others.retain(|each| each.family == Family::Empty),
            // The input as a whole is only the handler's list of arguments.
            _ if at.is_empty() && value.as_object().is_some() => others.clear(),
            _ => {}
        }
        all.extend(others.into_iter().map(|each| set(Some(each.value), each.family, each.rank, each.tier)));
        let suggested = bounds.iter().flat_map(|bounds| bounds.suggestions(&at, value));
        all.extend(suggested.map(|(at, value)| {
            let family = match value.to_string().as_str() {
                "null" => Family::Null,
                "\"\"" | "0" | "false" | "[]" | "{}" => Family::Empty,
                _ => Family::Ordinary,
            };
            Change::new(Edit::Input { at, value: Some(value) }, family, Rank::Likely, 0)
        }));
        if is_member(seed.input, &at) {
            all.push(set(None, Family::Absent, Rank::Likely, 0));
            all.extend((*value != Json::Null).then(|| set(Some(Json::Null), Family::Null, Rank::Likely, 0)));
            all.extend(renamings(&at).filter(|_| !holds_attachment));
        } else if !at.is_empty() && *value != Json::Null {
            all.push(set(Some(Json::Null), Family::Null, Rank::Invalid, 2));
        }
        if value.as_object().is_some() && around.is_none() {
            all.extend([("extraKey", 1), ("extra_key", 1), ("a.b[c] é", 2)].map(|(key, tier)| {
                let edit = Edit::Input { at: pointer::join(&at, key), value: Some("a".into()) };
                Change::new(edit, Family::UnknownKey, Rank::Unusual, tier)
            }));
        }
    }
    all
}

/// The key in snake_case, camelCase and PascalCase.
fn renamings(at: &str) -> impl Iterator<Item = Change> {
    let key = pointer::steps(at).pop().unwrap_or_default();
    let capital = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    let snake = snake_case(&key);
    let words = || snake.split('_');
    let camel = words().take(1).map(str::to_owned).chain(words().skip(1).map(capital)).collect();
    let names = [(words().map(capital).collect::<String>(), 2), (camel, 1), (snake.clone(), 1)];
    names.into_iter().filter(move |(name, _)| *name != key).map(move |(key, tier)| {
        Change::new(Edit::Rename { at: at.to_owned(), key }, Family::UnknownKey, Rank::Unusual, tier)
    })
}
