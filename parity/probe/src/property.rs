//! What each half must do whatever the others do: a string that the seed puts in one path segment or
//! query value arrives there whole, or else the call is refused. At the end of a path, or where the
//! seed's own string does so, it may span segments at its slashes, as a file's name does.

use super::change::{Change, Edit};
use super::values::places;
use sdk_parity_core::compare::contrast::Viewed;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::view::Sent;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::Json;

/// Where one half puts one string of the input.
pub struct Slot {
    pub input: String,
    side: usize,
    request: usize,
    place: Place,
}

enum Place {
    /// With this many segments before it and after it.
    Path { before: usize, after: usize, may_span: bool },
    /// A pointer into the decoded query.
    Query(String),
}

impl Slot {
    pub fn is_in_path(&self) -> bool {
        matches!(self.place, Place::Path { .. })
    }

    /// Its first segment's number; 0 in the query.
    pub fn depth(&self) -> usize {
        if let Place::Path { before, .. } = self.place { before } else { 0 }
    }
}

impl Place {
    fn holds(&self, sent: &Sent, text: &str) -> bool {
        match *self {
            Place::Query(ref at) => sent.query.at(at).and_then(Json::as_str) == Some(text),
            Place::Path { before, after, may_span } => {
                let all = segments(sent);
                let own = all.get(before..all.len().saturating_sub(after)).unwrap_or_default();
                let own = || own.iter().map(Json::as_str);
                own().eq([Some(text)]) || (may_span && own().eq(text.split('/').map(Some)))
            }
        }
    }
}

pub struct Violation {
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
        let Some(text) = value.as_str().filter(|text| !text.is_empty()) else { continue };
        for (side, view) in views {
            for (request, sent) in view.requests.iter().enumerate() {
                let slot = |place| Slot { input: input.clone(), side: *side, request, place };
                all.extend(places_of(text, sent).map(slot));
            }
        }
    }
    all
}

fn places_of(text: &str, sent: &Sent) -> impl Iterator<Item = Place> {
    let count = segments(sent).len();
    let mut lengths = vec![1, text.split('/').count()];
    lengths.dedup();
    let path = lengths.into_iter().flat_map(move |length| {
        (1..count).filter_map(move |before| {
            let after = count.checked_sub(before + length)?;
            // A seed whose own slash is escaped shows that the string is one segment.
            Some(Place::Path { before, after, may_span: length > 1 || (after == 0 && !text.contains('/')) })
        })
    });
    let query = places(&sent.query).into_iter().map(|(at, _)| Place::Query(at));
    path.chain(query).filter(move |place| place.holds(sent, text))
}

pub fn violation(slots: &[Slot], change: &Change, views: &[Viewed]) -> Option<Violation> {
    let (Edit::Input { at, value: Some(Json::String(text)) }, None) = (&change.edit, change.step) else {
        return None;
    };
    let (mut broken, mut kept) = (Vec::new(), false);
    for (side, view) in views.iter().filter(|_| !text.is_empty()) {
        let own = slots.iter().filter(|slot| slot.input == *at && slot.side == *side);
        let reached: Vec<_> = own.filter_map(|slot| Some((slot, view.requests.get(slot.request)?))).collect();
        // Two fields of a seed may hold one string, so one slot of several is enough.
        match reached.iter().any(|(slot, sent)| slot.place.holds(sent, text)) {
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
    let (subject, place) = match &slot.place {
        Place::Path { .. } => (Subject::Url, "url".to_owned()),
        Place::Query(at) => (Subject::Query, format!("query{at}")),
    };
    let values =
        views.iter().map(|(side, view)| (*side, view.requests.get(slot.request).map(target))).collect();
    let sent = Difference::new(subject, &format!("/requests/{}/{place}", slot.request), values);
    Some(Violation { sent, sides: broken.iter().map(|slot| slot.side).collect(), is_shared: !kept })
}
