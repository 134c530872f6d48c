"""Names as they are compared: plain words, a thing's key, and a person's name in parts."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from corefx.text.english import entities, namesakes, usage

MALE = 1
FEMALE = 2
MARRIED = 1
UNMARRIED = 2

_STATUS = dict.fromkeys(entities.MARRIED_TITLES.split(), MARRIED)
_STATUS |= dict.fromkeys(entities.UNMARRIED_TITLES.split(), UNMARRIED)
_GENDERS = dict.fromkeys(entities.MALE_TITLES.split(), MALE)
_GENDERS |= dict.fromkeys([*entities.FEMALE_TITLES.split(), *_STATUS], FEMALE)
TITLES = usage.COURTESY_TITLES | usage.ROLES | {*_GENDERS, *namesakes.OTHER_TITLES.split()}
OFFICES = TITLES | {f"{rank} {role}" for rank in namesakes.RANKS.split() for role in usage.ROLES}
_SHORT_TITLES = dict(pair.split("/") for pair in namesakes.SHORT_TITLES.split())
_SUFFIXES = {suffix: suffix for suffix in entities.SUFFIXES.split()}
_SUFFIXES |= {"i": "i", "jnr": "jr", "junior": "jr", "snr": "sr", "senior": "sr"}
ROMAN_NUMERALS = frozenset(suffix for suffix in _SUFFIXES if set(suffix) <= set("ivx"))
_LINKS = frozenset({"of", "for", "the", "and"})
_UNTELLING = usage.NAME_PARTICLES | _LINKS
_DESCRIPTORS = usage.DESCRIPTORS | usage.PROPER_ADJECTIVES
_LEGAL_FORMS = set(entities.LEGAL_FORMS.split()) - set(namesakes.DESIGNATORS.split())
_LEGAL_FORM = re.compile(rf" (?:{'|'.join(sorted(_LEGAL_FORMS))})$", re.MULTILINE)
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_SPACES = re.compile(r"[^\S\n]{2,}|[^\S \n]")
_BLOCK = 50_000


def plain_forms(names: Sequence[str]) -> list[str]:
    """Lower-case words between single spaces, without Latin accents, "the" or a legal form."""
    forms = []
    # Many names are changed as one string, which is several times as fast.
    for start in range(0, len(names), _BLOCK):
        block = (name.replace("\n", " ") for name in names[start : start + _BLOCK])
        text = _ACCENTS.sub("", normalize("NFKD", "\n".join(["", *block, ""])).casefold())
        for mark, plain in (".", " "), (",", " "), ("_", " "), ("’", "'"), (" & ", " and "):
            text = text.replace(mark, plain)
        text = _SPACES.sub(" ", text).replace(" \n", "\n").replace("\n ", "\n")
        forms += _LEGAL_FORM.sub("", text.replace("\nthe ", "\n")).split("\n")[1:-1]
    return forms


def key_of(plain: str) -> str:
    """What is the same for "Data Hub" and "DataHub", or "U.S." and "USA"."""
    key = plain.replace(" ", "").replace("-", "")
    return COUNTRIES.get(key, key)


def _synonyms(listed: str) -> dict[str, str]:
    """The key of each name, and that of the first of its group."""
    groups = (group.split("/") for group in "".join(listed.split()).split(","))
    return {key: group[0] for group in groups for key in group}


COUNTRIES = _synonyms(namesakes.COUNTRY_NAMES)
REGIONS = _synonyms(namesakes.REGIONS)


def acronyms_of(plain: str) -> set[str]:
    """With and without the small words: "doj" and "dj"."""
    words = plain.replace("-", " ").split()
    if len(words) < 2:
        return set()
    return {
        "".join([word[0] for word in words if word not in left_out]) for left_out in ((), _LINKS)
    }


class PersonalName(NamedTuple):
    title: str
    words: tuple[str, ...]
    """At least one, unless the name is empty."""
    suffix: str
    gender: int
    """By its titles: MALE, FEMALE or 0."""
    status: int
    """MARRIED, UNMARRIED or 0."""


def parse_personal(plain: str) -> PersonalName:
    words = plain.split() or [""]
    suffix = _SUFFIXES[words.pop()] if len(words) > 1 and words[-1] in _SUFFIXES else ""
    title = ""
    first = gender = status = 0
    for place in range(len(words) - 1):
        word = words[place]
        if word in TITLES and words[place + 1] not in _LINKS and not (word == "st" and place):
            # Whatever came before a title describes, as in "Texas Governor Ann Lee".
            title = _SHORT_TITLES.get(word, word)
            gender = _GENDERS.get(word, gender)
            status = _STATUS.get(word, status)
            first = place + 1
        elif word in _DESCRIPTORS and place == first and place + 2 < len(words):
            first += 1
    telling = [word for word in words[first + 1 : -1] if word not in _UNTELLING]
    ends = words[first:][:: max(len(words) - first - 1, 1)]
    if len(ends) == 2 and ends[0] in _UNTELLING and (title or ends[0] in _LINKS):
        del ends[0]
    return PersonalName(title, (*ends[:-1], *telling, ends[-1]), suffix, gender, status)


@cache
def given_names_of() -> dict[str, list[str]]:
    """What each nickname may stand for."""
    given: defaultdict[str, list[str]] = defaultdict(list)
    for group in re.split(r"[|\n]", entities.NICKNAMES.strip()):
        names, nicknames = group.split(":")
        for nickname in nicknames.split():
            given[nickname] += names.split()
    return dict(given)
