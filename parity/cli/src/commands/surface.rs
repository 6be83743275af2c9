//! `parity surface`.

use crate::project::{Project, Selection};
use crate::{Finished, output};
use sdk_parity_core::json::Json;
use sdk_parity_core::report::{FORMAT_VERSION, HalfSummary};
use sdk_parity_core::text::{count, printable};
use sdk_parity_runner::side_by_side;
use sdk_parity_surface::Parameter;
use serde::Serialize;
use std::fmt::Write;

/// List the methods that each half's SDK offers to `call`, with their parameters; nothing is sent
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  parity surface\n  parity surface --half half.py --format json")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(Serialize)]
struct Report {
    version: u32,
    ok: bool,
    halves: Vec<HalfSummary>,
    methods: Vec<Method>,
}

#[derive(Serialize)]
struct Method {
    half: String,
    call: String,
    parameters: Vec<Parameter>,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open_for_clients(&arguments.selection)?;
    let config = &project.fixtures.operations[project.selected[0]].config;
    let mut pool = project.launch()?;
    let mut report =
        Report { version: FORMAT_VERSION, ok: true, halves: pool.summaries(), methods: Vec::new() };
    for (half, listed) in side_by_side(&mut pool.sessions, |own| (own.label.clone(), own.surface(config))) {
        let Ok(surface) = listed.inspect_err(|failure| output::failure_of(&half, failure)) else {
            report.ok = false;
            continue;
        };
        for (member, why) in &surface.unread {
            output::note(&format!(
                "note: {}",
                printable(&format!("{half}: `{member}` cannot be read: {why}"))
            ));
        }
        let method = |own: &sdk_parity_surface::Method| Method {
            half: half.clone(),
            parameters: surface.parameters(own),
            call: own.call.clone(),
        };
        report.methods.extend(surface.methods.iter().map(method));
    }
    output::print(&match arguments.format {
        Format::Json => output::json(&report),
        Format::Text => text(&report),
    })?;
    Ok(report.ok)
}

fn text(report: &Report) -> String {
    let mut text = String::new();
    for half in &report.halves {
        let methods: Vec<&Method> = report.methods.iter().filter(|own| own.half == half.name).collect();
        let loaded = half.loaded().unwrap_or_else(|| half.name.clone());
        _ = writeln!(text, "half {}: {}", printable(&loaded), count(methods.len(), "method"));
        for method in methods {
            let parameters: Vec<String> = method.parameters.iter().map(parameter).collect();
            _ = writeln!(text, "  {}", printable(&format!("{}({})", method.call, parameters.join(", "))));
        }
    }
    text
}

/// With the keys of an object, which an `input` may give directly.
fn parameter(own: &Parameter) -> String {
    let variants =
        own.schema.get("anyOf").and_then(Json::as_array).unwrap_or(std::slice::from_ref(&own.schema));
    let keys =
        variants.iter().filter_map(|own| own.get("properties")?.as_object()).flat_map(|own| own.keys());
    let keys: indexmap::IndexSet<&str> = keys.map(String::as_str).collect();
    let keys = (!keys.is_empty()).then(|| format!(" {{{}}}", Vec::from_iter(keys).join(", ")));
    format!("{}{}{}", own.name, if own.required { "" } else { "?" }, keys.unwrap_or_default())
}
