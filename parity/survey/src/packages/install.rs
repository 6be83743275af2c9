//! Installs a package into a folder of the cache with its ecosystem's installer. None of its code is run.

use super::module;
use super::runtime::Runtime;
use super::spec::{Language, Origin, Spec};
use sdk_parity_core::bytes::fingerprint;
use sdk_parity_core::text::is_same_name;
use sdk_parity_runner::cache_folder;
use sdk_parity_runner::child::{Scratch, output_of};
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use walkdir::WalkDir;

/// How long a name with no exact version stands for the version that it had.
const FRESH: Duration = Duration::from_secs(12 * 3600);
const RECORD: &str = "installed.json";
pub const PYTHON_FOLDER: &str = "site-packages";

#[derive(Serialize, Deserialize)]
pub struct Installed {
    #[serde(skip)]
    pub folder: PathBuf,
    pub name: String,
    /// What `import` takes.
    pub module: String,
    pub version: Option<String>,
    /// Of a local package's files.
    state: u64,
}

pub fn install(spec: &Spec, runtime: &Runtime, say: &dyn Fn(&str)) -> Result<Installed, String> {
    let packages =
        cache_folder().ok_or("there is no cache folder; name one in PARITY_CACHE_DIR")?.join("packages");
    let packages = std::path::absolute(packages).map_err(|why| why.to_string())?;
    let key = fingerprint(format!("{:?} {:?} {:?}", spec.language, spec.origin, runtime.program).as_bytes());
    let (folder, state) = (packages.join(format!("{key:016x}")), state_of(&spec.origin));
    let read = || {
        Some(Installed {
            folder: folder.clone(),
            ..serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?
        })
    };
    let is_current = |own: &Installed| match &spec.origin {
        Origin::Local(_) => own.state == state,
        Origin::Registry { version, .. } => {
            let age = fs::metadata(folder.join(RECORD))
                .and_then(|own| own.modified())
                .ok()
                .and_then(|own| own.elapsed().ok());
            (version.is_some() && *version == own.version) || age.is_some_and(|age| age < FRESH)
        }
    };
    if let Some(kept) = read().filter(is_current) {
        return Ok(kept);
    }
    say(&format!("installing {}", spec.written));
    let in_cache = |why: std::io::Error| format!("{}: {why}", packages.display());
    fs::create_dir_all(&packages).map_err(in_cache)?;
    let scratch = Scratch::inside(&packages).map_err(in_cache)?;
    let draft = scratch.path().join("new");
    fs::create_dir(&draft).map_err(in_cache)?;
    let (name, module, version) = match spec.language {
        Language::TypeScript => with_npm(&spec.origin, &draft),
        Language::Python => with_pip(&spec.origin, &draft, runtime),
    }?;
    let installed = Installed { folder: folder.clone(), name, module, version, state };
    fs::write(draft.join(RECORD), serde_json::to_vec(&installed).unwrap_or_default()).map_err(in_cache)?;
    // Another survey may have been quicker, and may be using what it installed.
    if let Some(theirs) = read().filter(is_current) {
        return Ok(theirs);
    }
    _ = fs::rename(&folder, scratch.path().join("old"));
    fs::rename(&draft, &folder).map_err(in_cache)?;
    say(&format!("installed {} {}", installed.name, installed.version.as_deref().unwrap_or_default()));
    Ok(installed)
}

fn state_of(origin: &Origin) -> u64 {
    let Origin::Local(path) = origin else { return 0 };
    let state = |own: walkdir::DirEntry| {
        own.metadata().ok().map(|found| format!("{:?} {} {:?}", own.path(), found.len(), found.modified()))
    };
    fingerprint(
        String::from_iter(sources(path).filter(|own| !own.file_type().is_dir()).filter_map(state)).as_bytes(),
    )
}

/// Without what is installed, cached or hidden in it.
fn sources(folder: &Path) -> impl Iterator<Item = walkdir::DirEntry> {
    let is_own = |own: &walkdir::DirEntry| {
        let name = own.file_name().to_string_lossy();
        let is_other = name.starts_with('.')
            || name == "node_modules"
            || name == "__pycache__"
            || own.path().join("pyvenv.cfg").exists();
        own.depth() == 0 || !is_other
    };
    WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_own).flatten()
}

pub fn copy(entries: impl Iterator<Item = walkdir::DirEntry>, from: &Path, to: &Path) -> Result<(), String> {
    for entry in entries.filter(|own| own.path().is_file()) {
        let target = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        let copied =
            fs::create_dir_all(target.parent().unwrap_or(to)).and_then(|()| fs::copy(entry.path(), &target));
        copied.map_err(|why| format!("{}: {why}", target.display()))?;
    }
    Ok(())
}

fn run(command: Command, installer: &str) -> Result<(), String> {
    output_of(command)?.map(drop).map_err(|printed| format!("{installer} failed:\n{printed}"))
}

/// Its name, what is imported, and its version.
type Named = (String, String, Option<String>);

fn with_npm(origin: &Origin, folder: &Path) -> Result<Named, String> {
    let manifest = |folder: &Path| {
        let file = folder.join("package.json");
        let text = sdk_parity_core::source::Source::read(&file).map_err(|why| why.to_string())?.text;
        serde_json::from_str::<serde_json::Value>(&text).map_err(|why| format!("{}: {why}", file.display()))
    };
    let wanted = match origin {
        Origin::Registry { name, version } => format!("{name}@{}", version.as_deref().unwrap_or("latest")),
        // npm runs a folder's `prepare` whatever it is told, so it gets a copy with no scripts.
        Origin::Local(path) if path.is_dir() => {
            let (mut own, source) = (manifest(path)?, folder.join("source"));
            copy(sources(path), path, &source)?;
            if let Some(own) = own.as_object_mut() {
                own.remove("scripts");
                own.entry("name").or_insert("package".into());
                own.entry("version").or_insert("0.0.0".into());
            }
            fs::write(source.join("package.json"), own.to_string()).map_err(|why| why.to_string())?;
            "./source".to_owned()
        }
        Origin::Local(path) => path.display().to_string(),
    };
    fs::write(folder.join("package.json"), r#"{"private": true}"#).map_err(|why| why.to_string())?;
    let mut npm = sdk_parity_runner::child::program("npm", None);
    let flags = [
        "--ignore-scripts",
        "--install-links",
        "--no-audit",
        "--no-fund",
        "--no-update-notifier",
        "--loglevel=error",
        "--save",
    ];
    npm.arg("install").args(flags).arg("--prefix").arg(folder).args(["--", &wanted]).current_dir(folder);
    run(npm, "npm")?;
    let name = manifest(folder)?["dependencies"]
        .as_object()
        .and_then(|own| own.keys().next().cloned())
        .ok_or("npm installed nothing")?;
    let version = manifest(&folder.join("node_modules").join(&name))?["version"].as_str().map(str::to_owned);
    Ok((name.clone(), name, version))
}

fn with_pip(origin: &Origin, folder: &Path, runtime: &Runtime) -> Result<Named, String> {
    let target = folder.join(PYTHON_FOLDER);
    let python = |arguments: &[&str]| {
        let mut command = Command::new(&runtime.program);
        command.args(arguments).current_dir(folder);
        command
    };
    // To build anything but a wheel would run its code.
    let pip = |wanted: &[String]| {
        let mut pip = python(&[
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--no-input",
            "--only-binary=:all:",
        ]);
        pip.arg("--target").arg(&target).arg("--").args(wanted);
        if wanted.is_empty() { Ok(()) } else { run(pip, "pip, which may install wheels only,") }
    };
    match origin {
        Origin::Registry { name, version } => {
            let exact = |own: &String| {
                if own.split('.').count() < 3 { format!("{name}=={own}.*") } else { format!("{name}=={own}") }
            };
            pip(&[version.as_ref().map_or(name.clone(), exact)])?;
            distribution(&target, name)
        }
        Origin::Local(path) if path.extension().is_some_and(|own| own == "whl") => {
            pip(&[path.display().to_string()])?;
            distribution(
                &target,
                path.file_name().and_then(|own| own.to_str()?.split('-').next()).unwrap_or_default(),
            )
        }
        Origin::Local(path) if path.is_dir() => from_source(path, &target, pip),
        Origin::Local(path) => {
            let mut unpack = python(&[
                "-c",
                "import sys, tarfile; tarfile.open(sys.argv[1]).extractall('source', filter='data')",
            ]);
            unpack.arg(path);
            run(unpack, "unpacking it")?;
            let inner = fs::read_dir(folder.join("source"))
                .ok()
                .and_then(|mut own| own.next()?.ok())
                .ok_or("it is empty")?;
            from_source(&inner.path(), &target, pip)
        }
    }
}

/// A project is not built: its packages are copied, and what its `pyproject.toml` needs is installed.
fn from_source(
    project: &Path,
    target: &Path,
    pip: impl Fn(&[String]) -> Result<(), String>,
) -> Result<Named, String> {
    let file = project.join("pyproject.toml");
    let manifest = fs::read_to_string(&file).unwrap_or_default().parse::<toml::Table>();
    let manifest = manifest.map_err(|why| format!("{}: {why}", file.display()))?;
    let field = |key: &str| manifest.get("project").and_then(|own| own.get(key));
    let needs = field("dependencies")
        .and_then(toml::Value::as_array)
        .into_iter()
        .flatten()
        .filter_map(toml::Value::as_str);
    // One with a URL may be a project that would have to be built.
    pip(&Vec::from_iter(needs.filter(|own| !own.contains('@')).map(str::to_owned)))?;
    let file_name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let roots = [project.join("src"), project.to_owned()];
    let inside =
        roots.iter().flat_map(|own| fs::read_dir(own).into_iter().flatten().flatten()).map(|own| own.path());
    let all = if project.join("__init__.py").is_file() { vec![project.to_owned()] } else { inside.collect() };
    let is_module = |own: &PathBuf| {
        let is_tooling = ["test", "setup.", "conftest.", "noxfile.", "example", "doc", "script"]
            .iter()
            .any(|start| file_name(own).starts_with(start));
        (own.join("__init__.py").is_file() || own.extension().is_some_and(|own| own == "py"))
            && (own == project || !is_tooling)
    };
    let mut modules = Vec::new();
    for path in all.into_iter().filter(is_module) {
        copy(sources(&path), path.parent().unwrap_or(project), target)?;
        modules.push(file_name(&path).trim_end_matches(".py").to_owned());
    }
    let text = |key| field(key).and_then(toml::Value::as_str).map(str::to_owned);
    let (name, version) = (text("name").unwrap_or_else(|| file_name(project)), text("version"));
    let module = module::main_among(modules, &name)?;
    // The record of an install, from which a report names the package.
    if let Some(version) = &version {
        let info = target.join(format!("{module}-0.dist-info"));
        let files = [
            ("METADATA", format!("Name: {name}\nVersion: {version}\n")),
            ("RECORD", format!("{module}/__init__.py,,\n{module}.py,,\n")),
        ];
        let write = |(file, text)| fs::create_dir_all(&info).and_then(|()| fs::write(info.join(file), text));
        files.into_iter().try_for_each(write).map_err(|why| why.to_string())?;
    }
    Ok((name, module::with_client(target, module), version))
}

fn distribution(target: &Path, name: &str) -> Result<Named, String> {
    let found = fs::read_dir(target).into_iter().flatten().flatten().find_map(|own| {
        let file_name = own.file_name().into_string().ok()?;
        let (own_name, version) = file_name.strip_suffix(".dist-info")?.rsplit_once('-')?;
        is_same_name(own_name, name).then(|| (own.path(), version.to_owned()))
    });
    let (info, version) = found.ok_or(format!("pip did not install `{name}`"))?;
    let record = fs::read_to_string(info.join("RECORD")).unwrap_or_default();
    let files = Vec::from_iter(
        record
            .lines()
            .filter_map(|own| own.split(',').next()?.strip_suffix(".py"))
            .filter(|own| !own.starts_with('.')),
    );
    // The outermost packages, which in a namespace lie some folders down.
    let packages = Vec::from_iter(
        files
            .iter()
            .filter_map(|own| own.strip_suffix("/__init__").or(Some(*own).filter(|own| !own.contains('/')))),
    );
    let is_outermost = |own: &&&str| {
        !packages.iter().any(|other| own.strip_prefix(other).is_some_and(|rest| rest.starts_with('/')))
    };
    let modules = packages.iter().filter(is_outermost).map(|own| own.replace('/', "."));
    let main = module::main_among(modules.collect(), name)?;
    Ok((name.to_owned(), module::with_client(target, main), Some(version)))
}
