"""Lists of entities as people save them: JSON, JSON lines or a table."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.formats.detect import detect_format
from corefx.formats.headers import PUNCTUATION, column_key
from corefx.formats.names import TABLE_FORMATS, TEXT
from corefx.formats.records import read_records
from corefx.formats.streams import Input, open_input
from corefx.formats.tables import read_table

Entity: TypeAlias = dict[str, Any]
_Row: TypeAlias = tuple[Iterable[tuple[str, Any]], Callable[[str], InputError]]
"""The names and values of an entity's fields, and what makes an error about it."""

_ALIAS_FIELD = re.compile(r"alias(es)?_?\d*")
_SEPARATOR = re.compile(r"[;|\r\n]")
_COMMA = re.compile(r"(?i),(?!\s*+(?:jr|sr|ii|iii|inc|ltd|llc|co|esq)\.?\s*+(?:,|$))")
_NOT_KNOWN = ("", "-", "?", "n/a", "none", "null", "unknown")
_GENDERS = {"woman": "female", "man": "male"}


def read_entities(
    path: str, check: Callable[[Entity], object], encoding: str | None = None
) -> list[Entity]:
    """The dicts that `entities=` takes. `check` raises UsageError for a bad one."""
    entities: list[Entity] = []
    by_name: dict[tuple[Any, ...], Entity] = {}
    unread: dict[str, None] = {}
    with open_input(path, encoding) as source:
        is_json = detect_format(source, (TEXT, "jsonl", *TABLE_FORMATS), "name") == "jsonl"
        for fields, error in _objects(source) if is_json else _rows(source):
            try:
                entity = _entity(fields, unread)
                check(entity)
            except UsageError as fault:
                raise error(str(fault)) from None
            # A table may give an entity a row for each alias.
            key = entity["name"], entity["gender"], entity["type"]
            if not is_json and by_name.setdefault(key, entity) is not entity:
                by_name[key]["aliases"] += entity["aliases"]
            else:
                entities.append(entity)
        if not entities:
            raise InputError("it lists no entities", source.name)
    if unread:
        message = (
            f"{path}: only name, aliases, gender and type are read, not {', '.join(unread):.200}"
        )
        warnings.warn(message, CorefxWarning, stacklevel=2)
    return entities


def _objects(source: Input) -> Iterator[_Row]:
    for record in read_records(source):
        if isinstance(record, InputError):
            raise record
        fields = {column_key(name): value for name, value in record.fields.items()}
        inner = fields.get("entities")
        if "name" in fields or not isinstance(inner, list):
            yield record.fields.items(), partial(InputError, path=record.path, line=record.line)
            continue
        for number, entity in enumerate(inner, 1):
            error = partial(_inner_error, record.path, number)
            if not isinstance(entity, dict):
                raise error(f"expected a JSON object, not {entity!r:.60}")
            yield entity.items(), error


def _inner_error(path: str, number: int, cause: str) -> InputError:
    return InputError(f"entity {number}: {cause}", path)


def _rows(source: Input) -> Iterator[_Row]:
    table = read_table(source, lambda keys: "name" in keys, separators=PUNCTUATION)
    if table.names:
        table.places(["name"])
    for place, cells, fault in table.records():
        if fault:
            raise fault
        yield zip(table.names, cells, strict=True), partial(table.error, place=place)


def _entity(fields: Iterable[tuple[str, Any]], unread: dict[str, None]) -> Entity:
    entity: Entity = {"aliases": [], "gender": None, "type": None}
    names = []
    for name, value in fields:
        names.append(name)
        key = column_key(name)
        value = value.strip() if isinstance(value, str) else value
        if key == "name":
            entity[key] = _spaced(value)
        elif value != value or str(value).lower() in _NOT_KNOWN:
            continue
        elif _ALIAS_FIELD.fullmatch(key):
            entity["aliases"] += _aliases(value)
        elif key in ("gender", "type"):
            entity[key] = _GENDERS.get(str(value).lower(), value) if key == "gender" else value
        elif key:
            unread[name] = None
    if "name" not in entity:
        raise UsageError(f"an entity needs a `name`; its fields: {', '.join(names) or 'none':.200}")
    return entity


def _aliases(value: Any) -> list[Any]:
    """A list, its text as JSON or Python writes it, or names with ; or | or else , between them."""
    if isinstance(value, str) and re.match(r"""\[\s*+['"\]]""", value):
        try:
            with warnings.catch_warnings(action="ignore"):
                value = ast.literal_eval(value)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            raise UsageError(f"the list of aliases {value!r:.60} cannot be read") from None
    elif isinstance(value, str):
        value = (_SEPARATOR if _SEPARATOR.search(value) else _COMMA).split(value)
    if not isinstance(value, list | None):
        raise UsageError(f"aliases must be names, not {value!r:.60}")
    return [each for each in map(_spaced, value or ()) if each not in ("", None)]


def _spaced(name: Any) -> Any:
    return " ".join(name.split()) if isinstance(name, str) else name
