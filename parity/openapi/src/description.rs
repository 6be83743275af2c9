//! An OpenAPI description, and the endpoints in it.

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::REFERENCE_HOPS;
use sdk_parity_core::url::split_target;

const METHODS: [&str; 8] = ["get", "put", "post", "delete", "options", "head", "patch", "trace"];
/// How many values of a server's variables are tried.
const SERVER_VARIANTS: usize = 64;

#[derive(Debug)]
pub struct Description {
    pub name: String,
    pub(crate) document: Json,
    /// 3.0 has a dialect of JSON Schema of its own.
    pub(crate) is_3_0: bool,
}

/// One method of one path.
pub(crate) struct Endpoint<'a> {
    /// In upper case.
    pub method: String,
    /// As described. It may end in a query that tells it from another.
    pub path: &'a str,
    pub operation: &'a Json,
    item: &'a Json,
}

pub(crate) struct Parameter<'a> {
    pub name: &'a str,
    /// `path`, `query`, `header` or `cookie`.
    pub location: &'a str,
    pub is_required: bool,
    pub schema: Option<&'a Json>,
    /// Its value is JSON in a string.
    pub is_json: bool,
    pub object: &'a Json,
}

pub(crate) fn entries(value: Option<&Json>) -> impl Iterator<Item = (&String, &Json)> + Clone {
    value.and_then(Json::as_object).into_iter().flatten()
}

pub(crate) fn items(value: Option<&Json>) -> &[Json] {
    value.and_then(Json::as_array).unwrap_or_default()
}

pub(crate) fn text<'a>(object: &'a Json, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str()
}

pub(crate) fn is_set(object: &Json, key: &str) -> bool {
    object.get(key) == Some(&Json::Bool(true))
}

impl Description {
    /// What a `$ref` names, if that is in this file.
    pub(crate) fn target(&self, reference: &str) -> Option<&Json> {
        let pointer = reference.strip_prefix('#').filter(|pointer| pointer.starts_with('/'))?;
        self.document.at(&percent_decode_str(pointer).decode_utf8().ok()?)
    }

    /// The object itself, or what its `$ref`s lead to. One that leads nowhere is given as it is.
    pub(crate) fn resolve<'a>(&'a self, object: &'a Json) -> &'a Json {
        self.hops(object).take(REFERENCE_HOPS + 1).last().unwrap_or(object)
    }

    pub(crate) fn hops<'a>(&'a self, object: &'a Json) -> impl Iterator<Item = &'a Json> {
        std::iter::successors(Some(object), |own| self.target(text(own, "$ref")?))
    }

    pub(crate) fn path_items(&self) -> impl Iterator<Item = (&String, &Json)> {
        let paths = entries(self.document.get("paths")).filter(|(path, _)| path.starts_with('/'));
        paths.map(|(path, item)| (path, self.resolve(item)))
    }

    pub(crate) fn endpoints(&self) -> Vec<Endpoint<'_>> {
        let mut all = Vec::new();
        for (path, item) in self.path_items() {
            for (method, operation) in entries(Some(item)).filter(|(key, _)| METHODS.contains(&key.as_str()))
            {
                all.push(Endpoint { method: method.to_ascii_uppercase(), path, operation, item });
            }
        }
        all
    }

    /// Those of the operation, then those of its path, as written or as a `$ref` that leads nowhere.
    pub(crate) fn parameter_objects<'a>(&'a self, endpoint: &Endpoint<'a>) -> impl Iterator<Item = &'a Json> {
        let all =
            items(endpoint.operation.get("parameters")).iter().chain(items(endpoint.item.get("parameters")));
        all.map(|object| self.resolve(object))
    }

    pub(crate) fn parameters<'a>(&'a self, endpoint: &Endpoint<'a>) -> Vec<Parameter<'a>> {
        let mut all: Vec<Parameter> = Vec::new();
        for object in self.parameter_objects(endpoint) {
            let (Some(name), Some(location)) = (text(object, "name"), text(object, "in")) else { continue };
            // OpenAPI says to ignore these, since it describes them elsewhere.
            let is_reserved = location == "header"
                && ["accept", "content-type", "authorization"]
                    .iter()
                    .any(|own| name.eq_ignore_ascii_case(own));
            if is_reserved || all.iter().any(|own| (own.name, own.location) == (name, location)) {
                continue;
            }
            let content = entries(object.get("content")).next();
            all.push(Parameter {
                name,
                location,
                is_required: is_set(object, "required"),
                schema: content.map_or(object, |(_, media)| media).get("schema"),
                is_json: content.is_some_and(|(kind, _)| kind.contains("json")),
                object,
            });
        }
        all
    }

    pub(crate) fn request_body<'a>(&'a self, endpoint: &Endpoint<'a>) -> Option<&'a Json> {
        endpoint.operation.get("requestBody").map(|body| self.resolve(body))
    }

    /// The schema of each kind of body that the endpoint takes.
    pub(crate) fn body_schemas<'a>(&'a self, endpoint: &Endpoint<'a>) -> Vec<&'a Json> {
        let content = self.request_body(endpoint).and_then(|body| body.get("content"));
        entries(content).filter_map(|(_, media)| media.get("schema")).collect()
    }

    /// The first response with a status of 2xx.
    pub(crate) fn success<'a>(&'a self, endpoint: &Endpoint<'a>) -> Option<(&'a str, &'a Json)> {
        let (status, response) =
            entries(endpoint.operation.get("responses")).find(|(status, _)| status.starts_with('2'))?;
        Some((status, self.resolve(response)))
    }

    /// The names under which a key may stand in any query.
    pub(crate) fn query_keys(&self) -> impl Iterator<Item = &str> {
        let schemes =
            entries(self.document.at("/components/securitySchemes")).map(|(_, scheme)| self.resolve(scheme));
        schemes.filter(|scheme| text(scheme, "in") == Some("query")).filter_map(|scheme| text(scheme, "name"))
    }

    /// The path of each server, with no slash at its end; the first has its variables' defaults.
    pub(crate) fn prefixes(&self, endpoint: &Endpoint) -> IndexSet<String> {
        let lists =
            [endpoint.operation, endpoint.item, &self.document].map(|owner| items(owner.get("servers")));
        let Some(servers) = lists.into_iter().find(|servers| !servers.is_empty()) else {
            return IndexSet::from([String::new()]);
        };
        servers.iter().flat_map(server_urls).map(|url| server_path(&url)).collect()
    }
}

impl Endpoint<'_> {
    pub fn label(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    pub fn template(&self) -> &str {
        split_target(self.path).0.split('#').next().unwrap_or_default()
    }
}

fn server_urls(server: &Json) -> Vec<String> {
    let mut urls = vec![text(server, "url").unwrap_or_default().to_owned()];
    for (name, variable) in entries(server.get("variables")) {
        let values = variable.get("default").into_iter().chain(items(variable.get("enum")));
        let values: Vec<String> = values.filter_map(sdk_parity_core::json::tree::as_text).collect();
        let filled = urls
            .iter()
            .flat_map(|url| values.iter().map(move |value| url.replace(&format!("{{{name}}}"), value)));
        urls = filled.take(SERVER_VARIANTS).collect::<IndexSet<_>>().into_iter().collect();
    }
    urls
}

fn server_path(url: &str) -> String {
    let path = match url.split_once("//") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => url.trim_start_matches('.'),
    };
    path.split('/').filter(|segment| !segment.is_empty()).map(|segment| format!("/{segment}")).collect()
}
