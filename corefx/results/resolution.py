"""What `Pipeline.resolve` returns: entities and mentions, as views over the document's columns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from corefx.base.errors import InputError, UsageError
from corefx.document.document import Document
from corefx.resolvers.base import Resolver
from corefx.results.mentions import Cluster, Mention, Quote, clusters_of, quotes_of
from corefx.results.records import records_of
from corefx.results.table import MentionTable
from corefx.results.thresholds import CHUNK_THRESHOLD, DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from corefx.results.chunking import Chunk
    from corefx.results.rewriting import Names, Rewrite, Style


class Resolution:
    """The entities of one document. Python objects are made only for what you ask for."""

    error: InputError | None
    """Why `pipe(on_error="skip")` left this result empty. Otherwise None."""

    def __init__(
        self, table: MentionTable, resolver: Resolver | None = None, error: InputError | None = None
    ) -> None:
        self._table, self.error = table, error
        table.resolver = resolver
        self._threshold = (resolver._rewrite_threshold if resolver else None) or DEFAULT_THRESHOLD

    @property
    def document(self) -> Document:
        """The annotated document with the predicted entities, for `corefx.write` and `score`."""
        return self._table.document

    @property
    def text(self) -> str:
        """The input, unchanged; or for tokenised input, its tokens joined with spaces."""
        return self._table.text

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The entities that are mentioned more than once, in order of first appearance."""
        return clusters_of(self._table, singletons=False)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Every mention, singletons too, by start and then longest first."""
        return [Mention(self._table, index) for index in range(len(self._table.entities))]

    @cached_property
    def quotes(self) -> list[Quote]:
        """The quotations in order, each with its speaker. Titles and scare quotes are left out."""
        return quotes_of(self._table)

    @cached_property
    def resolved_text(self) -> str:
        """The text with pronouns replaced by names: `rewrite().text`."""
        return self.rewrite().text

    def rewrite(
        self,
        *,
        threshold: float | None = None,
        nouns: bool = False,
        style: Style = "replace",
        only: Callable[[Cluster], object] | None = None,
        names: Names | None = None,
    ) -> Rewrite:
        """Replace English third-person pronouns by names, and list the edits.

        A link less sure than `threshold` is left alone: by default 0.67, or 0.75 at the effort max.
        With `nouns`, definite noun phrases such as "the company" are replaced by proper names too.
        The `style` "annotate" keeps the words and adds the name in brackets, also to "I" and "you".
        `only` picks the clusters to rewrite. `names` maps a cluster's name to another, or is a
        function of a cluster.
        """
        from corefx.results.rewriting import rewrite

        threshold = self._threshold if threshold is None else threshold
        return rewrite(self._table, threshold, nouns, style, only, names)

    def chunks(
        self,
        size: int = 1000,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        *,
        threshold: float = CHUNK_THRESHOLD,
        style: Style = "replace",
    ) -> list[Chunk]:
        """Cut the text at paragraphs and sentences, into passages that name their entities.

        `size` bounds a chunk's original text, and `overlap` what it repeats, both by `length`.
        `threshold` and `style` are as for `rewrite`.
        """
        from corefx.results.chunking import chunks_of

        return chunks_of(self._table, size, overlap, length, threshold, style)

    def get_clusters(self, as_strings: bool = True, *, singletons: bool = False) -> list[list[Any]]:
        """The clusters as fastcoref gives them: strings, or `(start_char, end_char)` pairs."""
        clusters = self._table.char_clusters(1 if singletons else 2)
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
        if (resolver := self._table.resolver) is None:
            raise UsageError("a pickled result has no model: call explain where it was resolved")
        return resolver.explain(self.document, mention.antecedent._index, mention._index)

    def to_dict(self) -> dict[str, Any]:
        """As plain data, ready for JSON. `entities` has an item for each of the `clusters`."""
        clusters = [[mention.to_dict() for mention in cluster] for cluster in self.clusters]
        return {
            "text": self.text,
            "clusters": clusters,
            "entities": [cluster.to_dict() for cluster in self.clusters],
            "quotes": [quote.to_dict() for quote in self.quotes],
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A flat row for each mention, singletons too, ready for a data frame."""
        return records_of(self._table)

    def to_html(self) -> str:
        """A self-contained page with the mentions in colour."""
        from corefx.results.views import html

        return "".join(html.page([self._table]))

    def _repr_html_(self) -> str:
        from corefx.results.views import html

        return html.fragment(self._table)

    def __repr__(self) -> str:
        names = [cluster.name for cluster in self.clusters[:5]] + ["..."] * (len(self.clusters) > 5)
        return f"<Resolution of {len(self.document)} tokens: {', '.join(names) or 'no clusters'}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # The model stays behind: it is far larger than the result.
        return Resolution, (self._table, None, self.error), {"_threshold": self._threshold}
