//! Tells our reports from the user's other files. Reports that earlier releases wrote count too.

use regex::RegexSet;
use sdk_parity_core::source::Source;
use serde::de::IgnoredAny;
use std::collections::HashMap;
use std::path::Path;

const LARGEST_BYTES: u64 = 1 << 30;

/// How JUnit XML, Markdown, HTML, GitHub annotations and a survey's text start.
const STARTS: [&str; 5] = [
    r"\A[0-9]+ methods?: [0-9]+ same, [0-9]+ differ, [0-9]+ missing, ",
    r#"\A<\?xml .*\s*<testsuites name="sdk-parity" "#,
    r"\A## [✅❌] sdk-parity: ([0-9]+ [a-z]|nothing |there was nothing )",
    r#"\A<!doctype html>(?s:.*)<title>sdk-parity</title>(?s:.*)<h1 id="summary">"#,
    r"\A(::(error|notice) file=.*,line=[0-9]+,title=.*::(FAIL|KNOWN|UNSUPPORTED|NOTE) .*\n)+(.*\n){1,4}\z",
];

/// For text: how a report starts if it is more than its summary, and the summary that ends it.
const TEXTS: [(&str, &str); 5] = [
    (r"  operation\s", "[0-9]+ passed, [0-9]+ failed"),
    (
        "Divergences|Wrong, whether|Spellings|Accepted by|Not compared|  [a-z ,]+: ",
        "[0-9]+ divergences?.* in [0-9]+ operation|nothing could be compared",
    ),
    (
        "Where the halves|Divergences|not recorded ",
        "nothing to record|[0-9]+ (recorded|to record), [0-9]+ (replaced|to replace)",
    ),
    (
        r"(error|warning|note) [a-z_-]+\r?\n|[0-9]+ of [0-9]+ operations? covered",
        "[0-9]+ errors?, [0-9]+ warnings?",
    ),
    (
        "(FAIL|ACCEPTED|TIMED OUT|SURVIVED|STALE|UNREPEATABLE) ",
        r"[0-9]+ mutants?: [0-9]+ killed.*(\nnot .*)*|[0-9]+ failures? in the baseline|there was nothing to mutate",
    ),
];

pub fn is_report(path: &Path) -> bool {
    let is_readable = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LARGEST_BYTES);
    let source = is_readable.then(|| Source::decode("", std::fs::read(path).ok()?).ok()).flatten();
    source.is_some_and(|source| is_json_report(&source.text) || is_rendered_report(&source.text))
}

fn is_json_report(text: &str) -> bool {
    serde_json::from_str::<HashMap<String, IgnoredAny>>(text).is_ok_and(|keys| {
        ["version", "ok"].iter().all(|key| keys.contains_key(*key))
            && ["fixtures", "methods"].iter().any(|key| keys.contains_key(*key))
            && ["results", "divergences", "findings", "survivors"].iter().any(|key| keys.contains_key(*key))
    })
}

fn is_rendered_report(text: &str) -> bool {
    let texts = TEXTS.map(|(start, summary)| format!(r"\A(({start})(?s:.*\n)?)?({summary}).*\n\z"));
    let shapes = RegexSet::new(texts.iter().map(String::as_str).chain(STARTS)).expect("fixed regexes");
    shapes.is_match(&anstream::adapter::strip_str(text).to_string())
}
