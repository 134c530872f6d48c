"""What `Pipeline.resolve` returns: entities and mentions, as views over the document's columns."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from corefx._core.results import group
from corefx.document import Document
from corefx.errors import InputError, UsageError
from corefx.report import html
from corefx.report.rewriting import DEFAULT_THRESHOLD, Rewrite, rewrite
from corefx.report.table import MentionTable
from corefx.resolvers.base import Prediction, Resolver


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
        """A short name: a proper name if it has one, or else the core of a noun phrase."""
        first = self[0]
        return first._table.label(int(first._table.document.mentions.entity[first._index]))

    @property
    def type(self) -> str | None:
        """The commonest type of its mentions."""
        types = [mention.type for mention in self]
        return max(dict.fromkeys(types), key=types.count)


class Resolution:
    """The entities of one document. Python objects are made only for what you ask for."""

    document: Document
    """The annotated document with the predicted entities, for `corefx.write` and `score`."""
    error: InputError | None
    """Why `pipe(on_error="skip")` left this result empty. Otherwise None."""

    def __init__(
        self,
        document: Document,
        prediction: Prediction,
        resolver: Resolver | None = None,
        error: InputError | None = None,
    ) -> None:
        self.document, self.error = document, error
        self._table, self._resolver = MentionTable(document, prediction), resolver

    @property
    def text(self) -> str:
        """The input, unchanged; or for tokenised input, its tokens joined with spaces."""
        return self._table.text

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The entities that are mentioned more than once, in order of first appearance."""
        return self._entities(singletons=False)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Every mention, singletons too, by start and then longest first."""
        return [Mention(self._table, index) for index in range(len(self.document.mentions))]

    @cached_property
    def resolved_text(self) -> str:
        """The text with pronouns replaced by names: `rewrite().text`."""
        return self.rewrite().text

    def rewrite(self, *, threshold: float = DEFAULT_THRESHOLD, nouns: bool = False) -> Rewrite:
        """Replace English third-person pronouns by names, and list the edits.

        A link less sure than `threshold` is left alone. With `nouns`, definite noun phrases
        such as "the company" are replaced by proper names too.
        """
        return rewrite(self._table, threshold, nouns)

    def get_clusters(self, as_strings: bool = True, *, singletons: bool = False) -> list[list[Any]]:
        """The clusters as fastcoref gives them: strings, or `(start_char, end_char)` pairs."""
        entities = self.document.mentions.entity
        clusters = group(self._table.char_spans, entities, 1 if singletons else 2)
        if as_strings:
            text = self.text
            return [[text[start:end] for start, end in cluster] for cluster in clusters]
        return clusters

    def explain(self, mention: Mention) -> list[tuple[str, float]]:
        """The named features behind a mention's link, strongest first; none for a first mention."""
        if not isinstance(mention, Mention) or mention._table is not self._table:
            raise UsageError("explain takes one of this result's own mentions")
        if mention.antecedent is None:
            return []
        if self._resolver is None:
            raise UsageError("a pickled result has no model: call explain where it was resolved")
        return self._resolver.explain(self.document, mention.antecedent._index, mention._index)

    def to_dict(self) -> dict[str, Any]:
        """The text and the clusters as plain data, ready for JSON."""
        clusters = [[mention.to_dict() for mention in cluster] for cluster in self.clusters]
        return {"text": self.text, "clusters": clusters}

    def to_html(self) -> str:
        """A self-contained page with the mentions in colour."""
        return "".join(html.page([self]))

    def _entities(self, singletons: bool) -> list[Cluster]:
        table, entities = self._table, self.document.mentions.entity
        groups = group(range(len(entities)), entities, 1 if singletons else 2)
        return [Cluster(Mention(table, index) for index in members) for members in groups]

    def _repr_html_(self) -> str:
        return html.fragment(self)

    def __repr__(self) -> str:
        names = [cluster.name for cluster in self.clusters[:5]] + ["..."] * (len(self.clusters) > 5)
        return f"<Resolution of {len(self.document)} tokens: {', '.join(names) or 'no clusters'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # The model stays behind: it is far larger than the result.
        return Resolution, (self.document, self._table.prediction, None, self.error)
