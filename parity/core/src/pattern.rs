//! An expected value: JSON in which any part may be a matcher.

use crate::json::{Json, Map, Number};
use crate::text::glob;
use serde::{Serialize, Serializer};

#[derive(Clone, Debug)]
pub enum Pattern {
    /// Null, a boolean, a number or a string.
    Scalar(Json),
    Array(Vec<Pattern>),
    Object(Map<Pattern>),
    Any,
    Absent,
    Optional(Box<Pattern>),
    Type(&'static str),
    Regex(Box<FullMatch>),
    Range(Number, Number),
    Partial(Map<Pattern>),
    Unordered(Vec<Pattern>),
    Each(Box<Pattern>),
    Capture(String),
    Ref(String),
    /// A string that holds JSON.
    Encoded(Box<Pattern>),
    ByHalf(Box<ByHalf>),
    /// In a header: this checksum of the request's body.
    Checksum(&'static str),
}

#[derive(Clone, Debug)]
pub struct FullMatch {
    pub source: String,
    pub anchored: regex::Regex,
}

#[derive(Clone, Debug)]
pub struct ByHalf {
    pub halves: Map<Pattern>,
    pub reason: String,
}

pub const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "null", "array", "object"];

/// The entry for a half in a table of half names: of those that fit it, the one that is narrower than all
/// the others. So the order of the keys never decides, and between `py*` and `*-async` there is none.
pub fn entry_for<'a, V>(table: &'a Map<V>, half: &str) -> Option<&'a V> {
    let fitting = || table.iter().filter(|(name, _)| glob(name, half));
    let narrowest = || fitting().find(|(name, _)| fitting().all(|(other, _)| glob(other, name)));
    table.get(half).or_else(|| narrowest().map(|(_, entry)| entry))
}

/// Why [`entry_for`] gives nothing, if that is because several entries fit.
pub fn ambiguity<V>(table: &Map<V>, half: &str) -> Option<String> {
    let fitting: Vec<&str> = table.keys().map(String::as_str).filter(|name| glob(name, half)).collect();
    (fitting.len() > 1 && entry_for(table, half).is_none()).then(|| {
        format!(
            "`{}` all fit this half, and none is the narrowest: add an entry `{half}`",
            fitting.join("`, `")
        )
    })
}

impl Pattern {
    /// The pattern that accepts this value alone.
    pub fn literal(value: &Json) -> Pattern {
        match value {
            Json::Array(items) => Pattern::Array(items.iter().map(Pattern::literal).collect()),
            Json::Object(entries) => Pattern::Object(
                entries.iter().map(|(key, item)| (key.clone(), Pattern::literal(item))).collect(),
            ),
            scalar => Pattern::Scalar(scalar.clone()),
        }
    }

    /// What stands for this half, once any `$$by_half` at the top is resolved.
    pub fn for_half(&self, half: &str) -> &Pattern {
        match self {
            Pattern::ByHalf(choice) => entry_for(&choice.halves, half).map_or(self, |own| own.for_half(half)),
            _ => self,
        }
    }

    /// The keys that an object or a `$$partial` names.
    pub fn fields(&self) -> Option<&Map<Pattern>> {
        match self {
            Pattern::Object(fields) | Pattern::Partial(fields) => Some(fields),
            _ => None,
        }
    }

    pub fn wants_list(&self) -> bool {
        matches!(self, Pattern::Array(_) | Pattern::Unordered(_) | Pattern::Each(_) | Pattern::Type("array"))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Pattern::Scalar(value) = self { value.as_str() } else { None }
    }

    /// Calls `visit` on this pattern and on every pattern inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Pattern)) {
        visit(self);
        match self {
            Pattern::Array(items) | Pattern::Unordered(items) => {
                items.iter().for_each(|item| item.walk(visit))
            }
            Pattern::Object(fields) | Pattern::Partial(fields) => {
                fields.values().for_each(|field| field.walk(visit))
            }
            Pattern::ByHalf(choice) => choice.halves.values().for_each(|own| own.walk(visit)),
            Pattern::Optional(inner) | Pattern::Each(inner) | Pattern::Encoded(inner) => inner.walk(visit),
            _ => {}
        }
    }

    /// Only what it takes to find this pattern's captures in a value. All else becomes `$$any`.
    pub fn only_captures(&self, half: &str) -> Pattern {
        let captures = |pattern: &Pattern| {
            let mut found = false;
            pattern.walk(&mut |inner| found |= matches!(inner, Pattern::Capture(_)));
            found
        };
        let inner = |pattern: &Pattern| Box::new(pattern.only_captures(half));
        match self.for_half(half) {
            own if !captures(own) => Pattern::Any,
            Pattern::Array(items) => Pattern::Array(items.iter().map(|item| *inner(item)).collect()),
            Pattern::Object(fields) | Pattern::Partial(fields) => {
                let kept = fields.iter().filter(|(_, field)| captures(field));
                Pattern::Partial(kept.map(|(key, field)| (key.clone(), *inner(field))).collect())
            }
            Pattern::Optional(own) => Pattern::Optional(inner(own)),
            Pattern::Each(own) => Pattern::Each(inner(own)),
            Pattern::Encoded(own) => Pattern::Encoded(inner(own)),
            // In `$$unordered`, the values around a capture say which element is meant.
            own => own.clone(),
        }
    }

    /// The one value that this pattern stands for, given the captures; none if it accepts others too.
    pub fn fill(&self, captures: &Map<Json>) -> Option<Json> {
        match self {
            Pattern::Scalar(value) => Some(value.clone()),
            Pattern::Ref(name) => captures.get(name).cloned(),
            Pattern::Array(items) => items.iter().map(|item| item.fill(captures)).collect(),
            Pattern::Object(fields) => {
                let filled = fields.iter().map(|(key, field)| Some((key.clone(), field.fill(captures)?)));
                filled.collect::<Option<_>>().map(Json::Object)
            }
            _ => None,
        }
    }

    /// The pattern as a fixture would spell it.
    pub fn to_json(&self) -> Json {
        let list = |items: &[Pattern]| items.iter().map(Pattern::to_json).collect();
        let object =
            |fields: &Map<Pattern>| Json::object(fields.iter().map(|(key, field)| (key, field.to_json())));
        let (matcher, argument) = match self {
            Pattern::Scalar(value) => return value.clone(),
            Pattern::Array(items) => return list(items),
            // Such keys can only have come from a `$$literal`.
            Pattern::Object(fields) if fields.keys().any(|key| key.starts_with("$$")) => {
                ("$$literal", self.fill(&Map::default()).unwrap_or_default())
            }
            Pattern::Object(fields) => return object(fields),
            Pattern::ByHalf(choice) => {
                return Json::object([
                    ("$$by_half", object(&choice.halves)),
                    ("reason", choice.reason.as_str().into()),
                ]);
            }
            Pattern::Any => ("$$any", true.into()),
            Pattern::Absent => ("$$absent", true.into()),
            Pattern::Optional(inner) => ("$$optional", inner.to_json()),
            Pattern::Type(name) => ("$$type", (*name).into()),
            Pattern::Checksum(name) => ("$$checksum", (*name).into()),
            Pattern::Regex(regex) => ("$$regex", regex.source.as_str().into()),
            Pattern::Range(low, high) => {
                ("$$range", [low, high].into_iter().cloned().map(Json::Number).collect())
            }
            Pattern::Partial(fields) => ("$$partial", Pattern::Object(fields.clone()).to_json()),
            Pattern::Unordered(items) => ("$$unordered", list(items)),
            Pattern::Each(inner) => ("$$each", inner.to_json()),
            Pattern::Capture(name) => ("$$capture", name.as_str().into()),
            Pattern::Ref(name) => ("$$ref", name.as_str().into()),
            Pattern::Encoded(inner) => ("$$json", inner.to_json()),
        };
        Json::object([(matcher, argument)])
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_json().serialize(serializer)
    }
}
