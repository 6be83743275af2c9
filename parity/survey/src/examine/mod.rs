//! Calls one method in every half: with its required parameters, with the optional ones, and with edge values.

mod first;
mod optional;
mod replies;
mod required;
mod vary;

pub use first::first_call;

use crate::causes::{Occurrence, body_formats, is_about};
use crate::edges::Edge;
use crate::layout::Parameter;
use crate::trial::{Given, Run, Trial};
use crate::unasked::is_new_client;
use crate::values::Style;
use crate::{Context, requests};
use first::{in_wire_order, obstacle};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::variation::Variations;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_surface::Method;
use serde::Serialize;
use std::rc::Rc;

/// Only the first call of a method may have to load much.
const LATER_TIMEOUT_MS: u64 = 3000;

/// A method in each half that has it.
pub type Twins<'a> = Vec<Option<&'a Method>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Use {
    Sent,
    Ignored,
    Absent,
}

#[derive(Default)]
pub struct Examined<'a> {
    /// The call with the required parameters, whether or not it was sent.
    pub first: Option<Rc<Trial<'a>>>,
    /// Why nothing could be compared.
    pub obstacle: Option<String>,
    pub occurrences: Vec<Occurrence<'a>>,
    pub spellings: Vec<(Difference, Rc<Trial<'a>>)>,
    /// Those that the halves treat differently.
    pub parameters: Vec<(String, Vec<Option<Use>>)>,
    /// Each with why.
    pub uncompared: Vec<(String, String)>,
    /// A call with optional values on which the halves agree.
    pub agreed: Option<Rc<Trial<'a>>>,
    pub variations: Variations,
    /// The call with a described reply, if the halves agree on its result.
    pub with_reply: Option<Rc<Trial<'a>>>,
}

fn ordinary<'a>(parameter: &Parameter<'a>, number: usize, style: Style) -> Option<Given<'a>> {
    let made = parameter.value(number, style)?;
    Some(Given::new(parameter, made.value, made.is_guess))
}

pub fn examine<'a>(context: &mut Context<'a>, twins: &Twins<'a>) -> Examined<'a> {
    let (first, rest) = match first_call(context, twins) {
        Ok(found) => found,
        Err(why) => return Examined { obstacle: Some(why), ..Examined::default() },
    };
    let first = Rc::new(in_wire_order(context, twins, first));
    let mut found = Examined { first: Some(first.clone()), ..Examined::default() };
    if is_new_client(&first.runs[0].operation) {
        let counts = first.runs.iter().map(|own| (own.side, own.view.requests.len().into()));
        let difference = Difference::between(Subject::Count, "/requests", counts);
        found.occurrences.extend(difference.map(|own| Occurrence::new(own, &first, None, None)));
    }
    found.obstacle = obstacle(context, &first);
    if found.obstacle.is_some() {
        return found;
    }
    let mut examination = Examination { context, twins, first, before: Vec::new(), sent: Vec::new(), found };
    if examination.required(&rest) {
        examination.optional(rest);
        examination.edges();
        examination.replies();
    }
    examination.found
}

struct Examination<'a, 'b> {
    context: &'b mut Context<'a>,
    twins: &'b Twins<'a>,
    first: Rc<Trial<'a>>,
    /// What the first call shows, which every other call shows again.
    before: Vec<Occurrence<'a>>,
    /// The ordinary values that reach the wire, with their places there.
    sent: Vec<(Given<'a>, Vec<String>)>,
    found: Examined<'a>,
}

impl<'a> Examination<'a, '_> {
    /// The first call, with these values added or in place of its own.
    fn call_with(&mut self, values: &[Given<'a>]) -> Rc<Trial<'a>> {
        let paths = |own: &Given| {
            Vec::from_iter(own.parameter.places.iter().map(|own| own.as_ref().map(|own| own.path.clone())))
        };
        let kept = self.first.given.iter().filter(|own| values.iter().all(|new| paths(new) != paths(own)));
        Rc::new(self.context.call(self.twins, kept.chain(values).cloned().collect(), Some(LATER_TIMEOUT_MS)))
    }

    /// The differences that the first call does not show.
    fn news(
        &mut self,
        trial: &Rc<Trial<'a>>,
        change: Option<&Given<'a>>,
        edge: Option<Edge>,
    ) -> Vec<Difference> {
        let compared = self.context.compare(trial);
        if change.is_some() || edge.is_none() {
            self.note_spellings(compared.spellings, trial);
        }
        let is_old = |own: &Difference| {
            let cause = std::cell::LazyCell::new(|| Occurrence::new(own.clone(), trial, None, None).cause);
            let is_same = |old: &Occurrence| {
                let is_same_place = old.difference.path == own.path;
                let senders = |of: &Difference| Vec::from_iter(of.values.iter().map(|own| own.1.is_some()));
                // A value that only some halves send, and draw anew for each call.
                let is_redrawn = || {
                    senders(own).contains(&false)
                        && senders(own) == senders(&old.difference)
                        && self.found.variations.touches(own)
                };
                (is_same_place && (own.subject != Subject::Body || is_redrawn()))
                    || (old.difference.subject == own.subject
                        && (is_same_place || !own.path.ends_with("/body"))
                        && old.cause == *cause)
            };
            self.before.iter().any(is_same) || self.found.variations.may_explain(own)
        };
        compared.differences.into_iter().filter(|own| !is_old(own)).collect()
    }

    /// Where one half's request is not what it sent in the first call.
    fn changes(&self, run: &Run) -> Vec<String> {
        let Some(first) = self.first.run_of(run.side).filter(|_| run.first().is_some()) else {
            return Vec::new();
        };
        let changes = requests::variations(&[std::slice::from_ref(first), std::slice::from_ref(run)]).0;
        let is_news = |own: &Difference| {
            let is_header = own.subject == Subject::Header;
            let is_derived = is_header
                && (own.path.ends_with("/content-type") || own.values.iter().all(|own| own.1.is_some()));
            !is_derived
                && !self.found.variations.0.iter().any(|each| each.runs.covers(own))
                && !self.context.identity.has(&own.path)
        };
        let paths = |own: Difference| match own
            .values
            .last()
            .and_then(|own| own.1.as_ref())
            .and_then(Json::as_object)
        {
            Some(new) => new.keys().map(|key| pointer::join(&own.path, key)).collect(),
            None => vec![own.path],
        };
        changes.into_iter().map(|own| own.runs).filter(is_news).flat_map(paths).collect()
    }

    fn note_use(
        &mut self,
        given: &Given<'a>,
        trial: &Trial,
        is_sent: impl Fn(&Run) -> bool,
        differences: &[Difference],
    ) {
        let sending = trial.runs.iter().filter(|own| is_sent(own)).count();
        if sending > 0 && sending < trial.runs.len() && differences.iter().any(|own| is_about(given, own)) {
            let of = |side| trial.run_of(side).map(|run| if is_sent(run) { Use::Sent } else { Use::Ignored });
            self.found
                .parameters
                .push((given.parameter.name.clone(), (0..self.twins.len()).map(of).collect()));
        } else if sending > 0
            && !differences
                .iter()
                .any(|own| is_about(given, own) && own.values.iter().any(|own| own.1.is_none()))
        {
            let places = trial.runs.iter().flat_map(|run| given.places_in(run));
            self.sent.push((given.clone(), places.collect()));
        }
    }

    fn note(
        &mut self,
        mut differences: Vec<Difference>,
        trial: &Rc<Trial<'a>>,
        change: Option<&Given<'a>>,
        edge: Option<Edge>,
    ) {
        // Another format of body has another content type.
        if differences.iter().any(|own| body_formats(own, trial).is_some()) {
            differences.retain(|own| !own.path.ends_with("/headers/content-type"));
        }
        let all = requests::with_moves_as_one(differences).into_iter();
        self.found.occurrences.extend(all.map(|own| Occurrence::new(own, trial, change, edge)));
    }

    fn note_absent(&mut self, parameter: &Parameter) {
        let of = |side: usize| {
            self.twins[side].map(|_| if parameter.places[side].is_some() { Use::Sent } else { Use::Absent })
        };
        self.found.parameters.push((parameter.name.clone(), (0..self.twins.len()).map(of).collect()));
    }

    fn note_spellings(&mut self, spellings: Vec<Difference>, trial: &Rc<Trial<'a>>) {
        let stable = spellings.into_iter().filter(|own| !self.found.variations.touches(own));
        self.found.spellings.extend(stable.map(|own| (own, trial.clone())).collect::<Vec<_>>());
    }

    fn leave_uncompared(&mut self, given: &Given, why: &str) {
        self.found.uncompared.push((given.parameter.name.clone(), why.to_owned()));
    }
}
