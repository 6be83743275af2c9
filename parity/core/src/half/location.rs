//! What a source file's place on disk says about whose code it is.

use std::path::Path;

const INSTALLED_IN: [&str; 5] = ["node_modules", "site-packages", "dist-packages", "gems", "vendor_ruby"];
const MANIFESTS: [&str; 4] = ["package.json", "pyproject.toml", "setup.py", "setup.cfg"];

pub fn is_installed(file: &Path) -> bool {
    file.iter().any(|step| INSTALLED_IN.iter().any(|folder| step == *folder))
}

/// The nearest folder with a manifest, if that is another project than the one that holds `half`.
pub fn other_project<'a>(file: &'a Path, half: &Path) -> Option<&'a Path> {
    let has_manifest = |folder: &&Path| MANIFESTS.iter().any(|name| folder.join(name).is_file());
    folders_apart(file, half).find(has_manifest)
}

/// The folders around `file` that do not hold `half`, from the inside out.
pub fn folders_apart<'a>(file: &'a Path, half: &Path) -> impl Iterator<Item = &'a Path> {
    file.ancestors().skip(1).take_while(move |folder| !half.starts_with(folder))
}
