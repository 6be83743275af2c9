//! Finds the endpoint that a request goes to.

use crate::description::{Description, Endpoint};
use crate::sent::Sent;
use indexmap::IndexSet;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::{closest, glob};
use sdk_parity_core::url;
use std::collections::HashSet;

pub struct Router<'a> {
    pub endpoints: Vec<Endpoint<'a>>,
    /// For each endpoint, the paths of its servers.
    prefixes: Vec<IndexSet<String>>,
    /// Origins to which some wire sends a server's path. Elsewhere the base URL stands for the server.
    prefixed: HashSet<String>,
}

pub struct Route<'s> {
    pub endpoint: usize,
    /// The segments that are parameters, by name.
    pub arguments: Vec<(String, &'s Pattern)>,
    /// The server's path, if the request lacks it and its base URL has none.
    pub assumed_prefix: Option<String>,
}

pub enum NoRoute {
    /// A matcher stands for the method or the whole path.
    Matcher,
    /// With the nearest described one.
    Path(Option<String>),
    /// With those that the path has.
    Method(Vec<String>),
}

impl<'a> Router<'a> {
    pub fn new(description: &'a Description, fixtures: Option<&Fixtures>) -> Router<'a> {
        let endpoints = description.endpoints();
        let prefixes: Vec<_> = endpoints.iter().map(|endpoint| description.prefixes(endpoint)).collect();
        let all: HashSet<&String> = prefixes
            .iter()
            .flatten()
            .filter(|prefix| !prefix.replace('*', "").trim_matches('/').is_empty())
            .collect();
        let operations = fixtures.into_iter().flat_map(|fixtures| &fixtures.operations);
        let wires = operations
            .flat_map(|operation| &operation.exchanges)
            .filter_map(|exchange| exchange.wire.as_ref());
        let has_prefix = |sent: &Sent| {
            all.iter().any(|prefix| after(sent.segments.as_deref().unwrap_or_default(), prefix).is_some())
        };
        let prefixed =
            wires.map(|wire| Sent::of_wire(wire, "")).filter(has_prefix).map(|sent| sent.origin).collect();
        Router { endpoints, prefixes, prefixed }
    }

    pub fn route<'s>(&self, sent: &'s Sent) -> Result<Route<'s>, NoRoute> {
        let (Some(method), Some(segments)) = (&sent.method, &sent.segments) else {
            return Err(NoRoute::Matcher);
        };
        let mut fitting: Vec<Route> =
            (0..self.endpoints.len()).filter_map(|index| self.fit(index, sent, segments)).collect();
        if fitting.is_empty() {
            return Err(NoRoute::Path(self.nearest(segments)));
        }
        // A concrete path goes before a template, from the left.
        fitting.sort_by_cached_key(|route| {
            let endpoint = &self.endpoints[route.endpoint];
            let rank =
                |segment: &str| (segment.contains('{'), segment.starts_with('{') && segment.ends_with('}'));
            // And the whole path before what is left of it when a server's variable takes the start.
            let left_out = segments.len() - steps(endpoint.template()).count();
            (left_out, Vec::from_iter(steps(endpoint.template()).map(rank)), !endpoint.path.contains('?'))
        });
        let methods: IndexSet<String> =
            fitting.iter().map(|route| self.endpoints[route.endpoint].method.clone()).collect();
        let route = fitting.into_iter().find(|route| self.endpoints[route.endpoint].method == *method);
        route.ok_or_else(|| NoRoute::Method(methods.into_iter().collect()))
    }

    fn fit<'s>(&self, index: usize, sent: &'s Sent, segments: &'s [Pattern]) -> Option<Route<'s>> {
        let endpoint = &self.endpoints[index];
        let fixed = url::pairs(url::split_target(endpoint.path).1.unwrap_or_default().as_bytes());
        if !fixed
            .iter()
            .all(|(name, value)| sent.query.values.get(name).is_some_and(|own| own.to_json() == *value))
        {
            return None;
        }
        let prefixes = &self.prefixes[index];
        let under_server =
            prefixes.iter().filter_map(|prefix| after(segments, prefix)).map(|rest| (rest, None));
        let assumed = prefixes.first().filter(|_| sent.base_length == 0);
        let under_base = segments.get(sent.base_length..).filter(|_| !self.prefixed.contains(&sent.origin));
        under_server.chain(under_base.map(|rest| (rest, assumed))).find_map(|(rest, assumed)| {
            Some(Route {
                endpoint: index,
                arguments: arguments(endpoint.template(), rest)?,
                assumed_prefix: assumed.cloned(),
            })
        })
    }

    /// A described path that differs in one misspelt segment, in its server's path or in a last slash.
    fn nearest(&self, segments: &[Pattern]) -> Option<String> {
        let sent: Vec<&str> = segments
            .iter()
            .map(|each| each.as_str().unwrap_or("*"))
            .filter(|each| !each.is_empty())
            .collect();
        let distance = |path: &str| {
            let own: Vec<&str> = steps(path).filter(|each| !each.is_empty()).collect();
            let pairs = own.iter().zip(&sent).filter(|(own, sent)| !own.contains('{') && own != sent);
            let misspelt: Option<Vec<_>> = pairs.map(|(own, sent)| closest(sent, [*own])).collect();
            let is_concrete = own.iter().any(|each| !each.contains('{'));
            misspelt
                .filter(|misspelt| own.len() == sent.len() && misspelt.len() < 2 && is_concrete)
                .map(|all| all.len())
        };
        let scored = self.endpoints.iter().zip(&self.prefixes).filter_map(|(endpoint, prefixes)| {
            let whole = format!("{}{}", prefixes.first()?, endpoint.template());
            Some((distance(&whole).or(distance(endpoint.template()))?, whole))
        });
        scored.min_by_key(|(distance, _)| *distance).map(|(_, path)| path)
    }
}

fn steps(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').skip(1).filter(move |_| path != "/")
}

fn after<'s>(segments: &'s [Pattern], prefix: &str) -> Option<&'s [Pattern]> {
    let (own, rest) = segments.split_at_checked(steps(prefix).count())?;
    let fits = |(own, step): (&Pattern, &str)| own.as_str().is_some_and(|own| glob(step, own));
    own.iter().zip(steps(prefix)).all(fits).then_some(rest)
}

fn arguments<'s>(template: &str, segments: &'s [Pattern]) -> Option<Vec<(String, &'s Pattern)>> {
    if steps(template).count() != segments.len() {
        return None;
    }
    let mut found = Vec::new();
    for (step, segment) in steps(template).zip(segments) {
        let name =
            step.strip_prefix('{').and_then(|open| open.strip_suffix('}')).filter(|name| !name.contains('{'));
        let fits = match (name, segment.as_str()) {
            (_, Some("")) => step.is_empty(),
            (Some(name), _) => {
                found.push((name.to_owned(), segment));
                true
            }
            (None, Some(text)) if step.contains('{') => glob(&with_wildcards(step), text),
            (None, Some(text)) => url::segments(step) == [text.into()],
            (None, None) => step.contains('{'),
        };
        if !fits {
            return None;
        }
    }
    Some(found)
}

/// `{name}.{type}` as `*.*`.
fn with_wildcards(step: &str) -> String {
    Vec::from_iter(step.split('{').map(|piece| piece.rsplit('}').next().unwrap_or_default())).join("*")
}
