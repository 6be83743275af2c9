//! Keeps credentials out of reports.

use crate::bytes::{fingerprint, to_base64};
use crate::fixture::Operation;
use crate::json::{Json, pointer};
use crate::report::Mismatch;
use crate::secret::Canary;
use crate::text::fold;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::{Captures, Regex};
use std::sync::LazyLock;

/// A shorter value in `config` is masked only under a credential's name: it could be any word.
const SHORTEST_SEARCHED: usize = 6;
/// What an SDK sends when it has no key. Masking it would hide that bug.
const NO_VALUE: [&str; 6] = ["", "None", "null", "undefined", "nil", "<nil>"];
const STARS: &str = "***";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

static URL_PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(^|[?&])([A-Za-z0-9_.-]+)=([^&#\t\n\r "']+)"#).expect("a fixed regex"));

/// A member of an object, in a body that is shown as text because it is cut short or malformed.
static JSON_MEMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"("([A-Za-z0-9_.-]+)" ?: ?")((?:[^"\\]|\\.)+)"#).expect("a fixed regex"));

pub struct Mask {
    /// Each spelling of a credential in `config`, the longest first, with what replaces it.
    spellings: Vec<(String, String)>,
    canaries: Vec<Canary>,
}

/// Whether a header, parameter, field or `config` key is named like a credential.
pub fn is_credential_name(name: &str) -> bool {
    const ENDINGS: [&str; 12] = [
        "authorization",
        "cookie",
        "apikey",
        "secret",
        "secretkey",
        "accesskey",
        "privatekey",
        "masterkey",
        "subscriptionkey",
        "password",
        "credential",
        "credentials",
    ];
    const PAGING: [&str; 4] = ["page", "next", "continuation", "cursor"];
    let name = fold(name);
    ENDINGS.iter().any(|ending| name.ends_with(ending))
        || (name.ends_with("token") && !PAGING.iter().any(|word| name.contains(word)))
}

/// The same for a key of `config`, where any name that ends in `key` is taken for one.
pub fn is_credential_key(key: &str) -> bool {
    is_credential_name(key) || fold(key).ends_with("key")
}

impl Mask {
    pub fn of(config: &Json) -> Mask {
        let mut spellings = Vec::new();
        collect(config, &mut spellings);
        spellings.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
        Mask { spellings, canaries: Vec::new() }
    }

    /// Also hides the operation's `secrets`, whatever their names and spellings.
    pub fn for_operation(operation: &Operation) -> Mask {
        Mask { canaries: Canary::all(operation), ..Mask::of(&operation.config) }
    }

    fn hide_canaries(&self, text: &mut String) {
        self.canaries.iter().for_each(|canary| canary.replace(text, &format!("{STARS}{}", canary.key)));
    }

    pub fn mismatch(&self, mismatch: &mut Mismatch) {
        self.value_at(&mismatch.path, &mut mismatch.expected);
        self.value_at(&mismatch.path, &mut mismatch.actual);
        for text in [&mut mismatch.message, &mut mismatch.path].into_iter().chain(&mut mismatch.detail) {
            self.text(text);
        }
    }

    /// Masks a value that stands at `path` in an observation.
    pub fn value_at(&self, path: &str, value: &mut Json) {
        let name = pointer::steps(path).into_iter().rfind(|step| step.parse::<usize>().is_err());
        self.value(value, name.is_some_and(|name| is_credential_name(&name)));
    }

    pub fn text(&self, text: &mut String) {
        for (spelling, label) in &self.spellings {
            if text.contains(spelling) {
                *text = text.replace(spelling, label);
            }
        }
        self.hide_canaries(text);
        if text.contains('=') {
            let parameter = |found: &Captures| match is_credential_name(&found[2]) {
                true => format!("{}{}={}", &found[1], &found[2], self.hidden(&found[3])),
                false => found[0].to_owned(),
            };
            *text = URL_PARAMETER.replace_all(text, parameter).into_owned();
        }
        if text.contains('"') {
            let member = |found: &Captures| match is_credential_name(&found[2]) {
                true => format!("{}{}", &found[1], self.hidden(&found[3])),
                false => found[0].to_owned(),
            };
            *text = JSON_MEMBER.replace_all(text, member).into_owned();
        }
    }

    fn value(&self, value: &mut Json, is_credential: bool) {
        match value {
            Json::String(text) => {
                self.text(text);
                if is_credential {
                    *text = self.hidden(text);
                }
            }
            Json::Array(items) => items.iter_mut().for_each(|item| self.value(item, is_credential)),
            Json::Object(entries) => {
                if !self.canaries.is_empty() {
                    let hide = |(mut key, item)| {
                        self.hide_canaries(&mut key);
                        (key, item)
                    };
                    *entries = std::mem::take(entries).into_iter().map(hide).collect();
                }
                for (key, item) in entries {
                    let is_label =
                        matches!(key.as_str(), "$$type" | "$$regex" | "$$capture" | "$$ref" | "reason");
                    self.value(item, (is_credential && !is_label) || is_credential_name(key));
                }
            }
            _ => {}
        }
    }

    /// Stars, after any scheme such as `Bearer`. A short fingerprint tells two values apart.
    fn hidden(&self, text: &str) -> String {
        let is_scheme =
            |word: &str| ["bearer", "basic", "token", "digest", "apikey"].contains(&fold(word).as_str());
        let secret =
            text.split_once(' ').filter(|(word, _)| is_scheme(word)).map_or(text, |(_, secret)| secret);
        if NO_VALUE.contains(&secret) || self.spellings.iter().any(|(_, label)| label == secret) {
            return text.to_owned();
        }
        format!("{}{STARS}{:03x}", &text[..text.len() - secret.len()], fingerprint(secret.as_bytes()) % 0xffd)
    }
}

fn collect(config: &Json, spellings: &mut Vec<(String, String)>) {
    for (key, value) in config.as_object().into_iter().flatten() {
        let named = is_credential_key(key);
        match value {
            Json::String(secret) if named && secret.len() >= SHORTEST_SEARCHED => {
                let unpadded = |text: &str| to_base64(text.as_bytes()).trim_end_matches('=').to_owned();
                let others = [
                    (utf8_percent_encode(secret, ESCAPED).to_string(), "percent-encoded"),
                    (unpadded(secret), "base64"),
                    (unpadded(&format!("{secret}:")), "base64"),
                ];
                spellings.push((secret.clone(), format!("{STARS}{key}")));
                spellings.extend(
                    others
                        .into_iter()
                        .filter(|(text, _)| text != secret)
                        .map(|(text, how)| (text, format!("{STARS}{key}({how})"))),
                );
            }
            Json::Array(items) => items.iter().for_each(|item| collect(item, spellings)),
            _ => collect(value, spellings),
        }
    }
}
