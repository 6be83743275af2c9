//! The paths that a server's URL may have.

use crate::description::{entries, items, text};
use indexmap::IndexSet;
use sdk_parity_core::json::Json;
use sdk_parity_core::json::tree::as_text;

/// How many combinations of its variables are tried.
const VARIANTS: usize = 1024;

/// With no slash at the end, the defaults first. A variable with no `enum` may be anything, which is `*`.
pub fn paths(server: &Json) -> IndexSet<String> {
    let mut urls = IndexSet::from([text(server, "url").unwrap_or_default().to_owned()]);
    for (name, variable) in entries(server.get("variables")) {
        let (mark, members) = (format!("{{{name}}}"), items(variable.get("enum")));
        let values: Vec<String> =
            variable.get("default").into_iter().chain(members).filter_map(as_text).collect();
        let fill = |url: &String| {
            let first = values.first().map_or("*", String::as_str);
            let open =
                Vec::from_iter(first.split('/').map(|own| if own.is_empty() { "" } else { "*" })).join("/");
            let open = (members.is_empty() && !first.contains("//")).then_some(&open);
            let mut filled = Vec::from_iter(values.iter().chain(open).map(|own| url.replace(&mark, own)));
            // Hosts are not compared, so one of each path is enough.
            let mut met = IndexSet::new();
            filled.retain(|own| met.insert(path_of(own)));
            filled
        };
        urls = urls.iter().flat_map(fill).take(VARIANTS).collect();
    }
    urls.iter().map(|own| path_of(own)).collect()
}

fn path_of(url: &str) -> String {
    let path = match url.split_once("//") {
        Some((_, rest)) => rest.split_once('/').map_or("", |(_, path)| path),
        None => url.trim_start_matches('.'),
    };
    path.split('/').filter(|segment| !segment.is_empty()).map(|segment| format!("/{segment}")).collect()
}
