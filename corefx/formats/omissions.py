"""The kinds of annotation that a format has no column for."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeAlias

from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.formats.columns import ColumnSource, Conll2012Source, SemevalSource, fields_of
from corefx.formats.conllu import ConlluSource
from corefx.formats.jsonl import JsonSource, has_tokens_as_text
from corefx.formats.records import NAME_FIELDS, parse_record

_Test: TypeAlias = Callable[[Document], object]


def _in_conllu(pattern: bytes) -> _Test:
    return lambda d: isinstance(d.source, ConlluSource) and re.search(pattern, d.source.data)


def _has_unread_columns(document: Document) -> bool:
    source = document.source
    if not isinstance(source, ColumnSource):
        return False
    lines, read = source.data.decode().split("\n"), set(source.columns.values())
    return any(
        cell not in ("", "-", "_", "*")
        for line in source.lines.tolist()
        for at, cell in enumerate(fields_of(lines[line], source.columns)[:-1])
        if at > source.columns["form"] and at not in read
    )


# Each kind's name, the formats that take it from another, and whether a document has it.
_KINDS: list[tuple[str, str, _Test]] = [
    ("lemmas", "conllu semeval", lambda d: d.lemma.any()),
    ("universal tags", "conllu", lambda d: d.upos.any()),
    ("tags", "conllu conll2012 semeval", lambda d: d.xpos.any()),
    ("morphological features", "conllu semeval", lambda d: d.feats.any()),
    ("dependencies", "conllu semeval", lambda d: d.deprel.any()),
    ("speakers", "conllu conll2012 jsonl", lambda d: d.speaker.any()),
    ("empty nodes", "conllu", lambda d: (d.flags & EMPTY_NODE).any()),
    ("spacing", "conllu", lambda d: (d.flags & NO_SPACE_AFTER).any()),
    ("paragraphs", "conllu", lambda d: (d.flags & STARTS_PARAGRAPH).any()),
    ("mention heads", "conllu", lambda d: (d.mentions.head >= 0).any()),
    ("entity types", "conllu", lambda d: (d.mentions.type >= 0).any()),
    ("comments", "", _in_conllu(rb"\n# *+(?!newdoc|newpar|global\.Entity|speaker|text *=)")),
    ("multiword tokens", "", _in_conllu(rb"\n\d++-\d")),
    ("enhanced dependencies", "", _in_conllu(rb"\n\d++\t(?:[^\t\n]*+\t){7}\d")),
    ("bridging and split antecedents", "", _in_conllu(rb"[\t|](?:Bridge|SplitAnte)=")),
    ("entity attributes", "", _in_conllu(rb"Entity=[^|\n]*?\((?:[^-()|\n]*+-){3}[^()|\n]")),
    (
        "other MISC attributes",
        "",
        _in_conllu(rb"[\t|](?!Entity=|Bridge=|SplitAnte=|SpaceAfter=)\w++=[^\t\n]*+\n"),
    ),
    ("other columns (such as parses, named entities and predicates)", "", _has_unread_columns),
    ("`clusters` beside `predicted_clusters`", "", lambda d: getattr(d.source, "gold", None)),
]
_OWN_SOURCES = {
    "conllu": ConlluSource,
    "conll2012": Conll2012Source,
    "semeval": SemevalSource,
    "jsonl": JsonSource,
}
_READ_FIELDS = {*NAME_FIELDS, "sentences", "tokens", "speakers", "clusters", "predicted_clusters"}


def omissions(document: Document, format: str) -> list[str]:
    """The kinds of annotation that a document has, and will not have when written in a format."""
    source = document.source
    if isinstance(source, _OWN_SOURCES[format]):
        return []
    fields = parse_record(source.data) if isinstance(source, JsonSource) else {}
    if has_tokens_as_text(fields):
        del fields["text"]
    kinds = [name for name, held, has in _KINDS if format not in held.split() and has(document)]
    unread = (name for name, value in fields.items() if value and name not in _READ_FIELDS)
    return kinds + [f"the field `{name}`" for name in unread]
