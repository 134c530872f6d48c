"""What is kept of each window: a vector a token, and the attention between head words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from corefx.base.arrays import Bools, Bytes, Floats, Ints, as_ints
from corefx.base.spool import Mapped, spool
from corefx.document.document import Document
from corefx.encoder.transformer import Halves, States
from corefx.encoder.windows import Window

STEPS_PER_NAT = 16
_MAX_SUBWORDS_OF_HEAD = 8
# The principal components that are kept of the lower and of the upper layers.
_COMPONENTS = (256, 384)


class Passage(NamedTuple):
    """Tokens `context` to `end` of a document, as in its `Window`."""

    context: int
    start: int
    end: int
    vectors: Halves
    heads: Ints
    """The tokens that head mentions, in order."""
    attention: Bytes
    """(heads, heads, attention heads): the negative log weight, in steps, from row to column."""


def token_vectors(window: Window, states: States) -> Floats:
    """The mean of each token's first and last subword."""
    first, last = (
        states.vectors[edge + 1].astype(np.float32) for edge in (window.first, window.last)
    )
    return (first + last) / np.float32(2)


def name_ends(document: Document) -> Ints:
    """For each token, the last of the `flat` ones that follow it: "Li" for "Ada" in "Ada Li"."""
    flat = [document.lexicon.find(label) for label in ("flat", "flat:name")]
    ends = np.flatnonzero(~np.append(np.isin(document.deprel[1:], flat), False))
    return as_ints(ends[np.searchsorted(ends, np.arange(len(document)))])


def read_passage(
    window: Window, states: States, vectors: Floats, is_head: Bools, ends: Ints
) -> Passage:
    """A head's subwords, with the rest of its name, attend by their mean and receive their sum."""
    context, start, end = window[:3]
    heads = np.flatnonzero(is_head[context:end])
    first = window.first[heads]
    last = window.last[np.minimum(ends[context + heads], end - 1) - context]
    sizes = np.minimum(last - first + 1, _MAX_SUBWORDS_OF_HEAD)
    owners = np.arange(len(heads)).repeat(sizes)
    rows = 1 + np.arange(len(owners)) + (first - np.cumsum(sizes) + sizes)[owners]
    queries, keys = (each[:, rows].astype(np.float32) for each in (states.queries, states.keys))
    weights = queries @ keys.transpose(0, 2, 1)
    weights -= states.normalisers[:, rows, None]
    np.exp(weights.clip(-30, 0, out=weights), out=weights)
    sums = np.eye(len(heads), dtype=np.float32)[owners]
    pooled = (sums / sizes.astype(np.float32)).T @ (weights @ sums)
    steps = (0.5 - STEPS_PER_NAT * np.log(pooled)).clip(0, 255).astype(np.uint8)
    attention = np.ascontiguousarray(steps.transpose(1, 2, 0))
    return Passage(
        context, start, end, vectors.astype(np.float16), as_ints(context + heads), attention
    )


def spooled(passages: Iterable[Passage], count: int) -> Sequence[Passage]:
    """Many go to a temporary file, so that a book's need no more memory than a chapter's."""
    stored = spool(((as_ints(passage[:3]), *passage[3:]) for passage in passages), count)

    def read(number: int) -> Passage:
        edges, vectors, heads, attention = stored[number]
        context, start, end = edges.tolist()
        return Passage(context, start, end, vectors, heads, attention)

    return Mapped(read, range(len(stored)))


@dataclass(frozen=True, eq=False)
class Projection:
    """Principal components of the standardised token vectors, each half on its own."""

    mean: Floats
    lower: Floats
    upper: Floats

    @classmethod
    def fit(cls, sample: Floats) -> Self:
        mean = sample.mean(axis=0)
        halves = np.hsplit(sample - mean, 2)
        lower, upper = map(_components, halves, _COMPONENTS)
        return cls(*(each.astype(np.float16).astype(np.float32) for each in (mean, lower, upper)))

    @property
    def width(self) -> int:
        return int(self.lower.shape[1] + self.upper.shape[1])

    def __call__(self, vectors: Floats | Halves) -> Floats:
        lower, upper = np.hsplit(vectors - self.mean, 2)
        return np.hstack([lower @ self.lower, upper @ self.upper])


def _components(centred: Floats, count: int) -> Floats:
    """Whitened halfway: small components are learned sooner, and large ones still lead."""
    deviations = centred.std(axis=0) + 1e-3
    standard = centred / deviations
    variances, axes = np.linalg.eigh((standard.T @ standard).astype(np.float64) / len(standard))
    variances, axes = variances[::-1][:count].clip(min=1e-2), axes[:, ::-1][:, :count]
    scales = variances**-0.25 / np.sqrt(np.sqrt(variances).mean())
    return np.asarray(axes * scales / deviations[:, None], dtype=np.float32)
