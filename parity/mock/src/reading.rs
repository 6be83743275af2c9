//! Reads requests off a connection, exactly as they were sent.

use crate::connection::Stream;
use sdk_parity_core::framing::{self, Framer};
use sdk_parity_core::limits::{HEAD_BYTES, HEADERS};
use sdk_parity_core::observation::Request;
use std::mem::MaybeUninit;
use tokio::io::AsyncReadExt;

const READ_SIZE: usize = 16 * 1024;

/// Bytes that have been read and not yet used.
#[derive(Default)]
pub(crate) struct Inbox {
    buffer: Vec<u8>,
    used: usize,
    /// How the last body's end was known, for a message about bytes that follow it.
    last_framing: Option<String>,
}

pub(crate) enum Unread {
    Closed,
    Refused(String),
}

impl Inbox {
    /// The next request without its body; none if the client closed between requests.
    pub async fn head(&mut self, stream: &mut impl Stream) -> Option<Request> {
        let unreadable = |why: String| Some(Request { unreadable: Some(why), ..Request::default() });
        loop {
            match parse_head(self.pending()) {
                Ok(Some((request, length))) => {
                    self.used += length;
                    return Some(request);
                }
                Ok(None) => {}
                Err(why) => return unreadable(self.with_likely_cause(why)),
            }
            if self.fill(stream).await.is_err() {
                return if self.has_only_a_blank_line() {
                    None
                } else {
                    unreadable(self.with_likely_cause("it ends inside its head".to_owned()))
                };
            }
        }
    }

    /// Reads the body into the request; what has come stays there if the rest does not.
    pub async fn body(&mut self, stream: &mut impl Stream, request: &mut Request) -> Result<(), Unread> {
        let (coding, length) = (request.header("transfer-encoding"), request.header("content-length"));
        let mut framer = Framer::stated(coding.as_deref(), length.as_deref())
            .map_err(Unread::Refused)?
            .unwrap_or_default();
        loop {
            self.used += framer.feed(self.pending(), &mut request.body.0).map_err(Unread::Refused)?;
            if framer.is_whole() {
                break;
            }
            self.fill(stream).await?;
        }
        // Trailers are judged with the headers, under names of their own: servers do not take one for the other.
        let trailers = framer.trailers.into_iter().map(|(name, value)| (format!("trailer.{name}"), value));
        request.headers.extend(trailers);
        self.last_framing = match (coding, length) {
            (Some(_), _) => None,
            (None, Some(length)) => Some(format!("`content-length` is {length}")),
            (None, None) => Some("`content-length` is missing".to_owned()),
        };
        let mut next = httparse::Request::new(&mut []);
        _ = next.parse(self.pending());
        match &self.last_framing {
            Some(_) if request.header("upgrade").is_some() => Ok(()),
            Some(framing) if !self.has_only_a_blank_line() && next.version.is_none() => {
                Err(Unread::Refused(format!("its {framing}, but its body has more bytes than that allows")))
            }
            _ => Ok(()),
        }
    }

    /// A server skips one between requests.
    fn has_only_a_blank_line(&self) -> bool {
        matches!(self.pending(), b"" | b"\r\n")
    }

    fn with_likely_cause(&self, why: String) -> String {
        match &self.last_framing {
            Some(framing) => format!("{why}; it may be the rest of the request before it, whose {framing}"),
            None => why,
        }
    }

    /// Ends when the client hangs up. What it sends meanwhile is kept for the next request.
    pub async fn closed(&mut self, stream: &mut impl Stream) {
        while self.pending().len() <= HEAD_BYTES {
            if self.fill(stream).await.is_err() {
                return;
            }
        }
        std::future::pending().await
    }

    /// The next bytes as they come, for another protocol. None are left once the client has hung up.
    pub async fn more(&mut self, stream: &mut impl Stream) -> Vec<u8> {
        if self.pending().is_empty() {
            _ = self.fill(stream).await;
        }
        let used = std::mem::take(&mut self.used);
        std::mem::take(&mut self.buffer).split_off(used)
    }

    pub async fn discard_until_closed(&mut self, stream: &mut impl Stream) {
        while self.fill(stream).await.is_ok() {
            self.used = self.buffer.len();
        }
    }

    async fn fill(&mut self, stream: &mut impl Stream) -> Result<(), Unread> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        self.buffer.reserve(READ_SIZE);
        stream
            .read_buf(&mut self.buffer)
            .await
            .ok()
            .filter(|count| *count > 0)
            .map(drop)
            .ok_or(Unread::Closed)
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.used..]
    }
}

fn parse_head(bytes: &[u8]) -> Result<Option<(Request, usize)>, String> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let mut slots = [const { MaybeUninit::uninit() }; HEADERS];
    let mut head = httparse::Request::new(&mut []);
    let Some(length) = framing::head_length(head.parse_with_uninit_headers(bytes, &mut slots), bytes)? else {
        return Ok(None);
    };
    let request = Request {
        method: head.method.unwrap_or_default().to_owned(),
        target: head.path.unwrap_or_default().to_owned(),
        headers: framing::headers(head.headers),
        ..Request::default()
    };
    Ok(Some((request, length)))
}
