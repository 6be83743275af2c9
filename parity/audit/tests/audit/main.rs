//! The tests of lint and mutation, as one binary so that they link once.

mod lint;
mod mutate;

use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::source::Source;

/// A file from its further keys, in which `'` stands for `"`. Version 2 unless they say otherwise.
fn load(keys: &str) -> Fixtures {
    let version = if keys.contains("'version'") { "" } else { "'version': 2," };
    let text =
        format!("{{{version} 'config': {{'base_url': 'http://api.test', 'api_key': 'fake-key'}}, {keys}}}");
    Fixtures::load(Source::new("fixtures.json", text.replace('\'', "\"")))
        .unwrap_or_else(|error| panic!("{error}"))
}
