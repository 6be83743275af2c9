"""Where a request goes, and what surrounds the client: `hosts`, `host`, whole URLs and `env`."""

import pytest

from .common import http, sample_project

GET = {"method": "GET", "path": "/"}
HALVES = {
    "half.mjs": """
        import { defineHalf } from "sdk-parity";
        export default defineHalf({
          client: () => ({ key: process.env.SHOP_KEY ?? null }),
          handlers: {
            get: async (_, { url }) => void (await (await fetch(url ?? process.env.SHOP_URL)).text()),
            key: (client) => [client.key, process.env.SHOP_KEY ?? null],
          },
        });
        """,
    "half.py": """
        import os, requests
        from sdk_parity import Half
        half = Half(
            client=lambda config: {"key": os.environ.get("SHOP_KEY")},
            handlers={
                "get": lambda _, input: requests.get(input.get("url") or os.environ["SHOP_URL"]).close(),
                "key": lambda client, _: [client["key"], os.environ.get("SHOP_KEY")],
            },
        )
        """,
}


def get(name, url, host, **keys):
    return {
        "name": name,
        "handler": "get",
        "input": {"url": url},
        "expect": {"wire": GET | {"host": host}},
        **keys,
    }


def key(name, value, **keys):
    return {"name": name, "handler": "key", "expect": {"result": [value, value]}, **keys}


@pytest.mark.parametrize("half", HALVES)
def test_hosts_are_steered_by_pattern_and_variables_last_for_one_operation(project, half):
    cases = [
        (get("one label", "https://a.s3.test/", "a.s3.test"), []),
        (get("two labels", "https://a.b.s3.test/", {"$$regex": r"a\.[a-z]\.s3\.test"}), []),
        (get("international", "https://Bücher.test/", "bücher.test"), []),
        (get("punycode", "https://bücher.test/", "xn--bcher-kva.test"), []),
        (get("another", "https://b.s3.test/", "a.s3.test"), ["url"]),
        (get("not matching", "https://b.s3.test/", {"$$regex": "a.*"}), ["url"]),
        (get("another scheme", "http://a.s3.test/", {"$$any": True}), ["url"]),
        (get("no label", "https://s3.test/", "s3.test"), ["escaped_request"]),
        (get("part of a label", "https://as3.test/", "as3.test"), ["escaped_request"]),
        (get("from env", None, "env.test", env={"SHOP_URL": "https://env.test/"}), []),
        (get("only then", "https://env.test/", "env.test"), ["escaped_request"]),
        (key("set", "fake-key", env={"SHOP_KEY": {"$$template": "{api_key}"}}), []),
        (key("unset", None, env={"SHOP_KEY": None}), []),
        (key("restored", "outer"), []),
    ]
    config = {"base_url": "https://api.test", "api_key": "fake-key"}
    project.fixtures(*(case for case, _ in cases), config=config, hosts=["*.s3.test", "BÜCHER.test"])
    report = project.report(
        "run", "fixtures.json", "--half", project.write(half, HALVES[half]), env={"SHOP_KEY": "outer"}
    )
    for (case, codes), row in zip(cases, report["results"], strict=True):
        assert [own["code"] for own in row["mismatches"]][:1] == codes, (case["name"], row["mismatches"])


def test_a_half_on_the_plain_protocol_is_started_with_the_variables(project):
    project.write(
        "bare.py",
        """
        import json, os, sys, urllib.request
        half = {"name": "bare", "handlers": ["key"]}
        print(json.dumps({"hello": {"protocol": 1, "half": half}}), flush=True)
        for line in sys.stdin:
            if url := os.environ.get("SHOP_URL"):
                assert url.startswith("http://127.0.0.1:")
                urllib.request.urlopen(url).close()
            result = [os.environ.get("SHOP_KEY")] * 2
            print(json.dumps({"done": {"id": json.loads(line)["run"]["id"], "result": result}}), flush=True)
        """,
    )
    from_env = key("url", "outer", env={"SHOP_URL": "http://env.test/"})
    from_env["expect"]["wire"] = GET | {"host": "env.test"}
    sets = [key("set", "a", env={"SHOP_KEY": "a"}), key("unset", None, env={"SHOP_KEY": None})]
    project.fixtures(key("before", "outer"), *sets, from_env, key("after", "outer"))
    project.write("parity.toml", '[halves.bare]\ncommand = ["python3", "bare.py"]\n')
    assert project.report("run", env={"SHOP_KEY": "outer"})["summary"]["pass"] == 5


def test_an_operation_with_variables_is_refused_beside_another(project):
    project.fixtures(key("set", "a", env={"SHOP_KEY": "a"}), get("other", "http://api.test/", "api.test"))
    project.write("half.mjs", HALVES["half.mjs"])
    project.write(
        "both.mjs",
        """
        import { verify } from "sdk-parity";
        import half from "./half.mjs";
        const all = await Promise.allSettled([1, 2].map(() => verify("fixtures.json", half)));
        console.log(all.map((own) => own.reason?.message).join());
        """,
    )
    assert "cannot run at the same time" in project.run("node", "both.mjs").stdout


def test_whole_urls_continues_and_closes(tmp_path):
    def send(name, text, wire=GET, **input):
        sent = {"both": [text], "is_done": False, **input}
        return {"name": name, "handler": "send", "input": sent, "expect": {"wire": wire}}

    expecting = {"method": "PUT", "path": "/", "headers": {"expect": "100-continue"}, "body_text": "a"}
    continues = send("continues", http("PUT /", "a", expect="100-continue"), expecting, tells=True)
    heard = r"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 200 OK\r\n(?s:.*)connection: close\r\n(?s:.*)"
    continues["expect"]["result"] = [{"$$regex": heard}]
    cases = [
        (continues, []),
        (send("whole", http("GET http://api.test")), []),
        (send("by a proxy", http("GET http://api.test/?"), GET | {"path": "/?"}, host="proxy.test"), []),
        (send("wrong host", http("GET http://api.test/", host="proxy.test"), host="proxy.test"), ["header"]),
        (
            send("elsewhere", http("GET http://other.test/", host="other.test")),
            ["escaped_request", "request_count"],
        ),
    ]
    project = sample_project(tmp_path)
    config = {"base_url": "http://api.test", "proxy": "http://proxy.test"}
    project.fixtures(*(case for case, _ in cases), config=config)
    report = project.report("run", "fixtures.json", "--half", "raw.py:one")
    for case, codes in cases:
        assert [code for code, _ in report.found(case["name"], "one")] == codes, case["name"]
