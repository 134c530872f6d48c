"""A result as readable text: the mentions in brackets, and then a list of the entities."""

from __future__ import annotations

from collections import Counter

from corefx.base.escape import printable, printable_lines
from corefx.results.mentions import Cluster, clusters_of
from corefx.results.table import MentionTable
from corefx.results.views.nesting import brackets

# Of the 256 terminal colours, those that can be read on both dark and light backgrounds.
_COLOURS = (33, 166, 35, 163, 136, 99, 37, 160, 64, 169, 67, 130)
_RESET = "\x1b[0m"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MAX_FORMS = 8
_MAX_FORM_LENGTH = 40


def render(table: MentionTable, colour: bool, singletons: bool = False) -> str:
    clusters = clusters_of(table, singletons)
    lines = [_marked_text(table.text, clusters, colour).strip("\n"), ""]
    width = len(str(len(clusters)))
    name_width = max((len(cluster.name) for cluster in clusters), default=0)
    type_width = max((len(cluster.type or "") for cluster in clusters), default=0)
    for number, cluster in enumerate(clusters, 1):
        title = printable(f"{number:>{width}}  {cluster.name:<{name_width}}")
        columns = _paint(title, number, colour), f"{cluster.type or '':<{type_width}}"
        lines.append("  ".join(filter(None, [columns[0], printable(columns[1]), _forms(cluster)])))
    if not clusters:
        lines.append("(nothing is mentioned twice)")
    return "\n".join(lines).lstrip("\n") + "\n"


def _marked_text(text: str, clusters: list[Cluster], colour: bool) -> str:
    pieces, enclosing = [], [0]
    for part in brackets(text, clusters):
        if isinstance(part, str):
            pieces.append(_paint(printable_lines(part), enclosing[-1], colour))
        elif part.opens:
            enclosing.append(part.cluster)
            pieces.append(_paint("[", part.cluster, colour))
        else:
            pieces.append(
                _paint(f"]{part.cluster}".translate(_SUBSCRIPTS), enclosing.pop(), colour)
            )
    return "".join(pieces)


def _paint(text: str, cluster: int, colour: bool) -> str:
    if not (colour and cluster and text):
        return text
    return f"\x1b[38;5;{_COLOURS[(cluster - 1) % len(_COLOURS)]}m{text}{_RESET}"


def _forms(cluster: Cluster) -> str:
    """The different ways in which an entity is mentioned, and how often."""
    counts = Counter(" ".join(mention.text.split()) or "∅" for mention in cluster)
    forms = [
        (form if len(form) <= _MAX_FORM_LENGTH else form[: _MAX_FORM_LENGTH - 1] + "…")
        + (f" ×{count}" if count > 1 else "")
        for form, count in counts.items()
    ]
    if len(forms) > _MAX_FORMS:
        forms[_MAX_FORMS:] = [f"{len(forms) - _MAX_FORMS} more"]
    return printable(" · ".join(forms))
