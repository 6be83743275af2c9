//! An OpenAPI description, and the endpoints in it.

use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::REFERENCE_HOPS;
use sdk_parity_core::url::split_target;

pub(crate) const METHODS: [&str; 9] =
    ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
/// Where Swagger's paths are, once they are rewritten.
pub(crate) const CONVERTED_PATHS: &str = "x-converted-paths";

#[derive(Debug)]
pub struct Description {
    pub name: String,
    pub(crate) document: Json,
    /// Before 3.1, whatever stands beside a schema's `$ref` means nothing.
    pub(crate) ignores_siblings: bool,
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
    /// It is the whole query, and is no form.
    pub is_opaque_query: bool,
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
    /// What a `$ref` names.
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

    pub(crate) fn endpoints(&self) -> Vec<Endpoint<'_>> {
        let paths = self.document.get(CONVERTED_PATHS).or(self.document.get("paths"));
        let mut all = Vec::new();
        for (path, item) in entries(paths).filter(|(path, _)| path.starts_with('/')) {
            let usual = entries(Some(item)).filter(|(key, _)| METHODS.contains(&key.as_str()));
            let usual = usual.map(|(key, own)| (key.to_ascii_uppercase(), own));
            let others = entries(item.get("additionalOperations")).map(|(key, own)| (key.clone(), own));
            all.extend(usual.chain(others).map(|(method, operation)| Endpoint {
                method,
                path,
                operation,
                item,
            }));
        }
        all
    }

    /// Those of the operation, then those of its path.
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
            let is_whole_query = location == "querystring";
            let location = if is_whole_query { "query" } else { location };
            let is_named =
                |own: &str| own == name || (location == "header" && own.eq_ignore_ascii_case(name));
            if is_reserved || all.iter().any(|own| own.location == location && is_named(own.name)) {
                continue;
            }
            let content = entries(object.get("content")).next();
            all.push(Parameter {
                name,
                location,
                is_required: is_set(object, "required"),
                schema: content.map_or(object, |(_, media)| media).get("schema"),
                is_json: content.is_some_and(|(kind, _)| kind.contains("json")),
                is_opaque_query: is_whole_query
                    && content.is_none_or(|(kind, _)| !kind.contains("urlencoded")),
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

    /// The first response with a status of 2xx, or `default` if that is the only one.
    pub(crate) fn success<'a>(&'a self, endpoint: &Endpoint<'a>) -> Option<(&'a str, &'a Json)> {
        let mut all = entries(endpoint.operation.get("responses"));
        let is_alone = all.clone().count() == 1;
        let (status, response) =
            all.find(|(status, _)| status.starts_with('2') || (is_alone && *status == "default"))?;
        Some((status, self.resolve(response)))
    }

    /// The names under which a key may stand in any query.
    pub(crate) fn query_keys(&self) -> impl Iterator<Item = &str> {
        let schemes =
            entries(self.document.at("/components/securitySchemes")).map(|(_, scheme)| self.resolve(scheme));
        schemes.filter(|scheme| text(scheme, "in") == Some("query")).filter_map(|scheme| text(scheme, "name"))
    }

    /// The path of each server, with no slash at its end; the first has its variables' defaults. A `*` is
    /// any text within a segment.
    pub(crate) fn prefixes(&self, endpoint: &Endpoint) -> IndexSet<String> {
        let lists =
            [endpoint.operation, endpoint.item, &self.document].map(|owner| items(owner.get("servers")));
        let Some(servers) = lists.into_iter().find(|servers| !servers.is_empty()) else {
            return IndexSet::from([String::new()]);
        };
        servers.iter().flat_map(crate::servers::paths).collect()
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
