//! The manual's pages on the format say what the code does.

use crate::support::load;
use sdk_parity_core::fixture::shapes;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::*;
use sdk_parity_core::observation::headers::{CLIENT_DEFAULTS, HANDSHAKE_DEFAULTS};

const FIXTURES: &str = include_str!("../../../../docs/fixtures.md");
/// The pages with keys of their own. The tests of the halves run their examples.
const WIRE: &str = include_str!("../../../../docs/wire.md");
const FURTHER: [&str; 2] =
    [include_str!("../../../../docs/scenarios.md"), include_str!("../../../../docs/contracts.md")];
const TRANSPORT: &str = include_str!("../../../../docs/transport.md");
const LIMITS: &str = include_str!("../../../../docs/limits.md");

#[test]
fn every_example_loads_and_can_be_judged() {
    let blocks = [FIXTURES, WIRE]
        .into_iter()
        .flat_map(|page| page.split("```json\n").skip(1))
        .map(|block| block.split_once("```").unwrap().0);
    let examples: Vec<Json> = blocks.map(|text| Json::parse(text).unwrap()).collect();
    assert!(examples.len() >= 7);
    for example in &examples {
        // An example that is one operation stands in the page's first file.
        let mut file = examples[0].clone();
        *file.at_mut(if example.get("version").is_some() { "" } else { "/operations/0" }).unwrap() =
            example.clone();
        assert!(load(&file.to_string()).operations.iter().all(|operation| operation.is_judgeable()));
    }
}

#[test]
fn every_key_and_default_header_is_documented() {
    for shape in shapes::ALL.iter().chain(&[&shapes::MATCHER, &shapes::INPUT_FILE]) {
        for key in shape.fields.iter().map(|field| field.key) {
            let is_named = [format!("`{key}`"), format!("`{{\"{key}\"")]
                .iter()
                .any(|text| [FIXTURES, WIRE].iter().chain(&FURTHER).any(|page| page.contains(text)));
            assert!(is_named, "`{key}` of {}", shape.title);
        }
    }
    for (name, value) in CLIENT_DEFAULTS.iter().chain(HANDSHAKE_DEFAULTS) {
        let mut rows = TRANSPORT.lines().filter(|line| line.starts_with(&format!("| `{name}` |")));
        assert!(rows.any(|row| row.contains(&format!("`{value}`"))), "{name}: {value}");
    }
}

#[test]
fn the_stated_limits_are_the_real_ones() {
    let stated = LIMITS.replace(",0", "0").replace(",6", "6").replace(",5", "5");
    for (what, limit) in [
        ("is read", mebibytes(FILE_BYTES)),
        ("nesting of JSON", format!("{NESTING} levels")),
        ("expand to", mebibytes(ALIASED_BYTES)),
        ("add to a file", mebibytes(EXPANDED_BYTES)),
        ("`include`s in a row", INCLUDE_DEPTH.to_string()),
        ("in a row, for one value", REFERENCE_HOPS.to_string()),
        ("apply to one value", SCHEMAS_FOR_A_VALUE.to_string()),
        ("in one operation", EXCHANGES.to_string()),
        ("`$$regex`", mebibytes(REGEX_BYTES)),
        ("`advance_ms`", format!("{} days", ADVANCE_MS / 86_400_000)),
        ("settling time", format!("{WAIT_MS} ms")),
        ("line and headers", format!("{} KiB", HEAD_BYTES / 1024)),
        ("in one request", HEADERS.to_string()),
        ("body", mebibytes(BODY_BYTES)),
        ("unpacked", mebibytes(UNPACKED_BYTES)),
        ("nesting of XML", format!("{XML_NESTING} levels")),
        ("nodes of XML", XML_NODES.to_string()),
        ("at worst", mebibytes(XML_ENTITY_BYTES)),
        ("GraphQL query", format!("{GRAPHQL_NESTING} levels")),
        ("its tokens", GRAPHQL_TOKENS.to_string()),
        ("one WebSocket", FRAMES.to_string()),
        ("beyond the script", EXTRA_REQUESTS.to_string()),
        ("half protocol", mebibytes(PROTOCOL_LINE_BYTES)),
    ] {
        assert!(stated.contains(&format!("{what} | {limit} |")), "{what}: {limit}");
    }
}
