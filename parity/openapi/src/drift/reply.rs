//! A scripted reply.

use super::{Check, media_for, media_types, quoted, worded};
use crate::description::{Endpoint, entries};
use crate::schema::{Direction, Shape};
use sdk_parity_core::fixture::{Content, Reply};
use sdk_parity_core::json::Json;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{INVALID_REPLY, UNDESCRIBED};
use sdk_parity_core::stream;

impl<'a> Check<'a, '_> {
    pub fn reply(&mut self, endpoint: &Endpoint<'a>, reply: &Reply) {
        let Some(response) = self.response(endpoint, reply) else {
            return;
        };
        let stated = reply.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let content_type = stated.and_then(|(_, value)| value.as_str()).or(match reply.content {
            Content::Json(_) => Some("application/json"),
            Content::Events(_) => Some("text/event-stream"),
            _ => None,
        });
        let Some(content_type) = content_type.filter(|_| response.get("content").is_some()) else { return };
        let any_json = || {
            entries(response.get("content")).find(|(kind, _)| kind.contains("json")).map(|(_, media)| media)
        };
        let guessed = || any_json().filter(|_| stated.is_none() && matches!(reply.content, Content::Json(_)));
        let Some(media) = media_for(response, content_type, stated.is_some()).or_else(guessed) else {
            let message = format!(
                "{} answers with {}, and not `{content_type}`",
                quoted(endpoint),
                media_types(response)
            );
            return self.report(UNDESCRIBED, "", message);
        };
        match media.get("itemSchema") {
            Some(_) if content_type.contains("event-stream") => {
                self.validators.note("the `itemSchema` of events".into())
            }
            Some(schema) => self.validate_records(schema, &stream::bytes(reply)),
            None => {}
        }
        let Some(schema) = media.get("schema") else { return };
        if let Content::Json(body) = &reply.content {
            return self.validate_reply(schema, "the scripted reply", body);
        }
        // A stream's schema is that of one record, unless it is the stream's as text or as a list.
        let shape = Shape::of(self.description, [schema]);
        let bytes = stream::bytes(reply);
        if let Ok(whole) = sdk_parity_core::observation::body::json::read(&bytes)
            && content_type.starts_with("application/json")
        {
            self.validate_reply(schema, "the scripted reply", &Pattern::literal(&whole));
        } else if shape.may_be("object") {
            self.validate_records(schema, &bytes);
        } else if shape.may_be("array") {
            self.validators.unenforced.insert("a stream that is described as an array".into());
        }
    }

    fn validate_records(&mut self, schema: &'a Json, bytes: &[u8]) {
        for (number, record) in stream::records(bytes).into_iter().enumerate() {
            let subject = format!("record {} of the scripted reply", number + 1);
            self.validate_reply(schema, &subject, &Pattern::literal(&record.value));
        }
    }

    fn response(&mut self, endpoint: &Endpoint<'a>, reply: &Reply) -> Option<&'a Json> {
        if reply.fault.is_some() && reply.status.is_none() {
            return None;
        }
        let status = reply.status.unwrap_or(200);
        let responses = entries(endpoint.operation.get("responses"));
        let find = |key: &str| {
            responses
                .clone()
                .find(|(own, _)| own.eq_ignore_ascii_case(key))
                .map(|(_, own)| self.description.resolve(own))
        };
        let success = self.description.success(endpoint).filter(|_| status < 300);
        let own = find(&status.to_string()).or_else(|| find(&format!("{}XX", status / 100)));
        // A 200 that was never written means the described success, and not `default`.
        let is_meant = reply.status.is_some() || success.is_none_or(|(own, _)| own == "default");
        if let Some(response) = own.or_else(|| find("default").filter(|_| is_meant)) {
            return Some(response);
        }
        // Any server may fail.
        let rule = if success.is_some() && reply.status.is_some() { INVALID_REPLY } else { UNDESCRIBED };
        let instead = success.map(|(own, _)| format!(", but {own}")).unwrap_or_default();
        self.report(rule, "", format!("{} has no response {status}{instead}", quoted(endpoint)));
        success.map(|(_, response)| response)
    }

    fn validate_reply(&mut self, schema: &'a Json, subject: &str, value: &Pattern) {
        for violation in self.validators.violations(schema, Direction::Reply, value, self.half, "") {
            self.report(INVALID_REPLY, &violation.at, worded(subject, &violation));
        }
    }
}
