import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.formats import read
from corefx.metrics import score
from corefx.pipeline.pipeline import load
from tests.formats.helpers import EXAMPLES, SAMPLES, ZEROS, parse

KEY, RESPONSE = EXAMPLES / "sample.conllu", EXAMPLES / "response.conllu"


def with_clusters(clusters):
    document = Document.from_sentences([list("abcdefgh")])
    return document.replace(mentions=Mentions.from_clusters(clusters))


def test_every_kind_of_input_gives_the_same_score():
    key, response = [[(0, 1), (1, 2), (2, 3)], [(3, 4)]], [[(0, 1), (1, 2)], [(2, 3), (3, 4)]]
    inputs = [
        (key, response),
        ({"d": key}, {"d": [np.array(cluster) for cluster in response]}),
        (with_clusters(key), iter([with_clusters(response)])),
        (np.array([7, 7, 7, 2]), ["x", "x", "y", "y"]),
        ([{0, 1, 2}, {3}], [5, 5, 6, 6]),
    ]
    for pair in inputs:
        scores = score(*pair, singletons="drop")
        assert scores.muc == (0.5, 0.5, 0.5)
        assert scores.conll == pytest.approx((0.5 + 50 / 85 + 8 / 15) / 3)


@pytest.mark.parametrize(
    ("key", "response", "options", "error"),
    [
        ([1, 2], [1], {}, InputError),
        ([1, [2]], [1, 2], {}, InputError),
        ([np.nan], [1], {}, InputError),
        ([[{}]], [[1]], {}, InputError),
        ({"a": []}, {"b": []}, {}, InputError),
        (KEY, [[1]], {}, UsageError),
        (None, None, {}, UsageError),
        ([1], [1], {"match": "head"}, UsageError),
        (KEY, KEY, {"singletons": True}, UsageError),
    ],
)
def test_misuse(key, response, options, error):
    with pytest.raises(error):
        score(key, response, **options)


def test_only_singletons_have_no_muc_score():
    scores = score([[1], [2]], [[1], [2]], preset="conll")
    assert (scores.muc.f1, scores.bcub.f1, scores.ceafe.f1, scores.blanc.f1) == (0, 1, 1, 1)


def test_a_repeated_span_counts_for_the_entity_that_starts_first():
    key = with_clusters([[(0, 1), (2, 3)], [(4, 5), (5, 6)]])
    repeated = with_clusters([[(2, 3), (4, 5), (5, 6)], [(0, 1), (2, 3), (2, 3)]])
    assert score(key, repeated).conll == score(repeated, repeated).conll == 1


def test_presets_and_matching():
    key = parse(SAMPLES["conllu"])
    shorter = SAMPLES["conllu"].replace(b"(e6-object-2(", b"(").replace(b"=e6)", b"=(e6-object-1)")
    assert score(key, parse(shorter)).conll < 1 == score(key, parse(shorter), match="partial").conll
    scores = score(key, parse(shorter), preset="corefud")
    assert str(scores.settings) == "preset corefud, match head, singletons drop, zeros dependency"
    assert scores.conll == 1
    assert score(key, key, preset="corefud", match="exact").settings.match == "exact"


def test_a_file_without_heads_borrows_the_other_files_parse():
    bare = parse(SAMPLES["jsonl"])
    assert score(KEY, bare, match="head").conll == score(bare, KEY, match="head").conll == 1


def test_a_moved_zero_matches_by_its_dependency():
    lines = ZEROS.split(b"\n")
    at = next(index for index, line in enumerate(lines) if line.startswith(b"0.1"))
    lines[at : at + 2] = lines[at + 1], b"1" + lines[at][1:]
    key, moved = parse(ZEROS), parse(b"\n".join(lines))
    assert score(key, moved, zeros="dependency").zero == (1, 1, 1)
    assert score(key, moved).zero == (0, 0, 0)
    assert score(key, moved, zeros="drop").mentions == (1, 1, 1)


def test_documents_pair_by_name_in_any_format_and_order():
    lines = SAMPLES["jsonl"].replace(b'"cafe"', b'"cafe_0"').splitlines(keepends=True)
    assert score(KEY, parse(b"".join(reversed(lines)))).conll == 1
    assert score(KEY, parse(re.sub(rb'"doc_key": "\w+", ', b"", SAMPLES["jsonl"]))).conll == 1


def test_predicted_clusters_are_scored_against_their_own_line():
    line = b'{"tokens": ["a", "b"], "clusters": [[[0, 0], [1, 1]]], "predicted_clusters": []}'
    assert score(parse(line), parse(line)).to_dict()["mentions"]["recall"] == 0
    assert score(parse(line), parse(line.replace(b"predicted", b"old"))).conll == 1


def test_differences_say_where():
    key = list(read(KEY))
    with pytest.raises(InputError, match="line 25: document 'call': the response lacks"):
        score(key, key[:1])
    with pytest.raises(InputError, match="document 'call': the key lacks"):
        score(key[:1], key)
    where = r"line 11: document 'cafe': word 4 is 'shut' .* 'opened' in the key \(.*, line 11\)"
    with pytest.raises(InputError, match=where):
        score(key, parse(SAMPLES["conllu"].replace(b"\topened", b"\tshut")))
    with pytest.raises(InputError, match="word 13 is missing in the response"):
        score(key, parse(re.sub(rb"cafe\t0\t5\t\..*\n", b"", SAMPLES["conll2012"])))


def test_only_the_conll_preset_scores_other_words_by_position():
    response = SAMPLES["conll2012"].replace(b"opened", b"shut")
    with pytest.raises(InputError, match=r"word 4 is 'shut'.*preset conll"):
        score(KEY, parse(response))
    with pytest.warns(CorefxWarning, match="word 4 is 'shut'.*scored by position"):
        assert score(KEY, parse(response), preset="conll").muc.f1 == 1


def test_breakdowns():
    scores, alone = score(KEY, RESPONSE), score(next(read(KEY)), next(read(RESPONSE)))
    assert list(scores.by_genre()) == ["conversation", "fiction"]
    assert scores.by_document()["cafe"].conll == scores.by_genre()["fiction"].conll == alone.conll
    assert scores.conll != alone.conll


def systems(right, documents=200):
    key = dict.fromkeys(range(documents), (0, 0, 1, 1))
    return score(key, {n: (0, 0, 1, 1) if n in right else (0, 1, 0, 1) for n in key})


def test_the_interval_is_the_binomial_one():
    margin = 1.96 * (0.25 / 200) ** 0.5
    scores = systems(range(100))
    assert scores.interval("muc") == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.006)
    assert scores.interval(seed=1, samples=50) == scores.interval(seed=1, samples=50)
    with pytest.raises(UsageError, match="two or more"):
        systems([], 1).interval()


def test_the_paired_test_is_the_sign_test():
    # The systems differ in five documents, all in favour of one: p = 2 / 2**5.
    better, worse = systems(range(105)), systems(range(100))
    difference = better.compare(worse, "muc")
    assert difference.p_value == pytest.approx(1 / 16, abs=0.01)
    assert 0 <= difference.low < difference.gain == pytest.approx(0.025)
    assert 0.025 < difference.high < 0.06
    assert worse.compare(worse) == (0, 0, 0, 1)
    with pytest.raises(UsageError, match="same key"):
        better.compare(systems([], 3))


def test_results_are_not_taken_for_labels():
    result = load().resolve("Tom left. He ran.")
    for side in (result, [result]):
        with pytest.raises(UsageError, match="give its `document`"):
            score(side, side)


@pytest.mark.parametrize("partition", [3, "abc", np.array(3), [[{}]]])
def test_what_is_no_partition_is_refused(partition):
    with pytest.raises(InputError):
        score({"a": partition}, {"a": partition})


def test_slips_that_would_give_a_wrong_score_are_caught():
    clusters = [[(0, 1), (2, 3)]]
    with pytest.raises(InputError, match="several documents"):
        score([clusters, clusters], [clusters, clusters])
    with pytest.raises(UsageError, match="Scores"):
        score(clusters, clusters).compare(0.5)
    in_pieces = [[((0, 1), (2, 3)), (4, 5)]]
    assert score(in_pieces, in_pieces).conll == 1


@pytest.mark.parametrize(
    ("partition", "message"),
    [
        ([["Ada", "she"], ["Eve", "she"]], "'she' is in the clusters 2 times"),
        ([["Ada", "she", "she"]], "'she' is in the clusters 2 times"),
        ([[["the", "cat"], ["it"], ["it"]]], "as a span"),
        ([[0, 0, 1], [0, 1, 1]], "labels of several documents"),
        ([np.array([0, 1]), np.array([0, 1])], "labels of several documents"),
        (np.array([[0, 0, 1], [0, 1, 1]]), "labels of several documents"),
        ([{"text": "a", "clusters": []}], "a list of dict"),
        ({"a": {"x": 0, "y": 0}}, "list of clusters or of labels"),
        ([[with_clusters([])]], "Document is no mention"),
        ([0, 0, None, None], "None"),
    ],
)
def test_what_would_pass_for_clusters_or_labels_is_refused(partition, message):
    with pytest.raises(InputError, match=message):
        score(partition, partition)


def test_labels_keep_their_singletons():
    assert score([0, 1, 2], [0, 1, 2]).accuracy == score([0], ["a"]).accuracy == 1
    scores = score({"a": [0, 0, 1, 2], "b": []}, {"a": [0, 0, 1, 1], "b": []})
    assert scores.accuracy == 5 / 6 and scores.settings.singletons == "keep"
    assert (
        score([0, 0, 1], [0, 0, 1], preset="corefud", match="exact").settings.singletons == "drop"
    )
    assert score([[0, 1], [2]], [[0, 1]]).conll == 1


@pytest.mark.parametrize("kind", [str, Path])
def test_lists_of_files_are_read(kind, tmp_path):
    key, response = [kind(tmp_path / "key"), kind(KEY)], [kind(tmp_path / "out"), kind(RESPONSE)]
    shutil.copy(KEY, key[0])
    shutil.copy(RESPONSE, response[0])
    assert score(key, key).conll == 1 and len(score(key, key)) == 4
    assert score(key, response).conll == pytest.approx(score(KEY, RESPONSE).conll)
    with pytest.raises(FileNotFoundError):
        score([kind("absent.conllu")], [kind("absent.conllu")])
    with KEY.open("rb") as stream:
        assert score(stream, KEY).conll == 1


@pytest.mark.parametrize(
    ("key", "message"),
    [([], "no documents"), ([[1], [2]], "singletons to keep"), (with_clusters([]), "no mention")],
)
def test_a_key_with_nothing_to_find_is_refused(key, message):
    with pytest.raises(InputError, match=message):
        score(key, key)


def test_heads_are_not_guessed():
    bare = with_clusters([[(0, 2), (3, 5)]])
    for match in ("head", "partial"):
        with pytest.raises(InputError, match="needs heads"):
            score(bare, bare, match=match)
    assert score(bare, bare, preset="corefud").conll == 1
