"""Inputs of `pipe` with their own options, or with a context."""

from itertools import count, islice

import pytest

import corefx

TEXT = "Tom left. He ran."
ITEMS = [
    {"text": ["I lost my keys.", "Did you look in the van?"], "speakers": ["Ada", "Tom"]},
    {"text": "Ada: I lost my keys.\nTom: Did you look?\nAda: I did.\nTom: Good."},
    {"text": TEXT, "mentions": [(0, 3)]},
    {"text": TEXT, "mentions": []},
    {"text": "I left. I ran.", "speakers": [(0, 7, "Ada"), (8, 14, "Tom")], "mentions": None},
]


@pytest.fixture(scope="module")
def pipeline():
    return corefx.load()


def spans(result):
    return result.get_clusters(False, singletons=True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_input_has_its_own_options(pipeline, jobs):
    results = list(pipeline.pipe([TEXT, *ITEMS, TEXT], jobs=jobs))
    alone = [pipeline.resolve(**{k: v for k, v in i.items() if v is not None}) for i in ITEMS]
    assert list(map(spans, results[1:-1])) == list(map(spans, alone))
    assert results[1].get_clusters() == [["I", "my", "you"]]
    assert [spans(results[3]), spans(results[4])] == [[[(0, 3)]], []]
    assert results[0].get_clusters() == results[-1].get_clusters() == [["Tom", "He"]]


@pytest.mark.parametrize(
    "item", [{"body": TEXT}, {"text": TEXT, "speaker": "A"}, {"text": TEXT, "mentions": 3}]
)
def test_a_bad_dict_is_a_bad_document(pipeline, item):
    with pytest.raises(corefx.InputError, match=r"input 2: .*`mentions`"):
        list(pipeline.pipe([TEXT, item]))


def test_contexts_stay_with_their_inputs_past_a_skipped_one(pipeline):
    pairs = [(TEXT, "a"), (None, "b"), (ITEMS[2], "c")]
    with pytest.warns(corefx.CorefxWarning):
        found = list(pipeline.pipe(pairs, as_tuples=True, on_error="skip", batch_size=2, jobs=2))
    assert [(result.text, key) for result, key in found] == [(TEXT, "a"), ("", "b"), (TEXT, "c")]


def test_pairs_may_be_endless(pipeline):
    results = pipeline.pipe(((f"Room {n}.", n) for n in count()), as_tuples=True, batch_size=2)
    assert [(result.text, n) for result, n in islice(results, 5)][-1] == ("Room 4.", 4)


def test_a_string_of_two_letters_is_no_pair(pipeline):
    with pytest.raises(corefx.UsageError, match="pairs"):
        list(pipeline.pipe(["Hi"], as_tuples=True))
