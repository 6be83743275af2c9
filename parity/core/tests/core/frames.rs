//! What a client sent on a WebSocket, against its steps.

use crate::support::{HALF, assert_found, json, operation, play, request};
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::websocket::Conversation;
use sdk_parity_core::observation::{Frame, Observation, Outcome};

const HANDSHAKE: &str = "GET /\nupgrade: websocket\nconnection: upgrade\nsec-websocket-version: 13\n\
    sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==";

#[test]
#[rustfmt::skip]
fn each_frame_pong_and_close_is_judged() {
    let fixtures = operation(
        "'exchanges': [{'wire': {'method': 'GET', 'path': '/'},
            'websocket': [{'expect': 'hi'}, {'ping': 'p'}, {'closed': {'code': 1000, 'reason': ''}}]}], 'expect': {}",
    );
    let extra = Vec::from_iter((1..=10).map(|index| format!("frame /requests/0/frames/{index}")));
    let extra = Vec::from_iter(extra.iter().map(String::as_str));
    let table: [(&[&str], &str, u16, &[&str]); 7] = [
        (&["hi"], "p", 1000, &[]),
        (&["ho"], "p", 1000, &["frame /requests/0/frames/0"]),
        (&[], "p", 1000, &["frame /requests/0/frames/0: missing"]),
        (&["hi", "a"], "p", 1000, &["frame /requests/0/frames/1"]),
        (&["hi"; 20], "p", 1000, &extra),
        (&["hi"], "q", 1000, &["frame /requests/0/pongs: not answered"]),
        (&["hi"], "p", 1006, &["frame /requests/0/closed/code"]),
    ];
    for (frames, pong, code, wanted) in table {
        let seen = Conversation {
            frames: frames.iter().map(|own| Frame::Text((*own).into())).collect(),
            pongs: vec![pong.into()],
            closed: Some(json(&format!("{{'code': {code}, 'reason': ''}}"))),
            broken: None,
        };
        let mut traffic = play(&fixtures, vec![request(HANDSHAKE)]).0;
        traffic.requests[0].websocket = Some(Box::new(seen));
        let observation = Observation { traffic, outcome: Outcome::Result(Json::Null) };
        assert_found(&judge::verdict(&fixtures, 0, HALF, &observation), wanted, &format!("{frames:?}"));
    }
}
