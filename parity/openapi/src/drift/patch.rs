//! A PATCH must send only what the caller gave: anything more overwrites what the server holds.

use super::Check;
use crate::schema::Shape;
use sdk_parity_core::fixture::calls::calls;
use sdk_parity_core::fixture::expected::named;
use sdk_parity_core::json::tree::{as_text, members, places};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::PATCH_OVERREACH;
use sdk_parity_core::text::fold;
use std::collections::HashSet;

/// What the caller gave. A field may be renamed or converted on its way, though hardly both.
struct Given {
    names: HashSet<String>,
    /// Those under names that the body lacks, which may have been renamed.
    values: HashSet<String>,
}

impl Check<'_, '_> {
    pub(super) fn patch(&mut self, shape: &Shape, body: &Pattern) {
        let input = &calls(self.operation).iter().map(|call| call.input.clone()).collect::<Json>();
        let sent = body.to_json();
        let sent_names: HashSet<String> = members(&sent).map(|(name, _)| fold(name)).collect();
        let is_renamed =
            |at: &str| pointer::steps(at).last().is_none_or(|name| !sent_names.contains(&fold(name)));
        let given = Given {
            names: members(input).map(|(name, _)| fold(name)).collect(),
            values: places(input)
                .into_iter()
                .filter(|(at, _)| is_renamed(at))
                .map(|(_, value)| spelt(value))
                .collect(),
        };
        self.ungiven(&given, shape, body, "");
    }

    fn ungiven(&mut self, given: &Given, shape: &Shape, object: &Pattern, at: &str) {
        for (name, field) in named(object, self.half) {
            let at = pointer::join(at, name);
            if field.fields().is_some_and(|fields| !fields.is_empty()) {
                self.ungiven(given, &shape.member(name), field, &at);
            } else if !given.names.contains(&fold(name))
                && !given.values.contains(&spelt(&field.to_json()))
                && !shape.requires(name)
            {
                let message = format!("the PATCH sends `{at}`, which the input did not give");
                self.report(PATCH_OVERREACH, &format!("/body{at}"), message);
            }
        }
    }
}

fn spelt(value: &Json) -> String {
    as_text(value).unwrap_or_else(|| value.canonical())
}
