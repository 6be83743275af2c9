"""A report names what each half loaded, and says when two halves loaded the same."""

import pytest

NODE = """
    import { defineHalf } from "sdk-parity";
    import { Client } from "acme";
    export default defineHalf({ client: () => new Client(), handlers: { get: () => 1 } });
"""
PYTHON = """
    from acme import Client
    from sdk_parity import Half
    half = Half(client=lambda config: Client(), handlers={"get": lambda client, input: 1})
"""


def install_node(project, folder, version):
    project.write(f"{folder}/node_modules/acme/package.json", f'{{"name": "acme", "version": "{version}"}}')
    project.write(f"{folder}/node_modules/acme/index.js", "exports.Client = class {};")


def install_python(project, folder, version):
    project.write(f"{folder}/acme/__init__.py", "class Client: ...")
    project.write(f"{folder}/acme-{version}.dist-info/METADATA", f"Name: acme\nVersion: {version}\n")
    project.write(f"{folder}/acme-{version}.dist-info/RECORD", "acme/__init__.py,,\n")


@pytest.mark.parametrize(
    ("file", "source", "install", "place"),
    [("half.mjs", NODE, install_node, "node_modules/acme"), ("half.py", PYTHON, install_python, "acme")],
    ids=["node", "python"],
)
def test_two_versions_that_resolve_to_one_install_are_named(project, file, source, install, place):
    project.fixtures({"name": "get", "expect": {"result": 1}})
    for folder in ("old", "new"):
        project.write(f"{folder}/{file}", source)
    halves = ["fixtures.json", "--half", f"old=old/{file}", "--half", f"new=new/{file}"]
    install(project, ".", "1.0.0")
    for command in ("run", "diff"):
        *notes, summary = project.parity(command, *halves).stdout.splitlines()
        assert "old and new loaded the same install of acme 1.0.0" in summary
        assert f"new loaded acme 1.0.0 from {place}" in notes[-1]
    install(project, "new", "2.0.0")
    assert "same" not in project.parity("diff", *halves).stdout
    assert [half["packages"] for half in project.report("diff", *halves)["halves"]] == [
        [{"name": "acme", "version": "1.0.0", "folder": place}],
        [{"name": "acme", "version": "2.0.0", "folder": f"new/{place}"}],
    ]


def test_a_package_that_is_chosen_at_run_time_is_named(project):
    project.fixtures({"name": "get", "expect": {"result": 1}})
    install_node(project, ".", "1.0.0")
    project.write(
        "half.mjs",
        NODE.replace('import { Client } from "acme"', "const { Client } = await import(process.env.SDK)"),
    )
    report = project.report("run", "fixtures.json", "--half", "half.mjs", env={"SDK": "acme"})
    assert [package["name"] for package in report["halves"][0]["packages"]] == ["acme"]
