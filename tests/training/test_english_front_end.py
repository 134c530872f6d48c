"""The shipped front end on plain sentences, and the generated treebank that teaches it those."""

import pytest

import corefx
from benchmarks.short_texts import are_mentions, failures, marked_tokens
from examples.english_model import treebank


def analyze(text):
    return corefx.load().resolve(text).document


def test_most_sentences_of_every_kind_are_right():
    shares = {kind: 1 - len(wrong) / total for kind, wrong, total in failures(analyze)}
    assert min(shares.values()) >= 0.75, shares
    assert shares["common names"] >= 0.97 <= shares["names of many origins"]


@pytest.mark.parametrize(
    "marked",
    [
        "Once [[Nils] and [Amara]] had eaten, [they] washed [the pots].",
        "[The judge] fined [[the driver] and [[his] passenger]].",
        "[Mark] repairs [clocks]. [Rose] sells [them].",
        "[They] all agreed.",
        "# [The new wing]\n\n> [It] opens soon.",
    ],
)
def test_plain_mentions_are_found(marked):
    assert are_mentions(*marked_tokens(marked, analyze))


def test_the_generated_treebank_has_whole_trees(data, tmp_path, monkeypatch):
    monkeypatch.setattr(treebank, "N_DOCUMENTS", 20)
    treebank.main(data / "ewt/train.conllu.gz", tmp_path / "plain.conllu")
    documents = list(corefx.read(tmp_path / "plain.conllu"))
    assert len(documents) == 20
    for document in documents:
        assert document.has_syntax
        assert (document.parent < 0).sum() == treebank.SENTENCES_PER_DOCUMENT
        words, labels = document.strings(document.form), document.strings(document.deprel)
        assert {w.lower() for w, label in zip(words, labels, strict=True) if label == "expl"} == {
            "it"
        }
        assert not [word for word in words if len(word) > 1 and set(word) & set("$@|/():")]
