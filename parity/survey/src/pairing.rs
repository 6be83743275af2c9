//! Finds each method's twins in the other halves: by name, and then by the request that it sends.

use crate::Context;
use crate::examine::{Twins, first_call};
use crate::layout::layouts;
use crate::names::{folded, is_raw_request, last_step, likeness, mirrored, words};
use crate::trial::{Trial, endpoint};
use indexmap::IndexMap;
use sdk_parity_core::text::{fold, suggest};
use sdk_parity_surface::{Method, Surface};
use std::collections::{BTreeSet, HashSet};

/// More methods than this on one endpoint mean that the request does not say which is called.
const CROWD: usize = 6;
/// By how much the best candidate must be more alike than the next.
const LEAD: f64 = 0.08;

/// A method that has no twin yet.
pub struct Single<'a> {
    pub side: usize,
    pub method: &'a Method,
    /// Its call, or why none could be made.
    pub trial: Result<Trial<'a>, String>,
}

pub struct Paired<'a> {
    /// Each is in two halves or more.
    pub twins: Vec<Twins<'a>>,
    pub singles: Vec<Single<'a>>,
    /// By half and call, each with what it is.
    pub left_out: Vec<(usize, String, String)>,
}

/// Each of `pins` has a call for every half.
pub fn pair<'a>(
    context: &mut Context<'a>,
    pins: &[Vec<String>],
    only: &dyn Fn(&str) -> bool,
) -> Result<Paired<'a>, String> {
    let surfaces = context.surfaces;
    let mut rows: Vec<Twins> =
        pins.iter().map(|own| pinned(surfaces, &context.labels, own)).collect::<Result<_, _>>()?;
    let mut left_out = Vec::new();
    let (mut by_name, repeated) = (IndexMap::<(String, usize), Vec<Twins>>::new(), repeated_names(surfaces));
    for (side, surface) in surfaces.iter().enumerate() {
        let is_pinned =
            |own: &Method| rows.iter().any(|row| row[side].is_some_and(|pin| pin.call == own.call));
        for method in surface.methods.iter().filter(|own| !is_pinned(own)) {
            if sends_any_request(surface, method) {
                left_out.push((
                    side,
                    method.call.clone(),
                    "it sends any request that its caller spells out".to_owned(),
                ));
                continue;
            }
            let name = folded(&method.call);
            let inputs = if repeated.contains(&name) { method.on_the_way.len() } else { 0 };
            let named = by_name.entry((name, inputs)).or_default();
            let free = named.iter().position(|own| own[side].is_none()).unwrap_or_else(|| {
                named.push(vec![None; surfaces.len()]);
                named.len() - 1
            });
            named[free][side] = Some(method);
        }
    }
    rows.extend(by_name.into_values().flatten());
    let paths = Vec::from_iter(
        surfaces
            .iter()
            .map(|own| HashSet::<String>::from_iter(own.methods.iter().map(|own| folded(&own.call)))),
    );
    rows.retain(|row| {
        let (side, method) = first(row);
        let is_mirror = size(row) == 1 && mirrored(&method.call).iter().any(|own| paths[side].contains(own));
        left_out.extend(is_mirror.then(|| {
            (side, method.call.clone(), "a raw, streaming or async form of another method".to_owned())
        }));
        !is_mirror
    });

    let total = rows.iter().filter(|own| size(own) < surfaces.len()).count();
    let (mut twins, mut open) = (Vec::new(), Vec::new());
    for row in rows {
        if size(&row) == surfaces.len() {
            twins.push(row);
            continue;
        }
        context.halves.progress("pairing", open.len(), total);
        let side = first(&row).0;
        let alone = Vec::from_iter(row.iter().enumerate().map(|(at, own)| own.filter(|_| at == side)));
        open.push(Open::new(row, first_call(context, &alone).map(|(trial, _)| trial), surfaces));
    }
    join(&mut open, surfaces.len());
    open.retain(|own| size(&own.row) > 0);
    let mut singles = Vec::new();
    for Open { row, trial, .. } in open {
        let (side, method) = first(&row);
        if size(&row) > 1 { twins.push(row) } else { singles.push(Single { side, method, trial }) }
    }
    twins.retain(|row| row.iter().flatten().any(|own| only(&own.call)));
    Ok(Paired { twins, singles, left_out })
}

/// Those of methods that only the inputs on their way tell apart, as `keys().get` and `keys(id).get`.
fn repeated_names(surfaces: &[Surface]) -> HashSet<String> {
    let of_half = |surface: &'_ Surface| {
        let mut first = IndexMap::new();
        let all = surface.methods.iter().map(|own| (folded(&own.call), own.on_the_way.len()));
        let repeated = all.filter(|(name, inputs)| first.entry(name.clone()).or_insert(*inputs) != inputs);
        Vec::from_iter(repeated.map(|(name, _)| name))
    };
    surfaces.iter().flat_map(of_half).collect()
}

fn pinned<'a>(surfaces: &'a [Surface], labels: &[String], calls: &[String]) -> Result<Twins<'a>, String> {
    if calls.len() != surfaces.len() {
        return Err(format!(
            "--pair {}: it needs one call for each of {}",
            calls.join("="),
            labels.join(", ")
        ));
    }
    let find = |((surface, label), call): ((&'a Surface, &String), &String)| {
        surface.method(call).map(Some).ok_or_else(|| {
            let help = suggest(call, surface.methods.iter().map(|own| own.call.as_str())).unwrap_or_default();
            format!("--pair {}: {label} has no method `{call}`; {help}", calls.join("="))
        })
    };
    surfaces.iter().zip(labels).zip(calls).map(find).collect()
}

fn sends_any_request(surface: &Surface, method: &Method) -> bool {
    let could_be = is_raw_request(&method.call, "path");
    could_be && names(surface, method, true).iter().any(|own| is_raw_request(&method.call, own))
}

fn names(surface: &Surface, method: &Method, only_required: bool) -> BTreeSet<String> {
    let layout = layouts(&[Some((surface, method))]).into_iter().next();
    let parameters =
        layout.iter().flat_map(|own| &own.parameters).filter(|own| own.is_required() || !only_required);
    parameters.map(|own| fold(&own.name)).collect()
}

fn size(row: &Twins) -> usize {
    row.iter().flatten().count()
}

fn first<'a>(row: &Twins<'a>) -> (usize, &'a Method) {
    row.iter().enumerate().find_map(|(side, own)| Some((side, (*own)?))).expect("a row has a method")
}

/// A method that some half still lacks.
struct Open<'a> {
    row: Twins<'a>,
    trial: Result<Trial<'a>, String>,
    endpoint: Option<String>,
    path: String,
    words: BTreeSet<String>,
    parameters: BTreeSet<String>,
}

impl<'a> Open<'a> {
    fn new(row: Twins<'a>, trial: Result<Trial<'a>, String>, surfaces: &[Surface]) -> Open<'a> {
        let (side, method) = first(&row);
        let endpoint = trial.as_ref().ok().and_then(|own| own.request(side)).map(|own| endpoint(&own));
        Open {
            endpoint,
            path: folded(&method.call),
            words: words(&method.call),
            parameters: names(&surfaces[side], method, false),
            row,
            trial,
        }
    }

    fn likeness(&self, other: &Open) -> f64 {
        let (one, two) = (first(&self.row).1, first(&other.row).1);
        let is_current = |own: &Method| own.signatures.iter().any(|own| !own.is_deprecated);
        likeness(&self.words, &other.words)
            + likeness(&words(last_step(&one.call)), &words(last_step(&two.call)))
            + likeness(&self.parameters, &other.parameters) / 2.0
            + if is_current(one) == is_current(two) { 0.2 } else { 0.0 }
            + if self.path.split('.').next() == other.path.split('.').next() { 0.1 } else { 0.0 }
    }

    /// Whether no half has both.
    fn is_apart(&self, other: &Open) -> bool {
        self.row.iter().zip(&other.row).all(|(one, two)| one.is_none() || two.is_none())
    }

    /// The same request; or the same words in another order or under a prefix, whatever is sent.
    fn could_be(&self, other: &Open) -> bool {
        let is_under = |long: &Open, short: &Open| {
            short.path.contains('.')
                && long.path.strip_suffix(&short.path).is_some_and(|own| own.ends_with('.'))
        };
        self.is_apart(other)
            && ((self.endpoint.is_some() && self.endpoint == other.endpoint)
                || self.words == other.words
                || ((self.endpoint.is_none() || other.endpoint.is_none())
                    && (is_under(self, other) || is_under(other, self))))
    }
}

/// Joins those that are each other's clear first choice, until there are no more.
fn join(open: &mut [Open], sides: usize) {
    let scored = |own: &Open| {
        let candidates = open.iter().enumerate().filter(|(_, other)| own.could_be(other));
        let score =
            |other: &Open| own.likeness(other) + if own.endpoint == other.endpoint { 3.0 } else { 0.0 };
        let mut scored = Vec::from_iter(candidates.map(|(at, other)| (score(other), at)));
        scored.sort_by(|one, other| other.0.total_cmp(&one.0));
        scored
    };
    let candidates = Vec::from_iter(open.iter().map(scored));
    let choice = |open: &[Open], of: usize, side: usize| {
        let is_free =
            |(_, at): &&(f64, usize)| open[*at].row[side].is_some() && open[of].is_apart(&open[*at]);
        let free = Vec::from_iter(candidates[of].iter().filter(is_free));
        let &&(best, at) = free.first()?;
        let is_clear = free.get(1).is_none_or(|(next, _)| best - next >= LEAD);
        (is_clear && (free.len() < CROWD || likeness(&open[of].words, &open[at].words) > 0.7)).then_some(at)
    };
    let mut has_joined = true;
    while std::mem::take(&mut has_joined) {
        for (one, side) in (0..open.len()).flat_map(|one| (0..sides).map(move |side| (one, side))) {
            let Some(own_side) = open[one].row.iter().position(Option::is_some) else { continue };
            if let Some(other) =
                choice(open, one, side).filter(|other| choice(open, *other, own_side) == Some(one))
            {
                for side in 0..open[one].row.len() {
                    open[one].row[side] = open[other].row[side].take().or(open[one].row[side]);
                }
                has_joined = true;
            }
        }
    }
}
