//! Where the head and the body of an HTTP/1 message end, for requests and responses alike. It is
//! given bytes in any pieces, and reads none itself. An error is a sentence about the message.

use crate::bytes::latin1;
use crate::limits::{BODY_BYTES, HEAD_BYTES, HEADERS, mebibytes};
use httparse::Status;

const BROKEN: &str = "its chunked framing is broken";

/// The length of the head that `httparse` has found at the start of `bytes`; none if more must come.
pub fn head_length(parsed: httparse::Result<usize>, bytes: &[u8]) -> Result<Option<usize>, String> {
    match parsed {
        Ok(Status::Complete(length)) if length <= HEAD_BYTES => Ok(Some(length)),
        Ok(Status::Partial) if bytes.len() <= HEAD_BYTES => Ok(None),
        Ok(_) => Err(format!("its head is larger than the limit of {} KiB", HEAD_BYTES / 1024)),
        Err(httparse::Error::TooManyHeaders) => {
            Err(format!("it has more headers than the limit of {HEADERS}"))
        }
        Err(error) => {
            let line = bytes[..bytes.len().min(120)].split(|byte| *byte == b'\r').next().unwrap_or_default();
            Err(format!("it is not HTTP/1 ({error}), and starts `{}`", line.escape_ascii()))
        }
    }
}

pub fn headers(parsed: &[httparse::Header]) -> Vec<(String, String)> {
    parsed.iter().map(|header| (header.name.to_owned(), latin1(header.value))).collect()
}

/// The framing of one body. The default is that of a message which has none.
#[derive(Default)]
pub struct Framer {
    awaits: Part,
    pub trailers: Vec<(String, String)>,
    /// If they are wanted: where each chunk starts in the body, and its extension.
    pub chunks: Option<Vec<(usize, String)>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Part {
    Sized(u64),
    UntilClose,
    ChunkSize,
    Chunk(u64),
    ChunkEnd,
    Trailer,
    #[default]
    Nothing,
}

impl Framer {
    /// What `transfer-encoding` and `content-length` say; none if the message has neither.
    pub fn stated(coding: Option<&str>, length: Option<&str>) -> Result<Option<Framer>, String> {
        let awaits = match (coding, length) {
            (None, None) => return Ok(None),
            (None, Some(length)) => match length.parse().ok().filter(|_| !length.starts_with('+')) {
                Some(0) => Part::Nothing,
                Some(count) => Part::Sized(count),
                None => return Err(format!("its `content-length` is `{length}`")),
            },
            (Some(coding), None) if coding.eq_ignore_ascii_case("chunked") => Part::ChunkSize,
            (Some(coding), None) => return Err(format!("its `transfer-encoding` is `{coding}`")),
            (Some(_), Some(_)) => {
                return Err("it has both `content-length` and `transfer-encoding`".to_owned());
            }
        };
        Ok(Some(Framer { awaits, ..Framer::default() }))
    }

    pub fn listing_chunks() -> Framer {
        Framer { awaits: Part::ChunkSize, chunks: Some(Vec::new()), ..Framer::default() }
    }

    pub fn until_close() -> Framer {
        Framer { awaits: Part::UntilClose, ..Framer::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.awaits == Part::Nothing
    }

    /// The connection has closed. Tells whether the body is whole.
    pub fn close(&mut self) -> bool {
        if self.awaits == Part::UntilClose {
            self.awaits = Part::Nothing;
        }
        self.is_whole()
    }

    /// Adds to `body`, and tells how many of the bytes it has used. The others must be given again.
    pub fn feed(&mut self, bytes: &[u8], body: &mut Vec<u8>) -> Result<usize, String> {
        let mut used = 0;
        while let count @ 1.. = self.advance(&bytes[used..], body)? {
            used += count;
        }
        Ok(used)
    }

    fn advance(&mut self, bytes: &[u8], body: &mut Vec<u8>) -> Result<usize, String> {
        let wanted = match self.awaits {
            Part::Nothing => return Ok(0),
            Part::UntilClose => bytes.len() as u64,
            Part::Sized(wanted) | Part::Chunk(wanted) => wanted,
            _ => return self.read_line(bytes, body.len()),
        };
        if wanted > BODY_BYTES.saturating_sub(body.len()) as u64 {
            return Err(format!("its body is larger than the limit of {}", mebibytes(BODY_BYTES)));
        }
        let count = bytes.len().min(wanted as usize);
        body.reserve(wanted as usize);
        body.extend_from_slice(&bytes[..count]);
        self.awaits = match (self.awaits, wanted - count as u64) {
            (Part::Sized(_), 0) => Part::Nothing,
            (Part::Sized(_), left) => Part::Sized(left),
            (Part::Chunk(_), 0) => Part::ChunkEnd,
            (Part::Chunk(_), left) => Part::Chunk(left),
            (other, _) => other,
        };
        Ok(count)
    }

    fn read_line(&mut self, bytes: &[u8], offset: usize) -> Result<usize, String> {
        let line = match memchr::memchr(b'\n', &bytes[..bytes.len().min(HEAD_BYTES)]) {
            Some(end) => &bytes[..=end],
            None if bytes.len() < HEAD_BYTES => return Ok(0),
            None => return Err("a line of its chunked framing does not end".to_owned()),
        };
        if let (Some(chunks), Part::ChunkSize) = (&mut self.chunks, self.awaits) {
            let extension = line.splitn(2, |byte| *byte == b';').nth(1).unwrap_or_default();
            chunks.push((offset, latin1(extension.trim_ascii())));
        }
        self.awaits = match self.awaits {
            Part::ChunkEnd if line == b"\r\n" => Part::ChunkSize,
            // `httparse` takes a line with no digit for a size of zero.
            Part::ChunkSize if line[0].is_ascii_hexdigit() => match httparse::parse_chunk_size(line) {
                Ok(Status::Complete((_, 0))) => Part::Trailer,
                Ok(Status::Complete((_, size))) => Part::Chunk(size),
                _ => return Err(BROKEN.to_owned()),
            },
            Part::Trailer if line == b"\r\n" => Part::Nothing,
            Part::Trailer if self.trailers.len() < HEADERS => {
                let trailer = latin1(line.trim_ascii());
                let (name, value) = trailer.split_once(':').ok_or(BROKEN)?;
                self.trailers.push((name.to_owned(), value.trim_ascii().to_owned()));
                Part::Trailer
            }
            _ => return Err(BROKEN.to_owned()),
        };
        Ok(line.len())
    }
}
