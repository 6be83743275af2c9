//! `parity survey --save`: a folder with halves, `parity.toml` and fixtures.

use super::halves::Halves;
use crate::commands::drafts::laid_out;
use crate::config::FILE_NAME;
use crate::project::{Project, Selection};
use crate::{Unusable, output};
use sdk_parity_core::json::Json;
use sdk_parity_core::text::{count, printable, shell_word, shorten};
use sdk_parity_runner::child::Scratch;
use sdk_parity_runner::{HalfSpec, Launch};

use std::path::{Path, PathBuf};
use toml::{Table, Value};

const FIXTURES: &str = "fixtures.json";

pub fn require_free(folder: &Path) -> Result<(), Unusable> {
    let is_free =
        folder.symlink_metadata().is_err() || folder.read_dir().is_ok_and(|mut own| own.next().is_none());
    is_free.then_some(()).ok_or_else(|| {
        Unusable::new(format!("--save {}: this exists, and is no empty folder", folder.display()))
            .help(Some("name a new folder"))
    })
}

/// It is made beside its place, and moved there whole.
pub fn save(folder: &Path, halves: &Halves, labels: &[String], mut fixtures: Json) -> Result<(), Unusable> {
    let unwritable = |why: std::io::Error| output::unwritable(folder, &why);
    if fixtures.get("operations").is_none() {
        return Err(Unusable::new("--save: no method could be compared, so there is no gate to write"));
    }
    let target = std::path::absolute(folder).map_err(unwritable)?;
    let parent = target.parent().unwrap_or(&target);
    std::fs::create_dir_all(parent).map_err(unwritable)?;
    let scratch = Scratch::inside(parent).map_err(unwritable)?;
    let draft = scratch.path().join("gate");
    output::write_file(&draft.join(FIXTURES), laid_out(&fixtures).as_bytes())?;
    let mut tables = Table::new();
    for (side, (spec, label)) in halves.specs.iter().zip(labels).enumerate() {
        let (file, env) = match halves.packages.get(side) {
            Some(own) => {
                let env = own.package.save(&draft.join(label), &own.source).map_err(Unusable::new)?;
                let env = env.into_iter().map(|(name, path)| (name.to_owned(), format!("{label}/{path}")));
                (format!("{label}/{}", own.package.file_name()), env.collect())
            }
            None => (file_of(spec, &target), spec.env.clone()),
        };
        let mut table = Table::from_iter([("file".to_owned(), file.into())]);
        table.extend((!env.is_empty()).then(|| {
            ("env".to_owned(), Value::Table(env.into_iter().map(|(name, own)| (name, own.into())).collect()))
        }));
        tables.insert(label.clone(), table.into());
    }
    let config =
        Table::from_iter([("fixtures".to_owned(), FIXTURES.into()), ("halves".to_owned(), tables.into())]);
    output::write_file(&draft.join(FILE_NAME), config.to_string().as_bytes())?;
    _ = std::fs::remove_dir(&target);
    std::fs::rename(&draft, &target).map_err(unwritable)?;
    let (differing, unusable) = pin_differences(folder, &mut fixtures, &labels[0])?;
    let shown = printable(&shell_word(&folder.to_string_lossy())).into_owned();
    let written = count(operations(&mut fixtures).len(), "operation");
    output::note(&format!("wrote {written} to {shown}. Next: cd {shown} && parity record && parity run"));
    if differing > 0 {
        let half = printable(&labels[0]);
        output::note(&format!(
            "In {differing} the halves differ. Those expect what {half} sends, and fail until you mend a half or add `known`."
        ));
    }
    if !unusable.is_empty() {
        output::note(&format!(
            "left out, since they cannot be recorded: {}",
            printable(&shorten(&unusable.join(", "), 400))
        ));
    }
    Ok(())
}

fn operations(fixtures: &mut Json) -> &mut Vec<Json> {
    let Some(Json::Array(all)) = fixtures.at_mut("/operations") else {
        unreachable!("`save` has checked it")
    };
    all
}

/// `parity record` writes only what the halves agree on, and one operation with no expectation would keep
/// the whole gate from running. So the others get the first half's. Gives their number, and the names of
/// those that are taken out because even that fails.
fn pin_differences(
    folder: &Path,
    fixtures: &mut Json,
    first: &str,
) -> Result<(usize, Vec<String>), Unusable> {
    let record = |halves: &[&str], only: &[String]| {
        let halves = halves.iter().map(|own| (*own).to_owned()).collect();
        let only = only.iter().map(|own| Json::from(own.as_str()).to_string()).collect();
        let project = Project::open(&Selection {
            config: Some(folder.join(FILE_NAME)),
            halves,
            only,
            ..Selection::default()
        })?;
        let (recording, edits) =
            sdk_parity_record::record(&project.fixtures, &project.selected, &mut project.launch()?, false)?;
        Ok::<_, Unusable>((Vec::from_iter(recording.unrecorded.into_iter().map(|own| own.operation)), edits))
    };
    let is_among = |names: &[String], own: &Json| {
        names.iter().any(|name| own.get("name").and_then(Json::as_str) == Some(name))
    };
    let (mut differing, mut unusable) = (record(&[], &[])?.0, Vec::new());
    let note = format!("The halves differ here; this expects what {first} sends.");
    for own in operations(fixtures).iter_mut().filter(|own| is_among(&differing, own)) {
        if let Json::Object(keys) = own {
            keys.shift_insert(1, "description".to_owned(), note.as_str().into());
        }
    }
    loop {
        output::write_file(&folder.join(FIXTURES), laid_out(fixtures).as_bytes())?;
        let (failed, edits) =
            if differing.is_empty() { Default::default() } else { record(&[first], &differing)? };
        if failed.is_empty() {
            return output::rewrite(&edits).map(|()| (differing.len(), unusable));
        }
        operations(fixtures).retain(|own| !is_among(&failed, own));
        differing.retain(|own| !failed.contains(own));
        unusable.extend(failed);
    }
}

/// A user's half, by its path from the gate.
fn file_of(spec: &HalfSpec, gate: &Path) -> String {
    let Launch::File { file, export, .. } = &spec.launch else {
        return String::new();
    };
    let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (file, gate) = (real(file), real(gate.parent().unwrap_or(gate)).join("gate"));
    let shared =
        file.iter().zip(gate.parent().unwrap_or(&gate)).take_while(|(one, other)| one == other).count();
    let path: PathBuf =
        gate.iter().skip(shared).map(|_| "..".as_ref()).chain(file.iter().skip(shared)).collect();
    export.iter().fold(path.display().to_string(), |path, export| format!("{path}:{export}"))
}
