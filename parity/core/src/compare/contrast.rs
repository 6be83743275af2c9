//! Compares views of one operation: those of several halves, or of several runs of one.

use crate::compare::ending;
use crate::compare::values::{Difference, Held, Subject, differences};
use crate::compare::view::{Sent, View};
use crate::json::{Json, Object, pointer};
use crate::observation::Frame;
use crate::observation::body::{Format, Written, xml};
use crate::observation::special::is_same_time;
use crate::observation::websocket::Conversation;
use indexmap::IndexSet;

pub type Viewed<'a> = (usize, &'a View);

/// Every difference of meaning, causes before their effects. A view that failed takes no part.
///
/// Paths are finer than a report's, so that an id in one segment does not hide the rest of its URL;
/// [`published`] gives the report's.
pub fn contrast(views: &[Viewed]) -> Vec<Difference> {
    let views: Vec<Viewed> = views.iter().copied().filter(|(_, view)| view.failure.is_none()).collect();
    let counts = views.iter().map(|(side, view)| (*side, view.count()));
    let mut found = Vec::from_iter(Difference::between(Subject::Count, "/requests", counts));
    for (index, sent) in requests(&views) {
        let at = &format!("/requests/{index}");
        request(at, &sent, &mut found);
        repeats(at, &sent, &mut found);
    }
    fakes(&views, &mut found);
    let steps = views.first().map_or(0, |(_, view)| view.steps.len());
    for step in (0..steps).map(Some).chain([None]) {
        let endings: Vec<_> = views.iter().map(|(side, view)| (*side, view.ending_of(step))).collect();
        let differing = ending::contrast(&step_path(step), &endings).into_iter();
        found.extend(differing.filter(|each| !is_one_time(each, &views)));
    }
    found
}

/// Whether the sides only write one time differently, where one of each two had a date object.
fn is_one_time(difference: &Difference, views: &[Viewed]) -> bool {
    let digits =
        |side: &usize| views.iter().find(|(own, _)| own == side)?.1.dates.get(&difference.path).copied();
    let agree = |(side, one): &(usize, Option<Json>), (other_side, other): &(usize, Option<Json>)| {
        let digits = digits(side).into_iter().chain(digits(other_side)).min()?;
        Some(is_same_time(one.as_ref()?.as_str()?, other.as_ref()?.as_str()?, digits))
    };
    let all = &difference.values;
    all.iter().any(|(side, _)| digits(side).is_some())
        && all.iter().all(|one| all.iter().all(|other| one.1 == other.1 || agree(one, other) == Some(true)))
}

pub fn step_path(step: Option<usize>) -> String {
    step.map(|step| format!("/steps/{step}")).unwrap_or_default()
}

/// Each request's number, with the sides that sent so many.
pub fn requests<'a>(views: &[Viewed<'a>]) -> impl Iterator<Item = (usize, Vec<(usize, &'a Sent)>)> {
    let nth = |index| {
        let sent = move |(side, view): &Viewed<'a>| {
            Some((*side, view.requests.get(index).filter(|own: &&Sent| own.was_sent())?))
        };
        (index, views.iter().filter_map(sent).collect::<Vec<_>>())
    };
    let longest = views.iter().map(|(_, view)| view.requests.len()).max().unwrap_or(0);
    (0..longest).map(nth).filter(|(_, sent)| sent.len() > 1)
}

/// The later requests of an exchange add the places at which the earlier ones agreed. A side that has
/// fewer stands by its last.
fn repeats(at: &str, sent: &[(usize, &Sent)], found: &mut Vec<Difference>) {
    for turn in 0..sent.iter().map(|(_, own)| own.repeats.len()).max().unwrap_or(0) {
        let again = sent
            .iter()
            .map(|(side, own)| (*side, own.repeats.get(turn).or(own.repeats.last()).unwrap_or(own)));
        let mut new = Vec::new();
        request(at, &again.collect::<Vec<_>>(), &mut new);
        new.retain(|own| found.iter().all(|earlier| earlier.path != own.path));
        found.extend(new);
    }
}

/// The calls that two sides both made are compared, whatever their number.
fn fakes(views: &[Viewed], found: &mut Vec<Difference>) {
    for name in views.iter().flat_map(|(_, view)| view.fakes.keys()).collect::<IndexSet<_>>() {
        let at = pointer::join("/fakes", name);
        let calls =
            || views.iter().map(|(side, view)| (*side, view.fakes.get(name).map_or(&[][..], |own| own)));
        found.extend(Difference::between(
            Subject::Calls,
            &at,
            calls().map(|(side, own)| (side, own.len().into())),
        ));
        for index in 0..calls().map(|(_, own)| own.len()).max().unwrap_or(0) {
            let made: Vec<Held> =
                calls().filter_map(|(side, own)| Some((side, Some(own.get(index)?)))).collect();
            found.extend(differences(Subject::Fake, &format!("{at}/{index}/args"), &made));
        }
    }
}

fn request(at: &str, sent: &[(usize, &Sent)], found: &mut Vec<Difference>) {
    let part = |subject, name: &str, of: fn(&Sent) -> &Json| {
        let sides: Vec<Held> = sent.iter().map(|(side, own)| (*side, Some(of(own)))).collect();
        differences(subject, &format!("{at}/{name}"), &sides)
    };
    found.extend(part(Subject::Method, "method", |own| &own.method));
    found.extend(part(Subject::Url, "url", |own| &own.url));
    found.extend(part(Subject::Query, "query", |own| &own.query));
    found.extend(body(&format!("{at}/body"), sent));
    found.extend(part(Subject::Header, "headers", |own| &own.headers));
    // A right `host` says no more than the URL does.
    if sent.iter().any(|(_, own)| own.host_error.is_some()) {
        found.extend(part(Subject::Header, "headers/host", |own| &own.host));
    }
    let made = |subject, name: &str, of: fn(&Sent) -> Option<Json>| {
        let values: Vec<Option<Json>> = sent.iter().map(|(_, own)| of(own)).collect();
        let sides: Vec<Held> =
            sent.iter().zip(&values).map(|((side, _), own)| (*side, own.as_ref())).collect();
        differences(subject, &format!("{at}/{name}"), &sides)
    };
    match made(Subject::Signature, "signature", |own| Some(own.signature.as_ref()?.verdict())) {
        same if same.is_empty() => found
            .extend(made(Subject::Signature, "signature", |own| Some(own.signature.as_ref()?.scope.clone()))),
        verdicts => found.extend(verdicts),
    }
    found.extend(made(Subject::Frame, "frames", |own| {
        let Conversation { frames, broken, .. } = own.websocket.as_ref()?;
        Some(
            frames
                .iter()
                .map(Frame::value)
                .chain(broken.iter().map(|why| format!("({why})").into()))
                .collect(),
        )
    }));
    found.extend(made(Subject::Frame, "pongs", |own| {
        Some(Json::Array(own.websocket.as_ref()?.pongs.clone()))
    }));
    found.extend(made(Subject::Frame, "closed", |own| own.websocket.as_ref()?.closed.clone()));
    let paces = sent.iter().filter_map(|(side, own)| Some((*side, own.pace?.verdict().into())));
    found.extend(Difference::between(Subject::Wait, &format!("{at}/after_ms"), paces));
}

fn body(at: &str, sent: &[(usize, &Sent)]) -> Vec<Difference> {
    let all =
        |format: Option<&Format>| sent.iter().all(|(_, own)| own.format == format || own.body.is_none());
    let Some((_, model)) = sent.iter().find(|(_, own)| own.body.is_some()) else { return Vec::new() };
    let no_pairs = Json::Object(Object::default());
    let mut rewritten: Vec<Option<Json>> = sent
        .iter()
        .map(|(_, own)| match model.format.map(|format| format.written) {
            // Bodies of different kinds could decode alike, as the JSON `"a"` and the text `a` do.
            _ if !all(model.format) && own.format.is_some() => Some(Json::from_bytes(&own.raw_body)),
            Some(Written::Pairs) if own.body.is_none() => Some(no_pairs.clone()),
            Some(Written::Parts) if own.format.is_some() => {
                own.body.as_ref().map(|parts| in_order_of(model, parts))
            }
            Some(Written::Xml) if own.format.is_some() => own.body.clone(),
            _ => None,
        })
        .collect();
    if model.format == Some(&xml::FORMAT) && all(model.format) {
        xml::align(rewritten.iter_mut().flatten().collect());
    }
    if model.format.is_some_and(|own| own.written == Written::Parts) && all(model.format) {
        align_contents(rewritten.iter_mut().flatten().collect());
    }
    let sides =
        sent.iter().zip(&rewritten).map(|((side, own), new)| (*side, new.as_ref().or(own.body.as_ref())));
    differences(Subject::Body, at, &sides.collect::<Vec<_>>())
}

/// JSON that one half sends as a field and another as a file differs in the part's head, and not in content.
fn align_contents(mut bodies: Vec<&mut Json>) {
    let fields = bodies.iter().flat_map(|own| own.as_array().unwrap_or_default().iter().enumerate());
    let as_json = Vec::from_iter(fields.filter(|(_, own)| own.get("json").is_some()).map(|(at, _)| at));
    for body in &mut bodies {
        let Json::Array(parts) = body else { continue };
        for at in &as_json {
            if let Some(Json::Object(part)) = parts.get_mut(*at)
                && part.contains_key("filename")
                && let Some(Ok(json)) = part.get("text").and_then(Json::as_str).map(Json::parse)
            {
                part.shift_remove("text");
                part.insert("json".to_owned(), json);
            }
        }
    }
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
        let values = difference.values.iter().map(|(side, _)| (*side, own(*side))).collect();
        // It may be a later request of that exchange which differs.
        let restated = Difference::new(difference.subject, &path, values);
        if restated.remains_among(|_| true) { restated } else { Difference { path, ..difference.clone() } }
    };
    let (path, index) = (difference.path.clone(), difference.index());
    match (difference.subject, index) {
        (Subject::Ending, step) => restated(path, &|view| view.ending_of(step).error.clone()),
        (Subject::Wait, Some(index)) => {
            restated(path, &|view| Some(Json::Number(view.requests.get(index)?.pace?.waited_ms.into())))
        }
        (Subject::Url, Some(index)) => restated(format!("/requests/{index}/url"), &|view| {
            Some(view.requests.get(index)?.raw_url().into())
        }),
        _ => difference.clone(),
    }
}
