"""What a model says of where it came from."""

import json
import pickle
import shutil
import zipfile

import pytest

import corefx
from corefx.base.archive import read_archive, write_archive
from tests.cli.conftest import cli  # noqa: F401
from tests.examples import EXAMPLES
from tests.resolvers.test_feature_sources import EMPTY, TRAIN, Vowels
from tests.test_stored_models import FILES, MODELS

TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))


def test_it_has_the_settings_corpus_version_language_and_score(cli, tmp_path):  # noqa: F811
    corpus = shutil.copy(EXAMPLES / "tiny.conllu", tmp_path / "secret.conllu")
    EMPTY.save(tmp_path / "secret.assoc")
    options = "--update", "mira", "--associations", tmp_path / "secret.assoc", "--thorough"
    for name in "first", "second":
        arguments = *options, "--corpus-name", "Ours\x1b", "--dev", corpus, "-o", tmp_path / name
        assert cli("train", corpus, *arguments).status == 0
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()
    assert b"secret" not in zipfile.ZipFile(tmp_path / "first").read("model.json")
    model = corefx.load(tmp_path / "first")
    meta = model.meta
    sizes = {"documents": 6, "tokens": sum(map(len, TINY)), "hash": meta["dev"]["hash"]}
    sizes["mentions"] = sum(len(each.mentions) for each in TINY)
    assert meta["corpus"] == sizes | {"names": ["Ours\x1b"]}
    assert meta["dev"] == sizes | {"conll": model.resolver.score(TINY)}
    assert (meta["version"], meta["language"]) == (corefx.__version__, "en")
    assert meta["settings"].items() >= {"update": "mira", "associations": "custom"}.items()
    assert meta["front_end"]["thorough"] and pickle.loads(pickle.dumps(model)).meta == meta
    assert json.loads(cli("info", tmp_path / "first", "--json").out) == meta
    shown = cli("info", tmp_path / "first").out
    assert "  update: mira\n" in shown and "- Ours" in shown and "\x1b" not in shown
    meta["corpus"].clear()
    assert model.meta["corpus"]


def test_the_hash_follows_the_labels_and_not_the_names():
    def hash_of(documents):
        return corefx.train(documents, "head-match").meta["corpus"]["hash"]

    renamed = [each.replace(name=each.name.upper()) for each in TINY]
    relabelled = [TINY[0].without_labels(), *TINY[1:]]
    assert hash_of(TINY) == hash_of(renamed) != hash_of(relabelled)


@pytest.mark.parametrize("name", [name for name in FILES if "version-2" not in name])
def test_an_old_model_says_what_is_known(name):
    meta = corefx.load(MODELS / name).meta
    assert (meta["corpus"], meta["version"]) == (None, "0.1.0")
    assert (meta["settings"].get("preset") == "paper") == ("paper" in name)


def test_info_needs_no_feature_source_and_refuses_other_files(cli, tmp_path):  # noqa: F811
    corefx.SampleRankResolver(features=[Vowels()]).fit(TRAIN[:3]).save(tmp_path / "model")
    assert "features: custom" in cli("info", tmp_path / "model").out
    assert "language: en" in cli("info").out
    state = read_archive(tmp_path / "model")._state
    for meta in 3, {"corpus": 3}, {"dev": {"conll": state["resolver"]["weights"]}}:
        write_archive(tmp_path / "damaged", state | {"meta": meta})
        assert "damaged: " in cli("info", tmp_path / "damaged").err.partition("the model")[2]
    assert cli("info", EXAMPLES / "story.txt").status == 1
