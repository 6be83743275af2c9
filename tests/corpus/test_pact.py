"""Pact's request-matching cases get Pact's verdict, but for the differences that the docs give."""

import json
import re
from urllib.parse import parse_qs

from support import ROOT, shared

SENDER = """
import socket
from sdk_parity import Half

def send(client, input):
    with socket.create_connection(("api.test", 80)) as connection:
        connection.sendall(input.encode())
        connection.recv(4096)

half = Half(client=lambda config: None, handlers={"send": send})
"""
PAGE = (ROOT / "docs/from-pact.md").read_text("utf-8")
LEFT_OUT = {"method": "POST", "path": "/", "query": "", "headers": {}}
TYPES = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null"}


def rule_at(rules, path):
    """Of the rules whose selectors reach this path, the most specific."""
    fitting = []
    for selector, rule in rules.items():
        steps = re.findall(r"[\w*-]+", selector)
        if len(steps) == len(path) and all(step in ("*", own) for step, own in zip(steps, path, strict=True)):
            fitting.append((steps.count("*"), rule))
    return min(fitting, key=lambda pair: pair[0])[1] if fitting else {}


def expected(value, rules, path, by_type=False):
    rule = rule_at(rules, path)
    by_type = by_type or rule.get("match") == "type"
    if "regex" in rule:
        return {"$$regex": rule["regex"]}
    if isinstance(value, dict):
        return {key: expected(item, rules, [*path, key], by_type) for key, item in value.items()}
    if not isinstance(value, list):
        return {"$$type": TYPES[type(value)]} if by_type else value
    if by_type:
        return {"$$each": expected(value[0], rules, [*path, "0"], by_type)}
    padded = value + value[:1] * (rule.get("min", 0) - len(value))
    return [expected(item, rules, [*path, str(index)]) for index, item in enumerate(padded)]


def wire(request):
    rules = request.get("matchingRules", {})
    converted = {
        "method": request["method"],
        **({"path": request["path"]} if request["path"] else {"segments": []}),
        "query": parse_qs(request["query"]),
        "headers": expected(request["headers"], rules, ["headers"]),
    }
    if "body" in request:
        key = "body_text" if isinstance(request["body"], str) else "body"
        converted[key] = expected(request["body"], rules, ["body"])
    return converted


def on_the_wire(request):
    body = request.get("body", "")
    body = body if isinstance(body, str) else json.dumps(body)
    target = (request["path"] or "/") + (f"?{request['query']}" if request["query"] else "")
    headers = {"Host": "api.test", "Content-Length": len(body.encode()), **request["headers"]}
    lines = [f"{request['method']} {target} HTTP/1.1", *(f"{name}: {text}" for name, text in headers.items())]
    return "\r\n".join([*lines, "", body])


def test_verdicts_are_pacts_except_where_the_docs_say_why(project):
    paths = sorted(shared("corpus/pact-specification").glob("*/*.json"))
    cases = {f"{path.parent.name}/{path.stem}": json.loads(path.read_text("utf-8")) for path in paths}
    assert len(cases) > 60
    operations = [
        {
            "name": name,
            "handler": "send",
            "input": on_the_wire(LEFT_OUT | case["actual"]),
            "expect": {"wire": wire(LEFT_OUT | case["expected"])},
        }
        for name, case in cases.items()
    ]
    report = project.report("run", project.fixtures(*operations), "--half", project.write("half.py", SENDER))

    differences = {}
    for name, case in cases.items():
        status = report.row(name, "python")["status"]
        if (status == "pass") != case["match"]:
            differences[name] = ("match" if case["match"] else "mismatch", status)
        part = name.split("/")[0]
        code = {"headers": "header", "path": "url"}.get(part, part)
        if name not in differences:
            assert {found for found, _ in report.found(name, "python")} <= {code}, name

    rows = re.findall(r"^\| `(\w+/.+?)` \| (match|mismatch) \| (pass|fail) \| \S", PAGE, re.MULTILINE)
    assert differences == {name: (pact, here) for name, pact, here in rows}


DIGITS = {"$$regex": r"\d+"}
# Pact's matching rules, as matchers inside the XML.
XML_WITH_RULES = {
    "array size less than required xml": (
        '<animals><alligator name="Mary"/><alligator name="Mary"/></animals>'
    ),
    "array with at least one element matching by example xml": ("@name", {"$$type": "string"}),
    "array with regular expression in element xml": ("@phoneNumber", DIGITS),
    "array with regular expression that does not match in element xml": ("@phoneNumber", DIGITS),
    "matches with regex with bracket notation xml": r"""<two str='{"$$regex": "\\w+"}'/>""",
    "matches with regex xml": r"""<alligator name='{"$$regex": "\\w+"}' feet="4"><favouriteColours>
        <favouriteColour>{"$$each": {"$$regex": "red|blue"}}</favouriteColour>
        </favouriteColours></alligator>""",
}


def xml_wire(name, request):
    converted = wire({key: value for key, value in request.items() if key not in ("body", "matchingRules")})
    assert ("matchingRules" in request) == (name in XML_WITH_RULES)
    text = XML_WITH_RULES.get(name, request.get("body"))
    if isinstance(text, tuple):
        text = f"<animals><alligator>{json.dumps({'$$each': dict([text])})}</alligator></animals>"
    return converted | ({"xml": text} if text else {})


def test_xml_verdicts_are_pacts_except_where_the_docs_say_why(project):
    cases = {
        path.stem: json.loads(path.read_text("utf-8")) for path in shared("corpus/pact-xml").glob("*.json")
    }
    assert len(cases) == 23
    operations = [
        {
            "name": name,
            "handler": "send",
            "input": on_the_wire(LEFT_OUT | case["actual"]),
            "expect": {"wire": xml_wire(name, LEFT_OUT | case["expected"])},
        }
        for name, case in cases.items()
    ]
    report = project.report("run", project.fixtures(*operations), "--half", project.write("half.py", SENDER))
    differing = {
        name for name, case in cases.items() if (report.found(name, "python") == []) != case["match"]
    }
    failing = [report.found(name, "python") for name, case in cases.items() if not case["match"]]
    assert all("body" in dict(found) for found in failing), failing
    assert differing == set(re.findall(r"(?m)^\| `(.+ xml)` \| match \| fail \| \S", PAGE))
