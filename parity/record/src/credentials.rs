//! Keeps out of a recording every credential that is not in the fixtures already.

use indexmap::IndexSet;
use regex::{Captures, Regex};
use sdk_parity_core::bytes::from_base64;
use sdk_parity_core::json::{Json, tree};
use sdk_parity_core::mask::{Mask, is_credential_key};
use sdk_parity_core::text::fold;
use std::sync::LazyLock;

/// Stands in a text for a credential that has been taken out. Unicode keeps it for such internal use.
pub const REMOVED: char = '\u{fdd0}';
/// Stands in a text for a span that varies, which is never written either.
pub const VARYING: char = '\u{fdd1}';
/// A shorter credential is looked for only where a credential is expected: it could be any word.
const SHORTEST_SEARCHED: usize = 6;
/// Parameters of an `authorization` header that say how it was made, by the end of their name.
const PUBLIC_PARAMETERS: [&str; 6] = ["headers", "algorithm", "method", "version", "realm", "qop"];

/// What a mask puts in place of a credential.
static LABEL: LazyLock<Regex> = LazyLock::new(|| fixed(r"\*\*\*[\w-]*(\([a-z0-9-]+\))?"));
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| fixed(r#"(^|[, ] *)([\w-]+)=("?)([^=", ][^", ]*)("?)"#));
/// A key's id, and then the scope for which it signs.
static SCOPED: LazyLock<Regex> = LazyLock::new(|| fixed(r"^([^/]+)((?:/[a-z0-9_-]{1,24}){3,},?)$"));

fn fixed(source: &str) -> Regex {
    Regex::new(source).expect("a fixed regex")
}

pub struct Credentials<'a> {
    /// Keys of `config` with their values, the longest value first.
    configured: Vec<(&'a str, &'a str)>,
    /// What the fixtures give the half: its config, inputs and replies.
    given: Vec<String>,
    /// Those that came from anywhere else, and a mask that finds them in any place.
    foreign: IndexSet<String>,
    mask: Mask,
}

impl<'a> Credentials<'a> {
    /// `written` is the operation as the file has it.
    pub fn new(config: &'a Json, written: &Json) -> Credentials<'a> {
        let entries = config.as_object().into_iter().flatten().filter(|(key, _)| is_credential_key(key));
        let mut configured: Vec<_> =
            entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect();
        configured.retain(|(_, secret)| !secret.is_empty());
        configured.sort_by_key(|(_, secret)| std::cmp::Reverse(secret.len()));
        let mut given = tree::texts(config);
        collect_given(written, &mut given);
        Credentials { configured, given, foreign: IndexSet::new(), mask: Mask::of(&Json::Null) }
    }

    /// From now on, the credentials that have been met are also removed where no name marks them.
    pub fn search_everywhere(&mut self) {
        let named =
            self.foreign.iter().enumerate().map(|(index, own)| (format!("k{index}key"), own.as_str().into()));
        self.mask = Mask::of(&Json::object(named));
    }

    /// The text with [`REMOVED`] for each credential from outside the fixtures. `name` is the name above
    /// it that marks a credential, if there is one.
    pub fn remove(&mut self, text: &str, name: Option<&str>) -> String {
        let Some(name) = name else { return self.remove_inside(text) };
        let scheme = text.split_once(' ').filter(|(word, _)| {
            let is_word = word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.len() <= 32;
            (is_word && fold(name).ends_with("authorization")) || fold(word) == "bearer"
        });
        match scheme {
            Some((scheme, rest)) if PARAMETER.replace_all(rest, "").is_empty() => {
                let parameter = |found: &Captures| {
                    let is_public = PUBLIC_PARAMETERS.iter().any(|own| fold(&found[2]).ends_with(own));
                    let value = if is_public { found[4].to_owned() } else { self.keep_if_given(&found[4]) };
                    format!("{}{}={}{value}{}", &found[1], &found[2], &found[3], &found[5])
                };
                format!("{scheme} {}", PARAMETER.replace_all(rest, parameter))
            }
            Some((scheme, rest)) => format!("{scheme} {}", self.keep_if_given(rest)),
            None if fold(name).ends_with("cookie") && text.split("; ").all(|own| own.contains('=')) => {
                let pairs = text.split("; ").filter_map(|pair| pair.split_once('='));
                let pair = |(name, value): (&str, &str)| match value.trim_matches('=') {
                    "" => self.keep_if_given(&format!("{name}={value}")),
                    _ => format!("{name}={}", self.keep_if_given(value)),
                };
                pairs.map(pair).collect::<Vec<_>>().join("; ")
            }
            None => self.keep_if_given(text),
        }
    }

    /// Removes what a report would mask inside a text: the part of it that the masked text lacks.
    fn remove_inside(&mut self, text: &str) -> String {
        let mut masked = text.to_owned();
        self.mask.text(&mut masked);
        if masked == text {
            return masked;
        }
        let shown: Vec<&str> = LABEL.split(&masked).collect();
        let source = shown.iter().map(|own| regex::escape(own)).collect::<Vec<_>>().join("(.+?)");
        let Some(found) = Regex::new(&format!("(?s)^{source}$")).ok().and_then(|own| own.captures(text))
        else {
            return shown.join(&REMOVED.to_string());
        };
        let hidden = found.iter().skip(1).flatten().map(|own| self.keep_if_given(own.as_str()));
        shown
            .iter()
            .zip(hidden.chain([String::new()]))
            .flat_map(|(shown, own)| [(*shown).to_owned(), own])
            .collect()
    }

    fn keep_if_given(&mut self, secret: &str) -> String {
        if let Some(scoped) = SCOPED
            .captures(secret)
            .filter(|found| found[1].contains(char::is_uppercase) || self.is_given(&found[1]))
        {
            return self.keep_if_given(&scoped[1]) + &scoped[2];
        }
        let decoded = percent_encoding::percent_decode_str(secret).decode_utf8_lossy().into_owned();
        let basic = from_base64(secret).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        // Either side of `user:password` may be the secret, with a filler such as `api` or `x` on the other.
        let is_given_pair = |pair: &str| {
            pair.split_once(':').is_some_and(|(user, password)| {
                (user.len() < SHORTEST_SEARCHED || self.is_given(user))
                    && (password.len() < 2 || self.is_given(password))
            })
        };
        let is_given = [secret, &decoded, &decoded.replace('+', " ")].iter().any(|own| self.is_given(own))
            || basic.is_some_and(|own| self.is_given(&own) || is_given_pair(&own));
        let is_stable_part = |c: char| c != VARYING && c.is_alphanumeric();
        // What is left when the credentials of `config` are taken away, as the `:` of `KEY:SECRET`.
        let rest = self.configured.iter().fold(secret.to_owned(), |rest, (_, own)| rest.replace(own, ""));
        if is_given || !rest.contains(is_stable_part) {
            return secret.to_owned();
        }
        if secret.len() >= SHORTEST_SEARCHED {
            self.foreign.extend([secret.to_owned(), decoded]);
        }
        let stable_parts =
            secret.split(VARYING).map(|own| if own.is_empty() { String::new() } else { REMOVED.into() });
        stable_parts.collect::<Vec<_>>().join(&VARYING.to_string())
    }

    fn is_given(&self, secret: &str) -> bool {
        self.given.iter().any(|own| own.contains(secret))
    }

    /// The text as a `$$template`, if it holds a credential of `config`. A short one counts only as the
    /// last word of a value whose name marks a credential.
    pub fn template(&self, text: &str, is_named: bool) -> Option<String> {
        let escaped = |text: &str| text.replace('{', "{{").replace('}', "}}");
        if let Some((key, secret)) =
            self.configured.iter().find(|(_, own)| is_named && text.rsplit(' ').next() == Some(own))
        {
            return Some(format!("{}{{{key}}}", escaped(&text[..text.len() - secret.len()])));
        }
        let long = || self.configured.iter().filter(|(_, secret)| secret.len() >= SHORTEST_SEARCHED);
        let refer = |text: String, (key, secret): &(&str, &str)| {
            text.replace(&escaped(secret), &format!("{{{key}}}"))
        };
        long().any(|(_, secret)| text.contains(secret)).then(|| long().fold(escaped(text), refer))
    }
}

/// An expectation is no source: an earlier recording may have put a credential there.
fn collect_given(written: &Json, given: &mut Vec<String>) {
    for (key, value) in written.as_object().into_iter().flatten() {
        match key.as_str() {
            "steps" | "exchanges" | "any_order" | "websocket" => {
                value.as_array().into_iter().flatten().for_each(|own| collect_given(own, given))
            }
            "input" | "response" | "reply" | "fakes" | "env" | "send" => given.extend(tree::texts(value)),
            _ => {}
        }
    }
}
