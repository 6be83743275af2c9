//! The keys of every object in a conform file, for the loader and the JSON Schema alike.

use sdk_parity_core::fixture::shapes::Kind::{
    self, Anything, Either, Expected, Flag, List, Object, Of, Table, Text, Whole, Word,
};
use sdk_parity_core::fixture::shapes::{KNOWN, Shape, field};
use sdk_parity_core::limits::{BODY_BYTES, WAIT_MS};

const TIME_LIMIT: Kind = Whole(1, WAIT_MS);
const SENT_TEXT: Kind = Either(&[Text, Of("matcher")]);
const HEADERS: Kind = Either(&[Text, Table(&Expected), List(&Either(&[Text, Table(&Expected)]))]);
const SCHEMA_NAME: Kind = Either(&[Text, Flag]);

pub const SIGNALS: [&str; 7] = ["SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGKILL"];
pub const STOPS: [&str; 6] = ["stdin", "kill", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT"];
pub const STDOUT_USES: [&str; 2] = ["frames", "log"];
pub const FRAMINGS: [&str; 2] = ["websocket", "lines"];

pub static ALL: &[&Shape] =
    &[&FILE, &FIXTURE, &KNOWN, &START, &READY, &STEP, &REQUEST, &RESPONSE, &CONNECT, &GENERATE];

#[rustfmt::skip]
pub static FILE: Shape = Shape { id: "file", title: "a conform file", required: &["version", "fixtures"], fields: &[
    field("version", 1, Whole(1, 1), "The format version."),
    field("fixtures", 1, List(&Of("fixture")), "What every target must do."),
    field("start", 1, Of("start"), "How a target's process is started and stopped."),
    field("groups", 1, Table(&Of("start")), "Processes that several fixtures share, each laid over `start`."),
    field("config", 1, Object, "Values for `$$ref` and `$$template`."),
    field("header_sets", 1, Table(&Table(&Expected)), "Named sets of headers."),
    field("step_sets", 1, Table(&List(&Of("step"))), "Named lists of steps. A step that is a string stands for one."),
    field("schemas", 1, Table(&Either(&[Text, Object])), "Named JSON Schemas: written out, or `FILE`, or `FILE#POINTER`."),
    field("schema", 1, SCHEMA_NAME, "The schema of every frame, body and event's data."),
    field("capabilities", 1, Table(&Text), "The capabilities that `requires` and `announces` name, each with its meaning."),
    field("ignore_frames", 1, List(&Expected), "Filters for frames that are passed over, such as heartbeats."),
    field("ignore_headers", 1, List(&Text), "Response headers that `--diff` does not compare. `*` stands for any text."),
    field("timeout_ms", 1, TIME_LIMIT, "The time limit of each step. Default 10000."),
] };

#[rustfmt::skip]
pub static FIXTURE: Shape = Shape { id: "fixture", title: "a fixture", required: &[], fields: &[
    field("name", 1, Text, "Unique in the file."),
    field("steps", 1, List(&Either(&[Text, Of("step")])), "Steps, and names of step sets, in order."),
    field("start", 1, Of("start"), "Laid over the file's `start`."),
    field("group", 1, Text, "The group whose process it shares. Without one, it has a process of its own."),
    field("config", 1, Object, "Laid over the file's `config`."),
    field("schema", 1, SCHEMA_NAME, "In place of the file's `schema`; `false` for none."),
    field("known", 1, Table(&Either(&[Text, Of("known")])), "Failures that are tolerated and shown, by target, each with its reason."),
    field("cases", 1, Either(&[Table(&Of("fixture")), List(&Of("fixture"))]), "Named rows, each laid over the fixture."),
    field("requires", 1, List(&Text), "Capabilities. A target that lists one as unsupported is excused."),
    field("timeout_ms", 1, TIME_LIMIT, "The time limit of each of its steps."),
] };

#[rustfmt::skip]
pub static START: Shape = Shape { id: "start", title: "`start`", required: &[], fields: &[
    field("args", 1, Either(&[List(&Text), Of("matcher")]), "Added to the target's command. `{scratch}` and `{KEY}` of `config` are filled in."),
    field("env", 1, Table(&SENT_TEXT), "The environment, filled in like `args`."),
    field("files", 1, Object, "Files for the scratch folder: a string as it is, any other value as JSON."),
    field("data", 1, Anything, "Handed to the target as JSON, in the variable PARITY_DATA."),
    field("prepare", 1, Either(&[List(&Text), Of("matcher")]), "Arguments with which the command is run to its end first, in the same scratch folder."),
    field("ready", 1, Either(&[Of("ready"), Of("matcher")]), "The line that says where it listens. Without it, steps start at once, on stdio."),
    field("refused", 1, Flag, "The target must exit without getting ready."),
    field("stdout", 1, Word(&STDOUT_USES), "`frames` (default): a line that no step receives fails. `log`: it counts as stderr."),
    field("stop", 1, Word(&STOPS), "How it is shut down. Default: `SIGTERM` with `ready`, and `stdin` without."),
    field("timeout_ms", 1, TIME_LIMIT, "The time limit for getting ready, for stopping, for `prepare` and for a generator. Default 30000."),
] };

#[rustfmt::skip]
pub static READY: Shape = Shape { id: "ready", title: "`ready`", required: &[], fields: &[
    field("stdout", 1, Expected, "A filter that the first line on stdout must fit."),
    field("stderr", 1, Expected, "A filter that some line on stderr must fit."),
    field("address", 1, Text, "`HOST:PORT`, a URL or `unix:PATH`, with captures filled in. Default: the capture `address`, if there is one."),
] };

#[rustfmt::skip]
pub static STEP: Shape = Shape { id: "step", title: "a step", required: &[], fields: &[
    field("request", 1, Of("request"), "Sends an HTTP request, on a connection of its own."),
    field("response", 1, Of("response"), "The answer to the `request` or `connect` beside it; alone, to a held request."),
    field("connect", 1, Of("connect"), "Opens a WebSocket, or a socket of lines."),
    field("send", 1, Anything, "Sends a frame: a string as it is, any other value as JSON."),
    field("send_base64", 1, Text, "Sends bytes: a binary WebSocket frame, or elsewhere with no line ending."),
    field("receive", 1, Expected, "The next frame, or the next event of a held request."),
    field("silence_ms", 1, TIME_LIMIT, "For this long nothing comes, and the channel stays open."),
    field("drop", 1, Flag, "Cuts a connection with no goodbye, or closes stdin."),
    field("closed", 1, Expected, "The target closes the channel: `true`, or a WebSocket's `code` and `reason`."),
    field("signal", 1, Word(&SIGNALS), "Signals the target's process."),
    field("exit", 1, Expected, "The process ends with this code, or by the signal of this name."),
    field("log", 1, Expected, "A filter that a line on stderr must fit."),
    field("no_log", 1, Expected, "A filter that no line on stderr may fit, from the start of the process to its end."),
    field("file", 1, Text, "A path from the scratch folder, which must exist."),
    field("generate", 1, Of("generate"), "Runs the target's generator twice, and checks what it writes."),
    field("as", 1, Text, "Holds a `request` open under this name, or names a connection."),
    field("on", 1, Text, "The channel. Default: the one opened last, or else `stdio`."),
    field("of", 1, Expected, "Beside `receive` or `silence_ms`: a filter for the frames that count."),
    field("mode", 1, Text, "Beside `file`: its permissions in octal, such as \"600\"."),
    field("content", 1, Expected, "Beside `file` or `generate`: what the file holds. `$$absent` for no file."),
    field("schema", 1, SCHEMA_NAME, "The schema of this answer; `false` for none."),
    field("announces", 1, Either(&[Text, Table(&Text)]), "A JSON Pointer to the capability flags in this answer, or one for each capability."),
    field("timeout_ms", 1, TIME_LIMIT, "The time limit of this step."),
] };

#[rustfmt::skip]
pub static REQUEST: Shape = Shape { id: "request", title: "a request", required: &[], fields: &[
    field("method", 1, SENT_TEXT, "Default: POST with a body, and GET without."),
    field("path", 1, SENT_TEXT, "What follows the address, byte for byte."),
    field("headers", 1, HEADERS, "An object, a set's name, or a list of them merged in order."),
    field("body", 1, Anything, "Sent as `application/json`."),
    field("body_text", 1, SENT_TEXT, "Sent as UTF-8."),
    field("body_base64", 1, Text, "The body's bytes."),
    field("repeat", 1, Whole(1, BODY_BYTES as u64), "The body is sent this many times over, to make a large one."),
] };

#[rustfmt::skip]
pub static RESPONSE: Shape = Shape { id: "response", title: "a response", required: &["status"], fields: &[
    field("status", 1, Expected, "The status code."),
    field("headers", 1, HEADERS, "Headers that it must have, or with `$$absent` must lack. Others are free."),
    field("body", 1, Expected, "The body, as a JSON value."),
    field("body_text", 1, Expected, "The body, as UTF-8 text."),
    field("body_base64", 1, Expected, "The body's bytes."),
    field("events", 1, Expected, "Every server-sent event, each with `event` and `data`, and `id` or `retry` if it has them."),
] };

#[rustfmt::skip]
pub static CONNECT: Shape = Shape { id: "connect", title: "`connect`", required: &[], fields: &[
    field("framing", 1, Word(&FRAMINGS), "Default `websocket`. With `lines`, each line is a frame."),
    field("path", 1, SENT_TEXT, "What follows the address in the WebSocket handshake."),
    field("headers", 1, HEADERS, "Headers of the WebSocket handshake, such as `sec-websocket-protocol`."),
] };

#[rustfmt::skip]
pub static GENERATE: Shape = Shape { id: "generate", title: "`generate`", required: &[], fields: &[
    field("args", 1, List(&Text), "Added to the target's command, in place of `start.args`."),
    field("file", 1, Text, "The JSON file that it writes, from the scratch folder. Default: its stdout."),
] };
