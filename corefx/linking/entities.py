"""`link`, and the entities that it returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from corefx.base.arrays import Ints, as_ints, renumber
from corefx.base.errors import UsageError
from corefx.linking.evidence import Contexts
from corefx.linking.groups import commonest, firsts, joined, tally
from corefx.linking.names import parse_personal
from corefx.linking.people.forms import join_forms
from corefx.linking.people.namesakes import group_namesakes
from corefx.linking.people.table import People
from corefx.linking.records import Records
from corefx.linking.summaries import summarize
from corefx.linking.things import link_things
from corefx.results.resolution import Resolution

_MIN_ALIAS_SHARE = 0.05
_MIN_NAME_SHARE = 0.1
_MIN_USES = 3


class Entity:
    """One person, place or thing, through all the results that were linked."""

    __slots__ = ("_rows", "_start", "_stop", "aliases", "name", "type")

    def __init__(
        self, name: str, aliases: list[str], type: str | None, rows: Ints, start: int, stop: int
    ) -> None:
        self.name, self.aliases, self.type = name, aliases, type
        self._rows, self._start, self._stop = rows, start, stop

    @property
    def mentions(self) -> list[tuple[int, int, int]]:
        """`(index of the result, start_char, end_char)` in order, with pronouns and descriptions.

        The list is made at each call: a collection's tuples would take ten times the memory.
        """
        return list(map(tuple, self._rows[self._start : self._stop].tolist()))

    def to_dict(self) -> dict[str, Any]:
        """The entity as plain data, ready for JSON."""
        return {name: getattr(self, name) for name in ("name", "aliases", "type", "mentions")}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entity) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash((self.name, self._stop - self._start))

    def __repr__(self) -> str:
        return f"<Entity {self.name!r} ×{self._stop - self._start}>"

    def __reduce__(self) -> tuple[Any, ...]:
        rows = self._rows[self._start : self._stop]
        return Entity, (self.name, self.aliases, self.type, rows, 0, len(rows))


def link(results: Iterable[Resolution]) -> list[Entity]:
    """Find who and what is the same across results. The most mentioned entity comes first.

    Every entity with a name counts, even if it is mentioned once. `results` is read once and no
    result is kept, so `link(pipeline.pipe(texts))` never holds the texts.
    """
    if isinstance(results, Resolution) or not isinstance(results, Iterable):
        kind = type(results).__name__
        raise UsageError(f"link takes many results, such as a list or `pipe(texts)`, not a {kind}")
    collection = summarize(results)
    if not len(collection.records):
        return []
    records = Records.of(collection)
    return _entities(records, _labels(records))


def _labels(records: Records) -> Ints:
    contexts = Contexts(records.collection)
    labels = np.empty(len(records.main), dtype=np.int32)
    if records.is_person.any():
        labels[records.is_person] = _link_people(People(records), contexts)
    if not records.is_person.all():
        labels[~records.is_person] = records.is_person.sum() + link_things(records, contexts)
    return renumber(labels)


def _link_people(people: People, contexts: Contexts) -> Ints:
    return join_forms(people, contexts, group_namesakes(people, contexts))


def _entities(records: Records, labels: Ints) -> list[Entity]:
    collection = records.collection
    sizes = np.bincount(labels, collection.records["n_mentions"]).astype(np.int64)
    order = np.argsort(-sizes, kind="stable")
    labels = as_ints(np.argsort(order))[labels]
    rows = collection.spans[np.argsort(labels[collection.spans[:, 0]], kind="stable")]
    rows[:, 0] = collection.records["document"][rows[:, 0]]
    ends = np.cumsum(sizes[order]).tolist()
    types = commonest(labels, collection.records["type"] + 1, len(order)) - 1
    main = _names(records, labels, len(order))
    used = _aliases(records, labels, main)
    names, type_names = collection.names, collection.type_names
    entities = [
        Entity(names[name], [], type_names.get(type), rows, start, stop)
        for name, type, start, stop in zip(
            main.tolist(), types.tolist(), [0, *ends], ends, strict=False
        )
    ]
    for entity, name in zip(used[:, 0].tolist(), used[:, 1].tolist(), strict=True):
        entities[entity].aliases.append(names[name])
    return entities


def _aliases(records: Records, labels: Ints, main: Ints) -> Ints:
    """Rows of an entity and another name of it, the most used first.

    One wrong cluster among many should not give its names to them all, so a rare name counts only
    if some record was linked by it.
    """
    owners, names, counts = records.named[
        records.named[:, 1] != main[labels[records.named[:, 0]]]
    ].T
    keys, place = np.unique(joined(labels[owners], names), return_inverse=True)
    entities = keys >> 32
    is_linked = np.bincount(place, records.key[names] == records.key[records.main[owners]]) > 0
    is_usual = np.bincount(place) >= _MIN_ALIAS_SHARE * np.bincount(labels)[entities]
    order = np.lexsort((-np.bincount(place, counts), entities))
    return as_ints(
        np.column_stack([entities, keys & 0xFFFFFFFF])[order[(is_linked | is_usual)[order]]]
    )


def _names(records: Records, labels: Ints, n_entities: int) -> Ints:
    """The name that the user gave, or else the commonest of the records' main names.

    A person's full name goes before a single word, and any name before one in capitals.
    """
    rows = tally(labels, records.main)
    rivals = np.flatnonzero(np.bincount(rows[:, 0])[rows[:, 0]] > 1)
    entities, names = rows[rivals, :2].T
    is_person = np.bincount(labels, records.is_person)[entities] > 0
    forms = (records.plain[name] for name in names[is_person].tolist())
    is_short = [len(parse_personal(form).words) == 1 for form in forms]
    is_capitals = [records.collection.names[name].isupper() for name in names.tolist()]
    # A full name that one document in dozens has is often a slip of the tagger.
    n_uses = np.bincount(records.named[:, 1], records.named[:, 2])[names]
    is_rare = (n_uses < _MIN_USES) & (n_uses < _MIN_NAME_SHARE * np.bincount(labels)[entities])
    rank = np.zeros(len(rows), dtype=np.int32)
    rank[rivals] = 4 * is_rare + is_capitals
    rank[rivals[is_person]] += 2 * np.array(is_short, dtype=np.int32)
    rows = rows[np.argsort(joined(rows[:, 0], rank), kind="stable")]
    listed = commonest(labels, records.collection.listed, n_entities)
    return as_ints(np.where(listed, listed, rows[firsts(rows[:, 0]), 1]))
