//! A body as bytes, which every body is.

use super::format::{Format, Written};
use crate::bytes::{from_base64, to_base64};

pub const FORMAT: Format = Format {
    key: "body_base64",
    since: 2,
    doc: "The body's bytes.",
    written: Written::Base64,
    recognises: |_| true,
    decode: |content| Ok(to_base64(content.bytes).into()),
    encode: |value, _| from_base64(value.as_str().unwrap_or_default()).unwrap_or_default(),
};
