"""Batches for reuse, and the way back from a batch's columns to documents and predictions."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from corefx._core.document.annotation import Annotation, annotation_of
from corefx._core.document.batch import Batch
from corefx.document.document import STRING_COLUMNS, Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.document.raw import RawText

Source: TypeAlias = str | RawText | Document
"""What a document of a batch was made from."""

# As many as there have been threads at work at once.
_idle: list[Batch] = []


class borrowed_batch:
    """An empty batch, with the memory of one that was used before.

    It is a class because a generator's set-up would be felt on a short text.
    """

    def __enter__(self) -> Batch:
        try:
            self._batch = _idle.pop()
        except IndexError:
            self._batch = Batch()
        return self._batch

    def __exit__(self, *_: object) -> None:
        self._batch.clear()
        _idle.append(self._batch)


def to_document(
    annotation: Annotation, source: Source, type_names: tuple[str, ...] = ()
) -> Document:
    """The source with the annotation's tokens, syntax and mentions.

    A Document lends the pieces of its discontinuous mentions, so its spans must be those.
    """
    columns, lexicon = annotation.columns(), annotation.lexicon()
    tokens: dict[str, Any] = {name: columns[name] for name in (*STRING_COLUMNS, "parent")}
    layout = {name: columns[name] for name in ("sentence_starts", "flags")}
    spans = [columns[name] for name in ("start", "end", "head", "entity", "type")]
    start, end, head, entity, type = spans
    if isinstance(source, Document):
        changes = {
            name: column
            for name, column in (tokens | layout).items()
            if not np.array_equal(column, getattr(source, name))
        }
        mentions = Mentions(start, end, head, entity, type, type_names, source.mentions.parts)
        return source.replace(mentions=mentions, **(changes and changes | {"lexicon": lexicon}))
    raw = RawText(source) if isinstance(source, str) else source
    return Document(
        raw.name,
        lexicon,
        columns["sentence_starts"],
        **tokens,
        flags=columns["flags"],
        mentions=Mentions(start, end, head, entity, type, type_names),
        text=raw.text,
        offsets=np.stack([columns["start_char"], columns["end_char"]], axis=1),
        meta=raw.meta,
    )


def document_at(batch: Batch, index: int, source: Source) -> Document:
    """One document of a batch as it stands, once its mentions have heads."""
    return to_document(annotation_of(batch, index), source)


def to_prediction(annotation: Annotation, type_names: tuple[str, ...]) -> Prediction:
    columns = annotation.columns()
    labels, antecedent, confidence, type = (
        columns[name] for name in ("entity", "antecedent", "confidence", "type")
    )
    return Prediction(labels, antecedent, confidence, type, type_names)


def store_prediction(batch: Batch, index: int, prediction: Prediction) -> None:
    """Put a prediction for the documents from `index` on into their batch."""
    links = prediction.labels, prediction.antecedent, prediction.confidence, prediction.type
    batch.set_entities(index, *links)


def without_parts(document: Document) -> Document:
    """A source for a document whose mentions are to be detected."""
    return document.replace(mentions=Mentions.build()) if document.mentions.parts else document
