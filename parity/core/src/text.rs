//! Small operations on names and on users' text.

use std::borrow::Cow;
use std::fmt::Write;

/// Whether `name` fits `pattern`, in which `*` stands for any run of characters.
pub fn glob(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let Some(mut rest) = pieces.next().and_then(|first| name.strip_prefix(first)) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    for piece in pieces {
        let Some((_, after)) = rest.split_once(piece) else { return false };
        rest = after;
    }
    rest.ends_with(last)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = fold(word);
    let allowed = (folded.chars().count() / 3).clamp(1, 4);
    candidates
        .into_iter()
        .map(|candidate| (candidate, fold(candidate)))
        .filter(|(_, other)| other.len().abs_diff(folded.len()) <= allowed && other.len() < 256)
        .map(|(candidate, other)| (strsim::osa_distance(&folded, &other), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// The few candidates that are most like `word`, however little that is.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut all: Vec<(f64, &str)> =
        candidates.into_iter().map(|own| (strsim::jaro_winkler(&fold(word), &fold(own)), own)).collect();
    all.sort_by(|one, other| other.0.total_cmp(&one.0));
    all.into_iter().take(3).map(|(_, own)| own).collect()
}

/// "did you mean …?", or else the first few candidates.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(near) = closest(word, candidates.iter().copied()) {
        return Some(format!("did you mean `{near}`?"));
    }
    let shown: Vec<String> = candidates.iter().take(20).map(|name| format!("`{name}`")).collect();
    let more = if candidates.len() > shown.len() { ", …" } else { "" };
    (!shown.is_empty()).then(|| format!("choose from {}{more}", shown.join(", ")))
}

/// A name without letter case or separators, so that `primaryKey` and `primary_key` fold alike.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).flat_map(char::to_lowercase).collect()
}

/// Whether two names of a method or a parameter are one, apart from letter case and punctuation.
pub fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}

/// The candidates that a name stands for: the one that is spelled so, or else all that are the same name.
pub fn named<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let alike: Vec<&str> = candidates.into_iter().filter(|own| is_same_name(own, name)).collect();
    alike.iter().find(|own| **own == name).map(|own| vec![*own]).unwrap_or(alike)
}

/// `indexUID` becomes `index_uid`, and `HTTPStatus` becomes `http_status`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::with_capacity(name.len() + 4);
    for (index, letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && index > 0 {
            let before = letters[index - 1];
            let starts_word = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
            if before.is_lowercase() || before.is_ascii_digit() || (before.is_uppercase() && starts_word) {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// Users' text on one line, with everything that a terminal would obey or hide written as an escape.
pub fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    // CI runners obey `##[command]` anywhere in a line of the log.
    if !text.contains(hidden) && !text.contains("##[") {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for c in text.chars() {
        match c {
            '\n' => shown.push_str("\\n"),
            '\r' => shown.push_str("\\r"),
            '\t' => shown.push_str("\\t"),
            c if hidden(c) => _ = write!(shown, "\\u{:04x}", c as u32),
            c => shown.push(c),
        }
    }
    Cow::Owned(shown.replace("##[", "##\\u005b"))
}

/// At most `width` characters, with an ellipsis where it was cut.
pub fn shorten(text: &str, width: usize) -> Cow<'_, str> {
    match text.char_indices().nth(width) {
        Some((end, _)) => Cow::Owned(format!("{}…", &text[..end])),
        None => Cow::Borrowed(text),
    }
}

/// As [`shorten`], for text that is not masked yet: half a credential could not be found any more.
pub fn shorten_between_words(text: &str, width: usize) -> Cow<'_, str> {
    let Some((end, _)) = text.char_indices().nth(width) else { return Cow::Borrowed(text) };
    let start = &text[..end];
    let kept = start.rfind(['"', '\'']).or_else(|| start.rfind(' ')).map_or(0, |at| at + 1);
    Cow::Owned(format!("{}…", &start[..kept]))
}

/// "1 request", "2 requests".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// One argument of a command that the user may paste into a POSIX shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-./:=@%+,".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        Cow::Borrowed(word)
    } else if printable(word) != word {
        let bytes = word.as_bytes().escape_ascii().to_string();
        Cow::Owned(format!("$'{}'", bytes.replace('#', r"\x23")))
    } else {
        Cow::Owned(format!("'{}'", word.replace('\'', r"'\''")))
    }
}
