"""The names of formats, and what a file's name says about its format."""

from __future__ import annotations

import os
from collections.abc import Collection
from pathlib import PurePath
from typing import Literal, TypeAlias, TypeVar, get_args

from corefx.base.atomic import StrPath
from corefx.base.errors import UsageError
from corefx.formats.compression import COMPRESSORS

_Name = TypeVar("_Name", bound=str)

TEXT = "text"
HTML = "html"
CorpusFormat: TypeAlias = Literal["conllu", "conll2012", "semeval", "jsonl"]
CORPUS_FORMATS: tuple[CorpusFormat, ...] = get_args(CorpusFormat)
TABLE_FORMATS = ("csv", "tsv", "parquet")

# What each kind of file is called in messages, and its suffixes. A caller reads some of these
# kinds, and the rest are refused by name.
KINDS: dict[str, tuple[str, str]] = {
    TEXT: ("plain text", "txt text md markdown rst"),
    "conllu": ("CoNLL-U", "conllu"),
    "conll2012": ("CoNLL-2012", "conll conll2012"),
    "semeval": ("SemEval-2010", "semeval"),
    "jsonl": ("JSON lines", "jsonl jsonlines ndjson json"),
    "json": ("a JSON array", ""),
    "mediawiki": ("a MediaWiki dump", ""),
    "wikiextractor": ("WikiExtractor's output", ""),
    HTML: ("an HTML page", "html htm xhtml"),
    "xml": ("XML", "xml"),
    "csv": ("a CSV table", "csv"),
    "tsv": ("a TSV table", "tsv tab"),
    "parquet": ("a Parquet table", "parquet pq"),
    "arrow": ("an Arrow table", "arrow feather"),
    "pdf": ("a PDF file", "pdf"),
    "rtf": ("an RTF file", "rtf"),
    "office": ("an Office file", "doc docx odt xls xlsx ods ppt pptx odp"),
    "epub": ("an e-book", "epub mobi"),
    "tar": ("a tar archive", "tar tgz tbz2 txz"),
    "zip": ("a zip archive", "zip"),
    "compressed": ("compressed, but not with gzip, bzip2 or xz", "zst 7z rar lz4 lzma"),
}
_KIND_OF_SUFFIX = {end: kind for kind, (_, ends) in KINDS.items() for end in ends.split()}


def checked_format(name: str, formats: Collection[_Name]) -> _Name:
    """One of `formats`, given in any letter case."""
    for format in formats:
        if format == str(name).lower():
            return format
    raise UsageError(f"unknown format {name!r}: choose from {', '.join(formats)}")


def corpus_format(name: str | None) -> CorpusFormat | None:
    return checked_format(name, CORPUS_FORMATS) if name else None


def suffix_of(path: StrPath) -> str:
    """A file's suffix in lower case, without the dot, and not counting that of its compression."""
    name = PurePath(os.fspath(path).lower())
    suffix = (name.with_suffix("") if name.suffix in COMPRESSORS else name).suffix[1:]
    # What follows the dot in "Dr. Smith interview" is no suffix.
    return "" if " " in suffix else suffix


def format_of_name(path: StrPath) -> str | None:
    """The kind that a file's suffix stands for, as in dev.conllu.gz or a.v4_gold_conll."""
    suffix = suffix_of(path)
    return "conll2012" if suffix.endswith("_conll") else _KIND_OF_SUFFIX.get(suffix)
