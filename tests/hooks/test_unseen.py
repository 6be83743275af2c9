"""Traffic and exceptions that no handler sees still fail their operation."""

import pytest
from halves.ways import COMMANDS, NODE_RUNNERS, NODE_WAYS, PYTHON_WAYS, operation, run_half

from hooks.common import CLOCK, CRASH, ESCAPED, GET, assert_table, sample_project, untouched_port


def in_pool(method, host):
    return operation(f"{method}-{host}", handler="pool", input={"method": method, "host": host})


PYTHON = [
    (operation("fork", input="127.0.0.1"), ESCAPED),
    (operation("fork_to_config", handler="fork", input="api.test"), ESCAPED),
    (operation("quiet_fork", handler="fork"), []),
    *[(in_pool(method, "127.0.0.1"), ESCAPED) for method in ("fork", "spawn", "forkserver")],
    (in_pool("forkserver", None), []),
    (operation("udp"), ESCAPED),
    *[(operation(name), CRASH) for name in ("thread", "timer", "task", "callback", "own_loop")],
    (operation("future_callback"), CRASH),
    (operation("retrieved", handler="task", input=True), []),
    (operation("waits", clock=CLOCK, result=1234), []),
    (operation("late"), CRASH),
]
NODE = [
    *[(operation(name), CRASH) for name in ("timer", "rejection", "rejection_at_the_end")],
    (operation("virtual_timer", handler="timer", clock=CLOCK), CRASH),
    (operation("udp"), ESCAPED),
    (operation("dns_query"), ESCAPED),
    (operation("own_lookup", GET, result=200), []),
    (operation("late"), CRASH),
]


@pytest.mark.parametrize("way", NODE_WAYS + PYTHON_WAYS)
def test_each_fails_its_own_operation(tmp_path, way):
    table = PYTHON if way in PYTHON_WAYS else NODE
    project = sample_project(tmp_path, *(each for each, _ in table), settle_ms=600, timeout_ms=60_000)
    with untouched_port() as port:
        verdicts = run_half(project, way, "unseen", env={"PORT": str(port)})
    assert_table(verdicts, table)
    assert "an exception that nothing caught" in verdicts.text["timer"] and "lost" in verdicts.text["timer"]


VERIFY = {
    "verifying.py": """
        import sdk_parity, unseen
        try:
            sdk_parity.verify("fixtures.json", unseen.half)
        except sdk_parity.ParityFailure as failure:
            print(failure.operation, failure.mismatches[0]["code"])
    """,
    "verifying.mjs": """
        import { verify } from "sdk-parity";
        import half from "./unseen.mjs";
        const { operation, mismatches } = await verify("fixtures.json", half).catch((failure) => failure);
        console.log(operation, mismatches[0].code);
    """,
}


@pytest.mark.parametrize(
    ("program", "file", "name"),
    [
        ("python", "verifying.py", "task"),
        ("node", "verifying.mjs", "timer"),
        ("node", "verifying.mjs", "rejection"),
    ],
)
def test_verify_reports_an_exception_that_nothing_caught(tmp_path, program, file, name):
    project = sample_project(tmp_path, operation(name))
    done = project.run(program, project.write(file, VERIFY[file]), env={"PORT": "0"})
    assert (done.returncode, done.stdout) == (0, f"{name} crash\n"), done.stderr


IMPORTS = {
    "command-python": ("py", "import unseen\nunseen.connect('127.0.0.1')\nhalf = unseen.half"),
    "command-node": (
        "mjs",
        "await fetch(`http://127.0.0.1:${process.env.PORT}`).catch(() => {});\n"
        'export { default } from "./unseen.mjs";',
    ),
}


@pytest.mark.parametrize("way", COMMANDS)
def test_a_connection_while_the_half_is_imported_fails_it(tmp_path, way):
    extension, source = IMPORTS[way]
    project = sample_project(tmp_path, operation("udp"))
    project.write(f"eager.{extension}", source)
    with untouched_port() as port:
        verdicts = run_half(project, way, "eager", env={"PORT": str(port)})
    assert verdicts.found["udp"] == CRASH
    assert f"while the half was imported, a connection to 127.0.0.1:{port} was refused" in verdicts.output


def test_a_worker_that_was_started_at_import_works_for_the_running_operation(tmp_path):
    source = """
        import { once } from "node:events";
        import { Worker } from "node:worker_threads";
        const code = `const { parentPort: port } = require("node:worker_threads");
          port.on("message", (url) => fetch(url).then((r) => r.status, () => 0)
            .then((n) => port.postMessage(n)))`;
        const worker = new Worker(code, { eval: true });
        const get = (_, url) => (worker.postMessage(url), once(worker, "message"));
        export default { client: () => null, handlers: { get } };
    """
    with untouched_port() as port:
        table = [
            (operation("get", GET, input="http://api.test/a", result=[200]), []),
            (operation("again", GET, handler="get", input="http://api.test/a", result=[200]), []),
            (operation("foreign", handler="get", input=f"http://127.0.0.1:{port}", result=[0]), ESCAPED),
        ]
        project = sample_project(tmp_path, *(each for each, _ in table))
        project.write("pooled.mjs", source)
        assert_table(run_half(project, "command-node", "pooled"), table)


@pytest.mark.parametrize("runner", NODE_RUNNERS)
def test_a_secret_is_seen_in_a_log_function_that_was_kept_before_our_import(tmp_path, runner):
    leaks = operation("leak", config={"key": "made-up-key"}, secrets=["key"])
    project = sample_project(tmp_path, leaks)
    project.write("keep.cjs", "globalThis.keptLog = console.log.bind(console);")
    project.write("package.json", '{"jest": {"setupFiles": ["./keep.cjs"]}}')
    project.write("vitest.config.mjs", 'export default { test: { setupFiles: ["./keep.cjs"] } };')
    project.write(
        "logging.mjs", "export default { client: (c) => c.key, handlers: { leak: (key) => keptLog(key) } };"
    )
    flags = ["--require=./keep.cjs"] if runner == "node:test" else []
    assert run_half(project, runner, "logging", *flags).found["leak"] == [("secret_leak", "/logs")]
