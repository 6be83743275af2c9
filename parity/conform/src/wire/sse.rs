//! Server-sent events, read as the HTML standard has a browser read them.

use super::Frame;
use sdk_parity_core::json::{Json, Object};

#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    after_return: bool,
    past_first_line: bool,
    fields: Object,
    data: Vec<String>,
}

impl Events {
    /// The events that these bytes complete. One that never gets its blank line is never given.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Json> {
        let mut events = Vec::new();
        for byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(*byte),
            }
            self.after_return = *byte == b'\r';
        }
        events
    }

    fn end_line(&mut self) -> Option<Json> {
        let bytes = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        let is_first = !std::mem::replace(&mut self.past_first_line, true);
        let line = text.strip_prefix('\u{feff}').filter(|_| is_first).unwrap_or(&text);
        if line.is_empty() {
            return self.dispatch();
        }
        let (name, value) = line.split_once(':').unwrap_or((line, ""));
        let value = value.strip_prefix(' ').unwrap_or(value);
        match name {
            "data" => self.data.push(value.to_owned()),
            "id" if value.contains('\0') => {}
            "event" | "id" => _ = self.fields.insert(name.to_owned(), value.into()),
            "retry" if !value.starts_with('+') => {
                self.fields.extend(value.parse::<usize>().ok().map(|wait| (name.to_owned(), wait.into())))
            }
            _ => {}
        }
        None
    }

    fn dispatch(&mut self) -> Option<Json> {
        let (mut event, data) = (std::mem::take(&mut self.fields), std::mem::take(&mut self.data));
        if event.get("event").and_then(Json::as_str).is_none_or(str::is_empty) {
            event.insert("event".to_owned(), "message".into());
        }
        event.insert("data".to_owned(), Frame::Text(data.join("\n")).value());
        (!data.is_empty()).then_some(Json::Object(event))
    }
}
