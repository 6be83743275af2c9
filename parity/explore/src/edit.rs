//! Edits a JSON file that people keep: its comments, order, layout, line endings and encoding stay.

use crate::layout::{Layout, indentation};
use sdk_parity_core::json::outline::{self, Child};
use sdk_parity_core::json::{Dialect, Json, pointer};
use sdk_parity_core::source::{Encoding, Source};

/// Places are given as the offset of an object or array, and a pointer from there; offset 0 is the
/// whole document. An edit moves all that follows it, so work from the end of the file to its start.
pub struct Editor {
    text: String,
    encoding: Encoding,
    layout: Layout,
}

impl Editor {
    /// The source must hold well-formed JSON, comments and trailing commas allowed.
    pub fn new(source: &Source) -> Editor {
        Editor { text: source.text.clone(), encoding: source.encoding, layout: Layout::of(&source.text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text, in the encoding that it was read in.
    pub fn bytes(&self) -> Vec<u8> {
        let (Encoding::Utf8 { mark } | Encoding::Utf16 { mark, .. }) = self.encoding;
        let text = format!("{}{}", if mark { "\u{feff}" } else { "" }, self.text);
        match self.encoding {
            Encoding::Utf8 { .. } => text.into_bytes(),
            Encoding::Utf16 { big_endian: true, .. } => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Encoding::Utf16 { .. } => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        }
    }

    /// The member or element at `path`.
    pub fn get(&self, offset: usize, path: &str) -> Option<Json> {
        let (parent, key) = (path.rsplit_once('/')?.0, pointer::steps(path).pop()?);
        let own = outline::children(&self.text, self.find(offset, parent)?).find(|child| child.key == key)?;
        Json::parse_as(&self.text[own.start..own.end], Dialect::Typed).ok()
    }

    /// Gives the object at `path` this member. What is already so keeps its text, however deep it
    /// lies. A new key goes in front of `before`, or else last. False if there is no such object.
    pub fn set(&mut self, offset: usize, path: &str, key: &str, value: &Json, before: Option<&str>) -> bool {
        let Some(object) = self.container(offset, path, '{') else { return false };
        let members = self.members(object);
        match members.iter().find(|member| member.key == key) {
            Some(member) => self.replace(member, value),
            None => {
                let index = members.iter().position(|member| Some(member.key.as_str()) == before);
                self.insert(object, index.unwrap_or(members.len()), Some(key), value);
            }
        }
        true
    }

    /// Adds an element at the end of the array at `path`. False if there is no such array.
    pub fn push(&mut self, offset: usize, path: &str, value: &Json) -> bool {
        let Some(array) = self.container(offset, path, '[') else { return false };
        self.insert(array, self.members(array).len(), None, value);
        true
    }

    fn container(&self, offset: usize, path: &str, bracket: char) -> Option<usize> {
        self.find(offset, path).filter(|start| self.text[*start..].starts_with(bracket))
    }

    fn find(&self, offset: usize, path: &str) -> Option<usize> {
        pointer::steps(path).iter().try_fold(self.skip_blank(offset, false), |start, step| {
            outline::children(&self.text, start).find(|child| child.key == *step).map(|child| child.start)
        })
    }

    fn members(&self, container: usize) -> Vec<Child> {
        outline::children(&self.text, container).collect()
    }

    fn replace(&mut self, member: &Child, value: &Json) {
        let old = Json::parse_as(&self.text[member.start..member.end], Dialect::Typed).unwrap_or_default();
        match (&old, value) {
            _ if old == *value => {}
            (Json::Object(old), Json::Object(new)) if new.keys().any(|key| old.contains_key(key)) => {
                for (key, item) in new {
                    self.set(member.start, "", key, item, None);
                }
                old.keys()
                    .filter(|key| !new.contains_key(*key))
                    .for_each(|key| self.remove(member.start, key));
            }
            (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
                self.members(member.start)
                    .iter()
                    .zip(new)
                    .rev()
                    .for_each(|(own, item)| self.replace(own, item));
            }
            _ => {
                let indent = self.starts_line(member.key_start).then(|| self.indent_at(member.key_start));
                let text = self.layout.value(value, indent, member.start - member.key_start);
                self.text.replace_range(member.start..member.end, &text);
            }
        }
    }

    fn remove(&mut self, object: usize, key: &str) {
        let members = self.members(object);
        let Some(index) = members.iter().position(|member| member.key == key) else { return };
        let (member, comma) = (&members[index], self.comma_after(members[index].end));
        if let Some(end) = comma {
            self.text.remove(end - 1);
        }
        let stands_alone = self.text[member.end..].trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        let blank: &[char] = if stands_alone { &[' ', '\t', '\r', '\n'] } else { &[' '] };
        let start = match self.starts_line(member.key_start) && !stands_alone {
            true => member.key_start,
            false => self.text[..member.key_start].trim_end_matches(blank).len(),
        };
        self.text.replace_range(start..member.end, "");
        if let Some(end) =
            members[..index].last().filter(|_| comma.is_none()).and_then(|own| self.comma_after(own.end))
        {
            self.text.remove(end - 1);
        }
    }

    fn insert(&mut self, container: usize, index: usize, key: Option<&str>, value: &Json) {
        let members = self.members(container);
        let Some(neighbour) = members.get(index).or(members.last()) else {
            return self.insert_only(container, key, value);
        };
        let previous_end = members[..index].last().map(|previous| previous.end);
        let comma = previous_end.and_then(|end| self.comma_after(end));
        let lacks_comma = previous_end.filter(|_| comma.is_none());
        let after = comma.or(previous_end).unwrap_or(container + 1);
        let own_comma = if lacks_comma.is_some() { "" } else { "," };
        let line_starter = members
            .iter()
            .rfind(|member| member.key_start <= neighbour.key_start && self.starts_line(member.key_start));
        let (at, text) = if let Some(starter) =
            line_starter.or(members.iter().find(|own| self.starts_line(own.key_start)))
        {
            let indent = self.indent_at(starter.key_start);
            let member = self.layout.member(key, value, Some(indent));
            // A comment at the end of a line stays with that line.
            let at = after + self.text[after..self.skip_blank(after, true)].trim_end().len();
            (at, format!("{}{indent}{member}{own_comma}", self.layout.newline))
        } else if index < members.len() {
            (neighbour.key_start, format!("{}, ", self.layout.member(key, value, None)))
        } else {
            (after, format!(" {}{own_comma}", self.layout.member(key, value, None)))
        };
        self.text.insert_str(at, &text);
        if let Some(end) = lacks_comma {
            self.text.insert(end, ',');
        }
    }

    fn insert_only(&mut self, container: usize, key: Option<&str>, value: &Json) {
        let close = self.skip_blank(container + 1, false);
        let end = self.text[..close].trim_end().len();
        let (newline, outer) = (self.layout.newline, self.indent_at(container));
        let text = if self.text.contains(['\r', '\n']) {
            let inner = format!("{outer}{}", self.layout.unit);
            format!("{newline}{inner}{}{newline}{outer}", self.layout.member(key, value, Some(&inner)))
        } else {
            self.layout.member(key, value, None)
        };
        self.text.replace_range(end..close, &text);
    }

    /// The offset after the comma that follows a value, if one does.
    fn comma_after(&self, end: usize) -> Option<usize> {
        let next = self.skip_blank(end, false);
        self.text[next..].starts_with(',').then_some(next + 1)
    }

    /// Steps over blank space and comments, or over those on this line.
    fn skip_blank(&self, mut at: usize, this_line: bool) -> usize {
        loop {
            let rest = &self.text[at..];
            at += match rest.as_bytes() {
                [b' ' | b'\t', ..] => 1,
                [b'\r' | b'\n', ..] if !this_line => 1,
                [b'/', b'/', ..] => rest.find(['\r', '\n']).unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                _ => return at,
            };
        }
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[..at].trim_end_matches([' ', '\t']).ends_with(['\r', '\n'])
    }

    fn indent_at(&self, at: usize) -> &str {
        indentation(&self.text[self.text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)..])
    }
}
