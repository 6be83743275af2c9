//! Headers and query names that only say which SDK is sending, and so differ between any two.

use crate::compare::contrast::Viewed;
use crate::compare::halves::Half;
use crate::compare::values::{Difference, Subject};
use crate::compare::variation::is_opaque;
use crate::json::{Json, pointer};
use crate::mask::is_credential_name;
use indexmap::IndexSet;

/// In a name.
const OWN_WORDS: [&str; 4] = ["agent", "useragent", "telemetry", "sdk"];
/// In the name of a header that has the prefix of one which names the SDK.
const RELATED_WORDS: [&str; 14] = [
    "lang", "language", "runtime", "os", "arch", "platform", "package", "retry", "timeout", "async",
    "helper", "poll", "raw", "client",
];
/// In a value.
const LANGUAGES: [&str; 8] =
    ["python", "python3", "cpython", "node", "nodejs", "js", "javascript", "typescript"];

#[derive(Debug, Default)]
pub struct Identity {
    pub headers: IndexSet<String>,
    pub query: IndexSet<String>,
}

impl Identity {
    /// Notes the difference's name, if it is such a one.
    pub fn take(&mut self, difference: &Difference, views: &[Viewed], halves: &[Half]) -> bool {
        let [_, _, _, name] = &pointer::steps(&difference.path)[..] else { return false };
        let values = difference.values.iter().filter_map(|(side, own)| Some((&halves[*side], own.as_ref()?)));
        let is_header_name = |own: &(&Half, &Json)| names_sdk(name, own.1, own.0);
        let (names, is_one) = match difference.subject {
            Subject::Query => (&mut self.query, name.starts_with("x-") && has_word(name, &OWN_WORDS)),
            Subject::Header => (
                &mut self.headers,
                values.into_iter().any(|own| is_header_name(&own)) || is_related(name, views, halves),
            ),
            _ => return false,
        };
        names.extend(is_one.then(|| name.clone()));
        is_one
    }

    pub fn has(&self, path: &str) -> bool {
        path.split_once("/headers/").is_some_and(|(_, name)| self.headers.contains(name))
    }

    /// With `*` for several of one prefix.
    pub fn header_patterns(&self) -> Vec<String> {
        let pattern = |name: &String| {
            let is_shared =
                |prefix: &&str| self.headers.iter().filter(|own| own.starts_with(prefix)).count() > 3;
            prefix(name).filter(is_shared).map_or_else(|| name.clone(), |prefix| format!("{prefix}*"))
        };
        IndexSet::<String>::from_iter(self.headers.iter().map(pattern)).into_iter().collect()
    }

    /// To paste into a fixtures file; none if there is nothing to ignore.
    pub fn line(&self) -> Option<String> {
        let list = |key: &str, names: Vec<String>| {
            let names = Vec::from_iter(names.into_iter().map(|own| Json::from(own).to_string()));
            (!names.is_empty()).then(|| format!("\"{key}\": [{}]", names.join(", ")))
        };
        let lists = [
            list("ignore_headers", self.header_patterns()),
            list("ignore_query", self.query.iter().cloned().collect()),
        ];
        lists.into_iter().flatten().reduce(|one, other| format!("{one}, {other}"))
    }
}

fn names_sdk(name: &str, value: &Json, half: &Half) -> bool {
    let text = value.as_str().unwrap_or_default().to_lowercase();
    let mut versions = half.profile.packages.iter().filter_map(|own| own.version.as_ref());
    let is_standard = name.starts_with("content-")
        || name.starts_with("accept")
        || is_credential_name(name)
        || is_opaque(&format!("/{name}"));
    !is_standard
        && (has_word(name, &OWN_WORDS) && !has_word(name, &["key", "id", "checksum"])
            || (has_word(name, &["client", "lib", "library"])
                && has_word(name, &["version", "name", "info"]))
            || name.ends_with("invocation-id")
            || has_word(&text, &LANGUAGES)
            || versions.any(|own| own.split('.').count() > 2 && text.contains(own)))
}

fn is_related(name: &str, views: &[Viewed], halves: &[Half]) -> bool {
    let Some(prefix) = prefix(name) else { return false };
    let has_relative = |(side, view): &Viewed| {
        let mut headers = view.requests.iter().filter_map(|own| own.headers.as_object()).flatten();
        headers.any(|(own, value)| own.starts_with(prefix) && names_sdk(own, value, &halves[*side]))
    };
    has_word(&name[prefix.len()..], &RELATED_WORDS)
        && !has_word(name, &["id", "key"])
        && !is_credential_name(name)
        && views.iter().any(has_relative)
}

/// `x-acme-` of `x-acme-lang`.
fn prefix(name: &str) -> Option<&str> {
    Some(&name[..name.strip_prefix("x-")?.find('-')? + 3])
}

fn has_word(text: &str, words: &[&str]) -> bool {
    text.split(|own: char| !own.is_ascii_alphanumeric()).any(|own| words.contains(&own))
}
