//! `parity init --openapi`: drafts an operation for each endpoint that the fixtures do not cover.

use crate::config::{Config, FILE_NAME};
use crate::{Finished, Unusable, output};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::Json;
use sdk_parity_core::source::Source;
use sdk_parity_core::text::{count, printable};
use sdk_parity_explore::edit::Editor;
use sdk_parity_explore::layout::Layout;
use sdk_parity_openapi::{Description, drafts, new_file};
use std::path::Path;

pub const NEXT: &str = "  parity stubs   prints the handlers that each half lacks
  parity record  writes what the halves agree on as the expectations
";

/// The text of a fixtures file with a draft for every endpoint.
pub fn as_new_file(openapi: &Path) -> Result<String, Unusable> {
    let description = Description::read(openapi)?;
    let text = laid_out(&new_file(&description, drafts(&description, None)));
    Fixtures::load(Source::new("fixtures.json", text.clone()))?;
    Ok(text)
}

pub fn write(folder: &Path, openapi: &Path) -> Finished {
    let description = Description::read(openapi)?;
    let path = match folder.join(FILE_NAME) {
        _ if folder.is_file() || folder.extension().is_some_and(|ending| ending == "json") => {
            folder.to_owned()
        }
        config if config.exists() => Config::read(&config)?.fixtures,
        _ => folder.join("fixtures.json"),
    };
    let existing = path.exists().then(|| Fixtures::read(&path)).transpose()?;
    if let Some(old) = existing.as_ref().filter(|fixtures| fixtures.version == 1) {
        let error = old.source.error_at(0, "a version 1 file cannot hold drafts, which have no `expect`");
        return Err(error.with_help("name another folder or file for them").into());
    }
    let drafts = drafts(&description, existing.as_ref());
    let shown = printable(&path.display().to_string()).into_owned();
    if drafts.is_empty() {
        output::print(&format!("{shown} has an operation for every endpoint\n"))?;
        return Ok(true);
    }
    let drafted = count(drafts.len(), "operation");
    let bytes = match &existing {
        Some(fixtures) => {
            let mut editor = Editor::new(&fixtures.source);
            drafts.iter().for_each(|draft| _ = editor.push(0, "/operations", draft));
            editor.bytes()
        }
        None => laid_out(&new_file(&description, drafts)).into_bytes(),
    };
    // What would not load must not replace a file that does.
    Fixtures::load(Source::decode(&shown, bytes.clone())?)?;
    output::write_file(&path, &bytes)?;
    output::print(&format!(
        "drafted {drafted} in {shown}\n\nNext, with your halves in {FILE_NAME} or after `--half`:\n{NEXT}"
    ))?;
    if existing.is_none() && !folder.join(FILE_NAME).exists() {
        output::print(
            "For blank halves too, run this in a new folder with `--language typescript,python`.\n",
        )?;
    }
    Ok(true)
}

fn laid_out(file: &Json) -> String {
    Layout::of("").value(file, Some(""), usize::MAX / 2) + "\n"
}
