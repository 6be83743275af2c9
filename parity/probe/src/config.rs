//! Changes to the base URLs in `config`. The host stays, so that they lead nowhere new.

use super::change::{Change, Edit, Family};
use super::seed::Seed;
use sdk_parity_core::compare::finding::Rank::Likely;
use sdk_parity_core::fixture::written;
use sdk_parity_core::url::Origin;

pub fn changes(seed: &Seed) -> Vec<Change> {
    let mut all = Vec::new();
    let replies = written::exchanges(seed.operation).to_string();
    for (key, url) in seed.operation.config.as_object().into_iter().flatten() {
        let Some(url) = url.as_str().filter(|_| key.ends_with("_url")) else { continue };
        let Some((origin, path)) = Origin::split(url) else { continue };
        let is_used = seed.requests().iter().any(|own| own.origin == origin.to_string());
        if !is_used || path.contains(['?', '#']) {
            continue;
        }
        let head = &url[..url.len() - path.len()];
        let mut set = |value: String, family, tier| {
            all.push(Change::new(Edit::Config { key: key.clone(), value }, family, Likely, tier));
        };
        let other_end = path.strip_suffix('/').map_or_else(|| format!("{path}/"), str::to_owned);
        set(format!("{head}{other_end}"), Family::LastSlash, 0);
        set(format!("{head}/prefix{path}"), Family::BasePath, 0);
        set(format!("{head}/prefix{other_end}"), Family::LastSlash, 1);
        // A link in a reply would still lead to the old port.
        if head.ends_with(&origin.host) && !replies.contains(&origin.host) {
            set(format!("{head}:8443{path}"), Family::Port, 0);
        }
    }
    all
}
