//! A text file as people save it, and errors that point into it.

use crate::json::outline::{Child, Index};
use crate::limits::{FILE_BYTES, mebibytes};
use crate::text::printable;
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    pub text: String,
    pub encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
    outline: Index,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8 { mark: bool },
    Utf16 { big_endian: bool, mark: bool },
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// Why a file cannot be used, and where.
#[derive(Clone, Debug)]
pub struct LoadError {
    pub file: String,
    pub position: Option<Position>,
    pub message: String,
    pub help: Option<String>,
    /// The text around the place, and how many characters of it come before the place.
    excerpt: Option<Box<(String, usize)>>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let encoding = Encoding::Utf8 { mark: false };
        Source {
            name: name.into(),
            text: text.into(),
            encoding,
            line_starts: OnceLock::new(),
            outline: Index::default(),
        }
    }

    pub fn read(path: &Path) -> Result<Source, LoadError> {
        let name = path.display().to_string();
        let unreadable = |error| LoadError::new(&name, format!("cannot be read: {error}"));
        let too_large =
            || LoadError::new(&name, format!("is larger than the limit of {}", mebibytes(FILE_BYTES)));
        let file = std::fs::File::open(path).map_err(unreadable)?;
        if file.metadata().is_ok_and(|metadata| metadata.len() > FILE_BYTES as u64) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        file.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() > FILE_BYTES {
            return Err(too_large());
        }
        Source::decode(&name, bytes)
    }

    /// Reads UTF-8 and UTF-16, with or without a byte order mark.
    pub fn decode(name: &str, mut bytes: Vec<u8>) -> Result<Source, LoadError> {
        let (encoding, mark_length) = match bytes[..] {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => {
                return Err(LoadError::new(name, "is UTF-32").with_help("save the file as UTF-8"));
            }
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Utf8 { mark: true }, 3),
            [0xFF, 0xFE, ..] => (Encoding::Utf16 { big_endian: false, mark: true }, 2),
            [0xFE, 0xFF, ..] => (Encoding::Utf16 { big_endian: true, mark: true }, 2),
            [1..=127, 0, ..] => (Encoding::Utf16 { big_endian: false, mark: false }, 0),
            [0, 1..=127, ..] => (Encoding::Utf16 { big_endian: true, mark: false }, 0),
            _ => (Encoding::Utf8 { mark: false }, 0),
        };
        bytes.drain(..mark_length);
        let decoded = match encoding {
            Encoding::Utf16 { big_endian, .. } => decode_utf16(&bytes, big_endian),
            Encoding::Utf8 { .. } => String::from_utf8(bytes).map_err(|error| {
                String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]).into_owned()
            }),
        };
        match decoded {
            Ok(text) => Ok(Source { encoding, ..Source::new(name, text) }),
            Err(readable) => {
                let end = readable.len();
                let error =
                    Source::new(name, readable).error_at(end, "the bytes here are neither UTF-8 nor UTF-16");
                Err(error.with_help("save the file as UTF-8"))
            }
        }
    }

    /// Follows `steps` from the JSON value at `offset`, as `outline::descend` does.
    pub(crate) fn descend(&self, offset: usize, steps: &[String]) -> Option<(Child, usize)> {
        self.outline.descend(&self.text, offset, steps)
    }

    pub fn position(&self, offset: usize) -> Position {
        let (line, start) = self.line_of(offset);
        Position { line, column: self.text[start..offset].chars().count() + 1 }
    }

    /// The line alone, which unlike a column costs nothing in a file that is one long line.
    pub fn line(&self, offset: usize) -> usize {
        self.line_of(offset).0
    }

    /// The offset of a line, counted from 1.
    pub fn start_of_line(&self, line: usize) -> usize {
        self.line_starts().get(line.saturating_sub(1)).copied().unwrap_or(self.text.len())
    }

    fn line_of(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts();
        let line = starts.partition_point(|start| *start <= offset);
        (line, starts[line - 1])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends =
                memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|at| !bytes[*at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        })
    }

    pub fn error_at(&self, offset: usize, message: impl Into<String>) -> LoadError {
        const CONTEXT: usize = 60;
        let offset = self.text.floor_char_boundary(offset);
        let before = &self.text[self.line_of(offset).1..offset];
        let from = before.char_indices().rev().nth(CONTEXT).map_or(0, |(at, _)| at);
        let before = printable(before[from..].trim_start());
        let after: String =
            self.text[offset..].chars().take_while(|c| !matches!(c, '\n' | '\r')).take(CONTEXT).collect();
        LoadError {
            position: Some(self.position(offset)),
            excerpt: Some(Box::new((format!("{before}{}", printable(&after)), before.chars().count()))),
            ..LoadError::new(&self.name, message)
        }
    }
}

/// The text, or as much of it as was readable.
fn decode_utf16(bytes: &[u8], big_endian: bool) -> Result<String, String> {
    let (pairs, stray) = bytes.as_chunks::<2>();
    let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
    let mut text = String::with_capacity(pairs.len());
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(character) = decoded else { return Err(text) };
        text.push(character);
    }
    if stray.is_empty() { Ok(text) } else { Err(text) }
}

impl LoadError {
    pub fn new(file: &str, message: impl Into<String>) -> LoadError {
        LoadError {
            file: file.to_owned(),
            position: None,
            message: message.into(),
            help: None,
            excerpt: None,
        }
    }

    pub fn with_help(self, help: impl Into<String>) -> LoadError {
        self.with_optional_help(Some(help.into()))
    }

    pub fn with_optional_help(self, help: Option<String>) -> LoadError {
        LoadError { help, ..self }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        if let Some(Position { line, column }) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", printable(&crate::text::shorten(&self.message, 600)))?;
        if let Some((text, before)) = self.excerpt.as_deref() {
            write!(f, "\n  | {text}\n  | {}^", " ".repeat(*before))?;
        }
        match &self.help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for LoadError {}
