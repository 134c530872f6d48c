"""The network of both heads. It scores tuples of items: a span's tokens, or a link's mentions.

    units  = relu(items' numbers @ item_dense + rows of item_table)
    parts  = units @ roles                    a block for each place in a tuple, and two factors
    hidden = relu(sum of the items' parts + first's factor * second's factor
                  + tuple's numbers @ tuple_dense + rows of tuple_table)
    score  = hidden @ output + last item's units @ item_output[:, 0]

The other columns of `item_output` classify the items.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MAX_WEIGHT = 1000


class Inputs(NamedTuple):
    """A row for each item or tuple."""

    numbers: Floats
    codes: NDArray[np.uint16]
    """Rows of a table. Row 0 stands for no evidence, and is skipped."""


class Sizes(NamedTuple):
    """What the inputs and the task dictate."""

    arity: int
    item_numbers: int
    item_codes: int
    tuple_numbers: int
    tuple_codes: int
    classes: int = 0

    def shapes(self, units: int, hidden: int) -> dict[str, tuple[int, ...]]:
        return {
            "item_dense": (self.item_numbers, units),
            "item_table": (self.item_codes, units),
            "roles": (units, (self.arity + 2) * hidden),
            "item_output": (units, 1 + self.classes),
            "tuple_dense": (self.tuple_numbers, hidden),
            "tuple_table": (self.tuple_codes, hidden),
            "output": (hidden,),
        }


@dataclass(frozen=True, eq=False)
class Network:
    weights: Mapping[str, Floats]

    def units(self, items: Inputs) -> Floats:
        return np.maximum(self._sum("item", items), 0)

    def embed(self, units: Floats) -> tuple[Floats, Floats]:
        """Each item's parts, as (blocks, items, hidden), and its outputs."""
        parts = units @ self.weights["roles"]
        parts = parts.reshape(len(units), -1, len(self.weights["output"])).transpose(1, 0, 2)
        return np.ascontiguousarray(parts), units @ self.weights["item_output"]

    def hidden(self, parts: NDArray[Any], members: Ints, tuples: Inputs) -> Floats:
        """`members` has a row of items for each place in the tuples."""
        total = self._sum("tuple", tuples)
        for part, items in zip(parts, members, strict=False):
            total += part[items]
        total += np.multiply(parts[-2][members[0]], parts[-1][members[1]], dtype=np.float32)
        return np.maximum(total, 0, out=total)

    def scores(self, hidden: Floats, outputs: Floats, members: Ints) -> Floats:
        return np.asarray(hidden @ self.weights["output"] + outputs[members[-1], 0])

    def _sum(self, kind: str, inputs: Inputs) -> Floats:
        table = self.weights[f"{kind}_table"]
        total = inputs.numbers @ self.weights[f"{kind}_dense"]
        total += one_hot(inputs.codes, len(table)) @ table
        return total

    def rounded(self) -> Self:
        """As it will be after storing."""
        halves = self.to_state().items()
        return type(self)({name: weights.astype(np.float32) for name, weights in halves})

    def to_state(self) -> State:
        return {name: weights.astype(np.float16) for name, weights in self.weights.items()}

    @classmethod
    def from_state(cls, state: Section, sizes: Sizes) -> Self:
        units = state.array("roles", np.float16, None, None).shape[0]
        hidden = len(state.array("output", np.float16, None))
        weights = {
            name: state.array(name, np.float16, *shape).astype(np.float32)
            for name, shape in sizes.shapes(units, hidden).items()
        }
        if not units * hidden or any(
            np.abs(w).max(initial=0) > _MAX_WEIGHT for w in weights.values()
        ):
            raise state.damaged("a layer is empty, or a weight is out of range")
        return cls(weights)


def one_hot(codes: NDArray[np.uint16], size: int) -> csr_array:
    from scipy.sparse import csr_array

    is_set = codes > 0
    starts = np.zeros(len(codes) + 1, dtype=np.int32)
    np.cumsum(np.count_nonzero(is_set, axis=1), out=starts[1:])
    columns = codes[is_set].astype(np.int32)
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(codes), size))


def coded(columns: list[tuple[NDArray[Any], int]]) -> NDArray[np.uint16]:
    """Each column has values below its size, and rows of its own in the table. 0 is a value too."""
    bases = 1 + np.cumsum([0, *(size for _, size in columns)])
    codes = [
        base + values.clip(0, size - 1)
        for (values, size), base in zip(columns, bases, strict=False)
    ]
    return np.stack(codes, axis=1).astype(np.uint16)


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True, initial=-np.inf))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
