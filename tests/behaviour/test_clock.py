"""Virtual time, seeded randomness and `--repeat`. Each wait is far beyond its operation's real time limit."""

import itertools
import json

import pytest
from halves.ways import NODE_RUNNERS, run_half
from support import CONFIG
from transport.rig import CLIENTS, SCHEMES

from behaviour.table import ANY, CLOCK, assert_table, get, judged, sample_project

HALVES = ["typescript", "python"]
HOUR = 3_600_000
WAITS = ["sleep", "kept_sleep", "async_sleep", "timeout", "advance", "side_by_side"]
WAITS += ["ticks", "cleared", "put_off", "after_work"]
FAR = "2999-01-01T00:00:00Z"


def clocked(name, handler, input=None, result=None, **rest):
    expect = {"error": rest.pop("error")} if "error" in rest else {"result": result}
    return {"name": name, "handler": handler, "clock": CLOCK, "input": input, "expect": expect, **rest}


def wait(how, ms=HOUR):
    return clocked(f"{how}-{ms}", "wait", {"how": how, "ms": ms}, [ms] * 3), []


def polls(name, pauses, expected, **rest):
    return clocked(name, "poll", pauses, exchanges=[get(after_ms=each) for each in expected], **rest)


def real(operation):
    return {key: value for key, value in operation.items() if key != "clock"}


def too(index):
    return [("wait", f"/requests/{index}/after_ms")]


def is_real(name):
    return real(clocked(name, "is_real", result=True)), []


TABLE = [
    *map(wait, WAITS),
    wait("sleep", 0),
    wait("advance", 400 * 24 * HOUR),
    wait("async_sleep", 5),
    (clocked("dates", "dates", result=[CLOCK] * 5), []),
    (clocked("ids", "ids", result=["id_1", "lease_1", "id_2"]), []),
    (polls("waits", [0, 30_000, 500], [0, 30_000, {"$$range": [400, 600]}]), []),
    (polls("too_soon", [0, 29_999], [0, 30_000]), too(1)),
    (polls("too_late", [601], [{"$$range": [400, 600]}]), too(0)),
    (real(polls("real_wait", [0, 100], [ANY, {"$$range": [100, HOUR]}])), []),
    (real(polls("real_too_soon", [0, 0], [ANY, HOUR])), too(1)),
    (real(polls("real_too_late", [0, 400], [ANY, 0])), too(1)),
    (clocked("fails", "fail", error={"message": "failed"}, clock=FAR, seed=1), []),
    is_real("after_a_failure"),
    (clocked("leaves_a_timer", "leave_timer"), [("late_request", "/requests")]),
    (clocked("hangs", "hang", clock=FAR, timeout_ms=300), [("timeout", "")]),
    is_real("after_a_timeout"),
]
DRAW = clocked("draw", "draw", result=ANY, seed=1)


def calls(half):
    """Through each client: a reply that comes just in time, and one that comes just too late."""
    for client, scheme in itertools.product(CLIENTS[half], SCHEMES):
        call = {"client": client, "path": "/a", "timeout_ms": 60_000}
        for name, delay, result in [("slow", 59_000, ["41", 59_000]), ("late", 61_000, ["error", 60_000])]:
            exchanges = [get(reply={"body_text": "A", "delay_ms": delay})]
            config = {"base_url": f"{scheme}://api.test"}
            yield (
                clocked(
                    f"{client} {scheme} {name}", "call", call, result, exchanges=exchanges, config=config
                ),
                [],
            )


@pytest.mark.parametrize("half", HALVES)
def test_every_wait_and_every_clients_timeout_is_virtual(tmp_path, half):
    chunks = [{"text": "A", "delay_ms": 20_000}, {"text": "B", "delay_ms": 20_000}]
    call = {"client": CLIENTS[half][0], "path": "/a"}
    table = [
        *calls(half),
        (clocked("chunks", "call", call, ["4142", 40_000], exchanges=[get(reply={"chunks": chunks})]), []),
        *([wait("own_loop")] if half == "python" else []),
        *TABLE,
    ]
    report = judged(tmp_path, "timing", [row[0] for row in table], halves=[half], settle_ms=500)
    assert_table(report, half, table)


def test_slow_work_in_node_takes_no_virtual_time(tmp_path):
    fetching = clocked("fetching", "beside_a_fetch", result=[0] * 3, exchanges=[get()])
    table = [(fetching, []), (clocked("hashing", "beside_a_short_timer", result=[0] * 3), [])]
    # As undici's parser may be, which an earlier operation or the import has begun to compile.
    table += [(real(clocked("earlier", "start_compiling")), [])]
    table += [(clocked("compiling", "beside_compiling", result=[0] * 3), [])]
    report = judged(tmp_path, "timing", [row[0] for row in table], halves=["typescript"])
    assert_table(report, "typescript", table)


@pytest.mark.parametrize("runner", [*NODE_RUNNERS, "pytest"])
def test_a_test_runner_keeps_real_time_beside_an_operations_virtual_time(tmp_path, runner):
    project = sample_project(tmp_path)
    project.fixtures(*(row[0] for row in TABLE), DRAW, settle_ms=500)
    verdicts = run_half(project, runner, "timing")
    assert {row[0]["name"]: verdicts.found[row[0]["name"]] for row in TABLE} == {
        row[0]["name"]: row[1] for row in TABLE
    }, verdicts.output
    assert verdicts.passed("draw")


CONCURRENTLY = {
    "node together.mjs": """
        import { verify } from "sdk-parity";
        import half from "./timing.mjs";
        const own = (handler) => ({ ...half, handlers: { [handler]: half.handlers[handler] } });
        const runs = JSON.parse(process.argv[2]).map((each) => verify(each, own(each.operations[0].handler)));
        console.log((await Promise.all(runs)).length);
    """,
    "python together.py": """
        import json, sys
        from concurrent.futures import ThreadPoolExecutor
        from sdk_parity import Half, verify
        from timing import half
        own = lambda handler: Half(half.client, {handler: half.handlers[handler]})
        check = lambda each: verify(each, own(each["operations"][0]["handler"]))
        print(len(list(ThreadPoolExecutor(8).map(check, json.loads(sys.argv[1])))))
    """,
}


@pytest.mark.parametrize("command", CONCURRENTLY)
def test_operations_at_the_same_time_keep_their_own_time(tmp_path, command):
    operations = [wait("async_sleep", ms)[0] for ms in (5, HOUR)] + [is_real("real")[0]] * 2
    operations += [polls("polls", [ms] * 5, [ms] * 5) for ms in (7, HOUR)]
    project = sample_project(tmp_path)
    project.write(command.split()[1], CONCURRENTLY[command])
    fixtures = [{"version": 2, "config": CONFIG, "operations": [each]} for each in operations]
    done = project.run(*command.split(), json.dumps(fixtures))
    assert done.stdout == "6\n", done.stderr


OTHER_WORK = """
    import json, sys, threading, time
    from concurrent.futures import ThreadPoolExecutor
    from sdk_parity import Half, verify

    pool, started, done = ThreadPoolExecutor(1), threading.Event(), threading.Event()
    year = lambda: time.gmtime().tm_year

    def handler(*_):
        own = pool.submit(year).result()
        started.set()
        done.wait()
        return [own, pool.submit(year).result()]

    def other_work():
        started.wait()
        print(pool.submit(year).result() == 2999, ThreadPoolExecutor(1).submit(year).result() == 2999)
        done.set()

    threading.Thread(target=other_work).start()
    verify(json.loads(sys.argv[1]), Half(lambda _: None, {"years": handler}))
"""


def test_a_pool_has_virtual_time_only_for_the_operations_own_work(tmp_path):
    project = sample_project(tmp_path)
    project.write("other_work.py", OTHER_WORK)
    fixtures = {"version": 2, "operations": [clocked("years", "years", result=[2999] * 2, clock=FAR)]}
    done = project.run("python", "other_work.py", json.dumps(fixtures))
    assert (done.stdout, done.stderr) == ("False False\n", "")


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    """What each half draws, by operation. Expecting nothing makes the report show it."""
    seeds = {"one": {"seed": 1}, "free": {}, "one_again": {"seed": 1}, "free_again": {}, "two": {"seed": 2}}
    operations = [{"name": name, "handler": "draw", "expect": {}, **seed} for name, seed in seeds.items()]
    reports = [judged(tmp_path_factory.mktemp("seed"), "timing", operations, halves=HALVES) for _ in range(2)]
    return lambda name, half, run=0: reports[run].row(name, half)["mismatches"][0]["actual"]


@pytest.mark.parametrize("half", HALVES)
def test_a_seed_fixes_every_draw_and_only_for_its_operation(drawn, half):
    assert drawn("one", half) == drawn("one_again", half) == drawn("one", half, run=1)
    draws = [drawn(name, half) for name in ("one", "two", "free", "free_again")] + [
        drawn("free", half, run=1)
    ]
    values = [json.dumps(value) for each in draws for value in each]
    assert len(set(values)) == len(values) == 40


@pytest.mark.parametrize("half", HALVES)
def test_repeat_fails_what_varies_outside_the_matchers(tmp_path, half):
    jitter = {"exchanges": [get()] * 3}
    excused = {"known": {half: "draws at random"}}
    table = [
        (clocked("seeded_jitter", "poll", [None] * 3, seed=1, **jitter), []),
        (polls("jitter_in_a_range", [None], [{"$$range": [0, 1000]}]), []),
        (clocked("draws_in_a_matcher", "draw", result=ANY), []),
        (clocked("known_and_steady", "draw", seed=1, **excused), [("result", "/result")]),
        (clocked("known_and_varying", "draw", **excused), [("result", "/result"), ("unstable", "/result")]),
    ]
    operations = [*(row[0] for row in table), clocked("free_jitter", "poll", [None] * 3, **jitter)]
    report = judged(tmp_path, "timing", operations, "--repeat=5", halves=[half])
    assert_table(report, half, table)
    assert [code for code, _ in report.found("free_jitter", half)] == ["unstable"]
    assert report.row("known_and_varying", half)["status"] == "fail"
