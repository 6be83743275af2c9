//! Changes to a reply that is a stream: NDJSON, server-sent events, or any other bytes.

use super::apply::with_field;
use super::change::{Change, Edit, Family};
use super::pieces::{cut, splice, with_pieces};
use super::values::places;
use sdk_parity_core::compare::finding::Rank::{Likely, Unusual};
use sdk_parity_core::fixture::Reply;
use sdk_parity_core::stream::{bytes, pieces, records};

/// A longer stream is cut at evenly spaced bytes, and at this many of its line ends.
const CUTS: usize = 2000;
const LINE_ENDS: usize = 24;

fn replace(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    std::str::from_utf8(bytes).map_or_else(|_| bytes.to_vec(), |text| text.replace(old, new).into_bytes())
}

pub fn changes(exchange: usize, reply: &Reply) -> Vec<Change> {
    let whole = bytes(reply);
    let mut all = Vec::new();
    if whole.is_empty() {
        return all;
    }
    let is_events = whole.starts_with(b"data:") || whole.windows(6).any(|own| own == b"\ndata:");
    let mut line_ends = 0;
    for at in 1..whole.len() {
        let before = whole[..at].strip_suffix(b"\n").map(|own| own.strip_suffix(b"\r").unwrap_or(own));
        let family = match before {
            Some(before) if !is_events || before.ends_with(b"\n") => Family::EndsEarly,
            Some(_) => Family::Unterminated,
            None if matches!(whole[at], b'\r' | b'\n') => Family::Unterminated,
            None => Family::Broken,
        };
        line_ends += usize::from(family != Family::Broken);
        let is_first_tier = family != Family::Broken && (line_ends <= LINE_ENDS || at + 2 >= whole.len());
        if is_first_tier || at % whole.len().div_ceil(CUTS) == 0 {
            let tier = if is_first_tier { 0 } else { 1 + u8::from(at % 16 != 0) };
            // Of two ends that lose the same record, the longer is the smaller change.
            let rank = if is_first_tier && (before.is_some() || !is_events) { Likely } else { Unusual };
            all.push(Change::new(Edit::End { exchange, at }, family, rank, tier));
            all.push(Change::new(Edit::Cut { exchange, at }, Family::Cut, Likely, tier.max(1)));
        }
    }
    let mut instead = |reply: Reply, words: &str, family, rank| {
        let edit = Edit::Reply { exchange, reply: Box::new(reply), words: words.to_owned() };
        all.push(Change::new(edit, family, rank, 0));
    };
    let rewritten =
        |old: &str, new: &str| with_pieces(reply, pieces(reply).iter().map(|own| replace(own, old, new)));
    instead(with_pieces(reply, [whole.clone()]), "comes in one piece", Family::Cut, Likely);
    instead(cut(reply, whole.len() / 2), "comes in two halves", Family::Cut, Likely);
    if let Some(split) = cut_inside_a_character(reply) {
        instead(split, "has an é that is cut between two pieces", Family::Cut, Likely);
    }
    let Some(first_end) = whole.iter().position(|byte| *byte == b'\n') else { return all };
    let gap =
        if is_events { whole.windows(2).position(|own| own == b"\n\n").unwrap_or(0) } else { first_end };
    instead(
        splice(reply, gap..gap, b"\n"),
        "has a blank line after its first record",
        Family::BlankLine,
        Likely,
    );
    instead(splice(reply, 0..0, b"\n"), "starts with a blank line", Family::BlankLine, Likely);
    instead(
        splice(reply, whole.len()..whole.len(), b"\n"),
        "ends with a blank line",
        Family::BlankLine,
        Likely,
    );
    instead(
        splice(reply, 0..0, "\u{feff}".as_bytes()),
        "starts with a byte order mark",
        Family::Framing,
        Unusual,
    );
    if whole.contains(&b'\r') {
        instead(rewritten("\r\n", "\n"), "has LF line endings", Family::LineEnding, Likely);
    } else {
        let crlf = rewritten("\n", "\r\n");
        instead(crlf.clone(), "has CRLF line endings", Family::LineEnding, Likely);
        instead(
            cut(&crlf, first_end + 1),
            "has a CRLF that is cut between two pieces",
            Family::LineEnding,
            Likely,
        );
        instead(rewritten("\n", "\r"), "has CR line endings", Family::LineEnding, Unusual);
    }
    if is_events {
        instead(splice(reply, 0..0, b": ping\n\n"), "starts with a comment", Family::Framing, Likely);
        instead(rewritten("data: ", "data:"), "has no space after `data:`", Family::Framing, Likely);
        instead(rewritten("data: {", "data: {\ndata: "), "has events of two lines", Family::Framing, Unusual);
    }
    all
}

/// The deepest text of the first record is most likely the content, and not a name or an enum.
fn cut_inside_a_character(reply: &Reply) -> Option<Reply> {
    let record = records(&bytes(reply)).into_iter().next()?;
    let (at, _) = places(&record.value).into_iter().rfind(|(_, value)| value.as_str().is_some())?;
    let accented = with_field(reply, Some(record.line), &at, Some("é".into()))?;
    let start = bytes(&accented).windows(2).position(|own| own == "é".as_bytes())?;
    Some(cut(&accented, start + 1))
}
