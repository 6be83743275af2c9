//! Changes YAML text from one value to another, by insertions and replacements that are as small as can be.

use super::read::Node;
use super::write::{self, WIDTH};
use crate::json::Json;
use crate::json::layout::Layout;
use std::ops::Range;

const BREAKS: [char; 2] = ['\n', '\r'];

struct Edits<'a> {
    text: &'a str,
    /// Of two at one place, the inner one comes first.
    all: Vec<(Range<usize>, String)>,
}

/// The caller must read the result again: an anchor can carry a change to other places.
pub fn apply(text: &str, root: &Node, old: &Json, new: &Json) -> String {
    let mut edits = Edits { text, all: Vec::new() };
    edits.inside(root, old, new, false);
    edits.all.sort_by_key(|(range, _)| range.start);
    let (mut edited, mut copied, newline) = (String::new(), 0, Layout::of(text).newline);
    for (range, new) in edits.all {
        edited.push_str(&text[copied..range.start.max(copied)]);
        edited.push_str(&new.replace('\n', newline));
        copied = range.end.max(copied);
    }
    edited + &text[copied..]
}

impl Edits<'_> {
    /// Changes a member, or with no key an item. None if what holds it must be replaced.
    fn change(
        &mut self,
        key: Option<&str>,
        node: &Node,
        old: &Json,
        new: &Json,
        in_flow: bool,
    ) -> Option<()> {
        let before = self.all.len();
        if old == new || self.inside(node, old, new, in_flow).is_some() {
            return Some(());
        }
        self.all.truncate(before);
        let (line, column) = (write::flow(new), || self.column(node.key_start));
        let edit = match node.end {
            Some(end) if in_flow || key.is_none() || line.len() < WIDTH / 2 => (node.start..end, line),
            _ if in_flow => return None,
            _ => (node.key_start..self.end_of_member(node), write::block(Some(key?), new, column())),
        };
        self.all.push(edit);
        Some(())
    }

    /// Changes a collection child by child.
    fn inside(&mut self, node: &Node, old: &Json, new: &Json, in_flow: bool) -> Option<()> {
        let (last, in_flow) = (node.children.last()?, in_flow || node.end.is_some());
        let (before, after) = (write::children(old), write::children(new));
        if after.first()?.0.is_some() != before[0].0.is_some() {
            return None;
        }
        for (index, (key, old)) in before.iter().enumerate() {
            let kept = key.map_or(after.get(index).map(|(_, item)| *item), |key| new.get(key));
            match (node.children.get(index), kept) {
                (Some(child), Some(new)) => self.change(*key, child, old, new, in_flow)?,
                (Some(child), None) if key.is_some() && !in_flow => self.remove(child)?,
                (_, None) => return None,
                // It came through `<<`, so a new value is added below.
                (None, Some(_)) => {}
            }
        }
        for (index, (key, value)) in after.iter().enumerate() {
            let found = key.map_or(Some(index), |key| old.as_object()?.get_index_of(key));
            let found = found.and_then(|index| Some((index, before.get(index)?.1)));
            if found.is_some_and(|(index, old)| index < node.children.len() || old == *value) {
                continue;
            }
            let (at, added) = if in_flow {
                let head = key.map(|key| write::head(Some(key)) + " ").unwrap_or_default();
                (last.end?, format!(", {head}{}", write::flow(value)))
            } else {
                let start = if key.is_some() { last.key_start } else { self.dash_before(last.start)? };
                let column = self.column(start);
                let added = format!("\n{}{}", " ".repeat(column), write::block(*key, value, column));
                (self.end_of_block(start, key.is_some()), added)
            };
            self.all.push((at..at, added));
        }
        Some(())
    }

    /// Removes the lines of a member that starts a line.
    fn remove(&mut self, member: &Node) -> Option<()> {
        let before = self.text[..member.key_start].trim_end_matches(' ');
        let before = before.strip_suffix("\r\n").or(before.strip_suffix(BREAKS))?;
        self.all.push((before.len()..self.end_of_member(member), String::new()));
        Some(())
    }

    fn column(&self, offset: usize) -> usize {
        offset - self.text[..offset].rfind(BREAKS).map_or(0, |at| at + 1)
    }

    /// The `-` of the item whose value starts here.
    fn dash_before(&self, offset: usize) -> Option<usize> {
        let mut end = offset;
        loop {
            let start = end - self.column(end);
            let line = self.text[start..end].trim_start();
            if let Some(rest) = line.strip_prefix('-') {
                return (!rest.trim_start().starts_with('-')).then_some(end - line.len());
            }
            end = start.checked_sub(1)?;
        }
    }

    fn end_of_member(&self, member: &Node) -> usize {
        self.end_of_block(member.key_start, true)
    }

    /// The end of the last line of the member or item that starts here. A key's list need not be indented.
    fn end_of_block(&self, start: usize, is_member: bool) -> usize {
        let column = self.column(start);
        let (mut at, mut end) = (start, start);
        for line in self.text[start..].split(BREAKS) {
            let content = line.trim_start();
            let indent = line.len() - line.trim_start_matches(' ').len();
            let is_item = is_member && indent == column && content.split(' ').next() == Some("-");
            if at == start
                || (indent > column && !content.is_empty())
                || is_item
                || content.starts_with([']', '}'])
            {
                end = at + line.len();
            } else if !content.is_empty() && !content.starts_with('#') {
                break;
            }
            at += line.len() + 1;
        }
        end
    }
}
