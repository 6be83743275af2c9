"""What a survey finds in twins whose differences are planted, and what it must not."""

import json
import shutil

import pytest

from survey.shops import PACKAGES, Shops, statuses

ABSENT = {"$$absent": True}


@pytest.fixture(scope="module")
def shops(tmp_path_factory):
    return Shops(tmp_path_factory.mktemp("shops"))


@pytest.fixture(scope="module")
def report(shops):
    return shops.surveyed(*PACKAGES, "-o", "all.txt", "-o", "all.md", "-o", "all.xml", "-o", "all.json")


def test_each_method_has_its_status(report):
    same = ["items.del", "items.move", "items.search", "orders.waitFor", "orders.place"]
    differing = ["audit", "items.get", "items.list", "items.create", "orders.list"]
    assert statuses(report) == {
        **dict.fromkeys(same, "same"),
        **dict.fromkeys(differing, "differs"),
        "items.archive": "missing",
        "sign": "not_compared",
    }
    methods = {own["calls"]["typescript"]: own for own in report["methods"]}
    assert methods["items.del"]["calls"]["python"] == "items.delete"
    assert methods["items.get"]["request"] == "GET /items/{id}"
    assert methods["items.archive"]["calls"]["python"] is None
    assert methods["sign"]["reason"] == "it sends no request in any half"
    assert {own["call"] for own in report["left_out"]} == {"request", "items.get_async", "items.lookup"}


def test_each_cause_stands_once_and_the_most_harmful_first(report):
    found = [(own["harm"], own["path"].split("/")[-1], own["methods"]) for own in report["divergences"]]
    assert found == [
        ("credential", "authorization", 1),
        ("wrong_place", "url", 1),
        ("data_lost", "note", 1),
        ("data_lost", "count", 1),
        ("request", "paid", 2),
    ]
    assert report["divergences"][3]["values"] == {"typescript": 0, "python": ABSENT}
    assert report["divergences"][4]["calls"] == {
        "typescript": "client.orders.list({paid: true})",
        "python": "client.orders.list(paid=True)",
    }


def test_a_parameter_is_absent_or_ignored(report):
    assert {own["name"]: own["halves"] for own in report["parameters"]} == {
        "colour": {"typescript": "sent", "python": "absent"},
        "note": {"typescript": "sent", "python": "ignored"},
    }


def test_noise_is_named_and_is_no_finding(report):
    assert report["ignore_headers"] == ["user-agent"]
    assert {own.split("/")[-1] for own in report["unstable"]} == {"x-request-id", "x-session"}


def test_the_report_names_what_was_loaded_and_how(report):
    assert [own["packages"][0]["version"] for own in report["halves"]] == ["1.2.3", "4.5.6"]
    assert report["clients"] == {
        "typescript": "new sdk.Shop({ apiKey: config.api_key, adminKey: config.admin_key })",
        "python": 'sdk.Client(api_key=config["api_key"], admin_key=config["admin_key"])',
    }


def test_the_text_fits_a_screen_and_starts_with_the_counts(shops, report):
    lines = (shops.folder / "all.txt").read_text().splitlines()
    assert lines[0] == "12 methods: 5 same, 5 differ, 1 missing, 1 not compared" and len(lines) < 55
    assert "items\\.archive" in (shops.folder / "all.md").read_text()
    assert "<failure" in (shops.folder / "all.xml").read_text()
    assert shops.survey(*PACKAGES, "--only", "sign", "-o", "all.txt").returncode == 1


def test_the_whole_exchange_shows_that_no_real_key_was_found(shops):
    shops.env["HOME"] = str(shops.folder / "home")
    done = shops.survey(*PACKAGES, "--only", "items.del", "--verbose")
    del shops.env["HOME"]
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("→ DELETE https://api.shop.test/items/12") == 2
    assert done.stdout.lower().count("x-found: []") == 2 and "fake-api-key" not in done.stdout


@pytest.mark.parametrize("package", PACKAGES)
def test_an_sdk_and_its_copy_have_no_finding(shops, package):
    folder = package.split("./")[1]
    shutil.copytree(shops.folder / folder, shops.folder / f"{folder}-copy")
    report = shops.surveyed(package, f"{package}-copy")
    assert (report["ok"], report["divergences"], report["parameters"]) == (True, [], [])
    assert [own["name"] for own in report["halves"]] == ["old", "new"] and report["summary"]["same"] >= 10


def test_a_baseline_fails_only_what_is_new(tmp_path):
    shops = Shops(tmp_path)
    assert shops.survey(*PACKAGES, "--output", "before.json").returncode == 1
    assert shops.surveyed(*PACKAGES, "--baseline", "before.json")["new"] == []
    file = "python/shop/__init__.py"
    shops.replace(file, "_query(q=text)", "_query(query=text)")
    shops.replace(file, "def delete(", "def _delete(")
    shops.replace(file, 'return self._send("POST", "/moves"', 'raise ValueError("POST", "/moves"')
    before = (tmp_path / "before.json").read_bytes()
    report = shops.surveyed(*PACKAGES, "--baseline", "before.json", "--output", "before.json")
    assert set(report["new"]) == {
        "python lacks items.del",
        "python does not send `term` of items.search",
        "typescript does not send `text` of items.search",
        "items.move is no longer compared",
    }
    assert (tmp_path / "before.json").read_bytes() == before


def test_an_unsure_pair_is_not_compared_until_it_is_pinned(tmp_path):
    shops = Shops(tmp_path)
    body = '(self, id: int):\n        return self._send("DELETE", f"/items/{id}")\n\n'
    shops.replace(
        "python/shop/__init__.py", f"    def delete{body}", f"    def erase{body}    def drop{body}"
    )
    report = shops.surveyed(*PACKAGES, "--only", "items.del")
    assert statuses(report) == {"items.del": "not_compared"} and "--pair" in report["methods"][0]["reason"]
    pinned = shops.surveyed(*PACKAGES, "--only", "items.del", "--pair", "items.del=items.drop")
    assert statuses(pinned) == {"items.del": "same"}
    assert "no method `items.dorp`" in shops.survey(*PACKAGES, "--pair", "items.del=items.dorp").stderr


def test_with_a_description_results_are_compared_and_unreached_endpoints_listed(tmp_path):
    shops = Shops(tmp_path)
    shops.replace("python/shop/__init__.py", "_query(q=text))", '_query(q=text))["hits"]')
    reply = {"description": "", "content": {"application/json": {"example": {"hits": [1]}}}}
    operation = {"get": {"responses": {"200": reply, "404": reply}}}
    paths = {"/search": operation, "/orders": operation, "/refunds": operation}
    shops.write("api.json", json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths}))
    report = shops.surveyed(*PACKAGES, "--openapi", "api.json")
    results = [(own["operation"], own["values"]) for own in report["divergences"] if own["harm"] == "result"]
    assert results == [("items.search", {"typescript": {"hits": [1]}, "python": [1]})]
    assert report["unreached"] == ["GET /refunds"]


def with_method(folder, declared, javascript, python):
    shops = Shops(folder)
    shops.replace("node/index.d.ts", "  audit()", f"  {declared}: Promise<unknown>;\n  audit()")
    shops.replace("node/index.js", "  audit()", f"  async {javascript}\n  audit()")
    shops.replace("python/shop/__init__.py", "    def audit(", f"    def {python}\n\n    def audit(")
    return shops


def test_options_of_a_request_are_not_missing_parameters(tmp_path):
    shops = with_method(
        tmp_path,
        "ping(options?: RequestOptions)",
        'ping() { return this.request("GET", "/ping"); }',
        """ping(self, options: RequestOptions | None = None):
            self.request("GET", "/ping" + (_query(**options) if options else ""))""",
    )
    fields = "dict.fromkeys(['timeout', 'headers', 'account', 'version'], str)"
    options = f"RequestOptions = TypedDict('RequestOptions', {fields}, total=False)\n"
    shops.replace("python/shop/__init__.py", "class Client:", options + "class Client:")
    report = shops.surveyed(*PACKAGES, "--only", "ping")
    assert (statuses(report), report["parameters"]) == ({"ping": "same"}, [])


@pytest.mark.parametrize(
    ("sent", "paths"),
    [
        ("label", []),
        ("label.upper()", ["/requests/1/body/label"]),
        ("label, 'mode': 'fast'", ["/requests/1/body/mode"]),
    ],
)
def test_a_later_request_differs_by_its_inputs_and_not_by_our_made_up_reply(tmp_path, sent, paths):
    shops = with_method(
        tmp_path,
        "copy(label: string, shelf: string)",
        """copy(label, shelf) {
          const { id } = await this.request("POST", "/drafts", {});
          return this.request("POST", `/drafts/${id}`, { id, label, shelf });
        }""",
        f"""copy(self, label: str, shelf: str):
            id = self.request("POST", "/drafts", {{}}).get("id")
            self.request("POST", f"/drafts/{{id}}", {{"id": id, "label": {sent}, "shelf": shelf}})""",
    )
    report = shops.surveyed(*PACKAGES, "--only", "copy")
    assert [own["path"] for own in report["divergences"]] == paths
    assert statuses(report) == {"copy": "differs" if paths else "same"}
