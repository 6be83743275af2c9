//! `parity init`.

use super::drafts;
use crate::{Finished, Unusable, output};
use sdk_parity_core::text::{printable, shell_word};
use std::path::PathBuf;

/// Write a small working project: fixtures.json, parity.toml and the halves
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  parity init\n  parity init contract --language python\n  parity init --openapi openapi.yaml --language typescript,python"
)]
pub struct Arguments {
    /// Where to write it
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// The halves to write. Repeatable [default: typescript and python; with --openapi, none]
    #[arg(long = "language", value_enum, value_delimiter = ',', value_name = "LANGUAGE")]
    languages: Vec<Language>,
    /// Draft an operation for each endpoint of this description that the fixtures do not cover
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Language {
    Typescript,
    Python,
    Go,
    Ruby,
}

struct Template {
    language: Language,
    name: &'static str,
    file: &'static str,
    example: &'static str,
    /// With no handlers yet.
    blank: &'static str,
    install: &'static str,
}

const FIXTURES: &str = include_str!("../../templates/fixtures.json");
const HALVES: [Template; 4] = [
    Template {
        language: Language::Typescript,
        name: "typescript",
        file: "half.ts",
        example: include_str!("../../templates/half.ts"),
        blank: include_str!("../../templates/blank.ts"),
        install: "npm install --save-dev sdk-parity",
    },
    Template {
        language: Language::Python,
        name: "python",
        file: "half.py",
        example: include_str!("../../templates/half.py"),
        blank: include_str!("../../templates/blank.py"),
        install: "pip install sdk-parity",
    },
    Template {
        language: Language::Go,
        name: "go",
        file: "half.go",
        example: include_str!("../../templates/half.go"),
        blank: include_str!("../../templates/blank.go"),
        install: "go get github.com/sdk-parity/sdk-parity/bindings/go  (after `go mod init`, in a new module)",
    },
    Template {
        language: Language::Ruby,
        name: "ruby",
        file: "half.rb",
        example: include_str!("../../templates/half.rb"),
        blank: include_str!("../../templates/blank.rb"),
        install: "gem install sdk-parity",
    },
];

pub fn execute(arguments: &Arguments) -> Finished {
    let Arguments { folder, languages, openapi } = arguments;
    let picked = if languages.is_empty() { &[Language::Typescript, Language::Python][..] } else { languages };
    let is_picked = |half: &&Template| picked.contains(&half.language);
    let halves: Vec<&Template> = HALVES.iter().filter(is_picked).collect();
    let fixtures = match openapi {
        Some(description) if languages.is_empty() => return drafts::write(folder, description),
        Some(description) => drafts::as_new_file(description)?,
        None if halves.iter().any(|half| half.language == Language::Typescript) => FIXTURES.to_owned(),
        // The schema that it names is in the npm package.
        None => FIXTURES.split_inclusive('\n').filter(|line| !line.contains("$schema")).collect(),
    };
    let entries: String =
        halves.iter().map(|half| format!("\n[halves.{}]\nfile = \"{}\"\n", half.name, half.file)).collect();
    let config = format!("fixtures = \"fixtures.json\"\n{entries}");
    let text = |half: &Template| if openapi.is_some() { half.blank } else { half.example };
    let files = [("fixtures.json", fixtures.as_str()), (crate::config::FILE_NAME, &config)];
    let files: Vec<_> = files.into_iter().chain(halves.iter().map(|half| (half.file, text(half)))).collect();
    create_all(arguments, &files)?;
    let mut said: String = files.iter().map(|(name, _)| format!("wrote {name}\n")).collect();
    said.push_str("\nEach half needs its package:\n");
    said.extend(halves.iter().map(|half| format!("  {}\n", half.install)));
    let folder = folder.to_string_lossy();
    let enter =
        if folder == "." { String::new() } else { format!("cd {} && ", printable(&shell_word(&folder))) };
    let next = match openapi {
        Some(_) => format!("Then make your SDK's client in each half, and go on with:\n{}", drafts::NEXT),
        None => format!("Then run the gate:\n  {enter}parity run\n"),
    };
    output::print(&(said + &next))?;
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
