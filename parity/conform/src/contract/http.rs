//! The parts of a step that speak HTTP: a request, a handshake, and the response that is expected.

use super::shapes::{CONNECT, FRAMINGS, REQUEST, RESPONSE};
use super::values::Values;
use sdk_parity_core::fixture::reader::{self, Fields, Problem, Read};
use sdk_parity_core::fixture::require_header_name;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::limits::{BODY_BYTES, mebibytes};
use sdk_parity_core::pattern::Pattern;

pub struct Request {
    pub method: String,
    pub path: String,
    /// By lower-case name.
    pub headers: Map<String>,
    pub body: Option<Vec<u8>>,
    pub repeat: usize,
}

pub struct Response {
    pub status: Pattern,
    pub headers: Map<Pattern>,
    pub body: Option<(BodyKind, Pattern)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BodyKind {
    Json,
    Text,
    Base64,
    Events,
}

pub enum Connect {
    WebSocket { path: String, headers: Map<String> },
    Lines,
}

impl Request {
    pub(super) fn read(value: &Json, values: &Values) -> Read<Request> {
        let fields = Fields::of(value, &REQUEST, 1)?;
        let mut headers = fields.optional("headers", |value| values.sent_headers(value))?.unwrap_or_default();
        let body = match fields.one_of(&["body", "body_text", "body_base64"])? {
            Some("body") => {
                headers.entry("content-type".to_owned()).or_insert_with(|| "application/json".to_owned());
                Some(fields.required("body", |body| values.sent(body))?.to_string().into_bytes())
            }
            Some("body_text") => {
                Some(fields.required("body_text", |body| values.sent_text(body))?.into_bytes())
            }
            Some(key) => Some(fields.required(key, reader::base64)?),
            None => None,
        };
        let repeat = fields.optional("repeat", |times| {
            let length = body.as_ref().ok_or_else(|| Problem::new("there is no body to repeat"))?.len();
            reader::integer(times, 1..=(BODY_BYTES / length.max(1)) as u64)
                .map_err(|problem| problem.help(format!("a body may have {}", mebibytes(BODY_BYTES))))
        })?;
        let method = fields.optional("method", |method| {
            let method = values.sent_text(method)?;
            require_header_name(&method).map_err(|_| Problem::new(format!("`{method}` is not a method")))?;
            Ok(method)
        })?;
        Ok(Request {
            method: method.unwrap_or_else(|| if body.is_some() { "POST" } else { "GET" }.to_owned()),
            path: path(&fields, values)?,
            headers,
            body,
            repeat: repeat.unwrap_or(1) as usize,
        })
    }
}

impl Response {
    pub(super) fn read(value: &Json, values: &Values) -> Read<Response> {
        let fields = Fields::of(value, &RESPONSE, 1)?;
        let body = |key| {
            let kind = match key {
                "body" => BodyKind::Json,
                "body_text" => BodyKind::Text,
                "body_base64" => BodyKind::Base64,
                _ => BodyKind::Events,
            };
            fields.required(key, |body| Ok((kind, values.expected(body)?)))
        };
        Ok(Response {
            status: fields.required("status", |status| values.expected(status))?,
            headers: fields.optional("headers", |value| values.expected_headers(value))?.unwrap_or_default(),
            body: fields.one_of(&["body", "body_text", "body_base64", "events"])?.map(body).transpose()?,
        })
    }

    pub(super) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        std::iter::once(&self.status)
            .chain(self.headers.values())
            .chain(self.body.iter().map(|(_, body)| body))
    }
}

impl Connect {
    pub(super) fn read(value: &Json, values: &Values) -> Read<Connect> {
        let fields = Fields::of(value, &CONNECT, 1)?;
        if fields.optional("framing", |word| reader::word(word, &FRAMINGS))? == Some("lines") {
            fields.one_of(&["framing", "path", "headers"])?;
            return Ok(Connect::Lines);
        }
        let headers = fields.optional("headers", |value| values.sent_headers(value))?.unwrap_or_default();
        Ok(Connect::WebSocket { path: path(&fields, values)?, headers })
    }
}

fn path(fields: &Fields, values: &Values) -> Read<String> {
    let checked = |written: &Json| match values.sent_text(written)? {
        path if !path.bytes().all(|byte| byte.is_ascii_graphic()) => Err(Problem::new(
            "a path is sent as it is, so a space or a letter outside ASCII needs a % escape",
        )),
        path if !path.starts_with(['/', '?']) && (values.target.is_some() || written.as_str().is_some()) => {
            Err(Problem::new("a path starts with `/`"))
        }
        path => Ok(path),
    };
    fields.optional("path", checked).map(Option::unwrap_or_default)
}
