"""Writing CoNLL-2012 and SemEval-2010."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from corefx.document.document import Document
from corefx.formats.cells import BLANKS, LINE_BREAKS, Cells, encode, words_of_sentences
from corefx.formats.columns import ColumnSource, Conll2012Source, SemevalSource, fields_of
from corefx.formats.fitting import bracket_cells, on_words, uncrossed
from corefx.formats.jsonl import JsonSource
from corefx.formats.losses import Losses
from corefx.formats.source import source_of

_NAME_AND_PART = re.compile(r"(.+)_(0|[1-9][0-9]{0,2})")


class ColumnWriter(ABC):
    source_kind: ClassVar[type[ColumnSource]]
    no_mention: ClassVar[str]

    def __init__(self, losses: Losses) -> None:
        self._losses = losses
        self._documents = 0

    def __call__(self, document: Document) -> bytes:
        self._documents += 1
        source = source_of(document, self.source_kind)
        if source and source.has_header and source.is_untouched(document):
            return source.data
        cells = Cells(document, BLANKS, "_", Losses() if source else self._losses)
        rows = self._old_rows(source, cells) if source else self._new_rows(document, cells)
        entries = uncrossed(on_words(document, self._losses), self._losses)
        spans = ((entry.pieces[0], str(entry.entity), str(entry.entity)) for entry in entries)
        brackets, word = bracket_cells(spans, "|"), 0
        begin, end = self._header_and_footer(document)
        lines = [begin]
        for sentence in words_of_sentences(document):
            for _ in sentence:
                lines.append("\t".join([*next(rows), brackets.get(word, self.no_mention)]))
                word += 1
            lines.append("")
        return encode([*lines, end])

    def _old_rows(self, source: ColumnSource, cells: Cells) -> Iterator[list[str]]:
        """The columns that were read, but the last, with what has been filled in since."""
        lines = source.data.decode("utf-8-sig").split("\n")
        changes = {at: cells.changes(name, source.original) for name, at in source.columns.items()}
        for token, line in enumerate(source.lines.tolist()):
            fields = fields_of(lines[line], source.columns)
            for at, changed in changes.items():
                fields[at] = changed.get(token, fields[at])
            yield fields[:-1]

    def _name(self, document: Document) -> str:
        return LINE_BREAKS.sub(" ", document.name).strip() or f"doc{self._documents}"

    @abstractmethod
    def _header_and_footer(self, document: Document) -> tuple[str, str]: ...

    @abstractmethod
    def _new_rows(self, document: Document, cells: Cells) -> Iterator[list[str]]:
        """Each word's columns but the last."""


class Conll2012Writer(ColumnWriter):
    source_kind = Conll2012Source
    no_mention = "-"

    def _header_and_footer(self, document: Document) -> tuple[str, str]:
        identifier, part = self._identity(document)
        return f"#begin document ({identifier}); part {part:03}", "#end document"

    def _new_rows(self, document: Document, cells: Cells) -> Iterator[list[str]]:
        identifier, part = self._identity(document)
        lead = [BLANKS.sub("_", re.sub("^[#\ufeff]", "_", identifier)), str(part)]
        forms, speakers = cells.column("form"), cells.column("speaker", "-")
        tags = cells.column("xpos" if document.xpos.any() else "upos", "-")
        for sentence in words_of_sentences(document):
            for number, token in enumerate(sentence):
                word = [str(number), forms[token], tags[token]]
                yield [*lead, *word, "*", "-", "-", "-", speakers[token], "*"]

    def _identity(self, document: Document) -> tuple[str, int]:
        name = self._name(document)
        if part := document.meta.get("part"):
            return name.removesuffix(f"_{part}"), part
        match = _NAME_AND_PART.fullmatch(name)
        is_doc_key = isinstance(document.source, JsonSource)
        return (match[1], int(match[2])) if match and is_doc_key else (name, 0)


class SemevalWriter(ColumnWriter):
    source_kind = SemevalSource
    no_mention = "_"

    def _header_and_footer(self, document: Document) -> tuple[str, str]:
        return f"#begin document {self._name(document)}", f"#end document {self._name(document)}"

    def _new_rows(self, document: Document, cells: Cells) -> Iterator[list[str]]:
        tags = "xpos" if document.xpos.any() else "upos"
        forms = cells.column("form")
        columns = [cells.column(name) for name in ("lemma", tags, "feats", "parent", "deprel")]
        for sentence in words_of_sentences(document):
            for number, token in enumerate(sentence, 1):
                gold_and_predicted = [cell for column in columns for cell in (column[token], "_")]
                yield [str(number), forms[token], *gold_and_predicted, "_", "_", "_", "_"]
