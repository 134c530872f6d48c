"""Small tables with known counts."""

from itertools import chain

import numpy as np

from corefx._core.document.lexicon import string_hash
from corefx.knowledge.counting import Counter
from corefx.knowledge.margins import Margins, Vocabulary
from corefx.knowledge.source import Source
from corefx.knowledge.storage import write_table
from corefx.knowledge.table import AssociationTable
from corefx.knowledge.words import WordKnowledge


def make_table(path, counts, min_count=1, words=None):
    vocabulary = Vocabulary.of(chain.from_iterable(counts))
    hashes = np.array([[string_hash(word) for word in pair] for pair in counts], dtype=np.uint64)
    words_in_turn = vocabulary.rows(hashes.reshape(-1, 2)).repeat(list(counts.values()), axis=0)
    counter = Counter(len(vocabulary), 1 << 21, path.parent)
    size = len(words_in_turn)
    # Every second markable has the one before it as its only candidate.
    counter.add(words_in_turn.ravel(), np.tile(np.int32([0, 1]), size), np.ones(size, np.uint8))
    run = counter.finish()
    margins = Margins.start(vocabulary, counter.totals, min_count)
    write_table(
        path, margins, margins.observed(run), words or WordKnowledge.empty(), Source(articles=1)
    )
    return AssociationTable.open(path)


def counts_of(table):
    """Every count in a table, by its pair of words."""
    names = ["", *table.heads]
    return {
        (names[first], names[second]): count
        for block in table._counts.run()
        for first, second, count in zip(*block.words(), block.counts.tolist(), strict=True)
    }
