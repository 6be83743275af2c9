//! Judges what one call of a handler returned or threw.

use super::Comparison;
use crate::fixture::{Expectation, Operation};
use crate::json::Json;
use crate::mask::Mask;
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};
use crate::text::shorten;

#[derive(Clone, Copy)]
pub(super) enum Ending<'a> {
    Returned(&'a Json),
    /// `items` is what a stream gave first.
    Threw {
        error: &'a Json,
        items: Option<&'a Json>,
        stack: Option<&'a String>,
    },
}

/// `at` is the path of the call's step, if it has one. A stream's items are compared however it ends, so
/// that an excuse for the ending does not hide them.
pub(super) fn compare(
    operation: &Operation,
    at: &str,
    expect: &Expectation,
    ending: Ending,
    comparison: &mut Comparison,
) {
    let (at_result, at_error) = (format_args!("{at}/result"), format_args!("{at}/error"));
    match (ending, expect) {
        (Ending::Returned(result), Expectation::Result(expected)) => {
            comparison.check(Code::Result, at_result, expected, Some(result))
        }
        (
            Ending::Threw { error, items, .. },
            Expectation::Error { error: expected, items: expected_items },
        ) => {
            if let Some(expected_items) = expected_items {
                let none = Json::Array(Vec::new());
                comparison.check(Code::Result, at_result, expected_items, items.or(Some(&none)));
            }
            comparison.check(Code::Error, at_error, expected, Some(error))
        }
        (Ending::Returned(result), Expectation::Error { error, items }) => {
            items.iter().for_each(|items| comparison.check(Code::Result, at_result, items, Some(result)));
            let mut shown = result.clone();
            Mask::for_operation(operation).value_at("/result", &mut shown);
            comparison.report(
                Mismatch::new(
                    Code::Error,
                    at_error.to_string(),
                    "the handler returned, and should have thrown",
                )
                .between(Some(error.to_json()), None)
                .with_detail(Some(format!("it returned {}", shorten(&shown.to_string(), 300)))),
            )
        }
        (Ending::Threw { error, items, stack }, Expectation::Result(expected)) => {
            if let Some(items) = items.filter(|items| items.as_array().is_some_and(|all| !all.is_empty())) {
                compare_first_items(&at_result.to_string(), expected, items, comparison);
            }
            comparison.report(
                Mismatch::new(
                    Code::Error,
                    at_error.to_string(),
                    "the handler threw, and should have returned",
                )
                .between(None, Some(error.clone()))
                .with_detail(stack.cloned()),
            )
        }
    }
}

/// That the later items are missing follows from the error, and is no finding of its own.
fn compare_first_items(at: &str, expected: &Pattern, items: &Json, comparison: &mut Comparison) {
    let given = items.as_array().unwrap_or_default();
    match expected.for_half(comparison.half) {
        Pattern::Array(elements) => {
            let first = Pattern::Array(elements.iter().take(given.len()).cloned().collect());
            comparison.check(Code::Result, at, &first, Some(items))
        }
        Pattern::Unordered(elements) if elements.len() > given.len() => {
            let partners = super::unordered::pair_up(elements, given, false, |element, item| {
                comparison.accepts(element, Some(item))
            });
            for index in (0..given.len()).filter(|index| !partners.contains(&Some(*index))) {
                comparison.check(Code::Result, format!("{at}/{index}"), &Pattern::Absent, given.get(index));
            }
        }
        other => comparison.check(Code::Result, at, other, Some(items)),
    }
}
