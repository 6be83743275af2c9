//! Decodes an HTTP/1 response from bytes, in whatever pieces they come.

use sdk_parity_core::bytes::latin1;
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::judge::headers::joined;
use sdk_parity_core::limits::{BODY_BYTES, HEAD_BYTES, HEADERS, mebibytes};

#[derive(Debug, PartialEq, Eq)]
pub struct Head {
    pub status: u16,
    /// By lower-case name, with repeated ones joined.
    pub headers: Object,
}

#[derive(Default)]
pub struct Decoder {
    pub head: Option<Head>,
    pub body: Vec<u8>,
    /// What has come and is not used yet. After a 101, the start of the new protocol.
    pub rest: Vec<u8>,
    /// Whether the request was a HEAD, whose answer has a length but no body.
    answers_head: bool,
    awaits: Part,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    #[default]
    Head,
    Sized(u64),
    UntilClose,
    ChunkSize,
    Chunk(u64),
    ChunkEnd,
    Trailer,
    Nothing,
}

impl Head {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(Json::as_str)
    }

    pub fn is_event_stream(&self) -> bool {
        let media_type = self.header("content-type").and_then(|value| value.split(';').next());
        media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
    }
}

impl Decoder {
    pub fn new(method: &str) -> Decoder {
        Decoder { answers_head: method == "HEAD", ..Decoder::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.awaits == Part::Nothing
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        let mut pending = std::mem::take(&mut self.rest);
        pending.extend_from_slice(bytes);
        let mut used = 0;
        while let count @ 1.. = self.advance(&pending[used..])? {
            used += count;
        }
        pending.drain(..used);
        self.rest = pending;
        if self.body.len() > BODY_BYTES {
            return Err(format!("the body is larger than the limit of {}", mebibytes(BODY_BYTES)));
        }
        if self.rest.len() > HEAD_BYTES && !self.is_whole() {
            return Err(format!("the head is larger than the limit of {} KiB", HEAD_BYTES / 1024));
        }
        Ok(())
    }

    /// The connection has closed, which only a body of no stated length may end with.
    pub fn close(&mut self) -> Result<(), String> {
        match std::mem::replace(&mut self.awaits, Part::Nothing) {
            Part::UntilClose | Part::Nothing => Ok(()),
            Part::Head => Err("the connection closed with no answer".to_owned()),
            _ => Err("the connection closed before the end of the body".to_owned()),
        }
    }

    /// Uses some bytes, and tells how many.
    fn advance(&mut self, bytes: &[u8]) -> Result<usize, String> {
        let broken = || "the chunked framing is broken".to_owned();
        let line = || bytes.iter().position(|byte| *byte == b'\n').map(|end| &bytes[..=end]);
        let mut take = |wanted: u64| {
            let count = wanted.min(bytes.len() as u64);
            self.body.extend_from_slice(&bytes[..count as usize]);
            (count as usize, wanted - count)
        };
        let (used, next) = match self.awaits {
            Part::Head => return self.read_head(bytes),
            Part::Nothing => return Ok(0),
            Part::UntilClose => (take(u64::MAX).0, Part::UntilClose),
            Part::Sized(wanted) => match take(wanted) {
                (count, 0) => (count, Part::Nothing),
                (count, left) => (count, Part::Sized(left)),
            },
            Part::Chunk(wanted) => match take(wanted) {
                (count, 0) => (count, Part::ChunkEnd),
                (count, left) => (count, Part::Chunk(left)),
            },
            framing => match (framing, line()) {
                (_, None) => return Ok(0),
                (Part::ChunkEnd, Some(b"\r\n")) => (2, Part::ChunkSize),
                (Part::Trailer, Some(b"\r\n")) => (2, Part::Nothing),
                (Part::Trailer, Some(line)) => (line.len(), Part::Trailer),
                (Part::ChunkSize, Some(line)) if line[0].is_ascii_hexdigit() => {
                    match httparse::parse_chunk_size(line) {
                        Ok(httparse::Status::Complete((_, 0))) => (line.len(), Part::Trailer),
                        Ok(httparse::Status::Complete((_, size))) => (line.len(), Part::Chunk(size)),
                        _ => return Err(broken()),
                    }
                }
                _ => return Err(broken()),
            },
        };
        self.awaits = next;
        Ok(used)
    }

    fn read_head(&mut self, bytes: &[u8]) -> Result<usize, String> {
        let mut slots = [httparse::EMPTY_HEADER; HEADERS];
        let mut parsed = httparse::Response::new(&mut slots);
        let status = parsed.parse(bytes).map_err(|error| {
            let start = bytes[..bytes.len().min(120)].escape_ascii();
            format!("the answer is not HTTP/1 ({error}), and starts `{start}`")
        })?;
        let httparse::Status::Complete(length) = status else { return Ok(0) };
        let pairs: Vec<_> =
            parsed.headers.iter().map(|each| (each.name.to_owned(), latin1(each.value))).collect();
        let head = Head { status: parsed.code.unwrap_or_default(), headers: joined(&pairs) };
        self.awaits = match (head.status, head.header("transfer-encoding"), head.header("content-length")) {
            (100 | 102..=199, ..) => return Ok(length),
            (101 | 204 | 304, ..) => Part::Nothing,
            _ if self.answers_head => Part::Nothing,
            (_, Some(coding), None) if coding.eq_ignore_ascii_case("chunked") => Part::ChunkSize,
            (_, Some(coding), None) => return Err(format!("its `transfer-encoding` is `{coding}`")),
            (_, Some(_), Some(_)) => {
                return Err("it has both `content-length` and `transfer-encoding`".to_owned());
            }
            (_, None, Some(stated)) => {
                let count = stated.parse().ok().filter(|_| !stated.starts_with('+'));
                Part::Sized(count.ok_or_else(|| format!("its `content-length` is `{stated}`"))?)
            }
            (_, None, None) => Part::UntilClose,
        };
        self.head = Some(head);
        Ok(length)
    }
}
