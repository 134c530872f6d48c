"""What a model records of its training: counts, hashes and scores, but no path and no text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

import corefx
from corefx.base.archive import Section, State
from corefx.base.arrays import Hashes, distinct_values
from corefx.document.document import Document
from corefx.document.repeats import named_by_text
from corefx.text.learning.privacy import MIN_DOCUMENTS

Meta = dict[str, Any]

# What may be missing, as in a file from before these were recorded, and its type otherwise.
FIELDS: dict[str, type[Any]] = {
    "version": str,
    "settings": dict,
    "front_end": dict,
    "corpus": dict,
    "dev": dict,
    "init": dict,
}


def summarize(documents: Sequence[Document]) -> Meta | None:
    """A corpus's size, and a hash of its words, sentences, trees and entities.

    The hash leaves out the words of a single text, which could otherwise be guessed from it.
    """
    import hashlib

    if not documents:
        return None
    words = [each.lexicon.hashes()[each.form] for each in documents]
    texts: dict[str, list[Hashes]] = {}
    for document, own in zip(named_by_text(documents), words, strict=True):
        texts.setdefault(document.name, []).append(own)
    of_texts = [distinct_values(np.concatenate(versions)) for versions in texts.values()]
    distinct, counts = np.unique(np.concatenate(of_texts), return_counts=True)
    is_shared, digest = counts >= MIN_DOCUMENTS, hashlib.sha256()
    for document, own in zip(documents, words, strict=True):
        mentions = document.mentions
        masked = own * is_shared[distinct.searchsorted(own)]
        structure = document.sentence_starts, document.parent, mentions.start, mentions.end
        for column in (masked, *structure, mentions.entity):
            digest.update(len(column).to_bytes(8) + column.astype("<u8").tobytes())
    return {
        "documents": len(documents),
        "tokens": sum(map(len, documents)),
        "mentions": sum(len(each.mentions) for each in documents),
        "hash": digest.hexdigest(),
    }


def without_folder(heads: State) -> State:
    """Heads for a file, which must not tell the path of the user's encoder."""
    encoder = heads.get("encoder")
    if not isinstance(encoder, dict) or encoder.get("revision"):
        return heads
    return {**heads, "encoder": encoder | {"name": ""}}


def of_heads(heads: State | None) -> Meta | None:
    """The encoder that some heads need: its name on the hub, if any, and its files' hashes."""
    encoder = heads and without_folder(heads).get("encoder")
    return (
        {**encoder, "name": encoder.get("name") or "custom"} if isinstance(encoder, dict) else None
    )


def of_fit(settings: Meta, corpus: Meta | None, dev: Meta | None, conll: float | None) -> Meta:
    """`corpus` and `dev` are from `summarize`, and `conll` is the score on the latter."""
    return {
        "version": corefx.__version__,
        "settings": settings,
        "corpus": corpus,
        "dev": dev and dev | {"conll": conll},
    }


def restore(state: Section) -> Meta:
    """The record in a model file, of which nothing need be known."""
    if not state.has("meta"):
        return {}
    stored = state.section("meta")
    meta: Meta = {
        name: stored.value(name, kind) for name, kind in FIELDS.items() if stored.has(name)
    }
    if not _is_plain(meta):
        raise stored.damaged("it is not plain data")
    return meta


def _is_plain(value: object, depth: int = 200) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_plain(item, depth - 1) for item in items)
    return bool(np.isfinite(value)) if isinstance(value, float) else not hasattr(value, "dtype")
