//! A value that stands for a pattern, with the places where the pattern leaves it open.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use sdk_parity_core::json::{Json, Map, pointer};
use sdk_parity_core::pattern::Pattern;

pub struct Sample {
    pub value: Json,
    open: Vec<(String, Openness)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Openness {
    Anything,
    /// Only its type is known.
    Value,
    /// It may have other keys or elements, or the same in another order.
    Members,
}

impl Sample {
    pub fn of(pattern: &Pattern, half: &str) -> Sample {
        let mut sample = Sample { value: Json::Null, open: Vec::new() };
        sample.value = sample.stand_in(pattern, half, "");
        sample
    }

    fn stand_in(&mut self, pattern: &Pattern, half: &str, at: &str) -> Json {
        let pattern = sdk_parity_core::fixture::expected::present(pattern, half);
        let mut array = |all: &[Pattern]| {
            all.iter()
                .enumerate()
                .map(|(index, item)| self.stand_in(item, half, &format!("{at}/{index}")))
                .collect()
        };
        let (value, openness) = match pattern {
            Pattern::Scalar(value) => return value.clone(),
            Pattern::Array(all) | Pattern::Unordered(all) => return array(all),
            Pattern::Each(element) => (array(std::slice::from_ref(element)), Openness::Members),
            Pattern::Object(_) => return self.object(pattern, half, at),
            Pattern::Partial(_) => (self.object(pattern, half, at), Openness::Members),
            Pattern::Regex(_) | Pattern::Encoded(_) | Pattern::Type("string") => ("".into(), Openness::Value),
            Pattern::Range(..) | Pattern::Type("number" | "integer") => (0.into(), Openness::Value),
            Pattern::Type("boolean") => (true.into(), Openness::Value),
            Pattern::Type("array") => (Json::Array(Vec::new()), Openness::Value),
            Pattern::Type("object") => (Json::Object(Map::default()), Openness::Value),
            Pattern::Type(_) => return Json::Null,
            _ => (Json::Null, Openness::Anything),
        };
        self.open.push((at.to_owned(), openness));
        value
    }

    fn object(&mut self, pattern: &Pattern, half: &str, at: &str) -> Json {
        let fields = sdk_parity_core::fixture::expected::named(pattern, half);
        Json::object(fields.map(|(key, field)| (key, self.stand_in(field, half, &pointer::join(at, key)))))
    }

    /// Whether some value that the pattern accepts might be free of this error.
    pub fn excuses(&self, error: &ValidationError) -> bool {
        let at = error.instance_path().to_string();
        if let Kind::AnyOf { context } | Kind::OneOfNotValid { context } = error.kind() {
            return context.iter().any(|branch| branch.iter().all(|inner| self.excuses(inner)));
        }
        let is_about_whole = matches!(
            error.kind(),
            Kind::OneOfMultipleValid { .. }
                | Kind::Not { .. }
                | Kind::Enum { .. }
                | Kind::Constant { .. }
                | Kind::UniqueItems
                | Kind::Contains
        );
        self.open.iter().any(|(place, openness)| match (openness, error.kind()) {
            // A property that may not be there at all is wrong whatever it holds.
            (_, Kind::FalseSchema) => false,
            _ if is_about_whole => pointer::covers(&at, place),
            _ if *place != at => false,
            (Openness::Anything, _) => true,
            (Openness::Value, kind) => !matches!(kind, Kind::Type { .. }),
            (Openness::Members, kind) => {
                matches!(kind, Kind::Required { .. } | Kind::MinItems { .. } | Kind::MinProperties { .. })
            }
        })
    }
}
