import collections

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from corefx._core.document.lexicon import fold, string_hash
from corefx._core.mining.contexts import context_cells
from corefx._core.mining.numbering import Numbering, count_groups
from corefx._core.mining.tokens import folded_spelling, folded_words, keep_rows
from corefx.document.batch import borrowed_batch
from corefx.document.document import Document
from corefx.knowledge.words import DIMENSIONS
from corefx.mining.vectors import principal_components

pytestmark = pytest.mark.kernel
KEYS = st.lists(st.integers(0, 40) | st.integers(0, 2**64 - 1), max_size=80)


@given(st.lists(KEYS, max_size=4), KEYS)
def test_keys_are_numbered_as_a_dict_would(batches, asked):
    numbering, twin = Numbering(), {}
    for keys in batches:
        new = sorted(keys.index(key) for key in set(keys) - set(twin))
        numbers, places = numbering.add(np.array(keys, dtype=np.uint64))
        assert numbers.tolist() == [twin.setdefault(key, len(twin)) for key in keys]
        assert places.tolist() == new and len(numbering) == len(twin)
    found = numbering.find(np.array(asked, dtype=np.uint64))
    assert found.tolist() == [twin.get(key, 0) for key in asked]


@given(st.lists(st.lists(st.integers(0, 5))))
def test_a_number_counts_once_in_each_group(groups):
    numbers = np.int32([number for group in groups for number in group])
    counts = count_groups(numbers, np.int64(list(map(len, groups))), 6)
    assert counts.tolist() == [sum(number in group for group in groups) for number in range(6)]


@given(st.lists(st.lists(st.text("aZȺİ\u2019字", min_size=1, max_size=4), min_size=1), max_size=3))
def test_tokens_are_folded_and_padded(texts):
    places = [(text, token) for text, words in enumerate(texts) for token in range(len(words))]
    with borrowed_batch() as batch:
        for words in texts:
            batch.add(Document.from_sentences([words]))
        hashes, starts = folded_words(batch)
        spelling = folded_spelling(batch, *np.int64(places).reshape(-1, 2).T.copy())
    padded = [""] * 5 + [fold(word) for words in texts for word in [*words, *[""] * 5]]
    assert hashes.tolist() == list(map(string_hash, padded))
    folded = [padded[starts[text] + token] for text, token in places]
    assert spelling.tobytes().decode().split("\0")[1:] == folded == list(filter(None, padded))


@given(st.sets(st.integers(0, 9)))
def test_kept_rows_move_to_the_front(kept):
    rows, order = np.arange(30, dtype=np.uint8).reshape(10, 3), np.int64(sorted(kept))
    expected = rows[order]
    keep_rows(rows, order)
    assert rows[: len(kept)].tolist() == expected.tolist()


@given(st.lists(st.integers(0, 3), min_size=5))
def test_each_neighbour_with_a_column_gives_a_cell(words):
    sampled, columns, offsets = range(2, len(words) - 2), [0, 4, 0, 1], [-2, 1]
    cells = context_cells(
        np.int32(words), np.int64(sampled), np.uint32(columns), np.int64(offsets), 5
    )
    pairs = [(words[at], columns[words[at + step]]) for at in sampled for step in offsets]
    expected = collections.Counter(5 * word + column for word, column in pairs if column)
    assert collections.Counter(cells.tolist()) == expected


@pytest.mark.parametrize(("rows", "rank"), [(3, 0), (3, 3), (200, 10), (200, 100)])
def test_principal_components_are_those_of_the_exact_svd(rows, rank):
    random = np.random.default_rng(0)
    left = random.normal(size=(rows, rank)) * 0.93 ** np.arange(rank)
    matrix = left @ (random.random((rank, 300)) < 0.1)
    vectors, values, _ = np.linalg.svd(matrix, full_matrices=False)
    expected = (vectors * np.sqrt(values))[:, :DIMENSIONS]
    found = principal_components(sparse.csr_array(matrix.astype(np.float32)))
    assert found.shape == (rows, DIMENSIONS)
    assert np.allclose(found @ found.T, expected @ expected.T, atol=1e-3 * values[0])
