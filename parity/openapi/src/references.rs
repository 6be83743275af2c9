//! Finds the `$ref`s in a part of a description. Examples and extensions are data, and may hold anything.

use sdk_parity_core::json::{Json, pointer};

/// Keys whose members have names of the author's choosing, such as a property or a response `default`.
#[rustfmt::skip]
const TABLES: [&str; 19] = [
    "paths", "webhooks", "callbacks", "pathItems", "parameters", "requestBodies", "responses", "headers", "content",
    "mediaTypes", "encoding", "securitySchemes", "links", "schemas", "definitions", "$defs", "properties",
    "patternProperties", "dependentSchemas",
];
#[rustfmt::skip]
const DATA: [&str; 9] = ["example", "default", "enum", "const", "info", "tags", "externalDocs", "description", "summary"];

/// What stands at a place, as far as that bears on the meaning of its keys.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Object,
    Table,
    /// The same, but a key that starts with `x-` is an extension.
    TableWithExtensions,
    Content,
    MediaType,
    Examples,
    /// No verdict depends on it.
    Example,
}

pub struct Reference {
    /// Of the object that holds the `$ref`.
    pub at: String,
    pub text: String,
    pub role: Role,
    /// The place of the nearest schema around it that has an `$id`.
    pub resource: Option<String>,
}

pub fn find(value: &Json, at: &str, role: Role) -> Vec<Reference> {
    let mut found = Vec::new();
    walk(value, &mut at.to_owned(), role, None, &mut found);
    found
}

fn walk(value: &Json, at: &mut String, role: Role, resource: Option<usize>, found: &mut Vec<Reference>) {
    let length = at.len();
    let resource = value.get("$id").and_then(Json::as_str).and(Some(length)).or(resource);
    if let Some(text) = value.get("$ref").and_then(Json::as_str) {
        let resource = resource.map(|end| at[..end].to_owned());
        found.push(Reference { at: at.clone(), text: text.to_owned(), role, resource });
    }
    let mut enter = |step: &str, inner: &Json, role: Option<Role>| {
        if let (Some(role), Json::Object(_) | Json::Array(_)) = (role, inner) {
            pointer::push(at, step);
            walk(inner, at, role, resource, found);
            at.truncate(length);
        }
    };
    match value {
        Json::Array(all) if role != Role::Examples => {
            all.iter()
                .enumerate()
                .for_each(|(index, own)| enter(&index.to_string(), own, Some(Role::Object)));
        }
        Json::Object(all) => all.iter().for_each(|(key, own)| enter(key, own, role.of_member(key))),
        _ => {}
    }
}

impl Role {
    /// None for data.
    fn of_member(self, key: &str) -> Option<Role> {
        match (self, key) {
            (Role::Example, _) => None,
            (Role::Examples, _) => Some(Role::Example),
            (Role::Content, _) => Some(Role::MediaType),
            (Role::Table, _) => Some(Role::Object),
            _ if key.starts_with("x-") => None,
            (Role::TableWithExtensions, _) => Some(Role::Object),
            (_, "examples") => Some(Role::Examples),
            (_, "content") => Some(Role::Content),
            (_, "paths" | "responses") => Some(Role::TableWithExtensions),
            _ if TABLES.contains(&key) => Some(Role::Table),
            _ => (!DATA.contains(&key)).then_some(Role::Object),
        }
    }
}
