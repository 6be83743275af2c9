//! Finds the spans of a text that change from run to run, so that the rest can be compared.

use regex::Regex;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub const UUID: &str = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/// ISO 8601, HTTP's and JavaScript's form, C's, and the time of day alone.
pub const TIMES: [&str; 5] = [
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?",
    r"\d{4}-\d\d-\d\dT\d\d%3[Aa]\d\d%3[Aa]\d\d(\.\d+)?(Z|(%2[Bb]|-)\d\d%3[Aa]\d\d)?",
    r"[A-Z][a-z]{2},? (\d\d? [A-Z][a-z]{2}|[A-Z][a-z]{2} \d\d) \d{4} \d\d:\d\d:\d\d",
    r"[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d \d{4}",
    r"\d\d:\d\d:\d\d([.,]\d+)?",
];
/// A shorter value can be the same in every run by chance.
const SHORTEST_UNIQUE: usize = 8;
/// What stands inside ids and encoded bytes, beside letters and digits.
const ID_MARKS: &str = "+/_-=%\\";
/// After this, what is left of two long texts counts as changed.
const ALIGNMENT_TIME: Duration = Duration::from_secs(5);

/// A token changes as a whole: two times share their first digits, and two ids may by chance.
static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let forms = format!(r"{}|(?i:{UUID})\b|\d+\.\d+\b|[A-Za-z0-9]+", TIMES.join("|"));
    Regex::new(&format!("(?-u:{forms})|(?s:.)")).expect("a fixed regex")
});

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// One token.
    Stable(String),
    /// What each run had there.
    Varying(Vec<String>),
}

/// The texts of several runs as one.
#[derive(Clone, Debug)]
pub struct Outline(pub Vec<Piece>);

impl Outline {
    /// There is at least one text.
    pub fn of(texts: &[&str]) -> Outline {
        let runs: Vec<Vec<&str>> =
            texts.iter().map(|text| TOKEN.find_iter(text).map(|token| token.as_str()).collect()).collect();
        let places: Vec<_> = runs.iter().map(|run| align(&runs[0], run)).collect();
        let (mut outline, mut taken) = (Outline(Vec::new()), vec![0; runs.len()]);
        for index in 0..=runs[0].len() {
            let place = |(own, run): (&Vec<_>, &Vec<_>)| own.get(index).copied().unwrap_or(Some(run.len()));
            let Some(at) = places.iter().zip(&runs).map(place).collect::<Option<Vec<usize>>>() else {
                continue;
            };
            if at != taken {
                outline
                    .push_span((0..runs.len()).map(|run| runs[run][taken[run]..at[run]].concat()).collect());
            }
            outline.0.extend(runs[0].get(index).map(|token| Piece::Stable((*token).to_owned())));
            taken = at.iter().map(|own| own + 1).collect();
        }
        outline.take_in_edges();
        outline
    }

    /// Two spans are one if only what ids can share by chance stands between them.
    fn push_span(&mut self, mut span: Vec<String>) {
        let is_slight = |token: &&str| is_mark(token, ID_MARKS) || (token.len() <= 2 && is_word(token));
        let count = self.0.iter().rev().take(4).map_while(|piece| piece.stable().filter(is_slight)).count();
        let start = self.0.len() - count;
        let between: String = self.0[start..].iter().filter_map(Piece::stable).collect();
        if let Some(Piece::Varying(earlier)) = self.0[..start].last()
            && (between.chars().all(|mark| ID_MARKS.contains(mark)) || is_base64(earlier) || is_base64(&span))
        {
            span = earlier.iter().zip(&span).map(|(one, other)| format!("{one}{between}{other}")).collect();
            self.0.truncate(start - 1);
        }
        self.0.push(Piece::Varying(span));
    }

    /// A sign or padding that every run happened to have belongs to the span beside it.
    fn take_in_edges(&mut self) {
        let (mut rest, mut done) = (std::mem::take(&mut self.0), Vec::new());
        rest.reverse();
        while let Some(mut piece) = rest.pop() {
            if let Piece::Varying(span) = &mut piece {
                let is_number = span.iter().all(|own| own.chars().all(|c| c.is_ascii_digit() || c == '.'));
                let (before, after) = match (is_base64(span), is_number) {
                    (true, _) => ("+/_-", "+/_-="),
                    (_, true) => ("-", ""),
                    _ => ("", "="),
                };
                let (start, end) = (pop_marks(&mut done, before), pop_marks(&mut rest, after));
                span.iter_mut().for_each(|own| *own = format!("{start}{own}{end}"));
            }
            done.push(piece);
        }
        self.0 = done;
    }

    pub fn spans(&self) -> impl Iterator<Item = &[String]> {
        self.0
            .iter()
            .filter_map(|piece| if let Piece::Varying(span) = piece { Some(&span[..]) } else { None })
    }

    /// The stable text, with what `span` gives for each span that varies.
    pub fn text(&self, mut span: impl FnMut(&[String]) -> String) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Stable(token) => token.clone(),
            Piece::Varying(own) => span(own),
        };
        self.0.iter().map(piece).collect()
    }

    /// Whether it is one varying span, with at most a name before it, as in `req_1f3a`.
    pub fn is_id(&self) -> bool {
        let is_name = |piece: &Piece| piece.stable().is_some_and(|own| is_word(own) || is_mark(own, "-_"));
        matches!(&self.0[..], [name @ .., Piece::Varying(_)] if name.iter().all(is_name))
    }

    /// Whether the two differ only where they vary. A constant does not agree with a new id or time.
    pub fn agrees_with(&self, other: &Outline) -> bool {
        let agree = |pair: (&Piece, &Piece)| match pair {
            (Piece::Stable(one), Piece::Stable(other)) => one == other,
            (Piece::Varying(_), Piece::Varying(_)) => true,
            (Piece::Stable(token), Piece::Varying(span)) | (Piece::Varying(span), Piece::Stable(token)) => {
                span.contains(token) || could_repeat(token, span)
            }
        };
        let is_other_form = self.is_id() && other.is_id() && self.0.len().min(other.0.len()) == 1;
        is_other_form || (self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(agree))
    }
}

impl Piece {
    fn stable(&self) -> Option<&str> {
        if let Piece::Stable(token) = self { Some(token) } else { None }
    }
}

/// Whether a value that is drawn like those of `span` could have been `token` in every run.
pub fn could_repeat(token: &str, span: &[String]) -> bool {
    let is_number = |text: &str| text.parse::<f64>().is_ok();
    let is_short = |own: &String| own.split('.').next().is_some_and(|whole| whole.len() < SHORTEST_UNIQUE);
    span.iter().all(is_short) && (is_number(token) || !span.iter().all(|own| is_number(own)))
}

/// For each token of `first`, its place in `other` if it is there too.
fn align(first: &[&str], other: &[&str]) -> Vec<Option<usize>> {
    let has_same_marks = |(one, other): (&&str, &&str)| one == other || (is_word(one) && is_word(other));
    if first.len() == other.len() && first.iter().zip(other).all(has_same_marks) {
        return (0..first.len()).map(|at| (first[at] == other[at]).then_some(at)).collect();
    }
    let mut places = vec![None; first.len()];
    let deadline = Some(Instant::now() + ALIGNMENT_TIME);
    for step in capture_diff_slices_deadline(Algorithm::Myers, first, other, deadline) {
        if let DiffOp::Equal { old_index, new_index, len } = step {
            (0..len).for_each(|offset| places[old_index + offset] = Some(new_index + offset));
        }
    }
    places
}

/// Takes these marks off the end of the list, unless they join the span to a word.
fn pop_marks(pieces: &mut Vec<Piece>, marks: &str) -> String {
    let is_edge = |piece: &&Piece| piece.stable().is_some_and(|token| is_mark(token, marks));
    let start = pieces.len() - pieces.iter().rev().take_while(is_edge).count();
    if pieces[..start].last().is_some_and(|piece| piece.stable().is_none_or(is_word)) {
        return String::new();
    }
    pieces.split_off(start).iter().rev().filter_map(Piece::stable).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_ascii_alphanumeric())
}

fn is_mark(token: &str, marks: &str) -> bool {
    token.len() == 1 && marks.contains(token)
}

fn is_base64(span: &[String]) -> bool {
    let has = |test: fn(&u8) -> bool| span.iter().any(|own| own.as_bytes().iter().any(test));
    has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase)
}
