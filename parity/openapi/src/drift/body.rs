//! The body of a request.

use super::{Check, media_for, media_types, quoted};
use crate::description::{Endpoint, entries, is_set};
use crate::schema::{Direction, Shape};
use crate::sent::{Payload, Sent};
use sdk_parity_core::fixture::expected::{named, present};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{INVALID_BODY, MISSING_REQUIRED, MISSPELT_FIELD, UNDESCRIBED};
use sdk_parity_core::text::closest;

impl Payload {
    /// Its fields, with bracketed names nested.
    pub fn structure(&self, shape: &Shape) -> Option<Pattern> {
        match self {
            Payload::Json(body) | Payload::Lines(body) => Some(body.clone()),
            Payload::Form(table) | Payload::Multipart(table) => Some(table.nested(&shape.names())),
            Payload::None | Payload::Unchecked | Payload::Opaque => None,
        }
    }

    fn usual_type(&self) -> Option<&'static str> {
        match self {
            Payload::Json(_) => Some("application/json"),
            Payload::Lines(_) => Some("application/x-ndjson"),
            Payload::Form(_) => Some("application/x-www-form-urlencoded"),
            Payload::Multipart(_) => Some("multipart/form-data"),
            Payload::None | Payload::Unchecked | Payload::Opaque => None,
        }
    }
}

impl<'a> Check<'a, '_> {
    pub(super) fn body(&mut self, endpoint: &Endpoint<'a>, sent: &Sent) {
        let described = match (self.description.request_body(endpoint), &sent.body) {
            (Some(described), Payload::None) if is_set(described, "required") => {
                return self.report(
                    MISSING_REQUIRED,
                    "/body",
                    format!("{} requires a body", quoted(endpoint)),
                );
            }
            (_, Payload::None | Payload::Unchecked) => return,
            (None, _) => {
                return self.report(INVALID_BODY, "/body", format!("{} takes no body", quoted(endpoint)));
            }
            (Some(described), _) => described,
        };
        let stated = sent.headers.values.get("content-type").and_then(Pattern::as_str);
        let Some(content_type) = stated.or(sent.body.usual_type()) else { return };
        let any_json = || {
            entries(described.get("content")).find(|(kind, _)| kind.contains("json")).map(|(_, media)| media)
        };
        let guessed = || any_json().filter(|_| stated.is_none() && content_type.contains("json"));
        let Some(media) = media_for(described, content_type, stated.is_some()).or_else(guessed) else {
            let kind = content_type.split("; boundary").next().unwrap_or_default();
            let message = format!("{} takes {}, and not `{kind}`", quoted(endpoint), media_types(described));
            return self.report(INVALID_BODY, "/headers/content-type", message);
        };
        let of_an_item = media.get("itemSchema").filter(|_| matches!(sent.body, Payload::Lines(_)));
        let schema = of_an_item.or(media.get("schema"));
        let shape = Shape::of(self.description, schema);
        let value = match &sent.body {
            Payload::Form(table) | Payload::Multipart(table) => Some(self.form(media, &shape, table, sent)),
            other => other.structure(&shape),
        };
        let Some(value) = value else {
            if sent.is_observed && content_type.contains("json") {
                self.report(INVALID_BODY, "/body", format!("the body is not JSON, as `{content_type}` says"));
            }
            return;
        };
        // A string, in a type other than JSON, is the body's bytes as they are.
        let is_raw = shape.may_be("string")
            && of_an_item.is_none()
            && (!content_type.contains("json") || matches!(sent.body, Payload::Lines(_)));
        if let Some(schema) = schema.filter(|_| !is_raw) {
            self.validate_body(schema, of_an_item.is_some() || !shape.may_be("array"), &sent.body, &value);
            self.unknown_fields(&shape, &value, "");
        }
        if endpoint.method == "PATCH" {
            self.patch(&shape, &value);
        }
    }

    fn validate_body(&mut self, schema: &'a Json, is_of_a_line: bool, payload: &Payload, value: &Pattern) {
        let mut of = |value| self.validators.violations(schema, Direction::Request, value, self.half, "");
        let violations = match (payload, value) {
            (Payload::Form(_) | Payload::Multipart(_), _) => {
                self.text_breaches(schema, std::slice::from_ref(value), "")
            }
            (Payload::Lines(_), Pattern::Array(lines)) if is_of_a_line => {
                let numbered = |(index, line)| {
                    let mut own = of(line);
                    own.iter_mut().for_each(|violation| violation.at.insert_str(0, &format!("/{index}")));
                    own
                };
                lines.iter().enumerate().flat_map(numbered).collect()
            }
            _ => of(value),
        };
        self.report_violations(INVALID_BODY, "/body", "the body", violations);
    }

    /// A schema allows fields that it does not name unless it says otherwise, and a server drops them.
    fn unknown_fields(&mut self, shape: &Shape, value: &Pattern, at: &str) {
        let half = self.half;
        if let Pattern::Array(all) | Pattern::Unordered(all) = present(value, half) {
            let element = shape.element();
            return all
                .iter()
                .enumerate()
                .for_each(|(index, item)| self.unknown_fields(&element, item, &format!("{at}/{index}")));
        }
        let names = shape.names();
        for (name, field) in named(value, half) {
            let at = pointer::join(at, name);
            if names.contains(name.as_str()) || shape.is_open() {
                self.unknown_fields(&shape.member(name), field, &at);
                continue;
            }
            let unsent = names.iter().copied().filter(|own| named(value, half).all(|(sent, _)| sent != own));
            let (rule, help) = match closest(name, unsent) {
                Some(near) => (MISSPELT_FIELD, format!("; did you mean `{near}`?")),
                None => (UNDESCRIBED, String::new()),
            };
            self.report(
                rule,
                &format!("/body{at}"),
                format!("the body's field `{at}` is not described{help}"),
            );
        }
    }
}
