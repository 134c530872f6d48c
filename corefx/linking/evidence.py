"""What documents say of whether two records, or two groups of records, are one entity."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from corefx._core.linking.sparse_rows import SparseRows
from corefx.base.arrays import Floats, Ints, as_ints
from corefx.linking.groups import Pairs, block, commonest, firsts, joined, tally
from corefx.linking.records import Records
from corefx.linking.summaries import Collection

# A word counts as if the collection also had this many documents without it. Otherwise a book's
# heroine, who is in every chapter, would count for nothing.
_UNSEEN_DOCUMENTS = 200
_NAME_WEIGHT = 2.0
# Log-odds for each unit of cosine, and against two documents that have no word in common.
_SLOPE = 50.0
_UNRELATED = 2.5
# Documents with fewer words than this say proportionally less.
_FULL_CONTEXT = 12
_N_TOPICS = 2
_N_SAMPLES = 3
_MAX_NEAREST = 8
_MAX_ON_TOPIC = 4


class Contexts:
    """Each document as a tf-idf vector of its nouns and the words of its names."""

    def __init__(self, collection: Collection) -> None:
        documents, words = collection.words["document"], collection.words["word"]
        self._words, place, self._counts = np.unique(words, return_inverse=True, return_counts=True)
        rarity = np.log((collection.n_documents + _UNSEEN_DOCUMENTS) / self._counts)
        rarity *= np.where(self._words & 1, _NAME_WEIGHT, 1)
        weights = np.sqrt(collection.words["count"], dtype=np.float32)
        weights *= rarity.astype(np.float32)[place]
        self._vectors = SparseRows(collection.n_documents, documents, words, weights)
        self._sizes = as_ints(np.bincount(documents, minlength=collection.n_documents))
        # The weightiest names that some other document has too.
        self.topics = np.zeros((_N_TOPICS, collection.n_documents), dtype=np.int32)
        weights[(self._counts[place] == 1) | (words & 1 == 0)] = 0
        starts = firsts(documents)
        for topics in self.topics if len(words) else ():
            heaviest = np.zeros(collection.n_documents, dtype=np.float32)
            heaviest[documents[starts]] = np.maximum.reduceat(weights, starts)
            rows = np.flatnonzero((weights == heaviest[documents]) & (weights > 0))
            rows = rows[firsts(documents[rows])]
            topics[documents[rows]] = words[rows]
            weights[rows] = 0

    def documents_with(self, words: Ints) -> Ints:
        """How many documents have each word among their commonest."""
        places = np.searchsorted(self._words, words)
        is_found = np.append(self._words, -1)[places] == words
        return as_ints(np.append(self._counts, 0)[places] * is_found)

    def blocks(self, items: NDArray[Any], keys: Ints, documents: Ints) -> Pairs:
        """Each item's nearest earlier ones with its key, and some more on its document's topics."""
        on_topic = joined(np.tile(keys, _N_TOPICS), self.topics[:, documents].ravel())
        return Pairs.union(
            block(items, keys, _MAX_NEAREST, nearest=True),
            block(np.tile(items, _N_TOPICS), on_topic, _MAX_ON_TOPIC, nearest=True),
        )

    def log_odds(self, pairs: Pairs, documents: Ints, own_words: Ints) -> Floats:
        """By the cosine of two items' documents. The two words of each item's name do not count."""
        items = np.flatnonzero(np.bincount(np.concatenate(pairs), minlength=len(documents)))
        norms = np.ones(len(documents), dtype=np.float32)
        own = documents[items]
        norms[items] = np.sqrt(self._vectors.dots(own, self._vectors, own, own_words[items])) + 1e-6
        first, second = documents[pairs.earlier], documents[pairs.later]
        odds = self._vectors.dots(first, self._vectors, second, own_words[pairs.later])
        odds *= _SLOPE / (norms[pairs.earlier] * norms[pairs.later])
        sizes = self._sizes[documents] - 1 - (own_words[:, 0] != own_words[:, 1])
        against = (_UNRELATED * np.clip(sizes / _FULL_CONTEXT, 0, 1)).astype(np.float32)
        odds -= np.minimum(against[pairs.earlier], against[pairs.later])
        return odds


class Groups:
    """Some records in groups, which are numbered from 0."""

    def __init__(self, records: Records, chosen: Ints, labels: Ints) -> None:
        self.records, self.chosen, self.labels = records, chosen, labels
        self._group_of = np.full(len(records.main), -1, dtype=np.int32)
        self._group_of[chosen] = labels
        self.sizes = np.bincount(labels)
        self.documents = records.column("document", chosen)
        mentions = records.column("n_mentions", chosen)
        order = np.argsort(joined(labels, mentions.max(initial=0) - mentions), kind="stable")
        starts = np.cumsum(self.sizes) - self.sizes
        # The members with the most mentions, as places in `chosen`. A small group repeats its last.
        self.samples = [order[starts + np.minimum(n, self.sizes - 1)] for n in range(_N_SAMPLES)]

    def __len__(self) -> int:
        return len(self.sizes)

    def log_odds(self, pairs: Pairs, contexts: Contexts, own_words: Ints) -> Floats:
        """The mean, over the later group's sample documents, of the best fit with the earlier's."""
        documents = self.documents[np.concatenate(self.samples)]
        rows, samples = [], []
        for later in range(_N_SAMPLES):
            for earlier in range(_N_SAMPLES):
                has = (self.sizes[pairs.later] > later) & (self.sizes[pairs.earlier] > earlier)
                rows.append((later, np.flatnonzero(has)))
                offsets = earlier * len(self), later * len(self)
                samples.append([end[has] + by for end, by in zip(pairs, offsets, strict=True)])
        compared = Pairs(*np.concatenate(samples, axis=1))
        odds = contexts.log_odds(compared, documents, np.tile(own_words, (_N_SAMPLES, 1)))
        best = np.full((_N_SAMPLES, len(pairs.later)), -np.inf, dtype=np.float32)
        for later, places in rows:
            best[later, places] = np.maximum(best[later, places], odds[: len(places)])
            odds = odds[len(places) :]
        mean: Floats = best.mean(axis=0, where=np.isfinite(best))
        return mean

    def aliases(self, key_of_name: Ints) -> Ints:
        """Rows of a group, another key than their main one that members have, and how many do."""
        records, group_of = self.records, self._group_of
        owners, names = records.named[group_of[records.named[:, 0]] >= 0, :2].T
        is_other = key_of_name[names] != key_of_name[records.main[owners]]
        distinct = np.unique(joined(owners, key_of_name[names])[is_other])
        return tally(group_of[distinct >> 32], distinct & 0xFFFFFFFF)

    def alias_pairs(self, key_of_name: Ints) -> Pairs:
        """Groups in which several records have another name, each with the largest of that name."""
        aliases = self.aliases(key_of_name)
        aliases = aliases[aliases[:, 2] > 1]
        keys = key_of_name[self.records.main[self.chosen]]
        largest = commonest(keys, self.labels + 1, int(key_of_name.max()) + 1) - 1
        ends = np.sort([aliases[:, 0], largest[aliases[:, 1]]], axis=0)
        return Pairs(*ends).where((ends[0] >= 0) & (ends[0] < ends[1]))

    def together(self, pairs: Pairs, key_of_name: Ints) -> Floats:
        """How many records of one group have a main name of the other too."""
        aliases = SparseRows(len(self), *self.aliases(key_of_name).T)
        names = self._indicators(key_of_name[self.records.main[self.chosen]])
        counts = aliases.dots(pairs.earlier, names, pairs.later)
        counts += aliases.dots(pairs.later, names, pairs.earlier)
        return counts

    def apart(self, pairs: Pairs) -> Floats:
        """How many documents have a record of each."""
        documents = self._indicators(self.documents)
        return documents.dots(pairs.earlier, documents, pairs.later)

    def side_by_side(self, pairs: Pairs) -> Ints:
        """How often a sentence names one group and then the other, as it seldom does one entity."""
        uses = self.records.collection.uses
        uses = uses[uses["beside"] >= 0]
        ends = np.sort(self._group_of[[uses["record"], uses["beside"]]], axis=0)
        found = np.sort(joined(*ends[:, ends[0] >= 0]))
        asked = joined(*np.sort(pairs, axis=0))
        return as_ints(np.searchsorted(found, asked, "right") - np.searchsorted(found, asked))

    def _indicators(self, values: Ints) -> SparseRows:
        rows = SparseRows(len(self), self.labels, values, np.ones(len(values)))
        rows.values[:] = 1
        return rows
