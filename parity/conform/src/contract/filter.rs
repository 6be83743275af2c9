//! A filter picks lines or frames out of many. It is looser than an expected value, because one that
//! fits too little would let `no_log` and `silence_ms` pass for the wrong reason.

use super::lenient;
use super::values::{Values, captured_names};
use crate::wire::Frame;
use regex::Regex;
use sdk_parity_core::fixture::reader::{Problem, Read};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::Code;

#[derive(Clone)]
pub struct Filter {
    pub pattern: Pattern,
    /// For a string or a `$$regex`, which may stand anywhere in the text.
    search: Option<Regex>,
    target: String,
}

impl Filter {
    pub(super) fn read(value: &Json, values: &Values) -> Read<Filter> {
        let target = values.target.unwrap_or_default();
        let mut pattern = values.expected(value)?;
        values.require_bound(&pattern)?;
        if values.target.is_some() {
            pattern = for_target(&pattern, target)?;
        }
        if let Pattern::Ref(_) = pattern {
            pattern = Pattern::literal(&values.sent(&pattern.to_json())?);
        }
        let source = match &pattern {
            Pattern::Regex(regex) => Some(regex.source.clone()),
            Pattern::Scalar(Json::String(text)) if !text.is_empty() => Some(regex::escape(text)),
            Pattern::Scalar(_) | Pattern::Absent | Pattern::Optional(_) | Pattern::Range(..) => {
                return Err(Problem::new("a filter is some text, a `$$regex`, or an object of some keys"));
            }
            _ => None,
        };
        let search = source.map(|source| Regex::new(&source)).transpose();
        let search = search.map_err(|error| Problem::new(format!("bad regex: {error}")))?;
        loosen(&mut pattern);
        Ok(Filter { pattern, search, target: target.to_owned() })
    }

    pub fn fits(&self, frame: &Frame, variables: &mut Object) -> bool {
        match &self.search {
            Some(search) => search.is_match(&frame.text()),
            None => Comparison::new(&self.target, variables)
                .accepts(&self.pattern, Some(&frame.value_for(&self.pattern))),
        }
    }

    /// Whether it fits in any reading of the frame, so that an odd spelling hides nothing.
    pub fn may_fit(&self, frame: &Frame, variables: &mut Object) -> bool {
        let text = frame.text();
        if let Some(search) = &self.search {
            return lenient::unescaped(&text).any(|text| search.is_match(&text));
        }
        self.fits(frame, variables) || {
            let mut comparison = Comparison::new(&self.target, variables);
            let value = lenient::json(&text, &self.pattern, &mut comparison);
            value.is_some_and(|value| comparison.accepts(&self.pattern, Some(&value)))
        }
    }

    /// Binds the captures, and the named groups of a regex, in a frame that fits.
    pub fn bind(&self, frame: &Frame, variables: &mut Object) {
        let Some(search) = &self.search else {
            let value = frame.value_for(&self.pattern);
            return Comparison::new(&self.target, variables).check(
                Code::Log,
                "",
                &self.pattern,
                Some(&value),
            );
        };
        let text = frame.text();
        let Some(found) = search.captures(&text) else { return };
        for name in search.capture_names().flatten() {
            variables.extend(found.name(name).map(|group| (name.to_owned(), group.as_str().into())));
        }
    }

    pub(super) fn captured_names(&self) -> Vec<String> {
        let mut names: Vec<String> = captured_names(&self.pattern).into_iter().map(Into::into).collect();
        self.pattern.walk(&mut |inner| {
            if let Pattern::Regex(regex) = inner
                && matches!(self.pattern, Pattern::Regex(_) | Pattern::ByHalf(_))
            {
                names.extend(regex.anchored.capture_names().flatten().map(Into::into));
            }
        });
        names
    }
}

/// A `$$by_half` that leaves the target out would fit nothing, and so could never fail.
fn for_target(pattern: &Pattern, target: &str) -> Read<Pattern> {
    let mut covered = true;
    pattern.walk(&mut |inner| covered &= !matches!(inner.for_half(target), Pattern::ByHalf(_)));
    if covered {
        return Ok(pattern.for_half(target).clone());
    }
    Err(Problem::new("`$$by_half` has no entry for this target"))
}

/// Lets every object have more keys than it names.
fn loosen(pattern: &mut Pattern) {
    match pattern {
        Pattern::Object(fields) | Pattern::Partial(fields) => {
            fields.values_mut().for_each(loosen);
            *pattern = Pattern::Partial(std::mem::take(fields));
        }
        Pattern::Array(items) | Pattern::Unordered(items) => items.iter_mut().for_each(loosen),
        Pattern::Optional(inner) | Pattern::Each(inner) | Pattern::Encoded(inner) => loosen(inner),
        Pattern::ByHalf(choice) => choice.halves.values_mut().for_each(loosen),
        _ => {}
    }
}
