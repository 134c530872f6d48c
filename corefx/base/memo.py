"""A cache of costly results that threads share. Unlike `functools.cache`, it computes each once."""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

_Result = TypeVar("_Result")


class Memo:
    """Keeps the `size` results of each stage that were last asked for."""

    def __init__(self, size: int = 1) -> None:
        self._size, self._lock = size, Lock()
        self._stages: defaultdict[str, OrderedDict[Hashable, tuple[Lock, list[Any]]]]
        self._stages = defaultdict(OrderedDict)

    def get(self, stage: str, key: Hashable, compute: Callable[[], _Result]) -> _Result:
        """A thread that needs what another is computing waits for it."""
        with self._lock:
            entries = self._stages[stage]
            lock, found = entries.setdefault(key, (Lock(), []))
            entries.move_to_end(key)
            if len(entries) > self._size:
                entries.popitem(last=False)
        with lock:
            if not found:
                found.append(compute())
            result: _Result = found[0]
            return result
