//! The parsers that we wrote, each with what must hold of it. `PARSER` picks one.

#![no_main]
#![allow(dead_code)]

// Taken as source: it is private, and its crate would bring in much that is no parser.
#[path = "../../parity/mock/src/reading.rs"]
mod reading;

mod connection {
    pub trait Stream: tokio::io::AsyncRead + Unpin {}
    impl<S: tokio::io::AsyncRead + Unpin> Stream for S {}
}

use sdk_parity_core::bytes::{Bytes, latin1};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::{Dialect, Json, edit, outline};
use sdk_parity_core::observation::body::{Content, graphql, multipart, xml};
use sdk_parity_core::observation::{Decoded, Observation, Outcome, Request, Traffic, aws_v4};
use sdk_parity_core::half::script::{Player, Script};
use sdk_parity_core::source::Source;
use sdk_parity_core::{judge, stream, url};
use std::pin::pin;
use std::sync::LazyLock;
use std::task::{Context, Poll, Waker};
use tokio::io::AsyncReadExt;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("json") => json,
    Ok("fixtures") => fixtures,
    Ok("editor") => editor,
    Ok("multipart") => multipart,
    Ok("url") => urls,
    Ok("sse") => events,
    Ok("request") => requests,
    Ok("xml") => xml_trees,
    Ok("graphql") => graphql_documents,
    Ok("signed") => signed_requests,
    _ => panic!("set PARSER to the name of a file in fuzz/seeds"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));

/// What is accepted is JSON to serde_json too, and the other way round, but for the stated differences.
fn json(bytes: &[u8]) {
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    match Json::parse(text) {
        Ok(value) => {
            serde_json::from_str::<&serde_json::value::RawValue>(text).unwrap();
            assert_eq!(Json::parse(&value.to_string()).unwrap(), value);
        }
        Err(error) if error.message.contains("repeated") || error.message.contains("exponent") => {}
        Err(error) => assert!(serde_json::from_str::<serde_json::Value>(text).is_err(), "{error}"),
    }
    match Json::parse_as(text, Dialect::Typed) {
        Ok(value) => outline::children(text, 0).for_each(|child| {
            let own = Json::parse_as(&text[child.start..child.end], Dialect::Typed).ok();
            let element = || value.as_array()?.get(child.key.parse::<usize>().ok()?);
            assert_eq!(own.as_ref(), value.get(&child.key).or_else(element));
        }),
        Err(error) => _ = Source::new("file", text).error_at(error.offset, error.message).to_string(),
    }
}

/// What loads can be played and judged, and a crash never passes.
fn fixtures(bytes: &[u8]) {
    let loaded = Source::decode("file", bytes.to_vec()).and_then(Fixtures::load);
    let Ok(fixtures) = loaded.map_err(|error| error.to_string()) else { return };
    for (index, operation) in fixtures.operations.iter().enumerate() {
        let mut request = Request { method: "GET".into(), target: "/a?b=c".into(), ..Request::default() };
        Player::new(Script::of(operation, "python")).answer(&mut request);
        let traffic = Traffic { requests: vec![request], ..Traffic::default() };
        let mut observation = Observation { traffic, outcome: Outcome::Result(Json::Null) };
        judge::verdict(&fixtures, index, "python", &observation);
        observation.outcome = Outcome::crash("", None);
        assert!(!judge::mismatches(operation, "python", &observation).is_empty());
    }
}

/// The two elements of an array: the second is set as a member of the first, and nothing else changes.
fn editor(bytes: &[u8]) {
    let Ok(source) = Source::decode("file", bytes.to_vec()) else { return };
    let Ok(Json::Array(mut items)) = Json::parse_as(&source.text, Dialect::Typed) else { return };
    let [Json::Object(members), value] = &mut items[..] else { return };
    let mut editor = edit::Editor::new(&source);
    assert_eq!(editor.bytes(), bytes);
    assert!(editor.set(0, "/0", "a", value, Some("b")) && editor.push(0, "", &Json::Null));
    members.insert("a".into(), value.clone());
    items.push(Json::Null);
    assert_eq!(Json::parse_as(editor.text(), Dialect::Typed), Ok(Json::Array(items)), "{}", editor.text());
}

/// The first line is the `content-type`.
fn multipart(bytes: &[u8]) {
    let (kind, body) = bytes.split_at(bytes.iter().position(|byte| *byte == b'\r').unwrap_or(0));
    let parts = multipart::parts(Content { media_type: &String::from_utf8_lossy(kind), bytes: body }).map(|parts| {
        parts.iter().map(|part| (part.to_json("text"), Json::from_bytes(part.content))).collect::<Vec<_>>()
    });
    for (part, content) in parts.unwrap_or_default() {
        assert_eq!(part.get("text"), Some(&content));
    }
}

fn urls(bytes: &[u8]) {
    url::group(url::pairs(bytes), |name| name.len() > 2);
    let Ok(text) = std::str::from_utf8(bytes) else { return };
    let Some((origin, rest)) = url::Origin::split(text) else { return };
    assert_eq!(url::Origin::split(&format!("{origin}{rest}")), Some((origin, rest)));
    url::segments(url::split_target(rest).0);
}

fn events(bytes: &[u8]) {
    let mut reader = stream::Events::default();
    let one_by_one: Vec<Json> = bytes.chunks(1).flat_map(|byte| reader.feed(byte)).collect();
    assert_eq!(stream::Events::default().feed(bytes), one_by_one);
}

/// Where the packets divide changes no request that can be read.
fn requests(bytes: &[u8]) {
    let read = |at: usize| {
        let reading = async {
            let (mut stream, mut inbox) = (bytes[..at].chain(&bytes[at..]), reading::Inbox::default());
            let mut all = Vec::new();
            while let Some(mut request) = inbox.head(&mut stream).await {
                if request.unreadable.is_some() || inbox.body(&mut stream, &mut request).await.is_err() {
                    return None;
                }
                all.push((request.method, request.target, request.headers, request.body.0));
            }
            Some(all)
        };
        match pin!(reading).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(all) => all,
            Poll::Pending => unreachable!("memory is always ready"),
        }
    };
    // Half a request line behind a body is refused as more of that body, so a split may only be stricter.
    if let Some(in_pieces) = read(bytes.len() / 2) {
        assert_eq!(read(0), Some(in_pieces));
    }
}

/// A tree that is written out reads as the same tree.
fn xml_trees(bytes: &[u8]) {
    let Ok(tree) = xml::read_bytes(bytes) else { return };
    let written = xml::write(&tree);
    assert_eq!(xml::read(&written).map(|own| own.to_string()), Ok(tree.to_string()), "{written}");
}

/// The one spelling of a document is its own spelling.
fn graphql_documents(bytes: &[u8]) {
    let Ok(once) = graphql::document(&String::from_utf8_lossy(bytes)) else { return };
    assert_eq!(graphql::document(&once).as_ref(), Ok(&once));
}

/// A target, header lines, a blank line and a body, perhaps `aws-chunked`. No signature fits a secret by chance.
fn signed_requests(bytes: &[u8]) {
    let end = bytes.windows(2).position(|pair| pair == b"\n\n").unwrap_or(0);
    let head = latin1(&bytes[..end]);
    let headers = head.lines().skip(1).filter_map(|line| line.split_once(": "));
    let request = Request {
        target: head.lines().next().unwrap_or_default().to_owned(),
        headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
        body: Bytes(bytes.get(end + 2..).unwrap_or_default().to_vec()),
        ..Request::default()
    };
    let sent = Decoded::of(&request);
    assert!(sent.payload().len() <= request.body.0.len());
    if let Some(Ok(claim)) = aws_v4::claim(&sent) {
        assert!(claim.verify(&sent, "secret").is_err());
    }
}
