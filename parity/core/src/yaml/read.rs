//! YAML 1.2 as JSON, with numbers as they were written.

use crate::json::{Json, Object};
use crate::limits::{ALIASED_BYTES, NESTING, mebibytes};
use crate::source::{LoadError, Source};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span, StrInput, Tag};
use std::collections::HashMap;
use std::ops::Range;

/// Where a value is written.
#[derive(Default)]
pub struct Node {
    /// For an item, the same as `start`.
    pub key_start: usize,
    pub start: usize,
    /// None in block style, where the indentation ends a value, and for a value that is left out.
    pub end: Option<usize>,
    /// In the value's order. An alias has none, and what `<<` brings in comes after them.
    pub children: Vec<Node>,
}

/// What becomes of a tag or a number that JSON lacks.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    IsText,
    IsRefused,
}

/// A value, how many levels it has, and its place.
type Value = (Json, usize, Node);

struct Reader<'a> {
    unknown: Unknown,
    /// The last marker that was turned into an offset, and that offset.
    last: (Marker, usize),
    source: &'a Source,
    events: Parser<'a, StrInput<'a>>,
    /// Each with its weight and its height.
    anchors: HashMap<usize, (Json, usize, usize)>,
    /// About how many bytes the values so far take, and how many of those are copies.
    weight: usize,
    aliased: usize,
}

pub fn document(source: &Source, unknown: Unknown) -> Result<(Json, Node), LoadError> {
    let (events, last) = (Parser::new_from_str(&source.text), (Marker::default(), 0));
    let mut reader = Reader { unknown, last, source, events, anchors: HashMap::new(), weight: 0, aliased: 0 };
    let mut document = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => {
                return Ok(document.map(|(value, _, node)| (value, node)).unwrap_or_default());
            }
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (_, at) if document.is_some() => {
                return Err(reader.error(&at, "a second YAML document starts here"));
            }
            (event, at) => document = Some(reader.value(event, at, 0)?),
        }
    }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), LoadError> {
        match self.events.next_event() {
            Some(Ok((event, Span { start, end, .. }))) => Ok((event, self.offset(start)..self.offset(end))),
            Some(Err(error)) => {
                let at = self.offset(*error.marker());
                Err(self.source.error_at(at, format!("this is not YAML: {}", error.info())))
            }
            None => Ok((Event::StreamEnd, 0..0)),
        }
    }

    /// Counts from the last marker on the same line, since a file may be one long line.
    fn offset(&mut self, marker: Marker) -> usize {
        let (text, (last, at)) = (&self.source.text, self.last);
        let bytes = |from: usize, count| text[from..].chars().take(count).map(char::len_utf8).sum::<usize>();
        let offset = if last.line() != marker.line() {
            let line = self.source.start_of_line(marker.line());
            line + bytes(line, marker.col())
        } else if let Some(ahead) = marker.col().checked_sub(last.col()) {
            at + bytes(at, ahead)
        } else {
            at - text[..at].chars().rev().take(last.col() - marker.col()).map(char::len_utf8).sum::<usize>()
        };
        self.last = (marker, offset);
        offset
    }

    /// The value that starts with this event.
    fn value(&mut self, event: Event<'a>, at: Range<usize>, depth: usize) -> Result<Value, LoadError> {
        let too_deep =
            |reader: &Reader| reader.error(&at, format!("nested deeper than the limit of {NESTING} levels"));
        if depth > NESTING {
            return Err(too_deep(self));
        }
        let before = self.weight;
        self.weight += size_of::<Json>();
        let mut node = Node { key_start: at.start, start: at.start, ..Node::default() };
        let (anchor, tag, (value, height)) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                let value = self.scalar(&text, style, tag.as_deref(), &at, &mut node)?;
                (anchor, tag, (value, 0))
            }
            Event::SequenceStart(anchor, tag) => (anchor, tag, self.sequence(&mut node, depth + 1)?),
            Event::MappingStart(anchor, tag) => (anchor, tag, self.mapping(&mut node, depth + 1)?),
            Event::Alias(anchor) => {
                let unfinished = || self.error(&at, "this alias stands inside its own anchor");
                let (value, weight, height) = self.anchors.get(&anchor).ok_or_else(unfinished)?;
                if depth + height > NESTING {
                    return Err(too_deep(self));
                }
                self.weight += weight;
                node.end = Some(at.end);
                (0, None, (value.clone(), *height))
            }
            _ => return Err(self.error(&at, "this is not YAML: a value is missing")),
        };
        if let Some(tag) = tag.filter(|tag| self.unknown == Unknown::IsRefused && !fits(tag, &value)) {
            let error = self.error(&at, format!("the tag `{}` cannot be used for this value", tag.suffix));
            return Err(error.with_help("remove the tag, or put text that starts with `!` in quotes"));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), self.weight - before, height));
        }
        Ok((value, height, node))
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        at: &Range<usize>,
        node: &mut Node,
    ) -> Result<Json, LoadError> {
        self.weight += text.len();
        node.end = scalar_length(&self.source.text[at.start..], text, style).map(|own| at.start + own);
        let is_typed = |tag: &Tag| ["null", "bool", "int", "float"].iter().any(|name| is_core(tag, name));
        let is_text = tag.map_or(style != ScalarStyle::Plain, |tag| !is_typed(tag));
        let value = if is_text { Some(text.into()) } else { plain(text) };
        if value.is_none() && self.unknown == Unknown::IsRefused {
            let error = self.error(at, format!("`{text}` is a number that JSON cannot hold"));
            return Err(error.with_help("put it in quotes if it is text"));
        }
        Ok(value.unwrap_or_else(|| text.into()))
    }

    /// Counts what aliases and anchors copy, which a few lines can make enormous.
    fn child(&mut self, event: Event<'a>, at: Range<usize>, depth: usize) -> Result<Value, LoadError> {
        let is_copy = !matches!(
            event,
            Event::Scalar(_, _, 0, _) | Event::SequenceStart(0, _) | Event::MappingStart(0, _)
        );
        let before = self.weight;
        let child = self.value(event, at.clone(), depth)?;
        self.aliased += if is_copy { self.weight - before } else { 0 };
        if self.aliased > ALIASED_BYTES {
            return Err(self.error(
                &at,
                format!("aliases expand to more than the limit of {}", mebibytes(ALIASED_BYTES)),
            ));
        }
        Ok(child)
    }

    fn sequence(&mut self, node: &mut Node, depth: usize) -> Result<(Json, usize), LoadError> {
        let (mut items, mut height) = (Vec::new(), 0);
        loop {
            let (event, at) = self.next()?;
            if event == Event::SequenceEnd {
                node.end = self.end_of_flow(node, &at, ['[', ']']);
                return Ok((Json::Array(items), height + 1));
            }
            let (item, own, child) = self.child(event, at, depth)?;
            height = height.max(own);
            items.push(item);
            node.children.push(child);
        }
    }

    fn mapping(&mut self, node: &mut Node, depth: usize) -> Result<(Json, usize), LoadError> {
        let (mut entries, mut merged, mut height) = (Object::default(), None, 0);
        loop {
            let (key, is_merge, key_at) = match self.next()? {
                (Event::MappingEnd, at) => break node.end = self.end_of_flow(node, &at, ['{', '}']),
                (Event::Scalar(key, style, ..), at) => {
                    (key.to_string(), key == "<<" && style == ScalarStyle::Plain, at)
                }
                (_, at) => return Err(self.error(&at, "a key must be a string")),
            };
            if if is_merge { merged.is_some() } else { entries.contains_key(&key) } {
                return Err(self.error(&key_at, format!("the key `{key}` is repeated")));
            }
            let (event, at) = self.next()?;
            let (value, own, child) = self.child(event, at, depth)?;
            height = height.max(own);
            if !is_merge {
                entries.insert(key, value);
                node.children.push(Node { key_start: key_at.start, ..child });
                continue;
            }
            let all = if let Json::Array(all) = value { all } else { vec![value] };
            if all.iter().any(|each| each.as_object().is_none()) {
                return Err(self.error(&key_at, "`<<` takes a mapping, or a list of mappings"));
            }
            merged = Some(all);
        }
        for (key, value) in merged.iter().flatten().filter_map(Json::as_object).flatten() {
            entries.entry(key.clone()).or_insert_with(|| value.clone());
        }
        Ok((Json::Object(entries), height + 1))
    }

    /// `last` is the place of the event that ends the collection.
    fn end_of_flow(&self, node: &Node, last: &Range<usize>, [open, close]: [char; 2]) -> Option<usize> {
        let text = &self.source.text;
        // After a trailing comma, the event starts at that comma.
        let rest = text[last.start..].trim_start_matches([',', ' ', '\t', '\r', '\n']);
        (text[node.start..].starts_with(open) && rest.starts_with(close)).then(|| text.len() - rest.len() + 1)
    }

    fn error(&self, at: &Range<usize>, message: impl Into<String>) -> LoadError {
        self.source.error_at(at.start, message)
    }
}

/// How many bytes of `rest` a scalar takes, if it is quoted or else on one line.
fn scalar_length(rest: &str, value: &str, style: ScalarStyle) -> Option<usize> {
    let (quote, escape) = match style {
        ScalarStyle::Plain => return (!value.is_empty() && rest.starts_with(value)).then_some(value.len()),
        ScalarStyle::SingleQuoted => (b'\'', b'\''),
        ScalarStyle::DoubleQuoted => (b'"', b'\\'),
        _ => return None,
    };
    let mut at = 1;
    loop {
        at += match rest.as_bytes().get(at..)? {
            [first, second, ..] if *first == escape && [quote, escape].contains(second) => 2,
            [first, ..] if *first == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

/// Whether a tag is one of the core schema, and says what the value is anyway.
fn fits(tag: &Tag, value: &Json) -> bool {
    let names: &[&str] = match value {
        Json::Null => &["null"],
        Json::Bool(_) => &["bool"],
        Json::Number(_) => &["int", "float"],
        Json::String(_) => &["str"],
        Json::Array(_) => &["seq"],
        Json::Object(_) => &["map"],
    };
    names.iter().any(|name| is_core(tag, name))
}

fn is_core(tag: &Tag, name: &str) -> bool {
    format!("{}{}", tag.handle, tag.suffix).strip_prefix("tag:yaml.org,2002:") == Some(name)
}

/// An unquoted scalar, by YAML's core schema. None for a number that JSON cannot hold.
fn plain(text: &str) -> Option<Json> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        let is_number = |digits: &&str| !digits.is_empty() && digits.chars().all(|own| own.is_digit(radix));
        if let Some(digits) = text.strip_prefix(prefix).filter(is_number) {
            return Json::parse(&u128::from_str_radix(digits, radix).ok()?.to_string()).ok();
        }
    }
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Json::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        ".nan" | ".NaN" | ".NAN" => None,
        _ if [".inf", ".Inf", ".INF"].contains(&unsigned) => None,
        _ if unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.')
            && text.parse::<f64>().is_ok() =>
        {
            // JSON lacks `+1`, `.5`, `5.` and `007`. No digit that counts is lost.
            let (digits, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
            let digits = digits.trim_start_matches('0').trim_end_matches('.');
            let zero = if digits.is_empty() || digits.starts_with('.') { "0" } else { "" };
            let sign = if text.starts_with('-') { "-" } else { "" };
            Json::parse(&format!("{sign}{zero}{digits}{exponent}")).ok()
        }
        _ => Some(text.into()),
    }
}
