//! Decodes a request's body in the way that its wire asks for, and compares it.

use super::request::{Part, present_form};
use super::{Comparison, multipart, tables, verbatim};
use crate::bytes::to_base64;
use crate::fixture::Body;
use crate::json::Json;
use crate::limits::{UNPACKED_BYTES, mebibytes};
use crate::observation::Request;
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};
use std::borrow::Cow;
use std::io::Read;

pub(super) fn compare(comparison: &mut Comparison, at: Part, expected: &Body, request: &Request) {
    let pattern = match (expected, expected.keyed()) {
        (Body::Unchecked, _) => return,
        (_, Some((_, pattern))) => pattern,
        (_, None) => &Pattern::Absent,
    };
    let compared = match unpacked(request) {
        Ok(bytes) => compare_bytes(comparison, at, expected, pattern, &bytes, request)
            .map_err(|why| (why, preview(&bytes))),
        Err(why) => Err((why, preview(&request.body.0))),
    };
    if let Err((why, sent)) = compared {
        let expected = expected.keyed().map(|(_, pattern)| pattern.to_json());
        comparison.report(Mismatch::new(Code::Body, at, why).between(expected, Some(sent)));
    }
}

fn compare_bytes(
    comparison: &mut Comparison,
    at: Part,
    kind: &Body,
    pattern: &Pattern,
    bytes: &[u8],
    request: &Request,
) -> Result<(), String> {
    if bytes.is_empty() && comparison.accepts(pattern, None) {
        return Ok(());
    }
    let wanted = present_form(pattern, comparison.half);
    let decoded = match kind {
        _ if matches!(wanted, Pattern::Absent) => {
            return Err(if bytes == b"null" {
                "not expected: null for absent"
            } else {
                "a body was sent, and none is expected"
            }
            .to_owned());
        }
        Body::Keys(_) if bytes.is_empty() && wanted.fields().is_some_and(|keys| keys.is_empty()) => {
            return Ok(());
        }
        Body::Json(_) if verbatim::spells(bytes, wanted) => return Ok(()),
        Body::Json(_) | Body::Keys(_) if bytes.is_empty() => None,
        _ if bytes.is_empty() && matches!(wanted, Pattern::Any | Pattern::Capture(_)) => None,
        Body::Text(_) => Some(text(bytes)?.into()),
        Body::Base64(_) => Some(to_base64(bytes).into()),
        Body::Lines(_) => Some(lines(bytes)?),
        Body::Form(_) => {
            tables::compare_pairs(comparison, Code::Body, at, pattern, bytes, &[]);
            return Ok(());
        }
        Body::Multipart(_) => {
            Some(multipart::as_expected(comparison, wanted, &multipart::parts(request, bytes)?))
        }
        _ => Some(json(bytes)?),
    };
    comparison.check(Code::Body, at, pattern, decoded.as_ref());
    Ok(())
}

fn text(bytes: &[u8]) -> Result<&str, String> {
    std::str::from_utf8(bytes).map_err(|error| {
        let gzip = if bytes.starts_with(&[0x1f, 0x8b]) {
            "; it looks like gzip, with no `content-encoding`"
        } else {
            ""
        };
        format!("the body is not UTF-8 from byte {}{gzip}", error.valid_up_to())
    })
}

pub fn json(bytes: &[u8]) -> Result<Json, String> {
    Json::parse(text(bytes)?).map_err(|error| format!("the body is not JSON: {error}"))
}

/// NDJSON. The last line may lack its ending; a blank line is not a value.
pub fn lines(bytes: &[u8]) -> Result<Json, String> {
    let line =
        |(index, line)| Json::parse(line).map_err(|error| format!("line {} is not JSON: {error}", index + 1));
    text(bytes)?.lines().enumerate().map(line).collect()
}

/// The body, unpacked as far as `content-encoding` says.
pub fn unpacked(request: &Request) -> Result<Cow<'_, [u8]>, String> {
    let mut bytes = Cow::Borrowed(&request.body.0[..]);
    let codings = request
        .header("content-encoding")
        .filter(|_| !bytes.is_empty())
        .unwrap_or_default()
        .to_ascii_lowercase();
    for coding in codings.rsplit(',').map(str::trim).filter(|coding| !matches!(*coding, "" | "identity")) {
        bytes = Cow::Owned(unpack(coding, &bytes)?);
    }
    Ok(bytes)
}

fn unpack(coding: &str, packed: &[u8]) -> Result<Vec<u8>, String> {
    let broken = |error: &dyn std::fmt::Display| {
        format!("the body is not {coding}, as `content-encoding` says: {error}")
    };
    let mut unpacked = Vec::new();
    let mut drain = |decoder: &mut dyn Read| {
        let room = (UNPACKED_BYTES + 1 - unpacked.len()) as u64;
        decoder.take(room).read_to_end(&mut unpacked).map_err(|error| broken(&error))?;
        if unpacked.len() > UNPACKED_BYTES {
            return Err(format!("the body unpacks to more than the limit of {}", mebibytes(UNPACKED_BYTES)));
        }
        Ok(())
    };
    let mut rest = packed;
    match coding {
        "gzip" | "x-gzip" => drain(&mut flate2::bufread::MultiGzDecoder::new(&mut rest))?,
        "deflate" => drain(&mut flate2::bufread::ZlibDecoder::new(&mut rest))?,
        "br" => {
            let mut decoder = brotli_decompressor::Decompressor::new(&mut rest, 1 << 16);
            drain(&mut decoder)?;
            // It reads ahead, and owns up to bytes after its stream only when asked again.
            drain(&mut decoder)?;
        }
        "zstd" => {
            while !rest.is_empty() {
                let mut frame =
                    ruzstd::decoding::StreamingDecoder::new(&mut rest).map_err(|error| broken(&error))?;
                drain(&mut frame)?;
                let stated = frame.decoder.get_checksum_from_data();
                if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
                    return Err(broken(&"its checksum is wrong"));
                }
            }
        }
        _ => return Err(format!("`content-encoding: {coding}` is none of gzip, deflate, br and zstd")),
    }
    if rest.is_empty() { Ok(unpacked) } else { Err(broken(&"bytes follow its end")) }
}

/// A body for a message: a small one as JSON if it is that, or else its start as text.
fn preview(bytes: &[u8]) -> Json {
    const SHOWN: usize = 2048;
    let start = &bytes[..bytes.len().min(SHOWN)];
    let whole = json(start).ok().filter(|value| value.as_object().is_some() && start.len() == bytes.len());
    whole.unwrap_or_else(|| {
        format!("{}{}", String::from_utf8_lossy(start), if start.len() < bytes.len() { "…" } else { "" })
            .into()
    })
}
