//! The project's halves, side by side, each in a thread of its own.

use crate::half::{Session, side_by_side};
use crate::project::Project;
use crate::{Unusable, output};
use indicatif::ProgressBar;
use sdk_parity_core::observation::{Late, Observation, Outcome};
use sdk_parity_explore::halves::{Batch, Call, Environment, Half, Halves, Observed};
use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// Long enough for a clock that counts whole seconds to move on.
const TICK: Duration = Duration::from_millis(1010);

pub struct Team<'a> {
    project: &'a Project,
    halves: Vec<Half>,
    members: Vec<Member>,
    /// The same halves, started under other environments.
    abroad: HashMap<Environment, Vec<Member>>,
    bar: ProgressBar,
}

struct Member {
    session: Session,
    /// The operation of each run, for what it does late.
    names: HashMap<u64, String>,
}

impl<'a> Team<'a> {
    pub fn launch(project: &'a Project) -> Result<Team<'a>, Unusable> {
        let sessions = project.launch()?;
        let half =
            |session: &Session| Half { label: session.label.clone(), profile: session.profile.clone() };
        let halves = sessions.iter().map(half).collect();
        let members = sessions.into_iter().map(Member::new).collect();
        Ok(Team { project, halves, members, abroad: HashMap::new(), bar: output::progress(0) })
    }

    /// For a command that compares: one half alone would agree with itself.
    pub fn launch_two_or_more(project: &'a Project) -> Result<Team<'a>, Unusable> {
        if project.halves.len() == 1 {
            let help = "name another with `--half`; it may be another version of the same SDK";
            return Err(
                Unusable::new("there is only one half, and so nothing to compare it with").help(Some(help))
            );
        }
        Team::launch(project)
    }

    fn start(project: &Project, environment: &[(&str, &str)]) -> Vec<Member> {
        side_by_side(project.halves.clone(), |mut spec| {
            spec.env
                .extend(environment.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())));
            Member::new(Session::start(spec, project.fixtures.settle_ms))
        })
    }
}

impl Member {
    fn new(session: Session) -> Member {
        Member { session, names: HashMap::new() }
    }

    fn observe(&mut self, call: &Call) -> Observation {
        if self.session.failure().is_none()
            && !self.session.profile.handlers.contains(&call.operation.handler)
        {
            return Observation::without_traffic(Outcome::MissingHandler);
        }
        let (id, observation) = self.session.observe(&call.operation);
        self.names.insert(id, call.operation.name.clone());
        observation
    }
}

impl Halves for Team<'_> {
    fn halves(&self) -> &[Half] {
        &self.halves
    }

    fn observe(&mut self, calls: &[Call], batch: Batch) -> Vec<Observed> {
        let members = match batch.environment {
            [] => &mut self.members,
            other => self.abroad.entry(other.to_vec()).or_insert_with(|| Team::start(self.project, other)),
        };
        let end = AtomicUsize::new(calls.len());
        let by_half = side_by_side(members.iter_mut().enumerate(), |(side, member)| {
            let mut own = Vec::new();
            for (index, call) in calls.iter().enumerate() {
                if batch.until.is_some_and(|until| Instant::now() >= until) {
                    end.fetch_min(index, Ordering::Relaxed);
                }
                if index >= end.load(Ordering::Relaxed) {
                    break;
                }
                let observation = call.sides.contains(&side).then(|| member.observe(call));
                if batch.ends_at_hang
                    && observation.iter().any(|own| matches!(own.outcome, Outcome::Timeout { .. }))
                {
                    end.fetch_min(index + 1, Ordering::Relaxed);
                }
                own.push(observation);
            }
            own
        });
        let mut observed = vec![Observed::new(); end.into_inner()];
        for (side, own) in by_half.into_iter().enumerate() {
            observed.iter_mut().zip(own).for_each(|(all, own)| all.extend(own.map(|own| (side, own))));
        }
        observed
    }

    fn restart(&mut self) -> Vec<(usize, String, Late)> {
        let ready = Instant::now() + TICK;
        let late = side_by_side(self.members.iter_mut().enumerate(), |(side, member)| {
            let named = |late: Late| (side, member.names.get(&late.id).cloned().unwrap_or_default(), late);
            let late: Vec<_> = member.session.finish().into_iter().map(named).collect();
            // A half that could not start is not tried again.
            if member.session.failure().is_none() {
                *member =
                    Member::new(Session::start(member.session.spec.clone(), self.project.fixtures.settle_ms));
            }
            late
        });
        std::thread::sleep(ready.saturating_duration_since(Instant::now()));
        late.into_iter().flatten().collect()
    }

    fn progress(&mut self, stage: &'static str, done: usize, total: usize) {
        self.bar.set_length(total as u64);
        self.bar.set_position(done as u64);
        self.bar.set_message(stage);
    }
}

impl Drop for Team<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        let members = self.members.iter_mut().chain(self.abroad.values_mut().flatten());
        side_by_side(members, |member| member.session.finish());
    }
}
