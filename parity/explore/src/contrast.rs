//! Compares views of one operation: those of several halves, or of several runs of one.

use crate::compare::{Difference, Held, differences};
use crate::ending;
use crate::view::{Sent, View};
use sdk_parity_core::json::{Json, Object};

pub type Viewed<'a> = (usize, &'a View);

/// The path of the number of requests. It is no parent of theirs: one more request says nothing about
/// those before it.
pub const COUNT: &str = "/count";

/// Every difference of meaning, causes before their effects. A view that failed takes no part.
///
/// Paths are finer than a report's, so that an id in one segment does not hide the rest of its URL;
/// [`published`] gives the report's.
pub fn contrast(views: &[Viewed]) -> Vec<Difference> {
    let views: Vec<Viewed> = views.iter().copied().filter(|(_, view)| view.failure.is_none()).collect();
    let counts = views.iter().map(|(side, view)| (*side, (view.requests.len() + view.refused).into()));
    let mut found = Vec::from_iter(Difference::between(COUNT, counts));
    for (index, sent) in requests(&views) {
        request(&format!("/requests/{index}"), &sent, &mut found);
    }
    found.extend(differences(
        "/fakes",
        &Vec::from_iter(views.iter().map(|(side, view)| (*side, Some(&view.fakes)))),
    ));
    let steps = views.first().map_or(0, |(_, view)| view.steps.len());
    for step in (0..steps).map(Some).chain([None]) {
        let endings: Vec<_> = views.iter().map(|(side, view)| (*side, view.ending_of(step))).collect();
        found.extend(ending::contrast(&step_path(step), &endings));
    }
    found
}

pub fn step_path(step: Option<usize>) -> String {
    step.map(|step| format!("/steps/{step}")).unwrap_or_default()
}

/// Each request's number, with the sides that sent so many.
pub fn requests<'a>(views: &[Viewed<'a>]) -> impl Iterator<Item = (usize, Vec<(usize, &'a Sent)>)> {
    let nth = |index| views.iter().filter_map(move |(side, view)| Some((*side, view.requests.get(index)?)));
    (0..).map(move |index| (index, nth(index).collect::<Vec<_>>())).take_while(|(_, sent)| sent.len() > 1)
}

fn request(at: &str, sent: &[(usize, &Sent)], found: &mut Vec<Difference>) {
    let part = |name: &str, of: fn(&Sent) -> &Json| {
        let sides: Vec<Held> = sent.iter().map(|(side, own)| (*side, Some(of(own)))).collect();
        differences(&format!("{at}/{name}"), &sides)
    };
    found.extend(part("method", |own| &own.method));
    found.extend(part("url", |own| &own.url));
    found.extend(part("query", |own| &own.query));
    found.extend(body(&format!("{at}/body"), sent));
    found.extend(part("headers", |own| &own.headers));
    let paces = sent.iter().filter_map(|(side, own)| Some((*side, own.pace?.verdict.into())));
    found.extend(Difference::between(&format!("{at}/after_ms"), paces));
}

fn body(at: &str, sent: &[(usize, &Sent)]) -> Vec<Difference> {
    let all = |key: &str| sent.iter().all(|(_, own)| own.body_key == key || own.body.is_none());
    let Some((_, model)) = sent.iter().find(|(_, own)| own.body.is_some()) else { return Vec::new() };
    let no_pairs = Json::Object(Object::default());
    let rewritten: Vec<Option<Json>> = sent
        .iter()
        .map(|(_, own)| match model.body_key {
            // Bodies of different kinds could decode alike, as the JSON `"a"` and the text `a` do.
            key if !all(key) => own.body.as_ref().map(|_| Json::from_bytes(&own.raw_body)),
            "form" if own.body.is_none() => Some(no_pairs.clone()),
            "multipart" => own.body.as_ref().map(|parts| in_order_of(model, parts)),
            _ => None,
        })
        .collect();
    let sides =
        sent.iter().zip(&rewritten).map(|((side, own), new)| (*side, new.as_ref().or(own.body.as_ref())));
    differences(at, &sides.collect::<Vec<_>>())
}

/// As in a form, order is free between names and kept within one.
pub fn in_order_of(model: &Sent, parts: &Json) -> Json {
    let named = model.body.as_ref().and_then(Json::as_array).unwrap_or_default();
    let mut rest = parts.as_array().unwrap_or_default().to_vec();
    let mut ordered = Vec::new();
    for wanted in named {
        let found = rest.iter().position(|part| part.get("name") == wanted.get("name"));
        ordered.extend(found.map(|index| rest.remove(index)));
    }
    ordered.into_iter().chain(rest).collect()
}

/// The difference as a report gives it: a URL whole and as sent, and an error against its absence.
pub fn published(difference: &Difference, views: &[Viewed]) -> Difference {
    let restated = |path: String, of: &dyn Fn(&View) -> Option<Json>| {
        let own = |side: usize| views.iter().find(|(own, _)| *own == side).and_then(|(_, view)| of(view));
        Difference { path, values: difference.values.iter().map(|(side, _)| (*side, own(*side))).collect() }
    };
    match difference.path.split('/').collect::<Vec<_>>()[1..] {
        ["count"] => Difference { path: "/requests".to_owned(), ..difference.clone() },
        ["ending"] => restated("/error".to_owned(), &|view| view.ending.error.clone()),
        ["steps", step, "ending"] => {
            restated(format!("/steps/{step}/error"), &|view| view.ending_of(step.parse().ok()).error.clone())
        }
        ["requests", index, "after_ms"] => restated(difference.path.clone(), &|view| {
            Some(Json::Number(view.requests.get(index.parse::<usize>().ok()?)?.pace?.waited_ms.into()))
        }),
        ["requests", index, "url", ..] => restated(format!("/requests/{index}/url"), &|view| {
            Some(view.requests.get(index.parse::<usize>().ok()?)?.raw_url().into())
        }),
        _ => difference.clone(),
    }
}
