"""Calls by name in Node: each kind of signature and type, where types are found, and their cache."""

import json
import shutil
from pathlib import Path

import pytest
from halves.ways import NODE_RUNNERS, SAMPLES, run_half
from support import Project

PACKAGES = Path(__file__).parent / "node"
DAY = "2024-05-06T07:08:09.000Z"
DATE = f"Date {DAY}"
FILE = {"$$file": {"name": "a.txt", "content_type": "text/plain", "text": "hi"}}
BYTES = {"$$bytes": "aGk="}
SHOP = """
    import { defineHalf } from "sdk-parity";
    import { Shop } from "shop";
    export default defineHalf({ client: (config) => new Shop(config.base_url) });
"""


def call(path, given, result, name=None):
    return {"name": name or path, "call": path, "input": given, "expect": {"result": result}}


def refused(name, path, given):
    """Any error of the SDK would satisfy it."""
    return {"name": name, "call": path, "input": given, "expect": {"error": {"$$any": True}}}


class Shop(Project):
    def __init__(self, folder):
        super().__init__(folder)
        shutil.copytree(PACKAGES, folder / "node_modules", dirs_exist_ok=True)
        shutil.copy(SAMPLES / "reporter.mjs", folder)
        self.write("package.json", "{}")
        self.cache = folder / "cache"

    def verdicts(self, half, way="command-node", **env):
        return run_half(self, way, half, env={"PARITY_CACHE_DIR": str(self.cache), **env})

    def assert_passes(self, half, way="command-node", **env):
        verdicts = self.verdicts(half, way, **env)
        assert verdicts.exit_code == 0 and verdicts.status, verdicts.output

    def methods(self, half):
        done = self.parity(
            "surface", "--half", half, "--format", "json", env={"PARITY_CACHE_DIR": str(self.cache)}
        )
        assert done.returncode == 0, done.stderr
        return {each["call"]: each["parameters"] for each in json.loads(done.stdout)["methods"]}


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path)


JSON = {"content-type": "application/json"}
ORDER = {"id": "o1", "@type": "rush", "gift_note": "hi"}
TYPED = [
    call("positional", {"item_id": "a", "colour": "red"}, ["a", "undefined", "red"]),
    call("positional", ["a", 2], ["a", 2], "by_position"),
    call(
        "options",
        {"item_id": "a", "sort_by": "b", "page_size": 1},
        [{"itemId": "a", "sortBy": "b", "pageSize": 1}],
    ),
    call("positional(id, many, unsaid)", {"many": 2, "id": "a"}, ["a", 2], "by_place"),
    call("options(itemId=id)", {"id": "a", "sort_by": "b"}, [{"itemId": "a", "sortBy": "b"}], "renamed"),
    call("overloaded", {"item_id": "a"}, ["a"]),
    call("overloaded", {"page_size": 1}, [{"pageSize": 1}], "second_overload"),
    call("generic", {"page_size": 1}, [{"pageSize": 1}]),
    call(
        "recursive",
        {
            "filter": {"field_name": "a", "any_of": [{"field_name": "b"}]},
            "tree": {"kept_key": [["x"]]},
            "envelope": {"the_item": DAY, "next_one": {"the_item": DAY}},
        },
        [
            {"fieldName": "a", "anyOf": [{"fieldName": "b"}]},
            {"kept_key": [["x"]]},
            {"theItem": DATE, "nextOne": {"theItem": DATE}},
        ],
    ),
    call(
        "pay",
        {"payment": {"kind": "bank", "paid_at": DAY}, "metadata": {"kept_key": "x"}},
        [{"kind": "bank", "paidAt": DATE}, {"kept_key": "x"}],
    ),
    call(
        "natives",
        {"at": DAY, "big": 2**63 + 1, "buffer": BYTES, "blob": FILE, "stream": FILE},
        [
            {
                "at": DATE,
                "big": f"bigint {2**63 + 1}",
                "buffer": "Buffer hi",
                "blob": "File a.txt text/plain hi",
                "stream": "Readable hi",
            }
        ],
    ),
    call("charge", {"price": {"whole_units": 3, "currency": "EUR"}}, ["Money 3 EUR"]),
    call("tag", {"labels": ["a", "b"]}, ["a", "b"]),
    call("lazy_shelf.put", {"item_name": "a"}, ["lazy", {"itemName": "a"}], "lazy_getter"),
    call("shelf(shelf_id).put", {"shelf_id": "s", "added_at": DAY}, ["s", {"addedAt": DATE}], "on_the_way"),
    call("pages", {}, [1, 2]),
    {
        "name": "wire_names",
        "call": "order",
        "input": {"body": ORDER},
        "response": {"id": "o2", "new_key": 1},
        "expect": {
            "wire": {"method": "POST", "path": "/orders", "headers": JSON, "body": ORDER},
            "result_from": "response",
        },
    },
    {
        "name": "cancelled",
        "steps": [
            {
                "call": "wait",
                "exchanges": [{"wire": {"method": "GET", "path": "/slow"}, "reply": {"status": 200}}],
                "cancel": {"at": "after_send"},
                "expect": {"error": {"message": "cancelled"}},
            }
        ],
    },
]


@pytest.mark.parametrize("way", ["command-node", *NODE_RUNNERS])
def test_each_kind_of_signature_and_type(shop, way):
    shop.fixtures(*TYPED)
    shop.write("half.mjs", SHOP)
    shop.assert_passes("half.mjs", way)


def test_a_call_that_cannot_be_made_is_never_the_error_of_the_sdk(shop):
    wrong = {
        "unknown_input": ("options", {"item_id": "a", "sorted": "b"}, "missing_parameter"),
        "missing_input": ("positional", {"count": 1}, "missing_parameter"),
        "no_overload": ("overloaded", {"page": 1}, "missing_parameter"),
        "private": ("secret", {}, "missing_handler"),
        "constructor_throws": ("charge", {"price": {"whole_units": 1, "currency": "XXX"}}, "crash"),
        "value_changed": ("charge", {"price": {"whole_units": 1.5, "currency": "EUR"}}, "crash"),
    }
    shop.fixtures(*(refused(name, path, given) for name, (path, given, _) in wrong.items()))
    shop.write("half.mjs", SHOP)
    found = shop.verdicts("half.mjs").found
    assert {name: found[name][0][0] for name in wrong} == {name: each[2] for name, each in wrong.items()}


def test_the_listing_has_public_methods_with_their_types(shop):
    shop.write("half.mjs", SHOP)
    methods = shop.methods("half.mjs")
    assert "secret" not in methods and "lazyShelf.put" in methods and "shelf(shelfId).put" in methods
    assert methods["positional"] == [
        {"name": "itemId", "required": True, "schema": {"type": "string"}},
        {"name": "count", "required": False, "schema": {"type": "number"}},
        {"name": "colour", "required": False, "schema": {"enum": ["blue", "red"]}},
    ]


def test_an_untyped_mapping_gets_its_types_from_the_objects(shop):
    shop.write(
        "half.ts",
        """
        import * as commands from "commands";
        import { defineHalf } from "sdk-parity";
        import * as shop from "shop";
        const makers: any = {
          shop: () => new shop.Shop(""), made: () => shop.connect(), store: () => new commands.StoreClient(),
        };
        export default defineHalf({ client: () => Object.fromEntries<any>(Object.entries(makers)) });
        """,
    )
    shop.fixtures(
        call("shop.generic", {"page_size": 1}, [{"pageSize": 1}]),
        call("made.ping", {"host_name": "h", "at": DAY}, ["h", DATE]),
        call(
            "store.put_thing",
            {"thing_name": "a", "expires": DAY},
            ["PutThingCommand", "ThingName String", "Expires Date"],
        ),
        call("store.list_things", {}, ["ListThingsCommand"]),
        refused("unknown_input", "store.list_things", {"most": 1}),
    )
    verdicts = shop.verdicts("half.ts")
    assert [name for name in verdicts.status if not verdicts.passed(name)] == ["unknown_input"], (
        verdicts.output
    )
    assert {"shop.pay", "made.ping", "store.PutThing"} <= set(shop.methods("half.ts"))


def test_the_sources_of_a_half_give_its_types_and_listing_them_calls_nothing(shop):
    shop.write(
        "half.ts",
        """
        import { defineHalf } from "sdk-parity";
        export const other = defineHalf({
          name: "other", client: () => ({ year: async (when: string) => when }),
        });
        export default defineHalf({ client: () => ({ year: async (when: Date) => when.getUTCFullYear() }) });
        """,
    )
    shop.fixtures(call("year", {"when": DAY}, 2024))
    shop.assert_passes("half.ts")
    shop.write(
        "wipe.ts",
        """
        import { writeFile } from "node:fs/promises";
        import { defineHalf } from "sdk-parity";
        export default defineHalf({ client: () => ({ wipe: () => writeFile("called", "") }) });
        """,
    )
    assert list(shop.methods("wipe.ts")) == ["wipe"] and not (shop.folder / "called").exists()


def test_plain_javascript_shows_its_parameters(shop):
    shop.write(
        "half.cjs",
        """
        class Plain {
          find(itemId /* , notThis */, limit = Math.max(1, 2),
               { sortBy = ")", page: { pageSize } = {} } = {}) {
            return [itemId, limit, sortBy, pageSize ?? null];
          }
          /** @param {Date} when */
          year(when) { return when.getUTCFullYear(); }
        }
        Plain.prototype.added = (firstName, { ...others }) => [firstName, others];
        module.exports = require("sdk-parity").defineHalf({ client: () => new Plain() });
        """,
    )
    shop.fixtures(
        call("find", {"item_id": "a", "page": {"page_size": 5}}, ["a", 2, ")", 5]),
        call("year", {"when": DAY}, 2024),
        call("added", ["a", {"kept_key": 1}], ["a", {"kept_key": 1}]),
        refused("unknown_input", "find", {"not_this": 1}),
    )
    verdicts = shop.verdicts("half.cjs")
    assert [name for name in verdicts.status if not verdicts.passed(name)] == ["unknown_input"], (
        verdicts.output
    )


def test_the_compiler_is_loaded_only_while_the_cache_has_no_answer(shop):
    shop.write(
        "half.cjs",
        """
        const { Shop } = require("shop");
        const isLoaded = () => Object.keys(require.cache).some((file) => file.includes("ts-morph"));
        const { defineHalf } = require("sdk-parity");
        module.exports = defineHalf({ client: () => new Shop(""), handlers: { isLoaded } });
        """,
    )

    def run(is_loaded, key="pageSize", **env):
        loaded = {"name": "isLoaded", "expect": {"result": is_loaded}}
        shop.fixtures(call("generic", {"page_size": 1}, [{key: 1}]), loaded)
        shop.assert_passes("half.cjs", **env)

    run(True)
    run(False)
    declarations = shop.folder / "node_modules/shop/index.d.ts"
    declarations.write_text(declarations.read_text().replace("pageSize", "PageSize"))
    run(True, "PageSize")
    (stored,) = (shop.cache / "sdk-parity").glob("node-*")
    stored.write_text(stored.read_text()[:50])
    run(True, "PageSize")
    run(True, "PageSize", PARITY_CACHE_DIR=str(stored))


def test_reading_types_does_not_count_against_the_time_limit(shop):
    # Reading is made slower than the limit and the margin that the command adds to it.
    shop.write(
        "half.cjs",
        """
        const fs = require("node:fs");
        const { Shop } = require("shop");
        const read = fs.readFileSync;
        fs.readFileSync = (file, ...rest) => {
          if (String(file).endsWith("shop/index.d.ts")) {
            fs.writeFileSync("slowed", "");
            Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 7500);
          }
          return read(file, ...rest);
        };
        module.exports = require("sdk-parity").defineHalf({ client: () => new Shop("") });
        """,
    )
    shop.fixtures({**call("tag", ["a"], ["a"]), "timeout_ms": 2000})
    shop.assert_passes("half.cjs")
    assert (shop.folder / "slowed").exists()
