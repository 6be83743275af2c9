//! Serves one connection: request after request, each credited to the run that wrote it.

use crate::listener::{LinkState, Port};
use crate::proxy;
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

/// What a connection came in through.
#[derive(Clone, Copy)]
pub(crate) enum Owner<'a> {
    Port(&'a Port),
    Proxy(&'a proxy::Shared),
}

pub(crate) async fn serve(mut stream: TcpStream, owner: Owner<'_>, link: &LinkState) {
    // Dropping the socket then resets it: that is the `reset` fault, and it leaves no port in TIME_WAIT.
    _ = socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO));
    _ = stream.set_nodelay(true);
    let mut connection =
        Connection { owner, link, origin: None, inbox: Inbox::default(), written: 0, heard: false };
    let (host, port, stated) = match owner {
        Owner::Port(port) => (port.host.clone(), port.dialled, port.secure),
        Owner::Proxy(_) => match connection.converse(&mut stream).await {
            Some(tunnel) => (tunnel.host, tunnel.port, None),
            None => return,
        },
    };
    let mut first = [0];
    let secure = stream.peek(&mut first).await.is_ok_and(|count| count > 0) && first[0] == tls::HANDSHAKE;
    let acceptor = secure.then(|| match owner {
        Owner::Port(_) => tls::acceptor(),
        Owner::Proxy(proxy) => proxy.authority.acceptor(&host),
    });
    connection.origin = Some(Origin { secure: stated.unwrap_or(secure), host, port });
    match acceptor {
        None => _ = connection.converse(&mut stream).await,
        Some(Some(acceptor)) if let Ok(mut stream) = acceptor.accept(&mut stream).await => {
            connection.converse(&mut stream).await;
        }
        Some(_) => connection.run().note_failed_handshake(),
    }
    connection.mark_heard();
}

struct Connection<'a> {
    owner: Owner<'a>,
    link: &'a LinkState,
    /// None while the client speaks to the proxy itself.
    origin: Option<Origin>,
    inbox: Inbox,
    written: u64,
    heard: bool,
}

impl Connection<'_> {
    /// Gives the other end, if the client has opened a tunnel.
    async fn converse(&mut self, stream: &mut impl Stream) -> Option<Origin> {
        loop {
            let mut request = self.inbox.head(stream).await?;
            self.link.idle.store(false, Ordering::SeqCst);
            let (run, is_tunnel) = (self.run(), self.origin.is_none() && request.method == "CONNECT");
            let ending = match self.destination(&run, &mut request, is_tunnel) {
                None => {
                    let response =
                        Response { status: Some(403), ..Response::refusal("this host is not served") };
                    self.reply(stream, &run, response, false, true).await
                }
                // With no hook to ask first, a reset is the nearest thing to a refusal.
                Some(_) if is_tunnel && run.refuse() => Ending::Reset,
                Some(origin) if is_tunnel => {
                    return stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await.ok().map(|()| origin);
                }
                Some(_) => self.exchange(stream, run, request).await,
            };
            match ending {
                Ending::KeepAlive => {}
                Ending::Reset | Ending::Disconnected => return None,
                Ending::Close => {
                    _ = stream.shutdown().await;
                    _ = tokio::time::timeout(CLOSE_WAIT, self.inbox.discard_until_closed(stream)).await;
                    return None;
                }
            }
        }
    }

    fn run(&self) -> Arc<Run> {
        match self.owner {
            Owner::Port(port) => self.link.adopter.lock().clone().unwrap_or_else(|| port.run.clone()),
            Owner::Proxy(proxy) => proxy.run.lock().clone(),
        }
    }

    /// Notes in the request where it goes. None if that is no host of this run, which is then recorded.
    fn destination(&self, run: &Run, request: &mut Request, is_tunnel: bool) -> Option<Origin> {
        let named = match is_tunnel {
            true => Origin::split(&format!("https://{}", request.target)).map(|(origin, _)| origin),
            false => run.rewrite.get().is_none().then(|| request.resolve_target()).flatten(),
        };
        if named.is_some() {
            request.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("proxy-connection"));
        }
        // A hook has already asked for the host of a port.
        let is_checked = named.is_none() && matches!(self.owner, Owner::Port(_));
        let Some(origin) = named.or(self.origin.clone()) else {
            run.escape("a request to the proxy was refused: it names no host");
            return None;
        };
        request.origin = origin.to_string();
        (is_checked || run.allows(&origin.host, origin.port)).then_some(origin)
    }

    async fn exchange(&mut self, stream: &mut impl Stream, run: Arc<Run>, mut request: Request) -> Ending {
        // A client that has crashed sends nothing more, whatever its `finally` blocks do.
        if run.timeline.has_crashed() || self.outbox(stream, &run).boundary(BEFORE_SEND).await.is_err() {
            return Ending::Reset;
        }
        if run.refuse() {
            return Ending::Reset;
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
        if let (Owner::Port(port), false) = (self.owner, std::mem::replace(&mut self.heard, true)) {
            port.heard();
        }
    }
}
