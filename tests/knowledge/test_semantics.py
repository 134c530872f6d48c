import pickle
from dataclasses import replace

import numpy as np
import pytest

from corefx import AssociationTable, ModelError
from corefx._core.knowledge.semantics import SemanticClass
from tests.knowledge.semantics import knowledge, pairs_of
from tests.knowledge.tables import make_table

COUNTS = {("oslo", "city"): 3}
WORDS = knowledge(
    {"city": (SemanticClass.SETTLEMENT, (0, 0, 3)), "aunt": (SemanticClass.HUMAN, (2, 0, 1))},
    ["oslo city"],
    ["bob robert"],
)


def assert_same(found, expected):
    np.testing.assert_equal(vars(found.semantics), vars(expected.semantics))


def test_a_table_of_format_version_2_still_opens(request):
    table = AssociationTable.open(request.path.with_name("version-2.assoc"))
    assert table.count("oslo", "city") == 3
    assert_same(table.words, WORDS)


def test_pruning_saving_and_pickling_keep_the_semantics(tmp_path):
    make_table(tmp_path / "t", COUNTS, words=WORDS).pruned().save(tmp_path / "small")
    assert_same(pickle.loads(pickle.dumps(AssociationTable.open(tmp_path / "small"))).words, WORDS)


def test_merging_keeps_the_semantics_of_every_table(request, tmp_path):
    older = AssociationTable.open(request.path.with_name("version-1.assoc"))
    assert older.words.semantics is None
    assert AssociationTable.merge([older, older], tmp_path / "t").words.semantics is None
    small = make_table(tmp_path / "a", COUNTS, words=WORDS)
    assert_same(AssociationTable.merge([older, small], tmp_path / "t").words, WORDS)
    rows = {"city": (SemanticClass.TEAM, (0, 0, 1)), "ship": (SemanticClass.VEHICLE, (0, 0, 2))}
    large = make_table(tmp_path / "b", COUNTS, words=knowledge(rows, nicknames=["liz eliza"]))
    large.source = replace(large.source, tokens=100)
    rows["aunt"] = SemanticClass.HUMAN, (2, 0, 1)
    expected = knowledge(rows, ["oslo city"], ["bob robert", "liz eliza"])
    assert_same(AssociationTable.merge([small, large], tmp_path / "t").words, expected)


@pytest.mark.parametrize(
    "change",
    [
        {"facts": WORDS.semantics.facts + 4},
        {"weights": WORDS.semantics.weights[:, :8]},
        {"nicknames": pairs_of("bob robert")[::-1]},
    ],
)
def test_damaged_semantics_are_refused(tmp_path, change):
    words = replace(WORDS, semantics=replace(WORDS.semantics, **change))
    with pytest.raises(ModelError, match=r"words\.semantics"):
        make_table(tmp_path / "t", COUNTS, words=words)
