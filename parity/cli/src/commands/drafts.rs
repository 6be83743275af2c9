//! `parity init --openapi`: drafts an operation for each endpoint that the fixtures do not cover.

use crate::config::{Config, FILE_NAME};
use crate::project::{Project, Selection};
use crate::{Finished, Unusable, output};
use sdk_parity_core::fixture::discover::{candidates, has_extension, is_many};
use sdk_parity_core::fixture::{Edit, File, Fixtures};
use sdk_parity_core::json::edit::Editor;
use sdk_parity_core::json::layout::Layout;
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::source::Source;
use sdk_parity_core::text::{count, is_same_name, printable, shorten};
use sdk_parity_core::yaml;
use sdk_parity_openapi::{Description, drafts, new_file};
use std::path::Path;
use std::sync::Arc;

pub const NEXT: &str = "  parity stubs   prints a handler for each method that a half lacks
  parity record  writes what the halves agree on as the expectations
";

/// The text of a fixtures file with a draft for every endpoint.
pub fn as_new_file(openapi: &Path) -> Result<String, Unusable> {
    let description = Description::read(openapi)?;
    let text = laid_out(&new_file(&description, drafts(&description, None)));
    Fixtures::load(Source::new("fixtures.json", text.clone()))?;
    Ok(text)
}

pub fn write(folder: &Path, openapi: &Path) -> Finished {
    let description = Description::read(openapi)?;
    let mut path = match folder.join(FILE_NAME) {
        config if config.exists() => Config::read(&config)?.fixtures,
        _ if !folder.is_dir() && (folder.exists() || is_many(folder) || has_extension(folder)) => {
            folder.to_owned()
        }
        _ if !folder.join("fixtures.json").exists() && holds_suite(folder) => folder.to_owned(),
        _ => folder.join("fixtures.json"),
    };
    if path.is_dir() && candidates(&path)?.is_empty() {
        path.push("drafts.json");
    }
    let existing = (path.exists() || is_many(&path)).then(|| Fixtures::read(&path)).transpose()?;
    let file = existing.as_ref().map(file_for_drafts).transpose()?;
    let mut drafts = drafts(&description, existing.as_ref());
    let shown = printable(&path.display().to_string()).into_owned();
    if drafts.is_empty() {
        output::print(&format!("{shown} has an operation for every endpoint\n"))?;
        return Ok(true);
    }
    if folder.join(FILE_NAME).exists() {
        match_methods(&mut drafts, &folder.join(FILE_NAME))?;
    }
    let drafted = count(drafts.len(), "operation");
    // What would not load must not be written.
    let shown = if let Some((fixtures, file)) = existing.as_ref().zip(file) {
        let add = |editor: &mut Editor| drafts.iter().for_each(|own| _ = editor.push(0, "/operations", own));
        let edits = [Edit::of(file, add)?];
        fixtures.edited(&edits)?;
        output::rewrite(&edits)?;
        printable(&file.source.name).into_owned()
    } else {
        let document = new_file(&description, drafts);
        let text = if yaml::has_extension(&shown) { yaml::to_text(&document) } else { laid_out(&document) };
        Fixtures::load(Source::new(&shown, &text))?;
        output::write_file(&path, text.as_bytes())?;
        shown
    };
    output::print(&format!(
        "drafted {drafted} in {shown}\n\nNext, with your halves in {FILE_NAME} or after `--half`:\n{NEXT}"
    ))?;
    if existing.is_none() && !folder.join(FILE_NAME).exists() {
        output::print(
            "For blank halves too, run this in a new folder with `--language typescript,python`.\n",
        )?;
    }
    Ok(true)
}

/// Whether a folder is a suite with a file at its top, and not a project that has fixtures somewhere.
fn holds_suite(folder: &Path) -> bool {
    let is_at_top = |file: &Arc<File>| Path::new(&file.source.name).parent() == Some(folder);
    folder.is_dir() && Fixtures::read(folder).is_ok_and(|suite| suite.files.iter().any(is_at_top))
}

/// The suite's file that is named `drafts`, or else its first that can hold any.
fn file_for_drafts(suite: &Fixtures) -> Result<&Arc<File>, Unusable> {
    let is_named = |file: &File| Path::new(&file.source.name).file_stem().is_some_and(|own| own == "drafts");
    suite.files.iter().filter(|file| file.version > 1).min_by_key(|file| !is_named(file)).ok_or_else(|| {
        let error =
            suite.files[0].source.error_at(0, "a version 1 file cannot hold drafts, which have no `expect`");
        error.with_help("name another folder or file for them").into()
    })
}

/// Gives each draft's `call` the path that its method has in each half, and names those that a half lacks.
fn match_methods(drafts: &mut [Json], config: &Path) -> Result<(), Unusable> {
    let project =
        Project::open_for_clients(&Selection { config: Some(config.to_owned()), ..Selection::default() })?;
    if project.halves.is_empty() {
        return Ok(());
    }
    let mut paths = vec![Map::<String>::default(); drafts.len()];
    for session in project.launch()?.sessions.iter_mut().filter(|own| own.profile.calls_by_name) {
        let listed = session.surface(&project.fixtures.operations[0].config);
        let Ok(surface) = listed.inspect_err(|failure| output::failure_of(&session.label, failure)) else {
            continue;
        };
        let mut lacking = Vec::new();
        for (draft, paths) in drafts.iter().zip(&mut paths) {
            let Some(id) = draft.get("call").and_then(Json::as_str) else { continue };
            match surface.method_for_id(id) {
                Some(_) if surface.method(id).is_some() => {}
                Some(method) => _ = paths.insert(session.profile.name.clone(), method.call.clone()),
                None => lacking.push(id),
            }
        }
        if !lacking.is_empty() {
            let note = format!("{} has no method for {}", session.label, shorten(&lacking.join(", "), 400));
            output::note(&format!("note: {}; correct `call`, or add a handler", printable(&note)));
        }
    }
    for (draft, paths) in drafts.iter_mut().zip(paths).filter(|(_, paths)| !paths.is_empty()) {
        let Some(call) = draft.at_mut("/call") else { continue };
        let is_one_path =
            paths.len() == project.halves.len() && paths.values().all(|own| is_same_name(own, &paths[0]));
        let rest = (paths.len() < project.halves.len()).then(|| ("*".to_owned(), call.clone()));
        *call = match is_one_path {
            true => paths[0].as_str().into(),
            false => Json::object(paths.into_iter().map(|(half, path)| (half, path.into())).chain(rest)),
        };
    }
    Ok(())
}

pub fn laid_out(file: &Json) -> String {
    Layout::of("").value(file, Some(""), usize::MAX / 2) + "\n"
}
