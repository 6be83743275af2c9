//! A description in several files.

use crate::{assert_drift, cover, load};
use sdk_parity_openapi::Description;
use std::path::Path;

const FILES: [(&str, &str); 6] = [
    (
        "api.yaml",
        "openapi: 3.0.3\npaths: {$ref: paths/all.yaml}\ncomponents: {schemas: {$ref: 'my%20models/all.json'}}",
    ),
    (
        "paths/all.yaml",
        "/a: {$ref: a.yaml, delete: {}}\n/b: {get: {responses: {default: {$ref: '#/x-error'}}}}\nx-error: {}",
    ),
    ("paths/a.yaml", "post: {$ref: './add.yaml'}"),
    (
        "paths/add.yaml",
        "requestBody: {content: {application/json: {schema: {$ref: '../api.yaml#/components/schemas/Lamp'}}}}",
    ),
    ("my models/all.json", r#"{"Lamp": {"$ref": "lamp.yaml"}, "Watts": {"type": "integer"}}"#),
    (
        "my models/lamp.yaml",
        "properties: {default: {$ref: 'all.json#/Watts'}, spare: {$ref: '#'}}\nexample: {$ref: no}",
    ),
];

/// With one piece of text replaced.
fn read(name: &str, old: &str, new: &str) -> Result<Description, String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    for (file, text) in FILES {
        std::fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.join(file), text.replace(old, new)).unwrap();
    }
    Description::read(&folder.join("api.yaml")).map_err(|why| why.to_string())
}

#[test]
fn every_file_counts() {
    let wire = "{'method': 'POST', 'path': '/a', 'body': {'spare': {'default': 'x'}}}";
    let fixtures = load("http://api.test", &format!("{{'name': 'a', 'expect': {{'wire': {wire}}}}}"));
    let report = cover(&read("whole", "", "").unwrap(), &fixtures, &[], None);
    assert_drift(&report, &["invalid_body: `/spare/default`"], "");
    assert_eq!((report.summary.covered, report.summary.described), (1, 3));
}

#[test]
fn a_reference_that_cannot_be_followed_is_refused_in_its_own_file() {
    for (old, new, wanted) in [
        ("./add.yaml", "./gone.yaml", "a.yaml:1:15: `$ref` names `./gone.yaml`, which cannot be read"),
        ("./add.yaml", "https://api.test/add.yaml", "nothing is fetched"),
        ("./add.yaml", "//api.test/add.yaml", "nothing is fetched"),
        ("./add.yaml", "../paths", "is not a file"),
        ("./add.yaml", "a.yaml#/post", "leads in a circle"),
        ("#/Watts", "#/Wats", "did you mean `Watts`?"),
        ("#/x-error", "#/x-other", "all.yaml:2:"),
        ("requestBody: {", "requestBody: [", "add.yaml:1:"),
    ] {
        let error = read("broken", old, new).unwrap_err();
        assert!(error.contains(wanted), "{error}");
    }
}
