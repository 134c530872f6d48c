"""Whether a name can stand where a pronoun does: in number, gender, animacy and binding."""

from __future__ import annotations

from collections.abc import Iterator

from corefx._core.entities.display import Name
from corefx.results.naming import EntityNames
from corefx.text.english import usage
from corefx.text.english.words import FEMALE_NOUNS, MALE_NOUNS, PERSONAL_PRONOUNS

# Reflexives stay, and so do "I", "we" and "you": a name would not agree with their verbs.
FORMS = {
    word: form
    for form in ("HE", "SHE", "IT", "THEY")
    for word in PERSONAL_PRONOUNS[form].split()
    if not word.endswith(("self", "selves")) and word not in ("em", "'em")
}
_GENDERS = dict.fromkeys(MALE_NOUNS.split(), "HE") | dict.fromkeys(FEMALE_NOUNS.split(), "SHE")
_ANIMATE = ("person", "animal", None)
_ACTORS = (*_ANIMATE, "organization")
_HEAD_MAY_SHARE = ("nmod:poss", "nsubj")
_MAX_DEPTH = 8
_MAX_RIVALS = 30


class Agreement:
    def __init__(self, names: EntityNames) -> None:
        self.names, self.parsed = names, names.parsed

    def fits(self, pronoun: int, name: Name) -> bool:
        """Whether the name is of the kind that a pronoun's form and its verb call for."""
        parsed = self.parsed
        token = parsed.heads[pronoun]
        word, kind = parsed.words[token], parsed.type(name.mention)
        form, gender = FORMS[word], self._gender(name)
        if form in ("HE", "SHE"):
            return gender in (form, None) and self.is_one_person(name)
        is_person = bool(gender) or kind == "person"
        if form == "IT":
            agrees = not name.is_plural and not is_person
        elif name.is_plural:
            agrees = True
        else:
            # "Acme" can stand for "their", but not for "they": the verb would not agree.
            is_person = is_person or self.names.is_he_or_she(parsed.entities[pronoun])
            agrees = word != "they" and (name.is_proper or kind == "organization") and not is_person
        return agrees and (name.is_proper or kind in _ACTORS or not self._needs_actor(token))

    def is_one_person(self, name: Name) -> bool:
        # The type of a bare name is too unsure to count against it.
        is_bare = name.is_proper and not name.text.startswith("the ")
        return not name.is_plural and (
            is_bare or self.parsed.type(name.mention) in _ANIMATE or bool(self._gender(name))
        )

    def is_ruled_out(self, pronoun: int, name: Name) -> bool:
        """Whether the clause already holds the name, in a place where it must be someone else."""
        parsed = self.parsed
        token = parsed.heads[pronoun]
        if name.start <= token < name.stop:
            return True
        for other in self._distinct_from(token):
            mention = parsed.mention_at(other)
            if mention < 0 or parsed.words[other].endswith(("self", "selves")):
                continue
            # In "her sister" and "she is a Dane", only the name itself is ruled out.
            may_share = (
                other == parsed.parents[token] and parsed.relations[token] in _HEAD_MAY_SHARE
            )
            if parsed.entities[mention] == parsed.entities[pronoun] and not may_share:
                return True
            there = self.names.of_mention(mention)
            if there and (there.words == name.words or _holds(name, there) or _holds(there, name)):
                return True
        return False

    def has_named_rival(self, pronoun: int, name: Name) -> bool:
        """Whether "he" or "she" passes over a named person to reach a mere description."""
        parsed = self.parsed
        if name.is_proper or FORMS[parsed.words[parsed.heads[pronoun]]] not in ("HE", "SHE"):
            return False
        for between in range(max(name.mention + 1, pronoun - _MAX_RIVALS), pronoun):
            if parsed.entities[between] == parsed.entities[pronoun]:
                continue
            rival = self.names.of_mention(between) if parsed.type(between) == "person" else None
            if not rival or not rival.is_proper or rival.start < name.stop:
                continue
            if self.fits(pronoun, rival) and not self.is_ruled_out(pronoun, rival):
                return True
        return False

    def _gender(self, name: Name) -> str | None:
        if not name.is_proper:
            return _GENDERS.get(self.parsed.words[self.parsed.heads[name.mention]])
        title = name.text.partition(" ")[0].lower().rstrip(".")
        return _GENDERS.get(title) if title in usage.COURTESY_TITLES else None

    def _needs_actor(self, token: int) -> bool:
        parsed = self.parsed
        if parsed.relations[token] != "nsubj" or (verb := parsed.parents[token]) < 0:
            return False
        shared = (at for at in parsed.children(verb, "conj") if not parsed.children(at, "nsubj"))
        return any(
            parsed.tags[at] == "VERB" and parsed.lemma(at) in usage.ANIMATE_VERBS
            for at in (verb, *shared)
        )

    def _distinct_from(self, token: int) -> Iterator[int]:
        """The heads of the phrases that a plain pronoun here cannot refer to."""
        parsed = self.parsed
        parent, relation = parsed.parents[token], parsed.relation(token)
        if parent < 0:
            return
        yield from parsed.children(token, "conj")
        if relation in ("nmod", "conj"):
            # "Her sister", "a picture of him", "Tom and he".
            yield parent
        elif relation == "nsubj":
            yield from parsed.children(parent, "obj", "iobj")
            if parsed.children(parent, "cop") and not parsed.children(parent, "case"):
                yield parent
        elif relation in ("obj", "iobj", "obl"):
            yield from (at for at in parsed.children(parent, "obj", "iobj") if at != token)
            yield from (at for at in self._subjects(parent) if at != token)

    def _subjects(self, verb: int) -> list[int]:
        """A verb's subject, which it may share with or take from the phrase above it."""
        parsed = self.parsed
        for _ in range(_MAX_DEPTH):
            parent, relation = parsed.parents[verb], parsed.relation(verb)
            if subjects := parsed.children(verb, "nsubj"):
                is_relative = relation == "acl" and parsed.words[subjects[0]] in (
                    "who",
                    "which",
                    "that",
                )
                return [parent] if is_relative else subjects
            if parent < 0 or relation not in ("acl", "advcl", "conj", "xcomp"):
                break
            if relation == "acl":
                return [parent]
            if relation == "xcomp" and (objects := parsed.children(parent, "obj", "iobj")):
                return objects
            verb = parent
        return []


def _holds(name: Name, part: Name) -> bool:
    """As "Ada Li" and "Ada and Tom" hold "Ada"."""
    return name.is_proper and part.is_proper and part.words <= name.words
