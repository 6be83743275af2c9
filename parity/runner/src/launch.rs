//! How a half is started.

use crate::child::Scratch;
use indexmap::IndexMap;
use sdk_parity_core::fixture::Env;
use sdk_parity_core::half::protocol::Urls;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

const NODE_EXTENSIONS: [&str; 6] = ["ts", "mts", "cts", "js", "mjs", "cjs"];
/// What an interpreter may need in order to start.
const KEPT_VARIABLES: [&str; 4] = ["SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR", "TEMP"];
const BUILT_NAME: &str = if cfg!(windows) { "half.exe" } else { "half" };
const DEFAULT_START_TIMEOUT_MS: u64 = 30_000;

#[derive(Clone, Debug)]
pub struct HalfSpec {
    /// Without one, the half names itself.
    pub name: Option<String>,
    /// What `--half` takes to pick this half.
    pub argument: String,
    pub launch: Launch,
    /// Where it runs; empty for the current folder.
    pub folder: PathBuf,
    pub env: IndexMap<String, String>,
    pub start_timeout_ms: u64,
    pub isolation: Option<Isolation>,
    /// Without it, the half says.
    pub urls: Option<Urls>,
    /// Where a half that must be compiled is built, the first time that it starts.
    pub built: Arc<OnceLock<Result<Scratch, String>>>,
}

/// For code that must find no real key and reach no real host: it gets none of our environment, an empty
/// home folder, and no network for what the guard cannot see.
#[derive(Clone, Debug)]
pub struct Isolation {
    /// The interpreter, since there is no PATH to find it on.
    pub program: PathBuf,
    pub home: PathBuf,
}

#[derive(Clone, Debug)]
pub enum Launch {
    File { language: Language, file: PathBuf, export: Option<String> },
    Command(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Node,
    Python,
    Ruby,
    Go,
}

impl Language {
    fn of(path: &str) -> Option<Language> {
        match path.rsplit_once('.')?.1 {
            "py" => Some(Language::Python),
            "rb" => Some(Language::Ruby),
            "go" => Some(Language::Go),
            other => NODE_EXTENSIONS.contains(&other).then_some(Language::Node),
        }
    }

    /// Whether its package steers the client itself.
    pub fn has_own_transport(self) -> bool {
        matches!(self, Language::Node | Language::Python)
    }
}

impl Launch {
    /// `FILE` or `FILE:EXPORT`, relative to `folder`.
    pub fn file(folder: &Path, written: &str) -> Result<Launch, String> {
        let (path, export) = split_export(written);
        let (file, export) = (folder.join(path), export.map(str::to_owned));
        match Language::of(path) {
            None => Err(format!(
                "a half's file ends in .py, .rb, .go or .{}; any other program needs a command",
                NODE_EXTENSIONS.join(", .")
            )),
            _ if !file.is_file() => Err(format!("there is no file {}", file.display())),
            Some(Language::Go) if export.is_some() => Err("a Go program has one half".to_owned()),
            Some(language) => Ok(Launch::File { language, file, export }),
        }
    }

    pub fn is_half_file(written: &str) -> bool {
        Language::of(split_export(written).0).is_some()
    }

    pub fn language(&self) -> Option<Language> {
        if let Launch::File { language, .. } = self { Some(*language) } else { None }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Launch::File { file, .. } = self { Some(file) } else { None }
    }
}

fn split_export(written: &str) -> (&str, Option<&str>) {
    let is_identifier =
        |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
    written
        .rsplit_once(':')
        .filter(|(_, export)| is_identifier(export))
        .map_or((written, None), |(path, export)| (path, Some(export)))
}

impl HalfSpec {
    pub fn new(argument: &str, launch: Launch) -> HalfSpec {
        let (argument, folder, env) = (argument.to_owned(), PathBuf::new(), IndexMap::new());
        HalfSpec {
            name: None,
            argument,
            launch,
            folder,
            env,
            start_timeout_ms: DEFAULT_START_TIMEOUT_MS,
            isolation: None,
            urls: None,
            built: Arc::default(),
        }
    }

    /// The name of a half that has not said its own.
    pub fn default_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| {
            match self.launch.language() {
                Some(Language::Python) => "python",
                Some(Language::Ruby) => "ruby",
                Some(Language::Go) => "go",
                _ => "typescript",
            }
            .to_owned()
        })
    }

    /// With the ordinary environment, since modules may have to be fetched.
    fn build_go(&self, file: &Path) -> Result<Scratch, String> {
        let folder = Scratch::new().map_err(|error| format!("cannot make a folder to build in: {error}"))?;
        let mut go = crate::child::program("go", self.env.get("PATH"));
        go.args(["build", "-o"]).arg(folder.path().join(BUILT_NAME)).envs(&self.env);
        go.current_dir(file.parent().unwrap_or(file));
        crate::child::output_of(go)?
            .map(|_| folder)
            .map_err(|printed| format!("`go build` failed\n{printed}"))
    }

    /// `env` is laid over the half's own.
    pub(super) fn command(&self, env: &Env) -> Result<Command, String> {
        let absolute =
            |path: &Path| std::path::absolute(path).map_err(|error| format!("{}: {error}", path.display()));
        let path = self.env.get("PATH");
        let program = |name: &str| match &self.isolation {
            Some(own) => Command::new(&own.program),
            None => crate::child::program(name, path),
        };
        let mut command = match &self.launch {
            Launch::File { language: Language::Node, file, export } => {
                let (file, mut node) = (absolute(file)?, program("node"));
                node.arg(node_worker(&file)?).arg(file).args(export);
                node
            }
            Launch::File { language: Language::Python, file, export } => {
                let mut python = program(if cfg!(windows) { "python" } else { "python3" });
                python.args(["-m", "sdk_parity._runtime.worker"]).arg(absolute(file)?).args(export);
                python
            }
            Launch::File { language: Language::Ruby, file, export } => {
                let mut ruby = program("ruby");
                ruby.args(["-e", "require 'sdk_parity/worker'"]).arg(absolute(file)?).args(export);
                ruby
            }
            Launch::File { language: Language::Go, file, .. } => {
                let built = self.built.get_or_init(|| self.build_go(&absolute(file)?));
                Command::new(built.as_ref().map_err(Clone::clone)?.path().join(BUILT_NAME))
            }
            Launch::Command(words) => crate::child::command(words, &self.folder, path)?,
        };
        if !self.folder.as_os_str().is_empty() {
            command.current_dir(&self.folder);
        }
        if let Some(Isolation { home, .. }) = &self.isolation {
            let kept = KEPT_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
            command.env_clear().envs(kept).env("HOME", home).env("USERPROFILE", home).current_dir(home);
            let cache = crate::cache_folder().and_then(|own| absolute(own.parent()?).ok());
            command.envs(cache.map(|own| ("PARITY_CACHE_DIR", own))).env("PARITY_IS_ISOLATED", "1");
            #[cfg(target_os = "linux")]
            crate::network::confine(&mut command);
        }
        // A proxy from the environment would carry requests off this machine.
        command
            .env("NO_PROXY", "*")
            .env("no_proxy", "*")
            .env("PARITY_HALF", self.default_name())
            .envs(&self.env);
        for (name, value) in env {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Ok(command)
    }
}

/// The worker of the `sdk-parity` package that the half itself imports.
fn node_worker(half: &Path) -> Result<PathBuf, String> {
    const INSTALLED: &str = "node_modules/sdk-parity/bindings/node/lib/worker.js";
    const RESOLVE: &str = "require('module').createRequire(process.argv[1]).resolve('sdk-parity/worker')";
    // Node looks for packages from a file's real place. On Windows that would be a path it cannot read.
    let real = half.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or_else(|| half.to_owned());
    if let Some(worker) =
        real.ancestors().map(|folder| folder.join(INSTALLED)).find(|worker| worker.is_file())
    {
        return Ok(worker);
    }
    // Asking Node costs a second start-up, but it knows every other layout.
    let asked =
        crate::child::program("node", None).args(["-p", RESOLVE]).arg(real).stdin(Stdio::null()).output();
    match asked.map_err(|error| crate::child::not_started("node", &error))? {
        found if found.status.success() => Ok(String::from_utf8_lossy(&found.stdout).trim().into()),
        _ => Err("the package `sdk-parity` is not installed where the half lives: run `npm install --save-dev sdk-parity`".to_owned()),
    }
}
