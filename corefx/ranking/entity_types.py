"""A small classifier of entity types, trained on the types of the training corpus."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from corefx._core.ranking import backprop
from corefx._core.ranking.entity_types import assign_types, vote_on_types
from corefx._core.ranking.layers import WIDTH
from corefx.base.archive import Section, State
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.repeats import number_texts
from corefx.features.attributes import BUILT_IN, Attributes, Records
from corefx.features.declared.ranker import TYPE_COLUMNS
from corefx.ranking import network
from corefx.text.learning.privacy import MIN_DOCUMENTS, SMALL_CORPUS

# Type 0 is "none", and the "cross" operator takes values below 16.
MAX_TYPES = 15
_PASSES = 4
_PEAK_RATE = 0.01
_INPUTS = network.Inputs(TYPE_COLUMNS, ("core_vector",), BUILT_IN)


def common_types(documents: Sequence[Document]) -> tuple[str, ...]:
    """The types worth learning, commonest first; none if there is no choice to make.

    A type of one document may give it away, unless the corpus has hardly any others.
    """
    counts: Counter[str] = Counter()
    texts: defaultdict[str, set[int]] = defaultdict(set)
    for number, text in enumerate(number_texts(each.name for each in documents)):
        mentions = documents[number].mentions
        for index in mentions.type[mentions.type >= 0].tolist():
            counts[mentions.type_names[index]] += 1
            texts[mentions.type_names[index]].add(text)
    is_small = len(set().union(*texts.values())) < SMALL_CORPUS
    shared = [name for name in counts if is_small or len(texts[name]) >= MIN_DOCUMENTS]
    names = sorted(shared, key=lambda name: (-counts[name], name))[:MAX_TYPES]
    return tuple(names) if len(names) > 1 else ()


@dataclass(eq=False, repr=False)
class TypeClassifier:
    names: tuple[str, ...]
    encoder: network.Encoder
    output: Floats

    @classmethod
    def train(
        cls,
        names: tuple[str, ...],
        corpus: Sequence[Attributes],
        labelled: Sequence[Mentions],
        rng: np.random.Generator,
    ) -> Self:
        number_of = {name: number for number, name in enumerate(names)}
        targets = [
            as_ints([*(number_of.get(name, -1) for name in gold.type_names), -1])[gold.type]
            for gold in labelled
        ]
        encoder = network.EncoderTrainer(_INPUTS, corpus, 2, rng)
        output = network.Table(WIDTH, 0, rng)
        learner = backprop.TypeLearner(encoder.kernel, output.kernel, len(names))
        passes = network.scaled_passes(_PASSES, len(corpus))
        for batch, rate in network.schedule(encoder.sizes, passes, _PEAK_RATE, rng):
            for document in batch:
                rows, dense = encoder.documents[document]
                learner.slopes(rows, dense, targets[document])
            learner.step(rate)
        return cls(names, encoder.finish(), network.rounded(output.weights))

    def assign(self, mentions: Records) -> None:
        """Fill in each mention's `type` and `type_vector`."""
        assign_types(mentions.rows, self.encoder.kernel, self.output, len(self.names))

    def vote(self, mentions: Records, labels: Ints) -> Ints:
        """The type of each mention's entity, as an index into `names`."""
        return vote_on_types(mentions.rows, labels, len(self.names))

    def _to_state(self) -> State:
        return {
            "names": list(self.names),
            "encoder": self.encoder._to_state(),
            "output": network.stored(self.output),
        }

    @classmethod
    def _from_state(cls, state: Section) -> Self:
        names = tuple(state.strings("names"))
        if not 0 < len(names) <= MAX_TYPES:
            raise state.damaged(f"there must be from 1 to {MAX_TYPES} entity types")
        encoder = network.Encoder._from_state(state.section("encoder"), BUILT_IN)
        return cls(names, encoder, network.restored(state, "output", WIDTH))
