//! Which module of a Python distribution holds its client, told without running any.

use sdk_parity_core::text::{is_same_name, nearest};
use std::fs;
use std::path::Path;
use walkdir::WalkDir;

/// Of its outermost packages, the one that its users import.
pub fn main_among(mut modules: Vec<String>, name: &str) -> Result<String, String> {
    modules.retain(|own| is_importable(own));
    // In a namespace, `shop.client` comes before `shop.extra`.
    let client = modules.iter().map(String::as_str).find(|own| is_same_name(own, &format!("{name}.client")));
    let best = client.or_else(|| nearest(name, modules.iter().map(String::as_str)).first().copied());
    best.map(str::to_owned).ok_or("it holds no Python module".to_owned())
}

/// The package itself, or if it exports nothing, the one nearest module in it that defines a client.
pub fn with_client(site: &Path, package: String) -> String {
    let folder = site.join(package.replace('.', "/"));
    let has_line = |file: &Path, is_it: fn(&str) -> bool| {
        fs::read_to_string(file).is_ok_and(|own| own.lines().any(is_it))
    };
    let exports = |line: &str| {
        ["from ", "import ", "class ", "def "].iter().any(|own| line.trim_start().starts_with(own))
    };
    if has_line(&folder.join("__init__.py"), exports) {
        return package;
    }
    let defines_client = |line: &str| {
        let name = line.strip_prefix("class ").and_then(|own| own.split(['(', ':']).next());
        name.is_some_and(|own| own.ends_with("Client") && !own.to_lowercase().contains("http"))
    };
    let module = |file: &Path| {
        let path = file.strip_prefix(site).ok()?.to_str()?.strip_suffix(".py")?;
        let name = path.replace(std::path::is_separator, ".").trim_end_matches(".__init__").to_owned();
        (is_importable(&name) && has_line(file, defines_client)).then_some(name)
    };
    let found =
        WalkDir::new(&folder).sort_by_file_name().into_iter().flatten().filter_map(|own| module(own.path()));
    let (mut found, depth) = (Vec::from_iter(found), |own: &String| own.matches('.').count());
    found.sort_by_key(depth);
    match &found[..] {
        [first, second, ..] if depth(first) == depth(second) => package,
        [first, ..] => first.clone(),
        [] => package,
    }
}

/// The name goes into code.
fn is_importable(module: &str) -> bool {
    module.chars().all(|own| own.is_alphanumeric() || "_.".contains(own))
}
