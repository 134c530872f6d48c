"""Streaming articles from MediaWiki dumps, WikiExtractor output, JSON lines and text files."""

from __future__ import annotations

import html
import io
import json
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TypeAlias
from xml.etree import ElementTree

from corefx.base.atomic import StrPath
from corefx.base.errors import CorefxWarning, InputError
from corefx.formats.lines import line_blocks
from corefx.formats.streams import open_input
from corefx.mining import wikitext

MOST_ARTICLE_CHARACTERS = 1 << 26
TEXT_PIECE_CHARACTERS = 1 << 20
_SNIFFED_LINES = 20
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")
_DUMP_START = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<mediawiki\b", re.DOTALL)
_DOC_START = re.compile(r"^\s*<doc\s+id=", re.MULTILINE)
_JSON_START = re.compile(r'^\s*\{\s*"', re.MULTILINE)
_ANNOTATED_START = re.compile(
    r"^(#\s*(begin document|newdoc\b|sent_id\b|global\.)|1(\t[^\t\n]*){9})", re.MULTILINE
)
_TITLE = re.compile(r'\btitle="(.*)"')
_LEFTOVER_TAG = re.compile(r"</?(?:a|b|br|i|nowiki|onlyinclude|ref|small|su[bp])\b[^<>]{0,500}>")


@dataclass(frozen=True)
class Article:
    """One text, and where it begins."""

    text: str
    path: str
    line: int
    is_wikitext: bool = False

    def prose(self) -> str:
        """The text without markup, which is slow to strip and so left to the workers."""
        text = wikitext.strip_markup(self.text) if self.is_wikitext else self.text
        return unicodedata.normalize("NFC", text)


Lines: TypeAlias = Iterator[tuple[int, str]]
Item: TypeAlias = Article | InputError
"""An article, or what is wrong with a damaged one."""


def list_files(paths: Iterable[StrPath]) -> list[Path]:
    """The files named, and those under the folders named. `-` is standard input."""
    return [file for path in map(Path, paths) for file in _files_at(path, ())]


def read_articles(path: StrPath) -> Iterator[Item]:
    """The articles of a file, whose format is told by its content. A cut-off file raises."""
    lines = _read_lines(path)
    opening: list[tuple[int, str]] = []
    for number, line in lines:
        if line.strip() or opening:
            opening.append((number, line))
        if len(opening) == _SNIFFED_LINES:
            break
    name = "standard input" if str(path) == "-" else str(path)
    reader = _choose_reader("".join(line for _, line in opening), Path(name))
    for item in reader(chain(opening, lines), name):
        if isinstance(item, Article) and _NOT_TEXT.search(item.text):
            yield InputError(
                "it has a zero byte, or bytes that are not UTF-8", item.path, item.line
            )
        elif isinstance(item, InputError) or item.text.strip():
            yield item


def _read_lines(path: StrPath) -> Lines:
    """Bytes that are not UTF-8 become lone surrogates, so that they spoil one article only."""
    with open_input(path) as source:
        for first, block in line_blocks(source, MOST_ARTICLE_CHARACTERS):
            text = block.decode("utf-8-sig", "surrogateescape")
            yield from enumerate(io.StringIO(text, newline=None), first)


def _files_at(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """In order and without hidden files. Links are followed, unless they lead back up."""
    if str(path) != "-" and not path.exists():
        raise InputError("no such file or folder", path)
    if str(path) == "-" or not path.is_dir():
        yield path
    elif not any(folder.is_relative_to(path.resolve()) for folder in above):
        for child in sorted(path.iterdir()):
            is_special = child.exists() and not (child.is_file() or child.is_dir())
            if not child.name.startswith(".") and not is_special:
                named = child.absolute() if str(child) == "-" else child
                yield from _files_at(named, (*above, path.resolve()))


def _choose_reader(opening: str, path: Path) -> Callable[[Lines, str], Iterator[Item]]:
    if _DUMP_START.match(opening):
        return _read_dump
    if _DOC_START.search(opening):
        return _read_docs
    if re.match(r'\s*(\[\s*\{|\{\s*\n)\s*"', opening):
        raise InputError("JSON must have one object on each line, with no list around them", path)
    is_named_json = not {".jsonl", ".ndjson", ".json"}.isdisjoint(path.suffixes)
    if is_named_json or (_JSON_START.search(opening) and ".txt" not in path.suffixes):
        return _read_json_lines
    if _ANNOTATED_START.search(opening):
        raise InputError("this is an annotated corpus, and mining takes raw text", path)
    return _read_json_lines if _JSON_START.match(opening) else _read_text


def _read_text(lines: Lines, path: str) -> Iterator[Item]:
    """A file is one article, or several if it is longer than a novel."""
    piece: list[str] = []
    size = first = 0
    for number, line in lines:
        first = first or number
        piece.append(line)
        size += len(line)
        if size >= TEXT_PIECE_CHARACTERS:
            yield _plain_article("".join(piece), path, first)
            piece, size, first = [], 0, 0
    yield _plain_article("".join(piece), path, first)


def _plain_article(text: str, path: str, line: int) -> Article:
    if _NOT_TEXT.search(text) and "\0" not in text:
        warnings.warn(f"{path}: not UTF-8, so read as Windows-1252", CorefxWarning, stacklevel=2)
        text = text.encode(errors="surrogateescape").decode("cp1252", "replace")
    return Article(text, path, line)


def _read_json_lines(lines: Lines, path: str) -> Iterator[Item]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line.lstrip("\ufeff"), strict=False)
        except (ValueError, RecursionError) as error:
            if not line.endswith("\n"):
                raise InputError("the file is cut off inside this line", path, number) from None
            yield InputError(f"it is not JSON: {getattr(error, 'msg', error)}", path, number)
            continue
        if isinstance(record, dict) and isinstance(record.get("text"), str):
            yield Article(record["text"], path, number)
        else:
            yield InputError('it has no "text" string', path, number)


def _read_docs(lines: Lines, path: str) -> Iterator[Item]:
    """WikiExtractor's <doc> elements, which are not XML: their text is not always escaped."""
    for element in _elements(lines, path, "doc"):
        if isinstance(element, InputError):
            yield element
            continue
        tag, _, body = element.text.removesuffix("</doc>").partition("\n")
        heading, _, rest = body.lstrip().partition("\n")
        title = _TITLE.search(tag)
        if title and html.unescape(title[1]) == html.unescape(heading.strip()):
            body = rest
        yield Article(_LEFTOVER_TAG.sub("", html.unescape(body)).strip(), path, element.line)


def _read_dump(lines: Lines, path: str) -> Iterator[Item]:
    """Each <page> is parsed alone, so that one fault costs one page."""
    wikitext.parser()
    for element in _elements(_until_root_closes(lines, path), path, "page"):
        if isinstance(element, InputError):
            yield element
            continue
        try:
            page = ElementTree.fromstring(element.text.encode(errors="surrogateescape"))
        except ElementTree.ParseError as error:
            yield InputError(f"the page is not well-formed XML: {error}", path, element.line)
            continue
        revisions = page.findall("revision/text")
        text = (revisions[-1].text or "") if revisions else ""
        is_redirect = page.find("redirect") is not None or text[:20].upper().startswith("#REDIRECT")
        if page.findtext("ns", "0").strip() == "0" and not is_redirect:
            yield Article(text, path, element.line, is_wikitext=True)


def _until_root_closes(lines: Lines, path: str) -> Lines:
    is_closed, number = False, 0
    for number, line in lines:
        is_closed = "</mediawiki>" in line or (is_closed and "<page" not in line)
        yield number, line
    if not is_closed:
        raise InputError("the dump is cut off: it does not end with </mediawiki>", path, number)


def _elements(lines: Lines, path: str, name: str) -> Iterator[Item]:
    """The source of each element with this name, which never nests."""
    tags, closing = re.compile(rf"(<{name}(?:>|\s(?=\s*id=))|</{name}>)"), f"</{name}>"
    parts: list[str] = []
    size = first = 0
    for number, line in lines:
        for index, part in enumerate(tags.split(line) if name in line else [line]):
            is_tag = index % 2
            if is_tag and part != closing:
                if parts:
                    yield InputError(f"it has no {closing}", path, first)
                parts, size, first = [part], 0, number
            elif parts:
                parts.append(part)
                size += len(part)
                if is_tag:
                    yield Article("".join(parts), path, first)
                    parts = []
                elif size > MOST_ARTICLE_CHARACTERS:
                    limit = f"{MOST_ARTICLE_CHARACTERS:,} characters"
                    raise InputError(f"the <{name}> is longer than {limit}", path, first)
            elif is_tag:
                yield InputError(f"this {closing} ends an article that never began", path, number)
    if parts:
        raise InputError(f"the file is cut off inside this <{name}>", path, first)
