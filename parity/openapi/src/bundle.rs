//! Makes one document of a description's files, in which every `$ref` is a pointer.

use crate::description::entries;
use crate::references::{self, Reference, Role};
use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use sdk_parity_core::fixture::reader;
use sdk_parity_core::json::{Json, pointer, tree};
use sdk_parity_core::limits::{FILE_BYTES, mebibytes};
use sdk_parity_core::source::{LoadError, Source};
use sdk_parity_core::text::closest;
use sdk_parity_core::yaml;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The key under which the other files are kept.
const OTHERS: &str = "x-files";

/// A file's number, and a pointer into it.
type Place = (usize, String);

pub struct Bundle {
    pub document: Json,
    /// By the pointer that it has become, the file of each `$ref` and its text there.
    pub references: IndexMap<String, (usize, String)>,
    pub sources: Vec<Source>,
    /// The places of the media types that are a `$ref`.
    pub media_types: Vec<String>,
}

struct File {
    source: Source,
    document: Json,
    /// Places by their `$id`, and by `#` and their `$anchor`.
    names: OnceCell<HashMap<String, String>>,
}

struct Files {
    all: Vec<File>,
    by_path: HashMap<PathBuf, usize>,
    bytes: usize,
}

pub fn parse(source: &Source) -> Result<Json, LoadError> {
    let is_json = !yaml::has_extension(&source.name) && source.text.trim_start().starts_with(['{', '[', '/']);
    // A file of paths in YAML starts with a slash too.
    let is_path =
        source.text.trim_start().strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '*']));
    if is_json && !is_path { reader::document(source) } else { yaml::document(source) }
}

pub fn bundle(source: Source, document: Json) -> Result<Bundle, LoadError> {
    let by_path = HashMap::from_iter(Path::new(&source.name).canonicalize().map(|own| (own, 0)));
    let mut files = Files {
        bytes: source.text.len(),
        by_path,
        all: vec![File { source, document, names: OnceCell::new() }],
    };
    let (mut references, mut rewrites, mut media_types) = (IndexMap::new(), Vec::new(), Vec::new());
    let (mut waiting, mut met) = (vec![((0, String::new()), Role::Object)], HashSet::new());
    while let Some(((file, at), role)) = waiting.pop() {
        let part = files.all[file].document.at(&at);
        for reference in part.map(|own| references::find(own, &at, role)).unwrap_or_default() {
            let target = match files.follow(file, &reference) {
                Err(_) if matches!(reference.role, Role::Example | Role::Examples) => continue,
                followed => followed?,
            };
            let text = format!("#{}", in_bundle(&target).replace('%', "%25"));
            // All else of the first file has been searched.
            if (target.0 > 0 || target.1.contains("/x-")) && met.insert((target.clone(), reference.role)) {
                waiting.push((target, reference.role));
            }
            let at = in_bundle(&(file, reference.at));
            media_types.extend((reference.role == Role::MediaType).then(|| at.clone()));
            rewrites.extend((text != reference.text).then(|| (at, text.clone())));
            references.entry(text).or_insert((file, reference.text));
        }
    }
    let (sources, mut documents): (_, Vec<Json>) =
        files.all.into_iter().map(|own| (own.source, own.document)).unzip();
    let mut document = std::mem::take(&mut documents[0]);
    document.insert_at(&[OTHERS.to_owned()], Json::Array(documents));
    for (at, text) in rewrites {
        document.at_mut(&format!("{at}/$ref")).into_iter().for_each(|own| *own = text.as_str().into());
    }
    Ok(Bundle { document, references, sources, media_types })
}

fn in_bundle((file, at): &Place) -> String {
    if *file == 0 { at.clone() } else { format!("/{OTHERS}/{file}{at}") }
}

pub fn error_in(source: &Source, text: &str, message: String) -> LoadError {
    source.error_at(source.text.find(text).unwrap_or(0), message)
}

impl File {
    fn named(&self, name: &str) -> Option<&String> {
        let index = || {
            let keys = [("$id", ""), ("$self", ""), ("$anchor", "#")];
            let has_any = keys.iter().any(|(key, _)| self.source.text.contains(key));
            let places = if has_any { tree::places(&self.document) } else { Vec::new() };
            let named = places.iter().flat_map(|(at, own)| {
                keys.iter().filter_map(move |(key, mark)| {
                    Some((format!("{mark}{}", own.get(key)?.as_str()?), at.clone()))
                })
            });
            named.collect()
        };
        self.names.get_or_init(index).get(name)
    }
}

impl Files {
    fn follow(&mut self, file: usize, reference: &Reference) -> Result<Place, LoadError> {
        let inside = reference.resource.as_ref().zip(reference.text.strip_prefix("#/"));
        match inside.map(|(resource, rest)| format!("{resource}/{rest}")) {
            Some(at) if self.all[file].document.at(&at).is_some() => Ok((file, at)),
            _ => self.locate(file, &reference.text, 0),
        }
    }

    fn locate(&mut self, from: usize, reference: &str, hops: usize) -> Result<Place, LoadError> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let (mut file, mut at) = self.open(from, address)?;
        let is_anchor = !fragment.is_empty() && !fragment.starts_with('/');
        let missing = |files: &Files, file: usize, parent: &str, name: &str| {
            let own = &files.all[file];
            let near = closest(name, entries(own.document.at(parent)).map(|(name, _)| name.as_str()));
            let place = if file == from { "this file" } else { &own.source.name };
            error_in(
                &files.all[from].source,
                reference,
                format!("`$ref` names `{reference}`, which is not in {place}"),
            )
            .with_optional_help(near.map(|near| format!("did you mean `{near}`?")))
        };
        if is_anchor {
            let named = self.all[file].named(&format!("#{fragment}"));
            return named.map(|at| (file, at.clone())).ok_or_else(|| missing(self, file, "/", ""));
        }
        for step in pointer::steps(&fragment) {
            // Many keep a whole table, such as `schemas`, in a file of its own.
            let here = self.all[file].document.at(&at).filter(|own| own.get(&step).is_none() && hops < 2);
            if let Some(further) = here.and_then(|own| own.get("$ref")?.as_str()).map(str::to_owned) {
                (file, at) = self.locate(file, &further, hops + 1)?;
            }
            let parent = at.len();
            pointer::push(&mut at, &step);
            if self.all[file].document.at(&at).is_none() {
                return Err(missing(self, file, &at[..parent], &step));
            }
        }
        Ok((file, at))
    }

    fn open(&mut self, from: usize, address: &str) -> Result<Place, LoadError> {
        if address.is_empty() {
            return Ok((from, String::new()));
        }
        if let Some(place) =
            [from, 0].iter().find_map(|file| Some((*file, self.all[*file].named(address)?.clone())))
        {
            return Ok(place);
        }
        let source = &self.all[from].source;
        let refused =
            |why: String| error_in(source, address, format!("`$ref` names `{address}`, which {why}"));
        let name = percent_decode_str(address).decode_utf8_lossy();
        // On Windows, two slashes of either kind lead to another machine.
        let is_remote = address.contains("://") || name.replace('\\', "/").starts_with("//");
        if is_remote {
            return Err(refused("is no local file, and nothing is fetched".into())
                .with_help("save it beside this file, and name it by a relative path"));
        }
        let path = Path::new(&source.name).parent().unwrap_or(Path::new("")).join(&*name);
        let canonical = path.canonicalize().map_err(|why| refused(format!("cannot be read: {why}")))?;
        if let Some(file) = self.by_path.get(&canonical) {
            return Ok((*file, String::new()));
        }
        if !canonical.is_file() {
            return Err(refused("is not a file".into()));
        }
        let new = Source::read(&path)?;
        self.bytes += new.text.len();
        if self.bytes > FILE_BYTES {
            return Err(refused(format!(
                "takes the description past the limit of {}",
                mebibytes(FILE_BYTES)
            )));
        }
        self.by_path.insert(canonical, self.all.len());
        self.all.push(File { document: parse(&new)?, source: new, names: OnceCell::new() });
        Ok((self.all.len() - 1, String::new()))
    }
}
