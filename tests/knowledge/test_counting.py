import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx._core.knowledge.counts import pair_keys
from corefx.knowledge import counting
from corefx.knowledge.counting import Block, Counter, merge_runs

pytestmark = pytest.mark.kernel
KEYS = st.builds(lambda a, b: a << 32 | b, st.integers(0, 4), st.integers(0, 4))


def flatten(run):
    return [item for block in run for item in zip(*(c.tolist() for c in block), strict=True)]


@given(st.lists(st.lists(KEYS, max_size=40), max_size=5), st.integers(1, 400))
def test_counts_are_exact_whatever_the_memory(tmp_path_factory, batches, memory):
    counter = Counter(5, memory, tmp_path_factory.mktemp("spills"))
    for batch in batches:
        counter.add(np.array(batch, dtype=np.uint64))
    keys = [key for batch in batches for key in batch]
    assert flatten(counter.finish()) == sorted(collections.Counter(keys).items())
    assert counter.totals.tolist() == [
        [sum(key >> 32 == word for key in keys) for word in range(5)],
        [sum(key & 0xFF == word for key in keys) for word in range(5)],
    ]


def test_a_full_buffer_spills_and_no_key_is_split_between_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(counting, "BLOCK_PAIRS", 7)
    keys = np.random.default_rng(0).integers(0, 30, 1000).astype(np.uint64)
    counter = Counter(30, 8 * 100, tmp_path)
    counter.add(keys)
    assert flatten(counter.finish()) == list(enumerate(np.bincount(keys.astype(int)).tolist()))
    assert len(list(tmp_path.iterdir())) == 10


@given(st.lists(st.dictionaries(KEYS, st.integers(1, 2**40)), min_size=1), st.integers(1, 6))
def test_merging_adds_runs_however_they_are_cut(tables, pieces):
    def run(counts):
        keys = np.array(sorted(counts), dtype=np.uint64)
        for piece in np.array_split(keys, pieces):
            yield Block(piece, np.array([counts[key] for key in piece.tolist()], dtype=np.int64))

    total = sum(map(collections.Counter, tables), collections.Counter())
    assert flatten(merge_runs([run(counts) for counts in tables])) == sorted(total.items())


@given(st.lists(st.tuples(st.integers(0, 2**31 - 1), st.integers(0, 5))), st.randoms())
def test_pair_keys_lists_the_pairs_that_pass(markables, random):
    words = [word for word, _ in markables]
    window = [min(size, place) for place, (_, size) in enumerate(markables)]
    pairs = [(i, j) for j, size in enumerate(window) for i in range(j - size, j)]
    passes = [random.random() < 0.5 for _ in pairs]
    found = pair_keys(np.int32(words), np.int32(window), np.uint8(passes))
    kept = [pair for pair, bit in zip(pairs, passes, strict=True) if bit]
    assert found.tolist() == [words[i] << 32 | words[j] for i, j in kept]
