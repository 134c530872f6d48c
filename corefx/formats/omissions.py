"""What a conversion leaves behind, beyond the changes to mentions that the writers report."""

from __future__ import annotations

import re

from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.formats.columns import ColumnSource, Conll2012Source, SemevalSource, fields_of
from corefx.formats.conllu import ConlluSource
from corefx.formats.jsonl import JsonSource
from corefx.formats.records import NAME_FIELDS, parse_record

_COLUMN_NAMES = {
    "lemma": "lemmas",
    "upos": "universal tags",
    "xpos": "tags",
    "feats": "morphological features",
    "deprel": "dependencies",
    "speaker": "speakers",
}
_FLAG_NAMES = {EMPTY_NODE: "empty nodes", NO_SPACE_AFTER: "spacing", STARTS_PARAGRAPH: "paragraphs"}
_HELD = {
    "conllu": {*_COLUMN_NAMES.values(), *_FLAG_NAMES.values(), "mention heads", "entity types"},
    "conll2012": {"tags", "speakers"},
    "semeval": {"lemmas", "tags", "morphological features", "dependencies"},
    "jsonl": {"speakers"},
}
_OWN_SOURCES = {
    "conllu": ConlluSource,
    "conll2012": Conll2012Source,
    "semeval": SemevalSource,
    "jsonl": JsonSource,
}
_ONLY_IN_CONLLU = {
    "comments": rb"\n# *+(?!newdoc|newpar|global\.Entity|speaker|text *=)",
    "multiword tokens": rb"\n\d++-\d",
    "enhanced dependencies": rb"\n\d++\t(?:[^\t\n]*+\t){7}\d",
    "bridging and split antecedents": rb"[\t|](?:Bridge|SplitAnte)=",
    "entity attributes": rb"Entity=[^|\n]*?\((?:[^-()|\n]*+-){3}[^()|\n]",
    "other MISC attributes": rb"[\t|](?!Entity=|Bridge=|SplitAnte=|SpaceAfter=)\w++=[^\t\n]*+\n",
}
_READ_FIELDS = {*NAME_FIELDS, "sentences", "tokens", "speakers", "clusters", "predicted_clusters"}


def omissions(document: Document, format: str) -> list[str]:
    """The kinds of annotation that a document has, and will not have when written in a format."""
    if isinstance(document.source, _OWN_SOURCES[format]):
        return []
    found = [name for column, name in _COLUMN_NAMES.items() if getattr(document, column).any()]
    found += [name for flag, name in _FLAG_NAMES.items() if (document.flags & flag).any()]
    found += ["mention heads"] * bool((document.mentions.head >= 0).any())
    found += ["entity types"] * bool((document.mentions.type >= 0).any())
    return [name for name in found if name not in _HELD[format]] + _unread(document.source)


def _unread(source: object) -> list[str]:
    if isinstance(source, ConlluSource):
        return [name for name, sign in _ONLY_IN_CONLLU.items() if re.search(sign, source.data)]
    if isinstance(source, JsonSource):
        record = parse_record(source.data)
        names = [
            f"the field `{name}`" for name in record if record[name] and name not in _READ_FIELDS
        ]
        return names + ["`clusters` beside `predicted_clusters`"] * bool(source.gold)
    if isinstance(source, ColumnSource) and _has_unread_columns(source):
        return ["other columns (such as parses, named entities and predicates)"]
    return []


def _has_unread_columns(source: ColumnSource) -> bool:
    lines, read = source.data.decode().split("\n"), set(source.columns.values())
    return any(
        cell not in ("", "-", "_", "*")
        for line in source.lines.tolist()
        for at, cell in enumerate(fields_of(lines[line], source.columns)[:-1])
        if at > source.columns["form"] and at not in read
    )
