//! An exchange with no socket, for a binding that knows the very bytes that its client would write.
//! It serves only scripts in which nothing depends on the connection.

use crate::reading::sole_request;
use crate::run::{Admission, Run};
use crate::writing::{has_body, reason, whole_message};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::fixture::{Content, Reply};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Request;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::script::{Payload, Response, Script};
use sdk_parity_core::url::Origin;
use serde::Serialize;

/// Headers that a client's HTTP parser acts on.
const FRAMING: [&str; 6] =
    ["connection", "content-length", "keep-alive", "trailer", "transfer-encoding", "upgrade"];
/// Well under what any client accepts.
const HEAD_BYTES: usize = 4096;

/// A reply, as the client's parser would hand it on.
#[derive(Serialize)]
pub struct Parsed {
    status: u16,
    reason: &'static str,
    headers: Vec<(String, String)>,
    body: Bytes,
}

/// Whether time plays no part, and every reply is whole and has a head that no parser would change or refuse.
pub fn allows_short_cut(script: &Script) -> bool {
    script.clock.is_none()
        && !script.is_timed
        && script.steps.is_empty()
        && script.exchanges.iter().all(|exchange| is_plain(&exchange.reply))
}

fn is_plain(reply: &Reply) -> bool {
    let size = |(name, value): &(String, Pattern)| match value {
        Pattern::Scalar(Json::String(text))
            if text.trim() == text
                && text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
                && !FRAMING.iter().any(|framing| framing.eq_ignore_ascii_case(name)) =>
        {
            Some(name.len() + text.len())
        }
        _ => None,
    };
    (reply.fault, reply.delay_ms) == (None, 0)
        && !matches!(reply.content, Content::Chunks(_) | Content::Events(_))
        && reply.status.is_none_or(|status| status < 600)
        && reply.headers.iter().map(size).sum::<Option<usize>>().is_some_and(|size| size < HEAD_BYTES)
}

impl Run {
    /// For a request that the client has not written yet: records it, and gives its reply.
    pub fn exchange_in_memory(&self, request: Request) -> Option<Parsed> {
        let (origin, _) = Origin::split(&request.origin)?;
        let response = self.record(&origin, request)?;
        let (status, mut headers) = (response.status?, response.headers);
        let body = match response.payload {
            Payload::Whole(body) if has_body(status) => {
                headers.push(("content-length".to_owned(), body.len().to_string()));
                body
            }
            _ => Vec::new(),
        };
        Some(Parsed { status, reason: reason(status), headers, body: Bytes(body) })
    }

    /// For the bytes of one whole request: records it, and gives the bytes of its reply. The client must
    /// have `room` to read them all at once, so that no rest is left where only this knows of it.
    pub fn exchange_bytes(&self, origin: &Origin, written: &[u8], room: usize) -> Option<Vec<u8>> {
        let request = sole_request(written)
            .filter(|request| request.method != "CONNECT" && request.header("expect").is_none())?;
        let Response { status, headers, payload, .. } = self.play(|player| player.next_reply())??;
        let Payload::Whole(body) = payload else { return None };
        let reply = whole_message(status?, &headers, &body, request.method == "HEAD");
        (reply.len() <= room && self.record(origin, request).is_some()).then_some(reply)
    }

    /// None for a request that is late, runaway or for another host: that takes a socket after all, so
    /// those rules stay in one place.
    fn record(&self, origin: &Origin, mut request: Request) -> Option<Response> {
        if self.has_ended() || !self.serves(&origin.host) {
            return None;
        }
        request.origin = origin.to_string();
        let Admission::Recorded(ticket) = self.admit(&mut request) else { return None };
        let answered = self.answer(&ticket, request);
        self.close(ticket, false);
        answered.map(|(response, _)| response)
    }
}
