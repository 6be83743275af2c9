//! `parity.toml`: which fixtures, and which halves run them.

use indexmap::IndexMap;
use sdk_parity_conform::drive::Target;
use sdk_parity_core::half::protocol::Urls;
use sdk_parity_core::json::Map;
use sdk_parity_core::source::{LoadError, Source};
use sdk_parity_core::text::closest;
use sdk_parity_runner::{HalfSpec, Launch};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use toml::Spanned;

pub const FILE_NAME: &str = "parity.toml";
pub const CONFORM_FILE_NAME: &str = "conform.json";

pub struct Config {
    pub path: PathBuf,
    pub fixtures: PathBuf,
    pub halves: Vec<ConfiguredHalf>,
    pub conform: PathBuf,
    pub targets: Vec<Target>,
}

pub struct ConfiguredHalf {
    pub spec: HalfSpec,
    /// Whether it runs when no half is named.
    pub is_default: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    fixtures: Option<String>,
    #[serde(default)]
    halves: IndexMap<String, Spanned<WrittenHalf>>,
    conform: Option<String>,
    #[serde(default)]
    targets: IndexMap<String, Spanned<WrittenTarget>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenTarget {
    command: CommandLine,
    #[serde(default)]
    env: Map<String>,
    #[serde(default)]
    pass_env: Vec<String>,
    #[serde(default)]
    unsupported: Map<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenHalf {
    file: Option<String>,
    command: Option<CommandLine>,
    #[serde(default)]
    env: IndexMap<String, String>,
    default: Option<bool>,
    start_timeout_ms: Option<u32>,
    urls: Option<Urls>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a command line, or a list of its words")]
pub enum CommandLine {
    Line(String),
    Words(Vec<String>),
}

impl CommandLine {
    /// Split as a POSIX shell would split it, with nothing expanded.
    pub fn words(self) -> Result<Vec<String>, &'static str> {
        let words = match self {
            CommandLine::Line(line) => {
                shlex::split(&line).ok_or("the command has a quote that is never closed")?
            }
            CommandLine::Words(words) => words,
        };
        if words.is_empty() { Err("the command is empty") } else { Ok(words) }
    }
}

impl Config {
    /// The nearest `parity.toml`, in this folder or one above it.
    pub fn find() -> Option<PathBuf> {
        let depth =
            std::env::current_dir().ok()?.ancestors().position(|folder| folder.join(FILE_NAME).is_file())?;
        Some(std::iter::repeat_n("..", depth).chain([FILE_NAME]).collect())
    }

    pub fn read(path: &Path) -> Result<Config, LoadError> {
        let source = Source::read(path)?;
        // TOML has no lone CR. One byte stands for another, so every place stays where it is.
        let lines: Vec<String> = source.text.split("\r\n").map(|line| line.replace('\r', "\n")).collect();
        let written: Written =
            toml::from_str(&lines.join("\r\n")).map_err(|error| explain(&source, &error))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let half = |(name, half): (String, Spanned<WrittenHalf>)| {
            let at = half.span().start;
            configured(&name, half.into_inner(), folder)
                .map_err(|why| source.error_at(at, format!("the half `{name}`: {why}")))
        };
        let target = |(name, target): (String, Spanned<WrittenTarget>)| {
            let at = target.span().start;
            let WrittenTarget { command, env, pass_env, unsupported } = target.into_inner();
            let command =
                command.words().map_err(|why| source.error_at(at, format!("the target `{name}`: {why}")))?;
            Ok(Target { name, command, folder: folder.to_owned(), env, pass_env, unsupported })
        };
        Ok(Config {
            conform: folder.join(portable(written.conform.as_deref().unwrap_or(CONFORM_FILE_NAME))),
            targets: written.targets.into_iter().map(target).collect::<Result<_, _>>()?,
            path: path.to_owned(),
            fixtures: folder.join(portable(written.fixtures.as_deref().unwrap_or("fixtures.json"))),
            halves: written.halves.into_iter().map(half).collect::<Result<_, _>>()?,
        })
    }
}

/// A path typed on Windows works everywhere.
fn portable(path: &str) -> String {
    path.replace('\\', "/")
}

fn configured(name: &str, half: WrittenHalf, folder: &Path) -> Result<ConfiguredHalf, String> {
    let launch = match (half.file, half.command) {
        (Some(file), None) => Launch::file(folder, &portable(&file))?,
        (None, Some(command)) => Launch::Command(command.words()?),
        _ => return Err("it needs either `file` or `command`".to_owned()),
    };
    let mut spec = HalfSpec {
        name: Some(name.to_owned()),
        folder: folder.to_owned(),
        env: half.env,
        urls: half.urls,
        ..HalfSpec::new(name, launch)
    };
    spec.start_timeout_ms = half.start_timeout_ms.map_or(spec.start_timeout_ms, u64::from);
    Ok(ConfiguredHalf { spec, is_default: half.default.unwrap_or(true) })
}

fn explain(source: &Source, error: &toml::de::Error) -> LoadError {
    // serde quotes the unknown key first, and then the keys that it knows.
    let mut quoted =
        error.message().strip_prefix("unknown field").unwrap_or_default().split('`').skip(1).step_by(2);
    let near = quoted.next().and_then(|unknown| closest(unknown, quoted));
    let located = source.error_at(
        error.span().map_or(0, |span| span.start),
        error.message().replace("unknown field", "unknown key"),
    );
    located.with_optional_help(near.map(|near| format!("did you mean `{near}`?")))
}
