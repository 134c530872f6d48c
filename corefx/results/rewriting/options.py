"""Rewriting a whole text as the user's options say."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Literal, TypeAlias

from corefx._core.results.chains import Chains
from corefx.base.checks import check_name
from corefx.base.errors import UsageError
from corefx.results.mentions import Cluster, clusters_of
from corefx.results.rewriting.edits import Rewrite, apply_edits
from corefx.results.rewriting.rewriter import Rewriter, edits_in_prose
from corefx.results.table import MentionTable
from corefx.text.language import ENGLISH

Style: TypeAlias = Literal["replace", "annotate"]
Names: TypeAlias = Mapping[str, str] | Callable[[Cluster], str | None]


def rewrite(
    table: MentionTable,
    threshold: float,
    nouns: bool,
    style: Style,
    only: Callable[[Cluster], object] | None,
    names: Names | None,
) -> Rewrite:
    check_options(table, threshold, style)
    if not (only is None or callable(only)):
        raise UsageError(f"only must be a function of a cluster, not {only!r:.60}")
    if not (names is None or callable(names) or isinstance(names, Mapping)):
        raise UsageError(f"names must be a dict, or a function of a cluster, not {names!r:.60}")
    for key in names if isinstance(names, Mapping) else ():
        if not isinstance(key, str):
            raise UsageError(f"the keys of names are names in the text, not {key!r:.60}")
    clusters = [] if only is None and names is None else clusters_of(table, singletons=True)
    left_out = {entity for entity, each in enumerate(clusters) if only and not only(each)}
    given = {} if names is None else _given_names(table, clusters, names)
    rewriter = Rewriter(table, Chains(table.names), threshold, style == "annotate", given, left_out)
    proposals = []
    for mention in range(len(table.entities)):
        proposal = rewriter.for_pronoun(mention)
        if proposal is None and style == "annotate":
            proposal = rewriter.for_party(mention)
        if proposal is None and nouns:
            proposal = rewriter.for_description(mention, style == "annotate")
        if proposal:
            proposals.append(proposal)
    edits = [each.edit for each in edits_in_prose(table.text, proposals)]
    return Rewrite(*apply_edits(table.text, edits, 0, len(table.text)))


def check_options(table: MentionTable, threshold: float, style: Style) -> None:
    if (language := table.language) != ENGLISH:
        raise UsageError(f"rewriting knows only English, and the language here is {language!r}")
    if not isinstance(threshold, (float, Real)) or not 0 <= float(threshold) <= 1:
        raise UsageError(f"the threshold must be from 0 to 1, not {threshold!r}")
    check_name("style", style, ("replace", "annotate"))


def _given_names(table: MentionTable, clusters: list[Cluster], names: Names) -> dict[int, str]:
    """The user's name for each entity that has one. A key may be any of its proper names."""
    given = {}
    for entity, cluster in enumerate(clusters):
        if isinstance(names, Mapping):
            others = (name.text for name in table.names.of_entity(entity) if name.is_proper)
            name = next((names[key] for key in (cluster.name, *others) if key in names), None)
        else:
            name = names(cluster)
        if name is None:
            continue
        if not isinstance(name, str) or not name.strip():
            raise UsageError(f"names gave {name!r:.60} for {cluster.name!r}, and not a name")
        given[entity] = name
    return given
