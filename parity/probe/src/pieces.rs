//! Cuts and edits a reply that is bytes in pieces.

use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::fixture::{Chunk, Content, Reply};
use sdk_parity_core::stream::{bytes, pieces};
use std::ops::Range;

pub fn with_pieces(reply: &Reply, pieces: impl IntoIterator<Item = Vec<u8>>) -> Reply {
    let filled = pieces.into_iter().filter(|piece| !piece.is_empty());
    let chunks = filled.map(|piece| Chunk { bytes: Bytes(piece), delay_ms: 0 }).collect();
    let is_events = matches!(reply.content, Content::Events(_));
    Reply {
        content: if is_events { Content::Events(chunks) } else { Content::Chunks(chunks) },
        ..reply.clone()
    }
}

pub fn cut(reply: &Reply, at: usize) -> Reply {
    let mut first = bytes(reply);
    let second = first.split_off(at.min(first.len()));
    with_pieces(reply, [first, second])
}

/// Replaces some bytes, and leaves the rest in the pieces that they were in.
pub fn splice(reply: &Reply, span: Range<usize>, new: &[u8]) -> Reply {
    let (mut start, mut new) = (0, Some(new));
    let edit = |mut piece: Vec<u8>| {
        let (from, to) = (start, start + piece.len());
        start = to;
        let inserted = new.take_if(|_| span.start <= to).unwrap_or_default();
        piece.splice(
            span.start.clamp(from, to) - from..span.end.clamp(from, to) - from,
            inserted.iter().copied(),
        );
        piece
    };
    with_pieces(reply, pieces(reply).into_iter().map(edit))
}
