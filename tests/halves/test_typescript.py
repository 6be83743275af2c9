"""A TypeScript half loads the same files with tsx and without it, and starts without it where it can."""

import json

import pytest

HALF = """
import {{ defineHalf }} from "sdk-parity";
{imports}

enum Loader {{ Node = "node", Tsx = "tsx" }}
class Client {{
  constructor(readonly loader: Loader) {{}}
}}
const loaded = () => Object.keys((process as any).mainModule.constructor._cache);
const hasTsx = () => loaded().some((file) => /tsx.dist/.test(file));

export default defineHalf({{
  client: () => new Client(hasTsx() ? Loader.Tsx : Loader.Node),
  handlers: {{ load: async (client: Client) => [client.loader, {value}] }},
}});
"""
BUILT, SOURCE = 'export const from = "built";', 'export const from: string = "source";'
PACKAGE = {
    "node_modules/shop/package.json": '{"type": "module", "main": "index.js"}',
    "node_modules/shop/index.js": BUILT,
}
ALIAS = json.dumps({"compilerOptions": {"paths": {"shop": ["./sdk.ts"]}}})
FROM = 'import {{ from, OnlyAType }} from "{}"; let unused: OnlyAType;'.format
CASES = {
    "a package": (FROM("shop"), PACKAGE, ["node", "built"]),
    "plain JavaScript": (FROM("./sdk.mjs"), {"sdk.mjs": BUILT}, ["node", "built"]),
    "no ending": (FROM("./sdk"), {"sdk.ts": SOURCE}, ["tsx", "source"]),
    "a stale build beside its source": (
        FROM("./sdk.js"),
        {"sdk.js": BUILT, "sdk.ts": SOURCE},
        ["tsx", "source"],
    ),
    "an alias": (FROM("shop"), {**PACKAGE, "sdk.ts": SOURCE, "tsconfig.json": ALIAS}, ["tsx", "source"]),
    "an inherited alias": (
        FROM("shop"),
        {**PACKAGE, "sdk.ts": SOURCE, "base.json": ALIAS, "tsconfig.json": '{"extends": "./base.json"}'},
        ["tsx", "source"],
    ),
    "through JavaScript": (
        FROM("./index.mjs"),
        {"index.mjs": 'export { from } from "./sdk.mts";', "sdk.mts": SOURCE},
        ["tsx", "source"],
    ),
    "a package for bundlers": (
        FROM("shop"),
        {
            **PACKAGE,
            "node_modules/shop/index.js": 'export * from "./sdk";',
            "node_modules/shop/sdk.js": BUILT,
        },
        ["tsx", "built"],
    ),
}


def loaded(project, imports, value="from"):
    project.write("half.ts", HALF.format(imports=imports, value=value))
    project.fixtures({"name": "load", "expect": {"result": "shown"}})
    report = project.report("run", "fixtures.json", "--half=half.ts", env={"PARITY_CACHE_DIR": "cache"})
    (mismatch,) = report.row("load", "typescript")["mismatches"]
    return mismatch["actual"] if mismatch["code"] == "result" else mismatch


@pytest.mark.parametrize("kind", ["module", "commonjs"])
@pytest.mark.parametrize("name", CASES)
def test_an_import_reaches_the_file_that_typescript_means(project, kind, name):
    imports, files, expected = CASES[name]
    for file, text in {"package.json": json.dumps({"type": kind}), **files}.items():
        project.write(file, text)
    assert [loaded(project, imports) for _ in ["cold", "warm"]] == [expected, expected]


def test_what_is_loaded_later_or_awaited_at_the_top_works(project):
    project.write("package.json", '{"type": "module"}')
    project.write("sdk.ts", SOURCE)
    assert loaded(project, "", '(await import("./sdk" + ".ts")).from') == ["tsx", "source"]
    assert loaded(project, 'const from: string = await Promise.resolve("awaited");')[1] == "awaited"


def test_an_edited_half_is_compiled_again(project):
    assert [loaded(project, "", value) for value in ["1", "2"]] == [["node", 1], ["node", 2]]


@pytest.mark.parametrize("kind", ["module", "commonjs"])
def test_a_crash_names_the_line_of_the_source(project, kind):
    project.write("package.json", json.dumps({"type": kind}))
    crash = loaded(project, "", "(client as any).missing()")
    assert crash["code"] == "crash" and "half.ts:13:" in json.dumps(crash)
