//! Serves one connection: request after request, each credited to the run that wrote it.

use crate::listener::{LinkState, Port};
use crate::reading::{Inbox, Unread};
use crate::run::{Addressing, Admission, Run};
use crate::tls;
use crate::websocket::Peer;
use crate::writing::{Ending, Outbox};
use sdk_parity_core::fixture::BEFORE_SEND;
use sdk_parity_core::half::script::{Response, SWITCHING_PROTOCOLS};
use sdk_parity_core::observation::{Request, websocket};
use sdk_parity_core::url::Origin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::net::TcpStream;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin {}
impl<S: AsyncRead + AsyncWrite + Unpin> Stream for S {}

/// How long a closed reply waits for the client to close too.
const CLOSE_WAIT: Duration = Duration::from_secs(5);

pub(crate) async fn serve(mut stream: TcpStream, port: &Port, link: &LinkState) {
    // Dropping the socket then resets it: that is the `reset` fault, and it leaves no port in TIME_WAIT.
    _ = socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO));
    _ = stream.set_nodelay(true);
    let mut first = [0];
    let secure = stream.peek(&mut first).await.is_ok_and(|count| count > 0) && first[0] == tls::HANDSHAKE;
    let origin =
        Origin { secure: port.secure.unwrap_or(secure), host: port.host.clone(), port: port.dialled }
            .to_string();
    let mut connection = Connection { port, link, origin, inbox: Inbox::default(), written: 0, heard: false };
    if !secure {
        connection.converse(&mut stream).await;
    } else if let Some(acceptor) = tls::acceptor()
        && let Ok(mut stream) = acceptor.accept(&mut stream).await
    {
        connection.converse(&mut stream).await;
    }
    connection.mark_heard();
}

struct Connection<'a> {
    port: &'a Port,
    link: &'a LinkState,
    origin: String,
    inbox: Inbox,
    written: u64,
    heard: bool,
}

impl Connection<'_> {
    async fn converse(&mut self, stream: &mut impl Stream) {
        loop {
            match self.exchange(stream).await {
                Ending::KeepAlive => {}
                Ending::Reset | Ending::Disconnected => return,
                Ending::Close => {
                    _ = stream.shutdown().await;
                    _ = tokio::time::timeout(CLOSE_WAIT, self.inbox.discard_until_closed(stream)).await;
                    return;
                }
            }
        }
    }

    async fn exchange(&mut self, stream: &mut impl Stream) -> Ending {
        let Some(mut request) = self.inbox.head(stream).await else { return Ending::Disconnected };
        self.link.idle.store(false, Ordering::SeqCst);
        let run = self.link.adopter.lock().clone().unwrap_or_else(|| self.port.run.clone());
        request.origin.clone_from(&self.origin);
        // A client that has crashed sends nothing more, whatever its `finally` blocks do.
        if run.timeline.has_crashed() || self.outbox(stream, &run).boundary(BEFORE_SEND).await.is_err() {
            return Ending::Reset;
        }
        // With no hook to ask first, a reset is the nearest thing to a refusal.
        if run.refuse() {
            return Ending::Reset;
        }
        if run.rewrite.get().is_none() {
            request.resolve_target().into_iter().for_each(|origin| _ = run.allows(&origin.host, origin.port));
        }
        let admission = run.admit(&mut request);
        self.mark_heard();
        let index = match admission {
            Admission::Recorded(index) => index,
            Admission::Late => {
                let response = Response::refusal("this request started after its handler had returned");
                return self.reply(stream, &run, response, false, true).await;
            }
            Admission::Ignored => {
                self.inbox.discard_until_closed(stream).await;
                return Ending::Disconnected;
            }
        };
        self.read_body(stream, &mut request).await;
        if let Some(rewrite) = run.rewrite.get() {
            rewrite.restore_request(&mut request);
            request.resolve_target();
        }
        let (aborted, unreadable, head_only) =
            (request.aborted, request.unreadable.clone(), request.method == "HEAD");
        let (key, closes) = (request.header(websocket::KEY), request.has_token("connection", "close"));
        let ending = match (run.answer(index, request), unreadable) {
            _ if aborted => Ending::Disconnected,
            (_, Some(why)) => self.reply(stream, &run, Response::refusal(&why), head_only, true).await,
            (Some((response, _)), None) if response.status == Some(SWITCHING_PROTOCOLS) => {
                let link = self.link;
                let mut peer = Peer::new(self.outbox(stream, &run), index);
                _ = peer.play(&key.unwrap_or_default(), response, &run.frame_steps(index)).await;
                link.idle.store(true, Ordering::SeqCst);
                run.close(index, false);
                return peer.finish().await;
            }
            // A refusal needs a new connection to refuse.
            (Some((response, refusal_next)), None) => {
                self.reply(stream, &run, response, head_only, closes || refusal_next).await
            }
            (None, None) => Ending::Reset,
        };
        self.link.idle.store(ending == Ending::KeepAlive, Ordering::SeqCst);
        run.close(index, ending == Ending::Disconnected);
        ending
    }

    async fn read_body(&mut self, stream: &mut impl Stream, request: &mut Request) {
        if request.unreadable.is_some() {
            return;
        }
        if request.header("expect").is_some_and(|value| value.eq_ignore_ascii_case("100-continue")) {
            const GO_ON: &[u8] = b"HTTP/1.1 100 Continue\r\n\r\n";
            _ = stream.write_all(GO_ON).await;
            _ = stream.flush().await;
            self.written += GO_ON.len() as u64;
        }
        match self.inbox.body(stream, request).await {
            Ok(()) => {}
            Err(Unread::Closed) => request.aborted = true,
            Err(Unread::Refused(why)) => request.unreadable = Some(why),
        }
    }

    async fn reply(
        &mut self,
        stream: &mut impl Stream,
        run: &Arc<Run>,
        mut response: Response,
        head_only: bool,
        last: bool,
    ) -> Ending {
        if let Some(rewrite) = run.rewrite.get() {
            rewrite.point_at_loopback(&mut response);
        }
        if last && response.fault.is_none() && !response.has_header("connection") {
            response.headers.push(("connection".to_owned(), "close".to_owned()));
        }
        match self.outbox(stream, run).send(response, head_only).await {
            Ending::KeepAlive if last => Ending::Close,
            ending => ending,
        }
    }

    fn outbox<'a, S>(&'a mut self, stream: &'a mut S, run: &'a Run) -> Outbox<'a, S> {
        let paced = run.addressing == Addressing::Steered { paced: true };
        let awaits_rest = run.timeline.is_virtual();
        let consumed = paced.then(|| self.link.consumed.subscribe());
        Outbox { stream, inbox: &mut self.inbox, written: &mut self.written, consumed, awaits_rest, run }
    }

    fn mark_heard(&mut self) {
        if !std::mem::replace(&mut self.heard, true) {
            self.port.heard();
        }
    }
}
