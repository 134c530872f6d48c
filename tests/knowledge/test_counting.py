import collections
from itertools import compress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx.knowledge import counting
from corefx.knowledge.counting import Block, Counter, merge_runs
from corefx.knowledge.margins import Margins, Vocabulary

pytestmark = pytest.mark.kernel
KEYS = st.builds(lambda a, b: a << 32 | b, st.integers(0, 4), st.integers(0, 4))


def flatten(run):
    return [item for block in run for item in zip(*(c.tolist() for c in block), strict=True)]


WORDS = st.sampled_from([0, 1, 63, 64, 4095, 4096, 8999])
MARKABLES = st.lists(st.tuples(WORDS, st.integers(0, 9)), max_size=30)


@given(st.lists(MARKABLES, max_size=5), st.integers(1, 900), st.integers(1, 30), st.integers(0, 99))
def test_counts_are_exact_whatever_the_memory(tmp_path_factory, batches, memory, block, seed):
    counter, counted = Counter(9000, memory, tmp_path_factory.mktemp("spills")), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "BLOCK_PAIRS", block)
        for markables in batches:
            words = [word for word, _ in markables]
            window = [min(size, place) for place, (_, size) in enumerate(markables)]
            pairs = [(i, j) for j, size in enumerate(window) for i in range(j - size, j)]
            passes = np.random.default_rng(seed).integers(0, 2, len(pairs), dtype=np.uint8)
            counter.add(np.int32(words), np.int32(window), passes)
            counted += [(words[i], words[j]) for i, j in compress(pairs, passes)]
        found = flatten(counter.finish())
    assert found == sorted(collections.Counter(a << 32 | b for a, b in counted).items())
    for totals, side in zip(counter.totals, np.int64(counted).reshape(-1, 2).T, strict=True):
        assert np.array_equal(totals, np.bincount(side, minlength=9000))


def test_counts_spill_when_the_memory_is_full(tmp_path):
    # A batch takes 28 bytes.
    counter = Counter(2, 60, tmp_path)
    for _ in range(10):
        counter.add(np.int32([1, 0]), np.int32([0, 1]), np.uint8([1]))
    assert flatten(counter.finish()) == [(1 << 32, 10)]
    assert len(list(tmp_path.iterdir())) == 5


@given(st.lists(st.dictionaries(KEYS, st.integers(1, 2**40)), min_size=1), st.integers(1, 6))
def test_merging_adds_runs_however_they_are_cut(tables, pieces):
    def run(counts):
        keys = np.array(sorted(counts), dtype=np.uint64)
        for piece in np.array_split(keys, pieces):
            yield Block(piece, np.array([counts[key] for key in piece.tolist()], dtype=np.int64))

    total = sum(map(collections.Counter, tables), collections.Counter())
    assert flatten(merge_runs([run(counts) for counts in tables])) == sorted(total.items())


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_on_information_hides_no_maximum(seed):
    random = np.random.default_rng(seed)
    size, min_count = random.integers(2, 60), 1 + seed % 3
    words = random.zipf(1.3, (2, random.integers(1, 20_000))) % size
    keys, counts = np.unique(words[0] << 32 | words[1], return_counts=True)
    block = Block(keys.view(np.uint64), counts)
    totals = np.array([np.bincount(side, minlength=size) for side in words])
    margins = Margins.start(Vocabulary.of([]), totals, min_count)
    list(margins.observed([block]))
    expected = np.zeros((size, size))
    expected[block.words()] = margins.information(*block.words(), counts) * (counts >= min_count)
    assert margins.diagonal.tolist() == expected.diagonal().clip(0).tolist()
    np.fill_diagonal(expected, 0)
    assert margins.maxima.tolist() == [expected.max(axis=1).tolist(), expected.max(axis=0).tolist()]


@given(st.lists(st.lists(st.text("aé字", max_size=3))), st.integers(0, 9))
def test_a_union_of_vocabularies_is_the_vocabulary_of_all_their_words(parts, waiting):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("corefx.knowledge.margins._MAX_WAITING", waiting)
        union = Vocabulary.union(map(Vocabulary.of, parts))
    whole = Vocabulary.of(word for part in parts for word in part)
    assert (union.hashes.tolist(), union.words) == (whole.hashes.tolist(), whole.words)
