//! The halves of one command, side by side, each in a thread of its own. Every command runs them here.

use crate::{HalfSpec, Session, side_by_side};
use sdk_parity_core::compare::halves::{Batch, Call, Environment, Half, Halves, Observed};
use sdk_parity_core::fixture::{Callee, Fixtures, Operation};
use sdk_parity_core::half::{RunningHalf, judge_half};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Late, Outcome};
use sdk_parity_core::report::transcript::PASSES_KEPT;
use sdk_parity_core::report::{HalfSummary, Row, Status};
use sdk_parity_surface::Surface;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Long enough for a clock that counts whole seconds to move on.
const TICK: Duration = Duration::from_millis(1010);

/// Is told the stage of the work, how much of it is done, and how much there is.
pub type Progress = Box<dyn Fn(&'static str, usize, usize) + Send + Sync>;

pub struct Pool {
    /// A half that cannot start has a session too, in which every operation crashes.
    pub sessions: Vec<Session>,
    halves: Vec<Half>,
    /// More processes of the same halves, by their environment variables. Each has as many.
    copies: HashMap<Environment, Vec<Session>>,
    /// How many processes of each half may run at once.
    jobs: usize,
    /// By half, once it has been read.
    surfaces: HashMap<usize, Surface>,
    settle_ms: u64,
    progress: Arc<Progress>,
    keeps_transcripts: bool,
}

impl Pool {
    pub fn start(specs: &[HalfSpec], settle_ms: u64, progress: Progress) -> Pool {
        let mut sessions = side_by_side(specs, |spec| Session::start(spec.clone(), settle_ms));
        // Two versions of one SDK have one name, and a report must tell them apart.
        let mut seen = HashMap::<String, usize>::new();
        for session in &mut sessions {
            if let number @ 2.. = *seen.entry(session.label.clone()).and_modify(|own| *own += 1).or_insert(1)
            {
                session.label = format!("{}#{number}", session.label);
            }
        }
        let half =
            |session: &Session| Half { label: session.label.clone(), profile: session.profile.clone() };
        Pool {
            halves: sessions.iter().map(half).collect(),
            sessions,
            copies: HashMap::new(),
            jobs: 1,
            surfaces: HashMap::new(),
            settle_ms,
            progress: Arc::new(progress),
            keeps_transcripts: false,
        }
    }

    /// Says whether the report is to show each run in full.
    pub fn keeping_transcripts(mut self, keeps: bool) -> Pool {
        self.keeps_transcripts = keeps;
        self.sessions.iter_mut().for_each(|own| own.keeps_transcripts = keeps);
        self
    }

    pub fn with_jobs(mut self, jobs: usize) -> Pool {
        self.jobs = jobs.max(1);
        self
    }

    /// `count` processes of each half, with the half's number. They are started when first needed.
    fn processes(
        &mut self,
        environment: &[(&'static str, &'static str)],
        count: usize,
    ) -> Vec<(usize, &mut Session)> {
        let (halves, is_usual) = (self.sessions.len(), environment.is_empty());
        let wanted = halves * (count - usize::from(is_usual));
        let copies = self.copies.entry(environment.to_vec()).or_default();
        let start = |original: &Session| {
            let mut spec = original.spec.clone();
            spec.env
                .extend(environment.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
            (spec, original.label.clone())
        };
        let lacking = self.sessions.iter().cycle().take(wanted.saturating_sub(copies.len())).map(start);
        let (settle_ms, keeps_transcripts) = (self.settle_ms, self.keeps_transcripts);
        copies.extend(side_by_side(lacking, |(spec, label)| {
            let mut session = Session::start(spec, settle_ms);
            (session.label, session.keeps_transcripts) = (label, keeps_transcripts);
            session
        }));
        let all = self.sessions.iter_mut().filter(|_| is_usual).chain(copies.iter_mut().take(wanted));
        (0..halves).cycle().zip(all).collect()
    }

    pub fn summaries(&self) -> Vec<HalfSummary> {
        let summary = |own: &Session| {
            let all = || self.copies.values().flatten().chain([own]).filter(|other| other.label == own.label);
            let guarded = all().any(|each| each.profile.guarded) && all().all(|each| !each.has_missed_proxy);
            HalfSummary { guarded, ..own.profile.summary(&own.label) }
        };
        self.sessions.iter().map(summary).collect()
    }

    /// Gives each process of each half to `work`, with its share of these operations.
    pub fn each_half<T: Send>(
        &mut self,
        selected: &[usize],
        work: impl Fn(&mut Session, &mut dyn Iterator<Item = usize>) -> Vec<T> + Sync,
    ) -> Vec<T> {
        let (done, total) = (AtomicUsize::new(0), selected.len() * self.sessions.len());
        let progress = Arc::clone(&self.progress);
        let tick = |_: &usize| progress("", done.fetch_add(1, Ordering::Relaxed), total);
        let next: Vec<AtomicUsize> = self.sessions.iter().map(|_| AtomicUsize::new(0)).collect();
        let processes = self.processes(&[], self.jobs.min(selected.len()).max(1));
        let by_process = side_by_side(processes, |(side, own)| {
            let take = || selected.get(next[side].fetch_add(1, Ordering::Relaxed)).copied();
            work(own, &mut std::iter::from_fn(take).inspect(tick))
        });
        by_process.into_iter().flatten().collect()
    }

    /// Runs and judges these operations in every half. `rerun` is the command line for one that did not pass.
    pub fn judge(
        &mut self,
        fixtures: &Fixtures,
        selected: &[usize],
        repeat: u64,
        rerun: impl Fn(&HalfSpec, &str) -> String + Sync,
    ) -> Vec<Row> {
        let mut rows = self.each_half(selected, |session, selected| {
            let mut rows = judge_half(fixtures, selected, session, repeat);
            for row in &mut rows {
                row.half.clone_from(&session.label);
                row.rerun = row.can_be_rerun().then(|| rerun(&session.spec, &row.operation));
            }
            rows
        });
        // Each process of a half says the same of it, and keeps the transcripts of its own first operations.
        let mut said = HashSet::new();
        rows.retain(|row| row.index.is_some() || said.insert(format!("{row:?}")));
        let last_kept = selected.get(PASSES_KEPT - 1).copied();
        let later = rows
            .iter_mut()
            .filter(|row| row.status == Status::Pass && last_kept.is_some() && row.index > last_kept);
        later.for_each(|row| row.transcript = None);
        rows
    }
}

impl Halves for Pool {
    fn halves(&self) -> &[Half] {
        &self.halves
    }

    fn observe(&mut self, calls: &[Call], batch: Batch) -> Vec<Observed> {
        let may_spread = batch.may_spread && batch.environment.is_empty() && calls.len() >= self.jobs;
        let next: Vec<AtomicUsize> = self.sessions.iter().map(|_| AtomicUsize::new(0)).collect();
        let end = AtomicUsize::new(calls.len());
        let processes = self.processes(batch.environment, if may_spread { self.jobs } else { 1 });
        let by_process = side_by_side(processes, |(side, session)| {
            let mut own = Vec::new();
            loop {
                let index = next[side].fetch_add(1, Ordering::Relaxed);
                if batch.until.is_some_and(|until| Instant::now() >= until) {
                    end.fetch_min(index, Ordering::Relaxed);
                }
                if index >= end.load(Ordering::Relaxed) {
                    break own;
                }
                if calls[index].sides.contains(&side) {
                    let observation = session.observe(&calls[index].operation).1;
                    if batch.ends_at_hang && matches!(observation.outcome, Outcome::Timeout { .. }) {
                        end.fetch_min(index + 1, Ordering::Relaxed);
                    }
                    own.push((index, side, observation));
                }
            }
        });
        let mut observed = vec![Observed::new(); end.into_inner()];
        for (index, side, observation) in by_process.into_iter().flatten() {
            observed
                .get_mut(index)
                .into_iter()
                .zip([(side, observation)])
                .for_each(|(all, own)| all.push(own));
        }
        observed.iter_mut().for_each(|all| all.sort_by_key(|(side, _)| *side));
        observed
    }

    fn restart(&mut self, waits: bool) -> Vec<(usize, String, Late)> {
        let ready = Instant::now() + if waits { TICK } else { Duration::ZERO };
        let late = side_by_side(self.sessions.iter_mut().enumerate(), |(side, session)| {
            let late = session.finish().into_iter();
            let late: Vec<_> = late
                .map(|late| (side, session.operation_of(late.id).cloned().unwrap_or_default(), late))
                .collect();
            // A half that could not start is not tried again.
            if session.failure().is_none() {
                *session = Session::start(session.spec.clone(), self.settle_ms);
            }
            late
        });
        std::thread::sleep(ready.saturating_duration_since(Instant::now()));
        late.into_iter().flatten().collect()
    }

    fn input_types(&mut self, operation: &Operation) -> Option<Json> {
        self.sessions.iter_mut().enumerate().find_map(|(side, session)| {
            let Ok(Callee::Method(paths)) = session.profile.resolve(&operation.callee) else { return None };
            let surface = self
                .surfaces
                .entry(side)
                .or_insert_with(|| session.surface(&operation.config).unwrap_or_default());
            surface.input_schema(&paths[0], &operation.input)
        })
    }

    fn keeps_transcripts(&self) -> bool {
        self.keeps_transcripts
    }

    fn progress(&mut self, stage: &'static str, done: usize, total: usize) {
        (self.progress)(stage, done, total);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        side_by_side(self.sessions.iter_mut().chain(self.copies.values_mut().flatten()), Session::finish);
    }
}
