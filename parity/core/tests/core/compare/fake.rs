//! Halves `a` and `b` that run in memory. Each does what its text says.

use sdk_parity_core::bytes::{Bytes, fingerprint, to_base64};
use sdk_parity_core::compare::halves::{Batch, Call, Half, Halves, Observed};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::Profile;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Late, Observation, Outcome, Request, Traffic};
use sdk_parity_core::source::Source;

/// A text is `return JSON`, `throw MESSAGE`, `throw MESSAGE after ITEMS`, or requests parted by ` THEN `. A
/// request is `METHOD target`, header lines, a blank line and the body. `'` stands for `"`.
pub struct Pair {
    pub halves: [Half; 2],
    texts: [String; 2],
    /// Seconds since the first run.
    pub time: u64,
    /// Adds to a side's observation what a text cannot say.
    pub adjust: fn(usize, &mut Observation),
    /// Whether each restart was to wait.
    pub waits: Vec<bool>,
    /// What `b` does late.
    pub late: Option<Late>,
}

/// A file with one operation, from its further keys.
pub fn fixtures(keys: &str) -> Fixtures {
    let config = "'config': {'base_url': 'http://api.test/', 'api_key': 'from-config'}";
    let text = format!("{{'version': 2, {config}, 'operations': [{{'name': 'op', {keys}}}]}}");
    Fixtures::load(Source::new("fixtures.json", text.replace('\'', "\""))).unwrap()
}

impl Pair {
    pub fn of(a: &str, b: &str) -> Pair {
        let half = |name: &str| {
            let handlers = ["op".into()].into();
            Half {
                label: name.into(),
                profile: Profile { name: name.into(), handlers, guarded: true, ..Profile::default() },
            }
        };
        Pair {
            halves: ["a", "b"].map(half),
            texts: [a, b].map(|text| text.replace('\'', "\"")),
            time: 0,
            adjust: |_, _| {},
            waits: Vec::new(),
            late: None,
        }
    }

    fn run(&self, call: &Call, side: usize) -> Observation {
        let now = call.operation.setting.clock.map_or(1_767_000_001 + self.time, |clock| clock / 1000);
        let random = |salt: u8| fingerprint(&[salt, self.time as u8, side as u8, 1, 2, 3, 4, 5]);
        let hex = format!("{:016x}{:016x}", random(0), random(1));
        let uuid = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-");
        let signed = |key: &str| format!("{0:016x}{0:016x}", fingerprint(format!("{now}{key}").as_bytes()));
        let marks = [
            ("<hex>", hex.clone()),
            ("<uuid>", uuid),
            ("<base64>", to_base64(&[0, 1, 2, 3].map(|salt| random(salt).to_le_bytes()).concat())),
            ("<now>", now.to_string()),
            ("<iso>", format!("2030-01-01T00:{:02}:{:02}Z", now / 60 % 60, now % 60)),
            ("<signed>", signed("right")),
            ("<missigned>", signed("wrong")),
        ];
        let text =
            marks.iter().fold(self.texts[side].clone(), |text, (mark, value)| text.replace(mark, value));
        let json = |text| Json::parse(text).unwrap();
        if let Some(result) = text.strip_prefix("return ") {
            return Observation::without_traffic(Outcome::Result(json(result)));
        }
        if let Some(rest) = text.strip_prefix("throw ") {
            let (message, items) =
                rest.split_once(" after ").map_or((rest, None), |(own, items)| (own, Some(json(items))));
            let error = Json::object([("message", message.into())]);
            return Observation::without_traffic(Outcome::Error { error, items, stack: None });
        }
        let exchange = |index| Some(index).filter(|index| *index < call.operation.exchanges.len());
        let requests = text
            .split(" THEN ")
            .enumerate()
            .map(|(index, own)| Request { exchange: exchange(index), ..request(own) });
        Observation {
            traffic: Traffic { requests: requests.collect(), ..Traffic::default() },
            outcome: Outcome::Result(Json::Null),
        }
    }
}

/// It gets the right `host` unless it has one, and `ÿ` in its body is the byte 255.
fn request(text: &str) -> Request {
    let (head, body) = text.split_once("\n\n").unwrap_or((text, ""));
    let mut lines = head.lines();
    let (method, target) = lines.next().unwrap().split_once(' ').unwrap();
    let host = (!head.contains("\nhost: ")).then_some(("host", "api.test"));
    let headers = lines.map(|line| line.split_once(": ").unwrap()).chain(host);
    Request {
        method: method.into(),
        origin: "http://api.test".into(),
        target: target.into(),
        headers: headers.map(|(name, value)| (name.into(), value.into())).collect(),
        body: Bytes(body.chars().map(|character| character as u8).collect()),
        ..Request::default()
    }
}

impl Halves for Pair {
    fn halves(&self) -> &[Half] {
        &self.halves
    }

    fn observe(&mut self, calls: &[Call], _: Batch) -> Vec<Observed> {
        self.time += 1;
        let run = |call, side: usize| {
            let mut observation = self.run(call, side);
            (self.adjust)(side, &mut observation);
            (side, observation)
        };
        calls.iter().map(|call| call.sides.iter().map(|side| run(call, *side)).collect()).collect()
    }

    fn restart(&mut self, waits: bool) -> Vec<(usize, String, Late)> {
        self.waits.push(waits);
        Vec::from_iter(self.late.take().map(|late| (1, "op".to_owned(), late)))
    }
}
