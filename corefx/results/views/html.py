"""Results as a self-contained HTML page, or as a fragment for a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from corefx.base.escape import as_html
from corefx.results.mentions import Mention, Quote, quotes_of
from corefx.results.table import MentionTable
from corefx.results.views.cast import Entry, entity_attributes, entries_of, hue, is_long, sidebar
from corefx.results.views.nesting import Bracket, brackets

_HEAD = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>corefx</title>
"""
# In characters.
_BLOCK = 3_000
_MAX_BLOCK = 20_000
_SURE_SPEAKER = 0.5


def page(tables: Iterable[MentionTable], singletons: bool = False) -> Iterator[str]:
    """The page in pieces, one for each result, so that a batch can be streamed."""
    yield f'{_HEAD}{_assets()}</head>\n<body class="corefx-page">\n'
    yield from (_section(table, singletons) for table in tables)
    yield "</body>\n</html>\n"


def fragment(table: MentionTable) -> str:
    return _assets() + _section(table, singletons=False)


@cache
def _assets() -> str:
    style, script = (
        Path(__file__).with_name(name).read_text("utf-8") for name in ("view.css", "view.js")
    )
    return f"<style>\n{style}</style>\n<script>\n{script}</script>\n"


def _section(table: MentionTable, singletons: bool) -> str:
    name = table.document.name
    heading = f"<h2>{as_html(name)}</h2>\n" if name else ""
    quotes = quotes_of(table)
    entries = entries_of(table, quotes, singletons)
    text = "".join(_text(table.text, entries, quotes))
    # The two "ignore" classes stop notebooks from typesetting what stands between dollar signs.
    classes = "corefx tex2jax_ignore mathjax_ignore"
    if is_long(table):
        classes += " corefx-long" + " corefx-cast-only" * any(entry.is_cast for entry in entries)
    # The lists come first, so that a book's first screen is whole while the rest is loading.
    return (
        f'<section class="{classes}">\n{heading}{sidebar(table, entries)}'
        f'<div class="corefx-text" dir="auto">{text}</div>\n</section>\n'
    )


def _text(text: str, entries: list[Entry], quotes: list[Quote]) -> Iterator[str]:
    """The text in blocks, which a browser lays out only when they come into view."""
    tags = _Tags(entries)
    marked: list[Sequence[Mention | Quote]] = [*(entry.cluster for entry in entries), quotes]
    stack: list[Bracket[Mention | Quote]] = []
    size = 0
    yield "<div>"
    for part in brackets(text, marked):
        if isinstance(part, str):
            start = 0
            while cut := _next_cut(part, start, size):
                yield as_html(part[start:cut]) + "</span>" * len(stack) + "</div><div>"
                yield from map(tags.opening, stack)
                start = cut
                size = 0
            yield as_html(part[start:])
            size += len(part) - start
        elif part.opens:
            stack.append(part)
            yield tags.opening(part)
        else:
            stack.pop()
            yield "</span>"
    yield "</div>"


def _next_cut(part: str, start: int, size: int) -> int:
    """Where a block that has `size` characters ends, if in this part: after a line, or a word."""
    line_end = part.find("\n", start + max(_BLOCK - size, 0), start + max(_MAX_BLOCK - size, 1))
    return line_end + 1 or part.find(" ", start + max(_MAX_BLOCK - size, 0)) + 1


class _Tags:
    def __init__(self, entries: list[Entry]) -> None:
        self._entries = entries
        self._entry_of = {entry.cluster[0]._index: entry for entry in entries}
        self._opened: set[int] = set()

    def opening(self, bracket: Bracket[Mention | Quote]) -> str:
        """What was cut by a block or by a crossing mention is opened again as "corefx-rest"."""
        marked = bracket.mention
        classes = ["corefx-rest"] * (id(marked) in self._opened)
        self._opened.add(id(marked))
        if isinstance(marked, Quote):
            classes.append("corefx-quote")
            attributes = self._of_quote(marked)
        else:
            entry = self._entries[bracket.cluster - 1]
            classes += ["corefx-other"] * (not entry.is_cast)
            is_first = marked.antecedent is None
            link = "first mention" if is_first else f"{marked.confidence:.0%} sure"
            attributes = f'{entity_attributes(entry.number)} title="{entry.name} ({link})"'
        if classes:
            attributes += f' class="{" ".join(classes)}"'
        return f"<span {attributes}>"

    def _of_quote(self, quote: Quote) -> str:
        if not quote.speaker:
            return 'data-speaker="?" title="The speaker is not known"'
        entry = self._entry_of[quote.speaker[0]._index]
        doubt = "?" * (quote.confidence < _SURE_SPEAKER)
        return (
            f'data-speaker="{entry.name}{doubt}" data-said-by="{entry.number}" {hue(entry.number)} '
            f'title="Said by {entry.name} ({quote.confidence:.0%} sure)"'
        )
