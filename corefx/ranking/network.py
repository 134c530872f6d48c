"""The parts that the networks share: trainable tables, a schedule and the mention encoder."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from corefx._core.base.labels import widen_halves
from corefx._core.ranking import backprop, layers
from corefx._core.ranking.layers import WIDTH, aligned_zeros
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints, as_ints, distinct_values
from corefx.base.errors import UsageError
from corefx.base.spool import spool
from corefx.document.repeats import number_texts
from corefx.features.attributes import Attributes, Layout, column_fields, locate
from corefx.text.learning.privacy import MIN_DOCUMENTS

Keys = NDArray[np.uint32]

_WARM_UP_STEPS = 30
_MENTIONS_A_STEP = 150
_TEXTS_A_SIGHTING = 15
FEATURE_DROPOUT = 0.25
_UNIT_DROPOUT = 0.2
_DECAY = 0.1


class Table:
    """Rows of WIDTH weights, with their gradients and RMSProp's averages."""

    def __init__(
        self, rows: int, spread: float, rng: np.random.Generator, decay: float = _DECAY
    ) -> None:
        arrays = aligned_zeros(3, rows, WIDTH)
        self.weights: Floats = arrays[0]
        self.gradient: Floats = arrays[1]
        self.weights[:] = rng.normal(0, spread, (rows, WIDTH))
        self.kernel = backprop.Table(arrays, decay)

    @classmethod
    def continuing(cls, weights: Floats, rng: np.random.Generator) -> Self:
        """A table that starts from learned weights. Decay would make it forget them."""
        table = cls(len(weights), 0, rng, decay=0)
        table.weights[:] = weights
        return table


def scaled_passes(passes: int, n_documents: int) -> int:
    """A network that starts from nothing needs more passes over a small corpus."""
    return max(passes, min(math.ceil(60 * passes / n_documents), 10 * passes))


def schedule(
    sizes: Sequence[int], passes: int, peak_rate: float, rng: np.random.Generator
) -> Iterator[tuple[list[int], float]]:
    """Each step's documents and learning rate, given each document's number of mentions."""
    # Short documents share a step, or their noise and its decay would swamp the long ones.
    least = min(_MENTIONS_A_STEP, sum(sizes) / 60)
    batches: list[list[int]] = []
    size = least
    for document in np.concatenate([rng.permutation(len(sizes)) for _ in range(passes)]).tolist():
        if size >= least:
            batches.append([])
            size = 0
        batches[-1].append(document)
        size += sizes[document]
    for step, batch in enumerate(batches):
        yield batch, peak_rate * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / len(batches))


def stored(weights: Floats) -> NDArray[np.float16]:
    return weights.astype(np.float16)


def restored(state: Section, key: str, *shape: int | None) -> Floats:
    halves = state.array(key, np.float16, *shape, WIDTH)
    result = aligned_zeros(*halves.shape)
    widen_halves(result.ravel(), halves.ravel().view(np.uint16))
    return result


def rounded(weights: NDArray[np.floating]) -> Floats:
    """The weights as they will be after storing, so that a loaded model equals the trained one."""
    result = aligned_zeros(*weights.shape)
    result[:] = weights.astype(np.float16)
    return result


@dataclass(frozen=True)
class Inputs:
    """The names of the columns and of the vectors that an encoder reads, and where they lie."""

    columns: tuple[str, ...]
    vectors: tuple[str, ...]
    layout: Layout

    @property
    def n_dense(self) -> int:
        return int(self.vector_places()[:, 1].sum())

    def fields(self) -> NDArray[np.void]:
        return column_fields(self.layout, self.columns)

    def vector_places(self) -> Ints:
        """Rows of an offset, a length, and the bytes of an axis."""
        slots = [locate(self.layout, name, "vector", "dense") for name in self.vectors]
        sizes = [4 if slot.shape == "dense" else 1 for slot in slots]
        rows = [
            (at, width // size, size) for (at, width, _), size in zip(slots, sizes, strict=True)
        ]
        return as_ints(rows).reshape(-1, 3)


class Encoder:
    """Turns each mention's attributes into WIDTH rectified units."""

    def __init__(self, inputs: Inputs, keys: Keys, embeddings: Floats, mixer: Floats) -> None:
        sizes = len(inputs.columns), inputs.n_dense
        if not 0 < min(sizes) <= max(sizes) <= layers.MAX_INPUTS:
            raise UsageError("an encoder has no inputs or too many")
        self.inputs, self.keys, self.embeddings, self.mixer = inputs, keys, embeddings, mixer
        places = inputs.fields(), inputs.vector_places()
        self.kernel = layers.Encoder(keys, *places, embeddings, mixer)

    def encode(self, rows: Ints, dense: Floats) -> Floats:
        """The units of mentions, from what `kernel.read` gives."""
        units: Floats = np.maximum(self.embeddings[rows].sum(axis=1) + dense @ self.mixer, 0)
        return units

    def _to_state(self) -> State:
        return {
            "columns": list(self.inputs.columns),
            "vectors": list(self.inputs.vectors),
            "keys": self.keys,
            "embeddings": stored(self.embeddings),
            "mixer": stored(self.mixer),
        }

    @classmethod
    def _from_state(cls, state: Section, layout: Layout) -> Self:
        inputs = Inputs(tuple(state.strings("columns")), tuple(state.strings("vectors")), layout)
        keys = state.array("keys", np.uint32, None)
        if not len(keys):
            raise state.damaged("keys is empty")
        embeddings = restored(state, "embeddings", len(keys))
        try:
            return cls(inputs, keys, embeddings, restored(state, "mixer", inputs.n_dense))
        except UsageError as error:
            raise state.damaged(str(error)) from None


class EncoderTrainer:
    """An encoder to be trained with dropout, and each document's inputs to it."""

    def __init__(
        self,
        inputs: Inputs,
        corpus: Sequence[Attributes],
        min_texts: int,
        rng: np.random.Generator,
        decay: float = _DECAY,
        dropout: float = FEATURE_DROPOUT,
        start: Encoder | None = None,
    ) -> None:
        """`start` is an encoder to continue from, whose vectors come first among `inputs`."""
        keys, self._kept_share = _common_keys(inputs, corpus, min_texts), np.float32(1 - dropout)
        if start is None:
            keys = np.insert(keys, 0, 0)
            self._embeddings = Table(len(keys), 0.05, rng, decay)
            self._mixer = Table(inputs.n_dense, 0.1, rng)
            self._embeddings.weights[0] = 0
        else:
            keys = np.concatenate([start.keys, np.setdiff1d(keys, start.keys)])
            embeddings = padded(start.embeddings / self._kept_share, len(keys))
            self._embeddings = Table.continuing(embeddings, rng)
            self._mixer = Table.continuing(padded(start.mixer, inputs.n_dense), rng)
        self._live = Encoder(inputs, keys, self._embeddings.weights, self._mixer.weights)
        self.documents = spool((self._live.kernel.read(each.rows) for each in corpus), len(corpus))
        self.sizes = [len(rows) for rows, _ in self.documents]
        self.kernel = backprop.EncoderLearner(
            self._embeddings.kernel,
            self._mixer.kernel,
            (dropout, _UNIT_DROPOUT),
            (max(self.sizes), len(inputs.columns)),
            int(rng.integers(2**63)),
        )

    def finish(self) -> Encoder:
        live = self._live
        embeddings = rounded(live.embeddings * self._kept_share)
        return Encoder(live.inputs, live.keys, embeddings, rounded(live.mixer))


def padded(weights: Floats, rows: int) -> Floats:
    """New inputs start with no effect."""
    return np.pad(weights, ((0, rows - len(weights)), (0, 0)))


def _common_keys(inputs: Inputs, corpus: Sequence[Attributes], min_texts: int) -> Keys:
    """The features that are in `min_texts` texts; a small corpus lowers the bar.

    A word always needs two, so that a model does not give away what one text says.
    """
    columns, of_texts, categories = inputs.fields(), [], []
    for versions in _whole_texts(corpus):
        found = np.concatenate([layers.feature_keys(corpus[n].rows, columns) for n in versions])
        of_texts.append(distinct_values(found))
        categories.append(distinct_values(found[:, columns["width"] == 1]))
    keys, counts = np.unique(np.concatenate(of_texts), return_counts=True)
    is_category = np.isin(keys, distinct_values(np.concatenate(categories)))
    min_texts = min(min_texts, len(of_texts) // _TEXTS_A_SIGHTING)
    common: Keys = keys[(counts >= min_texts) & (is_category | (counts >= MIN_DOCUMENTS))]
    return common


def _whole_texts(corpus: Sequence[Attributes]) -> Iterator[list[int]]:
    """The versions of each text. Excerpts have its name, but may hold other texts' surnames."""
    documents = [each.document for each in corpus]
    texts: dict[int, list[int]] = {}
    for number, text in enumerate(number_texts(each.name for each in documents)):
        texts.setdefault(text, []).append(number)
    for versions in texts.values():
        length = max(len(documents[number]) for number in versions)
        yield [number for number in versions if len(documents[number]) == length]
