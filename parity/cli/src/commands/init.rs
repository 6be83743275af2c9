//! `parity init`.

use crate::{Finished, Unusable, output};
use sdk_parity_core::text::{printable, shell_word};
use std::path::PathBuf;

/// Write a small working project: fixtures.json, parity.toml and the halves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  parity init\n  parity init contract --language python\n  parity init --openapi openapi.yaml"
)]
pub struct Arguments {
    /// Where to write it
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Write only this half [default: both]
    #[arg(long, value_enum)]
    language: Option<Language>,
    /// Instead, draft an operation for each endpoint of this description that the fixtures do not cover
    #[arg(long, value_name = "FILE", conflicts_with = "language")]
    openapi: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Typescript,
    Python,
}

struct Template {
    language: Language,
    name: &'static str,
    file: &'static str,
    text: &'static str,
    install: &'static str,
}

const FIXTURES: &str = include_str!("../../templates/fixtures.json");
const HALVES: [Template; 2] = [
    Template {
        language: Language::Typescript,
        name: "typescript",
        file: "half.ts",
        text: include_str!("../../templates/half.ts"),
        install: "npm install --save-dev sdk-parity",
    },
    Template {
        language: Language::Python,
        name: "python",
        file: "half.py",
        text: include_str!("../../templates/half.py"),
        install: "pip install sdk-parity",
    },
];

pub fn execute(arguments: &Arguments) -> Finished {
    if let Some(description) = &arguments.openapi {
        return crate::audit::drafts::write(&arguments.folder, description);
    }
    let halves: Vec<&Template> =
        HALVES.iter().filter(|half| arguments.language.is_none_or(|only| only == half.language)).collect();
    let entries: String =
        halves.iter().map(|half| format!("\n[halves.{}]\nfile = \"{}\"\n", half.name, half.file)).collect();
    let config = format!("fixtures = \"fixtures.json\"\n{entries}");
    let files = [("fixtures.json", FIXTURES), (crate::config::FILE_NAME, &config)];
    let files: Vec<_> = files.into_iter().chain(halves.iter().map(|half| (half.file, half.text))).collect();
    create_all(arguments, &files)?;
    let mut said: String = files.iter().map(|(name, _)| format!("wrote {name}\n")).collect();
    said.push_str("\nEach half needs its package:\n");
    said.extend(halves.iter().map(|half| format!("  {}\n", half.install)));
    let folder = arguments.folder.to_string_lossy();
    let enter =
        if folder == "." { String::new() } else { format!("cd {} && ", printable(&shell_word(&folder))) };
    output::print(&format!("{said}Then run the gate:\n  {enter}parity run\n"))?;
    Ok(true)
}

/// Writes every file or none, and replaces nothing.
fn create_all(arguments: &Arguments, files: &[(&str, &str)]) -> Result<(), Unusable> {
    let paths: Vec<PathBuf> = files.iter().map(|(name, _)| arguments.folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let refusal = Unusable::new(format!("{} already exists, so nothing was written", taken.display()));
        return Err(refusal.help(Some("name another folder: `parity init FOLDER`")));
    }
    for (written, (path, (_, text))) in paths.iter().zip(files).enumerate() {
        output::write_file(path, text.as_bytes())
            .inspect_err(|_| paths[..written].iter().for_each(|path| _ = std::fs::remove_file(path)))?;
    }
    Ok(())
}
