"""What only one document says must not reach a model."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import corefx
from corefx._core.document.lexicon import string_hash
from corefx.pipeline.pipeline import ENGLISH_MODEL
from corefx.resolvers.registry import METHODS
from corefx.text.learning.frontend import train_front_end, without_syntax
from corefx.text.tokenizer import tokenize

TINY = Path(__file__).parents[2] / "examples" / "tiny.conllu"
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "speaker")
SECRETS = ("qz.vorlath@example.org", "Zyxwarth", "4093217765")


@pytest.fixture(scope="module")
def tiny():
    return list(corefx.read(TINY))


def planted(document, column, strings, tokens):
    lexicon, values = document.lexicon.copy(), getattr(document, column).copy()
    values[tokens] = lexicon.add_all(strings)
    return document.replace(lexicon=lexicon, **{column: values})


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("method", METHODS)
def test_rare_strings_stay_out_of_a_model(tiny, tmp_path, method):
    document = tiny[0]
    for number, column in enumerate(COLUMNS):
        strings = [f"Id={each}" if column == "feats" else each for each in SECRETS] * 2
        document = planted(document, column, strings, np.arange(6) + 3 * number)
    corefx.train([document.replace(name=SECRETS[1]), *tiny[1:]], method).save(tmp_path / "model")
    stored = b"".join(unzipped(tmp_path / "model").values()).lower()
    assert not [each for each in ("vorlath", "yxwarth", "3217765") if each.encode() in stored]


@pytest.mark.parametrize("settings", [{}, {"thorough": True}, {"method": "sucre"}])
def test_no_hash_or_weight_depends_on_a_rare_word(tiny, tmp_path, settings):
    def trained(name):
        document = tiny[0]
        for column in ("form", "lemma"):
            document = planted(document, column, [name] * 4, document.mentions.start[:4])
        corefx.train([document, *tiny[1:]], **settings).save(tmp_path / name)
        return unzipped(tmp_path / name)

    first, second = trained("Zyxquorwarth"), trained("Zyxquelwarth")
    assert [name for name in first if first[name] != second[name]] == []


def test_the_paper_preset_keeps_the_hashes_of_shared_words_alone(tiny):
    corpus = [planted(each, "form", ["zyx"], [0]) for each in tiny]
    corpus[0] = planted(corpus[0], "form", ["quor"], [1])
    words = corefx.SampleRankResolver(preset="paper").fit(corpus)._fitted.pairs.rarity.words
    assert string_hash("zyx") in words and string_hash("quor") not in words


def test_irregular_lemmas_survive_but_no_address_does(tiny):
    corpus = [planted(each, "form", ["went", "Kim"], [1, 2]) for each in tiny]
    corpus = [planted(each, "lemma", ["go", "Kim@example"], [1, 2]) for each in corpus]
    corpus = [planted(each, "upos", ["X", "X"], [1, 2]) for each in corpus]
    corpus = [planted(each, "xpos", ["FW", "FW"], [1, 2]) for each in corpus]
    front_end = train_front_end(corpus).front_end
    found = front_end.annotate(without_syntax(corpus[0]))
    assert found.strings(found.lemma[1:3]) == ["go", "Kim"]


def test_the_english_model_has_irregular_lemmas_and_no_address():
    state = json.loads(unzipped(ENGLISH_MODEL)["model.json"])["state"]
    assert "@" not in json.dumps(state)
    found = corefx.load()._front_end.annotate(tokenize("The children were told that he was gone."))
    assert found.strings(found.lemma[1:7]) == ["child", "be", "tell", "that", "he", "be"]
