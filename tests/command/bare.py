"""Projects whose halves are `bare_half.py`, which starts fast and does what its input says."""

import json
import shlex
from pathlib import Path

COMMAND = shlex.join(["python3", "-S", str(Path(__file__).with_name("bare_half.py"))])
HALF = ["--half", f"bare={COMMAND}"]


def operation(name, returns=None, expects=None, **keys):
    """It passes if `returns` equals `expects`. The key `does` adds to its input."""
    given = {"returns": returns, **keys.pop("does", {})}
    return {"name": name, "handler": "do", "input": given, "expect": {"result": expects}, **keys}


def configure(project, **halves):
    """Writes a parity.toml, in which each half says these things of itself."""
    text = ""
    for name, profile in halves.items():
        hello = json.dumps({"half": {"handlers": ["do"], **profile}})
        text += f"[halves.{name}]\ncommand = {json.dumps(COMMAND)}\nenv.HELLO = {json.dumps(hello)}\n"
    project.write("parity.toml", text)
