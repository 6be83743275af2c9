//! Writes a reply: on schedule, piece by piece, and with its fault.

use crate::connection::Stream;
use crate::reading::Inbox;
use crate::run::Run;
use crate::timeline::{Hold, UNSEEN_WAIT};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::fixture::{AFTER_SEND, Chunk, Fault, MID_REPLY};
use sdk_parity_core::half::script::{Payload, Response};
use std::time::Duration;
use tokio::io::AsyncWriteExt;
use tokio::sync::watch;

/// The first chunks of a reply are kept apart in time; a longer stream goes on at full speed.
const SEPARATED_CHUNKS: usize = 1000;
/// Keeps two chunks apart for a client that does not report what it has read.
const GAP: Duration = Duration::from_millis(1);
/// A reset discards what the client has not read, so it gets this long to read.
const BEFORE_RESET: Duration = Duration::from_millis(50);
/// A client that reports, and has said nothing for this long, has stopped reading.
const PATIENCE: Duration = Duration::from_millis(500);

/// What becomes of the connection after a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    KeepAlive,
    Close,
    Reset,
    Disconnected,
}

pub(crate) struct Outbox<'a, S> {
    pub stream: &'a mut S,
    pub inbox: &'a mut Inbox,
    /// Bytes written on this connection so far.
    pub written: &'a mut u64,
    pub consumed: Option<watch::Receiver<u64>>,
    /// Whether a virtual clock tells when the client has read all that it can.
    pub awaits_rest: bool,
    pub run: &'a Run,
}

/// The client hung up.
pub(crate) struct Gone;

impl<S: Stream> Outbox<'_, S> {
    pub async fn send(mut self, response: Response, head_only: bool) -> Ending {
        self.play(response, head_only).await.unwrap_or(Ending::Disconnected)
    }

    async fn play(&mut self, response: Response, head_only: bool) -> Result<Ending, Gone> {
        let (fault, has_head) = (response.fault, response.status.is_some());
        let closes = response.headers.iter().any(|(name, value)| {
            name.eq_ignore_ascii_case("connection") && value.eq_ignore_ascii_case("close")
        });
        self.boundary(AFTER_SEND).await?;
        self.delay(response.delay_ms).await?;
        if let Some(status) = response.status {
            self.message(status, response, head_only).await?;
        }
        match fault {
            None => Ok(if closes { Ending::Close } else { Ending::KeepAlive }),
            Some(Fault::Hang) => {
                self.inbox.discard_until_closed(self.stream).await;
                Err(Gone)
            }
            Some(fault) => {
                if has_head && (fault == Fault::Reset || self.consumed.is_some()) {
                    self.let_client_read(BEFORE_RESET).await?;
                }
                Ok(if fault == Fault::Truncate { Ending::Close } else { Ending::Reset })
            }
        }
    }

    async fn message(&mut self, status: u16, response: Response, head_only: bool) -> Result<(), Gone> {
        let has_body = has_body(status);
        let (has_length, whole) = (response.has_header("content-length"), response.fault.is_none());
        let chunks = match response.payload {
            Payload::Whole(mut body) if self.run.awaits(MID_REPLY) => {
                let rest = body.split_off(body.len() / 2);
                [body, rest].map(|bytes| Chunk { bytes: Bytes(bytes), delay_ms: 0 }).into()
            }
            Payload::Whole(body) if whole => {
                return self.write(&whole_message(status, &response.headers, &body, head_only)).await;
            }
            // With no stated length, the client can tell that the fault cut the body short.
            Payload::Whole(body) => vec![Chunk { bytes: Bytes(body), delay_ms: 0 }],
            Payload::Chunks(chunks) => chunks,
        };
        let (mut head, framed) = (head(status, &response.headers), has_body && !has_length);
        head.extend(if framed { &b"transfer-encoding: chunked\r\n\r\n"[..] } else { b"\r\n" });
        self.write(&head).await?;
        if head_only || !has_body {
            return Ok(());
        }
        self.chunks(&chunks, framed, whole).await
    }

    async fn chunks(&mut self, chunks: &[Chunk], framed: bool, whole: bool) -> Result<(), Gone> {
        let mut pending = Vec::new();
        for (index, Chunk { bytes: Bytes(bytes), delay_ms }) in chunks.iter().enumerate() {
            if index < SEPARATED_CHUNKS || *delay_ms > 0 || pending.len() > 1 << 16 {
                self.write(&std::mem::take(&mut pending)).await?;
                if index < SEPARATED_CHUNKS {
                    self.let_client_read(GAP).await?;
                }
                if index > 0 {
                    self.boundary(MID_REPLY).await?;
                }
                self.delay(*delay_ms).await?;
            }
            // An empty chunk would end the body.
            if framed && !bytes.is_empty() {
                pending.extend([format!("{:x}\r\n", bytes.len()).as_bytes(), bytes, b"\r\n"].concat());
            } else {
                pending.extend(bytes);
            }
        }
        // The end goes with the last chunk: a client that stops at a final event has not hung up early.
        if framed && whole {
            pending.extend(b"0\r\n\r\n");
        }
        self.write(&pending).await
    }

    pub async fn write(&mut self, bytes: &[u8]) -> Result<(), Gone> {
        *self.written += bytes.len() as u64;
        self.stream.write_all(bytes).await.map_err(|_| Gone)?;
        self.stream.flush().await.map_err(|_| Gone)
    }

    /// Waits until the client has dealt with all that was written, or else for `guess`.
    async fn let_client_read(&mut self, guess: Duration) -> Result<(), Gone> {
        let (written, timeline) = (*self.written, &self.run.timeline);
        if self.consumed.is_none() && self.awaits_rest {
            tokio::select! {
                () = self.inbox.closed(self.stream) => return Err(Gone),
                waited = tokio::time::timeout(UNSEEN_WAIT, timeline.sdk_is_waiting()) => self.awaits_rest = waited.is_ok(),
            }
            return Ok(());
        }
        let _work = timeline.work();
        let Some(consumed) = &mut self.consumed else { return self.wait(guess).await };
        let caught_up = tokio::select! {
            () = self.inbox.closed(self.stream) => return Err(Gone),
            waited = tokio::time::timeout(PATIENCE, consumed.wait_for(|bytes| *bytes >= written)) => waited.is_ok(),
        };
        if !caught_up {
            self.consumed = None;
        }
        Ok(())
    }

    /// If the step is to be interrupted here, stops until the half has done that.
    pub async fn boundary(&mut self, name: &str) -> Result<(), Gone> {
        if !self.run.reach(name) {
            return Ok(());
        }
        let timeline = &self.run.timeline;
        timeline.hold.send_replace(Hold::Due);
        let mut hold = timeline.hold.subscribe();
        let done = tokio::select! {
            () = self.inbox.closed(self.stream) => return Err(Gone),
            done = hold.wait_for(|hold| *hold != Hold::Due) => done.map_or(Hold::Open, |hold| *hold),
        };
        let Hold::Cancelled(patience) = done else { return Err(Gone) };
        let _work = timeline.work();
        self.wait(patience).await
    }

    /// A wait that the script asks for, in the run's own time.
    pub async fn delay(&mut self, milliseconds: u64) -> Result<(), Gone> {
        if milliseconds == 0 {
            return Ok(());
        }
        tokio::select! {
            biased;
            () = self.inbox.closed(self.stream) => Err(Gone),
            () = self.run.timeline.sleep(Duration::from_millis(milliseconds)) => Ok(()),
        }
    }

    async fn wait(&mut self, time: Duration) -> Result<(), Gone> {
        if time.is_zero() {
            return Ok(());
        }
        tokio::time::timeout(time, self.inbox.closed(self.stream)).await.map_or(Ok(()), |()| Err(Gone))
    }
}

pub(crate) fn reason(status: u16) -> &'static str {
    http::StatusCode::from_u16(status).ok().and_then(|code| code.canonical_reason()).unwrap_or("Unknown")
}

pub(crate) fn has_body(status: u16) -> bool {
    !matches!(status, 204 | 304)
}

/// A reply that is written at once.
pub(crate) fn whole_message(
    status: u16,
    headers: &[(String, String)],
    body: &[u8],
    head_only: bool,
) -> Vec<u8> {
    let mut message = head(status, headers);
    if has_body(status) && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("content-length")) {
        message.extend(format!("content-length: {}\r\n", body.len()).bytes());
    }
    message.extend(b"\r\n");
    message.extend(if has_body(status) && !head_only { body } else { &[] });
    message
}

/// The status line and the headers, without the blank line after them.
pub(crate) fn head(status: u16, headers: &[(String, String)]) -> Vec<u8> {
    let mut head = format!("HTTP/1.1 {status} {}\r\n", reason(status)).into_bytes();
    for (name, value) in headers {
        // The script allows Latin-1 only, so each character is one byte.
        head.extend(
            name.bytes().chain(*b": ").chain(value.chars().map(|character| character as u8)).chain(*b"\r\n"),
        );
    }
    head
}
