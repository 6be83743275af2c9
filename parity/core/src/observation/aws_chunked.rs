//! The `aws-chunked` content encoding: HTTP's chunked framing once more, inside the body.

use super::{Request, aws_v4, checksum};
use crate::framing::Framer;

pub const NAME: &str = "aws-chunked";
const TRAILER_SIGNATURE: &str = "x-amz-trailer-signature";

pub struct Chunked {
    pub data: Vec<u8>,
    /// Where each chunk starts in `data`, and what follows its size. The last is empty.
    pub chunks: Vec<(usize, String)>,
    /// By lower-case name.
    pub trailers: Vec<(String, String)>,
    pub trailer_signature: Option<String>,
}

/// Some clients only say so in the payload's hash, and servers go by that.
pub fn is_used(request: &Request) -> bool {
    request.headers.iter().any(|(name, value)| {
        (name.eq_ignore_ascii_case("content-encoding") && value.to_ascii_lowercase().contains(NAME))
            || (name.eq_ignore_ascii_case(aws_v4::PAYLOAD_HASH) && value.starts_with("STREAMING-"))
    })
}

pub fn unpack(request: &Request) -> Result<Chunked, String> {
    let chunked = read(&request.body.0).and_then(|own| check(&own, request).map(|()| own));
    chunked.map_err(|why| format!("the body is not {NAME}, as its headers say: {why}"))
}

fn read(body: &[u8]) -> Result<Chunked, String> {
    let (mut framer, mut data) = (Framer::listing_chunks(), Vec::new());
    let rest = body[framer.feed(body, &mut data)?..].trim_ascii();
    if !framer.is_whole() {
        return Err(format!("it is cut off, after {} bytes of data", data.len()));
    }
    let mut trailers: Vec<_> =
        framer.trailers.into_iter().map(|(name, value)| (name.to_ascii_lowercase(), value)).collect();
    // A trailer may end in a line feed of its own, which leaves a blank line before the signature.
    match str::from_utf8(rest).ok().and_then(|line| line.split_once(':')) {
        Some((TRAILER_SIGNATURE, value)) => trailers.push((TRAILER_SIGNATURE.to_owned(), value.to_owned())),
        _ if rest.is_empty() => {}
        _ => return Err("bytes follow its end".to_owned()),
    }
    let trailer_signature = trailers.pop_if(|(name, _)| name == TRAILER_SIGNATURE).map(|(_, value)| value);
    Ok(Chunked { data, chunks: framer.chunks.unwrap_or_default(), trailers, trailer_signature })
}

/// What a server holds the data to.
fn check(Chunked { data, trailers, .. }: &Chunked, request: &Request) -> Result<(), String> {
    let stated = request.header("x-amz-decoded-content-length");
    if let Some(stated) = stated.filter(|stated| *stated != data.len().to_string()) {
        return Err(format!("it holds {} bytes, and `x-amz-decoded-content-length` is {stated}", data.len()));
    }
    let announced = request.header("x-amz-trailer").unwrap_or_default().to_ascii_lowercase();
    let is_missing = |name: &&str| !name.is_empty() && trailers.iter().all(|(own, _)| own != name);
    if let Some(name) = announced.split(',').map(str::trim).find(is_missing) {
        return Err(format!("it lacks the trailer `{name}`, which `x-amz-trailer` announces"));
    }
    for (name, value) in trailers {
        let right = name.strip_prefix("x-amz-checksum-").and_then(|algorithm| checksum::of(algorithm, data));
        if let Some(right) = right.filter(|right| right != value) {
            return Err(format!("its trailer `{name}` is {value}, and the data's checksum is {right}"));
        }
    }
    Ok(())
}
