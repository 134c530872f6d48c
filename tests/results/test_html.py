import shutil

import pytest

from corefx.results.views import html
from tests.marked import marked

KEYS = "[1 Ada/NNP] lost [2 [1.8 her] keys/NNS].\n[1 She] found [2 them]."
MARKUP = '[1 <img src=x onerror="document.title=1"> &amp; Bo/NNP] <script> [1 he] $x$'


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs chromium on the PATH")
    quiet = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=quiet)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open markup as a local file. It must ask for nothing else, and raise no error."""
    page, requests, errors = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    path = tmp_path / "page.html"

    def open_page(markup):
        path.write_text(markup, "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (requests, errors) == ([path.as_uri()], [])


def lit(page):
    return page.locator(".corefx-text .corefx-lit").all_text_contents()


def test_hovering_lights_up_one_entity_of_one_document(show):
    page = show("".join(html.page([marked(KEYS)._table] * 2)))
    her = page.locator('[data-entity="2"] > [data-entity="1"]').first
    before = her.evaluate("mention => getComputedStyle(mention).backgroundColor")
    her.hover()
    assert lit(page) == ["Ada", "her", "She"]
    assert her.evaluate("mention => getComputedStyle(mention).backgroundColor") != before
    assert her.get_attribute("title") == "Ada (80% sure)"
    page.locator('.corefx-entities [data-entity="2"]').first.hover()
    assert lit(page) == ["her keys", "them"]
    page.mouse.move(0, 0)
    assert lit(page) == []


def test_notebook_fragments_work_side_by_side(show):
    page = show(marked(KEYS)._repr_html_() + marked("[1 Bo/NNP] ran. [1 He] fell.")._repr_html_())
    page.get_by_text("He", exact=True).hover()
    assert lit(page) == ["Bo", "He"]


def test_text_stays_text(show):
    result = marked(MARKUP)
    page = show(result.to_html())
    assert page.locator(".corefx-text").text_content() == result.text
    assert page.locator("img").count() == 0
    assert page.title() == "corefx"
