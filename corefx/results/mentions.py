"""Mentions and clusters as users see them: views of a mention table."""

from __future__ import annotations

from collections import Counter
from typing import Any, NamedTuple

from corefx._core.base.labels import group
from corefx.entities.listed import PEOPLE
from corefx.results.candidates import candidates_of
from corefx.results.table import MentionTable
from corefx.text.language import ENGLISH

_ENTITY_FIELDS = "name", "aliases", "gender", "type"


class Mention:
    """A stretch of text that refers to something. All its ranges are half-open."""

    __slots__ = ("_index", "_table")

    def __init__(self, table: MentionTable, index: int) -> None:
        self._table, self._index = table, index

    @property
    def text(self) -> str:
        """Always `result.text[start_char:end_char]`."""
        return self._table.text[self.start_char : self.end_char]

    @property
    def start_char(self) -> int:
        return self._table.char_spans[self._index][0]

    @property
    def end_char(self) -> int:
        return self._table.char_spans[self._index][1]

    @property
    def start_token(self) -> int:
        """Tokens are counted from 0 through the whole document."""
        return int(self._table.document.mentions.start[self._index])

    @property
    def end_token(self) -> int:
        return int(self._table.document.mentions.end[self._index])

    @property
    def tokens(self) -> list[str]:
        words, pieces = self._table.words, self._table.document.mentions.pieces(self._index)
        return [word for start, end in pieces for word in words[start:end]]

    @property
    def head(self) -> str:
        """The main word: "keys" in "her old keys"."""
        return self._table.words[int(self._table.document.mentions.head[self._index])]

    @property
    def type(self) -> str | None:
        """The predicted entity type, such as "person", if the model has types."""
        mentions = self._table.document.mentions
        number = mentions.type[self._index]
        return mentions.type_names[number] if number >= 0 else None

    @property
    def antecedent(self) -> Mention | None:
        """The earlier mention that this one is linked to; None for an entity's first."""
        index = int(self._table.prediction.antecedent[self._index])
        return Mention(self._table, index) if index >= 0 else None

    @property
    def confidence(self) -> float:
        """From 0 to 1: the belief in the link or, for a first mention, in its being new."""
        return float(self._table.prediction.confidence[self._index])

    @property
    def candidates(self) -> list[tuple[Mention, float]]:
        """The likely antecedents, each with the probability of that link, likeliest first."""
        found = candidates_of(self._table.candidate_links, self._table.prediction, self._index)
        return [(Mention(self._table, index), probability) for index, probability in found]

    def to_dict(self) -> dict[str, Any]:
        """The mention as plain data, ready for JSON."""
        fields = "text", "start_char", "end_char", "start_token", "end_token", "head", "type"
        antecedent = self.antecedent
        return {name: getattr(self, name) for name in fields} | {
            "antecedent": antecedent and [antecedent.start_char, antecedent.end_char],
            "confidence": self.confidence,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mention) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Mention {self.text!r} {self.start_char}:{self.end_char}>"

    def _key(self) -> tuple[int, int, int, str]:
        return self.start_token, self.end_token, self.start_char, self.text


class Cluster(list[Mention]):
    """The mentions of one entity, in the order of the text."""

    @property
    def name(self) -> str:
        """The listed name, or a speaker's own, or a proper name, or the core of a noun phrase."""
        return self[0]._table.name_of(self._entity)

    @property
    def aliases(self) -> list[str]:
        """Its other proper names in the text, commonest first."""
        table, mentions = self[0]._table, [mention._index for mention in self]
        listed = table.listed.get(self._entity)
        names = table.names.proper_names(mentions, (listed.name, *listed.aliases) if listed else ())
        own = self.name.casefold()
        return [name for name in names if name.casefold() != own]

    @property
    def gender(self) -> str | None:
        """None, or "female" or "male": as listed, or as its words or given name say."""
        table, mentions = self[0]._table, [mention._index for mention in self]
        listed = table.listed.get(self._entity)
        if listed and (listed.gender or listed.is_thing):
            return listed.gender
        if gender := table.names.gender(mentions):
            return gender
        is_person = (self.type or "").lower() in PEOPLE and table.language == ENGLISH
        return table.names.given_name_gender(mentions) if is_person else None

    @property
    def type(self) -> str | None:
        """The listed type, or the commonest of its mentions."""
        listed = self[0]._table.listed.get(self._entity)
        if listed and listed.type:
            return listed.type
        return Counter(mention.type for mention in self).most_common(1)[0][0]

    def to_dict(self) -> dict[str, Any]:
        """What is known of the entity as plain data, with its mentions' ranges of characters."""
        spans = [[mention.start_char, mention.end_char] for mention in self]
        return {name: getattr(self, name) for name in _ENTITY_FIELDS} | {"mentions": spans}

    @property
    def _entity(self) -> int:
        return int(self[0]._table.entities[self[0]._index])


class Quote(NamedTuple):
    """A quotation. Its half-open range of characters includes its marks."""

    start_char: int
    end_char: int
    text: str
    speaker: Cluster | None
    """It may have a single mention, and so be missing from `Resolution.clusters`."""
    confidence: float
    """The estimated probability that the speaker is right; 0 without one."""

    def to_dict(self) -> dict[str, Any]:
        """The quotation as plain data. `speaker_span` is the speaker's first mention."""
        first = self.speaker and self.speaker[0]
        return self._asdict() | {
            "speaker": self.speaker and self.speaker.name,
            "speaker_span": [first.start_char, first.end_char] if first else None,
        }


def quotes_of(table: MentionTable) -> list[Quote]:
    entities = table.entities
    clusters = {int(entities[each[0]._index]): each for each in clusters_of(table, singletons=True)}
    quotes = []
    for first, stop, mention, confidence in table.quotations:
        start, end = int(table.offsets[first, 0]), int(table.offsets[stop - 1, 1])
        speaker = clusters[int(entities[mention])] if mention >= 0 else None
        quotes.append(Quote(start, end, table.text[start:end], speaker, confidence))
    return quotes


def clusters_of(table: MentionTable, singletons: bool) -> list[Cluster]:
    """The entities in order of first appearance."""
    entities = table.entities
    groups = group(range(len(entities)), entities, 1 if singletons else 2)
    return [Cluster(Mention(table, index) for index in members) for members in groups]
