//! The classes and functions of a package that may make its client.

use crate::binding::{Binding, Reply};
use crate::listing::{Method, Surface, with_definitions};
use crate::requests::MemberKind;
use sdk_parity_core::half::command::Event;
use sdk_parity_core::text::fold;

/// Each may have to be imported.
const MOST_TRIED: usize = 60;
const SUFFIXES: [&str; 5] = ["client", "sdk", "api", "js", "node"];

/// Whether this is how a package names its client: `Shop`, `ShopClient`, `createClient`, or its default export.
pub fn is_named_like_client(name: &str, package: &str) -> bool {
    let stem = |name: &str| {
        let name = fold(name);
        let name = ["create", "new", "make"].iter().find_map(|own| name.strip_prefix(own)).unwrap_or(&name);
        SUFFIXES.iter().fold(name, |name, own| name.strip_suffix(own).unwrap_or(name)).to_owned()
    };
    let own = stem(name);
    let whole = package.replace(['@', '/', '.'], "");
    let mut parts = package
        .split(['@', '/', '.'])
        .chain(package.split(['@', '/', '.', '-', '_']))
        .chain([whole.as_str()]);
    name == "default"
        || (own.is_empty() && fold(name).ends_with("client"))
        || parts.any(|part| stem(part) == own && !own.is_empty())
}

/// Gives a [`Surface`] whose methods are those candidates.
pub(crate) async fn list(binding: &Binding, package: &str) -> Reply<Event> {
    let module = binding.client().await?;
    let mut names: Vec<&String> = module.members.keys().collect();
    names.sort_by_key(|own| (!is_named_like_client(own, package), !fold(own).ends_with("client")));
    let variables = module.members.iter().filter(|(_, kind)| **kind == MemberKind::Other);
    let mut surface =
        Surface { variables: variables.map(|(name, _)| name.clone()).collect(), ..Surface::default() };
    for name in names.into_iter().take(MOST_TRIED) {
        let has_one = surface.methods.iter().any(|own| is_named_like_client(&own.call, package));
        if has_one && !is_named_like_client(name, package) {
            break;
        }
        match binding.signatures(&module, name).await {
            Ok(signatures) if !signatures.is_empty() => {
                surface.methods.push(Method { call: name.clone(), signatures, ..Method::default() })
            }
            Ok(_) | Err(Event::Threw(_)) => {}
            Err(other) => return Err(other),
        }
    }
    with_definitions(binding, surface, 2).await
}
