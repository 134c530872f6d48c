"""The list beside the text in the HTML view: the cast, and then the other entities."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from corefx.base.escape import as_html
from corefx.results.mentions import Cluster, Quote, clusters_of
from corefx.results.table import MentionTable

# Steps of the golden angle keep the hues of neighbouring entities far apart.
_FIRST_HUE = 215
_HUE_STEP = 137.5
_LONG_TEXT = 10_000
_N_BINS = 80
_BAR_HEIGHT = 10
_MIN_STRIP = 10
_MAX_ALIASES = 6
_PEOPLE = ("person", "per")


class Entry(NamedTuple):
    number: int
    """From 1, as it is shown."""
    cluster: Cluster
    name: str
    """As HTML."""
    type: str | None
    n_quotes: int
    is_cast: bool
    """Whether it is a person with a name, or one of the user's, or speaks more than once."""


def is_long(table: MentionTable) -> bool:
    return len(table.text) > _LONG_TEXT


def hue(number: int) -> str:
    return f'style="--hue:{(_FIRST_HUE + (number - 1) * _HUE_STEP) % 360:.0f}"'


def entity_attributes(number: int) -> str:
    """What gives an element its entity's colour, and lets view.js light it up."""
    return f'data-entity="{number}" {hue(number)}'


def entries_of(table: MentionTable, quotes: list[Quote], singletons: bool) -> list[Entry]:
    """The clusters, and any speakers that are mentioned only once, in the order of their numbers.

    That is the text's order, but in a long text the cast's, so that its colours differ most.
    """
    speakers = [quote.speaker for quote in quotes if quote.speaker]
    n_quotes = Counter(speaker[0]._index for speaker in speakers)
    clusters = {each[0]._index: each for each in [*clusters_of(table, singletons), *speakers]}
    entries = []
    for first, cluster in clusters.items():
        entity, type = int(table.entities[first]), cluster.type
        is_person = type is None or type.lower() in _PEOPLE
        is_cast = (
            n_quotes[first] > 1
            or entity in table.listed
            or entity in table.speaker_names
            or (is_person and table.names.best_proper(entity) is not None)
        )
        name = as_html(cluster.name)
        entries.append(Entry(0, cluster, name, type, n_quotes[first], is_cast))
    if is_long(table):
        entries.sort(key=lambda entry: (not entry.is_cast, -len(entry.cluster)))
    return [entry._replace(number=number) for number, entry in enumerate(entries, 1)]


def sidebar(table: MentionTable, entries: list[Entry]) -> str:
    """Each list has the most mentioned first. A long text starts with only its cast marked."""
    length = len(table.text)
    entries = sorted(entries, key=lambda entry: -len(entry.cluster))
    cast = [_item(entry, length) for entry in entries if entry.is_cast]
    others = [_item(entry, length) for entry in entries if not entry.is_cast]
    lists = [("cast", "Cast", cast, True)]
    lists.append(("others", "Other entities", others, not (is_long(table) and cast)))
    shown = (
        f'<details class="corefx-{kind}"{" open" * is_open}>'
        f"<summary>{label} <small>{len(items):,}</small></summary>\n"
        f"<ol>\n{''.join(items)}</ol></details>\n"
        for kind, label, items, is_open in lists
        if items
    )
    return f'<aside class="corefx-entities">\n{"".join(shown)}</aside>\n'


def _item(entry: Entry, length: int) -> str:
    facts = [_count(len(entry.cluster), "mention")]
    facts += [_count(entry.n_quotes, "quotation")] * (entry.n_quotes > 0)
    facts += [as_html(entry.type)] if entry.type and entry.type.lower() not in _PEOPLE else []
    # A book has thousands of things that are mentioned twice.
    is_minor = length > _LONG_TEXT and not entry.is_cast and len(entry.cluster) < _MIN_STRIP
    strip = "" if is_minor else _strip(entry.cluster, length)
    return (
        f'<li {hue(entry.number)}><span data-entity="{entry.number}" tabindex="0" role="button">'
        f"{entry.name}</span> <small>{', '.join(facts)}</small>"
        f"{_aliases(entry.cluster.aliases)}{strip}</li>\n"
    )


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _aliases(aliases: list[str]) -> str:
    if not aliases:
        return ""
    first = as_html(", ".join(aliases[:_MAX_ALIASES]))
    rest = as_html(", ".join(aliases[_MAX_ALIASES:]))
    more = f"<details><summary>{len(aliases) - _MAX_ALIASES} more</summary>{rest}</details>"
    return f'<div class="corefx-aliases">{first}{more * bool(rest)}</div>'


def _strip(cluster: Cluster, length: int) -> str:
    """A histogram of its mentions along the text. view.js reads the counts to jump to them."""
    starts = [mention.start_char for mention in cluster]
    counts = Counter(min(start * _N_BINS // max(length, 1), _N_BINS - 1) for start in starts)
    highest = max(counts.values())
    bars = "".join(
        f"M{place}.5 {_BAR_HEIGHT}v-{_BAR_HEIGHT * (count / highest) ** 0.5:.1f}"
        for place, count in counts.items()
    )
    listed = " ".join(f"{place}:{count}" for place, count in counts.items())
    first, last = (f"{start / max(length, 1):.0%}" for start in (starts[0], starts[-1]))
    return (
        f'<svg viewBox="0 0 {_N_BINS} {_BAR_HEIGHT}" preserveAspectRatio="none" role="img" '
        f'data-counts="{listed}">'
        f'<title>From {first} to {last} of the text</title><path d="{bars}"/></svg>'
    )
