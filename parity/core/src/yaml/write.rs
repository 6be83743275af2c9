//! Writes values as YAML that every reader takes the same way.

use crate::json::Json;

pub const WIDTH: usize = 100;
/// Not text in YAML 1.2, or in 1.1.
const RESERVED: [&str; 9] = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];

/// On one line.
pub fn flow(value: &Json) -> String {
    match value {
        Json::String(own) => text(own),
        Json::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Json::Object(entries) if !entries.is_empty() => {
            let members = entries.iter().map(|(key, item)| format!("{} {}", head(Some(key)), flow(item)));
            format!("{{ {} }}", Vec::from_iter(members).join(", "))
        }
        _ => value.to_string(),
    }
}

/// What starts a member, or with no key an item.
pub fn head(key: Option<&str>) -> String {
    key.map_or("-".to_owned(), |key| text(key) + ":")
}

/// A member or an item whose first line starts in `column`.
pub fn block(key: Option<&str>, value: &Json, column: usize) -> String {
    let line = format!("{} {}", head(key), flow(value));
    let children = children(value);
    let is_flat = children.iter().all(|(_, child)| self::children(child).is_empty());
    if children.is_empty() || (is_flat && column + line.len() <= WIDTH) {
        return line;
    }
    let gap = format!("\n{}", " ".repeat(column + 2));
    let lines = Vec::from_iter(children.iter().map(|(key, child)| block(*key, child, column + 2)));
    format!("{}{}{}", head(key), if key.is_some() { &gap } else { " " }, lines.join(&gap))
}

pub fn children(value: &Json) -> Vec<(Option<&str>, &Json)> {
    match value {
        Json::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Json::Object(entries) => entries.iter().map(|(key, item)| (Some(key.as_str()), item)).collect(),
        _ => Vec::new(),
    }
}

fn text(text: &str) -> String {
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || "/$_".contains(first))
        && text.chars().all(|own| own.is_ascii_alphanumeric() || "/$_-. ".contains(own))
        && !text.ends_with([' ', '-'])
        && !RESERVED.iter().any(|word| word.eq_ignore_ascii_case(text));
    let escape = |own: char| match own {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(own))
        }
        _ => own.to_string(),
    };
    if is_plain { text.to_owned() } else { Json::from(text).to_string().chars().map(escape).collect() }
}
