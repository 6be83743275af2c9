//! The canonical layout of a generated JSON file: sorted keys, two-space indent and a final newline.

use sdk_parity_core::json::{Json, pointer};

/// Each way in which `text`, which holds `value`, departs from the canonical layout.
pub fn faults(text: &str, value: &Json) -> Vec<String> {
    let mut faults = Vec::new();
    faults.extend(unsorted(value, ""));
    let body = text.strip_suffix('\n').unwrap_or_else(|| {
        faults.push("it does not end with a newline".to_owned());
        text
    });
    if let Some((line, wanted, found)) = first_difference(&laid_out(body), body) {
        faults.push(format!("line {line} is {found:?}, and a two-space indent makes it {wanted:?}"));
    }
    faults
}

/// The number of the first line that differs, and that line in each text.
pub fn first_difference<'a>(one: &'a str, other: &'a str) -> Option<(usize, &'a str, &'a str)> {
    let (mut left, mut right) = (one.split('\n'), other.split('\n'));
    (1..)
        .map(|line| (line, left.next(), right.next()))
        .take_while(|(_, left, right)| left.is_some() || right.is_some())
        .find(|(_, left, right)| left != right)
        .map(|(line, left, right)| (line, left.unwrap_or("(the end)"), right.unwrap_or("(the end)")))
}

/// Keys sort by UTF-16 code units, as in RFC 8785 and in JavaScript.
fn unsorted(value: &Json, path: &str) -> Option<String> {
    match value {
        Json::Array(items) => {
            items.iter().enumerate().find_map(|(index, item)| unsorted(item, &format!("{path}/{index}")))
        }
        Json::Object(entries) => {
            let mut neighbours = entries.keys().zip(entries.keys().skip(1));
            match neighbours.find(|(one, next)| one.encode_utf16().gt(next.encode_utf16())) {
                Some((one, next)) => {
                    Some(format!("the keys are not sorted: `{}` follows `{one}`", pointer::join(path, next)))
                }
                None => entries.iter().find_map(|(key, item)| unsorted(item, &pointer::join(path, key))),
            }
        }
        _ => None,
    }
}

/// Valid JSON with its white space redone. Strings and numbers keep their spelling.
fn laid_out(json: &str) -> String {
    let (mut out, mut depth) = (String::with_capacity(json.len()), 0_usize);
    let (mut in_string, mut escaped) = (false, false);
    for character in json.chars() {
        if in_string {
            in_string = escaped || character != '"';
            escaped = !escaped && character == '\\';
            out.push(character);
        } else if !character.is_ascii_whitespace() {
            let (after_opening, closes) = (out.ends_with(['{', '[']), matches!(character, '}' | ']'));
            depth = (depth + usize::from(after_opening)).saturating_sub(usize::from(closes));
            if after_opening != closes || out.ends_with(',') {
                out.push('\n');
                out.push_str(&"  ".repeat(depth));
            } else if out.ends_with(':') {
                out.push(' ');
            }
            in_string = character == '"';
            out.push(character);
        }
    }
    out
}
