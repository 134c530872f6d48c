"""What the walk adds to greedy merging of name variants, and what a list of entities costs.

python -m benchmarks.characters

Novels are measured as in `benchmarks.novels`. The other rows are B-cubed F1 over the mentions that
are people's names by corefx's reading, with given mentions and predicted syntax; the stories have
seeds that training did not use. The baselines join identical names, and the best pairs first.
"""

import json
import lzma
import random
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import islice
from statistics import mean
from unittest.mock import patch

import numpy as np

import corefx
from benchmarks.harness import cpu_timed, data_folder
from benchmarks.novels import Novel, measure, read_novels
from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.namesets import NameSets
from corefx._core.entities.table import EntityTable
from corefx.entities import characters
from corefx.entities.table import entity_words
from corefx.features.attributes import describe
from corefx.knowledge.table import as_table
from examples.english_model.characters import Example, corpus, stories

UNSEEN_SEED = 10_000
MAX_SET = 32
N_ARTICLES = 500
N_LISTED = 100_000


def table(search: object, min_mentions: int = characters.MIN_MENTIONS) -> EntityTable:
    clusterer = NameClusterer(characters.shipped_weights(), search, min_mentions)
    return EntityTable(entity_words(), clusterer)


def b_cubed(pairs: Iterable[tuple[np.ndarray, np.ndarray]]) -> float:
    precisions, recalls = [], []
    for gold, found in pairs:
        same_gold, same_found = (labels[:, None] == labels for labels in (gold, found))
        both = (same_gold & same_found).sum(axis=1)
        precisions += (both / same_found.sum(axis=1)).tolist()
        recalls += (both / same_gold.sum(axis=1)).tolist()
    precision, recall = mean(precisions), mean(recalls)
    return 200 * precision * recall / (precision + recall)


def on_examples(examples: list[Example], further: EntityTable, by_words: bool = False) -> float:
    pairs = []
    for document, gold in examples:
        mentions = describe(document, as_table(None).words, further)
        kept = (mentions["person_name"] != 0) & (gold >= 0)
        found = mentions["own_name"] ^ mentions["title"] if by_words else mentions["person_name"]
        pairs.append((gold[kept], found[kept]))
    return b_cubed(pairs)


def on_novels(novels: list[Novel], further: EntityTable) -> float:
    with patch("corefx.resolvers.samplerank.settings.entity_table", lambda: further):
        results = corefx.load().pipe(novel.text for novel in novels)
        clusters = (result.get_clusters(as_strings=False) for result in results)
        return mean(measure(*both)["names"] for both in zip(novels, clusters, strict=True))


def identical_names(novel: Novel) -> float:
    result, clusters = corefx.load().resolve(novel.text), defaultdict(list)
    mentions = describe(result.document, as_table(None).words, table(None))
    names = (mentions["own_name"] ^ mentions["title"]).tolist()
    for name, mention in zip(names, result.mentions, strict=True):
        if name:
            clusters[name].append((mention.start_char, mention.end_char))
    return measure(novel, list(clusters.values()))["names"]


def by_pairs(factor: NameSets, _: np.ndarray) -> np.ndarray:
    """Join the best pair first, by its own score, unless a tied pair is forbidden."""
    scores, labels = factor.pair_scores(), np.arange(factor.n_items, dtype=np.int32)
    ties = factor.census()[1]
    forbidden = np.array([pair for pair in ties if scores[pair] == -np.inf], int).reshape(-1, 2)
    for one, other in sorted((pair for pair in ties if scores[pair] > 0), key=lambda p: -scores[p]):
        joined = np.where(labels == labels[one], labels[other], labels)
        if np.bincount(joined).max() <= MAX_SET and np.not_equal(*joined[forbidden.T]).all():
            labels = joined
    return labels


def gain() -> None:
    tables, novels = [table(by_pairs, 0), table(None), table(characters.search)], read_novels()
    print(f"{'':12} identical  pairs  sets, greedy  sets, walk")
    figures = mean(map(identical_names, novels)), *(on_novels(novels, each) for each in tables)
    print(f"{'Novels':12}", *(f"{figure:9.1f}" for figure in figures))
    for name, examples in {
        "GUM dev": list(corpus(data_folder() / "gum/dev.conllu.gz")),
        "LitBank dev": list(corpus(data_folder() / "litbank/dev.conll.gz")),
        "Stories": list(stories(UNSEEN_SEED)),
    }.items():
        figures = (
            on_examples(examples, tables[1], True),
            *(on_examples(examples, t) for t in tables),
        )
        print(f"{name:12}", *(f"{figure:9.1f}" for figure in figures))


def articles_to_time() -> list[str]:
    with lzma.open(
        data_folder() / "wikipedia/articles-00.jsonl.xz", "rt", encoding="utf-8"
    ) as lines:
        return [json.loads(line)["text"] for line in islice(lines, N_ARTICLES)]


def list_cost() -> None:
    """Made-up full names of the articles' own capitalised words, so that many beginnings match."""
    pipeline, articles, rng = corefx.load(), articles_to_time(), random.Random(0)
    words = sorted({w for text in articles for w in text.split() if w.istitle() and w.isalpha()})
    names = (" ".join(rng.sample(words, 2)) for _ in range(2 * N_LISTED))
    entities = [{"name": next(names), "aliases": [next(names)]} for _ in range(N_LISTED)]
    known, compiling = cpu_timed(partial(corefx.EntityList, entities))
    list(pipeline.pipe(articles))
    seconds = {None: 0.0, known: 0.0}
    for start in range(0, len(articles), 50):
        # Whichever goes second finds the words in the cache.
        for listed in (None, known) if start % 100 else (known, None):
            results = pipeline.pipe(articles[start : start + 50], entities=listed)
            seconds[listed] += cpu_timed(partial(list, results))[1]
    share = seconds[known] / seconds[None]
    print(f"{N_LISTED:,} entities: compiled in {compiling:.1f} s; articles take {share:.2f}x")


if __name__ == "__main__":
    gain()
    list_cost()
