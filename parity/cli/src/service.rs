//! What `parity conform` works on: the conform file, the fixtures picked from it, and the targets.

use crate::Unusable;
use crate::config::{self, CommandLine, Config};
use crate::project::{located_by, select};
use sdk_parity_conform::contract::Contract;
use sdk_parity_conform::drive::Target;
use sdk_parity_core::limits::WAIT_MS;
use sdk_parity_core::report::{Code, Row};
use sdk_parity_core::text::{glob, suggest};
use std::path::PathBuf;

#[derive(Clone, clap::Args)]
pub struct ServiceSelection {
    /// The conform file [default: the one that parity.toml names, or conform.json]
    pub file: Option<PathBuf>,
    /// A target: NAME=COMMAND, or a NAME from parity.toml. Repeatable
    #[arg(long = "target", value_name = "TARGET")]
    pub targets: Vec<String>,
    /// Only these fixtures: a name, a pattern with `*`, or else part of a name. Repeatable
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,
    /// The configuration [default: the nearest parity.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The time limit of every step that has none of its own
    #[arg(long, value_name = "MS", env = "PARITY_TIMEOUT_MS", value_parser = clap::value_parser!(u64).range(1..=WAIT_MS))]
    pub timeout_ms: Option<u64>,
}

pub struct Service {
    pub contract: Contract,
    /// Indices of the fixtures to work on, in the file's order.
    pub selected: Vec<usize>,
    /// Never empty, and each has a name of its own.
    pub targets: Vec<Target>,
    /// Whether `--target NAME` picked only some of the configured targets.
    pub is_narrowed: bool,
    left_out: Vec<String>,
    selection: ServiceSelection,
}

impl Service {
    pub fn open(selection: &ServiceSelection) -> Result<Service, Unusable> {
        let from_config =
            selection.targets.is_empty() || selection.targets.iter().any(|own| !own.contains('='));
        let needs_config = from_config || selection.file.is_none();
        let config_path = selection.config.clone().or_else(|| needs_config.then(Config::find).flatten());
        let config = config_path.as_deref().map(Config::read).transpose()?;
        let configured = config.iter().flat_map(|config| &config.targets).collect::<Vec<_>>();
        let path = selection.file.clone().or_else(|| config.as_ref().map(|config| config.conform.clone()));
        let mut contract = Contract::read(&path.unwrap_or_else(|| config::CONFORM_FILE_NAME.into()))?;
        if let Some(limit) = selection.timeout_ms {
            contract.fixtures.iter_mut().for_each(|fixture| fixture.timeout_ms = limit);
        }
        let targets = choose_targets(&selection.targets, &configured)?;
        let is_run = |name: &&String| targets.iter().any(|target| target.name == **name);
        let left_out = configured.iter().filter(|_| from_config).map(|target| &target.name);
        let left_out: Vec<String> = left_out.filter(|name| !is_run(name)).cloned().collect();
        if from_config {
            let names = targets.iter().map(|target| &target.name).chain(&left_out);
            check_target_names(&contract, &names.map(String::as_str).collect::<Vec<_>>())?;
        }
        let names: Vec<&str> = contract.fixtures.iter().map(|fixture| fixture.name.as_str()).collect();
        let selected = select(&names, &contract.source.name, &selection.only)?;
        let (is_narrowed, selection) = (!left_out.is_empty(), selection.clone());
        Ok(Service { contract, selected, targets, is_narrowed, left_out, selection })
    }

    /// Whether a row of an earlier report is about something that this run was told to leave out.
    pub fn leaves_out(&self, row: &Row) -> bool {
        let index = self.contract.fixtures.iter().position(|fixture| fixture.name == row.operation);
        self.left_out.contains(&row.half) || index.is_some_and(|index| !self.selected.contains(&index))
    }

    /// The command line that gives this row again.
    pub fn rerun(&self, row: &Row) -> String {
        let needs_others = row.mismatches.iter().any(|mismatch| mismatch.code == Code::Generated);
        let given = self.selection.targets.iter().map(Some).chain(std::iter::repeat(None));
        let file = located_by(self.selection.file.as_slice(), self.selection.config.as_deref());
        let targets = (self.targets.iter().zip(given))
            .filter(|(target, _)| needs_others || target.name == row.half)
            .flat_map(|(target, given)| ["--target", given.unwrap_or(&target.name)]);
        sdk_parity_core::explain::rerun(
            "conform",
            file.iter().map(String::as_str).chain(targets),
            &row.operation,
        )
    }
}

fn choose_targets(arguments: &[String], configured: &[&Target]) -> Result<Vec<Target>, Unusable> {
    if arguments.is_empty() && configured.is_empty() {
        let help = format!(
            "name one with `--target NAME=COMMAND`, or under `[targets.NAME]` in {}",
            config::FILE_NAME
        );
        return Err(Unusable::new("there is no target to run").help(Some(help)));
    }
    let mut targets: Vec<Target> =
        configured.iter().filter(|_| arguments.is_empty()).copied().cloned().collect();
    for argument in arguments {
        let unusable = |why: &str| Unusable::new(format!("--target {argument}: {why}"));
        let target = match argument.split_once('=') {
            Some(("", _)) => return Err(unusable("the target has no name")),
            Some((name, line)) => {
                let command = CommandLine::Line(line.to_owned()).words().map_err(unusable)?;
                Target { name: name.to_owned(), command, ..Target::default() }
            }
            None => {
                configured.iter().copied().find(|own| own.name == *argument).cloned().ok_or_else(|| {
                    unusable(&format!(
                        "this is not NAME=COMMAND, nor the name of a target in {}",
                        config::FILE_NAME
                    ))
                    .help(suggest(argument, configured.iter().map(|own| own.name.as_str())))
                })?
            }
        };
        if targets.iter().any(|other| other.name == target.name) {
            return Err(unusable("another target has this name"));
        }
        targets.push(target);
    }
    Ok(targets)
}

/// A misspelt target in `known` or `$$by_half` would otherwise never be looked at.
fn check_target_names(contract: &Contract, names: &[&str]) -> Result<(), Unusable> {
    for fixture in &contract.fixtures {
        if let Some(unknown) =
            fixture.named_targets.iter().find(|own| !names.iter().any(|name| glob(own, name)))
        {
            let message = format!(
                "`{}` names the target `{unknown}`, which {} does not have",
                fixture.name,
                config::FILE_NAME
            );
            let error = contract.source.error_at(fixture.offset, message);
            return Err(error.with_optional_help(suggest(unknown, names.iter().copied())).into());
        }
    }
    Ok(())
}
