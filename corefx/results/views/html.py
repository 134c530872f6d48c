"""Results as a self-contained HTML page, or as a fragment for a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from corefx.base.escape import as_html
from corefx.results.mentions import Cluster, clusters_of
from corefx.results.table import MentionTable
from corefx.results.views.nesting import Bracket, brackets

_HEAD = """<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>corefx</title>
"""
# Steps of the golden angle keep the hues of neighbouring entities far apart.
_FIRST_HUE, _HUE_STEP = 215, 137.5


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
    name, clusters = table.document.name, clusters_of(table, singletons)
    heading = f"<h2>{as_html(name)}</h2>\n" if name else ""
    names = [as_html(cluster.name) for cluster in clusters]
    text = "".join(
        as_html(part) if isinstance(part, str) else _tag(part, names)
        for part in brackets(table.text, clusters)
    )
    legend = "".join(_entry(number, cluster) for number, cluster in enumerate(clusters, 1))
    # The two "ignore" classes stop notebooks from typesetting what stands between dollar signs.
    return (
        f'<section class="corefx tex2jax_ignore mathjax_ignore">\n{heading}'
        f'<div class="corefx-text" dir="auto">{text}</div>\n'
        f'<ol class="corefx-entities">\n{legend}</ol>\n</section>\n'
    )


def _tag(bracket: Bracket, names: list[str]) -> str:
    if not bracket.opens:
        return "</span>"
    mention = bracket.mention
    link = "first mention" if mention.antecedent is None else f"{mention.confidence:.0%} sure"
    return (
        f'<span {entity_attributes(bracket.cluster)} title="{names[bracket.cluster - 1]} ({link})">'
    )


def _entry(number: int, cluster: Cluster) -> str:
    facts = " ".join(filter(None, [cluster.type, f"×{len(cluster)}"]))
    return (
        f'<li><span {entity_attributes(number)} tabindex="0">{as_html(cluster.name)}</span> '
        f"<small>{as_html(facts)}</small></li>\n"
    )


def entity_attributes(cluster: int) -> str:
    """What gives an element its entity's colour, and lets view.js light it up."""
    hue = (_FIRST_HUE + (cluster - 1) * _HUE_STEP) % 360
    return f'data-entity="{cluster}" style="--hue:{hue:.0f}"'
