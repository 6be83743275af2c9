"""Each kind of step passes on a sound server, and fails for the right reason on one broken on purpose."""

import copy

from conform.rig import ABSENT, BROKEN, ITEM, STDIO, faulty, write

SAY = {"send": {"id": "a", "say": "hi"}}
SAID = {"receive": {"id": "a", "said": "hi"}}
CONNECT = {"connect": {"headers": {"sec-websocket-protocol": "demo"}}}
TOKEN = {"send": {"ask": "token"}}
CLOSE = [CONNECT, {"send": {"ask": "close"}}, {"closed": {"code": 4000}}]
QUIET = [CONNECT, {"send": {"ask": "nothing"}}, {"silence_ms": 100}]
RECONNECT = [CONNECT, TOKEN, {"receive": {"token": "token-1"}}, {"drop": True}, CONNECT]
HEADERS = {**ITEM, "response": {"status": 200, "headers": {"ETag": "a", "x-debug": ABSENT}}}
STEP, DONE = {"event": "step", "id": "1", "data": {"n": 1}}, {"event": "message", "data": "done"}
EVENTS = {"request": {"path": "/events"}, "response": {"status": 200, "events": [STEP, DONE]}}
STREAM = {"request": {"path": "/events?held"}, "as": "stream", "response": {"status": 200}}
HOLD = [{"request": {"path": "/wait"}, "as": "call"}, {"log": {"event": "waiting"}}]
RELEASE = {"request": {"path": "/release"}, "response": {"status": 200}}
WAITED = {"response": {"status": 200, "body": {"waited": True}}}
DRAIN = [*HOLD, {"signal": "SIGTERM"}, {"log": "draining"}]
STATE = {"file": "state.json", "mode": "600", "content": {"up": True}}
REFUSAL = [{"exit": 78}, {"log": {"event": "config-invalid"}}]
REFUSED = {"env": {"REFUSE": "1"}, "refused": True}
FLAGS = {"request": {"path": "/flags"}, "response": {"status": 200}, "announces": "/flags"}
GENERATE = {"generate": {"args": ["generate", "{scratch}/out.json"], "file": "out.json"}, "schema": "index"}
ON_STDERR = {
    "args": ["quiet"],
    "ready": {"stderr": {"event": "listening", "port": {"$$capture": "port"}}, "address": "localhost:{port}"},
}
LINES = {"args": ["lines", "{scratch}/s.sock"]}
TOP_LEVEL = {
    "ignore_frames": [{"beat": True}],
    "capabilities": {"fast": "It is fast.", "slow": "It is slow."},
    "schemas": {
        "said": {"properties": {"said": {"type": "string"}}},
        "item": {"properties": {"id": {"type": "integer"}}},
        "index": {"properties": {"b": {"type": "string"}}},
    },
}
UNSUPPORTED = 'unsupported = { slow = "never" }'


def case(fault, found, *steps, name=None, **start):
    """`found` has the code and the path of each mismatch."""
    found = [tuple(each.split()) for each in found.split(", ")]
    return {**faulty(fault, *steps, start=start), "name": name or fault}, found


CASES = [
    case("banner", "crash /start", ITEM),
    case("second_line", "frame /unread/stdio", ITEM),
    case("exits_early", "crash /start", ITEM),
    case("exits_early", "crash /start", ITEM, name="exits_early/stderr", **ON_STDERR),
    case("never_ready", "timeout /start", ITEM),
    case("open_address", "escaped_request /start", ITEM),
    case("starts_anyway", "exit /start", *REFUSAL, **REFUSED),
    case("refusal_code", "exit /steps/0/exit", *REFUSAL, **REFUSED),
    case("refusal_line", "log /steps/1/log", *REFUSAL, **REFUSED),
    case("stop_code", "exit /stop", ITEM),
    case("status", "status /steps/0/status", ITEM),
    case("status", "status /steps/0/status", ITEM, name="status/unix", args=["http", "{scratch}/s.sock"]),
    case("header", "header /steps/0/headers/etag", HEADERS),
    case("extra_header", "header /steps/0/headers/x-debug", HEADERS),
    case("body", "body /steps/0/body/id", ITEM),
    case("body", "schema /steps/0/body/id", {**HEADERS, "schema": "item"}, name="body/schema"),
    case("repeated_key", "body /steps/0/body", ITEM),
    case("cut_body", "body /steps/0/body", ITEM),
    case("reset", "status /steps/0/status", ITEM),
    case("not_http", "status /steps/0/status", ITEM),
    case("no_answer", "timeout /steps/0/status", ITEM),
    case("no_stream", "body /steps/0/events", EVENTS),
    case("unfinished_event", "body /steps/0/events/1", EVENTS),
    case(
        "unfinished_event",
        "frame /steps/3/frame",
        *[STREAM, {"receive": STEP}, RELEASE, {"receive": DONE}, {"closed": True}],
        name="unfinished_event/held",
    ),
    case("early_answer", "frame /steps/2/silence", *HOLD, {"silence_ms": 100}, RELEASE, WAITED),
    case("held_answer", "body /steps/3/body/waited", *HOLD, RELEASE, WAITED),
    case("ignores_disconnect", "log /steps/3/log", *HOLD, {"drop": True}, {"log": {"event": "cancelled"}}),
    case("no_drain", "frame /steps/4/silence", *DRAIN, {"silence_ms": 100}, {"drop": True}, {"exit": 0}),
    case("exit_code", "exit /steps/6/exit", *DRAIN, {"signal": "SIGUSR2"}, WAITED, {"exit": 0}),
    case("ignores_stop", "timeout /steps/1/exit", {"signal": "SIGTERM"}, {"exit": 0}),
    case("no_handler", "log /steps/1/log, crash /stop", {"signal": "SIGUSR2"}, {"log": "released"}),
    case("log_line", "log /steps/1/log", {"signal": "SIGTERM"}, {"log": {"event": "draining"}}),
    case("leaks", "log /steps/0/no_log", {"no_log": "sk-made-up"}, env={"API_KEY": "sk-made-up"}),
    case("leaks", "log /steps/0/no_log", {"no_log": {"event": "stopping"}}, name="leaks/object"),
    case("leaks", "log /steps/0/no_log", {"no_log": {"$$regex": "key w.s"}}, name="leaks/regex"),
    case("file_mode", "file /steps/0/mode", STATE),
    case("file_content", "file /steps/0/content/up", STATE),
    case("no_file", "file /steps/0/file", {"file": "{scratch}/lock"}),
    case("stray_file", "file /steps/0/content", {"file": "core", "content": ABSENT}),
    case("upgrade", "status /steps/0/status", CONNECT),
    case(
        "upgrade",
        "status /steps/0/status",
        {"connect": {}, "response": {"status": 400}},
        name="upgrade/refusal",
    ),
    case("accept", "header /steps/0/headers/sec-websocket-accept", CONNECT),
    case("wrong_id", "frame /steps/2/frame/id", CONNECT, SAY, SAID),
    case("binary", "frame /steps/2/frame", CONNECT, TOKEN, {"receive": '{"token":"token-1"}'}),
    case(
        "bytes",
        "frame /steps/2/frame/base64",
        CONNECT,
        {"send_base64": "AAE="},
        {"receive": {"base64": "AAE="}},
    ),
    case("extra_frame", "frame /unread/connection", CONNECT, SAY, SAID),
    case("mute", "timeout /steps/2/frame", CONNECT, SAY, SAID),
    case("dies", "frame /steps/2/frame, crash /stop", CONNECT, SAY, SAID),
    case("chatter", "frame /steps/2/silence", *QUIET),
    case("hangs_up", "frame /steps/2/silence", *QUIET),
    case("stays_open", "timeout /steps/2/closed", *CLOSE),
    case("close_code", "frame /steps/2/closed/code", *CLOSE),
    case("no_close_frame", "frame /steps/2/closed/code", *CLOSE),
    case("one_connection", "status /steps/4/status", *RECONNECT),
    case("forgets", "frame /steps/6/frame/token", *RECONNECT, TOKEN, {"receive": {"token": "token-2"}}),
    case(
        "wrong_id",
        "frame /steps/3/frame/id",
        *[TOKEN, {"receive": {"token": {"$$capture": "token"}}}, {"send": {"id": {"$$ref": "token"}}}],
        {"receive": {"id": {"$$ref": "token"}}},
        name="wrong_id/captured",
        **STDIO,
    ),
    case(
        "wrong_type",
        "schema /steps/1/frame/said",
        SAY,
        {"receive": {"$$any": True}, "schema": "said"},
        **STDIO,
    ),
    case("extra_frame", "frame /unread/stdio", SAY, SAID, name="extra_frame/stdio", **STDIO),
    case(
        "no_line_ending",
        "frame /steps/1/frame",
        {"drop": True},
        {"receive": {"$$any": True}},
        env={"BYE": "1"},
        **STDIO,
    ),
    case("ignores_stdin", "timeout /stop", SAY, SAID, **STDIO),
    case(
        "wrong_id",
        "frame /steps/2/frame/id",
        {"connect": {"framing": "lines"}},
        SAY,
        SAID,
        name="wrong_id/lines",
        **LINES,
    ),
    case("flag_off", "capability /steps/0/body/flags/fast", FLAGS),
    case("flag_on", "capability /steps/0/body/flags/slow", FLAGS),
    case("invalid", "schema /steps/0/content/b", GENERATE),
    case("unsorted", "generated /steps/0/canonical", GENERATE),
    case("indent", "generated /steps/0/canonical", GENERATE),
    case("no_newline", "generated /steps/0/canonical", {"generate": {"args": ["generate"]}}),
    case("clock", "generated /steps/0/repeatable", GENERATE),
    case("own_path", "generated /steps/0/repeatable", GENERATE),
    case("generator_fails", "crash /steps/0", GENERATE),
    case("writes_nothing", "crash /steps/0", GENERATE),
]


def impatient(fixture, found):
    """Only the wait that is bound to be in vain is cut short, and only the silence that is bound to be
    broken is drawn out, so that a busy machine changes nothing."""
    fixture = copy.deepcopy(fixture)
    code, path = found[0]
    if path in ("/start", "/stop"):
        fixture["start"].update({"timeout_ms": 200} if code == "timeout" else {})
    elif path.startswith("/steps"):
        step = fixture["steps"][int(path.split("/")[2])]
        if "silence_ms" in step:
            step["silence_ms"] = 10_000
        elif len(found) == 1 and (code in ("timeout", "file") or "log" in step):
            step["timeout_ms"] = 200
    return fixture


def test_a_sound_server_passes_every_fixture(project):
    distinct = {repr((each["steps"], {**each["start"], "data": 0})): each for each, _ in CASES}
    write(project, *distinct.values(), targets={"good": UNSUPPORTED}, **TOP_LEVEL)
    report = project.report("conform")
    assert report.failures() == []
    assert report["summary"]["pass"] == len(distinct)


def test_each_fault_fails_its_step_and_no_other(project):
    fixtures = [impatient(*each) for each in CASES]
    write(project, *fixtures, targets={"broken": f"{BROKEN}\n{UNSUPPORTED}"}, **TOP_LEVEL)
    broken = project.report("conform")
    found = {fixture["name"]: broken.found(fixture["name"], "broken") for fixture, _ in CASES}
    assert found == {fixture["name"]: expected for fixture, expected in CASES}
    assert broken["summary"]["fail"] == len(CASES)
    (leak,) = broken.row("leaks", "broken")["mismatches"]
    assert "the key was ***API_KEY" in leak["detail"] and "sk-made-up" not in repr(leak)
