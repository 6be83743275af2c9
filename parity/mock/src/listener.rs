//! The ports of the loopback, and which run each connection serves.

use crate::connection::{self, Owner};
use crate::run::Run;
use parking_lot::Mutex;
use socket2::{Domain, Socket, Type};
use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::AbortHandle;

/// Ports of ended runs that stay open, so that a late request is seen and blamed on its own run.
const RETIRED_PORTS: usize = 96;

static PORTS: Mutex<Ports> =
    Mutex::new(Ports { steered_runs: 0, live: Vec::new(), retired: VecDeque::new() });
static LINKS: Mutex<BTreeMap<Link, Arc<LinkState>>> = Mutex::new(BTreeMap::new());

struct Ports {
    steered_runs: usize,
    live: Vec<Listening>,
    retired: VecDeque<Listening>,
}

struct Listening {
    /// Shared with the task that accepts, since the socket may come to stand for another port.
    port: Arc<Mutex<Arc<Port>>>,
    number: u16,
    task: AbortHandle,
}

/// A listening port, which stands for one host and port of one run.
pub(crate) struct Port {
    pub run: Arc<Run>,
    pub number: u16,
    pub host: String,
    pub dialled: u16,
    /// Known for a rewritten URL. Otherwise the client's first byte tells.
    pub secure: Option<bool>,
    /// Connections that were asked for and have sent nothing yet, and when the last was asked for.
    silent: Mutex<(usize, Instant)>,
}

/// One connection, by its two ports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub server_port: u16,
    pub client_port: u16,
}

pub(crate) struct LinkState {
    /// The run that writes on it now, if that is not the run that opened it.
    pub adopter: Mutex<Option<Arc<Run>>>,
    /// How many bytes of replies the client has dealt with.
    pub consumed: watch::Sender<u64>,
    /// Whether it has served a request and waits for another.
    pub idle: AtomicBool,
    /// A second handle on the socket, to hang up from another thread.
    socket: OnceLock<Socket>,
}

impl Drop for Listening {
    fn drop(&mut self) {
        self.task.abort();
        if self.port.lock().secure.is_some() {
            // Each then resets itself, which frees the port at once.
            end_idle(Shutdown::Read, |port| port == self.number);
        }
    }
}

impl Port {
    pub fn heard(&self) {
        let mut silent = self.silent.lock();
        silent.0 = silent.0.saturating_sub(1);
    }

    pub fn any_awaiting_request(patience: Duration) -> bool {
        PORTS.lock().retired.iter().any(|listening| {
            let (count, since) = *listening.port.lock().silent.lock();
            count > 0 && since.elapsed() < patience
        })
    }
}

/// The port that stands for `host` and `dialled` in this run, opened if need be.
pub(crate) fn open(run: &Arc<Run>, host: &str, dialled: u16, secure: Option<bool>) -> io::Result<u16> {
    let mut ports = PORTS.lock();
    let expected = usize::from(secure.is_none());
    let is_it = |port: &Port| {
        Arc::ptr_eq(&port.run, run) && port.host == host && port.dialled == dialled && port.secure == secure
    };
    let has_ended = run.has_ended();
    let retired = ports.retired.iter().filter(|_| has_ended);
    if let Some(listening) = ports.live.iter().chain(retired).find(|listening| is_it(&listening.port.lock()))
    {
        let port = listening.port.lock();
        let mut silent = port.silent.lock();
        *silent = (silent.0 + expected, Instant::now());
        return Ok(port.number);
    }
    let port = |number| {
        let silent = Mutex::new((expected, Instant::now()));
        Arc::new(Port { run: run.clone(), number, host: host.to_owned(), dialled, secure, silent })
    };
    let listening = match ports.take_spare() {
        Some(spare) => {
            *spare.port.lock() = port(spare.number);
            spare
        }
        None => listen(port)?,
    };
    let number = listening.number;
    if has_ended {
        ports.keep_retired(listening)
    } else {
        ports.live.push(listening)
    }
    Ok(number)
}

pub(crate) fn listening_socket() -> io::Result<(TcpListener, u16)> {
    let (socket, number) = bind()?;
    socket.listen(1024)?;
    socket.set_nonblocking(true)?;
    let _entered = crate::runtime()?.enter();
    Ok((TcpListener::from_std(socket.into())?, number))
}

fn listen(port: impl FnOnce(u16) -> Arc<Port>) -> io::Result<Listening> {
    let (listener, number) = listening_socket()?;
    let port = Arc::new(Mutex::new(port(number)));
    Ok(Listening {
        task: crate::runtime()?.spawn(accept(listener, port.clone())).abort_handle(),
        port,
        number,
    })
}

/// A port of our own that nothing listens on, so that the kernel itself refuses the connection.
pub(crate) fn closed_port() -> io::Result<u16> {
    static HELD: Mutex<Option<(std::net::TcpStream, std::net::TcpStream)>> = Mutex::new(None);
    let mut held = HELD.lock();
    // The client's end of a connection: macOS lets a connection to a merely bound port time out.
    let (client, _) = match &mut *held {
        Some(pair) => pair,
        empty => {
            let listener = std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
            let (client, _) = bind()?;
            client.connect(&listener.local_addr()?.into())?;
            empty.insert((client.into(), listener.accept()?.0))
        }
    };
    Ok(client.local_addr()?.port())
}

fn bind() -> io::Result<(Socket, u16)> {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
    socket.bind(&SocketAddr::from((Ipv4Addr::LOCALHOST, 0)).into())?;
    let number = socket.local_addr()?.as_socket().map_or(0, |address| address.port());
    Ok((socket, number))
}

impl Ports {
    /// The socket that would be closed next, if nothing can still reach it: a hook asks before each
    /// connection, while a rewritten URL is kept. A port that has hung up cannot be bound again for a
    /// minute, so with a new one for each run a fast half would use them all up.
    fn take_spare(&mut self) -> Option<Listening> {
        let oldest = self.retired.front().filter(|_| self.retired.len() >= RETIRED_PORTS)?;
        let is_unused = oldest.port.lock().secure.is_none()
            && LINKS.lock().keys().all(|link| link.server_port != oldest.number);
        is_unused.then(|| self.retired.pop_front())?
    }

    fn keep_retired(&mut self, listening: Listening) {
        self.retired.push_back(listening);
        if self.retired.len() > RETIRED_PORTS {
            self.retired.pop_front();
        }
    }
}

pub(crate) fn register(run: &Run) {
    PORTS.lock().steered_runs += usize::from(run.addressing.is_steered());
}

/// Retires a run's ports, and hangs up on idle connections so that no pool carries one into the next
/// run. While steered runs overlap that waits for the last, since another may be about to use one.
/// With rewritten URLs the next run has other ports, so connections last as long as theirs.
pub(crate) fn retire(run: &Run) {
    let mut ports = PORTS.lock();
    let ended: Vec<_> =
        ports.live.extract_if(.., |listening| std::ptr::eq(&*listening.port.lock().run, run)).collect();
    let steered = run.addressing.is_steered();
    ports.steered_runs -= usize::from(steered);
    if steered && ports.steered_runs == 0 {
        // Reading goes on, so that a request which crosses the hang-up is still seen.
        end_idle(Shutdown::Write, |port| ports.live.iter().all(|listening| listening.number != port));
    }
    ended.into_iter().for_each(|listening| ports.keep_retired(listening));
}

fn end_idle(how: Shutdown, is_picked: impl Fn(u16) -> bool) {
    for (link, state) in LINKS.lock().iter() {
        if is_picked(link.server_port) && state.idle.swap(false, Ordering::SeqCst) {
            _ = state.socket.get().map(|socket| socket.shutdown(how));
        }
    }
}

pub(crate) async fn next_connection(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            // Out of descriptors, most likely. The client waits in the backlog meanwhile.
            Err(_) => tokio::time::sleep(Duration::from_millis(10)).await,
        }
    }
}

async fn accept(listener: TcpListener, port: Arc<Mutex<Arc<Port>>>) {
    loop {
        let (stream, client) = next_connection(&listener).await;
        let port = port.lock().clone();
        let link = Link { server_port: port.number, client_port: client.port() };
        let state = link_state(link);
        _ = socket2::SockRef::from(&stream).try_clone().map(|socket| state.socket.set(socket));
        tokio::spawn(crate::timeline::counting_wakeups(async move {
            connection::serve(stream, Owner::Port(&port), &state).await;
            LINKS.lock().remove(&link);
        }));
    }
}

impl LinkState {
    pub fn new() -> LinkState {
        let (adopter, idle) = (Mutex::new(None), AtomicBool::new(false));
        LinkState { adopter, consumed: watch::Sender::new(0), idle, socket: OnceLock::new() }
    }
}

fn link_state(link: Link) -> Arc<LinkState> {
    LINKS.lock().entry(link).or_insert_with(|| Arc::new(LinkState::new())).clone()
}

/// The connection may not have been accepted yet, so this makes its state if need be.
pub(crate) fn hand_over(link: Link, run: &Arc<Run>) {
    *link_state(link).adopter.lock() = Some(run.clone());
}

/// Tells the loopback how many bytes of replies the client has dealt with on a connection.
pub fn consumed(link: Link, bytes: u64) {
    if let Some(state) = LINKS.lock().get(&link) {
        state.consumed.send_replace(bytes);
    }
}
