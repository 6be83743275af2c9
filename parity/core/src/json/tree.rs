//! The places in a JSON value.

use crate::json::{Json, pointer};

/// Every value inside this one with its pointer, each before its children.
pub fn places(value: &Json) -> Vec<(String, &Json)> {
    fn visit<'a>(value: &'a Json, at: String, all: &mut Vec<(String, &'a Json)>) {
        all.push((at.clone(), value));
        match value {
            Json::Array(items) => {
                items.iter().enumerate().for_each(|(index, item)| visit(item, format!("{at}/{index}"), all))
            }
            Json::Object(entries) => {
                entries.iter().for_each(|(key, item)| visit(item, pointer::join(&at, key), all))
            }
            _ => {}
        }
    }
    let mut all = Vec::new();
    visit(value, String::new(), &mut all);
    all
}

/// A string, number or boolean as it would stand in a URL or a header.
pub fn as_text(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

/// The text of every string, number and boolean inside a value.
pub fn texts(value: &Json) -> Vec<String> {
    places(value).into_iter().filter_map(|(_, inner)| as_text(inner)).collect()
}

/// Every key inside a value, with what it holds.
pub fn members(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    places(value).into_iter().filter_map(|(_, inner)| inner.as_object()).flatten()
}
