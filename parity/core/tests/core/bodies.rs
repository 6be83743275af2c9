//! Each kind of body, and unpacking.

use crate::support::{assert_found, file, load, quoted, request, verdict};
use flate2::Compression;
use flate2::read::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use sdk_parity_core::bytes::{Bytes, from_base64};
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::UNPACKED_BYTES;
use sdk_parity_core::observation::{Outcome, Request};
use std::io::Read;

/// `wanted` is the one mismatch, with its path from the body on; None if the body matches.
#[track_caller]
fn assert_body(version: u8, keys: &str, header: &str, body: &[u8], wanted: Option<&str>) {
    let (name, value) = header.split_once(": ").unwrap();
    let wire = format!("'method': 'POST', 'path': '/', 'headers': {{'{name}': '{value}'}}, {keys}");
    let fixtures = load(&file(version, "", &format!("'expect': {{'wire': {{{wire}}}}}")));
    let request = Request { body: Bytes(body.to_vec()), ..request(&format!("POST /\n{header}")) };
    let wanted = wanted.map(|rest| format!("body /requests/0/body{rest}"));
    let case = format!("{keys} {header} <- {:.200}", body.escape_ascii().to_string());
    let row = verdict(&fixtures, vec![request], Outcome::Result(Json::Null));
    assert_found(&row, wanted.as_deref().as_slice(), &case);
}

fn assert_bodies(version: u8, table: &[(&str, &str, Option<&str>)]) {
    for (keys, body, wanted) in table {
        assert_body(version, keys, "a: b", quoted(body).as_bytes(), *wanted);
    }
}

#[test]
fn a_json_body_gets_no_leniency() {
    let broken =
        ["{'a':1,}", "{'a':1/**/}", "\u{feff}{'a':1}", "{'a':1,'a':1}", "{'a':NaN}", "{'a':1}{}", "a=1", " "];
    for version in [1, 2] {
        for keys in ["'body': {'a': 1}", "'body_keys': ['a']"] {
            assert_bodies(version, &[(keys, " {'a': 1.0}\n", None), (keys, "", Some(": missing"))]);
            assert_bodies(version, &broken.map(|body| (keys, body, Some(": not JSON"))));
            assert_body(version, keys, "a: b", b"\xff\xfe{\0}\0", Some(": not UTF-8"));
        }
    }
}

#[test]
fn only_version_one_leaves_an_unmentioned_body_unchecked() {
    assert_bodies(
        1,
        &[("", "anything", None), ("'body': {'a': 1}, 'body_keys': ['a']", "{'a':2}", Some("/a"))],
    );
    assert_bodies(
        2,
        &[("", "", None), ("", "{}", Some(": none is expected")), ("", "null", Some(": null for absent"))],
    );
}

#[test]
#[rustfmt::skip]
fn each_kind_of_body_passes_and_fails() {
    assert_bodies(2, &[
        ("'body': null", "null", None),
        ("'body': null", "", Some(": absent for null")),
        ("'body': {'$$optional': {}}", "", None),
        ("'body_keys': []", "", None),
        ("'body_keys': []", "{}", None),
        ("'body_keys': []", "[]", Some(": wrong type")),
        ("'body_keys': ['a']", "{'a':1,'b':1}", Some("/b")),
        ("'body_text': 'é'", "é", None),
        ("'body_text': 'a'", "a\n", Some(": blank space")),
        ("'body_text': ''", "", None),
        ("'body_base64': 'YQ'", "a", None),
        ("'body_base64': 'YQ=='", "b", Some("")),
        ("'form': {'a[0]': 'x y', 'b': ['1', '2']}", "b=1&a%5B0%5D=x+y&b=2", None),
        ("'form': {'a': '1'}", "a=1&b=", Some("/b")),
        ("'form': {'a': '1'}", "", Some("/a")),
        ("'lines': [{'a': 1}, 2]", "{'a':1}\r\n2\n", None),
        ("'lines': [1, 2]", "1\n3", Some("/1")),
        ("'lines': [1, 2]", "1\n\n2", Some(": line 2 is not JSON")),
    ]);
}

#[test]
fn any_body_is_not_no_body() {
    for key in ["body", "body_text", "body_base64", "form", "lines"] {
        let keys = format!("'{key}': {{'$$any': true}}");
        assert_bodies(2, &[(&keys, "1", None), (&keys, "", Some(": missing"))]);
    }
}

#[test]
#[rustfmt::skip]
fn multipart_is_read_strictly() {
    let field = "'multipart': [{'name': 'a', 'text': 'x'}]";
    let upload = "'multipart': [{'name': 'a', 'filename': 'é;.json', 'content_type': 'a/b', 'json': [1]}]";
    let nameless = "'multipart': [{'headers': {'Content-ID': '<1>'}, 'text': 'x'}, {'json': [1]}]";
    let either = "'multipart': {'$$unordered': [{'name': 'a', 'base64': 'eA'}, {'name': 'b', 'text': 'y'}]}";
    let table = [
        (field, "--B|@ name='a'||x|--B--|", None),
        (field, "|--B|@ name=a|Content-Length: 1||x|--B--", None),
        (field, "--B|@ name='a'||x||--B--|", Some("/0/text")),
        (field, "--B|@ name='a'; filename='blob'||x|--B--|", Some("/0/filename")),
        (field, "--B|@ name='a'|Content-Type: a/b||x|--B--|", Some("/0/content_type")),
        (field, "--B|@ name='a'|X-Extra: 1||x|--B--|", Some("/0/headers")),
        (field, "--B|@ name='a'||x|--B|@ name='a'||x|--B--|", Some("/1")),
        (field, "--B|@ name='a'|Content-Length: 2||x|--B--|", Some(": `content-length`")),
        (field, "--B|@ name='a'; name='a'||x|--B--|", Some(": cannot be read")),
        (field, "--B|@ name='a'; text='y'||x|--B--|", Some("/0/headers")),
        (field, "--B|@ name='a'||x|", Some(": closing boundary")),
        (field, "--B|@ name='a'||x|--B--more", Some(": bytes follow")),
        (field, " --B|@ name='a'||x|--B--|", Some("/0: missing")),
        (field, "--B|@ name='a'||x|--B--|--B|@ name='b'||y|--B--|", Some(": a part follows")),
        (field, "--B||x|--B--|", Some("/0/name")),
        (field, "--B|@ name='a'; filename*=x||x|--B--|", Some("/0/filename*")),
        (nameless, "--B|Content-ID: <1>||x|--B||[1]|--B--|", None),
        (nameless, "--B|Content-ID: <2>||x|--B||[1]|--B--|", Some("/0/headers/content-id")),
        (field, "--B|@ name='a'\n\nx|--B--|", Some(": ends in LF")),
        (field, "--B|@ name=a[]||x|--B--|", Some(": needs quotes")),
        (field, "preamble|--B|@ name='a'||x|--B--|epilogue", None),
        (field, "--C|@ name='a'||x|--C--|", Some(": no line of the body")),
        (upload, "--B|@ name='a'; filename='é;.json'|content-type: a/b||[ 1.0 ]|--B--|", None),
        (upload, "--B|@ name='a'; filename='é;.json'|content-type: a/b||[2]|--B--|", Some("/0/json/0")),
        ("'multipart': {'$$each': {'name': 'a', 'json': 1}}", "--B|@ name='a'||1|--B|@ name='a'||1.0|--B--|", None),
        (either, "--B|@ name='b'||y|--B|@ name='a'||x|--B--|", None),
        (either, "--B|@ name='b'||y|--B|@ name='a'||z|--B--|", Some("/1/base64")),
    ];
    for (keys, body, wanted) in table {
        let body = quoted(body).replace('|', "\r\n").replace('@', "Content-Disposition: form-data;");
        assert_body(2, keys, "content-type: multipart/form-data; boundary=B", body.as_bytes(), wanted);
    }
    for kind in ["content-type: text/plain", "content-type: multipart/form-data; boundary="] {
        assert_body(2, field, kind, b"----", Some(": no multipart boundary"));
    }
}

const PLAIN: &[u8] = br#"{"a":1}"#;
const EXPECTED: &str = "'body': {'a': 1}";

fn all(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    all(GzEncoder::new(bytes, Compression::fast()))
}

#[test]
fn a_packed_body_must_be_whole_and_as_its_header_says() {
    let brotli = from_base64("CwOAeyJhIjoxfQM=").unwrap();
    let table = [
        ("GZIP", gzip(PLAIN)),
        ("gzip", [gzip(&PLAIN[..3]), gzip(&PLAIN[3..])].concat()),
        ("deflate", all(ZlibEncoder::new(PLAIN, Compression::fast()))),
        ("zstd", compress_to_vec(PLAIN, CompressionLevel::Fastest)),
        ("br, gzip", gzip(&brotli)),
        ("br", brotli),
    ];
    for (coding, packed) in table {
        let header = format!("content-encoding: {coding}");
        assert_body(2, EXPECTED, &header, &packed, None);
        assert_body(2, "'body': {'a': 2}", &header, &packed, Some("/a"));
        let cut = &packed[..packed.len() - 1];
        for broken in [PLAIN, cut, &[&packed[..], b"x"].concat(), &[cut, &[!packed[cut.len()]]].concat()] {
            assert_body(2, EXPECTED, &header, broken, Some(": as `content-encoding` says"));
        }
    }
    assert_body(2, EXPECTED, "a: b", &gzip(PLAIN), Some(": looks like gzip"));
    assert_body(2, EXPECTED, "content-encoding: lzma", PLAIN, None);
    assert_body(2, "'body_base64': 'YQ=='", "content-encoding: lzma", b"b", Some(""));
}

#[test]
fn unpacking_stops_at_the_limit() {
    let packed = gzip(&vec![0; UNPACKED_BYTES / 1024]).repeat(2048);
    assert_body(2, EXPECTED, "content-encoding: gzip", &packed, Some(": more than the limit of 128 MiB"));
}

#[test]
fn a_body_may_unpack_to_exactly_the_limit() {
    let at_limit = gzip(&vec![0; UNPACKED_BYTES / 1024]).repeat(1024);
    let unpacked = |packed: Vec<u8>| {
        sdk_parity_core::observation::encoding::unpack("gzip", &packed).map(|bytes| bytes.len()).ok()
    };
    assert_eq!(unpacked([&at_limit[..], &gzip(b"x")].concat()), None);
    assert_eq!(unpacked(at_limit), Some(UNPACKED_BYTES));
}

#[test]
fn a_name_that_stands_once_in_a_form_is_a_list_of_one_where_a_list_is_expected() {
    let wire = "'method': 'POST', 'path': '/', 'form': {'a': ['1']}";
    crate::support::assert_wires(
        2,
        "",
        &[(wire, "POST /\n\na=1", &[]), (wire, "POST /\n\na=2", &["body /body/a/0"])],
    );
}
