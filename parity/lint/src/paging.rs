//! Walks through pages, known by the names that APIs give their cursors.

use crate::wire::{is_same_endpoint, literals, parameters};
use crate::{Lint, has_failed, wires};
use sdk_parity_core::fixture::calls::Call;
use sdk_parity_core::fixture::expected::query_of;
use sdk_parity_core::fixture::{Content, Exchange, Expectation, Wire};
use sdk_parity_core::json::Json;
use sdk_parity_core::json::tree::{as_text, texts};
use sdk_parity_core::report::rules::{CURSOR_NOT_SENT, ENDLESS_WALK, FILTER_LOST};
use sdk_parity_core::text::fold;
use sdk_parity_core::url::{Origin, segments, split_target};

/// Folded names under which a reply says where to go on, beside those that start with `next`.
const CURSORS: [&str; 8] = [
    "cursor",
    "endcursor",
    "after",
    "continuation",
    "continuationtoken",
    "pagetoken",
    "scrollid",
    "@odata.nextlink",
];
/// Folded names under which a reply says whether there is more.
const MORE: [&str; 5] = ["hasmore", "hasnext", "hasnextpage", "more", "istruncated"];
/// Folded parts of the names under which a request says where it is in the walk.
const POSITIONS: [&str; 10] =
    ["cursor", "token", "after", "before", "marker", "offset", "continuation", "scroll", "next", "skip"];

struct Page<'a> {
    exchange: &'a Exchange,
    wire: &'a Wire,
    cursors: Vec<String>,
    has_more: Option<bool>,
}

pub(crate) fn check(lint: &mut Lint, index: usize, call: &Call) {
    let answered =
        wires(call.exchanges).filter(|(exchange, _)| !has_failed(exchange) && exchange.reply.fault.is_none());
    let pages: Vec<Page> = answered.map(|(exchange, wire)| Page::of(exchange, wire)).collect();
    for (number, pair) in pages.windows(2).enumerate() {
        let [page, next] = pair else { continue };
        if !page.leads_to(next) {
            continue;
        }
        let place = format!("{}/wire", next.exchange.place);
        if let Some(message) = page.unsent_cursor(next) {
            lint.report(index, CURSOR_NOT_SENT, &place, message);
        }
        for name in page.lost_filters(next) {
            lint.report(
                index,
                FILTER_LOST,
                &place,
                format!("`{name}` is not sent on this page as on the one before"),
            );
        }
        let is_last = pages.get(number + 2).is_none_or(|after| !next.leads_to(after));
        let message = match call.expect {
            Some(Expectation::Result(_))
                if next.goes_on() && !next.cursors.is_empty() && next.cursors == page.cursors =>
            {
                "this page has the cursor of the one before, so the walk would never end"
            }
            Some(Expectation::Result(_)) if next.goes_on() && is_last => {
                "the last page says that there is more"
            }
            _ => continue,
        };
        lint.report(index, ENDLESS_WALK, &format!("{}/reply", next.exchange.place), message.into());
    }
}

impl<'a> Page<'a> {
    fn of(exchange: &'a Exchange, wire: &'a Wire) -> Page<'a> {
        let mut page = Page { exchange, wire, cursors: Vec::new(), has_more: None };
        if let Content::Json(body) = &exchange.reply.content {
            page.read(&body.to_json());
        }
        let links = exchange.reply.headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("link"));
        for link in links.filter_map(|(_, value)| value.as_str()).flat_map(|links| links.split('<')) {
            let next = link.split_once('>').filter(|(_, rest)| rest.replace('"', "").contains("rel=next"));
            page.cursors.extend(next.map(|(url, _)| url.to_owned()));
        }
        page
    }

    /// Arrays hold the items, whose keys are not the page's.
    fn read(&mut self, body: &Json) {
        for (key, value) in body.as_object().into_iter().flatten() {
            let key = fold(key);
            match value {
                Json::Bool(more) if MORE.contains(&key.as_str()) => self.has_more = Some(*more),
                Json::String(_) | Json::Number(_) if is_cursor(&key) => {
                    self.cursors.extend(as_text(value).filter(|cursor| !cursor.is_empty()))
                }
                _ => self.read(value),
            }
        }
    }

    fn goes_on(&self) -> bool {
        self.has_more.unwrap_or(!self.cursors.is_empty())
    }

    fn leads_to(&self, next: &Page) -> bool {
        let has_moved = || {
            let before = parameters(self.wire);
            let moved =
                |name: &String, value: Json| before.get(name).is_none_or(|own| own.to_json() != value);
            parameters(next.wire)
                .iter()
                .any(|(name, value)| is_position(name) && moved(name, value.to_json()))
        };
        self.exchange.group != next.exchange.group
            && is_same_endpoint(self.wire, next.wire)
            && (self.goes_on() || has_moved())
    }

    fn unsent_cursor(&self, next: &Page) -> Option<String> {
        let sent = literals(next.wire);
        let is_sent = |cursor: &String| {
            sent.contains(cursor)
                || link_values(cursor).is_some_and(|values| values.iter().all(|value| sent.contains(value)))
        };
        match self.cursors.first().filter(|_| self.goes_on()) {
            Some(cursor) if !self.cursors.iter().any(is_sent) => {
                Some(format!("the page before gave the cursor `{cursor}`, which this request does not send"))
            }
            None if self.goes_on() && sent == literals(self.wire) => {
                Some("the page before said that there is more, and this request sends no cursor".to_owned())
            }
            _ => None,
        }
    }

    fn lost_filters(&self, next: &Page) -> Vec<String> {
        // In a link, the server has chosen what the next request carries.
        if self.cursors.iter().any(|cursor| link_values(cursor).is_some()) {
            return Vec::new();
        }
        let later = parameters(next.wire);
        let is_kept = |name: &String, value: Json| {
            later.get(name).map(|own| own.to_json()).is_some_and(|own| {
                own == value
                    || own.get("$$ref").is_some()
                    || texts(&own).iter().any(|text| self.cursors.contains(text))
            })
        };
        let lost = parameters(self.wire)
            .into_iter()
            .filter(|(name, value)| !is_position(name) && !is_kept(name, value.to_json()));
        lost.map(|(name, _)| name).collect()
    }
}

fn is_cursor(folded: &str) -> bool {
    const ENDINGS: [&str; 11] = [
        "",
        "cursor",
        "token",
        "page",
        "pagetoken",
        "pageurl",
        "url",
        "link",
        "offset",
        "marker",
        "continuationtoken",
    ];
    CURSORS.contains(&folded) || folded.strip_prefix("next").is_some_and(|rest| ENDINGS.contains(&rest))
}

fn is_position(name: &str) -> bool {
    let name = fold(name).replace(['[', ']'], "");
    ["page", "pagenumber", "from", "start", "startindex", "startat", "sinceid", "maxid"]
        .contains(&name.as_str())
        || (POSITIONS.iter().any(|part| name.contains(part))
            && !["created", "updated"].iter().any(|date| name.contains(date)))
}

/// What a request must send to follow a cursor that is a URL: its query's values, or its last segment.
fn link_values(cursor: &str) -> Option<Vec<String>> {
    let target = Origin::split(cursor)
        .map(|(_, target)| target)
        .or(cursor.starts_with(['/', '?']).then_some(cursor))?;
    Some(match split_target(target) {
        (_, Some(_)) => texts(&query_of(target)),
        (path, None) => segments(path).last().and_then(as_text).into_iter().collect(),
    })
}
