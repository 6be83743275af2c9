//! Writes JSON as a person would: on one line where that fits, in the file's own indentation.

use crate::json::Json;

const WIDTH: usize = 120;

pub struct Layout {
    pub newline: &'static str,
    /// One level of indentation.
    pub unit: String,
}

impl Layout {
    pub fn of(text: &str) -> Layout {
        let newline = match text.find(['\r', '\n']).map(|at| &text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        };
        let members = text.split(['\r', '\n']).filter(|line| line.trim_start().starts_with('"'));
        let unit = members.map(indentation).find(|indent| !indent.is_empty()).unwrap_or("  ");
        Layout { newline, unit: unit.to_owned() }
    }

    /// `key` and `value` as a member of an object, or with no key as an element. `indent` is that of
    /// the line it starts on; without one, it must stay on that line.
    pub fn member(&self, key: Option<&str>, value: &Json, indent: Option<&str>) -> String {
        let head = key.map(|key| format!("{}: ", Json::from(key))).unwrap_or_default();
        format!("{head}{}", self.value(value, indent, head.len()))
    }

    pub fn value(&self, value: &Json, indent: Option<&str>, taken: usize) -> String {
        let (brackets, members): (_, Vec<(Option<&str>, &Json)>) = match value {
            Json::Array(items) if !items.is_empty() => {
                (["[", "]"], items.iter().map(|item| (None, item)).collect())
            }
            Json::Object(entries) if !entries.is_empty() => {
                (["{ ", " }"], entries.iter().map(|(key, item)| (Some(key.as_str()), item)).collect())
            }
            // Editors take these for line breaks.
            _ => return value.to_string().replace('\u{2028}', "\\u2028").replace('\u{2029}', "\\u2029"),
        };
        let each =
            |indent| members.iter().map(|(key, item)| self.member(*key, item, indent)).collect::<Vec<_>>();
        let line = format!("{}{}{}", brackets[0], each(None).join(", "), brackets[1]);
        match indent {
            Some(outer) if outer.len() + taken + line.chars().count() >= WIDTH => {
                let (newline, inner) = (self.newline, format!("{outer}{}", self.unit));
                let body = each(Some(&inner)).join(&format!(",{newline}{inner}"));
                format!("{}{newline}{inner}{body}{newline}{outer}{}", brackets[0].trim(), brackets[1].trim())
            }
            _ => line,
        }
    }
}

pub fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
