//! What to write for one request: its wire, and the frames that follow it.

use super::draft::Drafter;
use super::generalise::{Obstacle, matcher};
use sdk_parity_core::compare::contrast::in_order_of;
use sdk_parity_core::compare::verified::Verified;
use sdk_parity_core::compare::view::{ANY_BOUNDARY, Sent};
use sdk_parity_core::fixture::shapes::WIRE_BODIES;
use sdk_parity_core::fixture::{Exchange, Target, Wire};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::observation::body::{Written, graphql, xml};
use sdk_parity_core::observation::checksum;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::url::{self, Origin};

impl<'a> Drafter<'a> {
    /// For each run. One that left the request out, as its `times` allow, borrows another's.
    fn sent(&self, index: usize) -> Result<Vec<&'a Sent>, Obstacle> {
        let all = || self.views.iter().map(|(_, view)| &view.requests[index]);
        let model = all()
            .find(|own| own.was_sent())
            .ok_or_else(|| Obstacle(format!("no half sends request {index}")))?;
        Ok(all().map(|own| if own.was_sent() { own } else { model }).collect())
    }

    /// Before an exchange has a wire, `$$any` in a step only says that a frame comes there.
    pub(super) fn frames(
        &mut self,
        index: usize,
        exchange: &Exchange,
    ) -> Result<Vec<(String, Json)>, Obstacle> {
        let (sent, mut frames) = (self.sent(index)?, Vec::new());
        for (number, (step, old)) in exchange.expected_frames().enumerate() {
            let at = format!("/requests/{index}/frames/{number}");
            let is_open = exchange.wire.is_none() && matches!(old, Pattern::Any);
            let frame = |own: &&Sent| Some(own.websocket.as_ref()?.frames.get(number)?.value());
            let values: Vec<_> = sent.iter().map(frame).collect();
            if (is_open || !self.holds(&at)) && values.iter().all(Option::is_some) {
                let pattern = self.pattern(&at, &values, Some(old).filter(|_| !is_open))?;
                frames.push((format!("{}/websocket/{step}", exchange.place), pattern));
            }
        }
        Ok(frames)
    }

    pub(super) fn wire(
        &mut self,
        index: usize,
        old: Option<&Wire>,
        written: Option<&Json>,
    ) -> Result<Json, Obstacle> {
        let sent = self.sent(index)?;
        let at = |part: &str| format!("/requests/{index}/{part}");
        let each = |of: &dyn Fn(&Sent) -> Option<Json>| sent.iter().map(|own| of(own)).collect::<Vec<_>>();
        let mut wire = written.and_then(Json::as_object).cloned().unwrap_or_default();
        // A `path` may hold the query, so the two are kept or replaced together.
        let is_kept = |parts: &[&str]| old.is_some() && parts.iter().all(|part| self.holds(&at(part)));
        let is_graphql = sent.iter().all(|own| own.is_graphql_in_query);
        let body: &[&str] = if is_graphql { &["body", "url", "query"] } else { &["body"] };
        let kept = [&["method"][..], &["url", "query"], &["headers"], body, &["signature"]].map(is_kept);
        let is_wait_kept = is_kept(&["after_ms"]);
        // The parameters of a GraphQL request, or else all the others.
        let in_query = |own: &Sent, wanted: bool| {
            let mut query = own.query.as_object()?.clone();
            query.retain(|name, _| wanted == (is_graphql && graphql::PARAMETERS.contains(&name.as_str())));
            Some(Json::Object(query))
        };
        let mut put = |old_keys: &[&str], new: Vec<(&str, Json)>| {
            wire.retain(|key, _| !old_keys.contains(&key.as_str()) || new.iter().any(|(own, _)| own == key));
            wire.extend(new.into_iter().map(|(key, value)| (key.to_owned(), value)));
        };
        let table = |key, pattern: Json| {
            Vec::from_iter((pattern != Json::Object(Object::default())).then_some((key, pattern)))
        };
        if !kept[0] {
            put(
                &[],
                vec![("method", self.pattern(&at("method"), &each(&|own| Some(own.method.clone())), None)?)],
            );
        }
        if !kept[1] {
            let query = self.pattern(
                &at("query"),
                &each(&|own| in_query(own, false)),
                old.and_then(|old| old.query.as_ref()),
            )?;
            // With no `query`, a `path` is the whole target, in which a bare `?` would count.
            let query = if sent.iter().any(|own| own.has_empty_query) {
                vec![("query", query)]
            } else {
                table("query", query)
            };
            put(
                &["base", "host", "path", "segments", "query"],
                [self.target(index, &sent, old)?, query].concat(),
            );
        }
        if !kept[2] {
            let mut headers = self.pattern(
                &at("headers"),
                &each(&|own| Some(own.headers.clone())),
                old.map(|old| &old.headers),
            )?;
            if let Some(content_type) = headers.at_mut("/content-type")
                && let Some(text) = content_type.as_str().filter(|text| text.contains(ANY_BOUNDARY))
            {
                let form = regex::escape(text).replace(ANY_BOUNDARY, "boundary=.+").replace("; ", "; ?");
                *content_type = matcher("$$regex", form);
            }
            for name in checksum::NAMES {
                let values = if let Json::Object(own) = &mut headers { Some(own.values_mut()) } else { None };
                let checksums =
                    values.into_iter().flatten().filter(|own| **own == checksum::label(name).into());
                checksums.for_each(|own| *own = matcher("$$checksum", name));
            }
            put(&["headers"], table("headers", headers));
        }
        if !kept[3] {
            let body = match is_graphql {
                true => vec![(
                    graphql::FORMAT.key,
                    self.pattern(&at("query"), &each(&|own| in_query(own, true)), None)?,
                )],
                false => self.body(&at("body"), &sent, old)?,
            };
            put(&[&WIRE_BODIES[..], &["aborted"]].concat(), body);
        }
        if !kept[4] || (!kept[2] && old.is_some_and(|old| old.signature.is_none())) {
            let check = |own: &Sent| {
                let Verified { scope, secret, .. } = own.signature.clone()?;
                Some(Json::object(
                    [("secret".to_owned(), secret.ok()?.into())]
                        .into_iter()
                        .chain(scope.as_object()?.clone()),
                ))
            };
            let checks = each(&check);
            let check =
                checks.iter().any(Option::is_some).then(|| self.pattern(&at("signature"), &checks, None));
            put(
                &["signature"],
                Vec::from_iter(check.transpose()?.map(|own| ("signature", matcher("aws_v4", own)))),
            );
        }
        // A half with no clock could not run an operation that has a wait.
        if self.can_pin_waits && !is_wait_kept {
            let paces: Option<Vec<_>> = sent.iter().map(|own| own.pace).collect();
            let wait = paces.and_then(|all| super::waits::pinned(&all));
            put(&[], Vec::from_iter(wait.map(|own| ("after_ms", own))));
        }
        Ok(Json::Object(wire))
    }

    /// The `path`, if every run spelt it alike, or else the `segments`; under the base URL that fits best.
    fn target(
        &mut self,
        index: usize,
        sent: &[&Sent],
        old: Option<&Wire>,
    ) -> Result<Vec<(&'static str, Json)>, Obstacle> {
        let at = &format!("/requests/{index}/url");
        let base = |(key, url): (&'a String, &'a Json)| {
            let (mut origin, prefix) = Origin::split(url.as_str()?)?;
            let host = Origin::split(&sent[0].origin)?.0.host;
            let is_other = |own: &String| host != origin.host && url::host_fits(own, &host);
            let host = self.operation.setting.hosts.iter().any(is_other).then_some(host);
            origin.host = host.clone().unwrap_or(origin.host);
            let is_under = |own: &&Sent| {
                own.origin == origin.to_string()
                    && pointer::covers(prefix.trim_end_matches('/'), &own.raw_path)
            };
            sent.iter().all(is_under).then_some((key.strip_suffix("_url")?, prefix, host))
        };
        let bases = self.operation.config.as_object().into_iter().flatten().filter_map(base);
        let (name, prefix, host) = bases
            .max_by_key(|(name, prefix, host)| (host.is_none(), prefix.len(), *name == "base"))
            .ok_or_else(|| {
                Obstacle("a request goes to a URL that is under no `*_url` of `config`".to_owned())
            })?;
        // An empty `path` would stand for the base URL with its last slash.
        let is_above_base = sent[0].raw_path.len() < prefix.len();
        let prefix = prefix.trim_end_matches('/');
        let paths: Vec<_> =
            sent.iter().map(|own| own.raw_path.strip_prefix(prefix).map(Json::from)).collect();
        let old_segments =
            old.and_then(|old| if let Target::Segments(own) = &old.target { Some(own) } else { None });
        let is_alike = paths.iter().all(|own| own.is_some() && *own == paths[0])
            && (self.unexcused_at(at).iter().filter_map(|view| view.requests.get(index)))
                .all(|own| own.raw_path == sent[0].raw_path);
        let target = if old_segments.is_none() && is_alike && !is_above_base {
            ("path", self.pattern(at, &paths, None)?)
        } else {
            let segments = |own: &&Sent| Some(Json::Array(url::segments(&own.raw_path[prefix.len()..])));
            ("segments", self.pattern(at, &sent.iter().map(segments).collect::<Vec<_>>(), old_segments)?)
        };
        let (base, host) =
            ((name != "base").then(|| ("base", name.into())), host.map(|own| ("host", own.into())));
        Ok([base, host, Some(target)].into_iter().flatten().collect())
    }

    fn body(
        &mut self,
        at: &str,
        sent: &[&Sent],
        old: Option<&Wire>,
    ) -> Result<Vec<(&'static str, Json)>, Obstacle> {
        let Some(model) = sent.iter().find(|own| own.body.is_some()) else { return Ok(Vec::new()) };
        let format = match (model.format, &model.read_error) {
            (Some(format), _) => format,
            (None, Some(why)) => return Err(Obstacle(format!("{at}: {why}"))),
            (None, None) => return Ok(vec![("aborted", true.into())]),
        };
        let key = format.key;
        let ordered = |own: &&Sent| {
            own.body.as_ref().map(|body| {
                if format.written == Written::Parts { in_order_of(model, body) } else { body.clone() }
            })
        };
        let bodies: Vec<_> = sent.iter().map(ordered).collect();
        let is_reordered = bodies.iter().zip(sent).any(|(ordered, own)| *ordered != own.body);
        let old = old.and_then(|old| old.body.keyed()).filter(|(own, _)| *own == key).map(|(_, old)| old);
        let pattern = self.pattern(at, &bodies, old)?;
        Ok(vec![(
            key,
            if format.written == Written::Xml
                && !pattern.as_object().is_some_and(|own| own.keys().any(|key| key.starts_with("$$")))
            {
                xml::write_expected(&pattern).into()
            } else if is_reordered && pattern.as_array().is_some() {
                matcher("$$unordered", pattern)
            } else {
                pattern
            },
        )])
    }
}
