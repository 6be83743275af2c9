//! Changes to what the server answers.

use super::change::{Change, Edit, Family, NEW_FIELD};
use super::seed::Seed;
use super::values::{BIG_INTEGER, instead_of, is_member, number, places};
use super::{headers, streams, xml};
use sdk_parity_core::compare::finding::Rank::{Invalid, Likely, Unusual};
use sdk_parity_core::fixture::{Content, Reply};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::stream;

const HTML: &str = "<html><body><h1>Something went wrong</h1></body></html>";
/// Each with its tier.
pub const ERRORS: [(u16, u8); 9] =
    [(404, 0), (500, 1), (400, 1), (429, 1), (503, 0), (401, 1), (408, 2), (409, 2), (422, 2)];

pub fn changes(seed: &Seed) -> Vec<Change> {
    let mut all = Vec::new();
    for (exchange, own) in seed
        .operation
        .exchanges
        .iter()
        .enumerate()
        .filter(|(_, own)| own.reply.fault.is_none() && own.websocket.is_none())
    {
        all.extend(statuses(exchange));
        all.extend(bodies(exchange, &own.reply));
        all.extend(headers::changes(seed, exchange));
        if let Some(tree) = xml::tree(&own.reply) {
            all.extend(xml::changes(exchange, &tree));
            continue;
        }
        if let Content::Json(body) = &own.reply.content {
            fields(exchange, None, &body.to_json(), &mut all);
            continue;
        }
        let records = stream::records(&stream::bytes(&own.reply));
        for record in records.first().into_iter().chain(records.iter().skip(1).last()) {
            fields(exchange, Some(record.line), &record.value, &mut all);
        }
        all.extend(streams::changes(exchange, &own.reply));
    }
    all
}

pub fn with_text(status: u16, content_type: &str, text: &str) -> Reply {
    let text_of = |text: &str| Pattern::Scalar(text.into());
    let headers = vec![("content-type".to_owned(), text_of(content_type))];
    Reply { status: Some(status), headers, content: Content::Text(text_of(text)), ..Reply::default() }
}

/// An error in the form that most APIs use.
pub fn error(status: u16) -> Reply {
    let message = ("message", Json::from("x"));
    with_json(status, &Json::object([("error", Json::object([message.clone()])), message]))
}

fn with_json(status: u16, body: &Json) -> Reply {
    Reply { status: Some(status), ..Reply::json(Pattern::literal(body)) }
}

fn statuses(exchange: usize) -> Vec<Change> {
    let before = |reply: Reply, body: &str, family, tier| {
        let words = format!("is a {} with {body}", reply.status.unwrap_or_default());
        Change::new(Edit::Before { exchange, replies: vec![reply], words }, family, Likely, tier)
    };
    let bare = |status| Reply { status: Some(status), ..Reply::default() };
    let under = |key: &str| Json::object([(key, "x".into())]);
    let mut all = vec![
        before(with_text(502, "text/html", HTML), "an HTML body", Family::NotJson, 0),
        before(with_text(404, "text/plain", "Not found"), "a text body", Family::NotJson, 1),
        before(bare(401), "no body", Family::NotJson, 1),
        before(bare(500), "no body", Family::NotJson, 2),
        before(with_json(403, &under("message")), r#"{"message":"x"}"#, Family::Status, 0),
        before(with_json(400, &under("error")), r#"{"error":"x"}"#, Family::Status, 1),
    ];
    all.extend(ERRORS.map(|(status, tier)| before(error(status), "a JSON error", Family::Status, tier)));
    all
}

fn bodies(exchange: usize, seed: &Reply) -> Vec<Change> {
    let status = seed.status.unwrap_or(200);
    let instead = |reply: Reply, words: &str, family, rank, tier| {
        Change::new(
            Edit::Reply { exchange, reply: Box::new(reply), words: words.to_owned() },
            family,
            rank,
            tier,
        )
    };
    let no_content = Reply { status: Some(204), ..Reply::default() };
    let mut all = vec![instead(no_content, "is a 204", Family::NoBody, Unusual, 1)];
    if matches!(status, 204 | 304) {
        return all;
    }
    all.push(instead(
        with_text(status, "application/json", ""),
        "has an empty body",
        Family::NoBody,
        Unusual,
        0,
    ));
    all.push(instead(with_text(status, "text/html", HTML), "has an HTML body", Family::NotJson, Unusual, 1));
    let Some(body) =
        (if let Content::Json(body) = &seed.content { body.fill(&Default::default()) } else { None })
    else {
        return all;
    };
    let text = body.to_string();
    if status == 200 {
        let created = Reply { status: Some(201), ..seed.clone() };
        all.push(instead(created, "is a 201", Family::Ordinary, Likely, 1));
    }
    let marked = with_text(status, "application/json", &format!("\u{feff}{text}"));
    let half = with_text(status, "application/json", &text[..text.floor_char_boundary(text.len() / 2)]);
    all.extend([
        instead(marked, "starts with a byte order mark", Family::Framing, Unusual, 2),
        instead(half, "holds half of its JSON", Family::NotJson, Invalid, 2),
    ]);
    all
}

fn fields(exchange: usize, line: Option<usize>, body: &Json, all: &mut Vec<Change>) {
    for (at, seed) in places(body) {
        let mut set = |at: &str, value, family, rank, tier| {
            all.push(Change::new(
                Edit::Field { exchange, line, at: at.to_owned(), value },
                family,
                rank,
                tier,
            ));
        };
        let nothing = |family| if at.is_empty() { Family::NoBody } else { family };
        for each in instead_of(seed) {
            if each.value.as_object().is_some() && each.family == Family::Empty {
                set(&at, Some(each.value), nothing(Family::Absent), Unusual, 1);
                continue;
            }
            // A reply's text is only read, so what matters in a URL matters little here.
            let (rank, tier) = match each.family {
                Family::Huge if each.value == number(BIG_INTEGER) => (Likely, 0),
                Family::LineBreak if line.is_some() => (Likely, each.tier - 1),
                // What a list holds cannot be told from an empty one.
                _ if seed.as_array().is_some_and(<[Json]>::is_empty) => (Invalid, 3),
                Family::Negative => (Unusual, 2),
                Family::UrlCharacters | Family::Percent | Family::Dots | Family::Long => {
                    (each.rank.max(Unusual), 3)
                }
                Family::WrongType => (each.rank, 2),
                _ => (each.rank, each.tier + 1),
            };
            set(&at, Some(each.value), each.family, rank, tier);
        }
        if is_member(body, &at) {
            set(&at, None, Family::Absent, Unusual, 1);
        }
        if *seed != Json::Null {
            set(&at, Some(Json::Null), nothing(Family::Null), Unusual, 1);
        }
        if seed.as_object().is_some() {
            let tier = u8::from(!at.is_empty());
            set(&pointer::join(&at, NEW_FIELD), Some("a".into()), Family::UnknownKey, Likely, tier);
            set(&pointer::join(&at, "added_later"), Some("a".into()), Family::UnknownKey, Likely, 2);
            set(&pointer::join(&at, NEW_FIELD), Some(number(BIG_INTEGER)), Family::Huge, Likely, tier);
        }
    }
}
