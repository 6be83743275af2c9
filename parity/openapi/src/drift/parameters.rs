//! The parameters of a request: in its path, query and headers.

use super::style::Style;
use super::{Check, quoted};
use crate::description::{Description, Endpoint, Parameter, is_set};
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

    fn style(&self) -> Style<'a> {
        Style::of(self.object, self.location == "query")
    }

    /// Whether this name of a query is the parameter, or a part of it.
    fn takes(&self, description: &'a Description, name: &str) -> bool {
        let is_bracketed = name.strip_prefix(self.name).is_some_and(|rest| rest.starts_with('['));
        let shape = self.shape(description);
        let is_spread = self.style().spreads() && !self.is_json && shape.may_be("object");
        match is_bracketed {
            _ if name == self.name || self.is_opaque_query => true,
            true => self.style().is_deep(),
            false => is_spread && (shape.names().contains(name) || shape.is_open()),
        }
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
            "query" if self.is_opaque_query => (!sent.query.values.is_empty()).then_some(Pattern::Any),
            "query" => {
                let names = self.shape(description).names();
                let has_own_name = self.style().spreads() && !self.is_json && names.contains(self.name);
                if let Some(own) = sent.query.values.get(self.name).filter(|_| !has_own_name) {
                    return Some(own.clone());
                }
                let is_anothers = |name: &str| {
                    let mut others =
                        all.iter().filter(|other| other.location == "query" && other.name != self.name);
                    others.any(|other| {
                        other.name == name || (other.style().is_deep() && other.takes(description, name))
                    }) || description.query_keys().any(|key| key == name)
                };
                let own = sent
                    .query
                    .values
                    .iter()
                    .filter(|(name, _)| !is_anothers(name) && self.takes(description, name));
                let values: Map<Pattern> = own.map(|(name, value)| (name.clone(), value.clone())).collect();
                let nested = (!values.is_empty())
                    .then(|| Table { values, is_open: sent.query.is_open }.nested(&names))?;
                if self.style().is_deep() { nested.fields()?.get(self.name).cloned() } else { Some(nested) }
            }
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
                self.parameter(parameter, &value, sent);
            } else if parameter.location == "cookie" {
                self.validators.unenforced.insert(format!("the cookie `{}`", parameter.name));
            } else if parameter.is_required && self.is_surely_missing(parameter, sent) {
                let message = format!("{} requires {}", quoted(endpoint), subject(parameter));
                self.report(MISSING_REQUIRED, &place(parameter), message);
            }
        }
        let fixed = query_of(endpoint.path);
        let described = || all.iter().filter(|parameter| parameter.location == "query");
        for name in sent.query.values.keys() {
            let is_known = described().any(|parameter| parameter.takes(description, name))
                || fixed.get(name).is_some()
                || description.query_keys().any(|key| key == name)
                || self.operation.ignore.query.iter().any(|ignored| glob(ignored, name));
            if !is_known {
                let bare = name.split('[').next().filter(|bare| described().any(|own| own.name == *bare));
                let near = closest(name, described().map(|parameter| parameter.name));
                let help = (bare.map(|bare| {
                    format!("; `{bare}` takes no brackets, since its style is not `deepObject`")
                }))
                .or(near.map(|near| format!("; did you mean `{near}`?")))
                .unwrap_or_default();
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

    fn parameter(&mut self, parameter: &Parameter<'a>, value: &Pattern, sent: &Sent) {
        if parameter.is_opaque_query {
            return self
                .validators
                .note(format!("the whole query as `{}`, which is no form", parameter.name));
        }
        let is_unused = value.as_str() == Some("")
            && parameter.location == "query"
            && is_set(parameter.object, "allowEmptyValue");
        let Some(schema) = parameter.schema.filter(|_| !is_unused) else { return };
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
        let (shape, style, name) = (parameter.shape(self.description), parameter.style(), parameter.name);
        // Blank space may follow a comma in a header, and nothing is escaped there.
        let in_header = value.as_str().filter(|_| parameter.location == "header");
        let in_header = in_header.map(|own| {
            Map::from_iter([(own.to_owned(), own.split(',').map(|item| item.trim().to_owned()).collect())])
        });
        let readings = match style.readings(name, &shape, value, in_header.as_ref().unwrap_or(&sent.pieces)) {
            Ok(readings) => readings,
            Err(why) => return self.report(INVALID_PARAMETER, &at, format!("{subject} {why}")),
        };
        let violations = self.text_breaches(schema, &readings, name);
        let joined = Style { explodes: false, ..style }.readings(name, &shape, value, &Map::default());
        if violations.is_empty()
            || !joined.is_ok_and(|all| self.text_breaches(schema, &all[..1], name).is_empty())
        {
            return self.report_violations(INVALID_PARAMETER, &at, &subject, violations);
        }
        let (rule, why) = match (style.explodes, parameter.object.get("explode")) {
            (false, _) => {
                (INVALID_PARAMETER, "has its commas escaped, so they are part of one item, and separate none")
            }
            (true, Some(_)) => (INVALID_PARAMETER, "is joined into one value, though it has `explode: true`"),
            // Many descriptions leave `explode` at its default though their server splits at commas.
            (true, None) => {
                (UNDESCRIBED, "is joined by commas; without `explode: false`, a list repeats its name")
            }
        };
        self.report(rule, &at, format!("{subject} {why}"));
    }

    /// Text is right if it fits as what it spells, or as itself, in any of its readings. Else the first is reported.
    pub(super) fn text_breaches(
        &mut self,
        schema: &'a Json,
        readings: &[Pattern],
        name: &str,
    ) -> Vec<Violation> {
        let (shape, mut first) = (Shape::of(self.description, [schema]), None);
        for read in
            readings.iter().flat_map(|own| [false, true].map(|prefer_text| shape.read(own, prefer_text)))
        {
            let violations = self.validators.violations(schema, Direction::Request, &read, self.half, name);
            if violations.is_empty() {
                return violations;
            }
            first.get_or_insert(violations);
        }
        first.unwrap_or_default()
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
