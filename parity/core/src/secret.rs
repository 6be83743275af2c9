//! A secret of `config`, in every spelling in which it can leak.

use crate::bytes::to_base64;
use crate::fixture::Operation;
use regex::Regex;

pub struct Canary {
    /// Its key in `config`.
    pub key: String,
    /// The first group is the value itself or percent-encoded; the second, base64.
    spellings: Regex,
}

impl Canary {
    pub fn all(operation: &Operation) -> Vec<Canary> {
        let canary = |key: &String| Some(Canary::new(key, operation.config.get(key)?.as_str()?));
        operation.setting.secrets.iter().filter_map(canary).collect()
    }

    fn new(key: &str, secret: &str) -> Canary {
        /// Enough to be sure of it, and few enough for the regex to stay within its limits.
        const SEARCHED: usize = 512;
        // The end, since tokens of one issuer tend to start alike.
        let secret = &secret[secret.ceil_char_boundary(secret.len().saturating_sub(SEARCHED))..];
        let encoded = (0..3).map(|shift| base64_core(secret, shift).chars().map(base64_letter).collect());
        let plain: String = secret.chars().map(escapable).collect();
        let source = format!("({plain})|({})", encoded.collect::<Vec<String>>().join("|"));
        Canary {
            key: key.to_owned(),
            spellings: Regex::new(&source).expect("escaped text of a bounded length"),
        }
    }

    /// How it is spelt in this text, if it is there.
    pub fn spelling_in(&self, text: &str) -> Option<&'static str> {
        Some(match self.spellings.captures(text)?.get(1) {
            Some(found) if found.as_str().contains('%') => "percent-encoded",
            Some(_) => "in plain text",
            None => "in base64",
        })
    }

    pub fn replace(&self, text: &mut String, label: &str) {
        if self.spellings.is_match(text) {
            *text = self.spellings.replace_all(text, regex::NoExpand(label)).into_owned();
        }
    }
}

/// A character as it is, after a backslash, or percent-encoded once or twice.
fn escapable(character: char) -> String {
    let text = character.to_string();
    let escaped: String = text.bytes().map(|byte| format!("%(?:25)?(?i-u:{byte:02x})")).collect();
    let other = match character {
        ' ' => r"|\+".to_owned(),
        '/' | '"' | '\'' | '\\' => format!(r"|\\{}", regex::escape(&text)),
        _ => String::new(),
    };
    format!("(?:{escaped}{other}|{})", regex::escape(&text))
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
