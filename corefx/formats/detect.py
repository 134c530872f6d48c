"""Telling a file's format: by a known suffix, or else by its content."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Sequence
from itertools import islice

from corefx.base.errors import InputError
from corefx.formats import columns, conllu
from corefx.formats.chunks import MAX_STRAY_LINES, is_row
from corefx.formats.headers import table_separator
from corefx.formats.names import CORPUS_FORMATS, HTML, KINDS, TABLE_FORMATS, TEXT, format_of_name
from corefx.formats.streams import Input
from corefx.formats.text import TEXT_FIELD

_HEAD_SIZE = 1 << 16
_SAMPLED_LINES = 40
_SAMPLED_TABLE_LINES = 200
# Markup must come this early, so that an example inside prose stays prose.
_MAX_TITLE_LINES = 3

_MAGIC = {
    "pdf": rb"%PDF-\d",
    "rtf": rb"\{\\rtf",
    "office": rb"\xd0\xcf\x11\xe0|PK\x03\x04.{26}(\[Content_Types|mimetypeapplication/vnd)",
    "zip": rb"PK\x03\x04",
    "parquet": rb"PAR1[\0-\x1f]",
    "arrow": rb"ARROW1\0",
    "tar": rb".{257}ustar[\0 ][\0 0]",
    "compressed": rb"\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18",
}
_TITLES = rb"(?:\s*+[^\s<`].{0,200}+\n){0,%d}?" % _MAX_TITLE_LINES
_PROLOG = rb"(?s:\s*+(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*+(?:\[.*?\])?\s*+>))*+\s*+"
_MARKUP = {
    "mediawiki": _TITLES + _PROLOG + rb"<mediawiki[\s>]",
    "wikiextractor": _TITLES + _PROLOG + rb"<doc\s+id=",
    HTML: _TITLES + rb"(?i:\s*+<!doctype html|" + _PROLOG + rb"<(?:html|head|body)[\s>])",
    "xml": rb"\s*+<\?xml\s",
    "jsonl": rb'\s*+(?:\[\s*+\{\s*+|\{[ \t\r]*+\n\s*+)"[^"\n]*+"\s*+:'
    rb'|\s*+\[\s*+"(?:[^"\\\n]++|\\.)*+"\s*+,\s*+"',
}
_JSON_LINE = re.compile(rb'\s*+\{\s*+"[^"]*+"\s*+:')
_FIRST_ID = re.compile(r"1|1-\d+|0\.1")
_COREFERENCE = re.compile(r"[-_]?|(\|?(\([\w-]+\)?|[\w-]+\)))++")

_ONLY_MINED = "only `corefx mine` reads it; convert the dump with WikiExtractor's --json"
_REMEDIES = {
    "mediawiki": _ONLY_MINED,
    "wikiextractor": _ONLY_MINED,
    **dict.fromkeys((*TABLE_FORMATS, "arrow"), "save it as JSON lines"),
    **dict.fromkeys(("tar", "zip", "compressed"), "unpack it first"),
}


def detect_format(source: Input, formats: Collection[str], text_field: str = TEXT_FIELD) -> str:
    """Which of `formats` an unread file has. Any other kind of file is refused by name."""
    head = source.peek(_HEAD_SIZE)
    named = format_of_name(source.name)
    found = next((kind for kind, magic in _MAGIC.items() if re.match(magic, head, re.S)), None)
    if found:
        found = named if found == "zip" and named in ("office", "epub") else found
    elif named in (None, TEXT, "xml", *CORPUS_FORMATS, *formats):
        text = head.decode(source.encoding, "replace").replace("\ufeff", "")
        sniffed = _sniff(text.encode(errors="replace"), named)
        if named in (None, TEXT) and sniffed in (TEXT, "conllu", "conll2012", "semeval"):
            sniffed = _format_of_table(text, text_field, named == TEXT) or sniffed
        found = _choose(named, sniffed, formats, source.name)
        if found not in formats and not text.strip():
            return next(iter(formats))
    kind = found or named or TEXT
    if kind not in formats:
        raise InputError(_refusal(kind, formats), source.name, 1 if kind == TEXT else None)
    return kind


def _format_of_table(head: str, text_field: str, needs_field: bool) -> str | None:
    lines = list(islice(io.StringIO(head, newline=""), _SAMPLED_TABLE_LINES))
    separator = table_separator(lines, text_field, needs_field)
    return separator and ("tsv" if separator == "\t" else "csv")


def _choose(named: str | None, found: str, formats: Collection[str], path: str) -> str:
    if named == "conll2012" and found in ("conllu", "semeval"):
        # Files in all three formats of columns are commonly named .conll.
        return found
    if named == TEXT and found in CORPUS_FORMATS and TEXT in formats and found in formats:
        raise InputError(
            f"it is named as plain text, but holds {KINDS[found][0]}: rename it, or say which is"
            f" meant with --from {found} or --from text",
            path,
        )
    # Dumps and pages are saved as .txt and .xml, and where no text is read, corpora are too.
    return named if named and not (named in (TEXT, "xml") and found != TEXT) else found


def _refusal(kind: str, formats: Collection[str]) -> str:
    if kind == TEXT:
        *others, last = (KINDS[format][0] for format in formats)
        return f"this is not {', '.join(others)} or {last}; if it is, name the format with --from"
    if kind == "arrow" and "parquet" in formats:
        return "this is an Arrow table: save it as Parquet"
    if kind == "office" and "csv" in formats:
        return "this is an Office file: save it as plain text or CSV first"
    if kind in CORPUS_FORMATS:
        return f"this is an annotated corpus ({KINDS[kind][0]}), and raw text is needed here"
    remedy = "save it as plain text first" if TEXT in formats else "a corpus is needed here"
    return f"this is {KINDS[kind][0]}: {_REMEDIES.get(kind, remedy)}"


def _sniff(head: bytes, named: str | None) -> str:
    """The kind of file that starts with this UTF-8."""
    if markup := next((kind for kind, start in _MARKUP.items() if re.match(start, head)), None):
        return markup
    lines = list(filter(bytes.strip, head.splitlines()))
    filled = (line for line in lines if not line.lstrip().startswith(b"#"))
    sample = list(islice(filled, _SAMPLED_LINES))
    # A file that is named as text is doubted only if it is something else from its first line.
    titles = 0 if named == TEXT else MAX_STRAY_LINES
    starts_as_json = named != TEXT and _JSON_LINE.match(head)
    if starts_as_json or _are_most(list(map(_JSON_LINE.match, sample)), titles):
        return "jsonl"
    header = next(filter(None, map(_format_of_header, lines)), None)
    if not sample:
        is_closed = header == "conllu" or columns.END_LINE.search(head)
        return header if header and is_closed else TEXT
    if not _are_most([is_row(line) and not line.strip().isdigit() for line in sample], titles):
        return TEXT
    return _format_of_rows([row for row in sample if is_row(row)], header) or TEXT


def _are_most(matches: Sequence[object], titles: int) -> bool:
    """Whether the lines that match start early, and from there on outnumber the others."""
    first = next((at for at, match in enumerate(matches) if match), len(matches))
    rest = matches[first:]
    return first <= titles and 2 * sum(map(bool, rest)) > len(rest)


def _format_of_header(line: bytes) -> str | None:
    if columns.BEGIN_LINE.match(line):
        return "conll2012"
    is_conllu = conllu.LAYOUT_LINE.match(line) or line.startswith((b"# newdoc", b"# sent_id"))
    return "conllu" if is_conllu else None


def _format_of_rows(rows: list[bytes], header: str | None) -> str | None:
    fields, *others = (columns.fields_of(row.decode()) for row in rows[:2])
    is_numbered = bool(_FIRST_ID.fullmatch(fields[0]))
    ends_in_brackets = bool(_COREFERENCE.fullmatch(fields[-1]))
    if is_numbered and len(fields) >= 13 and ends_in_brackets and _is_semeval_row(fields):
        return "semeval"
    if header:
        return header
    if is_numbered and len(fields) >= 10 and re.fullmatch(r"\d+|_", fields[6]):
        return "conllu"
    if len(fields) < 5 or not (fields[1].isdigit() and fields[2] in ("0", "1")):
        return None
    # "Arsenal 2 1 Chelsea -" has the shape of a row, so the next must go on from it.
    starts = [[*fields[:2], str(int(fields[2]) + step)] for step in (0, 1)]
    is_continued = others[0][:3] in starts if others else len(fields) >= 11
    return "conll2012" if is_continued and ends_in_brackets else None


def _is_semeval_row(fields: list[str]) -> bool:
    has_heads = all(field.isdigit() or field in ("_", "-") for field in fields[8:10])
    # A CoNLL-2012 document may be named 1, and then a part and the word number 0 follow.
    return has_heads and not (fields[1].isdigit() and fields[2] == "0")
