import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx import Document, UsageError
from corefx.features import filters
from corefx.features.attributes import describe
from corefx.features.filters import PAPER_FILTERS, Filter, pass_filters, window_pairs, window_sizes
from corefx.features.templates import Comparison
from tests.reference.association import passes_filters

pytestmark = pytest.mark.kernel
RANGES = {"sentence": 25, "is_pronoun": 1, "is_reflexive": 1, "number": 2, "gender": 3}
MARKABLES = st.fixed_dictionaries({name: st.integers(0, top) for name, top in RANGES.items()})


def attributes(markables):
    mentions = describe(Document.from_sentences([["word"]]))
    mentions.rows = np.zeros((len(markables), mentions.rows.shape[1]), dtype=np.uint8)
    for name in RANGES:
        mentions._column(name)[:] = [each[name] for each in markables]
    return mentions


@given(st.lists(MARKABLES, max_size=25))
def test_the_pairs_that_pass_are_the_papers(markables):
    markables.sort(key=lambda markable: markable["sentence"])
    mentions, found = attributes(markables), []
    for first, second in window_pairs(window_sizes(mentions["sentence"])):
        passes = pass_filters(PAPER_FILTERS, mentions, first, second)
        found += zip(first[passes].tolist(), second[passes].tolist(), strict=True)
    pairs = [(i, j) for j in range(len(markables)) for i in range(j)]
    assert found == [(i, j) for i, j in pairs if passes_filters(markables[i], markables[j])]


def test_chunks_hold_whole_mentions_and_the_window_is_bounded(monkeypatch):
    monkeypatch.setattr(filters, "_CHUNK_PAIRS", 5)
    monkeypatch.setattr(filters, "MAX_CANDIDATES", 3)
    chunks = list(window_pairs(window_sizes(np.zeros(9, dtype=np.int64))))
    pairs = [pair for chunk in chunks for pair in zip(*chunk, strict=True)]
    assert pairs == [(i, j) for j in range(9) for i in range(max(j - 3, 0), j)]
    assert len(chunks) > 3 and sum(len(set(second)) for _, second in chunks) == 8


def test_a_mistyped_filter_is_refused():
    number = Comparison("number", "agreement", "number")
    with pytest.raises(UsageError, match="allows"):
        Filter(number, ("yes",))
    mistyped, pair = Filter(number, ("agree",), anaphor="is_pronon"), np.int32([])
    with pytest.raises(UsageError, match="is_pronon"):
        pass_filters([mistyped], attributes([]), pair, pair)
