//! Unpacks a body as its `content-encoding` says.

use crate::limits::{UNPACKED_BYTES, mebibytes};
use std::borrow::Cow;
use std::io::{self, Read};

/// Reads one packed stream from the start of the input, and adds what it holds to the output.
type Unpack = fn(&mut &[u8], &mut Vec<u8>) -> io::Result<()>;

const ENCODINGS: [(&str, Unpack); 5] =
    [("gzip", gzip), ("x-gzip", gzip), ("deflate", deflate), ("br", brotli), ("zstd", zstd)];

/// Undoes the encodings that the header lists, from the last. It stops at one that it does not know.
/// `aws-chunked` must have been undone: it is the outermost, wherever the header lists it.
pub fn unpack<'a>(header: &str, body: &'a [u8]) -> Result<Cow<'a, [u8]>, String> {
    let mut bytes = Cow::Borrowed(body);
    for (name, unpack) in layers(header).filter(|_| !body.is_empty()) {
        let (mut rest, mut unpacked) = (&bytes[..], Vec::new());
        let broken = |why: &str| format!("the body is not {name}, as `content-encoding` says: {why}");
        match unpack(&mut rest, &mut unpacked) {
            _ if unpacked.len() > UNPACKED_BYTES => {
                return Err(format!(
                    "the body unpacks to more than the limit of {}",
                    mebibytes(UNPACKED_BYTES)
                ));
            }
            Err(error) => return Err(broken(&error.to_string())),
            Ok(()) if !rest.is_empty() => return Err(broken("bytes follow its end")),
            Ok(()) => bytes = Cow::Owned(unpacked),
        }
    }
    Ok(bytes)
}

/// As much as can be unpacked of a body that has not ended yet.
pub fn unpack_start<'a>(header: &str, body: &'a [u8]) -> Cow<'a, [u8]> {
    layers(header).fold(Cow::Borrowed(body), |bytes, (_, unpack)| {
        let mut unpacked = Vec::new();
        _ = unpack(&mut &bytes[..], &mut unpacked);
        Cow::Owned(unpacked)
    })
}

fn layers(header: &str) -> impl Iterator<Item = &'static (&'static str, Unpack)> {
    let names = header.rsplit(',').map(|name| name.trim().to_ascii_lowercase());
    let names = names.filter(|name| !matches!(name.as_str(), "" | "identity" | super::aws_chunked::NAME));
    names.map_while(|name| ENCODINGS.iter().find(|(known, _)| *known == name))
}

fn drain(decoder: impl Read, output: &mut Vec<u8>) -> io::Result<()> {
    decoder.take((UNPACKED_BYTES + 1 - output.len()) as u64).read_to_end(output)?;
    if output.len() > UNPACKED_BYTES { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) }
}

fn gzip(input: &mut &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    drain(flate2::bufread::MultiGzDecoder::new(input), output)
}

fn deflate(input: &mut &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    drain(flate2::bufread::ZlibDecoder::new(input), output)
}

fn brotli(input: &mut &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    let mut decoder = brotli_decompressor::Decompressor::new(input, 1 << 16);
    drain(&mut decoder, output)?;
    // It reads ahead, and reports bytes after its stream only when asked again.
    drain(&mut decoder, output)
}

fn zstd(input: &mut &[u8], output: &mut Vec<u8>) -> io::Result<()> {
    while !input.is_empty() {
        let mut frame = ruzstd::decoding::StreamingDecoder::new(&mut *input).map_err(io::Error::other)?;
        drain(&mut frame, output)?;
        let stated = frame.decoder.get_checksum_from_data();
        if stated.is_some() && stated != frame.decoder.get_calculated_checksum() {
            return Err(io::Error::other("its checksum is wrong"));
        }
    }
    Ok(())
}
