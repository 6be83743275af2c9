//! Finds a call of a method that every half sends.

use super::{Twins, ordinary};
use crate::Context;
use crate::layout::{Parameter, layouts};
use crate::names::is_transport_option;
use crate::trial::{Given, Run, Trial};
use crate::values::Style;

const MOST_LAYOUTS: usize = 3;

/// The first call that every half sends, or else the first that was tried, and its other parameters.
pub fn first_call<'a>(
    context: &mut Context<'a>,
    twins: &Twins<'a>,
) -> Result<(Trial<'a>, Vec<Parameter<'a>>), String> {
    let surfaces = context.surfaces;
    let methods = Vec::from_iter(twins.iter().zip(surfaces).map(|(own, surface)| Some((surface, (*own)?))));
    let mut unsent = Err("no value fits its required parameters in every half".to_owned());
    for layout in layouts(&methods).into_iter().take(MOST_LAYOUTS) {
        let halves = twins.iter().flatten().count();
        let shared = |own: &Parameter| own.sides().len() == halves && !is_transport_option(&own.name);
        let optional =
            Vec::from_iter(layout.parameters.iter().filter(|own| !own.is_required() && shared(own)));
        // Some SDKs check their values, and some need one of their optional parameters.
        let attempts =
            [(Style::Least, 0), (Style::Careful, 0), (Style::Least, 1), (Style::Full, optional.len())];
        for (style, more) in attempts.into_iter().filter(|(_, more)| *more <= optional.len()) {
            let is_given = |own: &Parameter| {
                own.is_required() || optional[..more].iter().any(|other| std::ptr::eq(*other, own))
            };
            let (mut given, mut rest) = (Vec::new(), Vec::new());
            for own in &layout.parameters {
                match ordinary(own, given.len(), style).filter(|_| is_given(own)) {
                    Some(made) => given.push(made),
                    None => rest.push(own.clone()),
                }
            }
            if rest.iter().any(Parameter::is_required) {
                break;
            }
            let trial = context.call(twins, given, None);
            if trial.is_sent_by_all() {
                return Ok((trial, rest));
            }
            let is_hopeless = trial.runs.iter().all(|own| own.first().is_some() || !own.has_failed());
            unsent = unsent.or(Ok::<_, String>((trial, rest)));
            if is_hopeless {
                return unsent;
            }
        }
    }
    unsent
}

pub(super) fn obstacle(context: &Context, first: &Trial) -> Option<String> {
    if let Some(silent) = first.runs.iter().find(|own| own.first().is_none()) {
        let is_local = first
            .runs
            .iter()
            .all(|own| own.first().is_none() && !own.is_refusal() && own.view.failure.is_none());
        let why = || format!("{} {}", context.labels[silent.side], silent.why_nothing_was_sent());
        return Some(if is_local { "it sends no request in any half".to_owned() } else { why() });
    }
    let wrong_signature = |run: &Run| run.first()?.signature.as_ref()?.secret.clone().err();
    if let Some(all) = first.runs.iter().map(wrong_signature).collect::<Option<Vec<String>>>() {
        return all.first().map(|why| format!("no half's signature verifies: {why}"));
    }
    let mut texts = first
        .given
        .iter()
        .filter(|own| own.value.as_str().is_some() && own.parameter.is_required())
        .peekable();
    let is_unseen = texts.peek().is_some()
        && first.given.iter().all(|own| first.runs.iter().all(|run| own.places_in(run).is_empty()));
    is_unseen.then(|| "its inputs are in no request, so it needs a real reply first".to_owned())
}

/// Parameters that were joined by their order alone are joined anew by where each half sends them.
pub(super) fn in_wire_order<'a>(context: &mut Context<'a>, twins: &Twins<'a>, first: Trial<'a>) -> Trial<'a> {
    let (mut given, mut is_changed) = (first.given.clone(), false);
    let places = |own: &Given, run: &Run| Some(own.places_of_value(run)).filter(|own| !own.is_empty());
    for run in first.runs.iter().skip(1) {
        let by_order = || first.given.iter().enumerate().filter(|(_, own)| own.parameter.is_by_order);
        let twin = |own: &Given| {
            by_order().find(|(_, other)| {
                places(other, run).is_some() && places(other, run) == places(own, &first.runs[0])
            })
        };
        let Some(moves) = by_order().map(|(at, own)| Some((at, twin(own)?))).collect::<Option<Vec<_>>>()
        else {
            continue;
        };
        for (at, (from, twin)) in moves {
            given[at].parameter.places[run.side] = twin.parameter.places[run.side].clone();
            is_changed |= at != from;
        }
    }
    if is_changed { context.call(twins, given, None) } else { first }
}
