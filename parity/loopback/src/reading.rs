//! Reads requests off a connection, exactly as they were sent.

use crate::connection::Stream;
use sdk_parity_core::bytes::latin1;
use sdk_parity_core::limits::{BODY_BYTES, HEAD_BYTES, HEADERS, mebibytes};
use sdk_parity_core::observation::Request;
use std::mem::MaybeUninit;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use tokio::io::AsyncReadExt;

const READ_SIZE: usize = 16 * 1024;

/// Bytes that have been read and not yet used.
#[derive(Default)]
pub(crate) struct Inbox {
    buffer: Vec<u8>,
    used: usize,
}

pub(crate) enum Unread {
    Closed,
    Refused(String),
}

/// The request that these bytes are, if they are one whole readable request and nothing else.
pub(crate) fn sole_request(bytes: &[u8]) -> Option<Request> {
    let (mut inbox, mut ended) = (Inbox { buffer: bytes.to_vec(), used: 0 }, tokio::io::empty());
    let read = async {
        let mut request = inbox.head(&mut ended).await.filter(|head| head.unreadable.is_none())?;
        inbox.body(&mut ended, &mut request).await.ok()?;
        inbox.pending().is_empty().then_some(request)
    };
    match pin!(read).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(request) => request,
        Poll::Pending => None,
    }
}

impl Inbox {
    /// The next request without its body; none if the client closed between requests.
    pub async fn head(&mut self, stream: &mut impl Stream) -> Option<Request> {
        let unreadable = |why: String| Some(Request { unreadable: Some(why), ..Request::default() });
        loop {
            match parse_head(self.pending()) {
                Ok(Some((request, length))) if length <= HEAD_BYTES => {
                    self.used += length;
                    return Some(request);
                }
                Ok(None) if self.pending().len() <= HEAD_BYTES => {}
                Ok(_) => {
                    return unreadable(format!(
                        "its head is larger than the limit of {} KiB",
                        HEAD_BYTES / 1024
                    ));
                }
                Err(httparse::Error::TooManyHeaders) => {
                    return unreadable(format!("it has more headers than the limit of {HEADERS}"));
                }
                Err(error) => {
                    let line = self.pending().split(|byte| *byte == b'\r').next().unwrap_or_default();
                    return unreadable(format!(
                        "it is not HTTP/1 ({error}), and starts `{}`",
                        line[..line.len().min(120)].escape_ascii()
                    ));
                }
            }
            if self.fill(stream).await.is_err() {
                return if self.pending().trim_ascii().is_empty() {
                    None
                } else {
                    unreadable("it ends inside its head".to_owned())
                };
            }
        }
    }

    /// Reads the body into the request; what has come stays there if the rest does not.
    pub async fn body(&mut self, stream: &mut impl Stream, request: &mut Request) -> Result<(), Unread> {
        match (request.header("transfer-encoding"), request.header("content-length")) {
            (None, None) => Ok(()),
            (None, Some(length)) => {
                let count = length.parse().ok().filter(|_| !length.starts_with('+'));
                let count =
                    count.ok_or_else(|| Unread::Refused(format!("its `content-length` is `{length}`")))?;
                self.take(stream, count, &mut request.body.0).await
            }
            (Some(coding), None) if coding.eq_ignore_ascii_case("chunked") => {
                self.chunks(stream, request).await
            }
            (Some(coding), None) => Err(Unread::Refused(format!("its `transfer-encoding` is `{coding}`"))),
            (Some(_), Some(_)) => {
                Err(Unread::Refused("it has both `content-length` and `transfer-encoding`".to_owned()))
            }
        }
    }

    /// Ends when the client hangs up. What it sends meanwhile is kept for the next request.
    pub async fn closed(&mut self, stream: &mut impl Stream) {
        while self.pending().len() <= HEAD_BYTES {
            if self.fill(stream).await.is_err() {
                return;
            }
        }
        std::future::pending().await
    }

    pub async fn discard_until_closed(&mut self, stream: &mut impl Stream) {
        while self.fill(stream).await.is_ok() {
            self.used = self.buffer.len();
        }
    }

    async fn chunks(&mut self, stream: &mut impl Stream, request: &mut Request) -> Result<(), Unread> {
        let broken = || Unread::Refused("its chunked framing is broken".to_owned());
        loop {
            let line = self.line(stream).await?;
            // `httparse` takes a line with no digit for a size of zero.
            if !line[0].is_ascii_hexdigit() {
                return Err(broken());
            }
            let Ok(httparse::Status::Complete((_, size))) = httparse::parse_chunk_size(&line) else {
                return Err(broken());
            };
            if size == 0 {
                break;
            }
            self.take(stream, size, &mut request.body.0).await?;
            if self.line(stream).await? != b"\r\n" {
                return Err(broken());
            }
        }
        // Trailers are judged with the headers, under names of their own: servers do not take one for the other.
        while let Some(trailer) =
            Some(latin1(self.line(stream).await?.trim_ascii())).filter(|line| !line.is_empty())
        {
            let (name, value) =
                trailer.split_once(':').filter(|_| request.headers.len() < HEADERS).ok_or_else(broken)?;
            request.headers.push((format!("trailer.{name}"), value.trim_ascii().to_owned()));
        }
        Ok(())
    }

    async fn line(&mut self, stream: &mut impl Stream) -> Result<Vec<u8>, Unread> {
        loop {
            if let Some(end) = self.pending().iter().position(|byte| *byte == b'\n') {
                let line = self.pending()[..=end].to_vec();
                self.used += line.len();
                return Ok(line);
            }
            if self.pending().len() > HEAD_BYTES {
                return Err(Unread::Refused("a line of its chunked framing does not end".to_owned()));
            }
            self.fill(stream).await?;
        }
    }

    async fn take(&mut self, stream: &mut impl Stream, count: u64, body: &mut Vec<u8>) -> Result<(), Unread> {
        if count > (BODY_BYTES - body.len()) as u64 {
            return Err(Unread::Refused(format!(
                "its body is larger than the limit of {}",
                mebibytes(BODY_BYTES)
            )));
        }
        let (buffered, end) = (self.pending().len().min(count as usize), body.len() + count as usize);
        body.reserve(count as usize);
        body.extend_from_slice(&self.pending()[..buffered]);
        self.used += buffered;
        while body.len() < end {
            let mut rest = (&mut *stream).take((end - body.len()) as u64);
            rest.read_buf(body).await.ok().filter(|count| *count > 0).ok_or(Unread::Closed)?;
        }
        Ok(())
    }

    async fn fill(&mut self, stream: &mut impl Stream) -> Result<(), Unread> {
        self.buffer.drain(..std::mem::take(&mut self.used));
        self.buffer.reserve(READ_SIZE);
        stream
            .read_buf(&mut self.buffer)
            .await
            .ok()
            .filter(|count| *count > 0)
            .map(drop)
            .ok_or(Unread::Closed)
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.used..]
    }
}

fn parse_head(bytes: &[u8]) -> Result<Option<(Request, usize)>, httparse::Error> {
    if bytes.is_empty() {
        return Ok(None);
    }
    let mut slots = [const { MaybeUninit::uninit() }; HEADERS];
    let mut head = httparse::Request::new(&mut []);
    let httparse::Status::Complete(length) = head.parse_with_uninit_headers(bytes, &mut slots)? else {
        return Ok(None);
    };
    let request = Request {
        method: head.method.unwrap_or_default().to_owned(),
        target: head.path.unwrap_or_default().to_owned(),
        headers: head.headers.iter().map(|header| (header.name.to_owned(), latin1(header.value))).collect(),
        ..Request::default()
    };
    Ok(Some((request, length)))
}
