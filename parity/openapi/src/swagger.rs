//! Rewrites the operations of a Swagger 2.0 description as OpenAPI 3.0 has them. Its `definitions` stay.

use crate::description::{Description, Endpoint, entries, is_set, items, text};
use sdk_parity_core::json::Json;

const FORMS: [&str; 2] = ["application/x-www-form-urlencoded", "multipart/form-data"];
/// The other keys of a parameter are its schema.
const OF_A_PARAMETER: [&str; 6] =
    ["name", "in", "required", "allowEmptyValue", "description", "collectionFormat"];

pub fn convert(description: &mut Description) {
    let mut paths = Json::object::<String>([]);
    for endpoint in description.endpoints() {
        paths.insert_at(
            &[endpoint.path.to_owned(), endpoint.method.to_ascii_lowercase()],
            operation(description, &endpoint),
        );
    }
    let document = &mut description.document;
    let server = Json::object([("url", document.get("basePath").cloned().unwrap_or_default())]);
    let schemes = document.get("securityDefinitions").cloned().unwrap_or_default();
    // A `$ref` may point into the old paths.
    document.insert_at(&[crate::description::CONVERTED_PATHS.to_owned()], paths);
    document.insert_at(&["servers".to_owned()], Json::Array(vec![server]));
    document.insert_at(&["components".to_owned(), "securitySchemes".to_owned()], schemes);
}

fn operation(description: &Description, endpoint: &Endpoint) -> Json {
    let media_types = |key: &str| {
        let own = items(endpoint.operation.get(key).or(description.document.get(key)));
        Vec::from_iter(own.iter().filter_map(Json::as_str))
    };
    let mut all: Vec<&Json> = Vec::new();
    for own in description.parameter_objects(endpoint) {
        if all.iter().all(|other| ["name", "in"].iter().any(|key| other.get(key) != own.get(key))) {
            all.push(own);
        }
    }
    let located = |place: &'static str| all.iter().copied().filter(move |own| text(own, "in") == Some(place));
    let body = located("body").next().map(|own| {
        let required = is_set(own, "required").into();
        Json::object([("required", required), ("content", content(&media_types("consumes"), own))])
    });
    let body = body.or_else(|| form(&Vec::from_iter(located("formData")), media_types("consumes")));
    let response = |(status, own): (&String, &Json)| {
        let own = description.resolve(own);
        let content = own.get("schema").map(|_| ("content", content(&media_types("produces"), own)));
        (status.clone(), Json::object(content))
    };
    let new = [
        ("parameters", ["path", "query", "header"].into_iter().flat_map(located).map(parameter).collect()),
        ("responses", Json::object(entries(endpoint.operation.get("responses")).map(response))),
    ];
    let kept = ["operationId", "summary"]
        .into_iter()
        .filter_map(|key| Some((key, endpoint.operation.get(key)?.clone())));
    Json::object(kept.chain(new).chain(body.map(|own| ("requestBody", own))))
}

/// `holder` is a body parameter or a response. With no media type named, any will do.
fn content(media_types: &[&str], holder: &Json) -> Json {
    let media = |kind: &&str| {
        let schema = holder
            .get("schema")
            .filter(|own| text(own, "type") != Some("file"))
            .map(|own| ("schema", own.clone()));
        let example =
            holder.get("examples").and_then(|all| all.get(kind)).map(|own| ("example", own.clone()));
        (kind.to_string(), Json::object(schema.into_iter().chain(example)))
    };
    Json::object(if media_types.is_empty() { &["*/*"] } else { media_types }.iter().map(media))
}

fn form(fields: &[&Json], mut media_types: Vec<&str>) -> Option<Json> {
    fields.first()?;
    media_types.retain(|own| FORMS.iter().any(|form| own.starts_with(form)));
    let named = || fields.iter().filter_map(|own| Some((text(own, "name")?, *own)));
    let required =
        Vec::from_iter(named().filter(|(_, own)| is_set(own, "required")).map(|(name, _)| Json::from(name)));
    let is_required = !required.is_empty();
    let properties = Json::object(named().map(|(name, own)| (name, schema(own))));
    let media = Json::object([
        (
            "schema",
            Json::object([
                ("type", "object".into()),
                ("properties", properties),
                ("required", Json::Array(required)),
            ]),
        ),
        ("encoding", Json::object(named().map(|(name, own)| (name, Json::object(style(own)))))),
    ]);
    let content = if media_types.is_empty() { &FORMS } else { &media_types[..] }
        .iter()
        .map(|own| (*own, media.clone()));
    Some(Json::object([("required", is_required.into()), ("content", Json::object(content))]))
}

fn parameter(own: &Json) -> Json {
    let kept = OF_A_PARAMETER.into_iter().filter_map(|key| Some((key, own.get(key)?.clone())));
    Json::object(kept.chain(style(own)).chain([("schema", schema(own))]))
}

fn schema(parameter: &Json) -> Json {
    let keyword = |(key, own): (&String, &Json)| match key.as_str() {
        "items" => (key.clone(), schema(own)),
        "type" if own.as_str() == Some("file") => (key.clone(), "string".into()),
        _ => (key.clone(), own.clone()),
    };
    Json::object(
        entries(Some(parameter)).filter(|(key, _)| !OF_A_PARAMETER.contains(&key.as_str())).map(keyword),
    )
}

fn style(parameter: &Json) -> Vec<(&'static str, Json)> {
    let style = |name: &str| vec![("style", name.into()), ("explode", false.into())];
    match text(parameter, "collectionFormat") {
        _ if text(parameter, "type") != Some("array") => Vec::new(),
        Some("multi") => vec![("explode", true.into())],
        Some("ssv") => style("spaceDelimited"),
        Some("pipes") => style("pipeDelimited"),
        Some("tsv") => style("tabDelimited"),
        _ => vec![("explode", false.into())],
    }
}
