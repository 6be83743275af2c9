//! How `--output` names a format.

use crate::render::Format;
use clap::ValueEnum;
use std::path::{Path, PathBuf};

/// `FORMAT=FILE`, or a file whose ending names its format.
pub fn output_file(argument: &str) -> Result<(Format, PathBuf), &'static str> {
    let named = argument
        .split_once('=')
        .and_then(|(format, path)| Some((Format::from_str(format, true).ok()?, path.into())));
    let by_extension = || {
        let format = match Path::new(argument).extension()?.to_str()? {
            "json" => Format::Json,
            "xml" => Format::Junit,
            "md" => Format::Markdown,
            "html" | "htm" => Format::Html,
            "txt" => Format::Text,
            _ => return None,
        };
        Some((format, argument.into()))
    };
    named.or_else(by_extension).ok_or("its ending names no format; write it as FORMAT=FILE")
}
