//! The loopback as a client with a bare socket sees it.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::script::Script;
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::{BODY_BYTES, EXTRA_REQUESTS, HEAD_BYTES, HEADERS};
use sdk_parity_core::observation::Request;
use sdk_parity_core::source::Source;
use sdk_parity_mock::{Addressing, Link, Route, Run, consumed, take_late};
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::time::Duration;

const GET: &str = "GET /a HTTP/1.1\r\n\r\n";
const STEERED: Addressing = Addressing::Steered { paced: false };

/// Starts a run that has these replies, and gives its `base_url` too.
fn start_as(addressing: Addressing, replies: &[&str]) -> (Arc<Run>, String) {
    let exchange = |reply: &&str| match reply.contains("refuse") {
        true => format!(r#"{{"reply": {reply}}}"#),
        false => format!(r#"{{"wire": {{"method": "GET", "path": "/a"}}, "reply": {reply}}}"#),
    };
    let exchanges = replies.iter().map(exchange).collect::<Vec<_>>().join(",");
    let config = r#"{"base_url": "https://api.test/v1"}"#;
    let text = format!(
        r#"{{"version": 2, "config": {config}, "operations": [{{"name": "a", "exchanges": [{exchanges}], "expect": {{}}}}]}}"#
    );
    let fixtures = Fixtures::load(Source::new("fixtures.json", text)).unwrap();
    let (script, mut config) = (Script::of(&fixtures.operations[0], "rust"), Json::parse(config).unwrap());
    let run = Run::start(Run::new_id(), script, &mut config, &mut Default::default(), addressing).unwrap();
    (run, config.get("base_url").and_then(Json::as_str).unwrap().to_owned())
}

fn start(replies: &[&str]) -> Arc<Run> {
    start_as(STEERED, replies).0
}

fn port_of(run: &Arc<Run>) -> u16 {
    let Route::Port(port) = run.route("api.test", 80).unwrap() else { panic!("the host is in config") };
    port
}

struct Client(BufReader<TcpStream>);

impl Client {
    fn at(port: u16) -> Client {
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
        stream.set_nodelay(true).unwrap();
        Client(BufReader::new(stream))
    }

    fn of(run: &Arc<Run>) -> Client {
        Client::at(port_of(run))
    }

    fn link(&self) -> Link {
        let (server, client) =
            (self.0.get_ref().peer_addr().unwrap(), self.0.get_ref().local_addr().unwrap());
        Link { server_port: server.port(), client_port: client.port() }
    }

    fn send(&mut self, bytes: impl AsRef<[u8]>) -> &mut Client {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.0.read_line(&mut line).unwrap(), 0, "the connection ended");
        line
    }

    fn head(&mut self) -> String {
        std::iter::repeat_with(|| self.line()).take_while(|line| line != "\r\n").collect()
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }

    fn chunk(&mut self) -> Vec<u8> {
        let size = usize::from_str_radix(self.line().trim(), 16).unwrap();
        let chunk = self.bytes(size);
        assert_eq!(self.line(), "\r\n");
        chunk
    }

    /// The status and the body of a reply that states its length.
    fn reply(&mut self) -> (u16, String) {
        let head = self.head();
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        (head[9..12].parse().unwrap(), String::from_utf8(self.bytes(length.parse().unwrap())).unwrap())
    }

    fn rest(&mut self) -> Result<usize, ErrorKind> {
        self.0.read_to_end(&mut Vec::new()).map_err(|error| error.kind())
    }
}

fn only_request(run: &Run) -> Request {
    let [request] = run.finish().requests.try_into().unwrap();
    request
}

#[test]
fn targets_and_headers_are_kept_as_sent() {
    for target in
        ["/a/../b/./c", "//a", r#"/a\b{}"'"#, "/é?ü", "/%2f%2F%zz", "/a?", "/a#b", "*", "http://api.test/a"]
    {
        let run = start(&["{}"]);
        Client::of(&run).send(format!("get {target} HTTP/1.1\r\nX-A: 1\r\nx-a: é\r\n\r\n")).reply();
        let request = only_request(&run);
        assert_eq!(
            (&*request.method, &*request.origin, &*request.target),
            ("get", "http://api.test", target.trim_start_matches("http://api.test"))
        );
        assert_eq!(request.headers, [("X-A".into(), "1".into()), ("x-a".into(), "Ã©".into())]);
    }
}

#[test]
fn what_is_malformed_or_past_a_limit_is_refused_and_recorded_with_its_cause() {
    let post = |rest: &str| format!("POST /a HTTP/1.1\r\n{rest}");
    let chunked = |rest: &str| post(&format!("transfer-encoding: chunked\r\n\r\n{rest}"));
    for (sent, cause) in [
        ("GET /a b HTTP/1.1\r\n\r\n".to_owned(), "not HTTP/1"),
        ("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_owned(), "not HTTP/1"),
        (post("no colon\r\n\r\n"), "not HTTP/1"),
        (post("content-length: 1\r\n\r\né"), "`content-length` is 1, but its body has more"),
        (post("\r\nbody"), "`content-length` is missing"),
        (post("content-length: -1\r\n\r\n"), "`content-length` is `-1`"),
        (post("content-length: 1\r\ncontent-length: 2\r\n\r\n"), "`content-length` is `1, 2`"),
        (post("content-length: 1\r\ntransfer-encoding: chunked\r\n\r\n"), "has both"),
        (post("transfer-encoding: gzip\r\n\r\n"), "`transfer-encoding` is `gzip`"),
        (chunked("zz\r\n"), "framing is broken"),
        (chunked("\r\n\r\n"), "framing is broken"),
        (chunked("1\r\nab\r\n"), "framing is broken"),
        (post(&format!("x: {}\r\n\r\n", "a".repeat(HEAD_BYTES))), "head is larger"),
        (post(&"x: 1\r\n".repeat(HEADERS + 1)), "more headers"),
        (post(&format!("content-length: {}\r\n\r\n", BODY_BYTES + 1)), "body is larger"),
        (post(&format!("expect: 100-continue\r\ncontent-length: {}\r\n\r\n", u64::MAX)), "body is larger"),
        (chunked(&format!("1\r\na\r\n{BODY_BYTES:x}\r\n")), "body is larger"),
    ] {
        let run = start(&["{}"]);
        let mut client = Client::of(&run);
        if client.send(&sent).0.fill_buf().unwrap().starts_with(b"HTTP/1.1 100") {
            client.head();
        }
        let (status, body) = client.reply();
        assert!(status == 400 && body.contains(cause), "{cause}: {status} {body}");
        assert_eq!(client.rest(), Ok(0));
        assert!(only_request(&run).unreadable.unwrap().contains(cause));
    }
}

#[test]
fn a_head_at_its_limits_is_read() {
    let mut head = format!("GET /a HTTP/1.1\r\n{}y: ", "x: 1\r\n".repeat(HEADERS - 1));
    head += &"a".repeat(HEAD_BYTES - head.len() - 4);
    let run = start(&["{}"]);
    assert_eq!(Client::of(&run).send(head + "\r\n\r\n").reply().0, 200);
    assert_eq!(only_request(&run).headers.len(), HEADERS);
}

#[test]
fn an_upload_may_wait_for_100_continue_and_end_in_trailers() {
    let run = start(&["{}"]);
    let mut client = Client::of(&run);
    client.send("POST /a HTTP/1.1\r\nexpect: 100-continue\r\ntransfer-encoding: chunked\r\n\r\n");
    assert_eq!(client.head(), "HTTP/1.1 100 Continue\r\n");
    client.send("2;ext\r\nab\r\n0\r\nx-sum: 7\r\n\r\n").reply();
    let request = only_request(&run);
    assert_eq!((&*request.body.0, request.header("trailer.x-sum")), (&b"ab"[..], Some("7".to_owned())));
    assert_eq!(request.header("x-sum"), None);
}

#[test]
fn what_was_sent_just_before_the_end_of_a_run_belongs_to_it() {
    for _ in 0..200 {
        let run = start(&["{}"]);
        Client::of(&run).send("POST /a HTTP/1.1\r\ncontent-length: 4\r\n\r\nab");
        let request = only_request(&run);
        assert_eq!((request.aborted, &*request.body.0), (true, &b"ab"[..]));
    }
}

#[test]
fn blank_space_past_a_body_is_refused_also_when_it_comes_later() {
    for (rest, is_refused) in [("\n", true), ("\r\n\r\n", true), ("\r\n", false)] {
        let run = start(&["{}"]);
        let mut client = Client::of(&run);
        client.send("POST /a HTTP/1.1\r\ncontent-length: 2\r\n\r\n{}").reply();
        client.send(rest).0.get_ref().shutdown(std::net::Shutdown::Write).unwrap();
        _ = client.rest();
        let causes = Vec::from_iter(run.finish().requests.into_iter().filter_map(|own| own.unreadable));
        assert_eq!(causes.iter().any(|why| why.contains("`content-length` is 2")), is_refused, "{rest:?}");
    }
}

#[test]
fn each_fault_is_real() {
    let run = start(&[
        r#"{"fault": "refuse"}"#,
        r#"{"fault": "reset"}"#,
        r#"{"fault": "truncate", "chunks": ["a"]}"#,
        r#"{"fault": "hang", "chunks": ["b"]}"#,
    ]);
    let refusal = TcpStream::connect((Ipv4Addr::LOCALHOST, port_of(&run))).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::ConnectionRefused);
    assert_eq!(Client::of(&run).send(GET).rest(), Err(ErrorKind::ConnectionReset));
    let mut cut = Client::of(&run);
    cut.send(GET).head();
    assert_eq!((cut.chunk(), cut.rest()), (b"a".to_vec(), Ok(0)));
    let mut left = Client::of(&run);
    left.send(GET).head();
    assert_eq!(left.chunk(), b"b");
    drop(left);
    let traffic = run.finish();
    assert_eq!(traffic.refused, 1);
    assert_eq!(
        traffic.requests.iter().map(|each| each.disconnected).collect::<Vec<_>>(),
        [false, false, true]
    );
}

#[test]
fn a_delayed_chunk_is_held_back_while_the_one_before_arrives() {
    let run = start(&[r#"{"chunks": ["a", {"text": "b", "delay_ms": 3600000}]}"#]);
    let mut client = Client::of(&run);
    client.send(GET).head();
    assert_eq!(client.chunk(), b"a");
    drop(client);
    assert!(only_request(&run).disconnected);
}

#[test]
fn requests_beyond_the_script_get_an_error_until_the_cap() {
    let run = start(&["{}"]);
    let mut client = Client::of(&run);
    assert_eq!(client.send(GET).reply().0, 200);
    for _ in 0..=EXTRA_REQUESTS {
        assert!(!run.is_runaway());
        assert_eq!(client.send(GET).reply().0, 400);
    }
    assert!(run.is_runaway());
    client.send(GET);
    assert_eq!(run.finish().requests.len(), EXTRA_REQUESTS + 2);
}

#[test]
fn a_request_on_a_shared_connection_is_credited_to_its_writer() {
    let (opener, adopter) = (start(&[r#"{"body": 1}"#]), start(&[r#"{"body": 2}"#]));
    let mut client = Client::of(&opener);
    assert_eq!(client.send(GET).reply().1, "1");
    assert_eq!(only_request(&opener).target, "/a");
    adopter.adopt(client.link());
    assert_eq!(client.send("GET /b HTTP/1.1\r\n\r\n").reply().1, "2");
    assert_eq!(only_request(&adopter).target, "/b");
}

#[test]
fn a_request_after_the_end_is_late_and_never_the_next_runs() {
    let ended = start(&["{}"]);
    ended.finish();
    let next = start(&["{}"]);
    assert_eq!(Client::of(&ended).send(GET).reply().0, 400);
    let late: Vec<_> = take_late(|id| id == ended.id).into_iter().map(|late| late.what).collect();
    assert_eq!(late, ["GET http://api.test/a"]);
    assert!(next.finish().requests.is_empty());
}

#[test]
fn a_host_that_is_not_in_config_gets_no_route() {
    let run = start(&["{}"]);
    assert_eq!(run.route("api.test.other.test", 80).unwrap(), Route::Escaped);
    assert!(run.finish().escaped[0].contains("api.test.other.test:80"));
}

/// Only Linux has a second loopback address without set-up.
#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_127_0_0_1_alone() {
    let run = start(&["{}"]);
    let port = port_of(&run);
    assert_eq!(TcpListener::bind(("127.0.0.1", port)).unwrap_err().kind(), ErrorKind::AddrInUse);
    // A listener on every address would hold this one too.
    TcpListener::bind(("127.0.0.2", port)).unwrap();
    run.finish();
}

#[test]
fn rewritten_origins_are_mapped_out_and_back() {
    let reply = r#"{"body_text": "https://api.test/next https://api.test.other.test/"}"#;
    let (run, base_url) = start_as(Addressing::Rewritten, &[reply]);
    let origin = base_url.strip_suffix("/v1").unwrap();
    let port = origin.strip_prefix("http://127.0.0.1:").unwrap();
    let mut client = Client::at(port.parse().unwrap());
    client.send(format!("GET /a?u=http%3A%2F%2F127.0.0.1%3A{port} HTTP/1.1\r\nreferer: {origin}/b\r\n\r\n"));
    assert_eq!(client.reply().1, format!("{origin}/next https://api.test.other.test/"));
    let request = only_request(&run);
    assert_eq!(request.url(), "https://api.test/a?u=https%3A%2F%2Fapi.test");
    assert_eq!(request.header("referer").unwrap(), "https://api.test/b");
}

fn framed(chunk: &[u8]) -> Vec<u8> {
    [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat()
}

/// Plays the pieces as a reply, and gives the chunks that arrive.
fn played(pieces: &[Vec<u8>], paced: bool) -> Vec<Vec<u8>> {
    let chunks: Vec<_> =
        pieces.iter().map(|piece| format!(r#"{{"base64": "{}"}}"#, to_base64(piece))).collect();
    let reply = format!(r#"{{"chunks": [{}]}}"#, chunks.join(","));
    let (run, _) = start_as(Addressing::Steered { paced }, &[&reply, "{}"]);
    let mut client = Client::of(&run);
    let mut read = client.send(GET).head().len() + 2;
    let next = || {
        consumed(client.link(), read as u64);
        let chunk = client.chunk();
        read += framed(&chunk).len();
        Some(chunk).filter(|chunk| !chunk.is_empty())
    };
    let arrived = std::iter::from_fn(next).collect();
    assert_eq!(client.send(GET).reply(), (200, String::new()), "nothing is left over for the next reply");
    run.finish();
    arrived
}

#[test]
fn a_long_stream_arrives_whole() {
    let pieces: Vec<_> = (0..5000).map(|number| format!("{number:040}").into_bytes()).collect();
    assert_eq!(played(&pieces, true), pieces);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_replys_bytes_arrive_whole_however_they_are_chunked(
        mut pieces in vec(prop_oneof![vec(any::<u8>(), 0..40), Just(vec![]), Just(b"0\r\n\r\n".to_vec())], 1..12),
        paced: bool,
    ) {
        let arrived = played(&pieces, paced);
        pieces.retain(|piece| !piece.is_empty());
        prop_assert_eq!(arrived, pieces);
    }

    #[test]
    fn an_uploads_bytes_are_recorded_whole_however_they_are_cut(
        pieces in vec(vec(any::<u8>(), 1..300), 0..8),
        write_size in 1..200usize,
    ) {
        let mut sent = b"POST /a HTTP/1.1\r\ntransfer-encoding: chunked\r\n\r\n".to_vec();
        sent.extend(pieces.iter().chain([&vec![]]).flat_map(|piece| framed(piece)));
        let run = start(&["{}"]);
        let mut client = Client::of(&run);
        sent.chunks(write_size).for_each(|part| _ = client.send(part));
        client.reply();
        prop_assert_eq!(only_request(&run).body.0, pieces.concat());
    }
}
