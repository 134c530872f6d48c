"""Writing CoNLL-U with CorefUD's entities."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from unicodedata import is_normalized, normalize

from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.document.mentions import Span
from corefx.formats.cells import BLANKS, BREAKS_AND_GAPS, LINE_BREAKS, Cells, encode, word_numbers
from corefx.formats.chunks import header_of
from corefx.formats.conllu import (
    DEFAULT_LAYOUT,
    LAYOUT_LINE,
    NEWDOC_LINE,
    PLACEHOLDER_ROW,
    ConlluSource,
    fields_of,
    positions,
)
from corefx.formats.entity_names import EntityNames, renamed
from corefx.formats.fitting import Entry, bracket_cells, uncrossed, within_sentences
from corefx.formats.losses import Loss, Losses
from corefx.formats.source import source_of

_COLUMNS = {"lemma": 2, "upos": 3, "xpos": 4, "feats": 5, "parent": 6, "deprel": 7}
_ABOUT_ENTITIES = ("Entity=", "Bridge=", "SplitAnte=", "Split=")
_CITES_ENTITIES = "# meta::salientEntities"
_NOT_IN_TYPES = re.compile(r"[-=|()\s]")
_SENTENCE_ID = re.compile(rb"\n# sent_id = (\S+)")
_ENTITY_ITEM = re.compile(rb"[\t| ]Entity=([^|\r\n]*)")
_LINK_ITEM = re.compile(rb"[\t| ](?:Bridge|SplitAnte|Split)=")
_FIRST_ID = re.compile(r"1|1-\d+|0\.1")


class ConlluWriter:
    """Tools read one layout of brackets from a whole file, and take an eid for one entity."""

    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._documents = 0
        self._names = EntityNames()
        self._layout: str | None = None
        self._first_path: object = None
        self._sentence_ids: set[bytes] = set()

    def __call__(self, document: Document) -> bytes:
        self._documents += 1
        if self._documents == 1:
            self._first_path = document.meta.get("path")
        data = self._render(document)
        ids = _SENTENCE_ID.findall(data)
        # The CorefUD scorer demands that a response has the ids of its key.
        keeps_ids = document.meta.get("path") == self._first_path and isinstance(
            document.source, ConlluSource
        )
        while not keeps_ids and not self._sentence_ids.isdisjoint(ids):
            data = _SENTENCE_ID.sub(rb"\g<0>-d%d" % self._documents, data)
            ids = _SENTENCE_ID.findall(data)
        self._sentence_ids.update(ids)
        return data

    def _render(self, document: Document) -> bytes:
        source = source_of(document, ConlluSource)
        if source and not len(document) and source.is_untouched(document):
            self._layout = source.layout or self._layout
            return source.data
        if source is None or not len(document):
            return encode(self._header(document) + self._new_body(document))
        if document.mentions is source.original.mentions:
            if kept := self._with_own_entities(document, source):
                return kept
            if _has_attributes_beyond(source, self._layout or DEFAULT_LAYOUT):
                self._losses[Loss.ATTRIBUTES] += 1
        header, brackets = self._header(document), self._brackets(document)
        body = _body(document, source, lambda misc, token: _misc(misc, brackets.get(token)))
        return encode(header + [line for line in body if not line.startswith(_CITES_ENTITIES)])

    def _with_own_entities(self, document: Document, source: ConlluSource) -> bytes | None:
        """None if the brackets that were read cannot stand beside those written so far."""
        layout, header, suffix = source.layout, header_of(source.data), ""
        is_foreign = document.meta.get("path") != self._first_path
        if document.mentions:
            if layout is None or (is_foreign and self._layout not in (None, layout)):
                return None
            if not self._names.admit(source):
                if not layout.startswith("eid"):
                    return None
                suffix = f"d{self._documents}"
        has_newdoc = self._documents == 1 or NEWDOC_LINE.search(header)
        has_layout = layout in (None, self._layout) or LAYOUT_LINE.search(header)
        self._layout = layout or self._layout
        is_complete = source.is_standard and has_newdoc and has_layout
        if is_complete and not suffix and source.is_untouched(document):
            return source.data
        body = _body(document, source, lambda misc, _: renamed(misc, suffix))
        return encode(self._header(document) + body)

    def _header(self, document: Document) -> list[str]:
        self._layout = self._layout or DEFAULT_LAYOUT
        name = LINE_BREAKS.sub(" ", document.name).strip()
        return [
            f"# newdoc id = {name}" if name else "# newdoc",
            f"# global.Entity = {self._layout}",
        ]

    def _new_body(self, document: Document) -> list[str]:
        label = BLANKS.sub("_", document.name.replace("/", "_")) or f"doc{self._documents}"
        if not len(document):
            return [f"# sent_id = {label}-1", "# text = _", PLACEHOLDER_ROW, ""]
        cells = Cells(document, BREAKS_AND_GAPS, " ", self._losses)
        forms, speakers = cells.column("form"), cells.column("speaker", "")
        flags = _spacing(forms, document.flags.tolist())
        rows = list(self._rows(document, cells, flags))
        lines = [f"# meta::genre = {BLANKS.sub(' ', genre)}"] if (genre := _genre(document)) else []
        for number, (first, last) in enumerate(pairwise(document.sentence_starts.tolist()), 1):
            if flags[first] & STARTS_PARAGRAPH:
                lines.append("# newpar")
            lines.append(f"# sent_id = {label}-{number}")
            if speakers[first]:
                lines.append(f"# speaker = {speakers[first]}")
            if len(set(speakers[first:last])) > 1:
                self._losses[Loss.SPEAKERS] += 1
            lines += [f"# text = {_text(forms[first:last], flags[first:last])}"]
            lines += [*rows[first:last], ""]
        return lines

    def _rows(self, document: Document, cells: Cells, flags: list[int]) -> Iterator[str]:
        brackets = self._brackets(document)
        starts = set(document.sentence_starts.tolist())
        columns = (cells.column(name) for name in ("form", *_COLUMNS))
        decimal = 0
        for token, (word, *row) in enumerate(zip(word_numbers(document), *columns, strict=True)):
            misc = _misc(
                "SpaceAfter=No" if flags[token] & NO_SPACE_AFTER else "_", brackets.get(token)
            )
            if flags[token] & EMPTY_NODE:
                decimal = 1 if token in starts else decimal + 1
                deps = "_" if "_" in row[5:] else ":".join(row[5:])
                yield "\t".join([f"{word}.{decimal}", *row[:5], "_", "_", deps, misc])
            else:
                decimal = 0
                yield "\t".join([str(word), *row, "_", misc])

    def _brackets(self, document: Document) -> dict[int, str]:
        entries = uncrossed(within_sentences(document, self._losses), self._losses)
        types = _entity_types(entries)
        names = {entity: self._names.invent() for entity in types}
        places = positions(self._layout or DEFAULT_LAYOUT)
        brackets: list[tuple[Span, str, str]] = []
        for entry in entries:
            head = sum(max(min(end, entry.head + 1) - start, 0) for start, end in entry.pieces)
            for index, piece in enumerate(entry.pieces, 1):
                name = names[entry.entity] + f"[{index}/{len(entry.pieces)}]" * (
                    len(entry.pieces) > 1
                )
                values = dict(zip(places, (name, types[entry.entity], str(head)), strict=True))
                opener = "-".join(values.get(at, "") for at in range(max(places) + 1))
                brackets.append((piece, opener.rstrip("-"), name))
        return bracket_cells(brackets, "")


def _body(
    document: Document, source: ConlluSource, edit_misc: Callable[[str, int], str]
) -> list[str]:
    """The source's lines in standard form, with all that has changed since they were read."""
    cells = Cells(document, BREAKS_AND_GAPS, " ", Losses())
    changes = [(at, cells.changes(name, source.original)) for name, at in _COLUMNS.items()]
    changes = [(at, changed) for at, changed in changes if changed]
    token_of = {line: token for token, line in enumerate(source.lines.tolist())}
    lines: list[str] = []
    comments: list[str] = []
    has_words = False
    for number, line in enumerate(source.data.decode("utf-8-sig").split("\n")):
        if (stripped := line.strip(" \t\r")).startswith("#"):
            if not (NEWDOC_LINE.match(raw := line.encode()) or LAYOUT_LINE.match(raw)):
                comments.append(line.lstrip(" \t\r").rstrip("\r"))
        elif stripped:
            fields, token = fields_of(line), token_of.get(number, -1)
            if has_words and _FIRST_ID.fullmatch(fields[0]):
                lines.append("")
                has_words = False
            has_words |= fields[0].isdigit()
            for at, changed in changes:
                fields[at] = changed.get(token, fields[at])
            fields[9] = edit_misc(fields[9], token)
            lines += [*comments, "\t".join(fields)]
            comments.clear()
    return [*lines, *comments, ""]


def _has_attributes_beyond(source: ConlluSource, layout: str) -> bool:
    """Whether brackets that are made anew in `layout` would say less than those that were read."""
    old, new = positions(source.layout or DEFAULT_LAYOUT), positions(layout)
    kept = {at for at, there in zip(old, new, strict=True) if there >= 0}
    if source.layout is None:
        kept.discard(old[2])
    openers = re.findall(rb"\(([^()|]*)", b"|".join(_ENTITY_ITEM.findall(source.data)))
    return bool(_LINK_ITEM.search(source.data)) or any(
        value and at not in kept
        for opener in openers
        for at, value in enumerate(opener.split(b"-"))
    )


def _spacing(forms: list[str], flags: list[int]) -> list[int]:
    """The flags, with a space before a word whose accent would join the word before it."""
    for token, (form, following) in enumerate(pairwise(forms)):
        if flags[token] & NO_SPACE_AFTER and not following.isascii():
            apart = normalize("NFC", form) + normalize("NFC", following)
            if not is_normalized("NFC", apart):
                flags[token] &= ~NO_SPACE_AFTER
    return flags


def _entity_types(entries: list[Entry]) -> dict[int, str]:
    """CorefUD gives an entity one type: the commonest among its mentions."""
    votes: dict[int, dict[str, int]] = {}
    for entry in entries:
        tally = votes.setdefault(entry.entity, {})
        tally[entry.type] = tally.get(entry.type, 0) + bool(entry.type)
    return {
        entity: _NOT_IN_TYPES.sub("_", max(tally, key=tally.__getitem__))
        for entity, tally in votes.items()
    }


def _misc(misc: str, brackets: str | None) -> str:
    """The MISC column with these brackets, and without what it said about entities before."""
    items = [
        item for item in misc.split("|") if item != "_" and not item.startswith(_ABOUT_ENTITIES)
    ]
    if brackets:
        place = next((at for at, item in enumerate(items) if item.lower() > "entity"), len(items))
        items.insert(place, f"Entity={brackets}")
    return "|".join(items) or "_"


def _genre(document: Document) -> str:
    return str(document.meta.get("genre") or "")


def _text(forms: list[str], flags: list[int]) -> str:
    return "".join(
        form if flag & NO_SPACE_AFTER else f"{form} "
        for form, flag in zip(forms, flags, strict=True)
        if not flag & EMPTY_NODE
    ).rstrip(" ")
