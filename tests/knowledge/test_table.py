import collections
import itertools
import os
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx import AssociationTable, CorefxError, ModelError, UsageError
from corefx.knowledge import counts as paging
from corefx.knowledge import storage
from corefx.knowledge.counting import Block
from tests.knowledge.tables import counts_of, make_table
from tests.reference import association as twin

pytestmark = pytest.mark.kernel
WORDS = ["obama", "president", "he", "city", "łódź"]
PAIRS = list(itertools.product(WORDS, WORDS))
COUNTS = st.dictionaries(st.sampled_from(PAIRS), st.integers(1, 50), min_size=1)
SAMPLE = {
    ("obama", "president"): 30,
    ("obama", "he"): 20,
    ("obama", "obama"): 90,
    ("obama", "city"): 1,
    ("łódź", "city"): 40,
    ("city", "city"): 60,
    ("president", "he"): 9,
}


@pytest.fixture
def table(tmp_path):
    return make_table(tmp_path / "t.assoc", SAMPLE)


@given(COUNTS, st.booleans(), st.integers(1, 3))
def test_counts_mi_and_scores_follow_the_paper(tmp_path_factory, counts, diagonal, min_count):
    table = make_table(tmp_path_factory.mktemp("t") / "t.assoc", counts, min_count)
    expected = twin.scores(counts, diagonal, min_count)
    assert (len(table), table.total) == (len(counts), sum(counts.values()))
    for pair in PAIRS:
        assert table.count(*pair) == counts.get(pair, 0)
        bits = twin.information(counts, *pair)[0] if pair in counts else 0
        assert table.mi(*pair) == pytest.approx(bits, abs=1e-12)
        assert table.score(*pair, diagonal=diagonal) == pytest.approx(expected.get(pair, 0))


def test_words_are_folded_and_unknown_ones_score_nothing(table):
    assert table.count("ŁÓDŹ", "City") == 40
    assert "Obama" in table and "novoselov" not in table and "" not in table
    assert table.count("novoselov", "he") == table.score("novoselov", "novoselov") == 0
    assert table.partners("novoselov") == AssociationTable.empty().partners("he") == []


def test_words_that_avoid_each_other_have_mi_but_no_score(table):
    assert table.mi("obama", "city") > table.mi("obama", "president")
    assert table.score("obama", "city") == 0


def test_partners_come_by_falling_mi_on_either_side(table):
    assert [partner.word for partner in table.partners("obama")] == ["obama", "president", "he"]
    (best,) = table.partners("he", role="anaphor", top=1)
    pair = "president", "he"
    assert best == ("president", 9, table.mi(*pair), table.score(*pair))
    with pytest.raises(UsageError, match="role"):
        table.partners("he", role="subject")


@given(COUNTS, COUNTS)
def test_a_merged_table_equals_the_table_of_the_summed_counts(tmp_path_factory, left, right):
    folder = tmp_path_factory.mktemp("t")
    parts = [make_table(folder / "left", left), make_table(folder / "right", right)]
    merged = AssociationTable.merge(parts, folder / "merged")
    whole = make_table(folder / "whole", collections.Counter(left) + collections.Counter(right))
    assert counts_of(merged) == counts_of(whole)
    assert [merged.score(*pair) for pair in PAIRS] == [whole.score(*pair) for pair in PAIRS]
    assert merged.source.articles == 2


def test_a_count_too_large_to_store_is_refused():
    block = Block(np.array([1], dtype=np.uint64), np.array([2**32]))
    with pytest.raises(CorefxError, match="more than a table can hold"):
        paging.Counts.from_run([block], 2)


def test_pruning_keeps_the_strongest_pairs_and_their_scores(table, tmp_path):
    table.pruned(pairs=5).save(tmp_path / "small")
    small = AssociationTable.open(tmp_path / "small")
    scores = twin.scores(SAMPLE, diagonal=False)
    assert set(counts_of(small)) == set(sorted(scores, key=scores.get)[-5:])
    for pair in counts_of(small):
        assert (small.mi(*pair), small.score(*pair)) == (table.mi(*pair), table.score(*pair))
    assert set(table.pruned(heads=2).heads) == {"obama", "city"}
    with pytest.raises(UsageError, match="pruned"):
        AssociationTable.merge([small, table], tmp_path / "merged")


def test_pruning_keeps_as_many_pairs_as_asked_when_scores_tie(tmp_path):
    table = make_table(tmp_path / "t", {(f"a{n}", f"b{n}"): 2 for n in range(6)})
    assert [len(table.pruned(pairs=count)) for count in (1, 4, 9)] == [1, 4, 6]


def test_files_merge_too(table, tmp_path):
    assert (
        AssociationTable.merge([tmp_path / "t.assoc", table], tmp_path / "m").total
        == 2 * table.total
    )
    for wrong in [[table, 5], [b"t.assoc"], [[table]]]:
        with pytest.raises(UsageError, match="expected the path"):
            AssociationTable.merge(wrong, tmp_path / "m")
    with pytest.raises(UsageError, match="expected the path"):
        AssociationTable.merge([table], None)
    for wrong in [], table, "t.assoc", None, 5, [None], {"t.assoc": table}:
        with pytest.raises(UsageError, match="a list of tables"):
            AssociationTable.merge(wrong, tmp_path / "m")


def test_a_word_is_found_however_its_accents_are_composed(tmp_path):
    table = make_table(tmp_path / "t", {("zo\xeb", "she"): 2})
    assert table.count("Zoe\u0308", "she") == 2
    with pytest.raises(UsageError, match="must be a string"):
        table.count(1984, "it")


@given(COUNTS, st.integers(1, 4), st.booleans())
def test_rows_may_span_pages_that_are_read_on_demand(tmp_path_factory, counts, size, has_pread):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paging, "PAGE_CELLS", size)
        patch.setattr(paging, "MAX_LOADED_PAGES", 0)
        patch.setattr(paging, "MAX_CACHED_PAGES", 2)
        if not has_pread:
            patch.delattr(os, "pread", raising=False)
        table = make_table(tmp_path_factory.mktemp("t") / "t", counts)
        rows, columns = (np.concatenate([table._row(pair[n]) for pair in PAIRS]) for n in (0, 1))
        assert table._counts.find(rows, columns).tolist() == [counts.get(p, 0) for p in PAIRS]
        assert counts_of(table) == counts_of(pickle.loads(pickle.dumps(table))) == counts


@pytest.mark.parametrize(("content", "cause"), [(b"", "overwritten"), (bytes(9000), "changed")])
def test_overwriting_an_open_table_gives_no_crash_and_no_wrong_count(
    table, tmp_path, monkeypatch, content, cause
):
    monkeypatch.setattr(paging, "MAX_LOADED_PAGES", 0)
    large = AssociationTable.open(tmp_path / "t.assoc")
    (tmp_path / "t.assoc").write_bytes(content)
    assert counts_of(table) == SAMPLE
    with pytest.raises(ModelError, match=cause):
        large.count("obama", "he")


def test_an_open_table_outlives_its_replacement(tmp_path, monkeypatch):
    monkeypatch.setattr(paging, "MAX_LOADED_PAGES", 0)
    table = make_table(tmp_path / "t", SAMPLE)
    assert AssociationTable.merge([table, table], tmp_path / "t").count("obama", "he") == 40
    assert table.count("obama", "he") == 20


def test_saving_and_pickling_lose_nothing(table, tmp_path):
    table.save(tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == (tmp_path / "t.assoc").read_bytes()
    assert counts_of(pickle.loads(pickle.dumps(table))) == SAMPLE
    AssociationTable.empty().save(tmp_path / "empty")
    assert len(AssociationTable.open(tmp_path / "empty")) == 0


def test_a_table_of_format_version_1_still_opens(request):
    table = AssociationTable.open(request.path.with_name("version-1.assoc"))
    assert counts_of(table) == SAMPLE
    assert table.score("obama", "he") == pytest.approx(twin.scores(SAMPLE)["obama", "he"])


def test_a_cut_or_changed_file_is_refused_or_reads_the_same(table, tmp_path):
    data, path = (tmp_path / "t.assoc").read_bytes(), tmp_path / "damaged"
    for size in range(0, len(data), 97):
        path.write_bytes(data[:size])
        with pytest.raises(ModelError, match="association table"):
            AssociationTable.open(path)
    for place in [*range(80), *range(80, len(data), 13)]:
        path.write_bytes(data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :])
        try:
            counts = counts_of(AssociationTable.open(path))
        except ModelError:
            continue
        assert counts == SAMPLE


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"row_starts": np.array([0, 0, 0, 0, 0, 0, 2**60])}, "declares"),
        ({"row_starts": np.array([0, 5, 2, 7, 7, 7, 7])}, "must rise"),
        ({"row_starts": np.array([-1, 0, 2, 7, 7, 7, 7])}, "must rise"),
        ({"row_starts": np.array([0, 7])}, "shape"),
        ({"checksums": np.zeros(1, dtype=np.uint32)}, "checksum"),
        ({"hashes": np.ones(6, dtype=np.uint64)}, "hashes"),
        ({"spelling": np.zeros(2, dtype=np.uint8)}, "words"),
        ({"total": 2**70}, "out of range"),
        ({"maxima": np.full((2, 6), np.nan)}, "finite"),
        ({"words": {}}, "hashes"),
    ],
)
def test_a_wrong_index_is_refused(table, tmp_path, change, message):
    with (tmp_path / "wrong").open("wb") as stream:
        storage.write_counts(stream, table._counts.run(), 6)
        storage.write_state(stream, {**table._to_state(), **change})
    with pytest.raises(ModelError, match=message):
        AssociationTable.open(tmp_path / "wrong").count("obama", "he")


def test_a_cell_with_an_unknown_word_is_refused(table, tmp_path):
    with (tmp_path / "wrong").open("wb") as stream:
        index = storage.write_counts(stream, [Block(np.uint64([1 << 32 | 99]), np.int64([1]))], 6)
        storage.write_state(stream, {**table._to_state(), **index})
    with pytest.raises(ModelError, match="unknown word"):
        AssociationTable.open(tmp_path / "wrong").pruned()


def test_a_later_version_or_another_file_gets_a_clear_error(table, tmp_path):
    data = (tmp_path / "t.assoc").read_bytes()
    (tmp_path / "later").write_bytes(data[:12] + b"\3" + data[13:])
    (tmp_path / "text").write_text("Not a table at all, but long enough.")
    for name, message in ("later", "upgrade"), ("text", "not an association"), ("none", "open"):
        with pytest.raises(ModelError, match=message):
            AssociationTable.open(tmp_path / name)
