//! The values that real bugs hide behind.

use crate::shapes::Shape;
use crate::trial::{Given, Run};
use crate::values::Style;
use sdk_parity_core::json::Json;

/// Has a space, an escape, a `%` that is none, every delimiter of a URL, and a letter outside ASCII.
const RESERVED: &str = "a b%25%zz/c?d#e&f+é";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// False, 0, an empty text or an empty list.
    Empty,
    Null,
    Reserved,
    /// A number, where text would do too.
    Number,
}

impl Edge {
    pub const ALL: [Edge; 4] = [Edge::Empty, Edge::Null, Edge::Reserved, Edge::Number];

    /// None if it does not apply, or the types rule it out. `places` are those of the ordinary value.
    pub fn of<'a>(self, ordinary: &Given<'a>, places: &[String]) -> Option<Given<'a>> {
        let types = ordinary.parameter.types();
        let allowed = |value: Json| types.iter().all(|own| own.allows(&value)).then_some(value);
        let is_in_url = places.iter().any(|own| own.contains("/url/") || own.contains("/query/"));
        let value = match (self, &ordinary.value) {
            (Edge::Empty, Json::Bool(true)) => allowed(false.into()),
            (Edge::Empty, Json::Number(_)) => allowed(0.into()),
            (Edge::Empty, Json::String(_)) => allowed("".into()),
            (Edge::Empty, Json::Array(_)) => allowed(Json::Array(Vec::new())),
            (Edge::Null, _) if !is_in_path(places) => {
                let mut places = ordinary.parameter.places.iter().flatten();
                let is_declared = places.any(|own| {
                    own.is_untyped || own.typed.shapes().iter().any(|shape| matches!(shape, Shape::Null))
                });
                is_declared.then_some(Json::Null)
            }
            (Edge::Reserved, Json::String(_)) if is_in_url => allowed(RESERVED.into()),
            (Edge::Number, _) => {
                let made = ordinary.parameter.value(0, Style::Numbers)?.value;
                let first = |value: &Json| value.as_array().and_then(<[Json]>::first).unwrap_or(value).kind();
                (first(&made) == "a number" && first(&ordinary.value) == "a string").then_some(made)
            }
            _ => None,
        };
        Some(Given::new(&ordinary.parameter, value?, ordinary.is_guess))
    }
}

/// What a server reads of the text with reserved characters, wherever in the path that stands.
pub fn reserved_in_path(run: &Run) -> String {
    let segments = run.view.requests.iter().filter_map(|own| own.url.as_array()).flatten();
    let own = segments.filter_map(Json::as_str).find(|own| own.contains("zz")).unwrap_or_default();
    own.split_inclusive('é').next().unwrap_or_default().to_owned()
}

pub fn is_in_path(places: &[String]) -> bool {
    places.iter().any(|own| own.contains("/url/"))
}
