"""What `parity probe` varies around a call: the base URL, redirects, and other calls on the client."""

import json
import shutil

import pytest
from support import ROOT

CONFIG = {"base_url": "http://api.test", "api_key": "fake-key"}
GET = {"handler": "get", "input": {"team": "a"}}
TOKEN = [{"reply": {"body": {"expires_in": 600}}}, {"reply": {"body": {}}}]
HALVES = """
[halves.sound]
file = "session.py"
[halves.flawed]
file = "session.py"
env = { FLAWED = "1" }
"""


@pytest.fixture
def probe(project):
    shutil.copy(ROOT / "tests/twins/session.py", project.folder)
    project.write("parity.toml", HALVES)

    def probe(flaw, seed, *arguments, **top_level):
        config = CONFIG | {"flaw": flaw} | seed.get("config", {})
        project.fixtures({"name": "seed", **seed}, config=config, **top_level)
        return project.report("probe", *(arguments or ["--budget", "400"]))

    return probe


def shown(findings):
    return [(each["change"], each["path"], each["harm"]) for each in findings]


def test_sound_halves_give_no_finding_in_one_process_or_in_several(probe):
    seed = {"handler": "log_in_and_get", "input": {"team": "a"}, "exchanges": TOKEN}
    alone, spread = (probe(None, seed, "--budget", "400", "--jobs", jobs) for jobs in "13")
    assert alone["ok"] and alone["search"]["untried"] == 0 and alone == spread


@pytest.mark.parametrize(
    ("flaw", "seed", "found"),
    [
        ("drops_port", GET, ('config.base_url = "http://api.test:8443"', "/requests/0/url", "wrong_place")),
        (
            "follows",
            GET,
            ("reply is a 307 redirect to another origin", "/requests/1/headers/x-shop", "credential"),
        ),
        (
            "remembers",
            GET,
            ("no team, after the unchanged call on the same client", "/requests/1/headers/x-team", "header"),
        ),
        (
            "remembers",
            {"steps": [GET | {"response": {}}] * 2},
            ("step 2: no team", "/requests/1/headers/x-team", "header"),
        ),
        (
            "renews_late",
            {"handler": "log_in_and_get", "exchanges": TOKEN},
            ("595 s after the unchanged call on the same client", "/requests", "request"),
        ),
    ],
)
def test_a_flaw_is_found_and_its_saved_operation_shows_it(project, probe, flaw, seed, found):
    assert shown(probe(flaw, seed, "--budget", "400", "--save")["divergences"])[0] == found
    saved = json.loads((project.folder / "fixtures.json").read_text())["operations"][1]["name"]
    assert {each["operation"] for each in project.report("diff")["divergences"]} >= {saved}


def test_a_key_that_every_half_leaks_is_a_violation_though_its_header_is_ignored(project, probe):
    report = probe("follows", GET | {"config": {"in_both": True}}, ignore_headers=["x-*"])
    assert report["divergences"] == [] and "fake-key" not in json.dumps(report)
    assert [harm for _, _, harm in shown(report["violations"])] == ["credential"]


def test_every_kind_and_field_comes_before_any_repeat_and_the_rest_is_named(project, probe):
    seed = GET | {"response": {f"field{number}": "a" for number in range(30)}}
    search = probe(None, seed, "--budget", "5")["search"]
    assert "reply.field29 of seed" in search["never_varied"]
    assert sum(search["untried_by_part"].values()) == search["untried"]
    search = probe(None, seed, "--budget", 5 + len(search["never_varied"]))["search"]
    assert search["never_varied"] == [] and search["untried_by_part"]["reply fields"] > 700
    assert "to reply fields" in project.parity("probe", "--budget", "5").stdout


def test_what_a_half_cannot_take_is_counted(project, probe):
    file = project.folder / "session.py"
    file.write_text(
        file.read_text().replace("client=Session,", 'client=Session, unsupported={"steps": "no"},')
    )
    assert probe("remembers", GET)["search"]["unsupported"] == {"`steps`": 2}
