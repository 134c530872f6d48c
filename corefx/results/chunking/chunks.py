"""The chunks of a result, and the names that each lacks."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from numbers import Real
from typing import NamedTuple

from corefx._core.results.appearances import find_breaks, scan
from corefx._core.results.chains import Chains
from corefx.base.checks import check_count
from corefx.base.errors import UsageError
from corefx.document.mentions import Span
from corefx.results.chunking.cutting import MAX_CHARACTERS_A_UNIT, Breaks, Cutter
from corefx.results.chunking.first_names import first_names
from corefx.results.rewriting.edits import Edit, apply_edits
from corefx.results.rewriting.options import Style, check_options
from corefx.results.rewriting.rewriter import Proposal, Rewriter
from corefx.results.table import MentionTable


class Chunk(NamedTuple):
    """A passage that names the entities in it. The offsets are in the original text."""

    text: str
    start_char: int
    end_char: int
    entities: list[str]
    """The names of the named entities in it, in order of first appearance."""
    edits: list[Edit]
    """What sets `text` apart from the original."""


def chunks_of(
    table: MentionTable,
    size: int,
    overlap: int,
    length: Callable[[str], int],
    threshold: float,
    style: Style,
) -> list[Chunk]:
    if not (type(size) is type(overlap) is int and 0 <= overlap < size):
        check_count("size", size, 1)
        check_count("overlap", overlap, 0, size - 1)
    if not callable(length):
        raise UsageError(f"length must be a function of a string, not {length!r:.60}")
    if length is not len and not isinstance(sample := length("a"), Real):
        raise UsageError(
            f"length must give a number, such as a count of tokens, not {sample!r:.60}"
        )
    check_options(table, threshold, style)
    ranges = _ranges(table, size, overlap, length)
    chains = Chains(table.names)
    given = _spellings(table) if table.speaker_names or table.listed else {}
    named, wanting = [], []
    for start, end in ranges:
        found = scan(chains, start, end, threshold, given)
        named.append(found[0])
        wanting.append(found[1])
    proposals: list[list[Proposal]] = [[]] * len(ranges)
    if any(wanting):
        rewriter = Rewriter(table, chains, threshold, style == "annotate", {})
        proposals = first_names(rewriter, ranges, named, wanting)
    return list(map(_chunk, repeat(table), ranges, named, proposals))


def _ranges(
    table: MentionTable, size: int, overlap: int, length: Callable[[str], int]
) -> list[Span]:
    text = table.names.parsed.text
    if len(text) <= MAX_CHARACTERS_A_UNIT * size and length(whole := text.strip()) <= size:
        start = len(text) - len(text.lstrip())
        return [(start, start + len(whole))] if whole else []
    breaks = Breaks(*find_breaks(table.names.parsed))
    return list(Cutter(text, breaks, size, overlap, length).ranges())


def _spellings(table: MentionTable) -> dict[int, frozenset[str]]:
    """For the entities that are named from outside the text: as `scan` takes them."""
    listed = {
        entity: frozenset(name.lower().removeprefix("the ") for name in (each.name, *each.aliases))
        for entity, each in table.listed.items()
    }
    return dict.fromkeys(table.speaker_names, frozenset[str]()) | listed


def _chunk(
    table: MentionTable, span: Span, named: dict[int, int], proposals: list[Proposal]
) -> Chunk:
    start, end = span
    if proposals:
        text, edits = apply_edits(table.text, [each.edit for each in proposals], start, end)
        entities = table.names.parsed.entities
        for each in proposals:
            if each.name.is_proper and each.edit in edits:
                named[entities[each.mention]] = each.mention
        named = dict.fromkeys(sorted(named, key=named.__getitem__), 0)
    else:
        text, edits = table.names.parsed.text[start:end], []
    return Chunk(text, start, end, list(dict.fromkeys(map(table.name_of, named))), edits)
