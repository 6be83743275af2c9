//! What the names of methods and parameters say about them.

use sdk_parity_core::fixture::path_names;
use sdk_parity_core::text::{fold, snake_case};
use std::collections::BTreeSet;

/// A method with one of these before or after another's name is the same call in another form.
const MIRROR_WORDS: [&str; 13] = [
    "aio",
    "async",
    "sync",
    "raw",
    "stream",
    "streaming",
    "withhttpinfo",
    "withoutpreloadcontent",
    "withpagination",
    "withrawresponse",
    "withresponse",
    "paginated",
    "autopaging",
];

/// A word that starts so names an option of the HTTP client, and not of the API.
const TRANSPORT_WORDS: [&str; 15] = [
    "timeout",
    "signal",
    "header",
    "retry",
    "retries",
    "fetch",
    "http",
    "proxy",
    "abort",
    "baseurl",
    "serverurl",
    "apikey",
    "idempotency",
    "requestoptions",
    "requestinit",
];

const HTTP_VERBS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "request", "fetch"];
const RAW_WORDS: [&str; 16] = [
    "body", "info", "raw", "custom", "stream", "api", "list", "with", "timeout", "build", "http", "json",
    "make", "send", "do", "async",
];
const PATH_NAMES: [&str; 6] = ["path", "url", "uri", "endpoint", "relativepath", "route"];

/// A path without letter case, separators or inputs.
pub fn folded(call: &str) -> String {
    fold(&path_names(call))
}

/// Without plural endings, so that `tasks.getTask` and `get_task` have the same.
pub fn words(call: &str) -> BTreeSet<String> {
    let snake = snake_case(&path_names(call));
    let words = snake.split(|own: char| !own.is_alphanumeric()).map(|word| word.trim_end_matches('s'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

pub fn last_step(call: &str) -> &str {
    call.rsplit('.').next().unwrap_or(call)
}

/// From 0 to 1. `del` counts as `delete`.
pub fn likeness(one: &BTreeSet<String>, other: &BTreeSet<String>) -> f64 {
    let is_in = |word: &String, all: &BTreeSet<String>| {
        let starts = |short: &String, long: &String| short.len() > 2 && long.starts_with(short);
        all.contains(word) || all.iter().any(|own| starts(own, word) || starts(word, own))
    };
    let shared = |one: &BTreeSet<String>, other| one.iter().filter(|word| is_in(word, other)).count();
    (shared(one, other) + shared(other, one)) as f64 / (one.len() + other.len()).max(1) as f64
}

/// The folded paths of which this one would be a raw, streaming or async form.
pub fn mirrored(call: &str) -> Vec<String> {
    let path = folded(call);
    let steps: Vec<&str> = path.split('.').collect();
    let mut found = Vec::new();
    for (at, word) in (0..steps.len()).flat_map(|at| MIRROR_WORDS.map(|word| (at, word))) {
        for rest in [steps[at].strip_suffix(word), steps[at].strip_prefix(word)].into_iter().flatten() {
            let all = steps[..at].iter().chain([&rest]).chain(&steps[at + 1..]);
            found.push(Vec::from_iter(all.copied().filter(|own| !own.is_empty())).join("."));
        }
    }
    found
}

pub fn is_transport_option(name: &str) -> bool {
    let snake = snake_case(name);
    let starts = [0].into_iter().chain(snake.match_indices('_').map(|(at, _)| at));
    let mut rests = starts.map(|at| fold(&snake[at..]));
    name.starts_with('_')
        || snake.starts_with("extra_")
        || rests.any(|rest| TRANSPORT_WORDS.iter().any(|word| rest.starts_with(word)))
}

/// Whether a method belongs to the SDK's own machinery, and not to a resource of the API.
pub fn is_internal(call: &str) -> bool {
    let holder = call.rsplit_once('.').map_or(String::new(), |(holder, _)| folded(holder));
    let name = folded(last_step(call));
    ["transport", "http", "requester", "logger", "cache"].iter().any(|own| holder.contains(own))
        || name.strip_suffix("request").is_some_and(|own| ["", "do", "make", "send", "build"].contains(&own))
}

/// Whether a method with such a parameter sends any request that its caller spells out.
pub fn is_raw_request(call: &str, parameter: &str) -> bool {
    let words = words(last_step(call));
    PATH_NAMES.contains(&fold(parameter).as_str())
        && HTTP_VERBS.iter().any(|verb| words.contains(*verb))
        && words.iter().all(|own| HTTP_VERBS.contains(&own.as_str()) || RAW_WORDS.contains(&own.as_str()))
}

#[cfg(test)]
mod tests {
    use super::is_transport_option;

    #[test]
    fn only_the_start_of_a_word_names_a_transport_option() {
        for name in ["maxRetries", "retry_config", "timeoutMs", "baseURL", "x_api_key", "HTTPClient", "_host"]
        {
            assert!(is_transport_option(name), "{name}");
        }
        for name in ["secretRotation", "attributesToRetrieve", "prefetch", "subheader"] {
            assert!(!is_transport_option(name), "{name}");
        }
    }
}
