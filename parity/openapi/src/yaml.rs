//! YAML 1.2 as JSON, with numbers as they were written.

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, StrInput};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::limits::{ALIASED_BYTES, NESTING, mebibytes};
use sdk_parity_core::source::{LoadError, Source};
use std::collections::HashMap;

struct Reader<'a> {
    source: &'a Source,
    events: Parser<'a, StrInput<'a>>,
    /// Each with its weight and its height.
    anchors: HashMap<usize, (Json, usize, usize)>,
    /// About how many bytes the values so far take, and how many of those are copies.
    weight: usize,
    aliased: usize,
}

pub fn document(source: &Source) -> Result<Json, LoadError> {
    let events = Parser::new_from_str(&source.text);
    let mut reader = Reader { source, events, anchors: HashMap::new(), weight: 0, aliased: 0 };
    let mut document = None;
    loop {
        match reader.next()? {
            (Event::StreamEnd, _) => return Ok(document.unwrap_or_default()),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (_, at) if document.is_some() => {
                return Err(reader.error(at, "a second YAML document starts here"));
            }
            (event, at) => document = Some(reader.value(event, at, 0)?.0),
        }
    }
}

impl<'a> Reader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Marker), LoadError> {
        match self.events.next_event() {
            Some(Ok((event, span))) => Ok((event, span.start)),
            Some(Err(error)) => {
                Err(self.error(*error.marker(), format!("this is not YAML: {}", error.info())))
            }
            None => Ok((Event::StreamEnd, Marker::default())),
        }
    }

    /// The value that starts with this event, and how many levels it has.
    fn value(&mut self, event: Event<'a>, at: Marker, depth: usize) -> Result<(Json, usize), LoadError> {
        let too_deep =
            |reader: &Reader| reader.error(at, format!("nested deeper than the limit of {NESTING} levels"));
        if depth > NESTING {
            return Err(too_deep(self));
        }
        let before = self.weight;
        self.weight += size_of::<Json>();
        let (anchor, (value, height)) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                self.weight += text.len();
                let is_text = style != ScalarStyle::Plain || tag.is_some_and(|tag| tag.suffix == "str");
                (anchor, (if is_text { text.into_owned().into() } else { plain(&text) }, 0))
            }
            Event::SequenceStart(anchor, _) => (anchor, self.sequence(depth + 1)?),
            Event::MappingStart(anchor, _) => (anchor, self.mapping(depth + 1)?),
            Event::Alias(anchor) => {
                let unfinished = || self.error(at, "this alias stands inside its own anchor; use `$ref`");
                let (value, weight, height) = self.anchors.get(&anchor).ok_or_else(unfinished)?;
                if depth + height > NESTING {
                    return Err(too_deep(self));
                }
                self.weight += weight;
                (0, (value.clone(), *height))
            }
            _ => return Err(self.error(at, "this is not YAML: a value is missing")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), self.weight - before, height));
        }
        Ok((value, height))
    }

    /// Counts what aliases and anchors copy, which a few lines can make enormous.
    fn child(&mut self, event: Event<'a>, at: Marker, depth: usize) -> Result<(Json, usize), LoadError> {
        let is_copy = !matches!(
            event,
            Event::Scalar(_, _, 0, _) | Event::SequenceStart(0, _) | Event::MappingStart(0, _)
        );
        let before = self.weight;
        let child = self.value(event, at, depth)?;
        self.aliased += if is_copy { self.weight - before } else { 0 };
        if self.aliased > ALIASED_BYTES {
            return Err(self.error(
                at,
                format!("aliases expand to more than the limit of {}", mebibytes(ALIASED_BYTES)),
            ));
        }
        Ok(child)
    }

    fn sequence(&mut self, depth: usize) -> Result<(Json, usize), LoadError> {
        let (mut items, mut height) = (Vec::new(), 0);
        loop {
            let (event, at) = self.next()?;
            if event == Event::SequenceEnd {
                return Ok((Json::Array(items), height + 1));
            }
            let (item, own) = self.child(event, at, depth)?;
            height = height.max(own);
            items.push(item);
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<(Json, usize), LoadError> {
        let (mut entries, mut merged, mut height) = (Object::default(), Vec::new(), 0);
        loop {
            let (key, is_merge, key_at) = match self.next()? {
                (Event::MappingEnd, _) => break,
                (Event::Scalar(key, style, ..), at) => {
                    (key.to_string(), key == "<<" && style == ScalarStyle::Plain, at)
                }
                (_, at) => return Err(self.error(at, "a key must be a string")),
            };
            let (event, at) = self.next()?;
            let (value, own) = self.child(event, at, depth)?;
            height = height.max(own);
            match value {
                Json::Array(all) if is_merge => merged.extend(all),
                one if is_merge => merged.push(one),
                _ if entries.contains_key(&key) => {
                    return Err(self.error(key_at, format!("the key `{key}` is repeated")));
                }
                value => _ = entries.insert(key, value),
            }
        }
        for (key, value) in merged.iter().filter_map(Json::as_object).flatten() {
            entries.entry(key.clone()).or_insert_with(|| value.clone());
        }
        Ok((Json::Object(entries), height + 1))
    }

    fn error(&self, at: Marker, message: impl Into<String>) -> LoadError {
        let text = &self.source.text;
        let line = self.source.start_of_line(at.line());
        let column: usize = text[line..].chars().take(at.col()).map(char::len_utf8).sum();
        self.source.error_at(line + column, message)
    }
}

/// An unquoted scalar, by YAML's core schema.
fn plain(text: &str) -> Json {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Json> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    let based = |prefix, radix| {
        u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok().map(|whole| whole.to_string())
    };
    // What JSON lacks: `0x10`, `0o7`, `+1`, `.5`, `5.` and `007`.
    let respelt =
        || based("0x", 16).or(based("0o", 8)).or(text.parse::<f64>().ok().map(|float| float.to_string()));
    Json::parse(text).ok().or_else(|| Json::parse(&respelt()?).ok())
}
