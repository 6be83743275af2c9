"""A JSON text equals its canonical form, unless canonicalising rounded one of its numbers."""

import json

from support import shared

SENDER = """
from urllib.request import Request, urlopen
from sdk_parity import Half

def send(base_url, input):
    urlopen(Request(base_url, input.encode(), {"content-type": "application/json"})).close()

half = Half(client=lambda config: config["base_url"], handlers={"send": send})
"""
PAIRS = ["arrays", "french", "structures", "unicode", "values", "weird"]


def test_each_pair_compares_by_exact_value_in_both_directions(project):
    folder = shared("corpus/rfc8785")
    assert sorted(path.stem for path in (folder / "input").iterdir()) == PAIRS
    wire = {"method": "POST", "path": "/", "headers": {"content-type": "application/json"}}
    operations, texts = [], {}
    for name in PAIRS:
        for expected, sent in [("input", "output"), ("output", "input")]:
            label = f"{expected}/{name}"
            texts[json.dumps(f"@{label}")] = (folder / f"{label}.json").read_text("utf-8")
            operations.append(
                {
                    "name": label,
                    "handler": "send",
                    "input": (folder / f"{sent}/{name}.json").read_text("utf-8"),
                    "expect": {"wire": {**wire, "body": f"@{label}"}},
                }
            )
    # Spliced in as text, since Python's own parser would round the numbers.
    path = project.fixtures(*operations)
    document = path.read_text("utf-8")
    for mark, text in texts.items():
        document = document.replace(mark, text)
    path.write_text(document, "utf-8")

    report = project.report("run", path, "--half", project.write("half.py", SENDER))
    assert report["summary"]["total"] == 12
    failed = {row["operation"]: report.found(row["operation"], "python") for row in report.failures()}
    rounded = [("body", "/requests/0/body/numbers/0")]
    assert failed == {"input/values": rounded, "output/values": rounded}
