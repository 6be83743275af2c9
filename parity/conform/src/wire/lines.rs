//! Lines: on a process's pipes, and on a socket.

use super::address::is_timeout;
use super::{Frame, Heard, Socket};
use parking_lot::Mutex;
use sdk_parity_core::limits::{BODY_BYTES, mebibytes};
use sdk_parity_runner::child::poll;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Instant;

/// What keeping a line costs beyond its bytes, so that a flood of empty ones reaches the limit too.
pub(super) const LINE_OVERHEAD: usize = 64;

/// The longest line, which is also the longest WebSocket frame that the library takes.
const LINE_BYTES: usize = 16 << 20;

/// Every line that some pipes have given. Each pipe has a thread, so that the process never blocks.
#[derive(Clone, Default)]
pub struct Lines(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    lines: Vec<Vec<u8>>,
    bytes: usize,
    open_pipes: usize,
}

impl Lines {
    pub fn follow(&self, pipe: impl Read + Send + 'static) {
        self.follow_into(pipe, None);
    }

    /// Each line also goes into `other`.
    pub fn follow_into(&self, pipe: impl Read + Send + 'static, other: Option<&Lines>) {
        let all: Vec<_> = other.into_iter().chain([self]).map(|lines| lines.0.clone()).collect();
        all.iter().for_each(|kept| kept.lock().open_pipes += 1);
        let mut pipe = BufReader::new(pipe);
        std::thread::spawn(move || {
            while all.iter().all(|kept| kept.lock().bytes <= BODY_BYTES) {
                let mut line = Vec::new();
                let Ok(1..) = pipe.by_ref().take(LINE_BYTES as u64).read_until(b'\n', &mut line) else {
                    break;
                };
                for mut kept in all.iter().map(|kept| kept.lock()) {
                    if line.len() == LINE_BYTES {
                        kept.bytes += BODY_BYTES + 1;
                    } else {
                        kept.bytes += line.len() + LINE_OVERHEAD;
                        kept.lines.push(line.clone());
                    }
                }
            }
            all.iter().for_each(|kept| kept.lock().open_pipes -= 1);
            _ = io::copy(&mut pipe, &mut io::sink());
        });
    }

    /// With its line ending.
    pub fn get(&self, index: usize) -> Option<Vec<u8>> {
        self.0.lock().lines.get(index).cloned()
    }

    pub fn count(&self) -> usize {
        self.0.lock().lines.len()
    }

    /// Whether no further line can come.
    pub fn has_ended(&self) -> bool {
        self.0.lock().open_pipes == 0
    }

    /// Why some lines were not kept, if that is so.
    pub fn overflow(&self) -> Option<String> {
        (self.0.lock().bytes > BODY_BYTES).then(too_much)
    }

    pub fn all_bytes(&self) -> Vec<u8> {
        self.0.lock().lines.concat()
    }
}

pub(super) fn too_much() -> String {
    let (all, line) = (mebibytes(BODY_BYTES), mebibytes(LINE_BYTES));
    format!("the target wrote more than the limit of {all}, or of {line} in one line")
}

/// A process's stdin and stdout.
pub struct Stdio {
    stdin: Option<Sender<Vec<u8>>>,
    stdout: Lines,
    taken: usize,
}

impl Stdio {
    /// The first `taken` lines of stdout are no frames.
    pub fn new(mut stdin: impl Write + Send + 'static, stdout: Lines, taken: usize) -> Stdio {
        let (sender, outgoing) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || outgoing.iter().try_for_each(|line| stdin.write_all(&line)));
        Stdio { stdin: Some(sender), stdout, taken }
    }

    pub(super) fn close_stdin(&mut self) {
        self.stdin = None;
    }

    pub(super) fn send(&self, frame: &Frame) -> Result<(), String> {
        let sent = self.stdin.as_ref().and_then(|stdin| stdin.send(encode(frame)).ok());
        sent.ok_or_else(|| "stdin is closed".to_owned())
    }

    pub(super) fn next(&mut self, deadline: Instant) -> Heard {
        let heard = poll(deadline.saturating_duration_since(Instant::now()), || {
            // Asked first, or a last line could slip in between the two questions.
            let has_ended = self.stdout.has_ended();
            let line = self.stdout.get(self.taken).map(|line| Heard::Frame(Frame::line(&line)));
            self.taken += usize::from(line.is_some());
            line.or_else(|| has_ended.then(|| self.stdout.overflow().map_or(Heard::ended(), Heard::Broken)))
        });
        heard.unwrap_or(Heard::Nothing)
    }
}

pub struct LineSocket {
    socket: BufReader<Socket>,
    line: Vec<u8>,
}

impl LineSocket {
    pub fn new(socket: Socket) -> LineSocket {
        LineSocket { socket: BufReader::new(socket), line: Vec::new() }
    }

    pub(super) fn send(&mut self, frame: &Frame, deadline: Instant) -> Result<(), String> {
        self.socket.get_mut().deadline = deadline;
        self.socket.get_mut().write_all(&encode(frame)).map_err(|error| error.to_string())
    }

    pub(super) fn next(&mut self, deadline: Instant) -> Heard {
        self.socket.get_mut().deadline = deadline;
        let room = LINE_BYTES - self.line.len();
        match self.socket.by_ref().take(room as u64).read_until(b'\n', &mut self.line) {
            Err(error) if is_timeout(&error) => Heard::Nothing,
            _ if self.line.is_empty() => Heard::ended(),
            _ if self.line.len() == LINE_BYTES => Heard::Broken(too_much()),
            _ => Heard::Frame(Frame::line(&std::mem::take(&mut self.line))),
        }
    }
}

fn encode(frame: &Frame) -> Vec<u8> {
    match frame {
        Frame::Binary(bytes) => bytes.0.clone(),
        text => format!("{}\n", text.text()).into_bytes(),
    }
}
