//! The order of trials: single changes, the likeliest first and the seeds in turn, and then combinations.

use super::change::{Change, Edit, Family};
use super::seed::Seed;
use super::trial::Trial;
use super::{faults, inputs, replies};
use sdk_parity_core::compare::finding::Rank;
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

pub struct Plan {
    pub singles: VecDeque<Trial>,
    random: fastrand::Rng,
    /// By seed, the changes that showed nothing alone, and so can show something together.
    harmless: Vec<Vec<Trial>>,
    combined: HashSet<(usize, Vec<usize>)>,
}

impl Plan {
    pub fn new(seeds: &[Seed], only_faults: bool, seed: u64) -> Plan {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut keyed, mut met) = (Vec::new(), HashSet::new());
        for (index, seed) in seeds.iter().enumerate() {
            let operation = seed.operation;
            let changes = match only_faults {
                true => faults::changes(operation),
                false => [inputs::changes(operation, seed.bounds), replies::changes(operation)].concat(),
            };
            let mut own: Vec<_> = changes.into_iter().enumerate().collect();
            random.shuffle(&mut own);
            let mut turns = HashMap::<u8, usize>::new();
            for (order, change) in own {
                // What another seed of this handler has tried can wait.
                let is_new = met.insert((operation.callee.to_string(), change.words(operation)));
                let tier = change.tier + u8::from(!is_new);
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
        Plan {
            singles: singles.into(),
            random,
            harmless: vec![Vec::new(); seeds.len()],
            combined: HashSet::new(),
        }
    }

    pub fn note_harmless(&mut self, trial: &Trial) {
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
        (0..FAILED_DRAWS).find_map(|_| self.draw())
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
