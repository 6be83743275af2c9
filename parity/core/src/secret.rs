//! A secret, in every spelling in which it can leak.

use crate::bytes::{latin1, to_base64};
use crate::fixture::Operation;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// Shorter text is not searched for: it could be any word.
pub const SHORTEST: usize = 6;
/// Enough to be sure of a secret, and little enough for one regex.
const PIECE_BYTES: usize = 512;
const MOST_REMEMBERED: usize = 256;

pub struct Secret {
    /// What a report calls it, such as its key in `config`.
    pub name: String,
    pub value: String,
    /// For each piece, from the last: group 1 is the text itself or escaped, and group 2 its base64.
    pieces: Vec<Arc<Regex>>,
}

impl Secret {
    /// Those that the operation lists under `secrets`.
    pub fn declared(operation: &Operation) -> Vec<Secret> {
        let secret = |key: &String| Some(Secret::new(key, operation.config.get(key)?.as_str()?));
        operation.setting.secrets.iter().filter_map(secret).collect()
    }

    pub fn new(name: &str, whole: &str) -> Secret {
        let (mut pieces, mut value) = (Vec::new(), whole);
        while value.len() > PIECE_BYTES + SHORTEST {
            let (start, end) = value.split_at(value.ceil_char_boundary(value.len() - PIECE_BYTES));
            pieces.push(spellings(end));
            value = start;
        }
        pieces.push(spellings(value));
        Secret { name: name.to_owned(), value: whole.to_owned(), pieces }
    }

    /// How it is spelt in this text, if its end is there. Tokens of one issuer tend to start alike.
    pub fn spelling_in(&self, text: &str) -> Option<&'static str> {
        Some(match self.pieces[0].captures(text)?.get(1) {
            Some(found) if found.as_str().contains('%') => "percent-encoded",
            Some(_) => "in plain text",
            None => "in base64",
        })
    }

    /// Puts `label` in its place, with a note on its encoding if it has one.
    pub fn replace(&self, text: &mut String, label: &str) {
        for piece in &self.pieces {
            let labelled = |found: &regex::Captures| match found.get(1).map(|plain| plain.as_str()) {
                Some(plain) if plain == self.value || self.pieces.len() > 1 => label.to_owned(),
                Some(plain) if plain.contains('%') => format!("{label}(percent-encoded)"),
                Some(_) => format!("{label}(escaped)"),
                None => format!("{label}(base64)"),
            };
            if let std::borrow::Cow::Owned(replaced) = piece.replace_all(text, labelled) {
                *text = replaced;
            }
        }
    }
}

/// Compiling is slow, and every row of a run has much the same secrets.
fn spellings(secret: &str) -> Arc<Regex> {
    static COMPILED: Mutex<BTreeMap<String, Arc<Regex>>> = Mutex::new(BTreeMap::new());
    let mut compiled = COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if compiled.len() > MOST_REMEMBERED {
        compiled.clear();
    }
    let compile = || {
        let plain: String = secret.chars().map(escapable).collect();
        let encoded =
            [0, 1, 2].map(|shift| String::from_iter(base64_core(secret, shift).chars().map(base64_letter)));
        // The last letters of base64 hold the last bits of the secret.
        let source = format!("({plain})|((?:{})[A-Za-z0-9]{{0,2}}=*)", encoded.join("|"));
        Arc::new(Regex::new(&source).expect("escaped text of a bounded length"))
    };
    compiled.entry(secret.to_owned()).or_insert_with(compile).clone()
}

/// A character as it is, or as a URL, JSON, a JSON Pointer, HTML or Python's `repr` writes it, once or twice.
fn escapable(character: char) -> String {
    let text = character.to_string();
    let bytes =
        |prefix: &str| String::from_iter(text.bytes().map(|byte| format!("{prefix}(?i-u:{byte:02x})")));
    let mut forms = vec![bytes("%(?:25)?")];
    if !character.is_ascii_alphanumeric() {
        forms.push(text.encode_utf16().map(|unit| format!(r"\\+u(?i-u:{unit:04x})")).collect());
        forms.push(bytes(r"\\+x"));
        forms.push(format!("&#(?:0*{0}|x0*(?i-u:{0:x}));", u32::from(character)));
    }
    forms.extend(match character {
        ' ' => Some(r"\+|%2[Bb]".to_owned()),
        '/' => Some(r"\\+/|~1".to_owned()),
        '~' => Some("~0".to_owned()),
        '"' | '\'' | '\\' | '&' | '<' | '>' => Some(format!(r"\\+{}|&[a-z]{{2,4}};", regex::escape(&text))),
        '\n' | '\r' | '\t' => Some(format!(r"\\*\{}", character.escape_default())),
        // A header is read one character a byte.
        _ => (!character.is_ascii()).then(|| regex::escape(&latin1(text.as_bytes()))),
    });
    format!("(?:{}|{})", forms.join("|"), regex::escape(&text))
}

/// The letters that the secret alone decides, when `shift` bytes precede it in its group of three.
fn base64_core(secret: &str, shift: usize) -> String {
    let bytes = [&[0; 2][..shift], secret.as_bytes()].concat();
    to_base64(&bytes)[(shift * 8).div_ceil(6)..bytes.len() * 8 / 6].to_owned()
}

fn base64_letter(letter: char) -> String {
    match letter {
        '+' => format!("(?:-|{})", escapable(letter)),
        '/' => format!("(?:_|{})", escapable(letter)),
        _ => letter.to_string(),
    }
}
