//! Several calls on one client: what one leaves behind for the next, and tokens that expire between them.

use super::change::{CLOCK_MS, Change, Edit, Family};
use super::seed::Seed;
use super::values::places;
use indexmap::IndexSet;
use sdk_parity_core::compare::finding::Rank::Likely;
use sdk_parity_core::fixture::{Body, Call, Content, Exchange, Operation, Step, Target, Wire};
use sdk_parity_core::limits::ADVANCE_MS;
use sdk_parity_core::observation::Request;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::fold;
use std::rc::Rc;

const DAY_SECONDS: u64 = 86_400;
/// Near enough to the end of a lifetime for any client that renews early to have done so, whatever its jitter.
const MARGIN_SECONDS: u64 = 5;

pub fn changes(seed: &Seed, others: &[Seed]) -> Vec<Change> {
    let waits = waits(seed.operation);
    let later_steps = seed.operation.steps.iter().enumerate().filter(|(_, own)| own.call().is_some()).skip(1);
    let mut all = Vec::new();
    for (step, _) in later_steps {
        let wait = |(wait_ms, tier): &(u64, u8)| {
            Change::new(Edit::Wait { step, wait_ms: *wait_ms }, Family::Expiry, Likely, *tier)
        };
        all.extend(waits.iter().map(wait));
    }
    let Some(own) = &seed.as_other_call else { return all };
    all.push(beside(own, true, 0, 0));
    all.extend(waits.iter().map(|(wait_ms, tier)| beside(own, true, *wait_ms, *tier)));
    let position = others.iter().position(|other| std::ptr::eq(other, seed)).unwrap_or(0);
    let neighbours = others[..position].iter().rev().chain(others[position..].iter().rev());
    let mut fitting =
        neighbours.filter(|other| other.operation.callee != own.callee && seed.can_follow(other));
    all.extend(fitting.find_map(|other| other.as_other_call.as_ref()).map(|other| beside(other, true, 0, 1)));
    all
}

fn beside(other: &Rc<Operation>, is_earlier: bool, wait_ms: u64, tier: u8) -> Change {
    let family = if wait_ms > 0 { Family::Expiry } else { Family::SecondCall };
    Change::new(Edit::OtherCall { other: other.clone(), is_earlier, wait_ms }, family, Likely, tier)
}

/// For a change that showed nothing alone: the unchanged call, on the side where it could show a trace.
pub fn companion(seed: &Seed, change: &Change) -> Option<Change> {
    let is_earlier = match (&change.edit, change.family) {
        (Edit::Input { .. }, Family::Absent) => true,
        (Edit::Input { .. }, Family::Ordinary) | (_, Family::Cookie) => false,
        (Edit::Before { replies, .. }, Family::Status) if replies[0].status == Some(401) => false,
        _ => return None,
    };
    Some(beside(seed.as_other_call.as_ref()?, is_earlier, 0, 1))
}

/// Just before and after the end of each lifetime that a reply gives, and a day. Each has its tier.
fn waits(seed: &Operation) -> IndexSet<(u64, u8)> {
    let now = seed.setting.clock.unwrap_or(CLOCK_MS) / 1000;
    let mut all = IndexSet::new();
    for exchange in &seed.exchanges {
        let Content::Json(body) = &exchange.reply.content else { continue };
        for (at, value) in places(&body.to_json()) {
            let name = fold(at.rsplit('/').next().unwrap_or_default());
            let number = value.as_u64().or_else(|| value.as_str()?.parse().ok());
            let Some(number) = number.filter(|_| name.contains("expir") || name.ends_with("ttl")) else {
                continue;
            };
            let lifetime = number.checked_sub(now).unwrap_or(number);
            if (2 * MARGIN_SECONDS..now.min(ADVANCE_MS / 1000) / 2).contains(&lifetime) {
                all.extend([lifetime - MARGIN_SECONDS, lifetime + MARGIN_SECONDS].map(|own| (own * 1000, 0)));
            }
        }
    }
    all.insert((DAY_SECONDS * 1000, 1));
    all
}

/// The operation as a call beside another; none if it cannot be one. A client that holds a token leaves out
/// the request for it, so each reply goes to the request that got it before, in any order.
pub fn as_other_call(operation: &Operation, requests: &[Request]) -> Option<Rc<Operation>> {
    let is_plain = |own: &Exchange| own.times.is_once() && own.websocket.is_none() && !own.is_refused();
    let is_one_call = operation.steps.is_empty() && operation.setting.fakes.is_empty();
    let mut own = (is_one_call && operation.exchanges.iter().all(is_plain)).then(|| operation.clone())?;
    for request in requests {
        let exchange = own.exchanges.get_mut(request.exchange?)?;
        exchange.wire.get_or_insert_with(|| endpoint_of(request));
    }
    Some(Rc::new(own))
}

fn endpoint_of(request: &Request) -> Wire {
    let text = |text: &str| Pattern::Scalar(text.into());
    Wire {
        method: text(&request.method),
        origin: request.origin.clone(),
        host: None,
        prefix: String::new(),
        target: Target::Path(text(sdk_parity_core::url::split_target(&request.target).0)),
        query: Some(Pattern::Any),
        headers: Pattern::Any,
        body: Body::Unchecked,
        signature: None,
        upgrades: false,
        aborted: false,
        disconnects: None,
        after_ms: None,
    }
}

/// Makes a scenario of two calls.
pub fn join(operation: &mut Operation, other: &Operation, is_earlier: bool, wait_ms: u64) {
    let own = operation.clone();
    let (first, second) = if is_earlier { (other, &own) } else { (&own, other) };
    let group = first.exchanges.last().map_or(0, |last| last.group + 1);
    let in_any_order = second.exchanges.iter().map(|exchange| Exchange { group, ..exchange.clone() });
    operation.exchanges = first.exchanges.iter().cloned().chain(in_any_order).collect();
    let call = |of: &Operation, start: usize| {
        let call = Call::new(of.callee.clone(), of.input.clone(), of.attachments.clone());
        Step::Call(Box::new(Call { exchanges: start..start + of.exchanges.len(), ..call }))
    };
    let wait = (wait_ms > 0).then_some(Step::Advance(wait_ms));
    operation.steps =
        [call(first, 0)].into_iter().chain(wait).chain([call(second, first.exchanges.len())]).collect();
    (operation.callee, operation.input) = (first.callee.clone(), first.input.clone());
    operation.attachments.clone_from(&first.attachments);
    operation.setting.clock = operation.setting.clock.or(other.setting.clock);
}
