"""`diff`, `record` and `mutate` read XML, GraphQL, checksums and `times` as the judge does."""

import base64
import hashlib
import json
from urllib.parse import urlencode

from .common import RAW, found, http, sample_project, sending

BODY = "/requests/0/body"


def post(body):
    return [http("POST /", body, content_md5=base64.b64encode(hashlib.md5(body.encode()).digest()).decode())]


def graphql(query, **variables):
    return [http("POST /", json.dumps({"query": query, "variables": variables}))]


def graphql_get(query, **variables):
    return [http(f"GET /?{urlencode({'query': query, 'variables': json.dumps(variables), 'v': 2})}")]


def polls(*targets):
    return [http(f"GET {target}") for target in targets]


POLLING = {"exchanges": [{"times": [1, 3]}]}
SAME = [
    sending(
        "xml",
        post("<a xmlns='u'><b x='1'>&lt;</b><b/></a>"),
        post('<p:a xmlns:p="u"> <p:b x="1"><![CDATA[<]]></p:b><p:b/></p:a>'),
    ),
    sending("post", graphql("{ a b }", id=1), graphql("query {a,b} # c", id=1)),
    sending("get", graphql_get("{ a b }", id=1, x=2), graphql_get("{a,b}", x=2, id=1)),
    sending("times", polls("/a"), polls("/a", "/a", "/a"), **POLLING),
]


def test_diff_finds_meaning_and_lists_spelling_apart(tmp_path):
    project = sample_project(tmp_path)
    project.fixtures(
        *SAME,
        sending("text", post("<a><b>1</b><b>2</b></a>"), post("<a><b>1</b><b>3</b></a>")),
        sending("order", post("<a><b/><c/></a>"), post("<a><c/><b/></a>")),
        sending("one more", post("<a><b/></a>"), post("<a><b/><b/></a>")),
        sending("checksum", post("<a/>"), [http("POST /", "<a/>", content_md5="A" * 22 + "==")]),
        sending("query", graphql("{ a b }"), graphql("{ ab }")),
        sending("variables", graphql_get("{ a }", id=1), graphql_get("{ a }", id="1")),
        sending("later poll", polls("/a"), polls("/a", "/a?x=1"), **POLLING),
        sending("too often", polls("/a"), polls(*["/a"] * 4), **POLLING),
    )
    report = project.report("diff", "fixtures.json", *RAW)
    assert found(report) == [
        ("text", f"{BODY}/a/b/1"),
        ("order", f"{BODY}/a/#order"),
        ("one more", f"{BODY}/a/b"),
        ("checksum", "/requests/0/headers/content-md5"),
        ("query", f"{BODY}/query"),
        ("variables", "/requests/0/query/variables/id"),
        ("later poll", "/requests/0/query/x"),
        ("too often", "/requests"),
    ]
    assert {name for name, _ in found(report, "spellings")} == {"xml", "post", "get"}


def test_record_writes_each_in_its_own_form_and_mutate_finds_it_tight(tmp_path):
    project = sample_project(tmp_path)
    fixtures = project.fixtures(*SAME)
    assert project.report("record", fixtures, *RAW)["ok"]
    xml, in_body, in_query, _ = json.loads(fixtures.read_text())["operations"]
    assert xml["expect"]["wire"]["xml"] == '<a xmlns="u"><b x="1">&lt;</b><b></b></a>'
    assert xml["expect"]["wire"]["headers"] == {"content-md5": {"$$checksum": "md5"}}
    assert in_body["expect"]["wire"]["graphql"] == {"query": "{ a b }", "variables": {"id": 1}}
    assert in_query["expect"]["wire"]["graphql"] == {"query": "{ a b }", "variables": {"id": 1, "x": 2}}
    assert in_query["expect"]["wire"]["query"] == {"v": "2"}
    assert project.report("run", fixtures, *RAW)["ok"]

    def survivors():
        report = project.report("mutate", fixtures, *RAW, "--kind", "observation")
        return {own["path"] for own in report["survivors"]}

    assert survivors() == set()
    # A client that sent another text would also send its checksum, so that must not count as a check.
    fixtures.write_text(fixtures.read_text().replace("&lt;</b><b></b>", r"{\"$$any\": true}</b><b/>"))
    assert survivors() == {f"{BODY}/a/b/0/#text"}
