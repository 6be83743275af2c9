"""Halves on the plain protocol, with the mock as their proxy: curl and the JVM's own client."""

import json

import pytest
from test_docs import blocks
from transport.rig import Listener

CURL = """
import json, os, pathlib, subprocess, sys
hello = {"protocol": 1, "half": {"handlers": ["curl"]}, **json.loads(sys.argv[1])}
print(json.dumps({"hello": hello}), flush=True)
for line in sys.stdin:
    job = json.loads(line)["run"]
    done = subprocess.run(["curl", "--silent", "--fail", *job["input"]], capture_output=True, text=True)
    trusted = pathlib.Path(os.environ["SSL_CERT_DIR"])
    assert not any(b"PRIVATE" in own.read_bytes() for own in trusted.iterdir())
    answer = {"error": "failed"} if done.returncode else {"result": done.stdout}
    print(json.dumps({"done": {"id": job["id"], **answer}}), flush=True)
"""
CONFIG = {"base_url": "https://api.test", "plain_url": "http://api.test:8080"}
GET = {"method": "GET", "path": "/a"}
FAILED = {"error": "failed"}


def curl(name, *arguments, wire=GET, **keys):
    exchanges = [{"wire": wire, "reply": {"body_text": "ok"}}] if wire else []
    own = {"handler": "curl", "input": list(arguments), "exchanges": exchanges, "expect": {"result": "ok"}}
    return {"name": name, **own, **keys}


def judged(project, operations, asks_in="toml", env=None):
    project.write("half.py", CURL)
    hello, key = ("{}", 'urls = "proxy"') if asks_in == "toml" else ('{"urls": "proxy"}', "")
    project.write("parity.toml", f"[halves.curl]\ncommand = ['python3', 'half.py', '{hello}']\n{key}\n")
    project.fixtures(*operations, config=CONFIG, hosts=["*.s3.test"])
    return project.report("run", env=env)


@pytest.mark.parametrize("asks_in", ["toml", "hello"])
def test_real_urls_are_judged_as_under_steering_and_nothing_is_forwarded(project, asks_in):
    signed = {"aws_v4": {"secret": "secret", "region": "r", "service": "sqs"}}
    signing = ["--aws-sigv4", "aws:amz:r:sqs", "--user", "id:secret"]
    refused = [{"reply": {"fault": "refuse"}}]
    with Listener() as real:
        cases = [
            (curl("tls", "https://api.test/a"), []),
            (curl("plain", "http://api.test:8080/a", wire=GET | {"base": "plain"}), []),
            (
                curl(
                    "signed host",
                    *signing,
                    "https://b.s3.test/a",
                    wire=GET | {"host": "b.s3.test", "signature": signed},
                ),
                [],
            ),
            (curl("refused", "https://api.test/a", exchanges=refused, expect=FAILED), []),
            (curl("wrong scheme", "http://api.test/a"), ["url"]),
            (curl("another host", "https://other.test/a", wire=None, expect=FAILED), ["escaped_request"]),
            (curl("a real server", real.url, wire=None, expect=FAILED), ["escaped_request"]),
        ]
        report = judged(project, [own for own, _ in cases], asks_in, env=real.as_proxy() | {"no_proxy": "*"})
        assert not real.was_reached()
    for case, codes in cases:
        assert [code for code, _ in report.found(case["name"], "curl")] == codes, report.row(
            case["name"], "curl"
        )
    assert report["halves"][0]["guarded"]


def test_a_client_that_ignores_or_distrusts_the_proxy_is_told_so_and_not_called_guarded(project):
    with Listener() as closed:
        url = closed.url
    made = ["-newkey", "rsa:2048", "-nodes", "-subj", "/CN=other", "-keyout", "key.pem", "-out", "other.pem"]
    assert project.run("openssl", "req", "-x509", *made).returncode == 0
    trusts_another = ["--cacert", "other.pem", "--capath", "node_modules"]
    operations = [
        curl("uses it", "https://api.test/a"),
        curl("ignores it", "--noproxy", "*", url),
        curl("distrusts it", *trusts_another, "https://api.test/a"),
    ]
    report = judged(project, operations)
    assert "ignores the proxy variables" in report.row("ignores it", "curl")["mismatches"][0]["message"]
    assert "TLS handshake" in report.row("distrusts it", "curl")["mismatches"][0]["message"]
    assert not report["halves"][0]["guarded"]


def test_the_manuals_java_half_passes_over_tls_and_is_guarded(project):
    assert project.parity("init", "--language", "python").returncode == 0
    project.write("Half.java", *blocks("docs/protocol.md", "java"))
    project.write("parity.toml", *blocks("docs/protocol.md", "toml"))
    (project.folder / "gson.jar").symlink_to("/usr/share/java/gson.jar")
    report = project.report("run")
    assert report["summary"]["pass"] == 3 and report["halves"][0]["guarded"], json.dumps(report)
    text = (project.folder / "Half.java").read_text()
    project.write("Half.java", text.replace('config.get("base_url").getAsString()', '"https://other.test"'))
    assert ("escaped_request", "/requests") in project.report("run").found("get_item", "java")
