"""Whether one name is plainly a short form of another: "Okafor", "the Red Sox", "the UN".

Mentions of names are often cut badly or joined by a shared word, as "Indiana" is to "Southern
Indiana". So both names must stand whole, and only a few kinds of shortening count.
"""

from __future__ import annotations

from corefx._core.entities.display import Name
from corefx.results.naming import EntityNames
from corefx.text.english import usage
from corefx.text.english.words import FEMALE_NOUNS, MALE_NOUNS

_TITLES = usage.COURTESY_TITLES | usage.ROLES | {"the"}
_PERSON_NOUNS = frozenset(f"{MALE_NOUNS} {FEMALE_NOUNS}".split())
_LINKING = usage.NAME_PARTICLES | {"of", "and", "for", "the", "&"}
# Without the months that are given names too.
_DATES = frozenset({"january", "february", "july", "september", "october", "november", "december"})


def is_short_for(names: EntityNames, short: Name, full: Name) -> bool:
    parsed = names.parsed
    mine, theirs = _words(short), _words(full)
    if not mine or len(theirs) <= len(mine) or not all(map(_is_name_word, theirs)):
        return False
    if _runs_on(names, full.stop) or full.words & _DATES:
        return False
    if mine[0].replace(".", "") == "".join(word[0] for word in theirs if word[0].isupper()):
        return len(mine) == 1
    mine, theirs = ([word.lower() for word in words] for words in (mine, theirs))
    is_start, is_end = theirs[: len(mine)] == mine, theirs[-len(mine) :] == mine
    kinds = {parsed.type(short.mention), parsed.type(full.mention)}
    if kinds == {"person"}:
        # "Ray" is not short for "Tom of Ray", nor for "Ray Tower" in "at Ray Tower".
        is_surname = is_end and theirs[-len(mine) - 1] != "of"
        is_oblique = parsed.relation(parsed.heads[full.mention]) in ("obl", "nmod", "compound")
        is_bare = len(short.text.split()) == 1 and mine[0] not in _PERSON_NOUNS
        is_given_name = is_start and is_bare and len(theirs) == 2 and not is_oblique
        is_plural = parsed.is_plural(parsed.heads[short.mention])
        if is_plural or _has_stray_word(names, full):
            return False
        return is_given_name or (is_surname and _is_main_bearer(names, short, full))
    has_article = parsed.words[short.start] == "the" == full.text[:3].lower()
    return has_article and (is_end or (is_start and kinds == {"organization"}))


def _is_main_bearer(names: EntityNames, short: Name, full: Name) -> bool:
    """A bare surname is that of whoever was introduced first, and not of a relative named later."""
    bearers = names.bearers_of(short.text.rpartition(" ")[2])
    return len(short.text.split()) > 1 or full.text not in bearers[1:]


def _has_stray_word(names: EntityNames, full: Name) -> bool:
    """Whether it starts inside a heading that runs on into the text: "How to Be Wise Ada sat"."""
    return _runs_on(names, full.start) and names.parsed.tags[full.start - 1] not in (
        "PROPN",
        "NOUN",
    )


def _words(name: Name) -> list[str]:
    """Without an article or a title."""
    words = name.text.split()
    while words and words[0].lower().rstrip(".") in _TITLES:
        del words[0]
    return words


def _is_name_word(word: str) -> bool:
    return word in _LINKING or (word[0].isupper() and not word.endswith(("'s", "’s", "'", "’")))


def stands_whole(names: EntityNames, name: Name) -> bool:
    parsed = names.parsed
    is_modifier = parsed.relation(parsed.heads[name.mention]) in ("compound", "flat")
    return not (is_modifier or _runs_on(names, name.start) or _runs_on(names, name.stop))


def _runs_on(names: EntityNames, token: int) -> bool:
    """Whether a name may go on across the start of a token."""
    parsed = names.parsed
    if parsed.starts_sentence(token):
        return False
    if "-" in parsed.words[token - 1 : token + 1] and not parsed.space_before(token):
        return True
    return (
        all(
            parsed.tags[at] in ("PROPN", "NUM")
            or (parsed.quote(at, at + 1).istitle() and not parsed.starts_sentence(at))
            for at in (token - 1, token)
        )
        and "i" not in parsed.words[token - 1 : token + 1]
    )
