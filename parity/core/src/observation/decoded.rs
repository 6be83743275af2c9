//! What a request means. Every command reads requests through this one model.

use super::aws_chunked::{self, Chunked};
use super::body::{Body, Content, Format, form, json};
use super::encoding;
use super::request::Request;
use crate::json::Json;
use crate::url::{self, Origin};
use std::borrow::Cow;

pub struct Decoded<'a> {
    pub request: &'a Request,
    /// As sent.
    pub path: &'a str,
    /// As sent; none if the target has no `?`.
    pub raw_query: Option<&'a str>,
    pub(super) chunked: Option<Chunked>,
    media_type: String,
    unpacked: Result<Cow<'a, [u8]>, String>,
}

impl<'a> Decoded<'a> {
    pub fn of(request: &'a Request) -> Decoded<'a> {
        let (path, raw_query) = url::split_target(&request.target);
        let header = |name| request.header(name).unwrap_or_default();
        let unpack = |bytes| encoding::unpack(&header("content-encoding"), bytes);
        let (chunked, unpacked) = match aws_chunked::is_used(request).then(|| aws_chunked::unpack(request)) {
            None => (None, unpack(&request.body.0)),
            Some(Err(why)) => (None, Err(why)),
            Some(Ok(own)) => {
                let unpacked = encoding::unpack(&header("content-encoding"), &own.data).map(Cow::into_owned);
                (Some(own), unpacked.map(Cow::Owned))
            }
        };
        Decoded { request, path, raw_query, chunked, media_type: header("content-type"), unpacked }
    }

    /// With the trailers inside its body, as `trailer.NAME`.
    pub fn headers(&self) -> Cow<'a, [(String, String)]> {
        let Some(chunked) = &self.chunked else { return Cow::Borrowed(&self.request.headers) };
        let trailers = chunked.trailers.iter().map(|(name, own)| (format!("trailer.{name}"), own.clone()));
        self.request.headers.iter().cloned().chain(trailers).collect()
    }

    /// What a checksum covers: the body without any framing, and still compressed.
    pub fn payload(&self) -> &[u8] {
        self.chunked.as_ref().map_or(&self.request.body.0, |own| &own.data)
    }

    pub fn segments(&self) -> Vec<Json> {
        url::segments(self.path)
    }

    /// An object by name, in which a repeated name has a list.
    pub fn query(&self) -> Json {
        form::read(self.raw_query.unwrap_or_default().as_bytes())
    }

    /// Why a server would refuse the `host` header, or pass the request to another site.
    pub fn host_error(&self) -> Option<String> {
        let Request { method, origin, headers, .. } = self.request;
        let mut hosts = headers.iter().filter(|(name, _)| name.eq_ignore_ascii_case("host"));
        let host = match (hosts.next(), hosts.next()) {
            // The head could not be read, which is reported as such.
            _ if method.is_empty() => return None,
            (None, _) => return Some("the request has no `host` header".to_owned()),
            (Some(_), Some(_)) => return Some("the request has more than one `host` header".to_owned()),
            (Some((_, host)), None) => host,
        };
        let (asked, _) = Origin::split(origin).filter(|_| method != "CONNECT")?;
        let url = format!("{}://{host}", if asked.secure { "https" } else { "http" });
        let is_right = host.is_ascii()
            && !host.contains('@')
            && Origin::split(&url).is_some_and(|named| named == (asked.clone(), ""));
        (!is_right).then(|| format!("`host` must be `{}`, to which the request was sent", asked.authority()))
    }

    /// The body unpacked, or as it was sent if it cannot be.
    pub fn content(&self) -> Content<'_> {
        Content {
            media_type: &self.media_type,
            bytes: self.unpacked.as_deref().unwrap_or(&self.request.body.0),
        }
    }

    /// Why the body is not what its `content-encoding` says.
    pub fn encoding_error(&self) -> Option<&str> {
        self.unpacked.as_ref().err().map(String::as_str)
    }

    /// The body in the format that its bytes and its media type show; none if it is empty.
    pub fn body(&self) -> Option<Body> {
        Body::of(self.content())
    }

    /// The same, but of a large JSON body only as much as a report could show.
    pub fn start_of_body(&self) -> Option<Json> {
        let text = str::from_utf8(self.content().bytes).ok().filter(|own| own.len() > json::LARGE_BYTES);
        let start = text.and_then(|own| json::read_start(own, json::VALUES_SHOWN).ok());
        start.map(|(value, _)| value).or_else(|| Some(self.body()?.value))
    }

    /// The same, but in the format that a wire names, if the body can be read so.
    pub fn body_as(&self, format: Option<&'static Format>) -> Option<Body> {
        let named = format.filter(|_| !self.content().bytes.is_empty());
        let decode =
            |format: &'static Format| Some(Body { format, value: (format.decode)(self.content()).ok()? });
        named.and_then(decode).or_else(|| self.body())
    }
}
