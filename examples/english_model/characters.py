"""Train corefx/models/characters.json with SampleRank.

usage: python -m examples.english_model.characters GUM_TRAIN LITBANK_TRAIN
"""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator

import numpy as np

import corefx
from corefx._core.engine.training.samplerank import TrainingWalk
from corefx._core.engine.training.signals import BCubed
from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.namesets import FEATURES, NameSets
from corefx._core.entities.table import EntityTable
from corefx._core.learning.sparse import Gradient
from corefx._core.learning.updates import Perceptron
from corefx._core.learning.weights import Weights
from corefx.base.arrays import Floats, Ints, as_ints, renumber
from corefx.document.document import Document
from corefx.engine import run
from corefx.entities.characters import VERSION, WEIGHTS, seeded_proposer
from corefx.entities.table import entity_words
from corefx.features.attributes import describe
from corefx.knowledge.table import as_table
from corefx.pipeline.pipeline import english_front_end
from corefx.text.learning.frontend import without_syntax
from examples.english_model.synthetic_casts import Story

Example = tuple[Document, Ints]
"""A parsed document, and the entity of each mention, or -1 where that is not known."""

_STORIES = {2: 150, 6: 80, 25: 40, 100: 15}
"""How many there are with each number of scenes."""
_CORPUS_COPIES = 2
_PASSES = 12
_STEPS_A_VARIANT = 20
_RATE = 0.01
_MARGIN = 3.0


def stories(first_seed: int = 0) -> Iterator[Example]:
    pipeline = corefx.Pipeline(corefx.SingletonResolver())
    sizes = [scenes for scenes, count in _STORIES.items() for _ in range(count)]
    for seed, scenes in enumerate(sizes, first_seed):
        story = Story(seed, scenes)
        result = pipeline.resolve(story.text)
        ends = (mention.end_char for mention in result.mentions)
        yield result.document, as_ints([story.names.get(end, -1) for end in ends])


def corpus(path: str) -> Iterator[Example]:
    for document in corefx.read(path):
        yield english_front_end().annotate(without_syntax(document)), document.mentions.entity


def train(examples: Iterable[Example], seed: int = 0) -> Floats:
    listed, rng = list(examples), np.random.default_rng(seed)
    weights, gradient = Weights(np.zeros(len(FEATURES))), Gradient(len(FEATURES))
    rule, words = Perceptron(weights, _RATE), as_table(None).words

    def learn(factor: NameSets, greedy: Ints) -> Ints:
        entities = _entities(factor, gold)
        for start in (greedy, None) if entities is not None else ():
            factor.restart()
            stream, signal = int(rng.integers(2**63)), BCubed(entities)
            walk = TrainingWalk(factor, seeded_proposer(factor), stream, signal, rule, gradient)
            walk.cost_margin = _MARGIN * factor.n_items
            if start is not None:
                walk.place(start)
            run(walk, _STEPS_A_VARIANT * factor.n_items)
        return greedy

    table = EntityTable(entity_words(), NameClusterer(weights.current(), learn, 0))
    for _ in range(_PASSES):
        for number in rng.permutation(len(listed)):
            document, gold = listed[number]
            describe(document, words, table)
    return weights.averaged()


def _entities(factor: NameSets, gold: Ints) -> Ints | None:
    """The commonest entity of each variant; one of its own if it has none."""
    is_known = (factor.items_of_mentions >= 0) & (gold >= 0)
    if not is_known.any():
        return None
    counts = np.zeros((factor.n_items, gold.max() + 1))
    np.add.at(counts, (factor.items_of_mentions[is_known], gold[is_known]), 1)
    return renumber(
        np.where(counts.any(axis=1), counts.argmax(axis=1), -1 - np.arange(len(counts)))
    )


def main(gum: str, litbank: str) -> None:
    weights = train([*corpus(gum), *corpus(litbank)] * _CORPUS_COPIES + [*stories()])
    stored = {
        "version": VERSION,
        "trained on": "GUM 11.1 and LitBank (train; annotations CC BY 4.0), and synthetic casts",
        "weights": {name: round(float(w), 3) for name, w in zip(FEATURES, weights, strict=True)},
    }
    WEIGHTS.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
