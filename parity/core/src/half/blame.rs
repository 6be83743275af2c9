//! Tells a bug in the user's own code from an error of the SDK, by what was raised and where.

use super::location::{folders_apart, is_installed, other_project};
use crate::json::Json;
use regex::Regex;
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// An exception, as a binding sees it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Exception {
    pub language: Language,
    /// The name of its class, unless that is none of the language's own.
    pub class: String,
    /// Node's `code`.
    pub code: String,
    pub message: String,
    pub has_cause: bool,
    /// It is no error that an SDK gives, whoever raised it: a panic, or an exit.
    pub is_fatal: bool,
    pub stack: String,
    /// From where it was raised outward, without the binding's own.
    pub frames: Vec<Frame>,
    /// What a stream gave before it.
    pub items: Vec<Json>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Language {
    #[default]
    Javascript,
    Python,
    Ruby,
    Go,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub file: PathBuf,
    pub line: usize,
    pub function: String,
    /// It belongs to the standard library, a loader or the test runner.
    pub is_runtime: bool,
    /// Its function takes any keywords, as a decorator's does. In Ruby, it is the one that was called.
    pub is_wrapper: bool,
}

/// The files that define the parts of a half.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Sources {
    pub half: PathBuf,
    pub handler: Option<PathBuf>,
    /// Of the client's classes or functions.
    pub client: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mistake {
    UndefinedName,
    MissingAttribute,
    MissingKey,
    WrongType,
    Assertion,
}

static WRONG_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\(\) (got an unexpected|got multiple|got some|missing \d+ required|takes )|^(wrong number of arguments|(missing|unknown) keyword)")
        .expect("a fixed regex")
});

impl Exception {
    pub fn summary(&self) -> String {
        format!("{}: {}", if self.class.is_empty() { "an error" } else { &self.class }, self.message)
    }

    /// Whether it could be a bug of the user's at all, so that [`Sources`] are worth asking for.
    pub fn is_programming_error(&self) -> bool {
        self.mistake().is_some()
    }

    pub fn is_users_bug(&self, sources: &Sources) -> bool {
        let Some(mistake) = self.mistake() else { return false };
        let is_own =
            |frame: &Frame| frame.file == sources.half || Some(&frame.file) == sources.handler.as_ref();
        let Some(at) =
            self.frames.iter().position(|frame| is_own(frame) || !self.only_reports(mistake, frame))
        else {
            // Other languages give every frame, so the handler itself could not be called.
            return self.language != Language::Javascript;
        };
        let frame = &self.frames[at];
        if is_own(frame) {
            return true;
        }
        if frame.is_runtime || is_sdk_package(&frame.file, sources) {
            return false;
        }
        // What is left lies beside the half: a helper, or an SDK in a file or two.
        let mut callers =
            self.frames[at..].iter().filter(|frame| !frame.is_runtime).take_while(|frame| !is_own(frame));
        let is_reached_from_sdk =
            callers.any(|frame| sources.client.contains(&frame.file) || is_sdk_package(&frame.file, sources));
        mistake == Mistake::UndefinedName || !(is_reached_from_sdk || self.is_raised_on_purpose(frame))
    }

    fn mistake(&self) -> Option<Mistake> {
        Some(match (self.language, self.class.as_str(), self.code.as_str()) {
            // fetch reports a network failure as a TypeError, with the failure as its cause.
            (Language::Javascript, ..) if self.has_cause => return None,
            (Language::Go, ..) => return None,
            (Language::Ruby, "LoadError", _) => Mistake::UndefinedName,
            (Language::Ruby, "NoMethodError", _) => Mistake::MissingAttribute,
            (Language::Ruby, "ArgumentError", _) => Mistake::WrongType,
            (_, "ReferenceError", _) if self.language == Language::Javascript => Mistake::UndefinedName,
            (_, "NameError" | "UnboundLocalError" | "ImportError" | "ModuleNotFoundError", _)
            | (.., "MODULE_NOT_FOUND" | "ERR_MODULE_NOT_FOUND") => Mistake::UndefinedName,
            (_, "AttributeError", _) => Mistake::MissingAttribute,
            (_, "KeyError" | "IndexError" | "LookupError", _) => Mistake::MissingKey,
            (_, "TypeError", _) => Mistake::WrongType,
            (_, "AssertionError", _) => Mistake::Assertion,
            _ => return None,
        })
    }

    /// Whether this frame, of the SDK or the runtime, only reports a mistake of its caller.
    fn only_reports(&self, mistake: Mistake, frame: &Frame) -> bool {
        match mistake {
            // A JavaScript stack can lack the SDK's frames, so a code must say that the caller is wrong.
            _ if frame.is_runtime => {
                self.language != Language::Javascript
                    || mistake == Mistake::UndefinedName
                    || ["ERR_INVALID_ARG_TYPE", "ERR_MISSING_ARGS"].contains(&self.code.as_str())
            }
            Mistake::MissingAttribute => {
                ["__getattr__", "__getattribute__", "method_missing"].contains(&frame.function.as_str())
            }
            Mistake::MissingKey => frame.function == "__getitem__",
            Mistake::WrongType => frame.is_wrapper && WRONG_CALL.is_match(&self.message),
            Mistake::UndefinedName | Mistake::Assertion => false,
        }
    }

    /// As in `raise TypeError(…)` and `throw new TypeError(…)`: its line names its class.
    fn is_raised_on_purpose(&self, frame: &Frame) -> bool {
        let source = std::fs::read_to_string(&frame.file).unwrap_or_default();
        source.lines().nth(frame.line.wrapping_sub(1)).is_some_and(|line| line.contains(&self.class))
    }
}

/// Whether a file is installed, or lies in another project, or in the client's own folder.
fn is_sdk_package(file: &Path, sources: &Sources) -> bool {
    let shares_a_folder = |client: &PathBuf| {
        let mut folders = folders_apart(client, &sources.half).enumerate();
        folders.any(|(depth, folder)| {
            (depth == 0 || folder.join("__init__.py").is_file()) && file.starts_with(folder)
        })
    };
    is_installed(file)
        || other_project(file, &sources.half).is_some()
        || sources.client.iter().any(shares_a_folder)
}
