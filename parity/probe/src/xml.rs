//! Changes to a reply that is XML. It has no types, so a parser may guess them, and guess wrong.

use super::change::{Change, Edit, Family};
use super::values::{BIG_INTEGER, instead_of, is_date, is_member, places};
use sdk_parity_core::compare::finding::Rank::{Likely, Unusual};
use sdk_parity_core::fixture::{Content, Reply};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::body::xml;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::stream;

const TEXTS: [(&str, Family, u8); 10] = [
    ("1234", Family::LooksTyped, 0),
    ("007", Family::LooksTyped, 1),
    ("1e3", Family::LooksTyped, 1),
    ("0x1F", Family::LooksTyped, 2),
    (BIG_INTEGER, Family::LooksTyped, 2),
    ("true", Family::LooksTyped, 1),
    ("", Family::Empty, 0),
    ("a&b<c>", Family::UrlCharacters, 1),
    ("a+b %20", Family::Percent, 2),
    ("café😀", Family::Unicode, 1),
];

pub fn tree(reply: &Reply) -> Option<Json> {
    let tree = xml::read_bytes(&stream::bytes(reply)).ok()?;
    tree.get("html").is_none().then_some(tree)
}

pub fn with_tree(reply: &Reply, tree: &Json) -> Reply {
    let text = format!(r#"<?xml version="1.0" encoding="UTF-8"?>{}"#, xml::write(tree));
    Reply { content: Content::Text(Pattern::Scalar(text.into())), ..reply.clone() }
}

pub fn changes(exchange: usize, tree: &Json) -> Vec<Change> {
    let mut all = Vec::new();
    for (at, seed) in places(tree).into_iter().filter(|(at, _)| !at.is_empty() && !at.ends_with("/@xmlns")) {
        let mut set = |at: &str, value: Option<Json>, family, rank, tier| {
            if value.as_ref() != Some(seed) {
                let edit = Edit::Field { exchange, line: None, at: at.to_owned(), value };
                all.push(Change::new(edit, family, rank, tier));
            }
        };
        let is_child = at.matches('/').count() > 1 && is_member(tree, &at);
        match seed {
            Json::String(text) => match Json::parse(text) {
                Ok(typed @ (Json::Number(_) | Json::Bool(_))) => {
                    for each in instead_of(&typed).into_iter().filter(|own| own.family != Family::WrongType) {
                        set(&at, Some(each.value.to_string().into()), each.family, each.rank, each.tier + 1);
                    }
                    set(&at, Some("".into()), Family::Null, Unusual, 1);
                }
                _ if is_date(text) => {
                    for each in instead_of(seed).into_iter().filter(|own| own.value.as_str().is_some()) {
                        set(&at, Some(each.value), each.family, each.rank, each.tier + 1);
                    }
                }
                _ => {
                    set(&at, Some(format!("{text}x").into()), Family::Ordinary, Likely, 1);
                    set(&at, Some(" a ".into()), Family::LineBreak, Unusual, 1);
                    TEXTS.iter().for_each(|(text, family, tier)| {
                        set(&at, Some((*text).into()), *family, Likely, *tier)
                    });
                }
            },
            Json::Array(several) => set(&at, several.first().cloned(), Family::Repeated, Likely, 0),
            _ => {
                set(&at, Some("".into()), Family::Empty, Likely, 1);
                set(&pointer::join(&at, "AddedLater"), Some("a".into()), Family::UnknownKey, Likely, 1);
            }
        }
        if is_child {
            set(&at, None, Family::Absent, Unusual, 1);
        }
        if is_child && seed.as_array().is_none() && !at.contains(['@', '#']) {
            // It is mostly a record that comes several times, and seldom one of its fields.
            let (rank, tier) = if seed.as_object().is_some() { (Likely, 0) } else { (Unusual, 2) };
            set(&at, Some(Json::Array(vec![seed.clone(); 2])), Family::Repeated, rank, tier);
        }
    }
    all
}
