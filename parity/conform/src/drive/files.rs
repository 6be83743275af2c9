//! The steps that look at files: one that a running target keeps, and one that its generator writes.

use super::play::{Play, Turn};
use super::target::Failed;
use crate::canonical;
use crate::contract::{Action, Step};
use crate::wire::Frame;
use sdk_parity_core::json::Json;
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::limits::{BODY_BYTES, mebibytes};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_runner::child::poll;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// A file as one look found it.
struct Look {
    mode: Json,
    /// Null for what is no plain file, such as a folder or a socket.
    content: Json,
}

impl Play<'_> {
    pub(super) fn file(&mut self, turn: &Turn, name: &Path, mode: Option<u32>, content: Option<&Pattern>) {
        let path = self.server().workspace.scratch.path().join(name);
        let mode = mode.map(|mode| Pattern::Scalar(octal(mode)));
        let wanted = content.unwrap_or(&Pattern::Any);
        let is_read = content.is_some() || self.schema_of(turn.step).is_some();
        let mut last = None;
        // It may be on its way. The first mode that is seen counts, since others could have seen it too.
        poll(turn.limit, || {
            let now = look(&path, is_read.then_some(wanted.for_half(&self.target.name)));
            let first_mode = last.take().map(|earlier: Look| earlier.mode);
            last = now.map(|now| Look { mode: first_mode.unwrap_or(now.mode), ..now });
            let mut comparison = Comparison::new(&self.target.name, self.values.variables());
            comparison.accepts(wanted, last.as_ref().map(|look| &look.content)).then_some(())
        });
        let at = turn.at("content");
        self.record.see(&turn.at("file"), last.is_some().into());
        let Some(look) = last else {
            if !Comparison::new(&self.target.name, self.values.variables()).accepts(wanted, None) {
                let message = format!("there is no {} in the scratch folder", name.display());
                self.record.report(Mismatch::new(Code::File, turn.at("file"), message));
            }
            return;
        };
        if let Some(mode) = &mode {
            self.judge(Code::File, &turn.at("mode"), mode, Some(look.mode));
        }
        self.validate(turn, &at, &look.content);
        self.judge(Code::File, &at, wanted, Some(look.content));
    }

    pub(super) fn generate(&mut self, turn: &Turn, content: Option<&Pattern>) {
        let both = self.generate_once(turn).and_then(|first| {
            await_next_second();
            Ok((first, self.generate_once(turn)?))
        });
        let (first, second) = match both {
            Ok(both) => both,
            Err(failed) => return self.record.fail(&turn.written.path, "the generator failed", failed),
        };
        let mut report = |part: &str, message: String| {
            self.record.report(Mismatch::new(Code::Generated, turn.at(part), message));
        };
        let (text, again) = (String::from_utf8_lossy(&first), String::from_utf8_lossy(&second));
        if let Some((line, one, other)) = canonical::first_difference(&text, &again) {
            report("repeatable", format!("line {line} is {one:?} in one run, and {other:?} in the next"));
        }
        let value = match sdk_parity_core::observation::body::json::read(&first) {
            Ok(value) => value,
            Err(why) => return report("content", why),
        };
        canonical::faults(&text, &value).into_iter().for_each(|fault| report("canonical", fault));
        let at = turn.at("content");
        self.validate(turn, &at, &value);
        self.judge(Code::Generated, &at, content.unwrap_or(&Pattern::Any), Some(value));
        self.record.generated.push((
            turn.at("shared"),
            self.record.line.unwrap_or_default(),
            text.into_owned(),
        ));
    }

    /// Runs the generator in a scratch folder of its own, so that a path in its output shows.
    fn generate_once(&self, turn: &Turn) -> Result<Vec<u8>, Failed> {
        let mut values = self.values.clone();
        let workspace = self.target.workspace(self.fixture, &mut values)?;
        let step = Step::read(&turn.written.json, &values).map_err(|problem| problem.message)?;
        let Action::Generate { generate, .. } = step.action else {
            unreachable!("the same step, read again")
        };
        let limit = step.timeout_ms.map_or(workspace.start.timeout, Duration::from_millis);
        let printed = self.target.complete(&workspace, &generate.args, limit)?;
        let Some(file) = generate.file else { return Ok(printed) };
        Ok(read(&workspace.scratch.path().join(&file)).map_err(|why| format!("{}: {why}", file.display()))?)
    }
}

/// A time stamp in whole seconds would be the same in two quick runs.
pub fn await_next_second() {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    std::thread::sleep(Duration::from_millis(1010 - u64::from(now.subsec_millis())));
}

fn read(path: &Path) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path).map_err(|error| error.to_string())? {
        found if !found.is_file() => Err("it is no plain file".to_owned()),
        found if found.len() > BODY_BYTES as u64 => {
            Err(format!("it is larger than the limit of {}", mebibytes(BODY_BYTES)))
        }
        _ => std::fs::read(path).map_err(|error| error.to_string()),
    }
}

fn look(path: &Path, read_for: Option<&Pattern>) -> Option<Look> {
    let metadata = std::fs::metadata(path).ok()?;
    let content = read_for.and_then(|pattern| Some(Frame::whole(&read(path).ok()?).value_for(pattern)));
    Some(Look { mode: mode_of(&metadata), content: content.unwrap_or_default() })
}

#[cfg(unix)]
fn mode_of(metadata: &std::fs::Metadata) -> Json {
    octal(std::os::unix::fs::MetadataExt::mode(metadata) & 0o7777)
}

#[cfg(not(unix))]
fn mode_of(_: &std::fs::Metadata) -> Json {
    Json::Null
}

fn octal(mode: u32) -> Json {
    format!("{mode:03o}").into()
}
