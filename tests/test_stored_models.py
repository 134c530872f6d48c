"""Models that a release wrote open in every later one, whole. See tests/models/README.md."""

import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import corefx
from corefx.base.archive import VERSION, Section, read_archive
from corefx.features.attributes import describe
from corefx.pipeline.upgrade import upgrade
from corefx.resolvers.registry import METHODS
from tests.examples import EXAMPLES
from tests.models import make

MODELS = Path(__file__).with_name("models")
SCORES = {
    f"{path.parent.name}/{name}.model": scores
    for path in sorted(MODELS.glob("version-*/scores.json"))
    for name, scores in json.loads(path.read_text("utf-8")).items()
}
FILES = [*SCORES, "v1-pipeline.model"]
TINY = list(corefx.read(EXAMPLES / "tiny.conllu"))
TEXT = "Tom built a boat. He painted it, and Ada thanked him. She liked the boat."
dev_documents = cache(make.dev_documents)


def answers(pipeline):
    results = [*pipeline.pipe(TINY, mentions="given"), pipeline.resolve(TEXT)]
    return [[mention.to_dict() for mention in result.mentions] for result in results]


def arrays_in(tree):
    if isinstance(tree, dict):
        return [array for value in tree.values() for array in arrays_in(value)]
    return [tree] if isinstance(tree, np.ndarray) else []


def test_each_version_has_a_model_of_every_method():
    for folder in MODELS.glob("version-*"):
        assert {corefx.load(path).resolver.method for path in folder.glob("*.model")} == {*METHODS}


def layout(path):
    """The names in a model's tree, at every depth."""

    def names(tree):
        for key, value in tree.items():
            yield key
            if isinstance(value, dict):
                yield from (f"{key}.{name}" for name in names(value))

    return set(names(read_archive(path)._state))


def test_the_newest_folder_has_the_layout_that_is_written_today(tmp_path):
    """If not, make it again or, once it is released, raise the version."""
    empty = corefx.AssociationTable.empty()
    corefx.train(TINY, associations=empty).save(tmp_path / "today")
    stored = layout(MODELS / f"version-{VERSION}/extended/heads.model")
    assert layout(tmp_path / "today") == {name for name in stored if not name.startswith("heads")}


@pytest.mark.parametrize("name", SCORES)
def test_dev_f1_falls_by_at_most_half_a_point(name, data):
    key = dev_documents(data, "spanish" if "spanish" in name else "english")
    found = make.scores(corefx.load(MODELS / name), key)
    assert found.keys() == SCORES[name].keys()
    for mentions, recorded in SCORES[name].items():
        assert found[mentions] >= recorded - 0.5, mentions


@pytest.mark.parametrize("name", FILES)
def test_every_stored_array_is_read_and_saved_again(name, monkeypatch, tmp_path):
    with zipfile.ZipFile(MODELS / name) as archive:
        n_stored = len(archive.namelist()) - 1
    read, checked_array = {}, Section.array

    def watched(*arguments):
        array = checked_array(*arguments)
        return read.setdefault(id(array), array)

    monkeypatch.setattr(Section, "array", watched)
    corefx.load(MODELS / name).save(tmp_path / "again")
    assert len(read) >= n_stored
    saved = {array.tobytes() for array in arrays_in(read_archive(tmp_path / "again")._state)}
    upgraded = arrays_in(read_archive(MODELS / name, upgrade)._state)
    assert len(upgraded) >= n_stored and {array.tobytes() for array in upgraded} <= saved


@pytest.mark.kernel
@pytest.mark.parametrize("name", [name for name in FILES if "spanish" not in name])
def test_a_model_answers_the_same_once_saved_in_todays_format(name, tmp_path):
    old = corefx.load(MODELS / name)
    old.save(tmp_path / "new")
    assert answers(corefx.load(tmp_path / "new")) == answers(old)


@pytest.mark.parametrize("network", ["types", "ranker"])
def test_each_column_of_an_old_network_still_finds_its_embeddings(network, data):
    """The keys are hashes, so a column that came to hash otherwise would be lost in silence."""
    fitted = corefx.load(MODELS / "version-1/samplerank-default.model").resolver._fitted
    encoder = (fitted.types if network == "types" else fitted.pairs.ranker).encoder
    known = np.zeros(len(encoder.inputs.columns), dtype=int)
    for document in dev_documents(data, "english")[:10]:
        mentions = describe(document.without_labels(), fitted.words)
        fitted.types.assign(mentions)
        rows, _ = encoder.kernel.read(mentions.rows)
        known += [len(set(column) - {0}) > 1 for column in rows.T.tolist()]
    lost = {name for name, count in zip(encoder.inputs.columns, known, strict=True) if not count}
    # The first is the same throughout a document, and the corpus's names were replaced.
    assert lost <= {"document_size", "first_name", "last_name"}


def test_an_old_model_is_english_only_if_its_tagger_is():
    english, spanish = (
        corefx.load(MODELS / f"version-1/{name}.model") for name in ("english", "spanish")
    )
    assert (english._front_end.language, spanish._front_end.language) == ("en", "und")
    assert english.resolve(TEXT).rewrite().text
    result = spanish.resolve("El presidente dijo que su gobierno no lo sabe. El presidente se fue.")
    assert result.mentions
    with pytest.raises(corefx.UsageError, match="only English"):
        result.rewrite()
