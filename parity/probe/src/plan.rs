//! The order of trials: each kind of change and each field once, then the other single changes, the
//! likeliest first and the seeds in turn, and then combinations.

use super::change::{Change, Edit, Family};
use super::seed::{Obstacle, Seed};
use super::trial::Trial;
use super::{calls, config, faults, inputs, replies};
use indexmap::IndexMap;
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::json::pointer::covers;
use std::collections::{HashMap, HashSet, VecDeque};

/// Far from UTC on either side, by odd amounts; and locales with their own digits and letter case.
const ENVIRONMENTS: [[(&str, &str); 2]; 2] = [
    [("TZ", "Pacific/Chatham"), ("LC_ALL", "tr_TR.UTF-8")],
    [("TZ", "America/St_Johns"), ("LC_ALL", "de_DE.UTF-8")],
];
/// Changes that are tried again in each environment.
const TRIALS_PER_ENVIRONMENT: usize = 120;
/// So many draws in a row that give nothing new mean that the combinations have run out.
const FAILED_DRAWS: usize = 200;
/// What a client does with an error, a header or a base URL is mostly the same in all its methods.
const SEEDS_FOR_A_CLIENT_WIDE_CHANGE: usize = 2;

pub struct Plan {
    pub singles: VecDeque<Trial>,
    /// How many of the first singles come before any combination.
    pub foremost: usize,
    /// How many changes were left out, by what the halves lack.
    pub unsupported: IndexMap<&'static str, usize>,
    /// Changes that showed nothing alone, each with a second call.
    paired: VecDeque<Trial>,
    random: fastrand::Rng,
    /// By seed, the changes that showed nothing alone, and so can show something together.
    harmless: Vec<Vec<Trial>>,
    combined: HashSet<(usize, Vec<usize>)>,
}

impl Plan {
    pub fn new(seeds: &[Seed], halves: &[Half], only_faults: bool, seed: u64) -> Plan {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut keyed, mut unsupported) = (Vec::new(), IndexMap::new());
        let mut times_met = HashMap::<(String, String), usize>::new();
        for (index, seed) in seeds.iter().enumerate() {
            let mut own: Vec<_> = changes(seed, seeds, only_faults).into_iter().enumerate().collect();
            random.shuffle(&mut own);
            let method = seed.requests().last().map_or("", |own| &own.method);
            let mut turns = HashMap::<u8, usize>::new();
            for (order, change) in own {
                // Those to a reply's body are many, and need nothing of a half.
                if !matches!(change.edit, Edit::Field { .. } | Edit::Cut { .. } | Edit::End { .. })
                    && let Err(obstacle) = seed.call(std::slice::from_ref(&change), halves, 0)
                {
                    if let Obstacle::Needs(what) = obstacle {
                        *unsupported.entry(what).or_default() += 1;
                    }
                    continue;
                }
                // What other seeds have tried can wait.
                let is_client_wide = matches!(change.edit, Edit::Before { .. } | Edit::Config { .. });
                let (scope, enough) = match is_client_wide {
                    true => (method.to_owned(), SEEDS_FOR_A_CLIENT_WIDE_CHANGE),
                    false => (seed.operation.callee.to_string(), 1),
                };
                let met = times_met.entry((scope, change.words(seed.operation))).or_default();
                *met += 1;
                let tier = change.tier + u8::from(*met > enough);
                let turn = *turns.entry(tier).and_modify(|turn| *turn += 1).or_default();
                keyed.push(((tier, turn), Trial { seed: index, changes: vec![change], order }));
            }
        }
        keyed.sort_by_key(|(key, _)| *key);
        let likeliest = keyed.partition_point(|((tier, _), _)| *tier == 0);
        let mut singles: Vec<Trial> = keyed.into_iter().map(|(_, trial)| trial).collect();
        if !only_faults {
            let repeated = in_other_environments(seeds.len(), &singles);
            singles.splice(likeliest..likeliest, repeated);
        }
        let is_first = firsts(seeds, &singles);
        let foremost = likeliest + is_first[likeliest..].iter().filter(|own| **own).count();
        let mut singles = Vec::from_iter(is_first.into_iter().zip(singles));
        singles.sort_by_key(|(is_first, _)| !is_first);
        Plan {
            singles: singles.into_iter().map(|(_, trial)| trial).collect(),
            foremost,
            unsupported,
            paired: VecDeque::new(),
            random,
            harmless: vec![Vec::new(); seeds.len()],
            combined: HashSet::new(),
        }
    }

    pub fn note_harmless(&mut self, seed: &Seed, trial: &Trial) {
        if let [change] = &trial.changes[..]
            && let Some(other) = calls::companion(seed, change)
        {
            self.paired.push_back(Trial { changes: vec![change.clone(), other], ..trial.clone() });
        }
        if let [change] = &trial.changes[..]
            && matches!(change.edit, Edit::Input { .. } | Edit::Field { .. })
            && change.rank == Rank::Likely
            && change.family != Family::Long
        {
            self.harmless[trial.seed].push(trial.clone());
        }
    }

    /// Two or three changes to one seed that have not been tried together.
    pub fn combination(&mut self) -> Option<Trial> {
        self.paired.pop_front().or_else(|| (0..FAILED_DRAWS).find_map(|_| self.draw()))
    }

    fn draw(&mut self) -> Option<Trial> {
        let seed = self.random.choice(0..self.harmless.len())?;
        // Pairs of the likeliest inputs are few enough to be tried out, and the likeliest to interact.
        let is_first_tier = self.random.u8(..4) > 0;
        let fits = |change: &Change| !is_first_tier || (change.tier == 0 && change.is_to_input());
        let pool: Vec<&Trial> = self.harmless[seed].iter().filter(|own| fits(&own.changes[0])).collect();
        let size = if !is_first_tier && self.random.bool() { 3 } else { 2 };
        let mut picked: Vec<&Trial> =
            (0..size).map(|_| self.random.choice(&pool).copied()).collect::<Option<_>>()?;
        picked.sort_by_key(|own| own.order);
        let places: Vec<String> = picked.iter().map(|own| own.changes[0].place()).collect();
        let overlaps = |index: usize| {
            places[..index].iter().any(|other| covers(other, &places[index]) || covers(&places[index], other))
        };
        let orders: Vec<usize> = picked.iter().map(|own| own.order).collect();
        let order = orders.iter().sum();
        let is_new = !(1..size).any(overlaps) && self.combined.insert((seed, orders));
        is_new.then(|| Trial {
            seed,
            changes: picked.iter().map(|own| own.changes[0].clone()).collect(),
            order,
        })
    }
}

fn changes(seed: &Seed, seeds: &[Seed], only_faults: bool) -> Vec<Change> {
    if only_faults {
        return faults::changes(seed, true);
    }
    let inputs = inputs::changes(seed.operation, seed.bounds);
    [
        inputs,
        replies::changes(seed),
        faults::changes(seed, false),
        config::changes(seed),
        calls::changes(seed, seeds),
    ]
    .concat()
}

/// Picks few trials that between them have each kind of change and each field.
fn firsts(seeds: &[Seed], trials: &[Trial]) -> Vec<bool> {
    let topics = Vec::from_iter(trials.iter().map(|own| own.topics(seeds)));
    let (mut picked, mut met) = (vec![false; trials.len()], HashSet::new());
    // The likeliest change of each kind, and then of each field that is left.
    for wanted in 0..2 {
        for (own, is_picked) in topics.iter().zip(&mut picked) {
            if own.get(wanted).is_some_and(|topic| !met.contains(topic)) {
                met.extend(own);
                *is_picked = true;
            }
        }
    }
    picked
}

/// Each seed in each environment, and then the changes that a time zone or a locale could bear on.
fn in_other_environments(seeds: usize, singles: &[Trial]) -> Vec<Trial> {
    let is_local = |trial: &&Trial| {
        matches!(trial.changes[0].family, Family::Date | Family::Fraction | Family::LetterCase)
    };
    let (to_inputs, to_replies): (Vec<_>, Vec<_>) =
        singles.iter().filter(is_local).partition(|own| own.changes[0].is_to_input());
    let changed = [to_inputs, to_replies]
        .into_iter()
        .flat_map(|some| some.into_iter().take(TRIALS_PER_ENVIRONMENT / 2))
        .cloned();
    let without_variables: Vec<Trial> =
        (0..seeds).map(|seed| Trial { seed, changes: Vec::new(), order: 0 }).chain(changed).collect();
    let variable =
        |(name, value)| Change::new(Edit::Variable { name, value }, Family::Environment, Rank::Likely, 0);
    let moved = |variables: [_; 2]| {
        without_variables.iter().map(move |own| Trial {
            changes: [&variables.map(variable), &own.changes[..]].concat(),
            ..own.clone()
        })
    };
    ENVIRONMENTS.into_iter().flat_map(moved).collect()
}
