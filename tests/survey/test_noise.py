"""What looks like a difference and is none, and what looks like many differences and is one."""

import pytest

from survey.shops import Shops, statuses


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return Shops(tmp_path_factory.mktemp("post")).surveyed("npm:./post-node", "pypi:./post-python")


def causes(report, *methods):
    return [
        (own["path"], own["harm"], own["methods"])
        for own in report["divergences"]
        if any(place["operation"] in methods for place in own["occurrences"])
    ]


def test_a_key_that_could_go_in_several_places_is_given_once(report):
    assert report["clients"] == {
        "typescript": "new sdk.Client(config.api_key)",
        "python": 'sdk.Client(api_key=config["api_key"])',
    }


def test_a_parameter_in_another_form_is_not_missing(report):
    uncompared = {own["calls"]["python"]: own.get("parameters_not_compared") for own in report["methods"]}
    for method in ["rotate", "rename", "search"]:
        assert (statuses(report)[method], uncompared[method]) == ("same", None), method
    assert (list(uncompared["ping"]), list(uncompared["box"])) == (["options"], ["box_name"])
    assert list(uncompared["list_stamps"]) == ["after"]
    assert statuses(report)["desk(place).ring"] == "not_compared"


def test_what_only_resembles_noise_is_still_found(report):
    assert {(own["calls"]["python"], own["name"]) for own in report["parameters"]} == {
        ("print", "images"),
        ("watch", "limit"),
        ("parcel", "version"),
        ("route(id, region).walk", "region"),
    }
    assert causes(report, "tag") == [("/requests/0/headers/x-sdk-name", "header", 1)]
    assert statuses(report)["old.mail.runs.cancel"] == "missing"


def test_an_input_that_is_the_name_of_the_sdk_by_chance_is_no_difference(report):
    assert statuses(report)["pick"] == "same"


def test_a_method_whose_twin_cannot_show_its_request_is_not_missing(report):
    assert (statuses(report)["listFiles"], statuses(report)["sendBigParcel"]) == ("not_compared",) * 2


def test_helpers_are_left_out(report):
    assert {"do_request", "address.change"} <= {own["call"] for own in report["left_out"]}


def test_one_way_to_escape_is_one_cause_wherever_in_the_path(report):
    assert causes(report, "letter", "cancel") == [("/requests/0/url", "wrong_place", 2)]


def test_a_form_against_json_is_one_cause(report):
    assert causes(report, "greet", "wave") == [("/requests/0/body", "request", 2)]


def test_a_value_that_every_half_has_in_the_path_is_not_lost(report):
    assert causes(report, "stamp", "sign") == [("/requests/0/body/id", "request", 2)]


def test_a_placeholder_for_an_empty_step_is_one_cause_whatever_its_name(report):
    assert causes(report, "draft", "folder") == [("/requests/0/url", "wrong_place", 2)]


def test_a_default_that_comes_with_any_option_is_one_cause_and_no_loss(report):
    assert causes(report, "weigh") == [("/requests/0/body/rounds", "request", 1)]


def test_a_random_value_of_one_half_is_one_cause(report):
    assert causes(report, "trace") == [("/requests/0/body/trace", "request", 1)]


def test_an_empty_cookie_is_no_credential(report):
    assert causes(report, "browse") == [("/requests/0/headers/cookie", "header", 1)]


def test_blank_space_in_the_json_of_a_field_is_a_spelling(report):
    assert statuses(report)["layout"] == "same"
    assert any("layout" in [own["operation"], *own.get("also", [])] for own in report["spellings"])
