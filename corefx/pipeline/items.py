"""The inputs of `pipe` that bring something with them: their own options, or a context."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, TypeAlias, TypeVar

from corefx.base.errors import InputError, UsageError
from corefx.pipeline.driver import Job, Outcome, resolve_batch
from corefx.text.inputs import Input

Item: TypeAlias = Input | Mapping[str, Any]
"""An input, or a dict of the arguments that `resolve` takes for it."""

Result = TypeVar("Result")

_KEYS = ("text", "speakers", "mentions")


def resolve_items(job: Job, items: Sequence[Any]) -> list[Outcome]:
    """An outcome for each item. One with options of its own is a batch by itself."""
    outcomes: list[Outcome] = []
    for has_options, run in groupby(items, lambda item: isinstance(item, Mapping)):
        if has_options:
            outcomes += [_resolve_with_options(job, item) for item in run]
        else:
            outcomes += resolve_batch(job, list(run))
    return outcomes


def _resolve_with_options(job: Job, item: Mapping[str, Any]) -> Outcome:
    if "text" not in item or any(key not in _KEYS for key in item):
        return InputError(
            f"a dict holds `text`, and may hold `speakers` and `mentions`, not {list(item)!r:.200};"
            " as_tuples=True carries other data"
        )
    if (spans := item.get("mentions")) is not None:
        if isinstance(spans, str) or not isinstance(spans, Iterable):
            return InputError(f"its `mentions` must be (start, end) spans, not {spans!r:.60}")
        job = job._replace(mentions=spans)
    return resolve_batch(job._replace(speakers=item.get("speakers")), [item["text"]])[0]


def with_contexts(
    pipe: Callable[[Iterator[Any]], Iterator[Result]], pairs: Iterable[Any]
) -> Iterator[tuple[Result, Any]]:
    """Each result with its input's context. Contexts stay here, so they need not be picklable."""
    contexts: deque[Any] = deque()

    def items() -> Iterator[Any]:
        for pair in pairs:
            if not isinstance(pair, tuple | list) or len(pair) != 2:
                raise UsageError(f"as_tuples=True takes (text, context) pairs, not {pair!r:.60}")
            contexts.append(pair[1])
            yield pair[0]

    return ((result, contexts.popleft()) for result in pipe(items()))
