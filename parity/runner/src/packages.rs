//! Names the packages behind the files that a half imports, from their own metadata.

use sdk_parity_core::half::location::{folders_apart, is_installed, other_project};
use sdk_parity_core::report::Package;
use sdk_parity_core::text::is_same_name;
use std::fs;
use std::path::{Path, PathBuf};

/// Loose files beside the half are its helpers, and are named only if it imports nothing else.
pub fn packages(half: &Path, imports: &[String]) -> Vec<Package> {
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let half = real(half);
    let (mut named, mut loose) = (Vec::new(), Vec::new());
    for file in imports.iter().map(|file| real(file.as_ref())) {
        let is_python =
            file.extension().is_some_and(|ending| ["py", "so", "pyd"].iter().any(|own| ending == *own));
        let (list, package) = match if is_python { python(&file, &half) } else { node(&file, &half) } {
            Some(package) => (&mut named, package),
            None if folders_apart(&file, &half).next().is_some() => (&mut named, unversioned(&file)),
            None => (&mut loose, unversioned(&file)),
        };
        if !is_same_name(&package.name, "sdk-parity") && !list.contains(&package) {
            list.push(package);
        }
    }
    if named.is_empty() { loose } else { named }
}

fn node(file: &Path, half: &Path) -> Option<Package> {
    // A package may hold further manifests, which only say how its files are loaded.
    folders_apart(file, half).find_map(|folder| {
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("package.json")).ok()?).ok()?;
        let text = |key| manifest[key].as_str().map(str::to_owned);
        Some(Package { name: text("name")?, version: text("version"), folder: shown(folder) })
    })
}

fn python(file: &Path, half: &Path) -> Option<Package> {
    let is_inner = |path: &&Path| {
        path.parent().is_some_and(|parent| match is_installed(file) {
            true => parent.parent().is_some_and(is_installed),
            false => parent.join("__init__.py").is_file(),
        })
    };
    let top = file.ancestors().find(|path| !is_inner(path))?;
    let project = || {
        let manifest = fs::read_to_string(other_project(file, half)?.join("pyproject.toml")).ok()?;
        let manifest: toml::Table = manifest.parse().ok()?;
        let table = manifest.get("project").or_else(|| manifest.get("tool")?.get("poetry"))?;
        let text = |key| Some(table.get(key)?.as_str()?.to_owned());
        Some(Package { name: text("name")?, version: text("version"), folder: shown(top) })
    };
    let own_folder = || (top != file).then(|| Package { folder: shown(top), ..unversioned(top) });
    distribution(file, top).or_else(project).or_else(own_folder)
}

/// The installed distribution whose `RECORD` lists this file. `top` is its top-level package or module.
fn distribution(file: &Path, top: &Path) -> Option<Package> {
    let root = top.parent()?;
    let listed = format!("{},", file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/"));
    let all = fs::read_dir(root).ok()?.flatten().map(|entry| entry.path());
    let mut all: Vec<PathBuf> =
        all.filter(|path| path.extension().is_some_and(|own| own == "dist-info")).collect();
    // Most are named after their package, which saves reading the rest.
    let stem = top.file_stem()?.to_str()?.to_lowercase();
    all.sort_by_key(|info| {
        !info.file_name().is_some_and(|own| own.to_string_lossy().to_lowercase().starts_with(&stem))
    });
    let lists_it = |info: &&PathBuf| {
        fs::read_to_string(info.join("RECORD"))
            .is_ok_and(|record| record.lines().any(|line| line.starts_with(&listed)))
    };
    let metadata = fs::read_to_string(all.iter().find(lists_it)?.join("METADATA")).ok()?;
    let field = |name| metadata.lines().find_map(|line| Some(line.strip_prefix(name)?.trim().to_owned()));
    Some(Package { name: field("Name:")?, version: field("Version:"), folder: shown(top) })
}

fn unversioned(path: &Path) -> Package {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Package { name, version: None, folder: shown(path.parent().unwrap_or(path)) }
}

/// From the current folder where it lies inside that, so that a report is the same on every machine.
fn shown(folder: &Path) -> String {
    let here = std::env::current_dir().and_then(|here| here.canonicalize()).unwrap_or_default();
    let shown = folder.strip_prefix(here).unwrap_or(folder).display().to_string();
    if shown.is_empty() { ".".to_owned() } else { shown }
}
