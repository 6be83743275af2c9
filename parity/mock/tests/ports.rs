//! Many runs in a row must not use up the machine's ports. This has a process to itself, since the
//! ports are shared by all runs.

use sdk_parity_core::half::script::Script;
use sdk_parity_core::json::Json;
use sdk_parity_mock::{Addressing, Route, Run, take_late};
use std::collections::HashSet;
use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

/// Starts a run with no script, and gives the port at which its client is to connect.
fn start(id: u64, addressing: Addressing) -> (Arc<Run>, u16) {
    let mut config = Json::object([("base_url", "http://api.test".into())]);
    let run = Run::start(id, Script::default(), &mut config, &mut Default::default(), addressing).unwrap();
    let url = config.get("base_url").and_then(Json::as_str).unwrap();
    let rewritten = url.strip_prefix("http://127.0.0.1:").map(|port| port.parse().unwrap());
    let port = rewritten.unwrap_or_else(|| route(&run));
    (run, port)
}

fn route(run: &Arc<Run>) -> u16 {
    let Route::Port(port) = run.route("api.test", 80).unwrap() else { panic!("the host is in config") };
    port
}

fn get(port: u16) -> TcpStream {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    stream.write_all(b"GET /a HTTP/1.1\r\n\r\n").unwrap();
    assert_ne!(stream.read(&mut [0; 4096]).unwrap(), 0);
    stream
}

#[test]
fn ports_are_used_again_or_freed_and_each_request_stays_with_its_run() {
    let steered = Addressing::Steered { paced: false };
    let (first, _) = start(0, steered);
    first.finish();
    let mut ports = HashSet::new();
    for id in 1..=1000 {
        let (run, port) = start(id, steered);
        ports.insert(port);
        get(port);
        assert_eq!(run.finish().requests.len(), 1);
    }
    assert!(ports.len() < 200, "{} ports", ports.len());
    get(route(&first));
    assert_eq!(Vec::from_iter(take_late(|_| true).iter().map(|late| late.id)), [0]);

    let (run, port) = start(1001, Addressing::Rewritten);
    let mut kept = get(port);
    run.finish();
    for id in 1002..1200 {
        let (run, own) = start(id, Addressing::Rewritten);
        assert!(own != port || id > 1096, "a kept URL reaches another run");
        run.finish();
    }
    // An orderly close would hold the port for a minute.
    assert_eq!(kept.read(&mut [0]).map_err(|error| error.kind()), Err(ErrorKind::ConnectionReset));
}
