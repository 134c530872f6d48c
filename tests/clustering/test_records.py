import math

import numpy as np
import pytest

import corefx
from benchmarks.planted import pairwise_f1

LEFT, RIGHT = ["a", "b", "a", "c", "d"], ["b", "c", "c", "d", "e"]
CHANCES = [1.0, 0.9, 0.8, 0.0, 0.7]
CLUSTERS = {"a": 0, "b": 0, "c": 0, "d": 1, "e": 1}


def clusters(**options):
    return corefx.cluster_pairs(LEFT, RIGHT, **{"probability": CHANCES} | options)


@pytest.mark.parametrize(
    "maker", ["numpy.array", "pandas.Series", "polars.Series", "pyarrow.array"]
)
@pytest.mark.parametrize("rename", [str, ord])
def test_columns_of_any_library_give_plain_ids(maker, rename):
    library, name = maker.split(".")
    column = getattr(pytest.importorskip(library), name)
    left, right = (column([rename(each) for each in side]) for side in (LEFT, RIGHT))
    found = corefx.cluster_pairs(left, right, probability=column(CHANCES))
    assert found == {rename(key): value for key, value in CLUSTERS.items()}
    assert {type(key) for key in found} == {type(rename("a"))}
    with pytest.raises(corefx.InputError, match="missing"):
        corefx.cluster_pairs(column([rename("a"), None]), left[:2], score=[2, 2])


@pytest.mark.parametrize("maker", ["pandas.DataFrame", "polars.DataFrame", "pyarrow.table"])
def test_constraints_may_be_a_frame(maker):
    library, name = maker.split(".")
    frame = getattr(pytest.importorskip(library), name)({"x": ["d"], "y": ["e"]})
    assert clusters(cannot_link=frame) == CLUSTERS | {"e": 2}


def test_ids_of_mixed_types_stay_apart():
    found = corefx.cluster_pairs([1, ("x", 1)], ["1", 2.5], score=iter([-2, 3]))
    assert found == {1: 0, "1": 1, ("x", 1): 2, 2.5: 2}
    assert corefx.cluster_pairs([], [], probability=[], ids=["a", "b"]) == {"a": 0, "b": 1}


def test_a_threshold_moves_the_point_of_indifference():
    assert clusters(threshold=0.75) == CLUSTERS | {"e": 2}
    assert clusters(probability=None, score=CHANCES, threshold=0.75) == CLUSTERS | {"e": 2}
    assert len(set(clusters(threshold=1 - 1e-12).values())) == 4


def test_certainty_can_be_outvoted():
    found = corefx.cluster_pairs(
        ["a", "a", "b", "b"], ["b", "c", "c", "d"], probability=[1, 1, 0, 0.9]
    )
    assert found["a"] == found["c"] != found["b"] == found["d"]


def test_constraints_by_id():
    assert list(clusters(must_link=[("e", "z")], ids=[*"zabcde"]).values()) == [0, 1, 1, 1, 0, 0]
    assert clusters(max_size=2) == {"a": 0, "b": 0, "c": 1, "d": 2, "e": 2}
    free = {"a": None, "b": None, "c": "crm", "d": "crm", "e": "crm"}
    assert (
        clusters(sources=free) == clusters(sources=free.values(), ids=free) == CLUSTERS | {"e": 2}
    )
    assert clusters(init={"d": 7, "gone": 1}) == {"a": 8, "b": 8, "c": 8, "d": 7, "e": 7}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"probability": None}, "either probability or score"),
        ({"score": CHANCES}, "either probability or score"),
        ({"probability": [0.5] * 4}, "differ in length"),
        ({"probability": [0.5] * 4 + [95]}, r"probability\[4\] is 95"),
        ({"probability": [0.5] * 4 + [math.nan]}, "is nan"),
        ({"probability": [0.5] * 4 + [None]}, "real numbers"),
        ({"probability": None, "score": CHANCES}, "give them as probabilities"),
        ({"probability": None, "score": [2] * 4 + [math.nan]}, "items 'd' and 'e' is NaN"),
        ({"threshold": 1}, "between 0 and 1"),
        ({"ids": [*"abcd"]}, "names 'e', which is not among the ids"),
        ({"ids": [*"abcdeb"]}, "'b' is listed twice"),
        ({"ids": [[1]]}, "hashable"),
        ({"must_link": ["ab"]}, "pairs of ids"),
        ({"cannot_link": [("a", "x")]}, "cannot_link names 'x'"),
        ({"must_link": [("a", "e")], "cannot_link": [("e", "a")]}, "joins items 'a' and 'e'"),
        ({"sources": [1] * 5}, "beside ids"),
        ({"sources": {1: "crm"}}, "none of the ids"),
        ({"init": [0]}, "init must be a dict"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(corefx.CorefxError, match=message):
        clusters(**options)


def test_splinks_likely_pairs_give_its_people(data):
    people = np.load(data / "clustering/graph-people.npz")
    entity, likely = people["entity"], people["score"] > 0
    chances = 1 / (1 + np.exp(-people["score"][likely].astype(float)))
    found = corefx.cluster_pairs(
        people["i"][likely], people["j"][likely], probability=chances, ids=range(len(entity))
    )
    assert pairwise_f1(np.array(list(found.values())), entity) > 0.875
