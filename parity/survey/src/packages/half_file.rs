//! An installed package, and the half that is written for it.

use super::install::{Installed, PYTHON_FOLDER, copy, install};
use super::runtime::Runtime;
use super::spec::{Language, Origin, Spec};
use sdk_parity_core::bytes::fingerprint;
use sdk_parity_core::json::Json;
use sdk_parity_runner::child::Scratch;
use sdk_parity_runner::{HalfSpec, Isolation, Launch};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub struct Package {
    pub spec: Spec,
    installed: Installed,
    runtime: Runtime,
    home: Scratch,
}

impl Package {
    /// `say` is told of slow work.
    pub fn install(spec: &Spec, say: &dyn Fn(&str)) -> Result<Package, String> {
        let runtime = Runtime::find(spec.language)?;
        let installed = install(spec, &runtime, say)?;
        let home = Scratch::new().map_err(|why| format!("cannot make a folder: {why}"))?;
        Ok(Package { spec: spec.clone(), installed, runtime, home })
    }

    /// What `import` takes.
    pub fn module(&self) -> &str {
        &self.installed.module
    }

    pub fn version(&self) -> Option<&str> {
        self.installed.version.as_deref()
    }

    /// That of the user's own half, if there is one.
    pub fn file_name(&self) -> String {
        let own = self.spec.half.as_ref().and_then(|own| own.extension()?.to_str());
        format!("half.{}", own.unwrap_or(if self.spec.language == Language::Python { "py" } else { "mjs" }))
    }

    /// A half whose client is this expression.
    pub fn source(&self, client: &str) -> String {
        let module = self.module();
        match self.spec.language {
            Language::Python => format!(
                "import {module} as sdk\nfrom sdk_parity import Half\n\nhalf = Half(\n    client=lambda config: {client},\n)\n"
            ),
            Language::TypeScript => format!(
                "import * as sdk from {};\nimport {{ defineHalf }} from \"sdk-parity\";\n\nexport default defineHalf({{\n  client: (config) => {client},\n}});\n",
                Json::from(module)
            ),
        }
    }

    /// Writes a half into the cache, where the package and ours can both be imported.
    pub fn half(&self, name: &str, source: &str) -> Result<HalfSpec, String> {
        let key = fingerprint(format!("{source} {:?}", self.runtime.own_package).as_bytes());
        let folder = self.installed.folder.join(format!("halves/{key:016x}"));
        let file = folder.join(self.file_name());
        if !file.exists() {
            let draft = Scratch::inside(&self.installed.folder).map_err(|why| why.to_string())?;
            let write = || {
                fs::create_dir_all(folder.parent().unwrap_or(&folder))?;
                self.write_half(&draft.path().join("half"), source)?;
                fs::rename(draft.path().join("half"), &folder)
            };
            write().or_else(|why| {
                if file.exists() { Ok(()) } else { Err(format!("{}: {why}", folder.display())) }
            })?;
        }
        let mut spec = HalfSpec::new(&self.spec.written, Launch::file(&folder, &self.file_name())?);
        if self.spec.language == Language::Python {
            let paths =
                std::env::join_paths([self.installed.folder.join(PYTHON_FOLDER), folder.join("ours")]);
            spec.env.insert(
                "PYTHONPATH".to_owned(),
                paths.map_err(|why| why.to_string())?.to_string_lossy().into_owned(),
            );
        }
        let isolation =
            Isolation { program: self.runtime.program.clone(), home: self.home.path().to_owned() };
        Ok(HalfSpec {
            name: Some(name.to_owned()),
            isolation: Some(isolation),
            start_timeout_ms: 120_000,
            ..spec
        })
    }

    fn write_half(&self, folder: &Path, source: &str) -> std::io::Result<()> {
        let is_python = self.spec.language == Language::Python;
        let ours = folder.join(if is_python { "ours/sdk_parity" } else { "node_modules/sdk-parity" });
        fs::create_dir_all(ours.parent().unwrap_or(folder))?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(&self.runtime.own_package, ours)?;
        // A symbolic link would need an administrator.
        #[cfg(windows)]
        junction::create(&self.runtime.own_package, ours)?;
        fs::write(folder.join(self.file_name()), source)
    }

    /// Writes the half into a gate's folder, with a copy of the package and a file that pins it. Gives the
    /// variables that it needs there.
    pub fn save(&self, folder: &Path, source: &str) -> Result<Vec<(&'static str, &'static str)>, String> {
        let is_python = self.spec.language == Language::Python;
        let inner = if is_python { PYTHON_FOLDER } else { "node_modules" };
        let from = self.installed.folder.join(inner);
        copy(
            WalkDir::new(&from).into_iter().flatten().filter(|own| !own.path_is_symlink()),
            &from,
            &folder.join(inner),
        )?;
        let Installed { name, version, .. } = &self.installed;
        let (version, local) = (
            version.as_deref().unwrap_or("*"),
            if let Origin::Local(own) = &self.spec.origin { Some(own) } else { None },
        );
        let own = sdk_parity_core::VERSION;
        let pins = match is_python {
            true => (
                "requirements.txt",
                format!(
                    "{}\nsdk-parity=={own}\n",
                    local.map_or(format!("{name}=={version}"), |own: &PathBuf| own.display().to_string())
                ),
            ),
            false => {
                let version = local.map_or(version.to_owned(), |own| format!("file:{}", own.display()));
                let manifest = serde_json::json!({"private": true, "type": "module", "dependencies": {name: version, "sdk-parity": own}});
                ("package.json", format!("{manifest:#}\n"))
            }
        };
        let write = || {
            if is_python {
                fs::write(folder.join(self.file_name()), source)
            } else {
                self.write_half(folder, source)
            }?;
            fs::write(folder.join(".gitignore"), format!("{inner}/\n__pycache__/\n"))?;
            fs::write(folder.join(pins.0), &pins.1)
        };
        write().map_err(|why| format!("{}: {why}", folder.display()))?;
        Ok(Vec::from_iter(is_python.then_some(("PYTHONPATH", PYTHON_FOLDER))))
    }
}
