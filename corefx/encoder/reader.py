"""One pass of the encoder over a document, which also finds its mentions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from corefx.base.arrays import Bools, Floats, Ints, as_ints
from corefx.document.document import Document
from corefx.encoder.heads import Heads
from corefx.encoder.passages import Passage, name_ends, read_passage, spooled, token_vectors
from corefx.encoder.spans import SpanEvidence, choose_spans, span_probabilities
from corefx.encoder.transformer import States, Transformer
from corefx.encoder.windows import Window, windows
from corefx.text.frontend import FrontEnd


@dataclass(frozen=True, eq=False)
class Reader:
    heads: Heads
    transformer: Transformer

    def read(self, document: Document, only: Sequence[int] = ()) -> Sequence[Passage]:
        """The passages for a parsed document's own mentions, or `only` those that own some."""
        heads, ends = document.syntactic_heads(), name_ends(document)
        is_head = _marked(document, heads)
        wanted = np.sort(heads[list(only)] if only else heads)
        needed = [
            window
            for window in windows(document, self.transformer.tokenize)
            if np.ptp(np.searchsorted(wanted, [window.start, window.end]))
        ]
        passages = (read_passage(window, *self._run(window), is_head, ends) for window in needed)
        return spooled(passages, len(needed))

    def detect(self, document: Document, front_end: FrontEnd) -> tuple[Sequence[Passage], Ints]:
        """The passages of a parsed document, and rows of its new mentions' starts and ends.

        The passages also serve its present mentions, among which are labels and listed names.
        """
        evidence = SpanEvidence(document, front_end, self.heads.tags)
        is_head, ends = _marked(document, document.syntactic_heads()), name_ends(document)
        needed = list(windows(document, self.transformer.tokenize))
        found = [np.zeros((2, 0), dtype=np.int32)]

        def passages() -> Iterator[Passage]:
            for window in needed:
                states, vectors = self._run(window)
                spans = evidence.spans(window.start, window.end)
                own = vectors[window.start - window.context :]
                probabilities = span_probabilities(self.heads.detector, own, spans)
                chosen = choose_spans(spans.members, probabilities, self.heads.mention_threshold)
                first, last, head = window.start + chosen
                is_head[head] = True
                found.append(as_ints([first, last + 1]))
                yield read_passage(window, states, vectors, is_head, ends)

        return spooled(passages(), len(needed)), np.hstack(found)

    def _run(self, window: Window) -> tuple[States, Floats]:
        states = self.transformer.run(window.ids)
        return states, self.heads.projection(token_vectors(window, states))


def _marked(document: Document, tokens: Ints) -> Bools:
    return np.bincount(tokens, minlength=len(document)) > 0
