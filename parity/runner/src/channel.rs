//! The half protocol's messages, over the pipes of one process.

use super::process::{Output, Process};
use super::proxying::Proxying;
use super::{HalfSpec, Language, Launch};
use sdk_parity_core::fixture::Env;
use sdk_parity_core::half::protocol::{self, FromHalf, Hello, MARK, Urls};
use sdk_parity_core::limits::{PROTOCOL_LINE_BYTES, mebibytes};
use sdk_parity_core::observation::{Crash, CrashKind};
use sdk_parity_core::text::shorten_between_words;
use std::time::{Duration, Instant};

const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const TICK: Duration = Duration::from_millis(50);
const EXIT: Duration = Duration::from_millis(500);

pub struct Channel {
    pub process: Process,
    /// After the process, which must end first.
    pub proxying: Option<Proxying>,
    /// The half marks its messages, so anything else on its stdout is its own business.
    marked: bool,
}

/// Why no message came.
pub enum NoMessage {
    Deadline,
    /// The caller stopped waiting.
    Abandoned,
    Ended,
    Garbled(String),
}

impl Channel {
    /// Starts the half, and waits for its first message.
    pub fn open(spec: &HalfSpec, env: &Env) -> Result<(Channel, Hello), Crash> {
        let failed = |why: &str, stack| Crash {
            kind: CrashKind::Other,
            message: format!("the half could not start: {why}"),
            stack,
        };
        let with_details = |why: String| match why.split_once('\n') {
            Some((why, details)) => failed(why, Some(details.to_owned())),
            None => failed(&why, None),
        };
        let mut command = spec.command(env).map_err(with_details)?;
        let proxying = (spec.urls == Some(Urls::Proxy)).then(|| Proxying::set_up(&mut command)).transpose();
        let proxying =
            proxying.map_err(|error| failed(&format!("cannot set up its proxy: {error}"), None))?;
        let process = Process::spawn(command).map_err(|why| failed(&why, None))?;
        let mut channel = Channel { process, proxying, marked: !matches!(spec.launch, Launch::Command(_)) };
        let why = match channel.receive(Duration::from_millis(spec.start_timeout_ms), || false) {
            Ok(FromHalf::Hello(hello)) => match incompatibility(&hello) {
                None => return Ok((channel, *hello)),
                Some(why) => why,
            },
            Ok(_) => "its first message is not `hello`".to_owned(),
            Err(NoMessage::Deadline) => {
                format!("it sent no `hello` within {} ms (`start_timeout_ms`)", spec.start_timeout_ms)
            }
            Err(cause) => channel.describe(cause),
        };
        let mut log = channel.process.stop_and_read_log();
        if spec.launch.language() == Some(Language::Ruby) && log.contains("such file -- sdk_parity") {
            log.push_str("\nhelp: run `gem install sdk-parity`, or with a Gemfile, `bundle exec parity`");
        }
        if spec.launch.language() == Some(Language::Python) && log.contains("No module named 'sdk_parity'") {
            log.push_str(
                "\nhelp: run `pip install sdk-parity` for the `python3` on PATH, or activate its environment",
            );
        }
        Err(failed(&why, Some(log)))
    }

    pub fn send(&self, message: &impl serde::Serialize) {
        let mut line = serde_json::to_vec(message).expect("messages have string keys only");
        line.push(b'\n');
        self.process.send(line);
    }

    pub fn receive(
        &mut self,
        limit: Duration,
        mut should_abandon: impl FnMut() -> bool,
    ) -> Result<FromHalf, NoMessage> {
        let (mut deadline, mut paused_at) = (Instant::now() + limit, None);
        loop {
            match self.process.listen(TICK.min(limit)) {
                Output::Line(ref line) if let Some((printed, is_paused)) = pause(line) => {
                    self.process.log(printed);
                    deadline += paused_at.map_or(Duration::ZERO, |at: Instant| at.elapsed());
                    paused_at = is_paused.then(Instant::now);
                }
                Output::Line(line) => {
                    if let Some(message) = self.decode(&line) {
                        return message.map_err(NoMessage::Garbled);
                    }
                }
                Output::Nothing if should_abandon() => return Err(NoMessage::Abandoned),
                Output::Nothing => {}
                Output::Ended => return Err(NoMessage::Ended),
            }
            if Instant::now() >= deadline + paused_at.map_or(Duration::ZERO, |_| LONGEST_PAUSE) {
                return Err(NoMessage::Deadline);
            }
        }
    }

    /// What the half did, as the rest of a sentence that starts with its name.
    pub fn describe(&self, cause: NoMessage) -> String {
        match cause {
            NoMessage::Garbled(why) => why,
            NoMessage::Ended => match self.process.exit_status(EXIT) {
                Some(status) => format!("its process ended ({status})"),
                None => "it closed its stdout".to_owned(),
            },
            NoMessage::Deadline | NoMessage::Abandoned => "it did not answer".to_owned(),
        }
    }

    /// None for a line that is no message, and need not be one.
    fn decode(&mut self, line: &[u8]) -> Option<Result<FromHalf, String>> {
        if line.len() >= PROTOCOL_LINE_BYTES {
            return Some(Err(format!(
                "it wrote a line longer than the limit of {}",
                mebibytes(PROTOCOL_LINE_BYTES)
            )));
        }
        let mark = line.iter().rposition(|byte| *byte == MARK).filter(|at| starts_message(&line[at + 1..]));
        self.marked |= mark.is_some();
        let (printed, message) = match mark {
            Some(at) => (&line[..at], &line[at + 1..]),
            None if self.marked => (line, &[][..]),
            None => (&[][..], line),
        };
        self.process.log(printed);
        (!message.trim_ascii().is_empty()).then(|| {
            serde_json::from_slice(message).map_err(|error| {
                let start = String::from_utf8_lossy(&message[..message.len().min(800)]);
                format!(
                    "it wrote `{}` on stdout, which is no message ({error}); other output belongs on stderr",
                    shorten_between_words(start.trim(), 200)
                )
            })
        })
    }
}

/// A binding says when it starts and ends work of its own, such as reading types, which no limit counts.
/// Gives what was printed before that, and whether it starts.
fn pause(line: &[u8]) -> Option<(&[u8], bool)> {
    [(&br#"{"paused":true}"#[..], true), (br#"{"paused":false}"#, false)].into_iter().find_map(
        |(message, is_paused)| {
            Some((line.trim_ascii_end().strip_suffix(message)?.strip_suffix(&[MARK])?, is_paused))
        },
    )
}

fn starts_message(text: &[u8]) -> bool {
    let key = text.strip_prefix(b"{").map(<[u8]>::trim_ascii_start).unwrap_or_default();
    ["\"hello\"", "\"done\"", "\"bye\"", "\"event\"", "\"ask\""]
        .iter()
        .any(|name| key.starts_with(name.as_bytes()))
}

fn incompatibility(hello: &Hello) -> Option<String> {
    let own = sdk_parity_core::VERSION;
    match hello.package.as_ref().or(hello.takes_commands.as_ref()) {
        Some(theirs) if theirs != own => Some(format!(
            "its sdk-parity package is version {theirs} and this command is {own}; install one version of both"
        )),
        _ if hello.protocol != protocol::VERSION => Some(format!(
            "it speaks version {} of the half protocol, and this command speaks {}",
            hello.protocol,
            protocol::VERSION
        )),
        _ => None,
    }
}
