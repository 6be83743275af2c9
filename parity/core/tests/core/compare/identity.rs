//! Which headers and query names only say which SDK is sending.

use super::fake::{Pair, fixtures};
use sdk_parity_core::compare::diff::diff;
use sdk_parity_core::compare::identity::Identity;
use sdk_parity_core::report::Package;

/// Of a request against a bare one.
fn identity(request: &str) -> Identity {
    let mut pair = Pair::of(request, "GET /");
    let package =
        |version: &str| Package { name: "sdk".into(), version: Some(version.into()), folder: String::new() };
    pair.halves[0].profile.packages = vec![package("1.2.3"), package("7.1")];
    diff(&fixtures(""), &[0], &mut pair).identity
}

#[test]
fn a_header_that_carries_meaning_is_never_taken_for_the_sdks_name() {
    for (header, is_one) in [
        ("x-acme-agent: a", true),
        ("x-client-version: a", true),
        ("amz-invocation-id: a", true),
        ("x-from: acme/python", true),
        ("x-from: acme/1.2.3", true),
        ("x-from: acme/7.1", false),
        ("x-from: a", false),
        ("x-client: a", false),
        ("x-api-version: a", false),
        ("x-agent-id: a", false),
        ("content-language: js", false),
        ("accept: text/javascript", false),
        ("authorization: python", false),
        ("idempotency-key: python", false),
    ] {
        let found = identity(&format!("GET /\n{header}"));
        let path = format!("/requests/0/headers/{}", header.split(':').next().unwrap());
        assert_eq!(found.has(&path), is_one, "{header}");
    }
}

#[test]
fn headers_of_the_same_prefix_and_query_names_join_the_line_to_paste() {
    let line = |request: &str| identity(request).line().unwrap_or_default();
    let named = "GET /\nx-acme-lang: js";
    for other in ["x-acme-region", "x-acme-client-id", "x-acme-client-secret", "x-acmes-os", "x-other-os"] {
        assert_eq!(line(&format!("{named}\n{other}: a")), r#""ignore_headers": ["x-acme-lang"]"#, "{other}");
    }
    let three = format!("{named}\nx-acme-os: a\nx-acme-arch: a");
    assert_eq!(line(&three), r#""ignore_headers": ["x-acme-lang", "x-acme-os", "x-acme-arch"]"#);
    assert_eq!(line(&format!("{three}\nx-acme-retry: 0")), r#""ignore_headers": ["x-acme-*"]"#);
    assert_eq!(line("GET /\nx-acme-os: a"), "");
    assert_eq!(line("GET /?x-acme-agent=a&agent=a&x-page=1"), r#""ignore_query": ["x-acme-agent"]"#);
}
