//! One run of one operation: its script, its ports, and what has been recorded for it.

use crate::frames::Received;
use crate::listener::{self, Link, Port};
use crate::timeline::Timeline;
use parking_lot::{Condvar, Mutex, MutexGuard};
use sdk_parity_core::fixture::{Env, FrameStep, Times};
use sdk_parity_core::half::driver::Driven;
use sdk_parity_core::half::protocol::Done;
use sdk_parity_core::half::rewrite::Rewrite;
use sdk_parity_core::half::script::{Player, Response, Script};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Late, Outcome, Request, Traffic};
use sdk_parity_core::url::{self, Origin};
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// Late requests of one run that are recorded and answered. Any more are left waiting.
const LATE_REQUESTS: usize = 10;
/// How long the end of a run waits for uploads and replies that are under way.
const FINISH_WAIT: Duration = Duration::from_millis(100);
/// How long settling waits for a request on a connection that was opened late.
const SILENT_CONNECTION: Duration = Duration::from_secs(1);

const IGNORES_PROXY: &str = "nothing reached the proxy, so if the client sent anything, it ignores the proxy variables and was not guarded";
const DISTRUSTS_PROXY: &str =
    "the client broke off its TLS handshake with the proxy: it must trust the authority in `SSL_CERT_FILE`";

static LATE: Mutex<Vec<Late>> = Mutex::new(Vec::new());

/// How a client finds the loopback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addressing {
    /// A socket hook asks [`Run::route`] for each connection. If `paced`, it also reports through
    /// [`crate::consumed`], and each chunk of a reply waits for the one before.
    Steered { paced: bool },
    /// Each `*_url` in `config` is replaced by a port of the loopback.
    Rewritten,
    /// The client has a [`crate::Proxy`] as its proxy.
    Proxied,
}

impl Addressing {
    pub(crate) fn is_steered(self) -> bool {
        matches!(self, Addressing::Steered { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Connect to this port of 127.0.0.1.
    Port(u16),
    /// The host is not in `config`. That has been recorded, and the connection must not be made.
    Escaped,
}

pub struct Run {
    pub id: u64,
    pub(crate) addressing: Addressing,
    pub(crate) rewrite: std::sync::OnceLock<Rewrite>,
    /// Patterns: those of the script, and the hosts of the URLs in `config` and `env`.
    hosts: Vec<String>,
    /// How many requests and refusals may come; none if frames may, or there is no end to them.
    most: Option<usize>,
    pub(crate) timeline: Timeline,
    state: Mutex<State>,
    quiet: Condvar,
}

struct State {
    /// None once the run has ended. Boxed, since an ended run is kept.
    player: Option<Box<Player>>,
    traffic: Traffic,
    /// Requests whose upload or reply is under way.
    in_flight: usize,
    late: usize,
    /// When the last reply or refusal was given.
    replied_us: u64,
}

/// A request that has begun in time, by its place in the record.
#[derive(Clone, Copy)]
pub(crate) struct RequestIndex(usize);

pub(crate) enum Admission {
    Recorded(RequestIndex),
    Late,
    /// From a loop that will not stop: answering would only feed it.
    Ignored,
}

impl Run {
    /// An id that no other run of this process has.
    pub fn new_id() -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    /// Starts a run. With rewritten URLs, `config` and `env` are changed to point at the loopback.
    pub fn start(
        id: u64,
        script: Script,
        config: &mut Json,
        env: &mut Env,
        addressing: Addressing,
    ) -> io::Result<Arc<Run>> {
        let mut hosts = script.hosts.clone();
        let mut add_host =
            |text: &mut String| hosts.extend(Origin::split(text).map(|(origin, _)| origin.host));
        config.for_each_string(&mut add_host);
        env.values_mut().flatten().for_each(add_host);
        let has_frames = script.exchanges.iter().any(|own| own.websocket.is_some());
        let most = Times::total(script.exchanges.iter()).most.filter(|_| !has_frames);
        // With no hook, nothing sees the client wait.
        let virtual_clock = script.clock.is_some() && addressing.is_steered();
        let hint = (addressing == Addressing::Proxied).then_some(IGNORES_PROXY);
        let traffic = Traffic { virtual_clock, hint, ..Traffic::default() };
        let state = State {
            player: Some(Box::new(Player::new(script))),
            traffic,
            in_flight: 0,
            late: 0,
            replied_us: 0,
        };
        let run = Arc::new(Run {
            id,
            addressing,
            rewrite: std::sync::OnceLock::new(),
            hosts,
            most,
            timeline: Timeline::new(virtual_clock),
            state: Mutex::new(state),
            quiet: Condvar::new(),
        });
        listener::register(&run);
        if addressing == Addressing::Rewritten {
            let open = |origin: &Origin| listener::open(&run, &origin.host, origin.port, Some(origin.secure));
            _ = run.rewrite.set(Rewrite::new(config, env, open)?);
        }
        Ok(run)
    }

    /// Where a connection to `host` and `port` must go.
    pub fn route(self: &Arc<Run>, host: &str, port: u16) -> io::Result<Route> {
        let host = host.trim_start_matches('[').trim_end_matches(']');
        let host = url::ascii_host(host).unwrap_or_else(|| host.to_owned());
        if host == "127.0.0.1" && self.rewrite.get().is_some_and(|rewrite| rewrite.has_port(port)) {
            return Ok(Route::Port(port));
        }
        if !self.allows(&host, port) {
            return Ok(Route::Escaped);
        }
        if self.refuse() {
            return listener::closed_port().map(Route::Port);
        }
        listener::open(self, &host, port, None).map(Route::Port)
    }

    /// Records something that the guard stopped.
    pub fn escape(&self, what: &str) {
        let mut state = self.state.lock();
        if state.player.is_none() {
            self.note_late(&mut state, what.to_owned(), None);
        } else if state.traffic.escaped.len() < LATE_REQUESTS
            && !state.traffic.escaped.iter().any(|seen| seen == what)
        {
            state.traffic.escaped.push(what.to_owned());
        }
    }

    pub(crate) fn note_failed_handshake(&self) {
        self.state.lock().traffic.hint.iter_mut().for_each(|hint| *hint = DISTRUSTS_PROXY);
    }

    /// For a half that takes commands in another process, and so has no virtual clock.
    pub fn cancel_in_real_time(&self) {
        self.state.lock().traffic.cancels_in_real_time = true;
    }

    pub(crate) fn can_interrupt(&self) -> bool {
        self.timeline.is_virtual() || self.state.lock().traffic.cancels_in_real_time
    }

    /// Records an exception that surfaced after the run had ended.
    pub fn crash_late(&self, message: String, stack: String) {
        self.note_late(&mut self.state.lock(), message, Some(stack));
    }

    /// Credits the next request on a pooled connection to this run, whichever run opened it.
    pub fn adopt(self: &Arc<Run>, link: Link) {
        listener::hand_over(link, self);
    }

    /// Whether the client has kept sending beyond the script, so that it should be stopped.
    pub fn is_runaway(&self) -> bool {
        self.state.lock().player.as_deref().is_some_and(Player::is_runaway)
    }

    /// Maps rewritten URLs in a half's answer back to the fixture's own.
    pub fn restore(&self, done: &mut Done) {
        if let Some(rewrite) = self.rewrite.get() {
            rewrite.restore_answer(done);
        }
    }

    /// Ends the run. Whatever it sends from now on is late.
    pub fn finish(&self) -> Traffic {
        self.end().0
    }

    /// The same for a half that took commands: its whole answer. `cut_short` is why it did not carry
    /// them all out, if it did not.
    pub fn conclude(&self, cut_short: Option<Outcome>) -> Done {
        let (traffic, player) = self.end();
        let Driven { outcome, special, log } =
            player.map(|player| player.driver).unwrap_or_default().conclude();
        let special = if cut_short.is_none() { special } else { Vec::new() };
        let outcome =
            cut_short.or(outcome).unwrap_or_else(|| Outcome::crash("the operation was interrupted", None));
        Done {
            special,
            traffic: Some(Traffic { scenario: Some(log), ..traffic }),
            ..Done::of(self.id, outcome)
        }
    }

    fn end(&self) -> (Traffic, Option<Box<Player>>) {
        let mut state = self.state.lock();
        self.quiet.wait_while_for(&mut state, |state| state.in_flight > 0, FINISH_WAIT);
        // A client that waits for no reply can return before the loopback has read what it sent.
        let seen = state.traffic.requests.len() + state.traffic.refused;
        if state.in_flight > 0 || self.most.is_none_or(|most| seen < most) {
            MutexGuard::unlocked(&mut state, crate::catch_up);
        }
        let (player, mut traffic) = (state.player.take(), std::mem::take(&mut state.traffic));
        let Some(mut player) = player else { return (traffic, None) };
        state.late = if player.is_runaway() { LATE_REQUESTS } else { 0 };
        // An upload that is still under way has not been given its exchange.
        for request in
            traffic.requests.iter_mut().filter(|request| request.aborted && request.exchange.is_none())
        {
            player.answer(request);
        }
        drop(state);
        listener::retire(self);
        traffic.requests.sort_by_key(|request| request.exchange.unwrap_or(usize::MAX));
        (traffic, Some(player))
    }

    /// Does something with the script, unless the run has ended.
    pub(crate) fn play<T>(&self, act: impl FnOnce(&mut Player) -> T) -> Option<T> {
        self.state.lock().player.as_deref_mut().map(act)
    }

    /// Whether the mock stands for this host. If not, that is recorded.
    pub(crate) fn allows(&self, host: &str, port: u16) -> bool {
        let is_served = self.hosts.iter().any(|own| url::host_fits(own, host));
        if !is_served {
            self.escape(&format!(
                "a connection to {host}:{port} was refused: that host is not in `config` or `hosts`"
            ));
        }
        is_served
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.state.lock().player.is_none()
    }

    pub(crate) fn refuse(&self) -> bool {
        let mut state = self.state.lock();
        let refused = state.player.as_deref_mut().is_some_and(Player::refuse);
        if refused {
            state.traffic.refused += 1;
            state.replied_us = self.timeline.now_us();
        }
        refused
    }

    /// Records a request as soon as its head is in, so that it counts even if its body never is.
    pub(crate) fn admit(&self, head: &mut Request) -> Admission {
        let mut state = self.state.lock();
        match state.player.as_deref().map(Player::is_runaway) {
            Some(true) => Admission::Ignored,
            Some(false) => {
                head.at_us = self.timeline.now_us();
                head.waited_us = Some(head.at_us - state.replied_us);
                state.traffic.requests.push(Request { aborted: true, ..head.clone() });
                state.in_flight += 1;
                Admission::Recorded(RequestIndex(state.traffic.requests.len() - 1))
            }
            None if self.note_late(&mut state, head.line(), None) => Admission::Late,
            None => Admission::Ignored,
        }
    }

    /// Completes the record of a request, and gives its reply and whether a refusal comes next.
    pub(crate) fn answer(&self, index: RequestIndex, mut request: Request) -> Option<(Response, bool)> {
        let state = &mut *self.state.lock();
        let player = state.player.as_mut()?;
        let response = player.answer(&mut request);
        state.traffic.requests[index.0] = request;
        Some((response, player.will_refuse()))
    }

    /// The steps that follow the upgrade of this request.
    pub(crate) fn frame_steps(&self, index: RequestIndex) -> Vec<FrameStep> {
        let state = self.state.lock();
        let exchange = state.traffic.requests.get(index.0).and_then(|own| own.exchange);
        state
            .player
            .as_ref()
            .zip(exchange)
            .map(|(player, own)| player.frame_steps(own).to_vec())
            .unwrap_or_default()
    }

    /// Records what the client has sent on a WebSocket.
    pub(crate) fn receive(&self, index: RequestIndex, received: Received) {
        let mut state = self.state.lock();
        match (state.traffic.requests.get_mut(index.0).and_then(|own| own.websocket.as_mut()), received) {
            (Some(seen), Received::Frame(frame)) => seen.frames.push(frame),
            (Some(seen), Received::Pong(payload)) => seen.pongs.push(payload),
            (Some(seen), Received::Closed(how)) => seen.closed = Some(how),
            (Some(seen), Received::Broken(why)) => seen.broken = Some(why),
            (None, Received::Frame(_)) => {
                _ = self.note_late(&mut state, "a frame on a WebSocket".to_owned(), None)
            }
            (None, _) => {}
        }
    }

    /// Notes that nothing more will happen to this request.
    pub(crate) fn close(&self, index: RequestIndex, disconnected: bool) {
        let mut state = self.state.lock();
        let now = self.timeline.now_us();
        state.replied_us = now;
        if let Some(request) = state.traffic.requests.get_mut(index.0) {
            (request.replied_us, request.disconnected) = (Some(now), disconnected);
        }
        state.in_flight -= 1;
        self.quiet.notify_all();
    }

    fn note_late(&self, state: &mut State, what: String, stack: Option<String>) -> bool {
        state.late += 1;
        let noted = state.late <= LATE_REQUESTS;
        if noted {
            LATE.lock().push(Late { id: self.id, what, stack });
        }
        noted
    }
}

/// Takes what the runs that `wanted` picks have done since they ended.
pub fn take_late(wanted: impl Fn(u64) -> bool) -> Vec<Late> {
    LATE.lock().extract_if(.., |late| wanted(late.id)).collect()
}

/// Whether settling may end: no fresh connection is still about to send its first request.
pub fn is_settled() -> bool {
    !Port::any_awaiting_request(SILENT_CONNECTION)
}
