//! What each half must do whatever the others do: a string that the seed puts in one path segment or
//! query value arrives there whole, or else the call is refused.

use super::change::{Change, Edit};
use super::values::places;
use crate::compare::Difference;
use crate::contrast::Viewed;
use crate::view::Sent;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::Json;

/// Where one half puts one string of the input.
pub struct Slot {
    pub input: String,
    pub is_in_path: bool,
    side: usize,
    request: usize,
    /// A pointer into the decoded URL or query.
    at: String,
    segments: usize,
}

impl Slot {
    /// Its segment's number; 0 in the query.
    pub fn depth(&self) -> usize {
        self.at[1..].parse().ok().filter(|_| self.is_in_path).unwrap_or(0)
    }
}

pub struct Breach {
    /// What every half sent.
    pub sent: Difference,
    pub sides: Vec<usize>,
    /// No half got it there whole.
    pub is_shared: bool,
}

fn segments(sent: &Sent) -> &[Json] {
    sent.url.as_array().unwrap_or_default()
}

pub fn slots(seed: &Operation, views: &[Viewed]) -> Vec<Slot> {
    let mut all = Vec::new();
    for (input, value) in places(&seed.input) {
        if value.as_str().is_none_or(str::is_empty) {
            continue;
        }
        for (side, view) in views {
            for (request, sent) in view.requests.iter().enumerate() {
                let path = segments(sent)
                    .iter()
                    .enumerate()
                    .skip(1)
                    .map(|(index, own)| (true, format!("/{index}"), own));
                let query = places(&sent.query).into_iter().map(|(at, own)| (false, at, own));
                all.extend(path.chain(query).filter(|(_, _, own)| *own == value).map(
                    |(is_in_path, at, _)| Slot {
                        input: input.clone(),
                        side: *side,
                        segments: segments(sent).len(),
                        is_in_path,
                        request,
                        at,
                    },
                ));
            }
        }
    }
    all
}

pub fn breach(slots: &[Slot], change: &Change, views: &[Viewed]) -> Option<Breach> {
    let Edit::Input { at, value: Some(given @ Json::String(text)) } = &change.edit else { return None };
    let (mut broken, mut kept) = (Vec::new(), false);
    for (side, view) in views.iter().filter(|_| !text.is_empty()) {
        let own = slots.iter().filter(|slot| slot.input == *at && slot.side == *side);
        let reached: Vec<_> = own.filter_map(|slot| Some((slot, view.requests.get(slot.request)?))).collect();
        let is_whole = |(slot, sent): &(&Slot, &Sent)| match slot.is_in_path {
            true => sent.url.at(&slot.at) == Some(given) && segments(sent).len() == slot.segments,
            false => sent.query.at(&slot.at) == Some(given),
        };
        // Two fields of a seed may hold one string, so one slot of several is enough.
        match reached.iter().any(is_whole) {
            true => kept = true,
            false => broken.extend(reached.first().map(|(slot, _)| *slot)),
        }
    }
    let slot = broken.first()?;
    let target = |sent: &Sent| {
        Json::from(format!(
            "{}{}{}",
            sent.raw_url(),
            if sent.raw_query.is_empty() { "" } else { "?" },
            sent.raw_query
        ))
    };
    let place = if slot.is_in_path { "url".to_owned() } else { format!("query{}", slot.at) };
    let values =
        views.iter().map(|(side, view)| (*side, view.requests.get(slot.request).map(target))).collect();
    let sent = Difference { path: format!("/requests/{}/{place}", slot.request), values };
    Some(Breach { sent, sides: broken.iter().map(|slot| slot.side).collect(), is_shared: !kept })
}
