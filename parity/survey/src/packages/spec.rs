//! How the command line names a package.

use sdk_parity_runner::Launch;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    TypeScript,
    Python,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Registry {
        name: String,
        version: Option<String>,
    },
    /// A folder or an archive.
    Local(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Spec {
    /// As it was given, without its half.
    pub written: String,
    pub language: Language,
    pub origin: Origin,
    /// The user's own half for it.
    pub half: Option<PathBuf>,
}

const ARCHIVES: [&str; 3] = [".tgz", ".tar.gz", ".whl"];

impl Language {
    pub fn name(self) -> &'static str {
        if self == Language::Python { "python" } else { "typescript" }
    }
}

impl std::str::FromStr for Spec {
    type Err = String;

    fn from_str(argument: &str) -> Result<Spec, String> {
        let own = argument.rsplit_once('=').filter(|(_, file)| Launch::is_half_file(file));
        let (written, half) = own.map_or((argument, None), |(rest, file)| (rest, Some(PathBuf::from(file))));
        let (language, rest) = match written.split_once(':') {
            Some(("npm", rest)) => (Language::TypeScript, rest),
            Some(("pypi", rest)) => (Language::Python, rest),
            _ => (language_of(Path::new(written))?, written),
        };
        let is_path =
            rest == written || rest.starts_with(['.', '/']) || ARCHIVES.iter().any(|own| rest.ends_with(own));
        let origin = match is_path {
            true => Origin::Local(Path::new(rest).canonicalize().map_err(|why| format!("{rest}: {why}"))?),
            false => in_registry(rest, language)?,
        };
        Ok(Spec { written: written.to_owned(), language, origin, half })
    }
}

fn language_of(path: &Path) -> Result<Language, String> {
    let ends = |ending: &str| path.to_string_lossy().ends_with(ending);
    let is_python = ends(".whl")
        || ends(".tar.gz")
        || ["pyproject.toml", "__init__.py"].iter().any(|own| path.join(own).is_file());
    match (ends(".tgz") || path.join("package.json").is_file(), is_python) {
        (true, false) => Ok(Language::TypeScript),
        (false, true) => Ok(Language::Python),
        _ => Err("write it as npm:NAME or pypi:NAME, with @VERSION if you like, or with a path for NAME"
            .to_owned()),
    }
}

/// Nothing but a name and a version gets through, so that an installer is given no flag, URL or repository.
fn in_registry(text: &str, language: Language) -> Result<Origin, String> {
    let split = text.rsplit_once('@').filter(|(name, _)| !name.is_empty()).or(text.split_once("=="));
    let (name, version) = split.map_or((text, None), |(name, version)| (name, Some(version)));
    let is_word = |own: &str, more: &str| {
        own.starts_with(|own: char| own.is_ascii_alphanumeric() || "^~".contains(own) && more.contains(own))
            && own.chars().all(|own| own.is_ascii_alphanumeric() || "._-".contains(own) || more.contains(own))
    };
    let scoped = name
        .strip_prefix('@')
        .and_then(|own| own.split_once('/'))
        .filter(|_| language == Language::TypeScript);
    if !scoped.map_or(is_word(name, ""), |(scope, name)| is_word(scope, "") && is_word(name, "")) {
        return Err(format!("`{name}` is not the name of a package; a path starts with `./`"));
    }
    match version {
        Some(own) if !is_word(own, "^~+!") || ARCHIVES.iter().any(|ending| own.ends_with(ending)) => {
            Err(format!("`{own}` is not a version"))
        }
        _ => Ok(Origin::Registry { name: name.to_owned(), version: version.map(str::to_owned) }),
    }
}
