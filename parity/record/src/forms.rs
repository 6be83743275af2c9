//! Regexes for text that changes from run to run.

use regex::Regex;
use sdk_parity_core::compare::outline::{TIMES, UUID};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

/// Times as digits alone, or in ISO 8601's short form.
const COMPACT_TIMES: [&str; 2] = [r"\d{8}T\d{6}Z", r"\d{9,}(\.\d+)?"];
/// The others, from the narrowest.
const FORMS: [&str; 5] = [
    UUID,
    r"-?\d+(\.\d+)?",
    "[0-9a-f]{12,}",
    "[0-9A-F]{12,}",
    "[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}",
];

/// Whether each is a time, its source, and the regex that matches in full.
static COMPILED: LazyLock<Vec<(bool, &str, Regex)>> = LazyLock::new(|| {
    let times = TIMES.into_iter().chain(COMPACT_TIMES).map(|form| (true, form));
    let compile =
        |(is_time, form)| (is_time, form, Regex::new(&format!("^(?-u:{form})$")).expect("a fixed regex"));
    times.chain(FORMS.map(|form| (false, form))).map(compile).collect()
});

pub fn is_time(text: &str) -> bool {
    COMPILED.iter().any(|(is_time, _, regex)| *is_time && regex.is_match(text))
}

/// The form of a span, from what each run had there. None if it is no id, number or time.
pub fn of(span: &[String]) -> Option<String> {
    if let Some((_, form, _)) = COMPILED.iter().find(|(.., regex)| span.iter().all(|own| regex.is_match(own)))
    {
        return Some((*form).to_owned());
    }
    let name = |text: &str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let is_numbered = |own: &String| name(own) == name(&span[0]) && name(own) != *own;
    if span.iter().all(is_numbered) {
        return Some(format!(r"{}\d+", regex::escape(&name(&span[0]))));
    }
    // A few runs do not show every character that an id may hold, nor every length.
    let is_id = |own: &String| {
        !own.is_empty() && own.chars().all(|c| c.is_ascii_alphanumeric() || r"+/_=%\.-".contains(c))
    };
    let shortest = span.iter().map(String::len).min()?;
    span.iter().all(is_id).then(|| format!(r"[A-Za-z0-9+/_=%\\.-]{{{},}}", (shortest * 2 / 3).clamp(1, 64)))
}

/// Text as a regex. In a text that varies, the date of today is taken to vary too.
pub fn escape(text: &str, is_varying: bool) -> String {
    const FURTHEST_ZONE: Duration = Duration::from_secs(14 * 3600);
    static DATE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\b\d{4}(-\d\d-|/\d\d/|\d\d)\d\d\b").expect("a fixed regex"));
    let digits = |date: &str| date.chars().filter(char::is_ascii_digit).take(8).collect::<String>();
    let now = SystemTime::now();
    let today = [now - FURTHEST_ZONE, now, now + FURTHEST_ZONE]
        .map(|time| digits(&humantime::format_rfc3339(time).to_string()));
    let literal = |text: &str| regex::escape(text).replace(r"\-", "-").replace(r"\&", "&");
    let (mut source, mut copied) = (String::new(), 0);
    for date in DATE.find_iter(text).filter(|date| is_varying && today.contains(&digits(date.as_str()))) {
        let form = date.as_str().chars().nth(4).filter(|mark| !mark.is_ascii_digit());
        source += &literal(&text[copied..date.start()]);
        source += &form.map_or(r"\d{8}".to_owned(), |mark| format!(r"\d{{4}}{mark}\d\d{mark}\d\d"));
        copied = date.end();
    }
    source + &literal(&text[copied..])
}
