"""A bug in the half never satisfies `expect.error`; an error of the SDK does."""

import pytest
from halves.ways import NODE_WAYS, WAYS, operation, run_half, sample_project

# Each with the file that its stack must show.
CRASHES = {
    "misspelt_name": "bugs",
    "misspelt_method": "bugs",
    "misspelt_method_after_await": "bugs",
    "misspelt_input": "bugs",
    "misspelt_import": "bugs",
    "wrong_call": "bugs",
    "wrong_call_of_standard_library": "bugs",
    "bug_in_stream": "bugs",
    "failed_assertion": "bugs",
    "bug_in_other_file": "other_handlers",
    "bug_in_bound_handler": "other_handlers",
    "factory_throws": "bugs",
    "error_throws": "bugs",
    "close_throws": "bugs",
}
ERRORS = {
    "sdk_type_error": {"message": "id must be a string"},
    "sdk_type_error_async": {"message": "id must be a string"},
    "handler_throws_on_purpose": {"message": "on purpose"},
}


@pytest.fixture(scope="module", params=WAYS)
def ran(request, tmp_path_factory):
    project = sample_project(
        tmp_path_factory.mktemp("bugs"),
        *[operation(name, input={}, config={"case": name}, error={"$$any": True}) for name in CRASHES],
        *[operation(name, error=error) for name, error in ERRORS.items()],
        operation("reset", {"method": "GET", "path": "/a"}, transport="error", error={"$$any": True}),
        operation("other_message", handler="sdk_type_error", error={"message": "another"}),
    )
    return ".mjs" if request.param in NODE_WAYS else ".py", run_half(project, request.param, "bugs")


def test_a_bug_in_the_half_is_a_crash_with_its_stack(ran):
    extension, verdicts = ran
    assert {name: verdicts.found[name] for name in CRASHES} == {name: [("crash", "")] for name in CRASHES}
    stacks = {name: verdicts.text[name].partition("rerun")[0] for name in CRASHES}
    assert [name for name, file in CRASHES.items() if f"/{file}{extension}" not in stacks[name]] == []


def test_an_error_of_the_sdk_is_compared(ran):
    _, verdicts = ran
    assert [name for name in [*ERRORS, "reset"] if not verdicts.passed(name)] == []
    assert verdicts.found["other_message"] == [("error", "/error/message")]
