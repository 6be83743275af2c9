//! `--watch`. It polls, since change events do not cross container mounts and network folders.

use crate::project::{Project, Selection};
use crate::{Finished, output};
use sdk_parity_core::fixture::discover;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const INTERVAL: Duration = Duration::from_millis(250);
const MOST_ENTRIES: usize = 50_000;
const SKIPPED_FOLDERS: [&str; 5] = ["node_modules", "target", "__pycache__", "site-packages", "vendor"];
const EXTENSIONS: &str =
    "json jsonc yaml yml toml ts mts cts tsx js mjs cjs py rs go java kt rb php cs swift ex sh";

type Snapshot = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Does the work, and again after each change. `written` are the files that the work itself writes.
pub fn forever(selection: &Selection, written: &[&Path], work: impl Fn() -> Finished) -> ! {
    let written: Vec<PathBuf> = written.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
    let mut roots = BTreeSet::from_iter(std::env::current_dir());
    roots.extend(
        selection
            .fixtures
            .iter()
            .chain(&selection.config)
            .filter_map(|path| std::path::absolute(discover::base(path)).ok()),
    );
    loop {
        // A project that cannot be opened now keeps the places that it had.
        roots.extend(Project::open(selection).iter().flat_map(places));
        let look = || {
            let mut files = snapshot(&roots);
            written
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .for_each(|path| _ = files.remove(&path));
            files
        };
        let before = look();
        if let Err(unusable) = work() {
            output::note(&format!("error: {unusable}"));
        }
        output::note("watching for changes; Ctrl-C stops");
        while look() == before {
            std::thread::sleep(INTERVAL);
        }
        // An editor or a checkout changes several files in quick succession.
        std::thread::sleep(INTERVAL / 2);
    }
}

fn places(project: &Project) -> Vec<PathBuf> {
    let folders = project
        .halves
        .iter()
        .flat_map(|half| [Some(half.folder.as_path()), half.launch.path().and_then(Path::parent)]);
    let suite = &project.fixtures;
    let files = suite.files.iter().map(|file| Path::new(&file.source.name));
    let files = files
        .chain(suite.included.iter().map(PathBuf::as_path))
        .chain([discover::base(Path::new(&suite.name))]);
    folders.flatten().chain(files).filter_map(|path| path.canonicalize().ok()).collect()
}

fn snapshot(roots: &BTreeSet<PathBuf>) -> Snapshot {
    let mut files = Snapshot::new();
    let mut seen: BTreeSet<PathBuf> = roots.iter().filter_map(|root| root.canonicalize().ok()).collect();
    let mut pending: std::collections::VecDeque<PathBuf> = seen.iter().cloned().collect();
    while let Some(path) = pending.pop_front() {
        match std::fs::metadata(&path) {
            Ok(found) if found.is_file() => _ = files.insert(path, (found.modified().ok(), found.len())),
            _ if seen.len() > MOST_ENTRIES => {}
            _ => {
                let entries = std::fs::read_dir(&path).into_iter().flatten().flatten().filter(is_watched);
                pending.extend(entries.map(|entry| entry.path()).filter(|path| seen.insert(path.clone())));
            }
        }
    }
    files
}

fn is_watched(entry: &std::fs::DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().into_owned();
    let is_source = || {
        name.rsplit_once('.').is_some_and(|(_, own)| EXTENSIONS.split(' ').any(|extension| extension == own))
    };
    let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
    !name.starts_with('.') && if is_folder { !SKIPPED_FOLDERS.contains(&name.as_str()) } else { is_source() }
}
