"""Putting a result or a failure into a user's JSON object, without losing what it held."""

from __future__ import annotations

from typing import Any

COPY_PREFIX = "input_"
_CLUSTER_FIELDS = ("clusters", "predicted_clusters")


def with_clusters(fields: dict[str, Any], clusters: list[Any]) -> dict[str, Any]:
    """The old clusters move to `input_clusters`, unless an earlier run has filled that."""
    return _moved(fields, _CLUSTER_FIELDS) | {"clusters": clusters}


def with_field(fields: dict[str, Any], name: str, value: object) -> dict[str, Any]:
    """Another value that the field has moves to `input_NAME`."""
    return fields if fields.get(name) == value else _moved(fields, (name,)) | {name: value}


def with_new_fields(fields: dict[str, Any], added: dict[str, Any]) -> dict[str, Any]:
    """A field that has one of the new names is kept, as `input_NAME`."""
    if fields.keys().isdisjoint(added):
        return fields | added
    kept = {}
    for name, value in fields.items():
        if name in added:
            while name in added or name in fields or name in kept:
                name = COPY_PREFIX + name
        kept[name] = value
    return kept | added


def with_error(fields: dict[str, Any], error: str) -> dict[str, Any]:
    return _moved(with_clusters(fields, []), ("error", "clusters_strings")) | {"error": error}


def without_error(fields: dict[str, Any]) -> dict[str, Any]:
    """Undo `with_error`, for a line that has been mended. Any other `error` is moved aside."""
    if fields.get("clusters") != []:
        return _moved(fields, ("error",))
    restored = {name: value for name, value in fields.items() if name != "error"}
    for name in (*_CLUSTER_FIELDS, "clusters_strings"):
        if COPY_PREFIX + name in restored:
            restored[name] = restored.pop(COPY_PREFIX + name)
    return restored


def _moved(fields: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    moved = dict(fields)
    for name in names:
        if value := moved.pop(name, None):
            moved.setdefault(COPY_PREFIX + name, value)
    return moved
