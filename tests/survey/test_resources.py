"""SDKs that reach a resource by an overload or a subscript, and that put one value in different places."""

import pytest
from support import Report, run

from survey.shops import Shops, statuses


@pytest.fixture(scope="module")
def shops(tmp_path_factory):
    return Shops(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="module")
def report(shops):
    return shops.surveyed("npm:./library-node", "pypi:./library-python", "--save", "gate")


def test_an_overload_and_a_subscript_lead_to_the_same_methods(report):
    assert {call: own for call, own in statuses(report).items() if call.startswith("shelves")} == {
        "shelves().retrieve": "same",
        "shelves(name).retrieve": "same",
        "shelves(name).delete": "differs",
        "shelves(name).lock": "missing",
    }


def test_a_subscript_is_shown_as_users_write_it(report):
    (cause,) = [own for own in report["divergences"] if own["operation"] == "shelves(name).delete"]
    assert cause["calls"] == {
        "typescript": 'client.shelves("name101").delete()',
        "python": 'client.shelves["name101"].delete()',
    }


def test_an_option_of_the_api_among_those_of_the_http_client_is_not_missing(report):
    assert (statuses(report)["tidy"], report["parameters"]) == ("same", [])


def test_json_as_a_field_and_as_a_file_differs_only_in_the_head_of_its_part(report):
    causes = [own for own in report["divergences"] if own["operation"] == "label"]
    assert {(own["path"], own["harm"]) for own in causes} == {
        ("/requests/0/body/0/filename", "request"),
        ("/requests/0/body/0/content_type", "request"),
    }


def test_the_gate_has_both_methods_of_one_name(shops, report):
    gate = shops.folder / "gate"
    assert run("parity", "record", cwd=gate).returncode == 0
    judged = Report(run("parity", "run", "--format", "json", cwd=gate))
    for name in ["shelves.retrieve", "shelves(name).retrieve"]:
        assert [judged.row(name, half)["status"] for half in ["typescript", "python"]] == ["pass", "pass"]
