"""A result as flat rows, one a mention."""

from __future__ import annotations

from typing import Any

from corefx.results.mentions import clusters_of
from corefx.results.table import MentionTable

_FIELDS = "text", "start_char", "end_char", "start_token", "end_token", "head", "type", "confidence"


def records_of(table: MentionTable) -> list[dict[str, Any]]:
    """The rows in the order of the text. `antecedent` is the number of a row."""
    antecedents: list[int] = table.prediction.antecedent.tolist()
    rows: list[dict[str, Any]] = [{} for _ in antecedents]
    for entity, cluster in enumerate(clusters_of(table, singletons=True)):
        shared = {"entity": entity, "name": cluster.name, "entity_size": len(cluster)}
        for mention in cluster:
            link = antecedents[mention._index]
            own = {field: getattr(mention, field) for field in _FIELDS}
            rows[mention._index] = shared | own | {"antecedent": link if link >= 0 else None}
    return rows
