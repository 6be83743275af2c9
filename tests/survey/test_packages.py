"""How a survey gets its halves, and the gate that it saves."""

import json
import zipfile

import pytest
from hooks.common import untouched_port
from support import Report, run

from survey.shops import PACKAGES, Shops, statuses


@pytest.fixture
def shops(tmp_path):
    return Shops(tmp_path)


def test_a_saved_gate_is_green_where_the_sdks_agree_and_red_where_they_differ(shops):
    assert (
        shops.parity("survey", *PACKAGES, "--save", "my gate", env={"PARITY_CACHE_DIR": "cache"}).returncode
        == 1
    )
    gate = shops.folder / "my gate"
    shops.run("rm", "-r", "cache", "node", "python")
    recorded = run("parity", "record", cwd=gate)
    assert recorded.returncode == 0, recorded.stdout + recorded.stderr
    report = Report(run("parity", "run", "--format", "json", cwd=gate))
    failing = {(row["operation"].split(" with ")[0], row["half"]) for row in report.failures()}
    differing = ["audit", "items.get", "items.list", "items.create", "orders.list", "orders.place"]
    assert failing == {(name, "python") for name in differing}
    passing = ["items.del", "items.move", "items.search with options", "orders.waitFor"]
    assert [name for name in passing if report.row(name, "python")["status"] != "pass"] == []
    assert "handlers" not in (gate / "python/half.py").read_text()


def test_save_replaces_nothing(shops):
    done = shops.survey(*PACKAGES, "--save", "node")
    assert done.returncode == 2 and "no empty folder" in done.stderr


def test_an_unclear_client_is_left_as_one_line_to_fill_in(shops):
    shops.write("half.py", "# mine\n")
    shops.replace(
        "python/shop/__init__.py", "class Client:", "class Office(Exception):\n    pass\n\nclass Till:"
    )
    with open(shops.folder / "python/shop/__init__.py", "a") as source:
        source.write("class Counter(Till):\n    pass\n")
    done = shops.survey(*PACKAGES)
    assert done.returncode == 2 and "any of Till, Counter" in done.stderr, done.stderr
    assert "pypi:./python=half-2.py" in done.stderr and (shops.folder / "half.py").read_text() == "# mine\n"
    shops.replace("half-2.py", "TODO", "Till")
    report = shops.surveyed("npm:./node", "pypi:./python=half-2.py", "--only", "items.del")
    assert statuses(report) == {"items.del": "same"}


def test_a_client_that_needs_more_than_text_is_named(shops):
    shops.write(
        "pets/__init__.py", "class Client:\n    def __init__(self, key: str, nodes: list[int]): ...\n"
    )
    done = shops.survey("npm:./node", "./pets")
    assert done.returncode == 2 and "`Client` requires a setting that is not text" in done.stderr


def test_a_client_that_sends_nothing_is_not_said_to_lack_every_method(shops):
    shops.write(
        "pets/__init__.py", "class Client:\n    def __init__(self, key: str): ...\n    def close(self): ...\n"
    )
    done = shops.survey("npm:./node", "./pets")
    assert done.returncode == 2 and "none of its methods sends a request" in done.stderr, done.stdout


def test_the_client_of_a_namespace_is_found(shops):
    source = (shops.folder / "python/shop/__init__.py").read_text()
    files = {"shop/client/__init__.py": source, "shop/x/__init__.py": ""}
    info = {"METADATA": "Metadata-Version: 2.1\nName: shop\nVersion: 1.0\n", "RECORD": ""}
    info["WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    info["RECORD"] = "".join(f"{name},,\n" for name in files)
    with zipfile.ZipFile(shops.folder / "shop-1.0-py3-none-any.whl", "w") as wheel:
        for name, text in (files | {f"shop-1.0.dist-info/{key}": own for key, own in info.items()}).items():
            wheel.writestr(name, text)
    report = shops.surveyed("npm:./node", "shop-1.0-py3-none-any.whl", "--only", "items.del")
    assert statuses(report) == {"items.del": "same"}


def test_a_client_below_an_empty_package_and_one_that_is_named_like_its_scope_are_found(shops):
    shops.write("pets/__init__.py", '__version__ = "1.0"\n')
    shops.write("pets/rest/__init__.py", (shops.folder / "library-python/library/__init__.py").read_text())
    shops.write("pets/rest/deep/other.py", "class Client: ...\n")
    shops.replace("library-node/package.json", '"library"', '"@town/library"')
    others = "".join(f"export class Model{number} {{}}\n" for number in range(70))
    shops.replace("library-node/index.js", "export class Client", others + "export class TownLibrary")
    shops.replace("library-node/index.d.ts", "class Client", "class TownLibrary")
    shops.replace("library-node/index.d.ts", "apiKey: string", "options: string | { apiKey: string }")
    report = shops.surveyed("npm:./library-node", "./pets", "--only", "tidy")
    assert report["clients"]["typescript"] == "new sdk.TownLibrary({ apiKey: config.api_key })"
    assert statuses(report) == {"tidy": "same"}
    shops.write("pets/admin.py", "class AdminClient: ...\n")
    assert "it is not clear how its client is made" in shops.survey("npm:./library-node", "./pets").stderr


def test_what_a_client_sends_by_itself_is_compared_apart_from_the_calls(shops):
    python = "library-python/library/__init__.py"
    starts = '        __import__("threading").Thread(target=_check_version).start()\n'
    shops.replace(python, "        self.shelves = Shelves()\n", f"        self.shelves = Shelves()\n{starts}")
    with open(shops.folder / python, "a") as source:
        source.write('def _check_version():\n    try:\n        _send("GET", "/version")\n')
        source.write("    except OSError:\n        pass\n")
    libraries = ["npm:./library-node", "pypi:./library-python", "--only", "retrieve"]
    calls = {"shelves().retrieve": "same", "shelves(name).retrieve": "same"}
    report = shops.surveyed(*libraries)
    assert report["unasked"] == {"python": ["GET http://library.test/version"]}
    assert statuses(report) == calls | {"(new client)": "differs"}
    done = shops.survey(*libraries, "--save", "gate")
    assert "another number of requests when the client is made" in done.stdout
    assert done.returncode == 2 and "PACKAGE=HALF" in done.stderr and not (shops.folder / "gate").exists()

    made = 'class Client {\n  constructor() { send("GET", "/version"); }'
    shops.replace("library-node/index.js", "class Client {", made)
    assert statuses(shops.surveyed(*libraries)) == calls | {"(new client)": "same"}
    shops.replace("library-node/index.js", '"/version"', '"/version?key=1"')
    assert statuses(shops.surveyed(*libraries)) == calls | {"(new client)": "differs"}


def test_a_key_at_the_top_of_a_module_and_plain_javascript(shops):
    shops.write("plain/package.json", json.dumps({"name": "plain", "version": "1.0.0", "main": "index.cjs"}))
    shops.write(
        "plain/index.cjs",
        """
        exports.createClient = (apiKey) => ({
          getPet: (id) => fetch(`http://pets.test/pets/${id}`, { headers: { "x-api-key": apiKey } }),
        });
        """,
    )
    shops.write(
        "pets/__init__.py",
        """
        from urllib.request import Request, urlopen
        ApiKey = dict
        api_key = None

        def get_pet(id: int):
            urlopen(Request(f"http://pets.test/pets/{id}", headers={"x-api-key": api_key})).close()
        """,
    )
    assert statuses(shops.surveyed("./plain", "./pets")) == {"getPet": "same"}


def test_archives_and_halves_of_the_users_own(shops):
    shops.run("tar", "czf", "shop.tar.gz", "python")
    shops.run("tar", "czf", "shop.tgz", "--transform", "s/^node/package/", "node")
    assert statuses(shops.surveyed("shop.tgz", "shop.tar.gz", "--only", "items.del")) == {"items.del": "same"}
    shops.write(
        "half.mjs",
        """
        import { defineHalf } from "sdk-parity";
        import { Shop } from "./node/index.js";
        export default defineHalf({ client: (own) => new Shop({ apiKey: own.api_key }) });
        """,
    )
    shops.write(
        "python/half.py",
        "import sdk_parity, shop\nhalf = sdk_parity.Half(lambda config: shop.Client(config['api_key']))\n",
    )
    del shops.env["SHOP_KEY"]
    own = ["--half", "half.mjs", "--half", "python/half.py", "--only", "items.del"]
    assert statuses(shops.surveyed(*own, "--save", "deep/gate")) == {"items.del": "same"}
    assert [run("parity", step, cwd=shops.folder / "deep/gate").returncode for step in ["record", "run"]] == [
        0,
        0,
    ]


def test_a_package_that_connects_while_it_is_imported_is_stopped(shops):
    with untouched_port() as port:
        connects = f"import socket\nsocket.create_connection(('127.0.0.1', {port}))\n_SESSION ="
        shops.replace("python/shop/__init__.py", "_SESSION =", connects)
        done = shops.survey(*PACKAGES)
    assert done.returncode == 2 and "refused" in done.stderr


def sent_past_the_guard(shops, url):
    """Why a request fails that an SDK leaves to another program, as it might to native code."""
    shops.replace(
        "library-python/library/__init__.py",
        "    def label(self",
        f"""    def fetch_cover(self):
        import subprocess, sys
        code = "import urllib.request; urllib.request.urlopen('{url}', timeout=5)"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        raise OSError(done.stderr.splitlines()[-1])

    def label(self""",
    )
    (method,) = shops.surveyed("npm:./library-node", "pypi:./library-python", "--only", "cover")["methods"]
    return method["reason"]


def test_a_client_that_the_guard_cannot_see_has_a_network_of_its_own(shops):
    with untouched_port() as port:
        assert "Connection refused" in sent_past_the_guard(shops, f"http://127.0.0.1:{port}/")


def test_a_client_that_the_guard_cannot_see_gets_a_proxy_that_refuses(shops):
    """With no proxy, it would fail to look the name up."""
    assert "Connection refused" in sent_past_the_guard(shops, "http://library.test/")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["npm:./node"], "two SDKs or more"),
        (["shop", "npm:./node"], "npm:NAME or pypi:NAME"),
        (["npm:--global", "npm:./node"], "not the name of a package"),
        (["pypi:shop@ 1", "npm:./node"], "not a version"),
        (["npm:./gone", "npm:./node"], "./gone"),
        (["pypi:./home", "npm:./node"], "no Python module"),
        ([*PACKAGES, "--only", "nothing"], "no method matches"),
        ([*PACKAGES, "--baseline", "node/package.json"], "not the JSON report of a survey"),
    ],
)
def test_what_cannot_be_used_is_refused(shops, arguments, said):
    done = shops.survey(*arguments)
    assert (done.returncode, done.stdout) == (2, "") and said in done.stderr, done.stderr
