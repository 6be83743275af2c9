//! Where values stand in a text that has already parsed. Places are found when an error needs
//! them, so that values carry none.

use super::Map;
use super::parse::{Dialect, Parser};
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// Matchers that only wrap a value.
const WRAPPERS: [&str; 3] = ["$$partial", "$$optional", "$$literal"];
/// A shorter value is quicker to read again than to remember.
const REMEMBERED_BYTES: usize = 2048;

/// One member of an object, or one element of an array with its index as the key.
#[derive(Clone, Debug)]
pub struct Child {
    pub key: String,
    /// Where its key starts; for an element, where its value starts.
    pub key_start: usize,
    pub start: usize,
    pub end: usize,
}

/// The children of the value that starts at or after `offset`.
pub fn children(text: &str, offset: usize) -> impl Iterator<Item = Child> {
    let mut parser = Parser::new(text, offset, Dialect::Typed);
    let close = match parser.peek_token() {
        Ok(Some(b'{')) => Some(b'}'),
        Ok(Some(b'[')) => Some(b']'),
        _ => None,
    };
    let mut more = close.is_some_and(|close| parser.open(close).unwrap_or(false));
    (0_usize..).map_while(move |index| {
        let close = close.filter(|_| more)?;
        parser.peek_token().ok()?;
        let key_start = parser.at;
        let key = if close == b'}' { member_key(&mut parser)? } else { index.to_string() };
        let start = parser.at;
        skip_value(&mut parser)?;
        let end = parser.at;
        more = parser.separator(close).ok()?;
        Some(Child { key, key_start, start, end })
    })
}

/// Follows `steps` from the value at `offset` as far as they exist, looking through matchers that
/// only wrap a value. Gives the last child reached and the number of steps taken.
pub fn descend<S: AsRef<str>>(text: &str, offset: usize, steps: &[S]) -> Option<(Child, usize)> {
    walk(offset, steps, |offset, step| {
        children(text, offset).find(|child| child.key == step || WRAPPERS.contains(&child.key.as_str()))
    })
}

/// The children of one text's large values, so that finding every row of a table reads it once.
#[derive(Debug, Default)]
pub(crate) struct Index(Mutex<HashMap<usize, Map<Child>>>);

impl Index {
    /// As [`descend`].
    pub fn descend(&self, text: &str, offset: usize, steps: &[String]) -> Option<(Child, usize)> {
        let mut large = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        walk(offset, steps, |offset, step| {
            let pick =
                |all: &Map<Child>| [step].iter().chain(&WRAPPERS).find_map(|key| all.get(*key)).cloned();
            if let Some(all) = large.get(&offset) {
                return pick(all);
            }
            let all: Map<Child> = children(text, offset).map(|child| (child.key.clone(), child)).collect();
            let picked = pick(&all);
            if all.last().is_some_and(|(_, last)| last.end - offset > REMEMBERED_BYTES) {
                large.insert(offset, all);
            }
            picked
        })
    }
}

fn walk<S: AsRef<str>>(
    offset: usize,
    steps: &[S],
    mut child_for: impl FnMut(usize, &str) -> Option<Child>,
) -> Option<(Child, usize)> {
    let mut reached: Option<(Child, usize)> = None;
    let (mut offset, mut taken) = (offset, 0);
    while let Some(step) = steps.get(taken).map(AsRef::as_ref) {
        let Some(child) = child_for(offset, step) else { break };
        offset = child.start;
        if child.key == step {
            taken += 1;
            reached = Some((child, taken));
        }
    }
    reached
}

fn member_key(parser: &mut Parser) -> Option<String> {
    let key = parser.string().ok()?;
    parser.peek_token().ok()??;
    parser.at += 1;
    parser.peek_token().ok()?;
    Some(key)
}

fn skip_value(parser: &mut Parser) -> Option<()> {
    let mut depth = 0_usize;
    loop {
        match parser.peek_token().ok()?? {
            b'"' => skip_string(parser)?,
            byte @ (b'{' | b'[' | b'}' | b']' | b',' | b':') => {
                depth = (depth + usize::from(matches!(byte, b'{' | b'[')))
                    .checked_sub(usize::from(matches!(byte, b'}' | b']')))?;
                parser.at += 1;
            }
            _ => {
                let in_scalar = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                parser.at += parser.rest().iter().take_while(in_scalar).count().max(1);
            }
        }
        if depth == 0 {
            return Some(());
        }
    }
}

fn skip_string(parser: &mut Parser) -> Option<()> {
    parser.at += 1;
    loop {
        let rest = parser.text.as_bytes().get(parser.at..)?;
        let stop = memchr::memchr2(b'"', b'\\', rest)?;
        parser.at += stop + 1;
        if rest[stop] == b'"' {
            return Some(());
        }
        parser.at += 1;
    }
}
