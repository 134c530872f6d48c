"""The names that a mention's chain of antecedents leads to, and how sure each is.

A link's confidence is the belief that a mention belongs to its cluster. The pronouns of a run lean
on the same noun, so their errors are not independent, and the run is as sure as its weakest link.
Going on from a noun to another is a decision of its own, so there the confidences multiply.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from corefx.document.prediction import Prediction
from corefx.entities.display import Name, best_name
from corefx.entities.parsed import ParsedText
from corefx.results.naming import EntityNames
from corefx.text.english.usage import EMPTY_NOUNS


class Candidate(NamedTuple):
    name: Name
    confidence: float
    source: Name
    """The form of the name that the chain reached."""


class _Path(NamedTuple):
    """A way back to a mention."""

    mention: int
    weakest: float = 1.0
    """The weakest link before the first noun."""
    beyond: float = 1.0
    """The confidence from that noun on."""

    @property
    def confidence(self) -> float:
        return self.weakest * self.beyond


class _Paths:
    """The way from a mention to the nearest goal among its antecedents, walking each link once."""

    def __init__(
        self, parsed: ParsedText, prediction: Prediction, is_goal: Callable[[int], bool]
    ) -> None:
        self._parsed, self._is_goal = parsed, is_goal
        self._antecedents: list[int] = prediction.antecedent.tolist()
        self._links: list[float] = prediction.confidence.tolist()
        self._found: dict[int, _Path | None] = {}

    def __getitem__(self, mention: int) -> _Path | None:
        found, waiting, at = self._found, [], mention
        while at not in found:
            before = self._antecedents[at]
            if not 0 <= before < at:
                found[at] = None
            elif self._is_goal(before):
                found[at] = _Path(before, self._links[at])
            else:
                waiting.append(at)
                at = before
        for at in reversed(waiting):
            found[at] = self._extended(at)
        return found[mention]

    def _extended(self, mention: int) -> _Path | None:
        before, link = self._antecedents[mention], self._links[mention]
        if (path := self._found[before]) is None:
            return None
        if self._parsed.tags[self._parsed.heads[before]] == "PRON":
            return _Path(path.mention, min(link, path.weakest), path.beyond)
        return _Path(path.mention, link, path.confidence)


class Chains:
    def __init__(self, names: EntityNames, prediction: Prediction) -> None:
        self.names, self.parsed = names, names.parsed
        paths_to = partial(_Paths, names.parsed, prediction)
        self._full_names: dict[tuple[int, str], Name] = {}
        self._to_first = paths_to(lambda at: prediction.antecedent[at] < 0)
        self._to_proper = paths_to(partial(_is_proper, names))
        self._to_noun = paths_to(partial(_is_noun, names))
        self._to_argument = paths_to(
            lambda at: _is_noun(names, at) and not describes(names.parsed, at)
        )

    def candidates(self, mention: int) -> Iterator[Candidate]:
        """The names for a mention, the most telling first. None until the text has given a noun."""
        if self._to_noun[mention] is None:
            return
        if path := self._to_proper[mention] or self._to_other_branch(mention):
            own = self._name(path)
            yield Candidate(self._full_name(own), path.confidence, own)
        for path in self._to_argument[mention], self._to_noun[mention]:
            if path and not (name := self._name(path)).is_proper:
                yield Candidate(name, path.confidence, name)

    def _to_other_branch(self, mention: int) -> _Path | None:
        """The way to a proper name that is not among the antecedents, through the first mention."""
        name = self.names.best(self.parsed.entities[mention])
        if name is None or not name.is_proper:
            return None
        up, down = self._to_first[mention], self._to_first[name.mention]
        return _Path(name.mention, up.confidence, down.confidence) if up and down else None

    def _name(self, path: _Path) -> Name:
        name = self.names.of_mention(path.mention)
        assert name is not None
        return name

    def _full_name(self, own: Name) -> Name:
        """The entity's best form of this name. Two who were wrongly merged keep their own names."""
        key = self.parsed.entities[own.mention], own.text
        if key not in self._full_names:
            names = self.names.of_entity(key[0])
            alike = [name for name in names if name.is_proper and name.resembles(own)]
            self._full_names[key] = best_name(alike) or own
        return self._full_names[key]


def describes(parsed: ParsedText, mention: int) -> bool:
    """Whether a noun says what something is, as in "Ada, the author" or "Ada is the author"."""
    head = parsed.heads[mention]
    return bool(parsed.children(head, "cop")) or parsed.relation(head) in ("appos", "xcomp")


def _is_noun(names: EntityNames, mention: int) -> bool:
    name, parsed = names.of_mention(mention), names.parsed
    is_empty = parsed.words[parsed.heads[mention]] in EMPTY_NOUNS
    return name is not None and (name.is_proper or not is_empty)


def _is_proper(names: EntityNames, mention: int) -> bool:
    name = names.of_mention(mention)
    return name is not None and name.is_proper
