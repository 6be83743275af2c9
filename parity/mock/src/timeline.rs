//! The time of one run. Virtual time stands still until the half, whose SDK is waiting, asks for a jump.

use parking_lot::Mutex;
use serde::Serialize;
use std::future::poll_fn;
use std::pin::pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};
use tokio::sync::watch;

/// A client that waits where no hook sees it never asks for a jump. It gets its reply this much late.
pub(crate) const UNSEEN_WAIT: Duration = Duration::from_secs(1);

/// How often any connection has been woken. While it stays the same, the loopback has done nothing.
static WAKEUPS: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Timeline {
    started: Instant,
    /// Microseconds since the start; none in real time.
    virtual_us: Option<watch::Sender<u64>>,
    /// When each reply that is scripted to wait goes on.
    delayed: Mutex<Vec<u64>>,
    /// When the step under way is to be interrupted.
    interrupt_at: Mutex<Option<u64>>,
    /// Waits of the loopback's own, in real time, during which virtual time must not move.
    busy: AtomicUsize,
    /// Has a receiver for each reply that goes on once the SDK has read what it has been sent so far.
    idle: LazyLock<watch::Sender<()>>,
    /// Both are made on first use, since they are large and an ended run is kept.
    pub hold: LazyLock<watch::Sender<Hold>>,
}

/// How far the interruption of a step has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    Open,
    /// Its moment has come, and the half will hear of it once its SDK is waiting.
    Due,
    /// The client has this long to hang up, before its reply goes on.
    Cancelled(Duration),
    Crashed,
}

/// The answer to a half that would like time to pass.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Jump {
    /// To be shown with the next request, if the SDK is still waiting then. None while the loopback is busy.
    pub wakeups: Option<u64>,
    pub now_us: u64,
    /// Whether the step must be interrupted now.
    pub interrupts: bool,
}

struct Undo<F: FnMut()>(F);

impl<F: FnMut()> Drop for Undo<F> {
    fn drop(&mut self) {
        self.0()
    }
}

/// Counts each time that a connection is woken.
pub(crate) async fn counting_wakeups(work: impl Future<Output = ()>) {
    let mut work = pin!(work);
    poll_fn(|context| {
        WAKEUPS.fetch_add(1, SeqCst);
        work.as_mut().poll(context)
    })
    .await
}

impl Timeline {
    pub fn new(is_virtual: bool) -> Timeline {
        Timeline {
            started: Instant::now(),
            virtual_us: is_virtual.then(|| watch::Sender::new(0)),
            delayed: Mutex::default(),
            interrupt_at: Mutex::default(),
            busy: AtomicUsize::new(0),
            idle: LazyLock::new(|| watch::Sender::new(())),
            hold: LazyLock::new(|| watch::Sender::new(Hold::Open)),
        }
    }

    pub fn is_virtual(&self) -> bool {
        self.virtual_us.is_some()
    }

    pub fn has_crashed(&self) -> bool {
        LazyLock::get(&self.hold).is_some_and(|hold| *hold.borrow() == Hold::Crashed)
    }

    pub fn now_us(&self) -> u64 {
        self.virtual_us
            .as_ref()
            .map_or_else(|| self.started.elapsed().as_micros() as u64, |now| *now.borrow())
    }

    pub fn begin_step(&self, interrupt_ms: Option<u64>) {
        *self.interrupt_at.lock() = interrupt_ms.map(|time| self.now_us() + time * 1000);
        self.hold.send_replace(Hold::Open);
    }

    pub fn is_interruption_due(&self) -> bool {
        match *self.hold.borrow() {
            Hold::Open => self.interrupt_at.lock().is_some_and(|at| at <= self.now_us()),
            hold => hold == Hold::Due,
        }
    }

    /// A wait that the script asks for.
    pub async fn sleep(&self, time: Duration) {
        let Some(now) = &self.virtual_us else { return tokio::time::sleep(time).await };
        let due = self.now_us() + time.as_micros() as u64;
        self.delayed.lock().push(due);
        let _remove = Undo(|| {
            let mut delayed = self.delayed.lock();
            _ = delayed.iter().position(|own| *own == due).map(|index| delayed.swap_remove(index));
        });
        _ = tokio::time::timeout(time + UNSEEN_WAIT, now.subscribe().wait_for(|now| *now >= due)).await;
        self.move_to(due);
    }

    /// Waits until the SDK is waiting too.
    pub async fn sdk_is_waiting(&self) {
        _ = self.idle.subscribe().changed().await;
    }

    /// Keeps virtual time still until the result is dropped.
    pub fn work(&self) -> impl Sized + use<'_> {
        self.busy.fetch_add(1, SeqCst);
        Undo(|| _ = self.busy.fetch_sub(1, SeqCst))
    }

    /// Moves on to `until_us`, or to the first thing that is due before it, if no connection was woken since
    /// the answer that held `wakeups`. The half has made sure in between that its SDK had nothing to read.
    pub fn jump(&self, wakeups: Option<u64>, until_us: Option<u64>) -> Jump {
        let wakeups_now = (crate::catch_up() && self.busy.load(SeqCst) == 0).then(|| WAKEUPS.load(SeqCst));
        let mut interrupts = false;
        let is_idle = wakeups_now.is_some() && wakeups_now == wakeups;
        // With no receiver, nothing is sent.
        if is_idle && self.idle.send(()).is_err() {
            interrupts = *self.hold.borrow() == Hold::Due;
            let mut interrupt_at = self.interrupt_at.lock();
            let next = self.delayed.lock().iter().copied().chain(*interrupt_at).chain(until_us).min();
            if let Some(next) = next.filter(|_| !interrupts) {
                self.move_to(next);
                interrupts = interrupt_at.take_if(|interrupt_at| *interrupt_at <= next).is_some();
            }
        }
        Jump { wakeups: wakeups_now, now_us: self.now_us(), interrupts }
    }

    fn move_to(&self, time: u64) {
        if let Some(now) = &self.virtual_us {
            now.send_if_modified(|now| std::mem::replace(now, time.max(*now)) < time);
        }
    }
}
