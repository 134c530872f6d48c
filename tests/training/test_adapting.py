"""Training that continues from a model, on documents that are made in memory."""

import numpy as np
import pytest

import corefx
from corefx import Document, InputError, ModelError, SampleRankResolver, UsageError
from tests.examples import EXAMPLES
from tests.resolvers.test_feature_sources import EMPTY, TRAIN, Vowels, share_solved, source
from tests.test_stored_models import MODELS

TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))
JOBS = ["baker", "pilot", "nurse", "farmer", "lawyer", "painter", "teacher", "sailor"]


def predicate(name, job):
    """In this scheme, unlike in the English model's, "a baker" is not the person."""
    sentences = [[name, "is", "a", job, "."], ["She", "likes", "the", "town", "."]]
    return Document.from_sentences(sentences, clusters=[[(0, 1), (5, 6)], [(2, 4)], [(7, 9)]])


def test_a_few_documents_change_the_scheme_and_the_rest_is_kept():
    corpus = [predicate(name, job) for name in ("Ada", "Mary", "Susan") for job in JOBS]
    adapted, shipped = corefx.train(corpus, init="shipped"), corefx.load()
    text = "Grace is a singer. She left."
    assert shipped.resolve(text).get_clusters() == [["Grace", "a singer", "She"]]
    assert adapted.resolve(text).get_clusters() == [["Grace", "She"]]
    assert adapted.resolver.score(TINY) > 0.8 > corefx.train(corpus).resolver.score(TINY)
    assert adapted.resolve("Tom built a boat.").mentions[0].type == "person"
    assert adapted.meta["init"]["settings"] == shipped.meta["settings"]
    assert adapted.meta["corpus"]["documents"] == 24


def test_with_no_learning_rate_the_ranker_stays_and_the_start_is_untouched(tmp_path):
    shipped = corefx.load()
    shipped.save(tmp_path / "before")
    old = shipped.resolver._fitted.pairs.ranker
    new = corefx.train(TINY, init=shipped, learning_rate=1e-12).resolver._fitted.pairs.ranker
    assert np.array_equal(new.outcomes, old.outcomes)
    assert np.array_equal(new.encoder.embeddings[: len(old.encoder.keys)], old.encoder.embeddings)
    shipped.save(tmp_path / "after")
    assert (tmp_path / "before").read_bytes() == (tmp_path / "after").read_bytes()


@pytest.mark.parametrize("name", ["samplerank-default", "samplerank-paper", "unsel-default"])
def test_a_model_of_the_first_format_can_be_continued(name, tmp_path):
    corefx.train(TINY, init=MODELS / f"version-1/{name}.model", passes=1).save(tmp_path / "new")
    new = corefx.load(tmp_path / "new")
    assert new.meta["settings"]["preset"] == ("paper" if "paper" in name else "default")
    assert new.meta["init"]["version"] == "0.1.0" and new.resolver.score(TINY) > 0.2


def test_a_feature_source_may_be_added_and_is_needed_from_then_on(tmp_path):
    plain = SampleRankResolver(associations=EMPTY).fit(TRAIN[:20])
    options = {"learning_rate": 0.007, "ranker_passes": 8}
    informed = SampleRankResolver(init=plain, features=[Vowels()], **options).fit(TRAIN)
    assert share_solved(plain) < 0.7 and share_solved(informed) > 0.9
    informed.save(tmp_path / "informed")
    with pytest.raises(ModelError, match="init needs the feature source 'vowels' of width 2"):
        corefx.train(TRAIN, init=tmp_path / "informed")
    further = SampleRankResolver(init=informed).fit(TRAIN[:5])
    assert share_solved(further) > 0.9 and further._meta()["settings"]["features"] == "custom"
    blank = source(name="blank", vectors=lambda document: np.zeros((len(document.mentions), 2)))
    assert (
        share_solved(SampleRankResolver(init=informed, features=[blank, Vowels()]).fit(TRAIN[:5]))
        > 0.9
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "sucre"}, "sucre has no setting init"),
        ({"preset": "paper"}, "cannot become 'paper'"),
        ({"init": MODELS / "version-1/samplerank-paper.model", "preset": "default"}, "become"),
        ({"associations": EMPTY}, "its own word knowledge"),
        ({"syntax": TINY}, "tagger and parser are kept"),
        ({"init": 3}, "init must be"),
        ({"init": MODELS / "version-1/sucre-default.model"}, "fitted SampleRank resolver"),
    ],
)
def test_what_cannot_be_continued_is_refused(options, message):
    with pytest.raises(UsageError, match=message):
        corefx.train(TINY, **{"init": "shipped", **options})


def test_another_language_is_refused():
    text = "El presidente dijo que su gobierno no sabe nada de los problemas de la ciudad ."
    spanish = Document.from_sentences([text.split()] * 3, clusters=[[(0, 2), (4, 5)]])
    with pytest.raises(InputError, match="looks like 'es'"):
        corefx.train([spanish], init="shipped")


@pytest.mark.parametrize(
    ("clusters", "message"),
    [
        ([[(0, 0)]], r"\(0, 0\) is empty"),
        ([[(1, 3)]], "outside the 2 tokens"),
        ([[(0, 2**32 + 1)]], "outside"),
        ([[(0, 1), (0, 1)]], "twice"),
        ([(0, 1)], "lists of"),
        ([[(0.5, 1)]], "lists of"),
        (None, "lists of"),
    ],
)
def test_bad_clusters_are_refused(clusters, message):
    with pytest.raises(InputError, match=message):
        Document.from_sentences([["Ada", "left"]], clusters=clusters)


def test_clusters_come_in_any_order():
    clusters = [np.array([[3, 4], [0, 1]]), iter([(2, 3)])]
    mentions = Document.from_sentences([["a", "b"], ["c", "d"]], clusters=clusters).mentions
    assert (mentions.start.tolist(), mentions.entity.tolist()) == ([0, 2, 3], [0, 1, 0])
