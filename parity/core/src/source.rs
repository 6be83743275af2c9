//! A text file as people save it, and errors that point into it.

use crate::json::outline::{Child, Index};
use crate::limits::{FILE_BYTES, mebibytes};
use crate::text::printable;
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

#[derive(Debug)]
pub struct Source {
    /// The path as the user gave it.
    pub name: String,
    pub text: String,
    /// The encoding that its byte order mark names; none for UTF-8 with no mark.
    mark: Option<&'static Encoding>,
    line_starts: OnceLock<Vec<usize>>,
    outline: Index,
    origin: Option<Box<Origin>>,
}

/// The text that another was translated from.
#[derive(Debug)]
struct Origin {
    source: Source,
    /// Offsets in the translation, in order, each with its offset in the origin.
    places: Vec<(usize, usize)>,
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
        Source {
            name: name.into(),
            text: text.into(),
            mark: None,
            line_starts: OnceLock::new(),
            outline: Index::default(),
            origin: None,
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

    /// Reads UTF-8, and UTF-16 that has a byte order mark.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Source, LoadError> {
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        let source =
            Source { mark: Encoding::for_bom(&bytes).map(|(own, _)| own), ..Source::new(name, text) };
        // No format of ours allows a NUL.
        let Some(at) = source.text.find(if is_malformed { '\u{fffd}' } else { '\0' }) else {
            return Ok(source);
        };
        let error =
            source.error_at(at, "the bytes here are neither UTF-8, nor UTF-16 with a byte order mark");
        Err(error.with_help("save the file as UTF-8"))
    }

    /// Text in the encoding that this file has.
    pub fn encoder(&self) -> fn(&str) -> Vec<u8> {
        fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
            "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
        }
        match self.mark {
            None => |text| text.into(),
            Some(mark) if mark == UTF_8 => |text| format!("\u{feff}{text}").into(),
            Some(mark) if mark == UTF_16BE => |text| utf16(text, u16::to_be_bytes),
            Some(_) => |text| utf16(text, u16::to_le_bytes),
        }
    }

    /// Other text for the same file, in the same encoding.
    pub fn with_text(&self, text: &str) -> Source {
        Source { mark: self.written().mark, ..Source::new(&self.name, text) }
    }

    /// A translation of this text. Its lines and errors are those of this one.
    pub(crate) fn translated(self, text: String, places: Vec<(usize, usize)>) -> Source {
        let translation = Source::new(&self.name, text);
        Source { origin: Some(Box::new(Origin { source: self, places })), ..translation }
    }

    pub(crate) fn is_translated(&self) -> bool {
        self.origin.is_some()
    }

    /// The file as its author wrote it.
    pub fn written(&self) -> &Source {
        self.origin.as_ref().map_or(self, |origin| &origin.source)
    }

    /// The file's content, in its encoding.
    pub fn bytes(&self) -> Vec<u8> {
        self.written().encoder()(&self.written().text)
    }

    /// The offset in what its author wrote.
    fn written_offset(&self, offset: usize) -> usize {
        let Some(Origin { places, .. }) = self.origin.as_deref() else { return offset };
        places[places.partition_point(|(own, _)| *own <= offset) - 1].1
    }

    /// Follows `steps` from the JSON value at `offset`, as `outline::descend` does.
    pub(crate) fn descend(&self, offset: usize, steps: &[String]) -> Option<(Child, usize)> {
        self.outline.descend(&self.text, offset, steps)
    }

    fn position(&self, offset: usize) -> Position {
        let (line, start) = self.line_of(offset);
        Position { line, column: self.text[start..offset].chars().count() + 1 }
    }

    /// The line alone, which unlike a column costs nothing in a file that is one long line.
    pub fn line(&self, offset: usize) -> usize {
        self.written().line_of(self.written_offset(offset)).0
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
        if self.is_translated() {
            return self.written().error_at(self.written_offset(offset), message);
        }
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
