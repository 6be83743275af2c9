//! The JSON parser, for bodies on the wire and for files that people type.

use super::{Json, Number, Object};
use crate::limits::NESTING;
use crate::text::shorten;
use indexmap::map::Entry;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// RFC 8259 and nothing more.
    Strict,
    /// Also comments and trailing commas.
    Typed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub offset: usize,
    pub message: String,
    pub help: Option<&'static str>,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, at byte {}", self.message, self.offset)
    }
}

impl std::error::Error for ParseError {}

type Parsed<T> = Result<T, Box<ParseError>>;

/// Once it has read `most` values, arrays keep no more elements. Tells whether all were kept.
pub(super) fn document(text: &str, dialect: Dialect, most: usize) -> Result<(Json, bool), ParseError> {
    let mut parser = Parser { room: most, ..Parser::new(text, 0, dialect) };
    let value = parser.value(0).map_err(|error| *error)?;
    match parser.peek_token().map_err(|error| *error)? {
        None => Ok((value, parser.is_whole)),
        Some(_) => Err(*parser.unexpected("the end of the text")),
    }
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub dialect: Dialect,
    room: usize,
    is_whole: bool,
}

impl Parser<'_> {
    pub fn new(text: &str, at: usize, dialect: Dialect) -> Parser<'_> {
        Parser { text, at, dialect, room: usize::MAX, is_whole: true }
    }

    fn value(&mut self, depth: usize) -> Parsed<Json> {
        self.room = self.room.saturating_sub(1);
        match self.peek_token()? {
            Some(b'{' | b'[') if depth >= NESTING => {
                Err(error(self.at, format!("nested deeper than the limit of {NESTING} levels")))
            }
            Some(b'{') => self.object(depth + 1),
            Some(b'[') => self.array(depth + 1),
            Some(b'"') => self.string().map(Json::String),
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b't') if self.eat("true") => Ok(Json::Bool(true)),
            Some(b'f') if self.eat("false") => Ok(Json::Bool(false)),
            Some(b'n') if self.eat("null") => Ok(Json::Null),
            _ => Err(self.unexpected("a value")),
        }
    }

    fn array(&mut self, depth: usize) -> Parsed<Json> {
        let mut items = Vec::new();
        let mut more = self.open(b']')?;
        while more {
            let (has_room, item) = (self.room > 0, self.value(depth)?);
            items.extend(has_room.then_some(item));
            self.is_whole &= has_room;
            more = self.separator(b']')?;
        }
        Ok(Json::Array(items))
    }

    fn object(&mut self, depth: usize) -> Parsed<Json> {
        let mut entries = Object::default();
        let mut more = self.open(b'}')?;
        while more {
            if self.peek_token()? != Some(b'"') {
                return Err(self.unexpected("a key in double quotes"));
            }
            let key_at = self.at;
            let key = self.string()?;
            if self.peek_token()? != Some(b':') {
                return Err(self.unexpected("`:`"));
            }
            self.at += 1;
            match entries.entry(key) {
                Entry::Vacant(slot) => slot.insert(self.value(depth)?),
                Entry::Occupied(slot) => {
                    return Err(error(key_at, format!("the key `{}` is repeated", shorten(slot.key(), 80))));
                }
            };
            more = self.separator(b'}')?;
        }
        Ok(Json::Object(entries))
    }

    /// Steps over an opening bracket, and tells whether an element follows.
    pub fn open(&mut self, close: u8) -> Parsed<bool> {
        self.at += 1;
        let empty = self.peek_token()? == Some(close);
        self.at += usize::from(empty);
        Ok(!empty)
    }

    /// Steps over a comma or the closing bracket, and tells whether an element follows.
    pub fn separator(&mut self, close: u8) -> Parsed<bool> {
        match self.peek_token()? {
            Some(b',') if self.dialect == Dialect::Typed => self.open(close),
            Some(byte) if byte == b',' || byte == close => {
                self.at += 1;
                Ok(byte == b',')
            }
            _ => Err(self.unexpected(&format!("`,` or `{}`", close as char))),
        }
    }

    fn number(&mut self) -> Parsed<Json> {
        let start = self.at;
        self.eat("-");
        let whole = self.at;
        if self.digits()? > 1 && self.text.as_bytes()[whole] == b'0' {
            return Err(error(start, "a number has a leading zero"));
        }
        if self.eat(".") {
            self.digits()?;
        }
        if self.eat("e") || self.eat("E") {
            _ = self.eat("+") || self.eat("-");
            if self.digits()? > 18 {
                return Err(error(start, "a number has an exponent of more than 18 digits"));
            }
        }
        Ok(Json::Number(Number::from_checked(&self.text[start..self.at])))
    }

    fn digits(&mut self) -> Parsed<usize> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        if count == 0 { Err(self.unexpected("a digit")) } else { Ok(count) }
    }

    pub fn string(&mut self) -> Parsed<String> {
        let start = self.at;
        self.at += 1;
        let mut text = String::new();
        loop {
            let stop = self.rest().iter().position(|byte| matches!(byte, b'"' | b'\\' | 0..=31));
            let end = self.at + stop.ok_or_else(|| error(start, "this string is never closed"))?;
            text.push_str(&self.text[self.at..end]);
            self.at = end + 1;
            match self.text.as_bytes()[end] {
                b'"' => return Ok(text),
                b'\\' => text.push(self.escape()?),
                b'\n' | b'\r' => return Err(error(start, "this string is not closed on its line")),
                _ => {
                    return Err(helped(
                        end,
                        "a string holds a raw control character",
                        "write a tab as `\\t`",
                    ));
                }
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let start = self.at - 1;
        let letter = self.rest().first().copied();
        self.at += 1;
        Ok(match letter {
            Some(byte @ (b'"' | b'\\' | b'/')) => byte as char,
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(b'u') => {
                let first = self.code_unit(start)?;
                let paired = (0xD800..0xDC00).contains(&first) && self.eat("\\u");
                let second = if paired { Some(self.code_unit(start)?) } else { None };
                let decoded =
                    char::decode_utf16(std::iter::once(first).chain(second)).next().and_then(Result::ok);
                decoded.ok_or_else(|| error(start, "a string holds half of a surrogate pair"))?
            }
            _ => {
                return Err(helped(start, "a string holds an unknown escape", "write a backslash as `\\\\`"));
            }
        })
    }

    fn code_unit(&mut self, start: usize) -> Parsed<u16> {
        let digits =
            self.text.get(self.at..self.at + 4).filter(|hex| hex.bytes().all(|b| b.is_ascii_hexdigit()));
        self.at += 4;
        let unit = digits.and_then(|hex| u16::from_str_radix(hex, 16).ok());
        unit.ok_or_else(|| error(start, "`\\u` needs four hexadecimal digits"))
    }

    /// Steps over blank space and comments, and gives the byte after them.
    #[inline]
    pub fn peek_token(&mut self) -> Parsed<Option<u8>> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b' ' | b'\t' | b'\n' | b'\r') => self.at += 1,
                Some(b'/') if self.dialect == Dialect::Typed => self.comment()?,
                byte => return Ok(byte.copied()),
            }
        }
    }

    fn comment(&mut self) -> Parsed<()> {
        let start = self.at;
        if self.eat("//") {
            self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
        } else if self.eat("/*") {
            let end = memchr::memmem::find(self.rest(), b"*/");
            self.at += end.ok_or_else(|| error(start, "this comment is never closed"))? + 2;
        } else {
            return Err(helped(start, "a stray `/`", "a comment starts with `//` or `/*`"));
        }
        Ok(())
    }

    pub fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn eat(&mut self, word: &str) -> bool {
        let found = self.rest().starts_with(word.as_bytes());
        self.at += if found { word.len() } else { 0 };
        found
    }

    #[cold]
    fn unexpected(&self, wanted: &str) -> Box<ParseError> {
        let rest = &self.text[self.at..];
        let Some(first) = rest.chars().next() else {
            return error(self.at, format!("expected {wanted}, but the text ends here"));
        };
        let word: String = rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').take(40).collect();
        let found = if word.is_empty() { first.to_string() } else { word };
        let help = match found.as_str() {
            "True" | "False" | "None" | "TRUE" | "FALSE" | "NULL" | "undefined" => {
                Some("JSON spells these `true`, `false` and `null`")
            }
            "NaN" | "Infinity" => Some("JSON has no such number"),
            "'" | "“" | "”" | "‘" | "’" => Some("JSON strings take plain double quotes"),
            "#" => Some("a comment starts with `//` or `/*`"),
            "\u{a0}" => Some("this is a no-break space; type a plain one"),
            "<" | "=" if rest.starts_with("<<<<<<<") || rest.starts_with("=======") => {
                Some("this is a merge conflict marker")
            }
            "\"" | "{" | "[" if wanted.starts_with("`,`") => Some("a comma may be missing before this"),
            _ => None,
        };
        Box::new(ParseError { offset: self.at, message: format!("expected {wanted}, found `{found}`"), help })
    }
}

fn error(offset: usize, message: impl Into<String>) -> Box<ParseError> {
    Box::new(ParseError { offset, message: message.into(), help: None })
}

fn helped(offset: usize, message: &str, help: &'static str) -> Box<ParseError> {
    Box::new(ParseError { offset, message: message.to_owned(), help: Some(help) })
}
