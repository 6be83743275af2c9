//! A method's parameters as the keys of an `input`, each with a JSON Schema.

use crate::listing::{Method, Surface};
use crate::types::{Definition, Field, Form, NativeKind, Passing, Type};
use sdk_parity_core::fixture::{PathInput, path_steps};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::text::is_same_name;
use serde::Serialize;

/// How many definitions deep a schema goes. Below that, and where a type holds itself, it has only a title.
const DEPTH: usize = 4;

#[derive(Debug, Serialize)]
pub struct Parameter {
    pub name: String,
    pub required: bool,
    pub schema: Json,
}

impl Surface {
    /// Of all overloads together. Those that only an object of the language can fill are left out.
    pub fn parameters(&self, method: &Method) -> Vec<Parameter> {
        let mut all = Map::<(Vec<&Type>, usize)>::default();
        for signature in &method.signatures {
            let own = method
                .on_the_way
                .iter()
                .chain(&signature.parameters)
                .filter(|own| own.passing != Passing::Keywords);
            for field in own.filter(|own| !matches!(own.r#type, Type::Opaque(_))) {
                let (types, required) = all.entry(field.name.clone()).or_default();
                types.extend(Some(&field.r#type).filter(|own| !types.contains(own)));
                *required += usize::from(field.required && field.is_single());
            }
        }
        let parameter = |(name, (types, required)): (String, (Vec<&Type>, usize))| Parameter {
            name,
            required: required >= method.signatures.len(),
            schema: self.any_of(types.into_iter(), &mut Vec::new()),
        };
        all.into_iter().map(parameter).collect()
    }

    /// The schema of an input with names, spelled as in this one. An object parameter that it does not
    /// name stands for its keys.
    pub fn input_schema(&self, call: &str, input: &Json) -> Option<Json> {
        let (method, given) = (self.method(call)?, input.as_object()?);
        let renamed = renamed(method, call);
        let key = |name: &str| {
            let name = renamed.iter().find(|(own, _)| is_same_name(own, name)).map_or(name, |(_, key)| key);
            given.keys().find(|own| is_same_name(own, name)).cloned()
        };
        let (mut properties, mut required) = (Map::default(), Vec::new());
        // Later objects are the transport's options.
        let mut has_spread = false;
        for Parameter { name, required: is_required, schema } in self.parameters(method) {
            let mut variants =
                schema.get("anyOf").and_then(Json::as_array).unwrap_or(std::slice::from_ref(&schema)).iter();
            match variants.find_map(|own| own.get("properties")?.as_object()).filter(|_| key(&name).is_none())
            {
                Some(fields) if !std::mem::replace(&mut has_spread, true) => properties.extend(
                    fields.iter().map(|(name, own)| (key(name).unwrap_or(name.clone()), own.clone())),
                ),
                None if !name.starts_with('_') => {
                    required.extend(key(&name).filter(|_| is_required).map(Json::from));
                    properties.insert(key(&name).unwrap_or(name), schema);
                }
                _ => {}
            }
        }
        Some(Json::object([("properties", Json::Object(properties)), ("required", Json::Array(required))]))
    }

    fn any_of<'a>(&'a self, types: impl Iterator<Item = &'a Type>, within: &mut Vec<&'a str>) -> Json {
        let mut schemas: Vec<Json> =
            types.filter(|own| !matches!(own, Type::Opaque(_))).map(|own| self.schema(own, within)).collect();
        let literals: Option<Vec<Json>> = schemas.iter().map(|own| own.get("const").cloned()).collect();
        match (schemas.len(), literals) {
            (0, _) => Json::object::<&str>([]),
            (1, _) => schemas.remove(0),
            (_, Some(literals)) => Json::object([("enum", Json::Array(literals))]),
            _ => Json::object([("anyOf", Json::Array(schemas))]),
        }
    }

    fn schema<'a>(&'a self, of: &'a Type, within: &mut Vec<&'a str>) -> Json {
        let typed = |name: &str| ("type", name.into());
        let text = |format: &str| Json::object([typed("string"), ("format", format.into())]);
        match of {
            Type::Any | Type::Opaque(_) => Json::object::<&str>([]),
            Type::Null => Json::object([typed("null")]),
            Type::Boolean => Json::object([typed("boolean")]),
            Type::Integer => Json::object([typed("integer")]),
            Type::Number => Json::object([typed("number")]),
            Type::String => Json::object([typed("string")]),
            Type::Literal(value) => Json::object([("const", value.clone())]),
            Type::List(item) | Type::Set(item) => {
                Json::object([typed("array"), ("items", self.schema(item, within))])
            }
            Type::Tuple(all) => Json::object([
                typed("array"),
                ("prefixItems", all.iter().map(|own| self.schema(own, within)).collect()),
            ]),
            Type::Map(item) => {
                Json::object([typed("object"), ("additionalProperties", self.schema(item, within))])
            }
            Type::Union(all) => self.any_of(all.iter(), within),
            Type::Native(native) => match native.kind {
                NativeKind::Date => text("date"),
                NativeKind::DateTime => text("date-time"),
                NativeKind::Time => text("time"),
                NativeKind::Uuid => text("uuid"),
                NativeKind::Url => text("uri"),
                NativeKind::Decimal => Json::object([typed("number")]),
                NativeKind::BigInteger => Json::object([typed("integer")]),
                NativeKind::Signal => Json::object([("title", "signal".into())]),
                NativeKind::Bytes | NativeKind::File | NativeKind::Stream | NativeKind::Path => {
                    Json::object([("format", "binary".into())])
                }
            },
            Type::Named(id) => match self.definitions.get(id) {
                Some(own) if own.form == Form::Enum => {
                    Json::object([("enum", own.members.values().cloned().collect())])
                }
                Some(own) if within.len() < DEPTH && !within.contains(&id.as_str()) => {
                    within.push(id);
                    let schema = self.defined(own, within);
                    within.pop();
                    schema
                }
                other => Json::object(other.map(|own| ("title", own.name.as_str().into()))),
            },
        }
    }

    fn defined<'a>(&'a self, of: &'a Definition, within: &mut Vec<&'a str>) -> Json {
        if matches!(of.form, Form::Alias | Form::Wrapper) {
            return self.schema(&of.inner, within);
        }
        let required = of.fields.iter().filter(|own| own.required).map(|own| own.name.as_str().into());
        let properties =
            Json::object(of.fields.iter().map(|own: &Field| (&own.name, self.schema(&own.r#type, within))));
        let keywords = [
            ("title", of.name.as_str().into()),
            ("type", "object".into()),
            ("properties", properties),
            ("required", required.collect()),
        ];
        Json::object(
            keywords
                .into_iter()
                .chain(of.extra.iter().map(|own| ("additionalProperties", self.schema(own, within)))),
        )
    }
}

/// The parameters and fields that the brackets of a call fill, each with its key of the input.
fn renamed(method: &Method, call: &str) -> Vec<(String, String)> {
    let mut steps =
        path_steps(call).unwrap_or_default().into_iter().map(|own| own.inputs.unwrap_or_default());
    let last = steps.next_back().unwrap_or_default();
    let pair = |inputs: Vec<PathInput>, parameters: &[Field]| {
        let mut in_order = parameters.iter().map(|own| own.name.clone());
        let pair = |mut own: PathInput| Some((own.target.pop().or_else(|| in_order.next())?, own.key));
        Vec::from_iter(inputs.into_iter().filter_map(pair))
    };
    [pair(steps.flatten().collect(), &method.on_the_way), pair(last, &method.signatures[0].parameters)]
        .concat()
}
