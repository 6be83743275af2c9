//! The files that a command reads, as far as they can be known before its project is opened.

use crate::config::Config;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::fixture::discover::is_many;
use sdk_parity_runner::Launch;
use std::path::{Path, PathBuf};

/// `programs` are the values of `--half` or `--target`.
pub fn inputs(given: &[PathBuf], config: Option<&Path>, programs: &[String]) -> Vec<PathBuf> {
    let config = config.map(Path::to_owned).or_else(Config::find);
    let mut files: Vec<PathBuf> = given.iter().cloned().chain(config.clone()).collect();
    let here = Path::new("");
    for program in programs {
        let rest = program.split_once('=').map(|(_, rest)| rest);
        let launches = [program, rest.unwrap_or_default()].map(|written| Launch::file(here, written).ok());
        let command = rest.and_then(shlex::split).map(Launch::Command);
        files.extend(launches.iter().chain([&command]).flatten().flat_map(|launch| files_of(launch, here)));
    }
    // A pipe can be read only once.
    if let Some(Ok(config)) = config.filter(|path| path.is_file()).map(|path| Config::read(&path)) {
        files.extend(config.halves.iter().flat_map(|half| files_of(&half.spec.launch, &half.spec.folder)));
        for target in config.targets {
            files.extend(files_of(&Launch::Command(target.command), &target.folder));
        }
        files.extend([config.fixtures, config.conform]);
    }
    files.retain(|file| file.is_file() || is_many(file));
    files
}

/// The files of the suites among these inputs, and the files that those include.
pub fn in_suites(inputs: &[PathBuf]) -> Vec<PathBuf> {
    let files = |suite: Fixtures| {
        suite.files.into_iter().map(|file| PathBuf::from(&file.source.name)).chain(suite.included)
    };
    inputs.iter().filter_map(|input| Fixtures::read(input).ok()).flat_map(files).collect()
}

fn files_of(launch: &Launch, folder: &Path) -> Vec<PathBuf> {
    match launch {
        Launch::File { file, .. } => vec![file.clone()],
        Launch::Command(words) => words.iter().map(|word| folder.join(word)).collect(),
    }
}
