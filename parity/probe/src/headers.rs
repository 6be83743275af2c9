//! Changes to the headers of a reply.

use super::change::{CLOCK_MS, Change, Edit, Family};
use super::replies::error;
use super::seed::Seed;
use super::values::{is_date, places};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::compare::finding::Rank::{self, Likely, Unusual};
use sdk_parity_core::fixture::{Content, Reply};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Request;
use sdk_parity_core::pattern::Pattern;

const CONTENT_TYPES: [(&str, Rank, u8); 6] = [
    ("application/json; charset=utf-8", Likely, 1),
    ("application/json;charset=UTF-8", Likely, 1),
    ("application/vnd.api+json", Unusual, 2),
    ("Application/JSON", Unusual, 2),
    ("text/plain", Unusual, 2),
    ("text/json; charset=\"utf-8\"", Unusual, 3),
];

/// Ways to write a link to the next page, by RFC 8288. Real servers also leave a space unescaped.
const LINKS: [(&str, Rank, u8); 8] = [
    (r#"<NEXT>; rel="next""#, Likely, 0),
    (r#"<PREV>; rel="prev", <NEXT>; rel="next""#, Likely, 0),
    (r#"<NEXT&q=a b>; rel="next""#, Likely, 1),
    (r#"<NEXT&ids=1,2>; rel="next""#, Likely, 1),
    (r#"<PREV>; rel="prev""#, Likely, 1),
    ("<NEXT>;rel=next", Unusual, 1),
    (r#"<NEXT>; title="a, b"; rel="next last""#, Unusual, 2),
    ("<PREV>; rel=\"prev\"\n<NEXT>; rel=\"next\"", Unusual, 2),
];

/// With these headers in place of any of their names.
pub fn with_headers(reply: &Reply, headers: &[(&str, &str)]) -> Reply {
    let mut reply = reply.clone();
    reply.headers.retain(|(own, _)| headers.iter().all(|(name, _)| !own.eq_ignore_ascii_case(name)));
    reply
        .headers
        .extend(headers.iter().map(|(name, value)| ((*name).to_owned(), Pattern::Scalar((*value).into()))));
    reply
}

fn in_words(headers: &[(&str, &str)]) -> String {
    Vec::from_iter(headers.iter().map(|(name, value)| format!("{name}: {value}"))).join(" and ")
}

pub fn changes(seed: &Seed, exchange: usize) -> Vec<Change> {
    let own = &seed.operation.exchanges[exchange].reply;
    let instead = |reply: Reply, words: String, family, rank, tier| {
        Change::new(Edit::Reply { exchange, reply: Box::new(reply), words }, family, rank, tier)
    };
    let with = |headers: &[(&str, &str)], family, rank, tier| {
        instead(with_headers(own, headers), format!("has {}", in_words(headers)), family, rank, tier)
    };
    let reset = (seed.operation.setting.clock.unwrap_or(CLOCK_MS) / 1000 + 20).to_string();
    let used_up =
        [("x-ratelimit-remaining", "0"), ("x-ratelimit-limit", "60"), ("x-ratelimit-reset", &reset)];
    let mut all = vec![
        with(&used_up, Family::RateLimit, Likely, 1),
        with(&[("set-cookie", "visit=a; Path=/")], Family::Cookie, Unusual, 1),
    ];
    for (name, _) in own.headers.iter().filter(|(name, _)| !name.eq_ignore_ascii_case("content-length")) {
        let mut without = own.clone();
        without.headers.retain(|(other, _)| other != name);
        all.push(instead(without, format!("has no {name}"), Family::Absent, Unusual, 1));
        all.push(with(&[(name, "")], Family::Empty, Unusual, 2));
    }
    let limits: [(&[(&str, &str)], Rank); 5] = [
        (&used_up, Likely),
        (&[("ratelimit-remaining", "0"), ("ratelimit-reset", "20")], Likely),
        (&[("retry-after", "1.5")], Unusual),
        (&[("retry-after", "soon")], Unusual),
        (&[("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT")], Unusual),
    ];
    let before = |status, headers: &[(&str, &str)], family, rank| {
        let words = format!("is a {status} with {}", in_words(headers));
        let edit = Edit::Before { exchange, replies: vec![with_headers(&error(status), headers)], words };
        Change::new(edit, family, rank, 1)
    };
    all.extend(limits.map(|(headers, rank)| before(429, headers, Family::RateLimit, rank)));
    all.push(before(400, &[("content-type", "application/problem+json")], Family::ContentType, Likely));
    let Content::Json(body) = &own.content else { return all };
    all.extend(
        CONTENT_TYPES
            .map(|(kind, rank, tier)| with(&[("content-type", kind)], Family::ContentType, rank, tier)),
    );
    if let Some(body) = body.fill(&Default::default()) {
        let mut bare =
            Reply { content: Content::Text(Pattern::Scalar(body.to_string().into())), ..own.clone() };
        bare.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-type"));
        all.push(instead(bare, "has no content type".to_owned(), Family::ContentType, Unusual, 2));
        all.extend(in_latin_1(own, body).map(|reply| {
            instead(reply, "has an é in the charset ISO-8859-1".to_owned(), Family::ContentType, Unusual, 1)
        }));
    }
    all.extend(seed.request_for(exchange).into_iter().flat_map(|request| links(seed, exchange, request)));
    all
}

fn in_latin_1(reply: &Reply, mut body: Json) -> Option<Reply> {
    let (at, _) =
        places(&body).into_iter().rfind(|(_, own)| own.as_str().is_some_and(|own| !is_date(own)))?;
    *body.at_mut(&at)? = "café".into();
    let bytes = body.to_string().chars().map(|own| u8::try_from(own).ok()).collect::<Option<_>>()?;
    let reply = Reply { content: Content::Bytes(Bytes(bytes)), ..reply.clone() };
    Some(with_headers(&reply, &[("content-type", "application/json; charset=iso-8859-1")]))
}

/// The seed's own link is written in other ways. Else the last reply of a call gains one, and a next page.
fn links(seed: &Seed, exchange: usize, request: &Request) -> Vec<Change> {
    let (operation, own) = (seed.operation, &seed.operation.exchanges[exchange].reply);
    let links = own.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("link"));
    let mut links = links.filter_map(|(_, value)| value.as_str()).flat_map(|own| own.split('<'));
    let written = links.find_map(|own| own.split_once('>').filter(|(_, rest)| rest.contains("next")));
    let is_last = exchange + 1 == operation.exchanges.len()
        || operation.calls().any(|own| own.exchanges.end == exchange + 1);
    if written.is_none()
        && !(is_last && request.method == "GET" && own.status.is_none_or(|status| status < 300))
    {
        return Vec::new();
    }
    let path = sdk_parity_core::url::split_target(&request.target).0;
    let next = written.map_or_else(|| format!("{path}?page=2"), |(target, _)| target.to_owned());
    let change = |form: &str, next: &str, rank, tier| {
        let form = if next.contains('?') { form.to_owned() } else { form.replace("NEXT&", "NEXT?") };
        let text = form.replace("PREV", &format!("{path}?page=1")).replace("NEXT", next);
        let headers = Vec::from_iter(text.lines().map(|line| ("link", line)));
        let (reply, words) = (Box::new(with_headers(own, &headers)), format!("has {}", in_words(&headers)));
        let edit = if written.is_some() {
            Edit::Reply { exchange, reply, words }
        } else {
            Edit::Page { exchange, reply, words }
        };
        Change::new(edit, Family::Link, rank, tier)
    };
    let other_form =
        next.strip_prefix(&request.origin).map_or_else(|| format!("{}{next}", request.origin), str::to_owned);
    let other_form = (next.starts_with('/') || other_form.starts_with('/'))
        .then(|| change(LINKS[0].0, &other_form, Likely, 1));
    LINKS.iter().map(|(form, rank, tier)| change(form, &next, *rank, *tier)).chain(other_form).collect()
}
