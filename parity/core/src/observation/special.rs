//! Values of a result that JSON has no type for: dates, sets, and those with no JSON form at all.
//!
//! A binding writes each as an object with one key, which is a NUL and the kind. Their plain form is
//! decided here, so that it is the same for every language.

use crate::json::{Json, pointer};
use chrono::{DateTime, NaiveDate, NaiveDateTime, SubsecRound};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Special {
    /// A JSON Pointer that starts with `/result`, `/error` or `/steps`.
    pub path: String,
    pub kind: SpecialKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SpecialKind {
    /// A date object that keeps this many digits of a second. Its text stands there.
    Date(u16),
    /// Something with no JSON form, such as "NaN" or "a cycle". Null stands there.
    NotJson(String),
}

/// Gives each marked value in `value`, which stands at `at`, its plain form, and says where they were.
pub fn resolve(value: &mut Json, at: &str) -> Vec<Special> {
    let mut found = inside(value);
    found.iter_mut().for_each(|special| special.path.insert_str(0, at));
    found
}

/// For a value that must be JSON throughout: the first place at which it is not, in words.
pub fn require_json(value: &mut Json) -> Result<(), String> {
    inside(value).into_iter().try_for_each(|Special { path, kind }| match kind {
        SpecialKind::NotJson(what) => Err(format!("{what} at {path} has no JSON form")),
        SpecialKind::Date(_) => Ok(()),
    })
}

fn inside(value: &mut Json) -> Vec<Special> {
    let under = |step: &dyn ToString, mut found: Vec<Special>| {
        found.iter_mut().for_each(|own| own.path.insert_str(0, &pointer::join("", &step.to_string())));
        found
    };
    let here = |kind| vec![Special { path: String::new(), kind }];
    match value {
        Json::Array(items) => {
            items.iter_mut().enumerate().flat_map(|(index, item)| under(&index, inside(item))).collect()
        }
        Json::Object(entries) => match entries.first_mut().map(|(key, item)| (key.as_str(), item)) {
            Some(("\0not_json", Json::String(what))) => {
                let found = here(SpecialKind::NotJson(std::mem::take(what)));
                *value = Json::Null;
                found
            }
            Some(("\0date", Json::String(text))) => {
                let (text, digits) = without_trailing_zeros(text);
                *value = text.into();
                here(SpecialKind::Date(digits))
            }
            Some(("\0set", Json::Array(items))) => {
                let mut items: Vec<_> = items.drain(..).map(|mut item| (inside(&mut item), item)).collect();
                items.sort_by_cached_key(|(_, item)| item.to_string());
                let (found, items): (Vec<_>, Vec<_>) = items.into_iter().unzip();
                *value = Json::Array(items);
                found.into_iter().enumerate().flat_map(|(index, found)| under(&index, found)).collect()
            }
            _ => entries.iter_mut().flat_map(|(key, item)| under(key, inside(item))).collect(),
        },
        _ => Vec::new(),
    }
}

/// Also gives how many digits the fraction had.
fn without_trailing_zeros(time: &str) -> (String, u16) {
    let Some((whole, rest)) = time.split_once('.') else { return (time.to_owned(), 0) };
    let (fraction, zone) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    let kept = format!("{whole}.{}", fraction.trim_end_matches('0'));
    (format!("{}{zone}", kept.trim_end_matches('.')), fraction.len() as u16)
}

/// Whether two texts name one time, to this many digits of a second. A time with no zone equals only
/// another with none, and a day alone stands for its midnight.
pub fn is_same_time(one: &str, other: &str, digits: u16) -> bool {
    let read = |text: &str| {
        let zoned = DateTime::parse_from_rfc3339(text).map(|time| (time.naive_utc(), Some(true)));
        let local = || text.replacen(' ', "T", 1).parse::<NaiveDateTime>().map(|time| (time, Some(false)));
        let day = || text.parse::<NaiveDate>().map(|day| (day.into(), None));
        zoned.or_else(|_| local()).or_else(|_| day()).ok()
    };
    read(one).zip(read(other)).is_some_and(|((one, one_has_zone), (other, other_has_zone))| {
        one.trunc_subsecs(digits) == other.trunc_subsecs(digits)
            && one_has_zone.zip(other_has_zone).is_none_or(|(one, other)| one == other)
    })
}
