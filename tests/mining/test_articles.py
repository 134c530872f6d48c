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
from corefx.mining.articles import Article, read_articles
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
        ("# text = Hi\n1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n", "annotated corpus"),
        ("{\\rtf1\\ansi Ada left.}", "RTF"),
        ("%PDF-1.4\n1 0 obj", "PDF"),
        ("<!DOCTYPE html>\n<html><p>Ada left.</p></html>", "HTML"),
        ("# newdoc id = a\n" + "# meta = b\n" * 30, "annotated corpus"),
    ],
)
def test_a_format_that_would_be_misread_as_text_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_plain_text_from_windows_is_read(read):
    assert read("Zoë’s hat.".encode("cp1252")) == ["Zoë’s hat."]


def test_long_texts_are_cut_into_pieces(read, monkeypatch):
    monkeypatch.setattr(articles, "PIECE_CHARACTERS", 10)
    monkeypatch.setattr(articles, "MAX_ARTICLE_CHARACTERS", 20)
    assert read(" \n\nOne.\nTwo and three.\nFour.") == ["One.\nTwo and three.\n", "Four."]
    line = json.dumps({"text": "One two three four five six seven"})
    assert read(line) == ["One two ", "three ", "four five six seven"]
    assert read(DUMP) == [TEXTS[0], 7]


def test_a_wikis_own_namespaces_are_hidden(read):
    names = {-2: "Medium", 4: "Projekt", 6: "Datei", 14: "Thể loại"}
    listing = "".join(
        f'<namespace key="{key}" case="x">{n}</namespace>' for key, n in names.items()
    )
    text = (
        "__KEIN_INHALT__[[datei:A.pdf|mini|Ein Blatt]][[Bild:B.JPG|mini|Ein Foto]]"
        "Rom ist [[Projekt:Alt|alt]].[[Thể_loại:Stadt]]"
    )
    assert read(dump(f"<siteinfo>{listing}</siteinfo>", page(text))) == ["Rom ist alt."]


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("[[de:Berlin|the city]]", "the city"),
        ("[[doi:10.1/x|a study]]", "a study"),
        ("[[wikt:boat]]s", "boats"),
        ("[[voy:Lima]]", "Lima"),
        ("[[:de:Berlin]]", "Berlin"),
        ("[[:Category:Boats]]", "Boats"),
        ("[[Tucker: The Man]]", "Tucker: The Man"),
        ("[[zh-min-nan:Berlin]]", ""),
        ("__init__", "__init__"),
    ],
)
def test_links_to_other_wikis_keep_their_words(link, words):
    assert strip_markup(f"See {link}.") == f"See {words}."


def test_only_wikiextractors_json_is_unescaped(read):
    record = {"text": "AT&amp;T &lt;b&gt;won&lt;/b&gt; a&section."}
    assert read(json.dumps(record)) == [record["text"]]
    assert read(json.dumps(record | {"url": "?curid=12"})) == ["AT&T won a&section."]


@pytest.mark.parametrize(
    "start", ['<?xml version="1.0"?>\n<!DOCTYPE mediawiki>\n', "My export\n\n", "<!-- a -->\n"]
)
def test_a_dump_is_found_behind_a_title_or_a_prolog(read, start):
    assert read(start + DUMP) == read(start + DUMP, "dump.txt") == TEXTS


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
