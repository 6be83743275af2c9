//! The steps that speak HTTP: a request, the answer to a held one, and a connection's handshake.

use super::play::{Play, Turn};
use crate::contract::{BodyKind, Connect, Request, Response};
use crate::wire::response::{Head, SWITCHING_PROTOCOLS};
use crate::wire::{Address, Call, Channel, Frame, Handshake, LineSocket, Link};
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::json::{Json, Map, pointer};
use sdk_parity_core::observation::{body, headers::FRAMING};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_core::text::glob;

/// Headers that say which HTTP server it is or when it answered, on which targets need not agree.
const INCIDENTAL: [&str; 4] = ["date", "server", "keep-alive", "sec-websocket-accept"];

impl Play<'_> {
    pub(super) fn request(
        &mut self,
        turn: &Turn,
        request: &Request,
        expected: Option<&Response>,
        held: bool,
    ) {
        let Some(mut call) = self.dial(turn, |address| Call::open(address, request, turn.deadline)) else {
            return;
        };
        if !held {
            return self.whole_answer(turn, &mut call, expected);
        }
        if expected.is_some() {
            self.head_alone(turn, &mut call, expected);
        }
        self.channels.insert(turn.written.channel.clone(), Channel::new(Link::Call(Box::new(call))));
    }

    pub(super) fn held_response(&mut self, turn: &Turn, expected: &Response) {
        let Some(mut channel) = self.channels.shift_remove(&turn.written.channel) else {
            return self.no_answer(turn, "status", "the request could not be sent");
        };
        let passed_over = channel.take_waiting();
        if let Link::Call(call) = &mut channel.link {
            passed_over.iter().rev().for_each(|event| call.events.push_front(event.value()));
            self.whole_answer(turn, call, Some(expected));
        }
    }

    pub(super) fn connect(&mut self, turn: &Turn, connect: &Connect, expected: Option<&Response>) {
        let link = match connect {
            Connect::Lines => {
                self.dial(turn, |address| address.dial(turn.deadline)).map(LineSocket::new).map(Link::Lines)
            }
            Connect::WebSocket { path, headers } => self.upgrade(turn, path, headers, expected),
        };
        self.channels.extend(link.map(|link| (turn.written.channel.clone(), Channel::new(link))));
    }

    fn upgrade(
        &mut self,
        turn: &Turn,
        path: &str,
        headers: &Map<String>,
        expected: Option<&Response>,
    ) -> Option<Link> {
        let mut handshake =
            self.dial(turn, |address| Handshake::open(address, path, headers, turn.deadline))?;
        let status = Pattern::Scalar(usize::from(SWITCHING_PROTOCOLS).into());
        let usual = Response { status, headers: Map::default(), body: None };
        self.whole_answer(turn, &mut handshake.call, expected.or(Some(&usual)));
        handshake.call.answer.head.as_ref().filter(|head| head.status == SWITCHING_PROTOCOLS)?;
        let refuse = |(name, why)| {
            let message = format!("a WebSocket client must give up on this header: {why}");
            self.record.report(Mismatch::new(Code::Header, turn.at(&format!("headers/{name}")), message));
        };
        handshake.finish().map_err(refuse).ok()
    }

    fn dial<T>(&mut self, turn: &Turn, open: impl FnOnce(&Address) -> Result<T, String>) -> Option<T> {
        let address = self.server().address.clone().ok_or_else(|| "the target gave no address".to_owned());
        address.and_then(|address| open(&address)).map_err(|why| self.no_answer(turn, "status", &why)).ok()
    }

    fn no_answer(&mut self, turn: &Turn, part: &str, why: &str) {
        let code = if part == "status" { Code::Status } else { Code::Body };
        self.record.see(&turn.at(part), Json::object([("broken", why.into())]));
        self.record.report(Mismatch::new(code, turn.at(part), why));
    }

    /// Waits for the status and headers and judges them. Tells whether they came.
    fn head_alone(&mut self, turn: &Turn, call: &mut Call, expected: Option<&Response>) -> bool {
        call.wait(turn.deadline, |call| call.answer.head.is_some());
        match (&call.answer.head, &call.broken) {
            (Some(head), _) => self.judge_head(turn, head, expected),
            (None, Some(why)) => self.no_answer(turn, "status", why),
            (None, None) => {
                let status = expected.map(|expected| expected.status.to_json());
                self.record.report(turn.timeout("status", "no answer came", status));
            }
        }
        call.answer.head.is_some()
    }

    fn whole_answer(&mut self, turn: &Turn, call: &mut Call, expected: Option<&Response>) {
        let from = self.record.mismatches.len();
        if !self.head_alone(turn, call, expected) {
            return;
        }
        let in_time = call.wait(turn.deadline, |_| false);
        call.finish();
        let Some(head) = &call.answer.head else { return };
        let (key, body) = match head.is_event_stream() {
            true => ("events", Some(call.events.iter().cloned().collect())),
            false => ("body", decoded(&call.answer.body)),
        };
        let expected_body = expected.and_then(|expected| expected.body.as_ref());
        if !in_time {
            let expected = expected_body.map(|(_, pattern)| pattern.to_json());
            self.record.report(turn.timeout(key, "the body did not end", expected));
        } else if let Some(why) = &call.broken {
            self.no_answer(turn, key, why);
        } else {
            if let Some((kind, pattern)) = expected_body {
                self.judge_body(turn, *kind, pattern, call);
            }
            self.check_body(turn, key, body.as_ref());
            body.iter().for_each(|body| self.record.see(&turn.at(key), body.clone()));
        }
        let whole =
            [("status", usize::from(head.status).into())].into_iter().chain(body.map(|body| (key, body)));
        let whole = Json::object(whole.chain([("headers", Json::Object(head.headers.clone()))]));
        self.record.show_whole(from, turn.written.json.get("response").cloned(), whole);
    }

    fn judge_head(&mut self, turn: &Turn, head: &Head, expected: Option<&Response>) {
        let status = expected.map_or(&Pattern::Any, |expected| &expected.status);
        self.judge(Code::Status, &turn.at("status"), status, Some(usize::from(head.status).into()));
        let at = turn.at("headers");
        for (name, pattern) in expected.iter().flat_map(|expected| &expected.headers) {
            self.compare(Code::Header, &pointer::join(&at, name), pattern, head.headers.get(name));
        }
        let mut compared = head.headers.clone();
        compared.retain(|name, _| {
            let ignored = self.contract.ignore_headers.iter().map(String::as_str);
            !ignored.chain(FRAMING).chain(INCIDENTAL).any(|pattern| glob(pattern, name))
        });
        self.record.see(&at, Json::Object(compared));
    }

    fn judge_body(&mut self, turn: &Turn, kind: BodyKind, expected: &Pattern, call: &Call) {
        let bytes = &call.answer.body;
        let is_stream = call.answer.head.as_ref().is_some_and(Head::is_event_stream);
        let actual = match kind {
            BodyKind::Events if is_stream => Ok(Some(call.events.iter().cloned().collect())),
            BodyKind::Events => Err("the `content-type` is not `text/event-stream`".to_owned()),
            BodyKind::Json if bytes.is_empty() => Ok(None),
            BodyKind::Json => body::json::read(bytes).map(Some),
            BodyKind::Text => Ok(Some(Json::from_bytes(bytes))),
            BodyKind::Base64 => Ok(Some(to_base64(bytes).into())),
        };
        let path = turn.at(if kind == BodyKind::Events { "events" } else { "body" });
        match actual {
            Ok(actual) => self.compare(Code::Body, &path, expected, actual.as_ref()),
            Err(why) => {
                let mismatch = Mismatch::new(Code::Body, path, why);
                self.record.report(mismatch.between(Some(expected.to_json()), decoded(bytes)));
            }
        }
    }

    /// Holds a body, or each event's data, to the schema and to the target's capabilities.
    fn check_body(&mut self, turn: &Turn, key: &str, body: Option<&Json>) {
        let path = turn.at(key);
        let answers: Vec<(String, &Json)> = match body {
            Some(Json::Array(events)) if key == "events" => (events.iter().enumerate())
                .filter_map(|(index, event)| Some((format!("{path}/{index}/data"), event.get("data")?)))
                .collect(),
            _ => body.iter().map(|body| (path.clone(), *body)).collect(),
        };
        if answers.is_empty() && matches!(turn.step.schema, Some(Some(_))) {
            self.record.report(Mismatch::new(Code::Schema, &path, "there is nothing to hold to the schema"));
        }
        answers.iter().for_each(|(path, answer)| self.validate(turn, path, answer));
        self.cross_check(turn, &path, body.unwrap_or(&Json::Null));
    }
}

/// A body as JSON if it is that, and otherwise as text or bytes.
fn decoded(bytes: &[u8]) -> Option<Json> {
    (!bytes.is_empty()).then(|| body::json::read(bytes).unwrap_or_else(|_| Frame::whole(bytes).value()))
}
