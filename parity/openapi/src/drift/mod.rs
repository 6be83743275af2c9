//! What a description does not allow in one request, or in its scripted reply.

mod body;
mod form;
mod parameters;
mod patch;
mod reply;
mod style;

use crate::description::{Description, Endpoint, entries};
use crate::route::{NoRoute, Route, Router};
use crate::schema::{Validators, Violation, ViolationKind};
use crate::sent::Sent;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::Json;
use sdk_parity_core::report::rules::{
    MISSING_REQUIRED, NOT_ENFORCED, ONE_OF_CONFLICT, Rule, UNKNOWN_METHOD, UNKNOWN_PATH,
};

pub struct Drift {
    pub rule: &'static Rule,
    /// A pointer into the request as an observation has it, or into the reply's body.
    pub at: String,
    pub message: String,
}

/// The check of one exchange.
pub struct Check<'a, 'c> {
    pub description: &'a Description,
    pub validators: &'c mut Validators<'a>,
    pub operation: &'c Operation,
    pub half: &'c str,
    pub found: Vec<Drift>,
}

impl<'a> Check<'a, '_> {
    /// Checks a request, and tells where it goes.
    pub fn request<'s>(&mut self, router: &Router<'a>, sent: &'s Sent) -> Option<Route<'s>> {
        let route = router.route(sent).map_err(|no_route| self.no_route(no_route, sent)).ok()?;
        let endpoint = &router.endpoints[route.endpoint];
        self.parameters(endpoint, &route, sent);
        self.body(endpoint, sent);
        Some(route)
    }

    fn no_route(&mut self, no_route: NoRoute, sent: &Sent) {
        let (method, path) = (sent.method.as_deref().unwrap_or_default(), sent.path());
        match no_route {
            NoRoute::Matcher => self.report(
                NOT_ENFORCED,
                "/url",
                "a matcher stands for the method or the path, so no endpoint is known".into(),
            ),
            NoRoute::Path(near) => {
                let help = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                self.report(
                    UNKNOWN_PATH,
                    "/url",
                    format!("the path of `{method} {path}` is not described{help}"),
                );
            }
            NoRoute::Method(others) => {
                let message =
                    format!("`{path}` is described with {}, and not with {method}", others.join(", "));
                self.report(UNKNOWN_METHOD, "/method", message);
            }
        }
    }

    fn report(&mut self, rule: &'static Rule, at: &str, message: String) {
        self.found.push(Drift { rule, at: at.to_owned(), message });
    }

    /// `subject` names the value in a request that stands at `at`.
    fn report_violations(
        &mut self,
        rule: &'static Rule,
        at: &str,
        subject: &str,
        violations: Vec<Violation>,
    ) {
        for violation in violations {
            let rule = match violation.kind {
                ViolationKind::Missing => MISSING_REQUIRED,
                ViolationKind::OneOf => ONE_OF_CONFLICT,
                ViolationKind::Other => rule,
            };
            self.report(rule, &format!("{at}{}", violation.at), worded(subject, &violation));
        }
    }
}

fn worded(subject: &str, violation: &Violation) -> String {
    let place = if violation.at.is_empty() { String::new() } else { format!(" at `{}`", violation.at) };
    format!("{subject}{place}: {}", violation.message)
}

/// Of a body's or a response's `content`, the entry for a `content-type`: its own, or a range, and
/// of those the one with most parameters. If the type `is_stated`, it must have them all.
fn media_for<'a>(owner: &'a Json, content_type: &str, is_stated: bool) -> Option<&'a Json> {
    let pieces = |kind: &str| {
        Vec::from_iter(kind.split(';').map(|own| own.replace([' ', '"'], "").to_ascii_lowercase()))
    };
    let sent = pieces(content_type);
    let ranges =
        [sent[0].clone(), format!("{}/*", sent[0].split('/').next().unwrap_or_default()), "*/*".to_owned()];
    // A charset that is left out is the type's default.
    let has_charset = sent.iter().any(|own| own.starts_with("charset="));
    let is_met = |own: &String| {
        !is_stated || own.is_empty() || sent.contains(own) || (own.starts_with("charset=") && !has_charset)
    };
    let fitting = entries(owner.get("content")).filter_map(|(kind, media)| {
        let own = pieces(kind);
        let range =
            ranges.iter().position(|range| *range == own[0]).filter(|_| own[1..].iter().all(is_met))?;
        let shared = own.iter().filter(|own| sent.contains(own)).count();
        Some(((range, std::cmp::Reverse(shared), own.len()), media))
    });
    fitting.min_by_key(|(rank, _)| *rank).map(|(_, media)| media)
}

fn media_types(owner: &Json) -> String {
    Vec::from_iter(entries(owner.get("content")).map(|(kind, _)| format!("`{kind}`"))).join(", ")
}

fn quoted(endpoint: &Endpoint) -> String {
    format!("`{}`", endpoint.label())
}
