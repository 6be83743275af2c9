//! Halves `a` and `b`, each a function.

use sdk_parity_core::compare::finding::{Finding, Findings};
use sdk_parity_core::compare::halves::{Batch, Call, Half, Halves, Observed};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::Profile;
use sdk_parity_core::half::script::{Payload, Player, Script};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Late, Observation, Outcome, Request, Traffic};
use sdk_parity_core::source::Source;
use sdk_parity_probe::{Options, Probed};

/// One call of an SDK. It gives its result, or none if it throws.
pub type Sdk = fn(&mut Client) -> Option<Json>;

pub struct Client<'a> {
    pub is_b: bool,
    pub input: &'a Json,
    pub environment: &'a [(&'static str, &'static str)],
    /// How many calls both halves have made before this one.
    pub calls: usize,
    pub headers: Vec<(String, String)>,
    player: Player,
    requests: Vec<Request>,
}

impl Client<'_> {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.input.get(key)?.as_str()
    }

    /// Gives the reply's status and body.
    pub fn get(&mut self, target: &str) -> (u16, String) {
        let mut request = Request {
            method: "GET".into(),
            origin: "http://api.test".into(),
            target: target.into(),
            headers: [&self.headers[..], &[("host".into(), "api.test".into())]].concat(),
            ..Request::default()
        };
        let answer = self.player.answer(&mut request);
        self.requests.push(request);
        let bytes = match answer.payload {
            Payload::Whole(bytes) => bytes,
            Payload::Chunks(chunks) => chunks.into_iter().flat_map(|chunk| chunk.bytes.0).collect(),
        };
        (answer.status.unwrap_or(200), String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn send(&mut self, target: &str) -> Option<Json> {
        self.get(target);
        Some(Json::Null)
    }
}

/// Percent-encodes all but letters, digits and the bytes in `kept`.
pub fn escaped(text: &str, kept: &str) -> String {
    let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.as_bytes().contains(&byte);
    text.bytes()
        .map(|byte| if is_kept(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}

struct Pair {
    halves: [Half; 2],
    sdk: Sdk,
    calls: usize,
}

impl Pair {
    fn of(sdk: Sdk) -> Pair {
        let half = |name: &str| Half {
            label: name.into(),
            profile: Profile { name: name.into(), handlers: ["op".into()].into(), ..Profile::default() },
        };
        Pair { halves: ["a", "b"].map(half), sdk, calls: 0 }
    }

    fn run(&mut self, call: &Call, side: usize, batch: Batch) -> Observation {
        let mut client = Client {
            is_b: side == 1,
            input: &call.operation.input,
            environment: batch.environment,
            calls: self.calls,
            headers: Vec::new(),
            player: Player::new(Script::of(&call.operation, &self.halves[side].label)),
            requests: Vec::new(),
        };
        self.calls += 1;
        let thrown = Outcome::Error { error: "thrown".into(), items: None, stack: None };
        let outcome = (self.sdk)(&mut client).map_or(thrown, Outcome::Result);
        Observation { traffic: Traffic { requests: client.requests, ..Traffic::default() }, outcome }
    }
}

impl Halves for Pair {
    fn halves(&self) -> &[Half] {
        &self.halves
    }

    fn observe(&mut self, calls: &[Call], batch: Batch) -> Vec<Observed> {
        let run = |call: &Call| call.sides.iter().map(|side| (*side, self.run(call, *side, batch))).collect();
        calls.iter().map(run).collect()
    }

    fn restart(&mut self, _waits: bool) -> Vec<(usize, String, Late)> {
        Vec::new()
    }
}

pub fn load(text: &str) -> Fixtures {
    Fixtures::load(Source::new("fixtures.json", text.to_owned())).unwrap_or_else(|error| panic!("{error}"))
}

/// A file with the one operation `op`, from its further keys, in which `'` stands for `"`.
pub fn seed(keys: &str) -> Fixtures {
    let config = "'config': {'base_url': 'http://api.test'}";
    load(&format!("{{'version': 2, {config}, 'operations': [{{'name': 'op', {keys}}}]}}").replace('\'', "\""))
}

pub fn probe(fixtures: &Fixtures, sdk: Sdk) -> Probed {
    let options = Options { budget: "400".parse().unwrap(), ..Options::default() };
    sdk_parity_probe::probe(fixtures, &[0], &mut Pair::of(sdk), options).unwrap()
}

pub fn diff(fixtures: &Fixtures, index: usize, sdk: Sdk) -> Findings {
    sdk_parity_core::compare::diff::diff(fixtures, &[index], &mut Pair::of(sdk))
}

pub fn shown(findings: &[Finding]) -> Vec<String> {
    findings
        .iter()
        .map(|each| format!("{} at {}", each.change.as_deref().unwrap_or("seed"), each.path))
        .collect()
}
