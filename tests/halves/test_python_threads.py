"""Python operations run on a worker, and the caller's thread must not be the worse for it."""

import json

PRELUDE = """
import contextvars, json, os, random, signal, threading, time
from sdk_parity import Half, verify

ran, tenant = [], contextvars.ContextVar("tenant", default="none")

def act(_, name):
    ran.append(name)
    if name == "interrupts":
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        time.sleep(3600)
    seen = tenant.get()
    tenant.set(name)
    return seen

def run(*names, result="none"):
    same = {"handler": "act", "seed": 1, "expect": {"result": result}}
    operations = [{"name": name, "input": name, **same} for name in names]
    verify({"version": 2, "operations": operations}, Half(lambda _: None, {"act": act}))

# A test run in the background inherits a SIGINT that is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def printed(project, program):
    done = project.run("python", "-c", PRELUDE + program)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_ctrl_c_ends_the_series_and_restores_the_process(project):
    program = """
before = random.getstate(), dict(os.environ)
try:
    run("first", "interrupts", "never")
except KeyboardInterrupt:
    is_restored = before == (random.getstate(), dict(os.environ))
run("afterwards")
print(json.dumps([is_restored, ran]))
"""
    assert printed(project, program) == [True, ["first", "interrupts", "afterwards"]]


def test_each_operation_starts_from_the_callers_context_variables(project):
    program = """
tenant.set("caller")
run("first", "second", result="caller")
print(json.dumps([tenant.get(), ran]))
"""
    assert printed(project, program) == ["caller", ["first", "second"]]


def test_one_worker_serves_series_after_series(project):
    program = """
for _ in range(5):
    run("first", "second")
print(json.dumps([thread.name for thread in threading.enumerate()]))
"""
    assert printed(project, program) == ["MainThread", "parity-handler"]
