//! A body as an XML document. Its tree is JSON whose keys keep the order of the elements:
//!
//! - An element with nothing but text is that text, and any other is an object.
//! - An attribute is `@name`, and `@xmlns` is a namespace that is not the parent's.
//! - Neighbours of one name are a list. If the name comes again later, it is `name[2]`.
//! - Text beside attributes or elements is `#text`.

use super::format::{Content, Format, Written};
use crate::json::{Json, Object};
use crate::limits::{XML_ENTITY_BYTES, XML_NESTING, XML_NODES, mebibytes};
use crate::stream::structured;
use encoding_rs::{Encoding, UTF_8};
use indexmap::IndexSet;
use roxmltree::{Document, Error, NS_XML_URI, Node, ParsingOptions};
use std::collections::HashMap;
use std::sync::LazyLock;

pub const FORMAT: Format = Format {
    key: "xml",
    since: 2,
    doc: "An XML body, as text. An element's text or an attribute's value may be a matcher, as JSON.",
    written: Written::Xml,
    recognises,
    decode: |content| read_bytes(content.bytes),
    encode: |tree, _| write(tree).into(),
};

pub const TEXT: &str = "#text";
/// The step of a path at which the order of an element's children differs.
pub const ORDER: &str = "#order";
const BLANK: [char; 4] = [' ', '\t', '\r', '\n'];

/// Many clients send XML with no label.
fn recognises(content: Content) -> bool {
    let is_other = content.is_labelled("html") || content.is_labelled("octet-stream");
    content.is_labelled("xml") || (content.bytes.trim_ascii_start().starts_with(b"<") && !is_other)
}

/// In the encoding that the document names, as a server reads it.
pub fn read_bytes(bytes: &[u8]) -> Result<Json, String> {
    static DECLARED: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(r#"(?-u)\A<\?xml\s[^>]*encoding\s*=\s*["']([^"']*)"#).expect("a fixed regex")
    });
    let declared = DECLARED.captures(bytes).map_or(Some(UTF_8), |found| Encoding::for_label(&found[1]));
    let (text, encoding, is_broken) = declared.ok_or("the XML declares an unknown encoding")?.decode(bytes);
    if is_broken { Err(format!("the XML is not {}", encoding.name())) } else { read(&text) }
}

/// No external entity is read: the parser is given nothing to read one with.
pub fn read(text: &str) -> Result<Json, String> {
    if worst_expansion(text) > XML_ENTITY_BYTES {
        return Err(format!(
            "the XML's entities could expand past the limit of {}",
            mebibytes(XML_ENTITY_BYTES)
        ));
    }
    let options = ParsingOptions { allow_dtd: true, nodes_limit: XML_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| match error {
        Error::NodesLimitReached => format!("the XML has more nodes than the limit of {XML_NODES}"),
        _ => format!("this is not XML: {error}"),
    })?;
    let root = document.root_element();
    Ok(Json::object([(root.tag_name().name(), element(root, "", 1)?)]))
}

/// The parser lets one reference lead to 255 others, but counts neither those in the document nor their size.
fn worst_expansion(text: &str) -> usize {
    let Some(start) = text.find("<!ENTITY") else { return 0 };
    let declarations = text[start..].rsplit_once(']').map_or("", |(before, _)| before);
    let each = declarations.len().saturating_mul(if declarations.contains('&') { 256 } else { 1 });
    each.saturating_mul(text.matches('&').count())
}

fn element(node: Node, outer_namespace: &str, depth: usize) -> Result<Json, String> {
    if depth > XML_NESTING {
        return Err(format!("the XML is nested deeper than the limit of {XML_NESTING} levels"));
    }
    let namespace = node.tag_name().namespace().unwrap_or_default();
    let attribute = |own: roxmltree::Attribute| match own.namespace() {
        None => (format!("@{}", own.name()), own.value().into()),
        Some(NS_XML_URI) => (format!("@xml:{}", own.name()), own.value().into()),
        Some(uri) => (format!("@{{{uri}}}{}", own.name()), own.value().into()),
    };
    let mut members: Object = node.attributes().map(attribute).collect();
    members.extend((namespace != outer_namespace).then(|| ("@xmlns".to_owned(), namespace.into())));
    members.sort_keys();
    let mut children: Vec<(&str, Json)> = Vec::new();
    for child in node.children().filter(|own| own.is_element() || own.is_text()) {
        match (children.last_mut(), child.text().filter(|_| child.is_text())) {
            (Some((TEXT, Json::String(before))), Some(text)) => before.push_str(text),
            (_, Some(text)) => children.push((TEXT, text.into())),
            (_, None) => children.push((child.tag_name().name(), element(child, namespace, depth + 1)?)),
        }
    }
    let texts = || children.iter().filter(|(name, _)| *name == TEXT).filter_map(|(_, own)| own.as_str());
    if texts().count() == children.len() && members.is_empty() {
        return Ok(children.pop().map_or("".into(), |(_, text)| text));
    }
    if texts().count() < children.len() && texts().all(|text| text.trim_matches(BLANK).is_empty()) {
        children.retain(|(name, _)| *name != TEXT);
    }
    let mut times_met = HashMap::<&str, usize>::new();
    for neighbours in children.chunk_by_mut(|one, next| one.0 == next.0) {
        let name = neighbours[0].0;
        let key = match *times_met.entry(name).and_modify(|times| *times += 1).or_insert(1) {
            1 => name.to_owned(),
            times => format!("{name}[{times}]"),
        };
        let mut values: Vec<Json> = neighbours.iter_mut().map(|(_, own)| std::mem::take(own)).collect();
        members.insert(key, if values.len() == 1 { values.remove(0) } else { Json::Array(values) });
    }
    Ok(Json::Object(members))
}

/// Those of these keys whose order counts, and which the other element has too.
pub fn shared_children<'a>(keys: impl Iterator<Item = &'a String>, is_shared: impl Fn(&str) -> bool) -> Json {
    keys.filter(|key| !key.starts_with('@') && is_shared(key)).map(|key| key.as_str().into()).collect()
}

/// Makes trees comparable as plain JSON: one element beside several becomes a list, and children that
/// come in different orders are listed under [`ORDER`].
pub fn align(mut sides: Vec<&mut Json>) {
    if let Some(longest) = sides.iter().filter_map(|own| own.as_array().map(<[Json]>::len)).max() {
        for single in sides.iter_mut().filter(|own| own.as_array().is_none()) {
            **single = Json::Array(vec![std::mem::take(single)]);
        }
        for index in 0..longest {
            align(sides.iter_mut().filter_map(|own| own.at_mut(&format!("/{index}"))).collect());
        }
        return;
    }
    let mut elements: Vec<&mut Object> = sides
        .into_iter()
        .filter_map(|own| if let Json::Object(own) = own { Some(own) } else { None })
        .collect();
    if elements.len() < 2 {
        return;
    }
    for key in elements.iter().flat_map(|own| own.keys().cloned()).collect::<IndexSet<_>>() {
        align(elements.iter_mut().filter_map(|own| own.get_mut(&key)).collect());
    }
    let is_shared = |key: &str| elements.iter().all(|own| own.contains_key(key));
    let orders: Vec<Json> = elements.iter().map(|own| shared_children(own.keys(), is_shared)).collect();
    if orders.iter().any(|own| *own != orders[0]) {
        for (element, order) in elements.into_iter().zip(orders) {
            element.insert(ORDER.to_owned(), order.to_string().into());
        }
    }
}

/// Whether this text of a fixture's XML stands for a matcher.
pub fn is_meant_as_matcher(text: &str) -> bool {
    let is_begun =
        text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with("\"$$"));
    is_begun || structured(text).is_some_and(|own| is_matcher(&own))
}

fn is_matcher(value: &Json) -> bool {
    value.as_object().is_some_and(|own| own.keys().any(|key| key.starts_with("$$")))
}

/// A tree in which matchers may stand, as a fixture spells it.
pub fn write_expected(tree: &Json) -> String {
    write_with(tree, |text| match is_meant_as_matcher(text) {
        true => Json::object([("$$literal", text.into())]).to_string(),
        false => text.to_owned(),
    })
}

pub fn write(tree: &Json) -> String {
    write_with(tree, str::to_owned)
}

fn write_with(tree: &Json, spell: fn(&str) -> String) -> String {
    let mut written = String::new();
    tree.as_object().into_iter().flatten().for_each(|(key, own)| write_child(key, own, spell, &mut written));
    written
}

fn write_child(key: &str, value: &Json, spell: fn(&str) -> String, written: &mut String) {
    let name = key.split('[').next().unwrap_or(key);
    let text = |value: &Json| {
        let text = value.as_str().map_or_else(|| value.to_string(), spell);
        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('\r', "&#13;")
    };
    match value {
        Json::Array(items) => items.iter().for_each(|own| write_child(key, own, spell, written)),
        _ if name == TEXT => written.push_str(&text(value)),
        Json::Object(members) if !is_matcher(value) => {
            let quoted = |value: &Json| match text(value).replace('\n', "&#10;").replace('\t', "&#9;") {
                text if text.contains('"') => format!("'{}'", text.replace('\'', "&apos;")),
                text => format!("\"{text}\""),
            };
            written.extend(["<", name]);
            for (number, (key, own)) in members.iter().enumerate() {
                let Some(attribute) = key.strip_prefix('@') else { continue };
                written.push_str(&match attribute.strip_prefix('{').and_then(|own| own.rsplit_once('}')) {
                    Some((uri, local)) => {
                        format!(" xmlns:n{number}={} n{number}:{local}", quoted(&uri.into()))
                    }
                    None => format!(" {attribute}"),
                });
                written.extend(["=", &quoted(own)]);
            }
            written.push('>');
            for (key, own) in members.iter().filter(|(key, _)| !key.starts_with('@')) {
                write_child(key, own, spell, written);
            }
            written.extend(["</", name, ">"]);
        }
        _ => written.extend(["<", name, ">", &text(value), "</", name, ">"]),
    }
}
