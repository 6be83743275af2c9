"""Conform files for `service.mjs`, and the steps that several tests share."""

import json
from pathlib import Path

SERVICE = Path(__file__).with_name("service.mjs")
ABSENT = {"$$absent": True}
START = {"args": ["http"], "ready": {"stdout": {"$$regex": r"^ready (?<address>.*)"}}}
STDIO = {"args": ["stdio"], "ready": ABSENT}
ITEM = {"request": {"path": "/item"}, "response": {"status": 200, "body": {"id": 1}}}


def write(project, *fixtures, targets=None, **top_level):
    """`targets` maps each name to the further lines of its table."""
    document = {"version": 1, "start": START, **top_level, "fixtures": list(fixtures)}
    project.write("conform.json", json.dumps(document, indent=2))
    command = json.dumps(["node", str(SERVICE)])
    tables = (targets or {"good": ""}).items()
    project.write(
        "parity.toml", "".join(f"[targets.{name}]\ncommand = {command}\n{rest}\n" for name, rest in tables)
    )


def fixture(name, *steps, **keys):
    return {"name": name, **keys, "steps": list(steps)}


def faulty(fault, *steps, **keys):
    return fixture(fault, *steps, start={"data": fault, **keys.pop("start", {})}, **keys)


BROKEN = 'env = { BROKEN = "1" }'
TWINS = {"good": "", "broken": BROKEN}
