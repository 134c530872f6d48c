"""The name that each entity of a result is shown under."""

from __future__ import annotations

from collections import Counter

from corefx._core.entities.namer import Namer
from corefx.text.english import entities as english
from corefx.text.english import words

_MAX_LABEL_LENGTH = 40
_FEMALE_TITLES = f"{english.FEMALE_TITLES} {english.MARRIED_TITLES} {english.UNMARRIED_TITLES}"
_TITLES = dict.fromkeys(english.MALE_TITLES.split(), "male")
_TITLES |= dict.fromkeys(_FEMALE_TITLES.split(), "female")
_HEADS = dict.fromkeys(f"he him his himself {words.MALE_NOUNS}".split(), "male")
_HEADS |= dict.fromkeys(f"she her hers herself {words.FEMALE_NOUNS}".split(), "female")


class EntityNames(Namer):
    def label(self, entity: int) -> str:
        """Its best name or, failing that, the beginning of its first mention."""
        if name := self.best(entity):
            return name.text
        first = self.first(entity)
        label = self.parsed.quote(self.parsed.starts[first], self.parsed.ends[first])
        return label if len(label) <= _MAX_LABEL_LENGTH else label[: _MAX_LABEL_LENGTH - 1] + "…"

    def proper_names(self, mentions: list[int]) -> list[str]:
        """Those of some mentions, commonest first. One in capitals yields to its plain spelling."""
        counts = Counter(name.text for name in map(self.proper_name, mentions) if name)
        spellings: dict[str, str] = {}
        for name in sorted(counts, key=lambda name: (name.isupper(), -counts[name])):
            spellings.setdefault(name.casefold(), name)
        return sorted(spellings.values(), key=lambda name: -counts[name])

    def gender(self, mentions: list[int]) -> str | None:
        """What most of their English pronouns, nouns and titles say."""
        parsed, votes = self.parsed, Counter[str | None]()
        for mention in mentions:
            if name := self.proper_name(mention):
                title, _, rest = name.text.partition(" ")
                votes[_TITLES.get(title.lower().rstrip(".")) if rest else None] += 1
            if not parsed.children(parsed.heads[mention], "conj"):
                votes[_HEADS.get(parsed.words[parsed.heads[mention]])] += 1
        lead = votes["female"] - votes["male"]
        return "female" if lead > 0 else "male" if lead < 0 else None
