"""The parts that the networks share: trainable tables, a schedule and the mention encoder."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core import layers
from corefx._core.layers import WIDTH, FeatureIndex
from corefx.archive import Section, State
from corefx.arrays import Floats, Hashes, Ints, as_ints
from corefx.features.attributes import Attributes

_WARM_UP_STEPS = 30
_WEIGHT_DECAY = 0.1
_FEATURE_DROPOUT = 0.25
_UNIT_DROPOUT = 0.2


class Table:
    """Rows of WIDTH weights, with their gradients and Adam's averages."""

    def __init__(self, rows: int, spread: float, rng: np.random.Generator) -> None:
        self._tables = np.zeros((4, rows, WIDTH), dtype=np.float32)
        self.weights: Floats = self._tables[0]
        self.gradient: Floats = self._tables[1]
        self.weights[:] = rng.normal(0, spread, (rows, WIDTH))
        self._every_row = np.arange(rows, dtype=np.int32)

    def step(self, rate: float, rows: Ints | None = None) -> None:
        layers.adam(self._tables, self._every_row if rows is None else rows, rate, _WEIGHT_DECAY)

    def step_back(self, inputs: Floats, slope: Floats, rate: float) -> Floats:
        """Learn from the slope at `inputs @ weights`, and return the slope at the inputs."""
        layers.add_outer(self.gradient, inputs, slope)
        before = layers.multiply(slope, np.ascontiguousarray(self.weights.T))
        self.step(rate)
        return before


def schedule(
    n_documents: int, passes: int, peak_rate: float, rng: np.random.Generator
) -> Iterator[tuple[int, float]]:
    """Each step's document and learning rate. A small corpus gets more passes."""
    passes = max(passes, min(math.ceil(60 * passes / n_documents), 10 * passes))
    order = np.concatenate([rng.permutation(n_documents) for _ in range(passes)])
    for step, document in enumerate(order.tolist()):
        yield document, peak_rate * min(1, (step + 1) / _WARM_UP_STEPS) * (1 - step / len(order))


def stored(weights: Floats) -> np.typing.NDArray[np.float16]:
    return weights.astype(np.float16)


def restored(state: Section, key: str, *shape: int | None) -> Floats:
    return state.array(key, np.float16, *shape, WIDTH).astype(np.float32)


def rounded(weights: Floats) -> Floats:
    """The weights as they will be after storing, so that a loaded model equals the trained one."""
    return stored(weights).astype(np.float32)


@dataclass(frozen=True)
class Inputs:
    """The names of the attribute columns and vectors that an encoder reads."""

    columns: tuple[str, ...]
    vectors: tuple[str, ...]

    def sparse(self, mentions: Attributes) -> np.typing.NDArray[np.int64]:
        return np.array([mentions[name] for name in self.columns])

    def dense(self, mentions: Attributes) -> Floats:
        joined = np.concatenate([mentions.vectors[name] for name in self.vectors], axis=1)
        return np.multiply(joined, np.float32(1 / 96), dtype=np.float32)


class Encoder:
    """Turns each mention's attributes into WIDTH rectified units."""

    def __init__(self, inputs: Inputs, keys: Hashes, embeddings: Floats, mixer: Floats) -> None:
        self.inputs, self.keys, self.embeddings, self.mixer = inputs, keys, embeddings, mixer
        self.index = FeatureIndex(keys)

    def __call__(self, mentions: Attributes) -> Floats:
        return self.encode(
            self.index.rows(self.inputs.sparse(mentions)), self.inputs.dense(mentions)
        )

    def encode(self, rows: Ints, dense: Floats) -> Floats:
        units = layers.multiply(dense, self.mixer)
        layers.embed(self.embeddings, rows, units)
        return np.maximum(units, 0, out=units)

    def check(self, sample: Attributes, state: Section) -> None:
        """Refuse a stored encoder that does not fit the attributes it will be given."""
        columns, vectors = set(self.inputs.columns), set(self.inputs.vectors)
        if not (columns <= sample.columns.keys() and vectors <= sample.vectors.keys()):
            raise state.damaged("it reads an attribute that does not exist")
        sizes = len(self.inputs.columns), len(self.mixer)
        if not (vectors and all(0 < size <= layers.MOST_INPUTS for size in sizes)):
            raise state.damaged("it has no inputs or too many")
        if self.inputs.dense(sample).shape[1] != len(self.mixer):
            raise state.damaged("the mixer does not fit the vectors")

    def _to_state(self) -> State:
        return {
            "columns": list(self.inputs.columns),
            "vectors": list(self.inputs.vectors),
            "keys": self.keys,
            "embeddings": stored(self.embeddings),
            "mixer": stored(self.mixer),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        inputs = Inputs(tuple(state.strings("columns")), tuple(state.strings("vectors")))
        keys = state.array("keys", np.uint64, None)
        if not len(keys):
            raise state.damaged("keys is empty")
        embeddings = restored(state, "embeddings", len(keys))
        return cls(inputs, keys, embeddings, restored(state, "mixer", None))


class EncoderTrainer:
    """An encoder being trained with dropout: call `forward`, then `backward`, for a document."""

    def __init__(
        self, inputs: Inputs, corpus: Sequence[Attributes], rarest: int, rng: np.random.Generator
    ) -> None:
        """Features seen in fewer than `rarest` documents get no row."""
        sparse = [inputs.sparse(mentions) for mentions in corpus]
        seen = np.concatenate([_distinct(layers.feature_keys(columns)) for columns in sparse])
        keys, counts = np.unique(seen, return_counts=True)
        keys = np.insert(keys[counts >= rarest], 0, 0)
        self._dense = [inputs.dense(mentions) for mentions in corpus]
        self._embeddings = Table(len(keys), 0.05, rng)
        self._embeddings.weights[0] = 0
        self._mixer = Table(self._dense[0].shape[1], 0.1, rng)
        self._live = Encoder(inputs, keys, self._embeddings.weights, self._mixer.weights)
        self._rows = [self._live.index.rows(columns) for columns in sparse]
        self._touched = [
            as_ints(np.flatnonzero(np.bincount(r.ravel())[1:]) + 1) for r in self._rows
        ]
        self._rng = rng

    def forward(self, document: int) -> Floats:
        self._document = document
        self._kept_rows = self._rows[document] * self._keep(self._rows[document], _FEATURE_DROPOUT)
        units = self._live.encode(self._kept_rows, self._dense[document])
        self._gate = (self._keep(units, _UNIT_DROPOUT) & (units > 0)) * np.float32(
            1 / (1 - _UNIT_DROPOUT)
        )
        units *= self._gate
        return units

    def backward(self, slope: Floats, rate: float) -> None:
        slope *= self._gate
        layers.scatter(self._embeddings.gradient, self._kept_rows, slope)
        layers.add_outer(self._mixer.gradient, self._dense[self._document], slope)
        self._embeddings.step(rate, self._touched[self._document])
        self._mixer.step(rate)

    def finish(self) -> Encoder:
        live = self._live
        embeddings = rounded(live.embeddings * np.float32(1 - _FEATURE_DROPOUT))
        return Encoder(live.inputs, live.keys, embeddings, rounded(live.mixer))

    def _keep(self, values: Ints | Floats, dropout: float) -> np.typing.NDArray[np.bool_]:
        noise = self._rng.bit_generator.random_raw(values.size // 8 + 1).view(np.uint8)
        return (noise[: values.size] >= round(256 * dropout)).reshape(values.shape)


def _distinct(keys: Hashes) -> Hashes:
    ordered = np.sort(keys, axis=None)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]
