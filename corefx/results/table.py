"""A resolved document's columns as Python values, each converted when it is first needed."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import Any

import numpy as np

from corefx._core.base.labels import group
from corefx._core.discourse.layout import AUTHOR_FLAGS, LAYOUT_FLAGS
from corefx._core.document.annotation import Annotation
from corefx._core.entities.parsed import ParsedText, parsed_annotation, parsed_document
from corefx._core.results.results import join_tokens
from corefx.base.arrays import Ints
from corefx.base.errors import UsageError
from corefx.discourse.quotations import Quotation, find_quotations
from corefx.document.batch import Source, to_document, to_prediction
from corefx.document.document import Document
from corefx.document.mentions import Span
from corefx.document.prediction import CandidateLinks, Prediction
from corefx.entities.listed import Listed
from corefx.resolvers.base import Resolver
from corefx.results.naming import EntityNames
from corefx.text.english.discourse import FIRST_PERSON
from corefx.text.language import ENGLISH, other_language

_FIRST_PERSON = frozenset(FIRST_PERSON.split())


class MentionTable:
    """What a result's mentions share. It does not point back at them, so no cycle holds memory."""

    language = ENGLISH
    """The model's."""
    listed: Mapping[int, Listed] = MappingProxyType({})
    """The user's entities, by the number of their cluster."""
    resolver: Resolver | None = None

    def __init__(self, document: Document, prediction: Prediction) -> None:
        self.document, self.prediction = document, prediction

    @property
    def entities(self) -> Ints:
        """The entity of each mention."""
        return self.document.mentions.entity

    @property
    def text(self) -> str:
        return self._layout[0]

    @property
    def offsets(self) -> Ints:
        return self._layout[1]

    @cached_property
    def words(self) -> list[str]:
        return self.document.strings(self.document.form)

    @cached_property
    def char_spans(self) -> list[Span]:
        mentions = self.document.mentions
        starts, ends = self.offsets[mentions.start, 0], self.offsets[mentions.end - 1, 1]
        return list(zip(starts.tolist(), ends.tolist(), strict=True))

    def char_clusters(self, min_size: int) -> list[list[Span]]:
        return group(self.char_spans, self.entities, min_size)

    @cached_property
    def candidate_links(self) -> CandidateLinks:
        if self.resolver is None:
            raise UsageError("a pickled result has no model: ask where it was resolved")
        return self.resolver._candidates(self.document.without_labels())

    @cached_property
    def quotations(self) -> list[Quotation]:
        return find_quotations(self.document, self.prediction)

    def quotation_at(self, token: int) -> int | None:
        """The number of the quotation that a token lies in."""
        number = bisect_right(self.quotations, token, key=attrgetter("start")) - 1
        return number if number >= 0 and token < self.quotations[number].end else None

    @cached_property
    def speaker_names(self) -> dict[int, str]:
        """The speaker that each entity is, if it holds their label or an "I" outside quotations."""
        if not self.names.parsed.has_speakers:
            return {}
        document, mentions = self.document, self.document.mentions
        votes: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for index in np.flatnonzero(document.speaker[mentions.head]).tolist():
            head = int(mentions.head[index])
            if document.flags[head] & LAYOUT_FLAGS == AUTHOR_FLAGS or (
                self.words[head].lower() in _FIRST_PERSON and self.quotation_at(head) is None
            ):
                votes[int(mentions.entity[index])][int(document.speaker[head])] += 1
        return {
            entity: document.lexicon[each.most_common(1)[0][0]] for entity, each in votes.items()
        }

    @cached_property
    def names(self) -> EntityNames:
        return EntityNames(self._parsed())

    def name_of(self, entity: int) -> str:
        """What an entity is called wherever it is shown."""
        if entity in self.listed:
            return self.listed[entity].name
        return self.speaker_names.get(entity) or self.names.label(entity)

    def __reduce__(self) -> tuple[Any, ...]:
        return MentionTable, (self.document, self.prediction)

    def _parsed(self) -> ParsedText:
        return parsed_document(self.document, self.prediction, self.text, self.offsets)

    @cached_property
    def _layout(self) -> tuple[str, Ints]:
        text, offsets = self.document.text, self.document.offsets
        if text is not None and offsets is not None:
            return text, offsets
        return join_tokens(self.document.lexicon, self.document.form, self.document.flags)


class LazyTable(MentionTable):
    """A table of what a batch found, which makes no document until one is asked for."""

    def __init__(
        self,
        annotation: Annotation,
        source: Source,
        type_names: tuple[str, ...],
        language: str | None,
        listed: dict[int, Listed],
    ) -> None:
        self._annotation, self._source, self.listed = annotation, source, listed
        self._type_names, self._language = type_names, language

    @property
    def language(self) -> str:  # type: ignore[override]
        """A resolver without a front end has none, so then it is the document's."""
        return self._language or other_language(self.document, ENGLISH) or ENGLISH

    @cached_property
    def document(self) -> Document:  # type: ignore[override]
        return to_document(self._annotation, self._source, self._type_names)

    @cached_property
    def prediction(self) -> Prediction:  # type: ignore[override]
        return to_prediction(self._annotation, self._type_names)

    @property
    def entities(self) -> Ints:
        return self._annotation.entities()

    @property
    def text(self) -> str:
        source = self._source
        text = source if isinstance(source, str) else source.text
        return super().text if text is None else text

    @cached_property
    def char_spans(self) -> list[Span]:
        return self._annotation.char_spans(self._given_offsets)

    def char_clusters(self, min_size: int) -> list[list[Span]]:
        return self._annotation.char_clusters(min_size, self._given_offsets)

    @property
    def _given_offsets(self) -> Ints | None:
        """The annotation has offsets only for text that it tokenised."""
        return self.offsets if isinstance(self._source, Document) else None

    @cached_property
    def _layout(self) -> tuple[str, Ints]:
        source = self._source
        if isinstance(source, Document) and source.offsets is None:
            return join_tokens(source.lexicon, source.form, self._annotation.columns()["flags"])
        return super()._layout

    def _parsed(self) -> ParsedText:
        if isinstance(self._source, Document):
            return super()._parsed()
        return parsed_annotation(self._annotation, self.text, tuple(self._type_names))

    @cached_property
    def quotations(self) -> list[Quotation]:
        rows = self._annotation.quotations
        return super().quotations if rows is None else list(map(Quotation._make, rows))

    def __reduce__(self) -> tuple[Any, ...]:
        found = self._annotation, self._source, self._type_names, self._language, self.listed
        return LazyTable, found
