//! A body as UTF-8 text.

use super::format::{Format, Written};

pub const FORMAT: Format = Format {
    key: "body_text",
    since: 2,
    doc: "The body, as UTF-8 text.",
    written: Written::Text,
    recognises: |_| true,
    decode: |content| read(content.bytes).map(Into::into),
    encode: |value, _| value.as_str().unwrap_or_default().into(),
};

pub fn read(bytes: &[u8]) -> Result<&str, String> {
    std::str::from_utf8(bytes).map_err(|error| {
        let is_gzip = bytes.starts_with(&[0x1f, 0x8b]);
        let hint = if is_gzip { "; it looks like gzip, with no `content-encoding`" } else { "" };
        format!("the body is not UTF-8 from byte {}{hint}", error.valid_up_to())
    })
}
