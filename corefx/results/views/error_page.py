"""A self-contained page that shows a key and a response side by side, with their errors."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

import numpy as np

from corefx._core.metrics.assignment import heaviest_matching
from corefx.base.atomic import StrPath
from corefx.base.escape import as_html
from corefx.document.document import EMPTY_NODE, Document
from corefx.formats.streams import open_output
from corefx.metrics.comparison import Comparison
from corefx.metrics.scores import Scores
from corefx.metrics.settings import Settings
from corefx.metrics.sides import Side
from corefx.results.views.cast import entity_attributes
from corefx.results.views.mistakes import KINDS, Link, links

_FARTHEST = (0, 1, 2, 5, 10)
_DISTANCES = ("0", "1", "2", "3–5", "6–10", "over 10")
_FAULTS = ("missed", "wrong")


def write_error_page(
    path: StrPath, pairs: Sequence[tuple[Document, Document]], settings: Settings
) -> None:
    with open_output(path) as stream:
        for piece in _page(pairs, settings):
            stream.write(piece.encode())


def _page(pairs: Sequence[tuple[Document, Document]], settings: Settings) -> Iterator[str]:
    comparisons = [Comparison.of(*pair, settings) for pair in pairs]
    linked = [links(*pair, each) for pair, each in zip(pairs, comparisons, strict=True)]
    here = Path(__file__).parent
    yield (
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        "<title>corefx: errors</title>\n"
        f"<style>\n{(here / 'error_page.css').read_text('utf-8')}</style>\n"
        f"<script>\n{(here / 'view.js').read_text('utf-8')}</script>\n"
        f"</head>\n<body>\n<h1>CoNLL F1 {100 * Scores(comparisons, settings).conll:.2f}</h1>\n"
        f"<p>Settings: {settings}.</p>\n"
        '<p>A <span class="missed">missed</span> link joins a mention to its entity'
        ' only in the key, a <span class="wrong">wrong</span> one only in the response. Each cell'
        " gives the errors, out of the links of that kind.</p>\n"
    )
    for index, fault in enumerate(_FAULTS):
        yield _statistics(fault, [link for both in linked for link in both[index]])
    yield "<h2>Documents</h2>\n<p>Point at a bracket to see its entity and its error.</p>\n"
    for number, (pair, comparison, both) in enumerate(zip(pairs, comparisons, linked, strict=True)):
        missed, wrong = (sum(not link.is_shared for link in side) for side in both)
        yield (
            f'<details class="corefx"{" open" * (number == 0)}><summary>'
            f"{as_html(comparison.name) or number + 1} <small>CoNLL F1"
            f" {100 * Scores([comparison], settings).conll:.1f}, {missed} missed, {wrong} wrong"
            f"</small></summary>\n{_side_by_side(pair, comparison, both)}</details>\n"
        )
    yield "</body>\n</html>\n"


def _statistics(fault: str, found: list[Link]) -> str:
    errors = [link for link in found if not link.is_shared]
    other = "response" if fault == "missed" else "key"
    tables = (
        _table("Sentences back", _DISTANCES, found, _distance),
        _table("Antecedent", KINDS, found, lambda link: link.antecedent_kind),
    )
    return (
        f'<h2><span class="{fault}">{fault.title()} links</span>: {len(errors):,} of {len(found):,}'
        f"</h2>\n<p>For {sum(not link.has_twin for link in errors):,} of them, the {other} has no"
        f' such mention to score.</p>\n<div class="tables">{"".join(tables)}</div>\n'
    )


def _distance(link: Link) -> str:
    return _DISTANCES[bisect_left(_FARTHEST, link.distance)]


def _table(
    caption: str, columns: Sequence[str], found: list[Link], column_of: Callable[[Link], str]
) -> str:
    totals, errors = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for link in found:
        for cell in product((link.anaphor_kind, "all"), (column_of(link), "all")):
            totals[cell] += 1
            errors[cell] += not link.is_shared
    columns = [column for column in (*columns, "all") if totals["all", column]]
    rows = ["<th>Mention</th>" + "".join(f"<th>{column}</th>" for column in columns)]
    for kind in (kind for kind in (*KINDS, "all") if totals[kind, "all"]):
        cells = ((errors[kind, column], totals[kind, column]) for column in columns)
        rows.append(f"<th>{kind}</th>" + "".join(_cell(*cell) for cell in cells))
    body = "".join(f"<tr>{row}</tr>\n" for row in rows)
    return f"<table><caption>{caption}</caption>\n{body}</table>"


def _cell(errors: int, total: int) -> str:
    if not total:
        return "<td></td>"
    return f'<td style="--rate:{errors / total:.2f}">{errors:,} <small>/ {total:,}</small></td>'


def _side_by_side(
    pair: tuple[Document, Document], comparison: Comparison, both: tuple[list[Link], list[Link]]
) -> str:
    sides, numbers = (comparison.key, comparison.response), _entity_numbers(comparison)
    key = pair[0]
    words_before = np.cumsum(np.append(0, key.flags & EMPTY_NODE == 0))[key.sentence_starts]
    columns = []
    for index, document in enumerate(pair):
        notes = _notes(document, _FAULTS[index], both[index])
        tokens = _tokens(document, sides[index], numbers[index], notes)
        columns.append(_sentences(document, tokens, words_before.tolist()))
    rows = "".join(
        f'<tr><th>{number}</th><td dir="auto">{left}</td><td dir="auto">{right}</td></tr>\n'
        for number, (left, right) in enumerate(zip(*columns, strict=True), 1)
    )
    return f'<table class="text"><tr><th></th><th>Key</th><th>Response</th></tr>\n{rows}</table>'


def _entity_numbers(comparison: Comparison) -> tuple[list[int], list[int]]:
    """A response entity takes the number of the key entity that CEAF-m pairs it with."""
    table = comparison.table
    chosen = heaviest_matching(table.key, table.response, table.shared)
    numbers = np.zeros(len(table.response_sizes), dtype=int)
    numbers[table.response[chosen]] = table.key[chosen] + 1
    unpaired = np.flatnonzero(numbers == 0)
    numbers[unpaired] = len(table.key_sizes) + 1 + np.arange(len(unpaired))
    return list(range(1, len(table.key_sizes) + 1)), numbers.tolist()


def _notes(document: Document, fault: str, found: list[Link]) -> dict[int, str]:
    """The attributes that mark each mention whose link is an error."""
    notes = {}
    for link in (link for link in found if not link.is_shared):
        start, end = document.mentions.pieces(link.antecedent)[0]
        words = as_html(" ".join(document.strings(document.form[start : min(end, start + 12)])))
        notes[link.anaphor] = f' class="{fault}" title="{fault} link to: {words}"'
    return notes


def _tokens(document: Document, side: Side, numbers: list[int], notes: dict[int, str]) -> list[str]:
    """Each token with its brackets, which are elements of their own, so that mentions may cross."""
    before, after = defaultdict[int, str](str), defaultdict[int, str](str)
    for row, entity in zip(side.rows.tolist(), side.mentions.entity.tolist(), strict=True):
        number, note = numbers[entity], notes.get(row, "")
        tag = f"<b {entity_attributes(number)}{note}>"
        for start, end in document.mentions.pieces(row):
            before[start] += f"{tag}[</b>"
            after[end - 1] = f"{tag}]<sub>{number}</sub></b>{after[end - 1]}"
    words = zip(document.strings(document.form), document.flags & EMPTY_NODE, strict=True)
    return [
        before[token] + ("∅" if is_empty and word == "_" else as_html(word)) + after[token]
        for token, (word, is_empty) in enumerate(words)
    ]


def _sentences(document: Document, tokens: list[str], words_before: list[int]) -> list[str]:
    """Cut where the key's sentences end, in case the response is divided otherwise."""
    starts = document.sentence_starts
    own = np.cumsum(np.append(0, document.flags & EMPTY_NODE == 0))
    cuts = starts if own[starts].tolist() == words_before else np.searchsorted(own, words_before)
    return [" ".join(tokens[start:end]) for start, end in pairwise([*cuts[:-1], len(tokens)])]
