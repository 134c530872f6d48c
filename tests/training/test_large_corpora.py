"""Corpora with repeats, and those whose arrays do not stay in memory."""

import numpy as np
import pytest

import corefx
from corefx import AssociationTable, Document, SampleRankResolver
from corefx.base import spool
from corefx.document.repeats import assign_folds, named_by_text, repetition, without_copies
from tests.examples import EXAMPLES

TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))


def stored(model, folder):
    model.save(folder / "model")
    return (folder / "model").read_bytes()


def fitted(documents):
    return SampleRankResolver(associations=AssociationTable.empty()).fit(documents)


@pytest.mark.parametrize("train", [fitted, corefx.train])
def test_copies_give_the_model_of_the_originals_and_a_warning(train, tmp_path):
    copies = [each.replace(name=f"{each.name} {n}") for n in range(4) for each in TINY]
    with pytest.warns(corefx.CorefxWarning, match="18 of 24 documents are exact copies"):
        repeated = train(copies)
    assert stored(repeated, tmp_path) == stored(train(TINY), tmp_path)


def test_other_labels_or_a_very_short_text_make_no_copy():
    short = Document.from_sentences([["She", "left"]])
    assert len(without_copies([TINY[0], TINY[0].without_labels(), short, short])) == 4


def text(*topics, name=""):
    sentences = [f"This sentence is about {topic} .".split() for topic in topics]
    return Document.from_sentences([*sentences, ["Thanks", "."]], name=name)


def test_versions_of_a_text_share_a_fold_whatever_their_names():
    corpus = [
        text(*"abcd", name="first"),
        text(*"efgh"),
        text(*"abcx", name="edited"),
        text(*"aijk", name="quotes one sentence"),
        text(*"FG", name="excerpt"),
        text(*"lmno", name="edited"),
    ]
    assert assign_folds([each.name for each in named_by_text(corpus)], 3) == [0, 1, 0, 2, 1, 0]


def test_repetition_counts_sentences_under_other_names():
    assert repetition([text(*"abcd"), text(*"abcx"), text(*"abcd")]) == 2
    assert repetition([text(*"abcd", name="same")] * 3) == repetition(TINY) == 1
    assert repetition([text()] * 3) == 1


def test_a_temporary_file_gives_back_its_arrays_and_the_same_model(monkeypatch, tmp_path):
    in_memory = stored(fitted(TINY), tmp_path)
    monkeypatch.setattr(spool, "MAX_BYTES_IN_MEMORY", 100)
    items = [(np.arange(6 * n).reshape(n, 6).T, np.arange(n) > 1) for n in (1, 0, 5, 0, 2)]
    spooled = spool.spool(iter(items), 5)
    assert not isinstance(spooled, list) and len(spooled) == 5
    for index in 4, 0, 3, 2, 1:
        for found, given in zip(spooled[index], items[index], strict=True):
            np.testing.assert_array_equal(found, given, strict=True)
    assert stored(fitted(TINY), tmp_path) == in_memory
