"""`probe` tells a release with a reported bug from its fix, with a seed that does not hint at the bug."""

import json

from corpus.releases import node_release, python_release

TOKEN = "fake-token-0123"


def python_half(client, handler, imports):
    return f"""from sdk_parity import Half
{imports}
half = Half(client=lambda config: {client}, handlers={{"call": lambda client, input: {handler}}})
"""


def probed(project, halves, config, **seed):
    """The report on these two halves, each a file and its environment. `diff` must see nothing."""
    tables = [
        f'[halves.{name}]\nfile = "{file}"\n'
        + "".join(f"env.{key} = {json.dumps(str(value))}\n" for key, value in env.items())
        for name, (file, env) in zip(["buggy", "fixed"], halves, strict=True)
    ]
    project.write("parity.toml", "\n".join(tables))
    ignored = ["user-agent", "x-stainless-*"]
    project.fixtures({"name": "call", **seed}, config=config, ignore_headers=ignored)
    assert project.report("diff")["ok"]
    return project.report("probe", "--budget", "300")


def python_releases(project, source, buggy, fixed, *others):
    project.write("half.py", source)
    return [("half.py", {"PYTHONPATH": python_release(own, *others)}) for own in (buggy, fixed)]


def test_a_base_url_with_no_last_slash(project):
    """slackapi/python-slack-sdk, pull 1594."""
    client = 'WebClient(token=config["token"], base_url=config["base_url"])'
    source = python_half(client, "client.chat_postMessage(**input).data", "from slack_sdk import WebClient")
    halves = python_releases(project, source, "slack-sdk==3.33.3", "slack-sdk==3.33.5")
    config = {"base_url": "https://slack.test/api/", "token": TOKEN}
    report = probed(project, halves, config, input={"channel": "C1", "text": "hi"}, response={"ok": True})
    (found,) = report["divergences"]
    assert (found["config"], found["harm"]) == ({"base_url": "https://slack.test/api"}, "wrong_place")
    assert found["values"] == {
        "buggy": "https://slack.test/chat.postMessage",
        "fixed": "https://slack.test/api/chat.postMessage",
    }


def test_a_link_to_the_next_page_with_a_space(project):
    """unioslo/harborapi, pull 38."""
    client = 'HarborAsyncClient(url=config["base_url"], username="ada", secret=config["secret"], raw=True)'
    source = python_half(client, "client.get_projects(**input)", "from harborapi import HarborAsyncClient")
    halves = python_releases(
        project, source, "harborapi==0.13.0", "harborapi==0.13.1", "pydantic==1.10.13", "httpx==0.24.1"
    )
    config = {"base_url": "https://harbor.test/api/v2.0", "secret": TOKEN}
    report = probed(project, halves, config, input={"page_size": 10}, response=[{"name": "library"}])
    (found,) = report["divergences"]
    assert "q=a b" in found["change"] and found["values"] == {"buggy": 1, "fixed": 2}


MINIO = """import { Client } from "%s/dist/esm/minio.mjs";
export default {
  client: (config) => new Client({ endPoint: new URL(config.base_url).hostname, region: "eu-west-1" }),
  handlers: { call: (client, input) => client.listObjects(input.bucket, "", true, { IncludeVersion: true }) },
};
"""
VERSIONS = """<ListVersionsResult><IsTruncated>false</IsTruncated>
<Version><Key>cat.png</Key><VersionId>v-one</VersionId><IsLatest>true</IsLatest><Size>3</Size>
<LastModified>2026-01-02T03:04:05.000Z</LastModified><ETag>"abc"</ETag></Version></ListVersionsResult>"""


def test_xml_text_that_looks_like_a_number(project):
    """minio/minio-js, pull 1193."""
    halves = [
        (project.write(f"half-{version}.mjs", MINIO % node_release(f"minio@{version}")).name, {})
        for version in ("7.1.1", "7.1.2")
    ]
    reply = {"headers": {"content-type": "application/xml"}, "body_text": VERSIONS}
    config = {"base_url": "https://s3.test"}
    report = probed(project, halves, config, input={"bucket": "pets"}, exchanges=[{"reply": reply}])
    found = {own["path"]: own["values"] for own in report["divergences"]}
    assert found["/result/0/versionId"] == {"buggy": 1234, "fixed": "1234"}


def test_a_key_that_follows_a_redirect_to_another_origin(project):
    """openai/openai-python, issue 3516."""
    client = (
        'AzureOpenAI(api_key=config["api_key"], azure_endpoint=config["base_url"], api_version="2024-10-21")'
    )
    source = python_half(client, "client.models.retrieve(**input).id", "from openai import AzureOpenAI")
    halves = python_releases(project, source, "openai==3.3.1", "openai==3.4.0")
    config = {"base_url": "https://azure.test", "api_key": TOKEN}
    report = probed(project, halves, config, input={"model": "small"}, response={"id": "small"})
    found = report["divergences"][0]
    assert (found["path"], found["harm"]) == ("/requests/1/headers/api-key", "credential")
    assert found["message"].endswith("in buggy") and TOKEN not in json.dumps(report)


OPENFGA = """from openfga_sdk import ClientConfiguration
from openfga_sdk.credentials import CredentialConfiguration, Credentials
from openfga_sdk.sync import OpenFgaClient

def configured(config):
    own = CredentialConfiguration("app", config["client_secret"], "fga", config["issuer_url"])
    return ClientConfiguration(api_url=config["base_url"], credentials=Credentials("client_credentials", own))
"""


def test_a_token_that_is_used_until_it_expires(project):
    """openfga/python-sdk, pull 283."""
    source = python_half("OpenFgaClient(configured(config))", "client.list_stores(input).to_dict()", OPENFGA)
    halves = python_releases(project, source, "openfga-sdk==0.10.2", "openfga-sdk==0.10.3")
    config = {"base_url": "https://fga.test", "issuer_url": "https://auth.test", "client_secret": TOKEN}
    replies = [{"access_token": "fake-access", "expires_in": 3600}, {"stores": [], "continuation_token": ""}]
    exchanges = [{"reply": {"body": own}} for own in replies]
    report = probed(project, halves, config, input={"page_size": 10}, exchanges=exchanges)
    found = {own["change"]: own["values"] for own in report["divergences"]}
    assert found["3595 s after the unchanged call on the same client"] == {"buggy": 3, "fixed": 4}
