"""A suite in many files, in JSON and YAML, with shared settings."""

import json

import pytest
from test_docs import blocks

SHARED, ITEMS = blocks("docs/suites.md", "yaml")
HALVES = ["--half", "half.mjs", "--half", "half.py"]
NAMES = ["typescript", "python"]


@pytest.fixture
def suite(project):
    project.write(
        "half.mjs",
        """
        import { defineHalf } from "sdk-parity";
        const client = ({ base_url, api_key }) => ({
          async getItem(id) {
            const headers = { authorization: `Bearer ${api_key}` };
            return (await fetch(`${base_url}/items/${id}`, { headers })).json();
          },
        });
        export default defineHalf({ client, handlers: { idle: () => null } });
        """,
    )
    project.write(
        "half.py",
        """
        import json
        from urllib.request import Request, urlopen
        from sdk_parity import Half

        class Shop:
            def __init__(self, config):
                self.config = config

            def get_item(self, id: str):
                headers = {"authorization": "Bearer " + self.config["api_key"]}
                return json.load(urlopen(Request(f"{self.config['base_url']}/items/{id}", headers=headers)))

        half = Half(client=Shop, handlers={"idle": lambda client, input: None})
        """,
    )
    project.write("suite/shared.yaml", SHARED)
    project.write("suite/items.yaml", ITEMS)
    project.fixtures({"name": "idle", "expect": {}}, name="suite/deep/idle.json")
    return project


@pytest.mark.parametrize(
    "paths", [["suite"], ["suite/**/*.*"], ["suite/items.yaml", "suite/deep"], ["./suite/", "suite/*.yaml"]]
)
def test_all_files_are_one_suite_and_each_is_read_once(suite, paths):
    report = suite.report("run", *paths, *HALVES)
    assert report["ok"] and report["summary"]["pass"] == 4


def test_a_handler_is_unused_only_if_no_file_uses_it(suite):
    done = suite.parity("run", "suite/items.yaml", *HALVES)
    assert done.returncode == 1 and "unused_handler" in done.stdout


def test_the_configuration_and_the_test_runners_take_a_folder(suite):
    suite.write("parity.toml", 'fixtures = "suite"\n[halves.python]\nfile = "half.py"\n')
    assert suite.report("run")["summary"]["pass"] == 2
    suite.write("test_parity.py", 'from half import half\ntest_parity = half.tests("suite")\n')
    assert "3 passed" in suite.run("pytest", "-q", "test_parity.py").stdout
    suite.write(
        "parity.test.mjs",
        """
        import test from "node:test";
        import { registerTests } from "sdk-parity";
        import half from "./half.mjs";
        registerTests(test, "suite/**/i*", half);
        """,
    )
    assert "# pass 3" in suite.run("node", "--test", "--test-reporter=tap", "parity.test.mjs").stdout


def test_a_failure_names_its_own_file_and_line(suite):
    suite.write("suite/items.yaml", ITEMS.replace("/items/7", "/items/8"))
    assert "suite/items.yaml:9" in suite.parity("run", "suite", *HALVES).stdout
    annotations = suite.parity("run", "suite", *HALVES, "--format", "github").stdout
    assert "file=suite/items.yaml,line=9" in annotations


def test_a_files_own_settings_lie_over_the_included_ones(suite):
    suite.write("suite/items.yaml", ITEMS + "config: { api_key: other }\nignore_headers: [x-other]\n")
    report = suite.report("run", "suite", *HALVES)
    for half in NAMES:
        assert report.found("get an item", half) == [("header", "/requests/0/headers/authorization")]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("again.yaml", ITEMS, "the first is at suite/again.yaml:4"),
        ("typo.json", '{"version": 2, "operatoins": []}', "typo.json:1:16"),
        ("empty.yaml", "", "empty.yaml"),
        ("cut.json", '{"version": 2, "operations": [', "cut.json:1"),
        ("items.yaml", ITEMS.replace("  call", "  cal"), "items.yaml:5:5"),
        ("items.yaml", ITEMS + "version: 2\n", "`version` is repeated"),
        ("items.yaml", ITEMS + "---\nversion: 2\n", "a second YAML document"),
        ("items.yaml", ITEMS.replace('"7"', ".inf"), "JSON cannot hold"),
        ("items.yaml", ITEMS.replace('"7"', "!env ID"), "the tag `env`"),
        ("items.yaml", ITEMS.replace("shared", "gone"), "cannot include suite/gone.yaml"),
        ("shared.yaml", SHARED + "include: shared.yaml\n", "form a cycle"),
        ("shared.yaml", SHARED + "timeout_ms: soon\n", "shared.yaml:5"),
        ("shared.yaml", SHARED + "operations: []\n", "cannot have `operations`"),
    ],
)
def test_a_mistake_in_any_file_stops_the_run(suite, name, text, said):
    suite.write(f"suite/{name}", text)
    done = suite.parity("run", "suite", *HALVES)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr, done.stderr


def test_includes_have_a_limit(suite):
    for number in range(40):
        suite.write(f"chain/{number}.yaml", f"include: {number + 1}.yaml\n")
    suite.write("suite/shared.yaml", SHARED + "include: ../chain/0.yaml\n")
    assert "limit of 32" in suite.parity("run", "suite", *HALVES).stderr


def test_no_operation_is_no_pass_and_other_files_are_named(suite):
    suite.write("other/package.json", '{"name": "x", "version": "1.0.0"}')
    for path in ["other", "suite/*.toml"]:
        assert suite.parity("run", path, *HALVES).returncode == 2
    suite.write("suite/package.json", '{"name": "x", "version": "1.0.0"}')
    done = suite.parity("run", "suite", *HALVES)
    assert done.returncode == 0 and "not read as fixtures: suite/package.json" in done.stderr


@pytest.mark.parametrize("name", ["items.yaml", "shared.yaml", "deep/idle.json"])
def test_a_report_never_replaces_a_file_of_the_suite(suite, name):
    before = (suite.folder / "suite" / name).read_bytes()
    assert suite.parity("run", "suite", *HALVES, "--output", f"json=suite/{name}").returncode == 2
    assert (suite.folder / "suite" / name).read_bytes() == before


def test_yaml_values_follow_version_1_2(project):
    project.write(
        "fixtures.yaml",
        """
        version: 2
        operations:
          - name: echo
            input: &values [no, 2024-01-02, 0o17, 1_000, 9007199254740993, ~, 1:30]
            expect: { result: ["no", "2024-01-02", 15, "1_000", 9007199254740993, null, "1:30"] }
          - { name: again, handler: echo, input: *values, expect: { result: *values } }
        """,
    )
    project.write("half.py", "import sdk_parity as p\nhalf = p.Half(dict, {'echo': lambda _, x: x})\n")
    assert project.report("run", "fixtures.yaml", "--half", "half.py")["summary"]["pass"] == 2


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_record_writes_into_each_file_in_its_own_format(suite, newline):
    bare = ITEMS[: ITEMS.index("    expect:")].replace("getItem", "getItem  # kept") + "# the end\n"
    (suite.folder / "suite/items.yaml").write_bytes(bare.replace("\n", newline).encode())
    suite.fixtures({"name": "idle"}, name="suite/deep/idle.json")
    done = suite.parity("record", "suite", *HALVES)
    assert done.returncode == 0, done.stdout + done.stderr
    text = (suite.folder / "suite/items.yaml").read_bytes().decode()
    assert text.count("\n") == text.count(newline)
    assert "getItem  # kept" in text and "# the end" in text and "path: /items/7" in text
    assert "expect" in json.loads((suite.folder / "suite/deep/idle.json").read_text())["operations"][0]
    assert (suite.folder / "suite/shared.yaml").read_text() == SHARED
    assert suite.report("run", "suite", *HALVES)["summary"]["pass"] == 4


@pytest.mark.parametrize("command", [["diff"], ["mutate"], ["probe", "--budget", "10", "--save"]])
def test_the_other_commands_take_a_suite_of_calls(suite, command):
    done = suite.parity(*command, "suite", *HALVES, "--format", "json")
    assert done.returncode in (0, 1) and json.loads(done.stdout)["fixtures"] == "suite", done.stderr
    assert suite.parity("diff", "suite", *HALVES).returncode in (0, 1)
