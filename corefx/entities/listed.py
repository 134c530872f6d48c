"""The entities that a user knows of, checked and compiled for matching."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from corefx._core.document.batch import Batch
from corefx._core.entities.enforcing import enforce_listed
from corefx._core.entities.listed import Gazetteer, Sort
from corefx._core.entities.spotting import find_listed_names
from corefx._core.text.categories import Gender
from corefx.base.errors import UsageError
from corefx.entities.table import entity_words
from corefx.text.token_facts import word_lists

MAX_NAME_LENGTH = 1000

_FIELDS = ("name", "aliases", "gender", "type")
_GENDERS = {"female": "female", "f": "female", "male": "male", "m": "male"}
_SORTS = {"female": Gender.FEMALE, "male": Gender.MALE}
PEOPLE = ("person", "per", "people", "human", "character")
_HAS_FORMS = re.compile(r"[A-Z][. ]*[A-Z]\b|n['’]t")
_INITIALS = re.compile(r"\b[A-Z](?:(?:\. ?| )[A-Z]\b)+")
_ACRONYM = re.compile(r"\b[A-Z]{2,4}\b")


class Listed(NamedTuple):
    name: str
    aliases: tuple[str, ...]
    gender: str | None
    type: str | None

    @property
    def is_thing(self) -> bool:
        return not self.gender and self.type is not None and self.type.lower() not in PEOPLE

    @property
    def sort(self) -> int:
        if self.gender or not self.type:
            return _SORTS.get(self.gender or "", 0)
        return Sort.SOME_THING if self.is_thing else Sort.SOME_PERSON


class EntityList:
    """Entities compiled once, to pass as `entities=` to any number of calls.

    Each is a dict with a `name`, and perhaps `aliases`, a `gender` and a `type`.
    """

    def __init__(self, entities: Iterable[Mapping[str, Any]]) -> None:
        if isinstance(entities, str | bytes | Mapping) or not isinstance(entities, Iterable):
            raise UsageError(f"entities must be a list of dicts, not a {type(entities).__name__}")
        self._entities = []
        for number, entity in enumerate(entities, 1):
            try:
                self._entities.append(checked_entity(entity))
            except UsageError as error:
                raise UsageError(f"entity {number}: {error}") from None
        sorts = np.array([entity.sort for entity in self._entities], dtype=np.uint8)
        self._gazetteer = Gazetteer(list(map(_spellings, self._entities)), sorts)

    def __len__(self) -> int:
        return len(self._entities)

    def _find_names(self, batch: Batch) -> None:
        """Mark their names in a parsed batch, and add any mention that the detector missed."""
        batch.find_heads()
        find_listed_names(batch, self._gazetteer, word_lists(), entity_words())

    def _enforce(self, batch: Batch) -> list[dict[int, Listed]]:
        """Hold a resolved batch to them. Returns, for each document, the clusters that they are."""
        found = (enforce_listed(batch, index) for index in range(batch.n_docs))
        return [{cluster: self._entities[n] for cluster, n in each.items()} for each in found]

    def __reduce__(self) -> tuple[Any, ...]:
        return EntityList, ([entity._asdict() for entity in self._entities],)


Entities: TypeAlias = EntityList | Iterable[Mapping[str, Any]]


def checked_entity(entity: object) -> Listed:
    if not isinstance(entity, Mapping):
        raise UsageError(f'an entity is a dict such as {{"name": "Ada Li"}}, not {entity!r:.60}')
    for key in entity:
        if key not in _FIELDS:
            raise UsageError(f"{key!r:.60} is none of the fields {', '.join(_FIELDS)}")
    name, aliases, gender, kind = map(entity.get, _FIELDS)
    if aliases is not None and (isinstance(aliases, str) or not isinstance(aliases, Iterable)):
        raise UsageError(f"aliases must be a list of names, not {aliases!r:.60}")
    name, *others = map(_checked_name, [name, *(() if aliases is None else aliases)])
    if not isinstance(gender, str | None) or (gender and gender.lower() not in _GENDERS):
        raise UsageError(f'gender must be "female", "male" or None, not {gender!r:.60}')
    if not isinstance(kind, str | None):
        raise UsageError(f'type must be a word such as "person", not {kind!r:.60}')
    return Listed(name, tuple(others), _GENDERS[gender.lower()] if gender else None, kind or None)


def _checked_name(name: object) -> str:
    if not isinstance(name, str) or not name.strip():
        raise UsageError(f"a name must be some text, not {name!r:.60}")
    if len(name) > MAX_NAME_LENGTH:
        raise UsageError(f"a name may have {MAX_NAME_LENGTH:,} characters, not {len(name):,}")
    if not name.isascii() and any(unicodedata.category(each) == "Cs" for each in name):
        raise UsageError(f"the name {name!a:.60} is not valid Unicode")
    if not any(map(str.isalnum, name)):
        raise UsageError(f"the name {name!r:.60} has no letter or digit")
    return str(name)


def _spellings(entity: Listed) -> list[str]:
    names = [entity.name, *entity.aliases]
    for name in list(filter(_HAS_FORMS.search, names)):
        # "J. K." may be "JK", "USA" may be "U.S.A.", and "Don't" is two tokens.
        forms = (
            _INITIALS.sub(lambda found: re.sub(r"\W", "", found[0]), name),
            _ACRONYM.sub(lambda found: ".".join(found[0]), name),
            name.replace("n't", " n't").replace("n’t", " n't"),
        )
        names += [form for form in forms if form != name]
    accented = [name for name in names if not name.isascii()]
    return names + [unicodedata.normalize(to, name) for name in accented for to in ("NFC", "NFD")]


_last: tuple[list[dict[str, Any]], EntityList] | None = None


def compiled(entities: Entities | None) -> EntityList | None:
    """A list that equals the last one is not compiled again."""
    global _last
    if entities is None or isinstance(entities, EntityList):
        return entities
    last = _last
    if not isinstance(entities, list):
        return EntityList(entities)
    if last is None or not _are_equal(last[0], entities):
        result = EntityList(entities)
        last = _last = list(map(_snapshot, entities)), result
    return last[1]


def _are_equal(snapshot: list[dict[str, Any]], entities: list[Any]) -> bool:
    try:
        return snapshot == entities
    except ValueError:
        # An array of aliases has no one truth value.
        return False


def _snapshot(entity: Mapping[str, Any]) -> dict[str, Any]:
    aliases = entity.get("aliases")
    return {**entity, "aliases": aliases.copy()} if isinstance(aliases, list | set) else {**entity}
