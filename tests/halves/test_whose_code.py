"""Which code is the user's own and which the SDK's, wherever each of them lies."""

import pytest

ANY_ERROR = {"error": {"$$any": True}}
# By handler, whether its exception is a bug of the user's.
IS_BUG = {
    "helper_typo": True,
    "helper_misspelt_method": True,
    "helper_in_a_folder": True,
    "helper_called_back_by_the_sdk": True,
    "helper_refuses": False,
    "sdk_slips": False,
    "sdk_slips_through_a_helper": False,
    "sdk_function_slips": False,
    "other_project_slips": False,
}
PYTHON = {
    "sdk/__init__.py": "from .client import Client\nfrom .text import shout\n",
    "sdk/client.py": """
        from .text import shout
        class Client:
            def find(self, id): return shout(id)
            def each(self, callback): return callback()
    """,
    "sdk/text.py": "def shout(text): return text.upper()",
    "vendored/pyproject.toml": "",
    "vendored/other.py": "def size(text): return len(text)",
    "support/more.py": "def call(client): return client.fnid('a')",
    "helper.py": """
        def typo(): return clinet
        def misspelt(client): return client.fnid("a")
        def refuse(): raise TypeError("no")
        def find(client): return client.find(None)
    """,
    "half.py": """
        import helper, sdk
        from sdk_parity import Half
        from support import more
        from vendored import other
        half = Half(client=lambda config: sdk.Client(), handlers={
            "helper_typo": lambda c, i: helper.typo(),
            "helper_misspelt_method": lambda c, i: helper.misspelt(c),
            "helper_in_a_folder": lambda c, i: more.call(c),
            "helper_called_back_by_the_sdk": lambda c, i: c.each(helper.typo),
            "helper_refuses": lambda c, i: helper.refuse(),
            "sdk_slips": lambda c, i: c.find(None),
            "sdk_slips_through_a_helper": lambda c, i: helper.find(c),
            "sdk_function_slips": lambda c, i: sdk.shout(None),
            "other_project_slips": lambda c, i: other.size(None),
        })
    """,
}
NODE = {
    "sdk/index.mjs": """
        import { shout } from "./text.mjs";
        export { shout };
        export class Client {
          find(id) { return shout(id); }
          each(callback) { return callback(); }
        }
    """,
    "sdk/text.mjs": "export const shout = (text) => text.toUpperCase();",
    "vendored/package.json": "{}",
    "vendored/other.mjs": "export const size = (text) => text.length;",
    "support/more.mjs": "export const call = (client) => client.fnid('a');",
    "helper.mjs": """
        export const typo = () => clinet;
        export const misspelt = (client) => client.fnid("a");
        export function refuse() { throw new TypeError("no"); }
        export const find = (client) => client.find(null);
    """,
    "half.mjs": """
        import { defineHalf } from "sdk-parity";
        import * as helper from "./helper.mjs";
        import * as sdk from "./sdk/index.mjs";
        import * as more from "./support/more.mjs";
        import * as other from "./vendored/other.mjs";
        export default defineHalf({ client: () => new sdk.Client(), handlers: {
          helper_typo: () => helper.typo(),
          helper_misspelt_method: (c) => helper.misspelt(c),
          helper_in_a_folder: (c) => more.call(c),
          helper_called_back_by_the_sdk: (c) => c.each(helper.typo),
          helper_refuses: () => helper.refuse(),
          sdk_slips: (c) => c.find(null),
          sdk_slips_through_a_helper: (c) => helper.find(c),
          sdk_function_slips: () => sdk.shout(null),
          other_project_slips: () => other.size(null),
        } });
    """,
}


@pytest.mark.parametrize(("half", "files"), [("half.py", PYTHON), ("half.mjs", NODE)], ids=["python", "node"])
def test_a_helpers_bug_is_a_crash_and_an_sdk_in_the_same_repository_has_errors(project, half, files):
    for name, text in files.items():
        project.write(name, text)
    project.fixtures(*[{"name": name, "expect": ANY_ERROR} for name in IS_BUG])
    rows = project.report("run", "fixtures.json", "--half", half)["results"]
    codes = {row["operation"]: [each["code"] for each in row["mismatches"]] for row in rows}
    assert codes == {name: ["crash"] if is_bug else [] for name, is_bug in IS_BUG.items()}
