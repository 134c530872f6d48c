import shutil

import pytest

import corefx
from corefx.results.views import html
from tests.marked import marked

KEYS = "[1 Ada/NNP] lost [2 [1.8 her] keys/NNS].\n[1 She] found [2 them]."
SCENE = """Ada Okafor opened the bakery. Tom Ray came in at six.

"The van is broken," said Tom. "I cannot drive it."

"Then walk," said Ada. She gave him the basket. The basket was heavy.

"""
FILLER = "Rain fell all day, and nothing else happened for a very long while.\n\n"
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


def expect(locator):
    return pytest.importorskip("playwright.sync_api").expect(locator)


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


@pytest.fixture(scope="module")
def book():
    late = 'At last Zoe Quill arrived. "Good evening," said Zoe.\n'
    return corefx.load().resolve((SCENE + FILLER * 150) * 8 + late)


def cast_item(page, name):
    return page.locator(".corefx-cast li", has=page.get_by_role("button", name=name))


def test_the_cast_has_aliases_and_counts_with_the_most_mentioned_first(show, book):
    page = show(book.to_html())
    people = sorted(
        (each for each in book.clusters if each.type == "person"), key=len, reverse=True
    )
    names = page.locator(".corefx-cast [data-entity]").all_text_contents()
    assert names == [each.name for each in people] and len(names) == 3
    (tom,) = (each for each in people if each.name == "Tom Ray")
    item = cast_item(page, "Tom Ray")
    assert item.locator("small").text_content() == f"{len(tom)} mentions, 16 quotations"
    assert item.locator(".corefx-aliases").text_content() == "Tom"
    assert cast_item(page, "Zoe").locator("title").text_content() == "From 100% to 100% of the text"


def test_each_quotation_shows_its_speaker(show, book):
    page = show(book.to_html())
    shown = page.locator(".corefx-quote").evaluate_all(
        "all => all.map(each => [each.textContent, each.dataset.speaker])"
    )
    assert shown == [[quote.text, quote.speaker.name] for quote in book.quotes]
    first = page.locator(".corefx-quote").first
    assert first.evaluate("quote => getComputedStyle(quote, '::before').content") == '"Tom Ray"'
    cast_item(page, "Ada").get_by_role("button").hover()
    assert set(page.locator(".corefx-speaks").all_text_contents()) == {'"Then walk,"'}


def test_a_book_is_laid_out_only_where_it_is_read_and_the_cast_leads_there(show, book):
    page = show(book.to_html())
    assert page.locator(".corefx-text").text_content() == book.text
    is_laid_out = "mention => mention.checkVisibility({contentVisibilityAuto: true})"
    zoe = page.locator(".corefx-text").get_by_text("Zoe Quill")
    assert not zoe.evaluate(is_laid_out)
    found = page.locator(".corefx-found")
    for text in "Zoe Quill", "Zoe", "Zoe Quill":
        cast_item(page, "Zoe").get_by_role("button").press("Enter")
        expect(found).to_have_text(text)
        expect(found).to_be_in_viewport()
    cast_item(page, "Ada").locator("svg").click()
    expect(found).to_be_in_viewport()
    before = found.evaluate(
        """mention => { const range = new Range();
        range.setStart(mention.closest(".corefx-text"), 0); range.setEndBefore(mention);
        return range.toString().length; }"""
    )
    assert before == 4 * len(SCENE + FILLER * 150)


def test_a_book_marks_other_entities_only_while_their_list_is_open(show, book):
    page = show(book.to_html())
    other = page.locator(".corefx-text .corefx-other").first
    expect(other).to_have_css("border-top-style", "none")
    page.get_by_text("Other entities").click()
    expect(other).to_have_css("border-top-style", "solid")


@pytest.mark.parametrize("gap", ["\n", " "])
def test_blocks_may_cut_a_quotation_and_lose_no_text(show, monkeypatch, gap):
    monkeypatch.setattr(html, "_BLOCK", 5)
    monkeypatch.setattr(html, "_MAX_BLOCK", 15)
    speech = f'"I walked{gap}to the mill{gap}and I came back{gap}at noon,"'
    result = corefx.load().resolve(f"{speech} said Ada.")
    page = show(result.to_html())
    assert page.locator(".corefx-text").text_content() == result.text
    pieces = page.locator(".corefx-quote").all_text_contents()
    assert len(pieces) > 2 and "".join(pieces) == speech
    assert page.locator(".corefx-quote:not(.corefx-rest)").count() == 1


def test_a_speakers_name_stays_text(show):
    name = '"><img src=x onerror="document.title=1">'
    listed = [{"name": name, "aliases": ["Ada"], "type": name}]
    page = show(corefx.load().resolve('"Go home," said Ada.', entities=listed).to_html())
    assert page.locator(".corefx-quote").get_attribute("data-speaker") == name
    assert page.locator(".corefx-cast [data-entity]").text_content() == name
    assert page.locator("img").count() == 0
