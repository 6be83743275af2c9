//! A request, from a wire or from a half, in one form.

use indexmap::IndexSet;
use sdk_parity_core::fixture::expected::{self, named, present};
use sdk_parity_core::fixture::{Body, Operation, Target, Wire};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::observation::body::Written;
use sdk_parity_core::observation::{Decoded, Request, headers};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::{stream, url};

pub struct Sent {
    /// A half sent it, so nothing of it is hidden.
    pub is_observed: bool,
    /// None where a matcher stands for it.
    pub method: Option<String>,
    pub origin: String,
    /// Decoded, with those of the base URL; none where one matcher stands for all.
    pub segments: Option<Vec<Pattern>>,
    /// How many of the segments are the base URL's.
    pub base_length: usize,
    pub query: Table,
    pub headers: Table,
    pub body: Payload,
    /// By their decoded text, the values whose spelling is known, cut at the commas that are not escaped.
    pub pieces: Map<Vec<String>>,
}

pub struct Table {
    pub values: Map<Pattern>,
    /// Other names may be sent too.
    pub is_open: bool,
}

pub enum Payload {
    None,
    /// There may be one, of any kind.
    Unchecked,
    /// There is one, which has no structure to check.
    Opaque,
    Json(Pattern),
    Lines(Pattern),
    Form(Table),
    Multipart(Table),
}

impl Sent {
    pub fn of_wire(wire: &Wire, half: &str) -> Sent {
        let base = literal_segments(&wire.prefix);
        let base_length = base.len();
        let segments = match present(&expected::segments(wire, half), half) {
            Pattern::Array(own) => {
                Some(base.into_iter().chain(own.iter().map(|each| present(each, half).clone())).collect())
            }
            _ => None,
        };
        let body = match &wire.body {
            Body::Unchecked => Payload::Unchecked,
            Body::Empty => Payload::None,
            Body::Given(format, _)
                if format.written == Written::Graphql && wire.method.as_str() == Some("GET") =>
            {
                Payload::None
            }
            Body::Given(format, pattern) => Payload::of(format.written, present(pattern, half), half),
        };
        Sent {
            is_observed: false,
            method: present(&wire.method, half).as_str().map(str::to_owned),
            origin: wire.origin.clone(),
            segments,
            base_length,
            query: Table::of(&expected::query(wire, half), half),
            headers: Table::of(&wire.headers, half),
            pieces: match &wire.target {
                Target::Whole(own) | Target::Path(own) => {
                    pieces(present(own, half).as_str().unwrap_or_default(), b"")
                }
                Target::Segments(_) => Map::default(),
            },
            body,
        }
    }

    pub fn of_request(sent: &Request, operation: &Operation) -> Sent {
        let wire = sent.exchange.and_then(|exchange| operation.exchanges.get(exchange)?.wire.as_ref());
        let decoded = Decoded::of(sent);
        let base_url = operation.config.get("base_url").and_then(Json::as_str).and_then(url::Origin::split);
        let prefix =
            wire.map(|wire| wire.prefix.as_str()).or(base_url.map(|(_, prefix)| prefix)).unwrap_or_default();
        let body = decoded.body();
        let is_form = body.as_ref().is_some_and(|own| own.format.written == Written::Pairs);
        Sent {
            is_observed: true,
            method: Some(sent.method.clone()),
            origin: sent.origin.clone(),
            segments: Some(literal_segments(decoded.path)),
            base_length: if sent.target.starts_with(prefix) { literal_segments(prefix).len() } else { 0 },
            query: Table::of(&Pattern::literal(&decoded.query()), ""),
            headers: Table::of(&Pattern::literal(&Json::Object(headers::joined(&sent.headers))), ""),
            pieces: pieces(&sent.target, if is_form { decoded.content().bytes } else { b"" }),
            body: match body {
                _ if sent.aborted => Payload::Unchecked,
                None => Payload::None,
                Some(body) => Payload::of(body.format.written, &Pattern::literal(&body.value), ""),
            },
        }
    }

    /// For messages, with `*` for a matcher.
    pub fn path(&self) -> String {
        let segments = self.segments.iter().flatten();
        format!("/{}", Vec::from_iter(segments.map(|segment| segment.as_str().unwrap_or("*"))).join("/"))
    }
}

fn pieces(target: &str, form: &[u8]) -> Map<Vec<String>> {
    let ((path, query), form) = (url::split_target(target), String::from_utf8_lossy(form));
    let pairs = query.unwrap_or_default().split('&').chain(form.split('&'));
    let values = pairs.filter_map(|own| Some(own.split_once('=')?.1.replace('+', " ")));
    let decoded = |raw: &str| percent_encoding::percent_decode_str(raw).decode_utf8_lossy().into_owned();
    let cut = |raw: String| (decoded(&raw), raw.split(',').map(decoded).collect());
    path.split('/').map(str::to_owned).chain(values).map(cut).collect()
}

fn literal_segments(path: &str) -> Vec<Pattern> {
    url::segments(path).iter().map(Pattern::literal).collect()
}

impl Payload {
    fn of(written: Written, body: &Pattern, half: &str) -> Payload {
        match (written, body) {
            (_, Pattern::Absent) => Payload::None,
            (Written::Keys, Pattern::Object(keys)) if keys.is_empty() => Payload::Unchecked,
            (Written::Value | Written::Keys | Written::Graphql, _) => Payload::Json(body.clone()),
            (Written::List, _) => Payload::Lines(body.clone()),
            (Written::Pairs, _) => Payload::Form(Table::of(body, half)),
            (Written::Parts, _) => Payload::Multipart(Table::of_parts(body, half)),
            _ if body.as_str() == Some("") => Payload::None,
            _ => (body.as_str().and_then(stream::structured))
                .map_or(Payload::Opaque, |value| Payload::Json(Pattern::literal(&value))),
        }
    }
}

impl Table {
    fn of(table: &Pattern, half: &str) -> Table {
        Table {
            values: named(table, half).map(|(name, value)| (name.clone(), value.clone())).collect(),
            is_open: !matches!(present(table, half), Pattern::Object(_) | Pattern::Absent),
        }
    }

    /// Multipart parts by name. A file's content is left open.
    fn of_parts(parts: &Pattern, half: &str) -> Table {
        let mut table = Table { values: Map::default(), is_open: false };
        let (Pattern::Array(parts) | Pattern::Unordered(parts)) = parts else {
            return Table { is_open: true, ..table };
        };
        for part in parts {
            let fields: Map<&Pattern> = named(part, half).map(|(key, value)| (key.clone(), value)).collect();
            let Some(name) = fields.get("name").and_then(|name| name.as_str()) else {
                table.is_open = true;
                continue;
            };
            let content = fields
                .get("text")
                .or(fields.get("json"))
                .filter(|_| !fields.keys().any(|key| key.starts_with("filename")));
            let content = content.map_or(Pattern::Any, |content| (*content).clone());
            match table.values.get_mut(name) {
                Some(Pattern::Array(earlier)) => earlier.push(content),
                Some(first) => *first = Pattern::Array(vec![first.clone(), content]),
                None => _ = table.values.insert(name.to_owned(), content),
            }
        }
        table
    }

    /// As an object, in which `a[b][0]` and `a[]` are nested values, unless that is a name in `whole`.
    pub fn nested(&self, whole: &IndexSet<&str>) -> Pattern {
        let mut root = Pattern::Object(Map::default());
        for (name, value) in &self.values {
            let (head, brackets) = name
                .split_once('[')
                .filter(|_| name.ends_with(']') && !whole.contains(name.as_str()))
                .unwrap_or((name, ""));
            let steps = brackets.strip_suffix(']').into_iter().flat_map(|inner| inner.split("]["));
            let steps: Vec<&str> =
                [head].into_iter().chain(steps).take(sdk_parity_core::limits::NESTING).collect();
            insert(&mut root, &steps, value);
        }
        match root {
            Pattern::Object(fields) if self.is_open => Pattern::Partial(fields),
            closed => closed,
        }
    }
}

fn insert(slot: &mut Pattern, steps: &[&str], value: &Pattern) {
    let Some((step, rest)) = steps.split_first() else { return *slot = value.clone() };
    if matches!(slot, Pattern::Absent) {
        let is_index = step.is_empty() || *step == "0";
        *slot = if is_index { Pattern::Array(Vec::new()) } else { Pattern::Object(Map::default()) };
    }
    match (slot, value) {
        (Pattern::Object(fields), _) => {
            insert(fields.entry((*step).to_owned()).or_insert(Pattern::Absent), rest, value)
        }
        (Pattern::Array(all), Pattern::Array(values)) if rest.is_empty() => {
            all.extend(values.iter().cloned())
        }
        (Pattern::Array(all), _) => {
            let at = step.parse().ok().filter(|at| *at < all.len()).unwrap_or_else(|| {
                all.push(Pattern::Absent);
                all.len() - 1
            });
            insert(&mut all[at], rest, value);
        }
        _ => {}
    }
}
