//! Asks a half for its surface, and keeps that on disk until one of its source files changes.

use crate::{HalfSpec, Session};
use regex::Regex;
use sdk_parity_core::VERSION;
use sdk_parity_core::bytes::fingerprint;
use sdk_parity_core::fixture::{Callee, Fixtures, Operation};
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::WAIT_MS;
use sdk_parity_core::observation::{Crash, CrashKind, Outcome};
use sdk_parity_surface::Surface;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

const SOURCE_ENDINGS: [&str; 10] = ["py", "pyi", "ts", "mts", "cts", "js", "mjs", "cjs", "so", "toml"];
const SKIPPED_FOLDERS: [&str; 4] = ["node_modules", "__pycache__", "site-packages", "target"];

/// Where anything that can be made again is kept.
pub fn cache_folder() -> Option<PathBuf> {
    Some(env::var_os("PARITY_CACHE_DIR").map(PathBuf::from).or_else(dirs::cache_dir)?.join("sdk-parity"))
}

/// A `config` for these halves: a made-up value for each key that their files read from one.
pub fn made_up_config(halves: &[HalfSpec]) -> Json {
    let read =
        Regex::new(r#"\b(?:config|cfg|c)(?:(?:\[|\.\w+\()["'](\w+)|\.(\w+)\b[^(])"#).expect("a fixed regex");
    let sources = halves.iter().filter_map(|half| fs::read_to_string(half.launch.path()?).ok());
    let sources: String = sources.collect();
    let keys = read.captures_iter(&sources).filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str()));
    let value =
        |key: &str| match ["url", "host", "endpoint"].iter().any(|own| key.to_lowercase().ends_with(own)) {
            true => "https://api.test".into(),
            false => format!("fake-{}", key.replace('_', "-")).into(),
        };
    Json::object(["base_url", "api_key"].into_iter().chain(keys).map(|key| (key, value(key))))
}

impl Session {
    /// `config` is what its client is built from.
    pub fn surface(&mut self, config: &Json) -> Result<Surface, Crash> {
        self.list(Callee::Surface, config)
    }

    /// For a half whose client is this package.
    pub fn constructors(&mut self, package: &str) -> Result<Surface, Crash> {
        self.list(Callee::Constructors(package.to_owned()), &Json::object::<&str>([]))
    }

    fn list(&mut self, what: Callee, config: &Json) -> Result<Surface, Crash> {
        let launch = format!("{what:?} {:?} {:?} {config}", self.spec.launch, self.spec.env);
        let name = fingerprint(format!("{launch} {:?}", env::current_dir()).as_bytes());
        let file = cache_folder().map(|folder| folder.join(format!("surfaces/{name:016x}.json")));
        let stamp = format!("{:016x}\n", fingerprint(self.state_of_sources().as_bytes()));
        let kept =
            file.as_ref().filter(|_| self.failure().is_none()).and_then(|file| fs::read_to_string(file).ok());
        if let Some(surface) = kept.and_then(|text| serde_json::from_str(text.strip_prefix(&stamp)?).ok()) {
            return Ok(surface);
        }
        let text = match self.observe(&listing(what, config)).1.outcome {
            Outcome::Result(Json::String(text)) => text,
            Outcome::Crash(crash) => return Err(crash),
            other => {
                return Err(Crash::new(CrashKind::Other, format!("it did not list its methods: {other:?}")));
            }
        };
        let surface =
            serde_json::from_str(&text).map_err(|error| Crash::new(CrashKind::Other, error.to_string()))?;
        // A cache that cannot be written only costs time.
        _ = file.filter(|_| !self.sources.is_empty()).map(|file| keep(&file, &(stamp + &text)));
        Ok(surface)
    }

    fn state_of_sources(&self) -> String {
        let mut state = VERSION.to_owned();
        let folders = self.profile.packages.iter().map(|package| PathBuf::from(&package.folder));
        let mut pending: Vec<PathBuf> =
            self.sources.iter().cloned().chain(folders).chain(env::current_exe()).collect();
        while let Some(path) = pending.pop() {
            let Ok(entries) = fs::read_dir(&path) else {
                let found = fs::metadata(&path).map(|own| (own.len(), own.modified().ok()));
                _ = write!(state, "{} {:?}", path.display(), found.ok());
                continue;
            };
            let is_source = |entry: &fs::DirEntry| match entry.file_type().is_ok_and(|own| own.is_dir()) {
                true => entry
                    .file_name()
                    .to_str()
                    .is_some_and(|own| !own.starts_with('.') && !SKIPPED_FOLDERS.contains(&own)),
                false => entry
                    .path()
                    .extension()
                    .is_some_and(|own| SOURCE_ENDINGS.iter().any(|ending| own == *ending)),
            };
            pending.extend(entries.flatten().filter(is_source).map(|entry| entry.path()));
        }
        state
    }
}

fn listing(callee: Callee, config: &Json) -> Operation {
    Operation { callee, timeout_ms: WAIT_MS / 6, ..Fixtures::with_config(config).operations.remove(0) }
}

fn keep(file: &Path, text: &str) -> std::io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    let draft = tempfile::NamedTempFile::new_in(folder)?;
    fs::write(&draft, text)?;
    draft.persist(file).map(drop).map_err(|failure| failure.error)
}
