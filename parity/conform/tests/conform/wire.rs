use proptest::prelude::*;
use sdk_parity_conform::wire::Address;
use sdk_parity_conform::wire::response::Decoder;
use sdk_parity_core::json::Json;
use sdk_parity_core::stream::{Events, records};

/// Parsing alone: nothing here opens a socket.
#[test]
fn only_this_machine_has_an_address() {
    let targets = [
        ("127.0.0.1:80", "", "/"),
        ("localhost:80", "?a", "/?a"),
        ("[::1]:80", "/a", "/a"),
        ("ws://127.0.0.1:80/", "/a", "/a"),
        ("http://127.0.0.1:80/mcp", "", "/mcp"),
        ("http://127.0.0.1:80/v1/", "/a", "/v1/a"),
    ];
    for (written, path, target) in targets {
        assert_eq!(Address::parse(written).unwrap().target(path), target);
    }
    for other in ["0.0.0.0:80", "[::]:80", "api.test:80", "localhost.test:80", "http://127.0.0.1@api.test/"] {
        assert!(Address::parse(other).unwrap_err().contains("not a loopback address"), "{other}");
    }
    for malformed in ["", "https://127.0.0.1", "127.0.0.1:99999", "127.0.0.1:80/a b"] {
        assert!(Address::parse(malformed).unwrap_err().contains("is no address"), "{malformed}");
    }
}

fn decode(answer: &str, piece: usize) -> Result<(u16, String), String> {
    let mut decoder = Decoder::new("GET");
    answer.as_bytes().chunks(piece).try_for_each(|bytes| decoder.feed(bytes))?;
    decoder.close()?;
    Ok((decoder.head.unwrap().status, String::from_utf8(decoder.body).unwrap()))
}

#[test]
fn an_answer_reads_the_same_in_any_pieces() {
    let answers = [
        "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
        "HTTP/1.0 200 OK\r\n\r\nhello",
        "HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nhello",
        "HTTP/1.1 200 OK\r\ntransfer-encoding: Chunked\r\n\r\n2;a=b\r\nhe\r\n3\r\nllo\r\n0\r\nx: y\r\n\r\n",
    ];
    for answer in answers {
        (1..=answer.len()).for_each(|piece| assert_eq!(decode(answer, piece), Ok((200, "hello".into()))));
    }
    assert_eq!(decode("HTTP/1.1 202 Accepted\r\ncontent-length: 0\r\n\r\n", 7), Ok((202, String::new())));
}

#[test]
fn a_broken_answer_is_never_taken_for_a_whole_one() {
    let answers = [
        ("content-length: 6\r\n\r\nhello", "before the end of the body"),
        ("content-length: +5\r\n\r\nhello", "`content-length` is `+5`"),
        ("content-length: 5\r\ncontent-length: 6\r\n\r\nhello", "`content-length` is `5, 6`"),
        ("content-length: 5\r\ntransfer-encoding: chunked\r\n\r\n", "both"),
        ("transfer-encoding: chunked\r\n\r\n5\r\nhello\r\n", "before the end of the body"),
        ("transfer-encoding: chunked\r\n\r\n4\r\nhello\r\n0\r\n\r\n", "framing is broken"),
        ("transfer-encoding: chunked\r\n\r\n\r\n\r\n", "framing is broken"),
        ("content-le", "no answer"),
        ("content-length: 4\r\n\r\nhello", "bytes follow"),
        ("transfer-encoding: chunked\r\n\r\n0\r\n\r\nhello", "bytes follow"),
    ];
    for (rest, why) in answers {
        let error = decode(&format!("HTTP/1.1 200 OK\r\n{rest}"), 3).unwrap_err();
        assert!(error.contains(why), "{rest:?}: {error}");
    }
}

#[test]
fn events_read_the_same_in_any_pieces() {
    let stream =
        "\u{feff}data:é\r\ndata\r\rid: 1\n\n: note\nevent: e\nretry: 5\ndata:  [1]\r\n\r\ndata: unfinished\n";
    let expected = r#"[{"event":"message","data":"é\n"},{"id":"1","event":"e","retry":5,"data":[1]}]"#;
    for piece in 1..=stream.len() {
        let mut parser = Events::default();
        let events: Json = stream.as_bytes().chunks(piece).flat_map(|bytes| parser.feed(bytes)).collect();
        assert_eq!(events, Json::parse(expected).unwrap());
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_chunked_answer_that_is_cut_anywhere_is_refused(chunks in prop::collection::vec("[a0\r\n]{1,20}", 0..4), cut: prop::sample::Index) {
        let framed: String = chunks.iter().map(|chunk| format!("{:x}\r\n{chunk}\r\n", chunk.len())).collect();
        let answer = format!("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n{framed}0\r\n\r\n");
        prop_assert_eq!(decode(&answer, 5), Ok((200, chunks.concat())));
        prop_assert!(decode(&answer[..cut.index(answer.len())], 5).is_err());
    }
}

#[test]
fn an_id_with_a_nul_and_a_retry_with_a_sign_are_ignored() {
    let events = Events::default().feed(b"id: a\0\nretry: +5\ndata: x\n\n");
    assert_eq!(events, [Json::object([("event", "message".into()), ("data", "x".into())])]);
}

#[test]
fn a_record_is_found_where_it_stands_whatever_ends_its_line() {
    let stream = "\u{feff}data: {\"a\": 1} \r\n\r\nid: [0]\rdata:[2]\rdata: [DONE]\n {}";
    let found = records(stream.as_bytes()).into_iter().map(|record| (record.line, &stream[record.span]));
    assert_eq!(found.collect::<Vec<_>>(), [(0, "{\"a\": 1}"), (3, "[2]"), (5, "{}")]);
}
