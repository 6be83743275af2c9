//! Edits a JSON file that people keep, through its concrete syntax tree: its comments, order, layout,
//! line endings and encoding stay.

use crate::json::layout::Layout;
use crate::json::{Dialect, Json, pointer};
use crate::source::Source;
use jsonc_parser::cst::{CstInputValue, CstLeafNode, CstNode, CstObject, CstRootNode};
use std::cell::OnceCell;
use std::collections::HashMap;

/// A place is the offset of an object in the source, and a pointer from there; offset 0 is the whole
/// document.
pub struct Editor {
    root: CstRootNode,
    objects: HashMap<usize, CstNode>,
    text: OnceCell<String>,
    layout: Layout,
    is_one_line: bool,
    /// What the tree has in front of the file's text.
    lead: &'static str,
    ends_lines_with_cr: bool,
    encode: fn(&str) -> Vec<u8>,
}

impl Editor {
    /// The source must hold well-formed JSON, comments and trailing commas allowed.
    pub fn new(source: &Source) -> Editor {
        // The parser does not end a line at a lone CR. One byte stands for another, so offsets stay.
        let text =
            Vec::from_iter(source.text.split("\r\n").map(|line| line.replace('\r', "\n"))).join("\r\n");
        let is_one_line = !text.trim().contains('\n');
        // At each edit the library looks for a line ending and an indent, through the whole tree if need be.
        let lead = if is_one_line { "\n " } else { "" };
        let (root, mut objects) = (parse(&format!("{lead}{text}")), HashMap::new());
        index(root.children(), &mut 0, &mut objects);
        let mut objects: HashMap<_, _> =
            objects.into_iter().map(|(at, own)| (at - lead.len(), own)).collect();
        objects.extend(root.value().map(|whole| (0, whole)));
        Editor {
            root,
            objects,
            text: source.text.clone().into(),
            layout: Layout::of(&text),
            is_one_line,
            lead,
            ends_lines_with_cr: !source.text.contains('\n'),
            encode: source.encoder(),
        }
    }

    pub fn text(&self) -> &str {
        let newline = if self.ends_lines_with_cr { "\r" } else { "\n" };
        self.text.get_or_init(|| self.root.to_string()[self.lead.len()..].replace('\n', newline))
    }

    /// The text, in the encoding that it was read in.
    pub fn bytes(&self) -> Vec<u8> {
        (self.encode)(self.text())
    }

    /// The member or element at `path`.
    pub fn get(&self, offset: usize, path: &str) -> Option<Json> {
        at(self.objects.get(&offset)?, &pointer::steps(path), &value_of)
    }

    /// Gives the object at `path` this member. What is already so keeps its text, however deep it
    /// lies. A new key goes in front of `before`, or else last. False if there is no such object.
    pub fn set(&mut self, offset: usize, path: &str, key: &str, value: &Json, before: Option<&str>) -> bool {
        self.text.take();
        let set =
            |node: &CstNode| node.as_object().map(|object| self.set_member(&object, key, value, before));
        self.objects.get(&offset).and_then(|node| at(node, &pointer::steps(path), &set)).is_some()
    }

    /// Adds an element at the end of the array at `path`. False if there is no such array.
    pub fn push(&mut self, offset: usize, path: &str, value: &Json) -> bool {
        self.text.take();
        let push = |node: &CstNode| {
            let array = node.as_array()?;
            if !self.is_one_line && array.child_at_index(2).is_none() {
                array.ensure_multiline();
            }
            let element = array.append(CstInputValue::Null);
            align(&element);
            self.write(&element, value)
        };
        self.objects.get(&offset).and_then(|node| at(node, &pointer::steps(path), &push)).is_some()
    }

    fn set_member(&self, object: &CstObject, key: &str, value: &Json, before: Option<&str>) {
        if let Some(old) = object.get(key).and_then(|member| member.value()) {
            return self.replace(&old, value);
        }
        let children = object.children();
        let stays_on_its_line = !children.iter().any(CstNode::is_newline)
            && (self.is_one_line || !object.properties().is_empty());
        let member = match before.and_then(|before| object.get(before)) {
            Some(next) => object.insert(next.property_index(), key, CstInputValue::Null),
            None => object.append(key, CstInputValue::Null),
        };
        if stays_on_its_line {
            join_lines(object, children[1].is_whitespace());
        }
        align(&member.clone().into());
        member.value().and_then(|node| self.write(&node, value));
    }

    fn replace(&self, node: &CstNode, value: &Json) {
        let old = value_of(node).unwrap_or_default();
        let in_place = |node: &CstNode| match (&old, value) {
            _ if old == *value => Some(()),
            (Json::Object(old), Json::Object(new)) if new.keys().any(|key| old.contains_key(key)) => {
                let object = node.as_object()?;
                new.iter().for_each(|(key, item)| self.set_member(&object, key, item, None));
                let gone = old.keys().filter(|key| !new.contains_key(*key));
                gone.filter_map(|key| object.get(key)).for_each(|member| member.remove());
                Some(())
            }
            (Json::Array(old), Json::Array(new)) if old.len() == new.len() => {
                node.as_array()?.elements().iter().zip(new).for_each(|(own, item)| self.replace(own, item));
                Some(())
            }
            _ => None,
        };
        at(node, &[], &in_place).or_else(|| self.write(node, value));
    }

    /// The library would put every member on a line of its own, so a new value goes in as one piece of
    /// text, laid out by us. A number is the node that holds any text.
    fn write(&self, node: &CstNode, value: &Json) -> Option<()> {
        let member = node.parent()?.as_object_prop();
        let key_width = member.as_ref().and_then(|own| own.decoded_name()).map_or(0, |key| key.len() + 4);
        let whole = member.map_or(node.clone(), CstNode::from);
        let starts_line = whole.previous_siblings().find(|own| !own.is_whitespace())?.is_newline();
        let indent = starts_line.then(|| whole.indent_text().unwrap_or_default());
        let text = CstInputValue::Number(self.layout.value(value, indent.as_deref(), key_width));
        let written = match node.clone() {
            CstNode::Leaf(CstLeafNode::NumberLit(old)) => old.replace_with(text),
            CstNode::Leaf(CstLeafNode::StringLit(old)) => old.replace_with(text),
            CstNode::Leaf(CstLeafNode::BooleanLit(old)) => old.replace_with(text),
            CstNode::Leaf(CstLeafNode::NullKeyword(old)) => old.replace_with(text),
            _ if let Some(old) = node.as_object() => old.replace_with(text),
            _ => node.as_array()?.replace_with(text),
        };
        written.map(drop)
    }
}

fn parse(text: &str) -> CstRootNode {
    CstRootNode::parse(text, &Default::default()).expect("our own parser has accepted this text")
}

fn value_of(node: &CstNode) -> Option<Json> {
    Json::parse_as(&node.to_string(), Dialect::Typed).ok()
}

fn index(nodes: Vec<CstNode>, offset: &mut usize, objects: &mut HashMap<usize, CstNode>) {
    for node in nodes {
        objects.extend(node.as_object().map(|_| (*offset, node.clone())));
        match node {
            CstNode::Leaf(leaf) => *offset += leaf.to_string().len(),
            CstNode::Container(container) => index(container.children(), offset, objects),
        }
    }
}

/// Works on the node that `steps` lead to. A value that was written as text is parsed on the way.
fn at<T>(node: &CstNode, steps: &[String], work: &dyn Fn(&CstNode) -> Option<T>) -> Option<T> {
    if let Some(written) = node.as_number_lit().filter(|own| own.to_string().starts_with(['{', '['])) {
        let tree = parse(&format!("\n{}{written}", node.indent_text().unwrap_or_default()));
        let done = at(&tree.value()?, steps, work);
        written.set_raw_value(tree.value()?.to_string());
        return done;
    }
    let Some((step, rest)) = steps.split_first() else { return work(node) };
    let child = match node.as_object() {
        Some(object) => object.get(step)?.value(),
        None => node.as_array()?.elements().into_iter().nth(step.parse().ok()?),
    };
    at(&child?, rest, work)
}

/// Undoes the line breaks that the library adds to an object that gets a new member.
fn join_lines(object: &CstObject, is_padded: bool) {
    object.children().into_iter().filter(CstNode::is_newline).for_each(CstNode::remove);
    let children = object.children();
    for (index, space) in
        children.iter().enumerate().filter_map(|(index, own)| Some((index, own.as_whitespace()?)))
    {
        let is_edge = index == 1 || index + 2 == children.len();
        space.set_value(if is_edge && !is_padded { "" } else { " " }.to_owned());
    }
}

/// Gives a new member the indent of its neighbour, where the library has guessed another.
fn align(new: &CstNode) -> Option<()> {
    let neighbour =
        new.previous_siblings().chain(new.next_siblings()).find(|own| !own.is_trivia() && !own.is_token());
    new.indent_text()?;
    new.previous_sibling()?.as_whitespace()?.set_value(neighbour?.indent_text()?);
    Some(())
}
