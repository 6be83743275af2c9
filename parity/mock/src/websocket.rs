//! Plays the steps of a WebSocket, and records what the client sends.

use crate::connection::Stream;
use crate::frames::{self, Received};
use crate::run::RequestIndex;
use crate::writing::{Ending, Gone, Outbox, head};
use sdk_parity_core::fixture::FrameStep;
use sdk_parity_core::half::script::{Response, SWITCHING_PROTOCOLS};
use sdk_parity_core::limits::{BODY_BYTES, FRAMES, mebibytes};
use sdk_parity_core::observation::Frame;
use sdk_parity_core::pattern::Pattern;
use std::collections::VecDeque;
use std::io;
use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::{CloseFrame, Role, WebSocket, WebSocketConfig};
use tungstenite::{Error, Message};

/// What the server says when a frame to send needs a capture that nothing has given.
const INTERNAL_ERROR: u16 = 1011;

pub(crate) struct Peer<'a, S> {
    outbox: Outbox<'a, S>,
    index: RequestIndex,
    socket: WebSocket<Buffers>,
    /// Those that no step has taken yet.
    frames: VecDeque<Frame>,
    has_pong: bool,
    has_ended: bool,
    messages: usize,
    bytes: usize,
}

/// The library works on these, so that all waiting stays with the connection.
#[derive(Default)]
struct Buffers {
    input: VecDeque<u8>,
    is_closed: bool,
    output: Vec<u8>,
}

impl io::Read for Buffers {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.input.is_empty() && !self.is_closed {
            Err(io::ErrorKind::WouldBlock.into())
        } else {
            self.input.read(into)
        }
    }
}

impl io::Write for Buffers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a, S: Stream> Peer<'a, S> {
    pub fn new(outbox: Outbox<'a, S>, index: RequestIndex) -> Peer<'a, S> {
        let config =
            WebSocketConfig::default().max_message_size(Some(BODY_BYTES)).max_frame_size(Some(BODY_BYTES));
        let socket = WebSocket::from_raw_socket(Buffers::default(), Role::Server, Some(config));
        Peer {
            outbox,
            index,
            socket,
            frames: VecDeque::new(),
            has_pong: false,
            has_ended: false,
            messages: 0,
            bytes: 0,
        }
    }

    /// Accepts the upgrade, and plays the steps for as long as the client stays.
    pub async fn play(&mut self, key: &str, response: Response, steps: &[FrameStep]) -> Result<(), Gone> {
        self.outbox.delay(response.delay_ms).await?;
        let accept = derive_accept_key(key.as_bytes());
        let usual = [("upgrade", "websocket"), ("connection", "Upgrade"), ("sec-websocket-accept", &accept)];
        let usual = usual.into_iter().filter(|(name, _)| !response.has_header(name));
        let headers =
            usual.map(|(name, value)| (name.to_owned(), value.to_owned())).chain(response.headers.clone());
        self.outbox
            .write(&[&head(SWITCHING_PROTOCOLS, &Vec::from_iter(headers))[..], b"\r\n"].concat())
            .await?;
        for step in steps {
            match step {
                FrameStep::Expect(expected) => {
                    self.listen_until(|peer| !peer.frames.is_empty()).await?;
                    let frame = self.frames.pop_front().ok_or(Gone)?;
                    self.outbox.run.play(|player| player.hear(expected, &frame));
                }
                FrameStep::Send(sent) => self.send_filled(sent).await?,
                FrameStep::SendBytes(bytes) => {
                    self.send(frames::message(&Frame::Binary(bytes.clone()))).await?
                }
                FrameStep::Ping(text) => {
                    self.has_pong = false;
                    self.send(Message::Ping(text.clone().into())).await?;
                    self.listen_until(|peer| peer.has_pong).await?;
                }
                FrameStep::Close { code, reason } => self.close(*code, reason).await?,
                FrameStep::Closed(_) => self.listen_until(|peer| peer.has_ended).await?,
                FrameStep::Drop => self.has_ended = true,
                FrameStep::Delay(milliseconds) => self.outbox.delay(*milliseconds).await?,
            }
        }
        Ok(())
    }

    /// Whatever else the client sends is recorded too.
    pub async fn finish(mut self) -> Ending {
        _ = self.listen_until(|_| false).await;
        Ending::Close
    }

    async fn send_filled(&mut self, sent: &Pattern) -> Result<(), Gone> {
        match self.outbox.run.play(|player| player.frame(sent)).ok_or(Gone)? {
            Some(frame) => self.send(frames::message(&frame)).await,
            None => self
                .close(INTERNAL_ERROR, "sdk-parity: nothing was captured for this frame")
                .await
                .and(Err(Gone)),
        }
    }

    async fn close(&mut self, code: u16, reason: &str) -> Result<(), Gone> {
        self.send(Message::Close(Some(CloseFrame { code: code.into(), reason: reason.into() }))).await
    }

    async fn send(&mut self, message: Message) -> Result<(), Gone> {
        self.socket.send(message).map_err(|_| Gone)?;
        self.flush().await
    }

    async fn flush(&mut self) -> Result<(), Gone> {
        _ = self.socket.flush();
        self.outbox.write(&std::mem::take(&mut self.socket.get_mut().output)).await
    }

    async fn listen_until(&mut self, is_done: fn(&Self) -> bool) -> Result<(), Gone> {
        while !is_done(self) {
            if self.has_ended {
                return Err(Gone);
            }
            match self.socket.read() {
                Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => {
                    let bytes = self.outbox.inbox.more(self.outbox.stream).await;
                    self.socket.get_mut().is_closed = bytes.is_empty();
                    self.socket.get_mut().input.extend(bytes);
                }
                read => {
                    Received::of(read).into_iter().for_each(|received| self.note(received));
                    // A client that has hung up may have sent more before it did.
                    _ = self.flush().await;
                }
            }
        }
        Ok(())
    }

    fn note(&mut self, mut received: Received) {
        self.messages += 1;
        self.bytes += if let Received::Frame(frame) = &received { frame.size() } else { 0 };
        if self.messages > FRAMES || self.bytes > BODY_BYTES {
            let size = mebibytes(BODY_BYTES);
            received =
                Received::Broken(format!("the client sent more than the limit of {FRAMES} frames or {size}"));
        }
        match &received {
            Received::Frame(frame) => self.frames.push_back(frame.clone()),
            Received::Pong(_) => self.has_pong = true,
            Received::Closed(_) | Received::Broken(_) => self.has_ended = true,
        }
        self.outbox.run.receive(self.index, received);
    }
}
