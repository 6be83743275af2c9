//! YAML 1.2. A YAML fixtures file becomes JSON text that knows its places in the YAML, so that all
//! other code reads and edits JSON alone.

mod edit;
mod read;
mod write;

use crate::json::{Dialect, Json};
use crate::source::{LoadError, Source};
use read::{Node, Unknown};

pub fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| ["yaml", "yml"].contains(&own.to_lowercase().as_str()))
}

/// For a file that another tool owns: tags and numbers that JSON lacks are read as text.
pub fn document(source: &Source) -> Result<Json, LoadError> {
    Ok(read::document(source, Unknown::IsText)?.0)
}

/// An object as the text of a new file.
pub fn to_text(object: &Json) -> String {
    write::children(object).iter().map(|(key, value)| write::block(*key, value, 0) + "\n").collect()
}

/// The source itself, unless its text is YAML.
pub fn as_json(source: Source) -> Result<Source, LoadError> {
    if !has_extension(&source.name) || source.is_translated() {
        return Ok(source);
    }
    let (value, node) = read::document(&source, Unknown::IsRefused)?;
    let (mut text, mut places) = (String::new(), Vec::new());
    translate(&value, &node, &mut text, &mut places);
    Ok(source.translated(text, places))
}

/// The file that holds this JSON in place of its own, in its own format and with its comments.
pub fn edited(source: &Source, json: &str) -> Result<Source, LoadError> {
    let written = source.written();
    if !source.is_translated() {
        return Ok(written.with_text(json));
    }
    let (old, node) = read::document(written, Unknown::IsRefused)?;
    let new =
        Json::parse_as(json, Dialect::Typed).map_err(|why| LoadError::new(&source.name, why.message))?;
    let edited = written.with_text(&edit::apply(&written.text, &node, &old, &new));
    if document(&edited).is_ok_and(|read| read == new) {
        return as_json(edited);
    }
    Err(LoadError::new(&source.name, "the edit would also change other values, so nothing was written")
        .with_help("an anchor shares the part that must change; write that part out where it is used"))
}

/// What an alias or `<<` brings in has the place of that alias or mapping.
fn translate(value: &Json, node: &Node, text: &mut String, places: &mut Vec<(usize, usize)>) {
    places.push((text.len(), node.start));
    match value {
        Json::Array(items) if !node.children.is_empty() => {
            for (index, (item, child)) in items.iter().zip(&node.children).enumerate() {
                text.push(if index == 0 { '[' } else { ',' });
                translate(item, child, text, places);
            }
            text.push(']');
        }
        Json::Object(entries) if !node.children.is_empty() => {
            for (index, (key, item)) in entries.iter().enumerate() {
                let merged = Node { key_start: node.start, start: node.start, ..Node::default() };
                let child = node.children.get(index).unwrap_or(&merged);
                text.push(if index == 0 { '{' } else { ',' });
                places.push((text.len(), child.key_start));
                text.push_str(&format!("{}:", Json::from(key.as_str())));
                translate(item, child, text, places);
            }
            text.push('}');
        }
        _ => text.push_str(&value.to_string()),
    }
}
