//! Redirects, and what each half must do whatever the others do: send no credential to another origin.

use super::change::{Change, Edit, Family};
use super::headers::with_headers;
use super::replies::error;
use super::seed::Seed;
use sdk_parity_core::compare::finding::Rank::{Likely, Unusual};
use sdk_parity_core::compare::halves::Observed;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::pointer;
use sdk_parity_core::mask::{Mask, is_credential_name};
use sdk_parity_core::observation::{Observation, Request};

pub const OTHER_HOST: &str = "elsewhere.test";

pub fn changes(seed: &Seed, exchange: usize) -> Vec<Change> {
    // Some clients refuse to go from https to http.
    let is_secure = seed.request_for(exchange).is_none_or(|own| own.origin.starts_with("https:"));
    let elsewhere = format!("{}://{OTHER_HOST}/moved", if is_secure { "https" } else { "http" });
    let redirect = |status, location: &str, words: &str, family, rank| {
        let replies = vec![with_headers(&error(status), &[("location", location)])];
        let words = format!("is a {status} redirect{words}");
        Change::new(Edit::Before { exchange, replies, words }, family, rank, 0)
    };
    let both = |status| {
        [
            redirect(status, &elsewhere, " to another origin", Family::OtherOrigin, Likely),
            redirect(status, "/moved", "", Family::Redirect, Unusual),
        ]
    };
    [307, 302].into_iter().flat_map(both).collect()
}

pub fn is_elsewhere(request: &Request) -> bool {
    request.origin.rsplit('/').next() == Some(OTHER_HOST)
}

/// The first header that brings a credential to the other origin, with its value in the halves that do that.
/// Ignored headers count too.
pub fn leak(operation: &Operation, observed: &Observed) -> Option<Difference> {
    let leaked = |observation: &Observation| {
        let requests = &observation.traffic.requests;
        let index = requests.iter().position(is_elsewhere)?;
        let mask = Mask::for_run(operation, &requests[..index]);
        let is_credential = |(name, value): &&(String, String)| {
            !value.is_empty() && (is_credential_name(name) || mask.finds(value))
        };
        let (name, value) = requests[index].headers.iter().find(is_credential)?;
        Some((
            pointer::join(&format!("/requests/{index}/headers"), &name.to_ascii_lowercase()),
            value.clone(),
        ))
    };
    let all = Vec::from_iter(observed.iter().map(|(side, own)| (*side, leaked(own))));
    let (path, _) = all.iter().find_map(|(_, own)| own.clone())?;
    let values = all.into_iter().map(|(side, own)| (side, own.map(|(_, value)| value.into())));
    Some(Difference::new(Subject::Header, &path, values.collect()))
}
