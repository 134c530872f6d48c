"""Streaming articles from MediaWiki dumps, WikiExtractor output, JSON lines and text files."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias
from xml.etree import ElementTree

from corefx.base.atomic import StrPath
from corefx.base.errors import InputError
from corefx.formats.detect import detect_format
from corefx.formats.encodings import decode
from corefx.formats.lines import line_blocks
from corefx.formats.records import Record, read_records
from corefx.formats.streams import MIB, Input, open_input
from corefx.formats.text import text_field
from corefx.mining import wikitext
from corefx.mining.elements import Blocks, Element, find_elements

MAX_BYTES = 64 * MIB
"""Of a line, a <page> or a <doc>."""
MAX_PAGE_TAGS = 2_000_000
# MediaWiki itself stores no revision of over 2 MiB.
MAX_ARTICLE_CHARACTERS = 1 << 22
PIECE_CHARACTERS = 1 << 20

_BLANK_LINES = re.compile(r"\A\s*\n")
_TITLE = re.compile(r'\btitle="(.*)"')
_ENTITY = re.compile(r"&#?\w+;")
_LEFTOVER_TAG = re.compile(r"</?(?:a|b|br|i|nowiki|onlyinclude|ref|small|su[bp])\b[^<>]{0,500}>")
# The namespaces of media, files and categories, as a dump's <siteinfo> names them.
_HIDDEN_NAMESPACE = re.compile(rb"""<namespace\s[^<>]*\bkey=["'](?:-2|6|14)["'][^<>]*>([^<]+)<""")


@dataclass(frozen=True)
class Article:
    """One text, and where it begins."""

    text: str
    path: str
    line: int
    is_wikitext: bool = False
    namespaces: tuple[str, ...] = ()
    """What its wiki calls pictures and categories, where that is not English."""

    def prose(self) -> str:
        """The text without markup, which is slow to strip and so left to the workers."""
        text = wikitext.strip_markup(self.text, self.namespaces) if self.is_wikitext else self.text
        return unicodedata.normalize("NFC", text)


Item: TypeAlias = Article | InputError
"""An article, or what is wrong with a damaged one."""


def read_articles(
    path: StrPath, format: str | None = None, encoding: str | None = None
) -> Iterator[Item]:
    """The articles of a file. A fault of the whole file, such as its being cut off, raises."""
    with open_input(path, encoding) as source:
        for item in READERS[format or detect_format(source, READERS)](source):
            if isinstance(item, InputError):
                yield item
            elif not _is_text(item.text):
                yield InputError("it has a zero byte, or half a character", item.path, item.line)
            else:
                yield from (piece for piece in _pieces(item) if piece.text.strip())


def _is_text(text: str) -> bool:
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def _pieces(article: Article) -> Iterator[Article]:
    """An overlong text is cut at spaces, as parsing it whole would take gigabytes."""
    text, start = article.text, 0
    while len(text) - start > MAX_ARTICLE_CHARACTERS:
        end = text.rfind(" ", start, start + PIECE_CHARACTERS) + 1 or start + PIECE_CHARACTERS
        yield replace(article, text=text[start:end])
        start = end
    yield replace(article, text=text[start:]) if start else article


def _read_text(source: Input) -> Iterator[Item]:
    """A file is one article, or several if it is longer than a novel."""
    pending, line = "", 0
    for number, block in line_blocks(source, MAX_BYTES):
        text = _text_of(block, number, source.name)
        if not line:
            if not text.strip():
                continue
            blank = _BLANK_LINES.match(text)
            start = blank.end() if blank else 0
            line = number + text.count("\n", 0, start)
            text = text[start:]
        pending += text
        while end := pending.find("\n", PIECE_CHARACTERS - 1) + 1:
            yield Article(pending[:end], source.name, line)
            line += pending.count("\n", 0, end)
            pending = pending[end:]
    yield Article(pending, source.name, line)


def _text_of(data: bytes, line: int, path: str) -> str:
    text = decode(data, line, path=path).removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _read_json_lines(source: Input) -> Iterator[Item]:
    fault = None
    for record in read_records(source):
        if fault:
            yield fault
        fault = record if isinstance(record, InputError) else None
        if isinstance(record, Record):
            yield _article_of_record(record)
    if fault:
        # A last line that does not parse is how a file that was cut off ends.
        raise fault


def _article_of_record(record: Record) -> Item:
    try:
        text = text_field(record)
    except InputError as error:
        return error
    # WikiExtractor escapes its text for HTML even in JSON.
    if "?curid=" in str(record.fields.get("url")) and _ENTITY.search(text):
        text = _LEFTOVER_TAG.sub("", _ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
    return Article(text, record.path, record.line)


def _read_docs(source: Input) -> Iterator[Item]:
    """WikiExtractor's <doc> elements, which are not XML: their text is not always escaped."""
    for element in find_elements(line_blocks(source, MAX_BYTES), "doc", source.name, MAX_BYTES):
        try:
            yield _article_of_doc(element, source.name) if isinstance(element, Element) else element
        except InputError as error:
            yield error


def _article_of_doc(element: Element, path: str) -> Article:
    tag, _, body = _text_of(element.data, element.line, path).removesuffix("</doc>").partition("\n")
    heading, _, rest = body.lstrip().partition("\n")
    title = _TITLE.search(tag)
    if title and html.unescape(title[1]) == html.unescape(heading.strip()):
        body = rest
    return Article(_LEFTOVER_TAG.sub("", html.unescape(body)).strip(), path, element.line)


def _read_dump(source: Input) -> Iterator[Item]:
    """Each <page> is parsed alone, so that one fault costs one page."""
    wikitext.parser()
    namespaces: set[str] = set()
    blocks = _dump_blocks(source, namespaces)
    for element in find_elements(blocks, "page", source.name, MAX_BYTES):
        if isinstance(element, InputError):
            yield element
            continue
        try:
            text = _text_of_page(element.data)
        except InputError as error:
            yield InputError(error.cause, source.name, element.line)
        else:
            yield Article(text, source.name, element.line, True, tuple(sorted(namespaces)))


def _dump_blocks(source: Input, namespaces: set[str]) -> Blocks:
    """A dump's lines, which must close its root. Its own names are added to `namespaces`."""
    is_closed, number, block = False, 1, b""
    for number, block in line_blocks(source, MAX_BYTES):
        for name in _HIDDEN_NAMESPACE.findall(block):
            folded = wikitext.fold_name(html.unescape(decode(name, number, path=source.name)))
            namespaces |= {folded} - wikitext.HIDDEN_NAMESPACES
        closing, opening = block.rfind(b"</mediawiki>"), block.rfind(b"<page")
        is_closed = closing > opening or (is_closed and opening < 0)
        yield number, block
    if not is_closed:
        last = number + block.count(b"\n", 0, -1)
        raise InputError(
            "the dump is cut off: it does not end with </mediawiki>", source.name, last
        )


def _text_of_page(data: bytes) -> str:
    """The last revision of an article; nothing for a redirect or a page of another kind."""
    if data.count(b"<") > MAX_PAGE_TAGS:
        raise InputError(f"the page has more than the limit of {MAX_PAGE_TAGS:,} tags")
    try:
        page = ElementTree.fromstring(data)
    except ElementTree.ParseError as error:
        raise InputError(f"the page is not well-formed XML: {error}") from None
    revisions = page.findall("revision/text")
    text = (revisions[-1].text or "") if revisions else ""
    is_redirect = page.find("redirect") is not None or text[:20].upper().startswith("#REDIRECT")
    if page.findtext("ns", "0").strip() != "0" or is_redirect:
        return ""
    if len(text) > MAX_ARTICLE_CHARACTERS:
        raise InputError(f"its text is longer than {MAX_ARTICLE_CHARACTERS:,} characters")
    return text


TextFormat: TypeAlias = Literal["text", "jsonl", "mediawiki", "wikiextractor"]
READERS: dict[str, Callable[[Input], Iterator[Item]]] = {
    "text": _read_text,
    "jsonl": _read_json_lines,
    "mediawiki": _read_dump,
    "wikiextractor": _read_docs,
}
