"""The HTML report, in real Chromium."""

import json
import shutil

import pytest
from command import hostile
from playwright.sync_api import sync_playwright
from support import Project
from survey.shops import PACKAGES, Shops


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "this test needs `chromium` on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("html"))
    report = project.report(*hostile.write(project), "--output", "small.html")
    fine, failing = report.row("fine", "bare"), report.row("leaks", "bare")
    rows = [
        {
            **(failing if (index, half) == (9876, "two") else fine),
            "operation": f"op_{index}",
            "index": index,
            "half": half,
        }
        for index in range(10_000)
        for half in ("one", "two")
    ]
    summary = {"total": 20_000, "pass": 19_999, "fail": 1, "known": 0, "unsupported": 0}
    halves = [{"name": name, "guarded": True} for name in ("one", "two")]
    project.write("large.json", json.dumps({**report, "halves": halves, "results": rows, "summary": summary}))
    assert project.parity("report", "large.json", "--output", "large.html").returncode == 1
    return project.folder


@pytest.fixture
def visit(browser, folder):
    troubles = []

    def visit(name, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda request: request.url.endswith(name) or troubles.append(request.url))
        page.goto((folder / name).as_uri())
        return page

    yield visit
    assert troubles == []


def names(page):
    return page.locator("tbody th").all_inner_texts()


def test_users_text_stays_text_wherever_it_is_shown(visit):
    page = visit("small.html")
    for button in page.locator("tbody button").all():
        button.click()
        assert page.locator("img, #details script").count() == 0
    assert "</script><script>window.hacked=1" in names(page)[0]
    assert page.evaluate("window.hacked") is None


def test_a_click_shows_the_wire_diff_and_filters_narrow_the_matrix(visit):
    page = visit("small.html")
    page.get_by_label("leaks, bare: fail").click()
    details = page.locator("#details").inner_text()
    assert (
        "GET http://api.test/a?key=***api_key" in details and "/requests/0/headers/authorization" in details
    )
    assert "(absent)" in page.locator("#details mark").all_inner_texts()
    page.get_by_label("Status").select_option("known")
    assert names(page) == ["tolerated"]
    page.get_by_label("Filter by name").fill("nothing")
    assert page.get_by_role("status").inner_text() == "No operation matches"


def test_the_keyboard_alone_is_enough(visit):
    page = visit("small.html")
    for key in ["/", "e", "Tab", "Tab", "Tab"]:
        page.keyboard.press(key)
    if page.evaluate("document.activeElement.tagName") != "BUTTON":
        page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    assert page.locator("#details h2").inner_text() == "known tolerated [bare]"


def test_light_and_dark_follow_the_system_and_the_button(visit):
    def background(page):
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    light, dark = (visit("small.html", color_scheme=scheme) for scheme in ("light", "dark"))
    assert background(light) == "rgb(255, 255, 255)" != background(dark)
    light.get_by_text("Light or dark").click()
    assert background(light) == background(dark)


def test_ten_thousand_operations_open_on_the_failure_and_page(visit):
    page = visit("large.html")
    assert names(page) == ["op_9876"]
    page.get_by_label("Half", exact=True).select_option(label="one")
    assert names(page) == []
    page.get_by_label("Status").select_option("")
    page.get_by_text("Next").click()
    assert page.get_by_role("status").inner_text() == "201–400 of 10000" and len(names(page)) == 200


def test_a_survey_is_a_table_of_methods_with_each_whole_exchange(visit, folder):
    shops = Shops(folder / "shops")
    shops.replace("node/index.js", "shop-js/1.2.3", "<img src=x onerror=alert(1)>")
    assert shops.survey(*PACKAGES, "--output", folder / "survey.html").returncode == 1
    page = visit("survey.html")
    assert page.locator("thead th").all_inner_texts() == ["method", "typescript", "python"]
    page.get_by_label("Status").select_option("missing")
    assert names(page) == ["items.archive"]
    page.get_by_label("Status").select_option("same")
    page.get_by_label("Filter by name").fill("ITEMS.d")
    assert names(page) == ["items.del"]
    page.get_by_label("items.del, python: same").click()
    left, right = page.locator(".exchange pre").all()
    assert (
        "→ DELETE https://api.shop.test/items/12" in left.inner_text() and "returned {}" in right.inner_text()
    )
    assert left.bounding_box()["y"] == right.bounding_box()["y"] and page.locator("img").count() == 0
    page.get_by_label("Status").select_option("differs")
    page.get_by_label("Filter by name").fill("orders")
    page.get_by_label("orders.list, python: differs").click()
    details = page.locator("#details").inner_text()
    assert "client.orders.list(paid=True)" in details and "/orders?paid=True" in details
