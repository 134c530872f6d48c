"""Walking through a text and its clusters' mentions as properly nested brackets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from corefx.results.mentions import Mention, Quote

Marked = TypeVar("Marked", bound=Mention | Quote)


class Bracket(NamedTuple, Generic[Marked]):
    opens: bool
    cluster: int
    """Counted from 1, as it is shown."""
    mention: Marked


def brackets(text: str, clusters: Sequence[Sequence[Marked]]) -> Iterator[str | Bracket[Marked]]:
    """All of the text, in pieces, with a bracket on either side of each mention.

    A mention that crosses the end of another is closed with it and opened again. Quotations may be
    given as one more cluster.
    """
    position = 0
    opening = [
        Bracket(True, number, mention)
        for number, cluster in enumerate(clusters, 1)
        for mention in cluster
    ]
    opening.sort(key=lambda bracket: (-bracket.mention.start_char, bracket.mention.end_char))
    edges = {edge for *_, mention in opening for edge in (mention.start_char, mention.end_char)}
    stack: list[Bracket[Marked]] = []
    for edge in sorted(edges):
        yield text[position:edge]
        position = edge
        yield from _close(stack, edge)
        while opening and opening[-1].mention.start_char == edge:
            stack.append(opening.pop())
            yield stack[-1]
        # A zero, such as a dropped subject, ends where it starts.
        yield from _close(stack, edge)
    yield text[position:]


def _close(stack: list[Bracket[Marked]], edge: int) -> Iterator[Bracket[Marked]]:
    ending = (depth for depth, bracket in enumerate(stack) if bracket.mention.end_char == edge)
    depth = next(ending, len(stack))
    yield from (bracket._replace(opens=False) for bracket in reversed(stack[depth:]))
    stack[depth:] = [bracket for bracket in stack[depth:] if bracket.mention.end_char > edge]
    yield from stack[depth:]
