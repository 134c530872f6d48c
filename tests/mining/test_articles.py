import bz2
import gzip
import json
import lzma
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx import InputError
from corefx.mining import articles
from corefx.mining.articles import Article, list_files, read_articles
from corefx.mining.wikitext import strip_markup

TEXTS = ["Zoë ran.\nShe won.", "Fish & chips are sold here."]
JSON_LINES = "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in TEXTS)
DOCS = "".join(
    f'<doc id="{n}" url="?curid={n}" title="A &amp; B">\nA & B\n\n{escape(text)}\n\n</doc>\n'
    for n, text in enumerate(TEXTS)
)


def page(text, namespace=0, extra=""):
    revision = f'<revision><text xml:space="preserve">{escape(text)}</text></revision>'
    return f"<page>\n<title>T</title><ns>{namespace}</ns>{extra}\n{revision}\n</page>\n"


def dump(*pages):
    root = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">'
    return f"{root}\n{''.join(pages)}</mediawiki>\n"


DUMP = dump(*map(page, TEXTS))


@pytest.fixture
def read(tmp_path):
    def read(content, name="input"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        items = read_articles(tmp_path / name)
        return [item.prose() if isinstance(item, Article) else item.line for item in items]

    return read


@pytest.mark.parametrize("content", [JSON_LINES, DOCS, DUMP])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
        lambda text: bz2.compress(text.encode()[:70]) + bz2.compress(text.encode()[70:]),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("ë", "e\u0308").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n\n" + text.rstrip()).encode(),
    ],
)
def test_every_format_gives_the_same_articles_however_it_is_saved(read, content, save):
    assert read(save(content)) == TEXTS


def test_a_dump_yields_only_the_last_revisions_of_articles(read):
    old = "<revision><text>An old version.</text></revision>"
    pages = [
        page("#REDIRECT [[Rome]]"),
        page("#WEITERLEITUNG [[Rom]]", extra='<redirect title="Rom" />'),
        page("Talk about Rome.", namespace=1),
        page(""),
        page("Rome is old.", extra=old),
    ]
    assert read(dump(*pages)) == read(dump(*pages).replace("\n", "")) == ["Rome is old."]


def test_markup_leaves_only_prose():
    wikitext = (
        "{{Infobox|a={{b}}}}__NOTOC__\n'''Ada''' ({{IPA|x}}) wrote [[note]]s on the "
        "[[Analytical Engine|engine]].<ref name=a>A ''book.</ref><!-- unsure -->\n"
        "[[File:Ada.png|thumb|A [[portrait]]]]\n== Life ==\n{|\n|-\n| cell\n|}\n"
        "* She met [http://example.org Babbage]&nbsp;in 1833.<math>x^2</math>\n"
        "[[Category:People]][[de:Ada]]"
    )
    assert strip_markup(wikitext) == "Ada wrote notes on the engine.\nShe met Babbage in 1833."


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b'{"text": "A\n{"title": "B"}\n[1]\n{"text": "C"}\n', [1, 2, 3, "C"]),
        (b'{"text": "\xff"}\n{"text": "Zo\xc3\xab"}\n', [1, "Zoë"]),
        (b'{"text": "\\ud800"}\n{"text": "\\u0000"}\n{"text": "C"}', [1, 2, "C"]),
        (DOCS.replace("</doc>\n", "", 1), [1, TEXTS[1]]),
        (DUMP.replace("</revision>", "", 1), [2, TEXTS[1]]),
        (DUMP.replace("<page>", "", 1), [6, TEXTS[1]]),
        (DUMP.replace("Zoë", "&undefined;"), [2, TEXTS[1]]),
        (DUMP.encode("latin-1"), TEXTS),
    ],
)
def test_a_damaged_article_is_reported_with_its_line_and_costs_no_other(read, content, expected):
    assert read(content) == expected


@pytest.mark.parametrize(
    "content",
    [
        JSON_LINES[:-8],
        DOCS[:-10],
        DUMP[:-30],
        DUMP.removesuffix("</mediawiki>\n"),
        *(module.compress(JSON_LINES.encode())[:-5] for module in (bz2, gzip, lzma)),
    ],
)
def test_a_cut_off_file_is_an_error(read, content):
    with pytest.raises(InputError, match=r"input.*cut off"):
        read(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[{"text": "A"},\n{"text": "B"}]', "one object on each line"),
        ('{\n  "text": "A"\n}', "one object on each line"),
        ("# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n", "annotated corpus"),
        ("# newdoc id = a\n" + "# meta = b\n" * 30, "annotated corpus"),
    ],
)
def test_a_format_that_would_be_misread_as_text_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_plain_text_from_windows_is_read(read):
    assert read("Zoë’s hat.".encode("cp1252")) == ["Zoë’s hat."]


def test_sizes_are_bounded(read, monkeypatch):
    monkeypatch.setattr(articles, "TEXT_PIECE_CHARACTERS", 10)
    monkeypatch.setattr(articles, "MOST_ARTICLE_CHARACTERS", 100)
    assert read("One.\nTwo and three.\nFour.") == ["One.\nTwo and three.\n", "Four."]
    with pytest.raises(InputError, match="<page> is longer than 100"):
        read(DUMP)


def test_folders_are_walked_in_order_without_hidden_files(tmp_path):
    for name in "b/2", "b/1", "a", ".git/x", "b/.swap":
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list_files([tmp_path]) == [tmp_path / name for name in ("a", "b/1", "b/2")]
    with pytest.raises(InputError, match="no such file"):
        list_files([tmp_path / "c"])


def test_links_to_folders_are_followed_but_not_in_circles(tmp_path):
    for name in "corpus", "disk":
        (tmp_path / name).mkdir()
        (tmp_path / name / "a").touch()
    (tmp_path / "corpus/more").symlink_to(tmp_path / "disk")
    (tmp_path / "disk/back").symlink_to(tmp_path / "corpus")
    assert list_files([tmp_path / "corpus"]) == [tmp_path / "corpus/a", tmp_path / "corpus/more/a"]
    (tmp_path / "disk/lost").symlink_to(tmp_path / "unmounted")
    with pytest.raises(InputError, match="lost: no such file"):
        list_files([tmp_path / "corpus"])


@given(st.sampled_from([JSON_LINES, DOCS, DUMP]), st.integers(0, 200), st.binary(max_size=9))
def test_garbled_input_raises_nothing_foreign(tmp_path_factory, content, place, noise):
    path, data = tmp_path_factory.mktemp("fuzz") / "input", content.encode()
    path.write_bytes(data[:place] + noise + data[place + 3 :])
    try:
        texts = [item.prose() for item in read_articles(path) if isinstance(item, Article)]
    except InputError as error:
        assert error.path == str(path)
    else:
        assert all("\0" not in text and text.encode() is not None for text in texts)


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("enwiki-pages-articles-shortened.xml.bz2", 106),
        ("enwiki-table-markup.xml.bz2", 5),
        ("wikiextractor-doc-2018.txt", 12),
        ("wikiextractor-doc-2021.txt", 77),
    ],
)
def test_real_samples(data, name, count):
    found = list(read_articles(data / "wikipedia" / "samples" / name))
    assert len(found) == count
    for article in found[:5]:
        assert not any(mark in article.prose() for mark in ("{{", "[[", "<ref", "&amp;", "||"))
