//! A file as people save it reads like the clean one.

use crate::support::{assert_found, file, load, returned};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::source::{Position, Source};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn comments_commas_encodings_and_line_endings_change_nothing() {
    let clean = file(2, "", "\n'expect': {'result': ['é😀 // /* text */']}");
    let marked = format!("\u{feff}{clean}");
    let saved = [
        clean.replace('\n', " // \"a note\" [\n").into_bytes(),
        clean.replace(": ", ": /* } */ ").into_bytes(),
        clean.replace(']', ",]").replace('}', ",}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
    ];
    for (index, bytes) in saved.into_iter().enumerate() {
        let fixtures = Fixtures::load(Source::decode("fixtures.json", bytes).unwrap()).unwrap();
        assert_eq!(fixtures.digest(), load(&clean).digest(), "form {index}");
        assert_found(&returned(&fixtures, "['é😀 // /* text */']"), &[], "the same result");
        assert_eq!(returned(&fixtures, "[1]").mismatches[0].line, Some(4), "form {index}");
    }
}

#[test]
fn other_encodings_are_refused_with_the_cure() {
    let table: [(&[u8], _); 6] = [
        (b"{\n \"caf\xe9\"", Some(Position { line: 2, column: 6 })),
        (b"\xff\xfe{\0\x3d\xd8", Some(Position { line: 1, column: 2 })),
        (b"\xff\xfe{\0}", Some(Position { line: 1, column: 2 })),
        (b"\xff\xfe\0\0{\0\0\0", Some(Position { line: 1, column: 1 })),
        (b"{\0}\0", Some(Position { line: 1, column: 2 })),
        (b"\0{\0}", Some(Position { line: 1, column: 1 })),
    ];
    for (bytes, position) in table {
        let error = Source::decode("fixtures.json", bytes.to_vec()).unwrap_err();
        assert_eq!((error.position, error.help.as_deref()), (position, Some("save the file as UTF-8")));
    }
}
