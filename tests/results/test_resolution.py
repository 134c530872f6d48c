import gc
import json
import pickle
import weakref

import pytest

from corefx.base.errors import UsageError
from corefx.document.document import EMPTY_NODE, NO_SPACE_AFTER, STARTS_PARAGRAPH, Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.results.resolution import Resolution
from corefx.results.table import MentionTable
from tests.marked import marked

KEYS = "[1 Ada/NNP] lost [2 [1.75 her] keys/NNS]. [1 She] found [2 them] in [3 a box/NN]."


def test_a_mention_knows_its_place_and_its_link():
    ada, keys, her, *_ = marked(KEYS).mentions
    assert (keys.text, keys.start_char, keys.end_char) == ("her keys", 9, 17)
    assert (keys.tokens, keys.start_token, keys.end_token) == (["her", "keys"], 2, 4)
    assert (keys.head, keys.type, keys.antecedent) == ("keys", None, None)
    assert (her.antecedent, her.confidence) == (ada, 0.75)


def test_clusters_have_fastcorefs_shape_and_leave_out_singletons():
    result = marked(KEYS)
    assert result.get_clusters() == [["Ada", "her", "She"], ["her keys", "them"]]
    assert result.get_clusters(as_strings=False)[1] == [(9, 17), (29, 33)]
    assert result.get_clusters(singletons=True)[2] == ["a box"]
    assert [list(map(str, cluster)) for cluster in result.clusters] == result.get_clusters()


def test_plain_data_survives_json():
    plain = marked(KEYS).to_dict()
    assert json.loads(json.dumps(plain)) == plain
    assert plain["clusters"][0][1] == {
        "text": "her",
        "start_char": 9,
        "end_char": 12,
        "start_token": 2,
        "end_token": 3,
        "head": "her",
        "type": None,
        "antecedent": [0, 3],
        "confidence": 0.75,
    }


def test_results_and_clusters_can_be_pickled():
    result = marked(KEYS)
    assert result.resolved_text
    copy, clusters = pickle.loads(pickle.dumps((result, result.clusters)))
    assert copy.to_dict() == result.to_dict()
    assert clusters == result.clusters
    assert clusters[0].name == "Ada"
    with pytest.raises(UsageError, match="no model"):
        copy.explain(copy.clusters[0][1])


def test_explain_refuses_another_results_mention():
    with pytest.raises(UsageError, match="own mentions"):
        marked(KEYS).explain(marked(KEYS).mentions[2])


def test_a_result_is_freed_without_the_cycle_collector():
    gc.disable()
    try:
        result = marked(KEYS)
        assert result.clusters and result.resolved_text
        document = weakref.ref(result.document)
        del result
        assert document() is None
    finally:
        gc.enable()


def test_tokens_get_a_text_in_which_zeros_take_no_room():
    document = Document.from_sentences([["Ana", "vino", "."], ["_", "Se", "fue"]])
    document.flags[[1, 3, 4]] = NO_SPACE_AFTER, EMPTY_NODE, STARTS_PARAGRAPH
    document = document.replace(mentions=Mentions.from_clusters([[(0, 1), (3, 4), (3, 5)]]))
    prediction = Prediction.from_labels(document.mentions.entity)
    result = Resolution(MentionTable(prediction.apply_to(document), prediction))
    assert result.text == "Ana vino.\n\nSe fue"
    assert [mention.text.strip() for mention in result.mentions] == ["Ana", "Se", ""]
    assert result.to_html().count("<span") == result.to_html().count("</span>") == 4
