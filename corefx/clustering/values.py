"""Numbers, items, pairs and labels from whatever holds them: arrays, lists, frames or iterators."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefx.base.arrays import Ints, renumber
from corefx.base.errors import InputError

MAX_ITEMS = 2**31 - 2
# Pairs that leave more items than this unnamed, and nearly all, are made of database keys.
MAX_UNNAMED = 10**7


class ItemError(InputError):
    """Bad input about some items, which a caller that knows their names can name."""

    def __init__(self, template: str, *items: Any) -> None:
        super().__init__(template.format(*items))
        self.args = (template, *items)  # as unpickling passes them

    def named(self, names: Sequence[object]) -> InputError:
        template, *items = self.args
        return InputError(template.format(*(repr(names[item]) for item in items)))


def listed(values: Any) -> Any:
    """A list in place of an iterator, set or view, which NumPy would take for one object."""
    is_loose = isinstance(values, Iterable) and not isinstance(values, Sequence | Mapping)
    is_array = hasattr(values, "shape") or hasattr(values, "__array__")
    return list(values) if is_loose and not is_array else values


def read_array(values: Any, name: str) -> NDArray[Any]:
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        raise InputError(f"{name} has masked entries: fill them or leave them out")
    try:
        return np.asarray(listed(values))
    except ValueError:
        raise InputError(f"{name} has rows of different lengths") from None


def read_numbers(values: Any, name: str) -> NDArray[Any]:
    array = read_array(values, name)
    if array.dtype.kind in "biuf":
        return array
    # A data frame whose columns differ in type gives objects.
    for value in array.flat:
        if not isinstance(value, Real | np.bool_):
            kind = "text" if isinstance(value, str) else type(value).__name__
            raise InputError(f"{name} must hold real numbers, not {kind}")
    try:
        return array.astype(np.float64)
    except OverflowError:
        raise InputError(f"{name} holds a number too large for a float") from None


def read_items(values: Any, name: str, n_items: int | None) -> Ints:
    """Item numbers below `n_items`, if that is known."""
    items, limit = read_numbers(values, name), MAX_ITEMS if n_items is None else n_items
    if items.size and not (items.min() >= 0 and items.max() < limit):
        wrong = float(items[~((items >= 0) & (items < limit))][0])
        raise InputError(f"{name} names item {wrong:.15g}, but items run from 0 to {limit - 1}")
    whole = items.astype(np.int32, copy=False)
    if items.dtype.kind == "f" and (whole != items).any():
        raise InputError(f"{name} names item {items[whole != items][0]}, not a whole number")
    return whole


def read_pairs(pairs: Any, name: str, n_items: int | None) -> Ints:
    """Pairs of items as an array of two columns."""
    items = read_items([] if pairs is None else pairs, name, n_items)
    if items.size and (items.ndim != 2 or items.shape[1] != 2):
        raise InputError(f"{name} must be a list of (i, j) pairs, not of shape {items.shape}")
    return items.reshape(-1, 2)


def count_items(first: Ints, second: Ints, name: str) -> int:
    """The number of items that these pairs imply."""
    count = int(max(first.max(initial=-1), second.max(initial=-1))) + 1
    if count > MAX_UNNAMED + 100 * len(first):
        raise InputError(
            f"{name} names item {count - 1} but few below it: number the items from 0, "
            "or give n_items if there really are so many"
        )
    return count


def read_names(names: Any, name: str) -> NDArray[Any]:
    """An array of numbers or strings, in which a NaN or a None is still what it was."""
    values = read_array(names := listed(names), name)
    if values.dtype.kind == "U" and not isinstance(names, np.ndarray):
        return np.array(names, dtype=object)
    return values


def number_names(values: NDArray[Any], name: str, items: Any) -> Ints:
    """The values, one for each of `items`, renumbered from 0."""
    try:
        if (missing := values != values).any():
            cause = f"{name} is NaN for item {{}}: every item needs a label"
            raise ItemError(cause, items[missing.argmax()])
        return renumber(values)
    except TypeError:
        raise InputError(f"{name} must be all numbers or all strings, with none missing") from None


def read_labels(labels: Any, name: str) -> Ints:
    """Each item's cluster as a number or string, renumbered from 0."""
    values = read_names(labels, name)
    if values.ndim != 1:
        raise InputError(f"{name} must have one label for each item, not the shape {values.shape}")
    numbers = number_names(values, name, range(len(values)))
    for unknown in (-1, ""):
        if np.count_nonzero(found := values == unknown) > 1:
            raise InputError(
                f"{name} is {unknown!r} for item {found.argmax()} and others, which would make "
                "them one cluster: give each its own label, or leave them out"
            )
    return numbers
