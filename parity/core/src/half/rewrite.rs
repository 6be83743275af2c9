//! Rewritten URLs, for a client that no hook can steer: origins are mapped outward in `config` and
//! in replies, and back in whatever the client says.

use crate::fixture::Env;
use crate::half::protocol::Done;
use crate::half::script::{Payload, Response};
use crate::json::Json;
use crate::observation::Request;
use crate::url::Origin;
use memchr::memmem;

#[derive(Debug, Default)]
pub struct Rewrite {
    /// Each origin of the fixture, and the local one that stands for it.
    origins: Vec<(Origin, Origin)>,
}

impl Rewrite {
    /// Points each `*_url` in `config`, and each URL in `env`, at the port of 127.0.0.1 that `open` gives
    /// for its origin.
    pub fn new<E>(
        config: &mut Json,
        env: &mut Env,
        mut open: impl FnMut(&Origin) -> Result<u16, E>,
    ) -> Result<Rewrite, E> {
        let mut rewrite = Rewrite::default();
        let Json::Object(entries) = config else { return Ok(rewrite) };
        let in_config = entries.iter_mut().filter_map(|(key, value)| match value {
            Json::String(url) if key.ends_with("_url") => Some(url),
            _ => None,
        });
        for url in in_config.chain(env.values_mut().flatten()) {
            let Some((origin, rest)) = Origin::split(url) else { continue };
            let local = match rewrite.origins.iter().find(|(known, _)| *known == origin) {
                Some((_, local)) => local.clone(),
                None => {
                    let local = Origin { secure: false, host: "127.0.0.1".to_owned(), port: open(&origin)? };
                    rewrite.origins.push((origin, local.clone()));
                    local
                }
            };
            let scheme = if url.starts_with(['w', 'W']) { "ws" } else { "http" };
            *url = format!("{scheme}://{}{rest}", local.authority());
        }
        Ok(rewrite)
    }

    pub fn has_port(&self, port: u16) -> bool {
        self.origins.iter().any(|(_, local)| local.port == port)
    }

    pub fn point_at_loopback(&self, response: &mut Response) {
        let keeps_length = response.has_header("content-length");
        for (origin, local) in &self.origins {
            let (from, to) = (origin.to_string(), local.to_string());
            response.headers.iter_mut().for_each(|(_, value)| replace_in_text(value, &from, &to));
            match &mut response.payload {
                _ if keeps_length => {}
                Payload::Whole(body) => replace(body, &from, &to),
                Payload::Chunks(chunks) => {
                    chunks.iter_mut().for_each(|chunk| replace(&mut chunk.bytes.0, &from, &to))
                }
            }
        }
    }

    pub fn restore_request(&self, request: &mut Request) {
        request.rewritten_host = request.header("host");
        for (from, to) in self.spellings() {
            replace_in_text(&mut request.target, &from, &to);
            request.headers.iter_mut().for_each(|(_, value)| replace_in_text(value, &from, &to));
            replace(&mut request.body.0, &from, &to);
        }
    }

    pub fn restore_answer(&self, done: &mut Done) {
        [&mut done.result, &mut done.error, &mut done.items]
            .into_iter()
            .flatten()
            .for_each(|value| self.restore_value(value));
        if let Some(stack) = &mut done.stack {
            self.spellings().iter().for_each(|(from, to)| replace_in_text(stack, from, to));
        }
    }

    pub fn restore_value(&self, value: &mut Json) {
        let spellings = self.spellings();
        value.for_each_string(&mut |text| {
            spellings.iter().for_each(|(from, to)| replace_in_text(text, from, to))
        });
    }

    /// Each way to spell a local origin, with the fixture's origin spelt the same way.
    fn spellings(&self) -> Vec<(String, String)> {
        let escaped = |origin: &Origin| origin.to_string().replace(':', "%3A").replace('/', "%2F");
        let spell = |(origin, local): &(Origin, Origin)| {
            [
                (local.to_string(), origin.to_string()),
                (escaped(local), escaped(origin)),
                (local.authority(), origin.authority()),
            ]
        };
        self.origins.iter().flat_map(spell).collect()
    }
}

/// Replaces `from` wherever it is not the start of a longer host or port.
fn replace(bytes: &mut Vec<u8>, from: &str, to: &str) {
    let goes_on = |rest: &[u8]| match rest {
        [b'.' | b':', next, ..] => next.is_ascii_alphanumeric(),
        [next, ..] => next.is_ascii_alphanumeric() || *next == b'-',
        [] => false,
    };
    let (mut replaced, mut copied) = (Vec::new(), 0);
    for at in memmem::find_iter(bytes, from).filter(|at| !goes_on(&bytes[at + from.len()..])) {
        replaced.extend([&bytes[copied..at], to.as_bytes()].concat());
        copied = at + from.len();
    }
    if copied > 0 {
        replaced.extend(&bytes[copied..]);
        *bytes = replaced;
    }
}

fn replace_in_text(text: &mut String, from: &str, to: &str) {
    if text.contains(from) {
        let mut bytes = std::mem::take(text).into_bytes();
        replace(&mut bytes, from, to);
        *text = String::from_utf8_lossy(&bytes).into_owned();
    }
}
