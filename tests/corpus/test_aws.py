"""The AWS SDKs on their example, and signatures from real signers."""

import json
import shutil
from urllib.parse import urlsplit

import pytest
from botocore import auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from corpus.releases import python_release
from support import ROOT, Report, run
from wire.common import found, http, sample_project

EXAMPLE = ROOT / "examples/aws"
KEY, SECRET = "AKIDFAKE", "fake/secret+key"
CONFIG = {"base_url": "http://api.test", "access_key_id": KEY, "secret_access_key": SECRET}


def in_example(*arguments):
    return Report(run("parity", *arguments, "--format", "json", cwd=EXAMPLE))


def test_the_example_holds_and_is_tight():
    report = in_example("run")
    assert report["ok"] and report["summary"]["known"] == 5
    assert in_example("diff")["ok"]
    assert in_example("lint")["findings"] == []
    mutated = in_example("mutate")
    assert mutated["ok"] and mutated["summary"]["killed"] > 1000
    assert "$$any" not in (EXAMPLE / "fixtures.yaml").read_text("utf-8")


@pytest.fixture
def twins(project):
    (project.folder / "node_modules/@aws-sdk").symlink_to(EXAMPLE / "node_modules/@aws-sdk")
    for name in ["half.ts", "half.py", "half.go", "half.rb", "parity.toml", "fixtures.yaml"]:
        shutil.copy(EXAMPLE / name, project.folder)
    return project


def with_wrong_secret(project, *names):
    for name in names:
        text = (project.folder / name).read_text()
        project.write(
            name,
            text.replace('config["secret_access_key"]', '"x"').replace("config.secret_access_key", '"x"'),
        )


def test_a_wrong_secret_fails_run_diff_and_survey(twins):
    signature = ("throttled", "/requests/0/signature")
    with_wrong_secret(twins, "half.py")
    report = twins.report("run", "--only", "throttled")
    assert ("signature", signature[1]) in report.found("throttled", "python")
    assert report.found("throttled", "typescript") == []
    assert signature in found(twins.report("diff", "--only", "throttled"))
    surveyed = twins.report("survey", "--only", "s3.*deleteObject")
    assert signature[1] in [own["path"] for own in surveyed["divergences"]]

    with_wrong_secret(twins, "half.ts")
    assert signature in found(twins.report("diff", "--only", "throttled"), "violations")
    (method,) = twins.report("survey", "--only", "s3.*deleteObject")["methods"]
    assert method["status"] == "not_compared" and "signature" in method["reason"]


def test_record_writes_the_check(twins):
    seed = {
        "name": "a",
        "call": "s3.deleteObject",
        "input": {"Bucket": "pets", "Key": "a"},
        "response_status": 204,
    }
    config = CONFIG | {"region": "eu-west-1", "sqs_url": "http://sqs.test"}
    ignored = {"ignore_headers": ["*user-agent", "amz-sdk-*"], "ignore_query": ["x-id"]}
    fixtures = twins.fixtures(seed, config=config, hosts=["*.api.test"], **ignored)
    assert twins.report("record", fixtures)["ok"]
    scope = {"access_key_id": KEY, "region": "eu-west-1", "service": "s3"}
    assert json.loads(fixtures.read_text())["operations"][0]["expect"]["wire"] == {
        "method": "DELETE",
        "host": "pets.api.test",
        "path": "/a",
        "signature": {"aws_v4": {"secret": {"$$template": "{secret_access_key}"}, **scope}},
    }


PATH, QUERY, BODY = "/path/a%20b//c", {"b": "1 2", "a": "é/", "empty": ""}, "body"
HEADERS = {"x-amz-meta-note": "one   two", "x-amz-meta-z": "z"}
NODE_SIGNER = """
import { createHash, createHmac } from "node:crypto";
import { SignatureV4 } from "@smithy/signature-v4";
const [service, presign, credentials, request] = JSON.parse(process.argv[1]);
class Sha256 {
  constructor(key) { this.hash = key ? createHmac("sha256", key) : createHash("sha256"); }
  update(data) { this.hash.update(data); }
  async digest() { return this.hash.digest(); }
}
const isStorage = service === "s3";
const options = { uriEscapePath: !isStorage, applyChecksum: isStorage };
const signer = new SignatureV4({ service, credentials, region: "eu-west-1", sha256: Sha256, ...options });
if (presign && isStorage) request.headers["X-Amz-Content-Sha256"] = "UNSIGNED-PAYLOAD";
const unhoistableHeaders = new Set(["x-amz-meta-note", "x-amz-meta-z"]);
const signed = await (presign ? signer.presign(request, { unhoistableHeaders }) : signer.sign(request));
const query = Object.entries(signed.query).map((pair) => pair.map(encodeURIComponent).join("="));
console.log(JSON.stringify([`${signed.path}?${query.join("&")}`, signed.headers]));
"""


def signed_by_node(service, presign):
    request = {
        "method": "PUT",
        "path": PATH,
        "query": QUERY,
        "headers": HEADERS | {"host": "api.test"},
        "body": BODY,
    }
    given = json.dumps([service, presign, {"accessKeyId": KEY, "secretAccessKey": SECRET}, request])
    done = run("node", "--input-type=module", "--eval", NODE_SIGNER, given, cwd=EXAMPLE)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def signed_by_python(service, presign):
    request = AWSRequest("PUT", f"http://api.test{PATH}", HEADERS, BODY.encode(), QUERY)
    request.context["payload_signing_enabled"] = True
    if presign:
        # That signer would move a body into the query.
        request.data = None
    name = f"{'S3' * (service == 's3')}SigV4{'Query' * presign}Auth"
    getattr(auth, name)(Credentials(KEY, SECRET), service, "eu-west-1").add_auth(request)
    url = urlsplit(request.prepare().url)
    return f"{url.path}?{url.query}", dict(request.headers)


@pytest.mark.parametrize("presign", [False, True], ids=["headers", "url"])
@pytest.mark.parametrize("service", ["s3", "sqs"])
@pytest.mark.parametrize("sign", [signed_by_node, signed_by_python])
def test_a_real_signature_verifies_until_one_byte_changes(tmp_path, sign, service, presign):
    target, headers = sign(service, presign)
    body = "" if presign and sign is signed_by_python else BODY
    text = http(f"PUT {target}", body, **{name.lower(): value for name, value in headers.items()})
    signature = text.split("Signature=")[1][:64]
    day = text.split(KEY)[1].replace("%2F", "/")[1:9]
    time = text.split(f"{day}T")[1][:6]
    changes = {
        "method": ("PUT ", "PUt "),
        "path": ("/path/", "/patH/"),
        "escape in the path": ("a%20b", "a%21b"),
        "query name": ("b=1", "c=1"),
        "query value": ("b=1", "b=2"),
        "header value": ("one ", "onE "),
        "header name": ("x-amz-meta-z:", "x-amz-meta-y:"),
        "host": ("host: api", "host: Api"),
        "time": (f"T{time}", f"T{time[:5]}{int(time[5]) ^ 1}"),
        "day": (f"{day}T", f"{int(day[0]) ^ 1}{day[1:]}T"),
        "region": ("eu-west-1", "eu-west-2"),
        "key": (KEY, KEY[:-1] + "X"),
        "signature": (signature, signature[:-1] + "01"[signature[-1] == "0"]),
        **({"body": ("\r\n\r\nbody", "\r\n\r\nbodY")} if body and not (presign and service == "s3") else {}),
        **({"unsigned header": ("connection:", "x-amz-acl: a\r\nconnection:")} if service == "s3" else {}),
    }
    assert all(old in text for old, _ in changes.values())
    sent = {"as signed": text, "other spaces": text.replace("one   two", "one two")}
    sent |= {name: text.replace(old, new, 1) for name, (old, new) in changes.items()}
    anything = {"$$any": True}
    check = {"secret": SECRET, "access_key_id": KEY, "region": "eu-west-1", "service": service}
    wire = dict.fromkeys(["method", "path", "query"], anything) | {"body_text": {"$$optional": anything}}
    expect = {"wire": wire | {"signature": {"aws_v4": check}}}
    project = sample_project(tmp_path)
    project.fixtures(
        *(
            {"name": name, "handler": "send", "input": {"both": [own]}, "expect": expect}
            for name, own in sent.items()
        ),
        ignore_headers=["*"],
    )
    report = project.report("run", "fixtures.json", "--half", "raw.py:one")
    codes = {name: {code for code, _ in report.found(name, "one")} for name in sent}
    assert codes == {name: {"signature"} if name in changes else set() for name in sent}
    assert SECRET not in json.dumps(report)


@pytest.mark.parametrize("urls", ["steer", "rewrite"])
def test_minios_untrimmed_header_is_told_from_its_fix(project, urls):
    """https://github.com/minio/minio-py/issues/1434"""
    project.write(
        "half.py",
        f"""
        import io
        from minio import Minio
        from sdk_parity import Half

        def put(client, input):
            client.put_object("pets", "a", io.BytesIO(b"hi"), 2, metadata=input)

        half = Half(
            client=lambda config: Minio(
                config["base_url"].removeprefix("http://"),
                config["access_key_id"], config["secret_access_key"],
                secure=False, region="eu-west-1",
            ),
            handlers={{"put": put}},
            urls={urls!r},
        )
        """,
    )
    project.fixtures(
        {"name": "put", "input": {"note": "  spaced"}}, config=CONFIG, ignore_headers=["user-agent"]
    )
    halves = {version: python_release(f"minio=={version}") for version in ["7.2.8", "7.2.9"]}
    half = '[halves."{}"]\nfile = "half.py"\nenv = {{ PYTHONPATH = "{}" }}\n'
    project.write("parity.toml", "".join(half.format(*own) for own in halves.items()))
    (finding,) = project.report("diff")["divergences"]
    assert finding["path"] == "/requests/0/signature"
    assert [name for name, verdict in finding["values"].items() if verdict == "verifies"] == ["7.2.9"]
