//! wiremock as the transport of one operation: a server for each origin, all playing one script.

use crate::half::RUNTIME;
use parking_lot::Mutex;
use sdk_parity_core::bytes::{Bytes, latin1};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Request, Traffic};
use sdk_parity_core::protocol::Done;
use sdk_parity_core::rewrite::Rewrite;
use sdk_parity_core::script::{Payload, Player, Response, Script};
use sdk_parity_core::url::Origin;
use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};
use wiremock::{Mock, MockServer, ResponseTemplate, matchers};

/// What wiremock cannot do, as capabilities with their reasons.
pub(crate) const UNSUPPORTED: [(&str, &str); 3] = [
    ("faults", "wiremock cannot refuse, reset or cut a connection"),
    ("streaming", "wiremock cannot send chunks on a schedule"),
    ("raw_target", "wiremock normalises the request target"),
];

/// Late requests of one operation that are reported.
const LATE_REQUESTS: usize = 10;

pub(crate) struct Transport {
    record: Arc<Mutex<Record>>,
    _servers: Vec<MockServer>,
}

struct Record {
    /// None once the handler has returned.
    player: Option<Player>,
    rewrite: Rewrite,
    started: Instant,
    requests: Vec<Request>,
    late: Vec<String>,
}

impl Transport {
    /// Starts the servers, and points `config` at them.
    pub fn start(script: Script, config: &mut Json) -> Transport {
        let record = Arc::new(Mutex::new(Record {
            player: Some(Player::new(script)),
            rewrite: Rewrite::default(),
            started: Instant::now(),
            requests: Vec::new(),
            late: Vec::new(),
        }));
        let mut servers = Vec::new();
        let Ok(rewrite) = Rewrite::new(config, |origin| {
            let server = RUNTIME.block_on(listen(origin.clone(), record.clone()));
            let port = server.address().port();
            servers.push(server);
            Ok::<_, Infallible>(port)
        });
        record.lock().rewrite = rewrite;
        Transport { record, _servers: servers }
    }

    pub fn is_runaway(&self) -> bool {
        self.record.lock().player.as_ref().is_some_and(Player::is_runaway)
    }

    /// Ends the operation, and maps rewritten URLs in its answer back. What comes now is late.
    pub fn finish(&self, done: &mut Done) -> Traffic {
        let mut record = self.record.lock();
        record.player = None;
        record.rewrite.restore_answer(done);
        let mut requests = std::mem::take(&mut record.requests);
        requests.sort_by_key(|request| request.exchange.unwrap_or(usize::MAX));
        Traffic { requests, ..Traffic::default() }
    }

    /// Stops the servers, and gives the method and URL of each late request.
    pub fn close(self) -> Vec<String> {
        std::mem::take(&mut self.record.lock().late)
    }
}

async fn listen(origin: Origin, record: Arc<Mutex<Record>>) -> MockServer {
    // Not `MockServer::start`: its pool would hand one server, and its connections, to two operations.
    let server = MockServer::builder().disable_request_recording().start().await;
    let respond =
        move |request: &wiremock::Request| template(record.lock().answer(observed(&origin, request)));
    server.register(Mock::given(matchers::any()).respond_with(respond)).await;
    server
}

impl Record {
    fn answer(&mut self, mut request: Request) -> Response {
        self.rewrite.restore_request(&mut request);
        let Some(player) = &mut self.player else {
            if self.late.len() < LATE_REQUESTS {
                self.late.push(request.line());
            }
            return Response::refusal("the handler has already returned");
        };
        let mut response = player.answer(&mut request);
        request.at_us = self.started.elapsed().as_micros() as u64;
        let replied_us = self.requests.iter().filter_map(|earlier| earlier.replied_us).max().unwrap_or(0);
        request.waited_us = Some(request.at_us.saturating_sub(replied_us));
        request.replied_us = Some(request.at_us + response.delay_ms * 1000);
        self.requests.push(request);
        self.rewrite.point_at_loopback(&mut response);
        response
    }
}

fn observed(origin: &Origin, request: &wiremock::Request) -> Request {
    let query = request.url.query().map(|query| format!("?{query}")).unwrap_or_default();
    let headers = request.headers.iter().map(|(name, value)| (name.to_string(), latin1(value.as_bytes())));
    Request {
        method: request.method.to_string(),
        origin: origin.to_string(),
        target: format!("{}{query}", request.url.path()),
        headers: headers.collect(),
        body: Bytes(request.body.clone()),
        ..Request::default()
    }
}

fn template(response: Response) -> ResponseTemplate {
    let body = match response.payload {
        Payload::Whole(body) => body,
        Payload::Chunks(chunks) => chunks.into_iter().flat_map(|chunk| chunk.bytes.0).collect(),
    };
    let bare = ResponseTemplate::new(response.status.unwrap_or(200)).set_body_bytes(body);
    let bare =
        if response.delay_ms > 0 { bare.set_delay(Duration::from_millis(response.delay_ms)) } else { bare };
    response.headers.iter().fold(bare, |template, (name, value)| {
        template.append_header(name.as_str(), value.chars().map(|each| each as u8).collect::<Vec<u8>>())
    })
}
