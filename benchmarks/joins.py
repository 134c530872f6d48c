"""What association scores add to the supervised model: python -m benchmarks.joins [TABLE]

They are tried as one more comparison of the ranker, and as the adaptive proposer's first
affinities. GUM dev, given mentions, CoNLL F1, the mean of three seeds.
"""

import sys
from dataclasses import replace

import numpy as np

from benchmarks.resolver import best_links, conll, fitted, gum
from corefx._core.engine.search.proposers import AdaptiveSplitMerge
from corefx.base.arrays import Doubles, Ints
from corefx.engine import PairGraph, run, start_walk
from corefx.features.attributes import Attributes, describe
from corefx.features.declared.ranker import COMPARISONS
from corefx.features.templates import Comparison
from corefx.knowledge.table import AssociationTable, as_table
from corefx.ranking.ranker import Example, Ranker, train_ranker
from tests.reference.features import link_scores

SEEDS = range(3)
SCORE_EDGES = (1e-9, 0.003, 0.01, 0.03, 0.1, 0.2, 0.4, 0.7)
# Only its number of outcomes matters: its codes are supplied here.
ASSOCIATION = Comparison("association", "similarity", "core_vector")
# A score of 0 starts at these log-odds, and one of 1 at their opposite.
NO_AFFINITY = -4


def scores(table: AssociationTable, mentions: Attributes, first: Ints, second: Ints) -> Doubles:
    document = mentions.document
    rows = table._rows(document.lexicon.hashes(folded=True)[document.form[mentions["core"]]])
    return table._scores(rows[first], rows[second], diagonal=False)


def with_scores(table: AssociationTable, example: Example) -> Example:
    found = scores(table, example.mentions, example.candidates.first, example.candidates.second)
    codes = np.searchsorted(SCORE_EDGES, found, side="right").astype(np.uint8)
    return example._replace(codes=np.column_stack([example.codes, codes]))


def greedy(model: Ranker, example: Example) -> Ints:
    mentions, pairs, codes, _ = example
    graph = PairGraph(len(mentions), pairs.starts, pairs.first)
    log_odds = link_scores(model, mentions, pairs.first, pairs.second, codes).astype(np.float32)
    return best_links(graph, log_odds)


def as_a_feature(table: AssociationTable) -> None:
    plain = [
        [Example.build(describe(d, table.words), d.mentions.entity) for d in gum(split)]
        for split in ("train", "dev")
    ]
    joined = [[with_scores(table, example) for example in split] for split in plain]
    variants = {"without": (plain, COMPARISONS), "with": (joined, (*COMPARISONS, ASSOCIATION))}
    for name, ((train, dev), comparisons) in variants.items():
        models = (train_ranker(train, np.random.default_rng(n), comparisons) for n in SEEDS)
        mean = np.mean([conll([greedy(model, example) for example in dev]) for model in models])
        print(f"greedy ranker, no entity types, {name} association scores: {mean:.2f}")


def first_affinities(table: AssociationTable, mentions: Attributes) -> Doubles:
    first, second = np.triu_indices(len(mentions), 1)
    matrix = np.zeros((len(mentions), len(mentions)))
    matrix[first, second] = NO_AFFINITY * (1 - 2 * scores(table, mentions, first, second))
    return matrix + matrix.T


def as_first_affinities(table: AssociationTable) -> None:
    (resolver,) = fitted(range(1), preset="paper", associations=table)

    def decode(document, start: str, seed: int) -> Ints:
        search, mentions = resolver._search, describe(document)
        if start == "association scores":
            matrix = first_affinities(table, mentions)
            proposer = AdaptiveSplitMerge(len(mentions), search.adaptation_rate, matrix)
            search = replace(search, proposer=proposer)
        elif start != "zero":
            search = replace(search, proposer="guided")
        walk = start_walk(resolver._landscape(document), search, seed)
        run(walk, search.budget(len(mentions)))
        return walk.best_labels()

    for start in ("zero", "association scores", "the model's pair scores (guided)"):
        mean = np.mean([conll([decode(d, start, seed) for d in gum("dev")]) for seed in SEEDS])
        print(f"paper preset, decoding with affinities from {start}: {mean:.2f}")


if __name__ == "__main__":
    associations = as_table(sys.argv[1] if sys.argv[1:] else None)
    as_a_feature(associations)
    as_first_affinities(associations)
