"""Turns a vendor's own test suite into fixtures: `python convert.py algolia|datadog SUITE_FOLDER`.

What a half does not pass is in `VENDOR/HALF.json`, by patterns of operation names. `known` holds entries for
the fixtures. `unsupported` holds reasons, which the half passes on: each pattern is a capability.
"""

import json
import sys
from base64 import b64encode
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any
from urllib.parse import unquote

HERE = Path(__file__).parent
HALVES = ("python", "typescript")
Json = dict[str, Any]


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def algolia(suite: Path) -> Iterator[Json]:
    """A half is a mapping of clients, named like the suite's folders."""
    prefixes = read(HERE / "algolia/suite.json")["path_prefixes"]
    for file in sorted(suite.glob("*/*.json")):
        folder = file.parent.name
        client = "search" if folder == "common" else folder
        for index, case in enumerate(read(file)):
            request = case["request"]
            headers = request.get("headers", {})
            wire = {
                "method": request["method"],
                "segments": segments(prefixes.get(folder, "") + request["path"]),
                "query": {unquote(k): unquote(v) for k, v in request.get("queryParameters", {}).items()},
                "headers": headers | {name: {"$$absent": True} for name in request.get("absentHeaders", ())},
            }
            if "body" in request:
                wire["body"] = request["body"]
            elif request["method"] not in ("GET", "DELETE"):
                # The suite takes `{}` for no body.
                wire["body_keys"] = []
            options = {"requestOptions": case["requestOptions"]} if "requestOptions" in case else {}
            yield {
                "name": f"{folder}/{file.stem}/{index}",
                "call": f"{client}.{file.stem}",
                "input": case.get("parameters", {}) | options,
                "expect": {"wire": wire, "request_only": True},
            }


def datadog(suite: Path) -> Iterator[Json]:
    """A half is a mapping of clients, named like `v2Downtimes`. Its `error` gives `{status}`."""
    renamed = read(HERE / "datadog/suite.json")["renamed_apis"]
    for file in sorted(suite.glob("plans/*/*/*.json")):
        plan = read(file)
        feature = f"{plan['version']}/{file.parent.name}"
        recordings = read(suite / f"replies/{feature}.json")["recordings"]
        ((recorded,),) = (each["interactions"] for each in recordings if each["scenario"] == plan["scenario"])
        request, response = recorded["request"], recorded["response"]
        inputs = {each["name"]: each["source"]["value"] for each in plan["request"]["parameters"]}
        query: dict[str, list[str]] = {}
        for name, value in request["query"]:
            query.setdefault(name, []).append(value)
        wire = {"method": request["method"], "segments": segments(request["path"]), "query": query}
        if plan["request"]["body"]:
            inputs["body"] = plan["request"]["body"]["value"]
        if request["body"]["type"] != "empty":
            wire |= {"body": request["body"]["value"], "headers": {"content-type": request["content_type"]}}
        text = response["body"]["value"]
        reply = {"status": response["status"], "headers": response["headers"]}
        if response["status"] >= 300:
            expect = {"error": {"status": response["status"]}}
        elif text and "json" in response["headers"].get("content-type", ""):
            expect = {"result": json.loads(text)}
        else:
            expect = {"result": {"base64": b64encode(text.encode()).decode()} if text else None}
        yield {
            "name": f"{feature}/{file.stem}",
            "call": f"{plan['version']}{renamed.get(plan['api'], plan['api'])}.{plan['operation_id']}",
            "input": inputs,
            "exchanges": [{"wire": wire, "reply": reply | ({"body_text": text} if text else {})}],
            "expect": expect,
        }


def segments(path: str) -> list[str]:
    return [unquote(segment) for segment in path.split("/")[1:]]


def fixtures(vendor: str, suite: Path) -> Json:
    operations = list({"algolia": algolia, "datadog": datadog}[vendor](suite))
    for half in HALVES:
        notes = read(HERE / vendor / f"{half}.json")
        for kind, patterns in notes.items():
            for pattern, entry in patterns.items():
                matching = [each for each in operations if fnmatchcase(each["name"], pattern)]
                assert matching, f"{vendor}/{half}.json: no operation is named like {pattern}"
                for operation in matching:
                    if kind == "known":
                        operation.setdefault("known", {})[half] = entry
                    elif pattern not in operation.setdefault("requires", []):
                        operation["requires"].append(pattern)
    return {"version": 2, **read(HERE / vendor / "suite.json")["top_level"], "operations": operations}


if __name__ == "__main__":
    print(json.dumps(fixtures(sys.argv[1], Path(sys.argv[2])), indent=1))
