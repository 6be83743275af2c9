//! The parameters of a request: in its path, query and headers.

use super::{Check, quoted};
use crate::description::{Description, Endpoint, Parameter, text};
use crate::route::Route;
use crate::schema::{Direction, Shape, Violation};
use crate::sent::{Sent, Table};
use sdk_parity_core::fixture::expected::query_of;
use sdk_parity_core::json::{Json, Map, pointer};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{INVALID_PARAMETER, MISSING_REQUIRED, UNDESCRIBED, UNKNOWN_QUERY};
use sdk_parity_core::text::{closest, glob};

impl<'a> Parameter<'a> {
    fn shape(&self, description: &'a Description) -> Shape<'a> {
        Shape::of(description, self.schema)
    }

    fn style(&self) -> &str {
        text(self.object, "style").unwrap_or(if self.location == "query" { "form" } else { "simple" })
    }

    /// Whether a list repeats the name, and an object's members stand as names of their own.
    fn explodes(&self) -> bool {
        let by_default = self.style() == "form";
        self.location == "query"
            && self.object.get("explode").map_or(by_default, |explode| *explode == true.into())
    }

    /// Whether this name of a query is the parameter, or a part of it.
    fn takes(&self, description: &'a Description, name: &str) -> bool {
        let is_bracketed = name.strip_prefix(self.name).is_some_and(|rest| rest.starts_with('['));
        let shape = self.shape(description);
        name == self.name
            || (is_bracketed && (shape.may_be("object") || shape.may_be("array")))
            || (self.is_spread(&shape) && (shape.names().contains(name) || shape.is_open()))
    }

    fn is_spread(&self, shape: &Shape) -> bool {
        self.explodes() && self.style() == "form" && !self.is_json && shape.may_be("object")
    }

    /// Its value in a request, as text or lists and objects of text.
    pub fn value_in(
        &self,
        description: &'a Description,
        all: &[Parameter],
        route: &Route,
        sent: &Sent,
    ) -> Option<Pattern> {
        match self.location {
            "path" => {
                route.arguments.iter().find(|(name, _)| name == self.name).map(|(_, value)| (*value).clone())
            }
            "header" => sent.headers.values.get(&self.name.to_ascii_lowercase()).cloned(),
            "query" => sent.query.values.get(self.name).cloned().or_else(|| {
                let is_anothers = |name: &str| all.iter().any(|other| other.name == name);
                let own = sent
                    .query
                    .values
                    .iter()
                    .filter(|(name, _)| !is_anothers(name) && self.takes(description, name));
                let values: Map<Pattern> = own.map(|(name, value)| (name.clone(), value.clone())).collect();
                let nested =
                    (!values.is_empty()).then(|| Table { values, is_open: sent.query.is_open }.nested())?;
                nested.fields()?.get(self.name).cloned().or(Some(nested))
            }),
            _ => None,
        }
    }
}

impl<'a> Check<'a, '_> {
    pub(super) fn parameters(&mut self, endpoint: &Endpoint<'a>, route: &Route, sent: &Sent) {
        let description = self.description;
        let all = description.parameters(endpoint);
        for parameter in &all {
            if let Some(value) = parameter.value_in(description, &all, route, sent) {
                self.parameter(parameter, &value);
            } else if parameter.location == "cookie" {
                self.validators.unenforced.insert(format!("the cookie `{}`", parameter.name));
            } else if parameter.is_required && self.is_surely_missing(parameter, sent) {
                let message = format!("{} requires {}", quoted(endpoint), subject(parameter));
                self.report(MISSING_REQUIRED, &place(parameter), message);
            }
        }
        let elsewhere =
            description.parameter_objects(endpoint).filter(|object| self.is_elsewhere(object)).count();
        let fixed = query_of(endpoint.path);
        let described = || all.iter().filter(|parameter| parameter.location == "query");
        for name in sent.query.values.keys().filter(|_| elsewhere == 0) {
            let is_known = described().any(|parameter| parameter.takes(description, name))
                || fixed.get(name).is_some()
                || description.query_keys().any(|key| key == name)
                || self.operation.ignore.query.iter().any(|ignored| glob(ignored, name));
            if !is_known {
                let near = closest(name, described().map(|parameter| parameter.name));
                let help = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                let message = format!("{} has no query parameter `{name}`{help}", quoted(endpoint));
                self.report(UNKNOWN_QUERY, &pointer::join("/query", name), message);
            }
        }
    }

    fn is_surely_missing(&self, parameter: &Parameter, sent: &Sent) -> bool {
        let ignore = &self.operation.ignore;
        let (table, ignored, name) = match parameter.location {
            "query" => (&sent.query, &ignore.query, parameter.name.to_owned()),
            "header" => (&sent.headers, &ignore.headers, parameter.name.to_ascii_lowercase()),
            _ => return false,
        };
        !table.is_open && (sent.is_observed || !ignored.iter().any(|ignored| glob(ignored, &name)))
    }

    fn parameter(&mut self, parameter: &Parameter<'a>, value: &Pattern) {
        let Some(schema) = parameter.schema else { return };
        let (at, subject) = (place(parameter), subject(parameter));
        if parameter.is_json {
            let decoded = match (value, value.as_str().map(Json::parse)) {
                (_, Some(Err(why))) => {
                    return self.report(INVALID_PARAMETER, &at, format!("{subject} is not JSON: {why}"));
                }
                (_, Some(Ok(decoded))) => Pattern::literal(&decoded),
                (Pattern::Encoded(inner), _) => (**inner).clone(),
                _ => return,
            };
            let violations =
                self.validators.violations(schema, Direction::Request, &decoded, self.half, parameter.name);
            return self.report_violations(INVALID_PARAMETER, &at, &subject, violations);
        }
        let shape = parameter.shape(self.description);
        let delimiter = match parameter.style() {
            "label" | "matrix" => return self.validators.note(format!("`style: {}`", parameter.style())),
            _ if shape.may_be("object") && !parameter.explodes() && value.as_str().is_some() => {
                return self.validators.note(format!("an object that is joined into {subject}"));
            }
            _ if parameter.explodes() => None,
            "spaceDelimited" => Some(' '),
            "pipeDelimited" => Some('|'),
            _ => Some(','),
        };
        if let (Some(delimiter), Pattern::Array(all)) = (delimiter, value)
            && all.len() > 1
        {
            let message = format!("{subject} is repeated, and its values should be joined by `{delimiter}`");
            return self.report(INVALID_PARAMETER, &at, message);
        }
        let violations = self.text_breaches(schema, value, delimiter, parameter.name);
        // Many descriptions leave `explode` at its default though their server splits at commas.
        let is_unsaid = parameter.object.get("explode").is_none() && delimiter.is_none();
        if !violations.is_empty()
            && is_unsaid
            && self.text_breaches(schema, value, Some(','), parameter.name).is_empty()
        {
            let message =
                format!("{subject} is joined by commas; without `explode: false`, a list repeats its name");
            return self.report(UNDESCRIBED, &at, message);
        }
        self.report_violations(INVALID_PARAMETER, &at, &subject, violations);
    }

    /// Text is right if it fits as what it spells, or as itself.
    pub(super) fn text_breaches(
        &mut self,
        schema: &'a Json,
        value: &Pattern,
        delimiter: Option<char>,
        name: &str,
    ) -> Vec<Violation> {
        let shape = Shape::of(self.description, [schema]);
        let mut as_read = |prefer_text| {
            self.validators.violations(
                schema,
                Direction::Request,
                &shape.read(value, delimiter, prefer_text),
                self.half,
                name,
            )
        };
        let violations = as_read(false);
        if violations.is_empty() || as_read(true).is_empty() { Vec::new() } else { violations }
    }
}

fn subject(parameter: &Parameter) -> String {
    match parameter.location {
        "header" => format!("the header `{}`", parameter.name),
        location => format!("the {location} parameter `{}`", parameter.name),
    }
}

fn place(parameter: &Parameter) -> String {
    match parameter.location {
        "query" => pointer::join("/query", parameter.name),
        "header" => pointer::join("/headers", &parameter.name.to_ascii_lowercase()),
        _ => "/url".to_owned(),
    }
}
