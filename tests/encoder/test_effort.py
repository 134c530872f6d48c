"""The effort max as users meet it, mostly on a tiny random encoder."""

import pickle
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
from huggingface_hub import errors

import corefx
from corefx._core.base.arena import Arena
from corefx.base import spool
from corefx.base.archive import read_archive, write_archive
from corefx.encoder import checkpoint
from corefx.encoder.transformer import Transformer
from corefx.pipeline import pipeline as pipeline_module
from tests.encoder.tiny import write_encoder
from tests.examples import EXAMPLES
from tests.test_stored_models import MODELS

STORY = (EXAMPLES / "story.txt").read_text("utf-8")
DOGS = "The dog found a bakery. The dog loved the bakery."
ODD = ["", " ", "Oh", '"I," ', "<s> \0 " + "x" * 5000, "# Dogs\n\nAda: the dog?\nTom: It left."]


def seen(result):
    clusters = result.get_clusters(as_strings=False, singletons=True)
    return clusters, [(mention.type, mention.confidence) for mention in result.mentions]


@pytest.fixture
def ship(trained, monkeypatch):
    """Puts the tiny heads, with some changes, in the place of the shipped ones."""

    def with_changes(**changes):
        monkeypatch.setattr(pipeline_module, "english_heads", lambda: trained._heads | changes)

    return with_changes


@pytest.mark.parametrize("mentions", ["given", "detect"])
def test_the_heads_learn_their_corpus(trained, tiny, mentions):
    results = trained.pipe(tiny, mentions=mentions)
    assert corefx.score(tiny, [result.document for result in results]).conll > 0.9


def test_results_do_not_depend_on_batches_threads_storage_or_the_spool(
    trained, model, folder, monkeypatch
):
    texts = [STORY, *ODD, DOGS]
    alone = [seen(trained.resolve(text)) for text in texts]
    loaded = corefx.load(model, effort="max", encoder=folder)
    assert list(map(seen, loaded.pipe(texts, batch_size=99))) == alone
    assert list(map(seen, loaded.pipe(texts, jobs=2, batch_size=3))) == alone
    monkeypatch.setattr(spool, "MAX_BYTES_IN_MEMORY", 0)
    assert list(map(seen, pickle.loads(pickle.dumps(loaded)).pipe(texts))) == alone
    assert seen(corefx.load(model).resolve(STORY)) != alone[0]


def test_a_model_that_takes_one_document_at_a_time_encodes_each_once(model, folder, monkeypatch):
    pipeline, texts = corefx.load(model, effort="max", encoder=folder), [DOGS, "", "The dog left."]
    wanted = list(map(seen, pipeline.pipe(texts)))
    monkeypatch.setattr(type(pipeline.resolver._fitted), "takes_batches", lambda *_: False)
    run, calls = Transformer.run, []
    monkeypatch.setattr(Transformer, "run", lambda self, ids: calls.append(1) or run(self, ids))
    assert list(map(seen, pipeline.pipe(texts, batch_size=9))) == wanted and len(calls) == 2


def test_given_spans_may_be_longer_than_a_window(trained):
    words = ["the", "dog", "and"] * 200
    spans = [(0, 600), (0, 2), (3, 500), (597, 599)]
    result = trained.resolve([words], mentions=spans)
    assert [(m.start_token, m.end_token) for m in result.mentions] == spans


def test_an_explanation_adds_up_to_the_links_score(trained):
    document = trained.resolve(STORY).document
    fitted = trained.resolver._learned()
    links = fitted.pairs.score(fitted.describe(document.without_labels(), ()), "high", Arena())[1]
    later = np.arange(len(document.mentions)).repeat(np.diff(links.starts))
    for pair in range(0, len(later), len(later) // 6):
        shares = dict(trained.resolver.explain(document, links.first[pair], later[pair]))
        assert sum(shares.values()) == pytest.approx(links.scores[pair], abs=0.02)
        assert "encoder: how the two fit" in shares


def test_a_pipeline_at_another_effort_keeps_the_heads(trained, model):
    kept = pickle.loads(pickle.dumps(corefx.load(model, effort="low")))._own_state()["heads"]
    assert np.array_equal(kept["ranker"]["roles"], trained._heads["ranker"]["roles"])


def test_a_resolver_saved_alone_keeps_them_too(trained, folder, tmp_path):
    trained.resolver.save(tmp_path / "resolver")
    loaded = corefx.load(tmp_path / "resolver", effort="max", encoder=folder)
    assert loaded.resolve("Ada lost her keys.").mentions


def test_rewriting_asks_more_at_this_effort_even_of_a_pickled_result(trained, monkeypatch):
    asked = []
    monkeypatch.setattr("corefx.results.rewriting.rewrite", lambda _, *rest: asked.append(rest[0]))
    for result in (trained.resolve(DOGS), corefx.load().resolve(DOGS)):
        pickle.loads(pickle.dumps(result)).rewrite()
    assert asked == [0.75, 0.67]


def test_a_result_comes_before_the_next_text_is_read(trained):
    texts = iter([DOGS, DOGS, DOGS])
    next(trained.pipe(texts))
    assert len(list(texts)) == 2


def test_listed_entities_and_candidates_work_as_at_other_efforts(trained):
    entities = [{"name": "Rex", "aliases": ["Zed"]}]
    result = trained.resolve("Rex found a bakery. Zed loved the bakery.", entities=entities)
    assert ["Rex", "Zed"] in [cluster[:2] for cluster in result.get_clusters()]
    later = [mention for mention in trained.resolve(DOGS).mentions if mention.antecedent]
    assert later and all(mention.candidates for mention in later)


def test_init_continues_from_the_heads(trained, tiny):
    further = corefx.train(tiny[:2], init=trained, effort="max")
    old, new = trained._heads, further._heads
    assert new["encoder"] == old["encoder"]
    for head in ("detector", "ranker"):
        change = np.abs(new[head]["roles"] - old[head]["roles"]).mean()
        assert 0 < change < 0.2 * np.abs(old[head]["roles"]).mean()


def test_heads_of_version_1_open(trained, ship):
    stored = read_archive(Path(__file__).with_name("heads-v1.model")).value("heads", dict)
    ship(**stored | {"encoder": trained._heads["encoder"]})
    clusters = corefx.load(effort="max").resolve("Ada lost her keys.").get_clusters()
    assert stored["version"] == 1 and clusters == [["Ada", "her"]]


def test_a_stored_model_with_heads_opens(trained, tiny, folder, tmp_path):
    state = read_archive(MODELS / "version-2/extended/heads.model")._state
    # Another version of safetensors may write the same weights as other bytes.
    state["heads"]["encoder"]["hashes"] = trained._heads["encoder"]["hashes"]
    write_archive(tmp_path / "stored.model", state, version=2)
    stored = corefx.load(tmp_path / "stored.model", effort="max", encoder=folder)
    assert corefx.score(tiny, [result.document for result in stored.pipe(tiny)]).conll > 0.9
    fast = corefx.load(tmp_path / "stored.model")
    assert seen(stored.resolve(STORY)) != seen(fast.resolve(STORY))


def test_the_real_encoder_goes_by_meaning():
    text = "The van broke down twice last month, so Tom sold the vehicle."
    assert ["The van", "the vehicle"] in corefx.load(effort="max").resolve(text).get_clusters()


def test_a_model_without_heads_says_how_to_train_them(tmp_path):
    corefx.SingletonResolver().save(tmp_path / "plain")
    with pytest.raises(corefx.ModelError, match=r"plain: .* no heads .*corefx train --effort max"):
        corefx.load(tmp_path / "plain", effort="max")


def test_bad_arguments_are_refused_before_any_training(tiny, folder):
    for call, message in (
        (lambda: corefx.load(encoder=folder), "only for the effort max"),
        (lambda: corefx.load(effort="max", encoder=3), "a folder or a name"),
        (lambda: corefx.train(tiny, encoder=folder), "only for the effort max"),
        (lambda: corefx.train(tiny, effort="low"), "max"),
        (lambda: corefx.train(tiny, "sucre", effort="max", encoder=folder), "samplerank"),
    ):
        with pytest.raises(corefx.UsageError, match=message):
            call()


def test_a_missing_extra_is_named(model, folder, monkeypatch):
    monkeypatch.setattr(checkpoint, "find_spec", lambda name: name != "onnxruntime")
    with pytest.raises(corefx.UsageError, match=r"onnxruntime: pip install 'corefx\[encoder\]'"):
        corefx.load(model, effort="max", encoder=folder)


def test_a_model_file_does_not_tell_the_encoders_folder(model, folder):
    with zipfile.ZipFile(model) as archive:
        assert not any(folder.name.encode() + b'"' in archive.read(n) for n in archive.namelist())
    with pytest.raises(corefx.ModelError, match=r"encoder from a folder: give encoder="):
        corefx.load(model, effort="max")


def test_a_folder_must_hold_the_same_encoder(trained, model, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    moved = corefx.load(model, effort="max", encoder=copy)
    assert seen(moved.resolve(DOGS)) == seen(trained.resolve(DOGS))
    (copy / "tokenizer.json").unlink()
    for source, message in (
        (write_encoder(tmp_path / "other", seed=1), "model.safetensors is damaged, or is not of"),
        (copy, "tokenizer.json: cannot open"),
        (tmp_path / "absent", "no such folder"),
    ):
        with pytest.raises(corefx.ModelError, match=message):
            corefx.load(model, effort="max", encoder=source)


@pytest.mark.parametrize("change", [{"model_type": "bert"}, {"hidden_size": 24}, {}])
def test_a_foreign_or_cut_off_encoder_is_refused(tiny, tmp_path, change):
    weights = write_encoder(tmp_path, **change) / "model.safetensors"
    if not change:
        weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(corefx.ModelError, match="damaged, or is not shaped like RoBERTa"):
        corefx.train(tiny, effort="max", encoder=tmp_path)


@pytest.fixture
def on_the_hub(trained, ship, folder, tmp_path, monkeypatch):
    """The shipped encoder is on a mock hub. Gives its folder in the cache, and the requests."""
    snapshot, requests = tmp_path / "models--a--b" / "snapshots" / "c0ffee", []
    snapshot.mkdir(parents=True)

    def download(name, file, revision, dry_run=False):
        if dry_run:
            return SimpleNamespace(file_size=499e6)
        if not (snapshot / file).exists():
            requests.append((name, revision))
            shutil.copy(folder / file, snapshot)
        return str(snapshot / file)

    def cached(name, file, revision):
        return (snapshot / file).exists()

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", cached)
    ship(encoder=trained._heads["encoder"] | {"name": "a/b", "revision": "c0ffee"})
    return snapshot, requests


def test_the_download_is_announced_once_and_a_damaged_one_is_named(on_the_hub, capsys):
    snapshot, requests = on_the_hub
    for _ in range(2):
        corefx.load(effort="max")
    assert capsys.readouterr().err == "Downloading the encoder a/b (499 MB)\n"
    assert requests == [("a/b", "c0ffee")] * 3
    (snapshot / "model.safetensors").write_bytes(b"half")
    with pytest.raises(corefx.ModelError, match=r"half written: delete \S*models--a--b, and"):
        corefx.load(effort="max")


def test_no_network_is_explained(on_the_hub, monkeypatch):
    def offline(*_, **__):
        raise errors.LocalEntryNotFoundError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(corefx.ModelError, match=r"cannot download .* network .* a folder"):
        corefx.load(effort="max")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "upgrade corefx"),
        ({"attention_heads": 5}, "damaged"),
        ({"columns": ["nonsense"]}, "damaged"),
        ({"mention_threshold": 0.0}, "damaged"),
        ({"ranker": {}}, "damaged"),
    ],
)
def test_damaged_heads_are_refused(ship, change, message):
    ship(**change)
    with pytest.raises(corefx.ModelError, match=message):
        corefx.load(effort="max")


def test_the_other_efforts_import_nothing_of_it(model):
    program = (
        f"import sys, corefx; corefx.load({str(model)!r}).resolve('The dog left.').clusters;"
        "names = 'corefx.encoder onnx tokenizers safetensors huggingface_hub'.split();"
        "print(*(each for each in sys.modules if each.startswith(tuple(names))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b""


def test_no_way_of_saving_tells_the_encoders_folder(trained, folder, tmp_path):
    for number, each in enumerate([trained, trained.resolver, corefx.Pipeline(trained.resolver)]):
        each.save(path := tmp_path / f"{number}.model")
        assert str(folder).encode() not in zipfile.ZipFile(path).read("model.json")
    assert (
        trained.meta["encoder"]["name"] == "custom" and len(trained.meta["encoder"]["hashes"]) == 3
    )


def test_a_folder_named_like_the_hubs_model_is_never_taken_for_its_cache(
    folder, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(folder, "maker/model")
    named = checkpoint.Checkpoint("maker/model", "abc", ("0",) * 3)
    with pytest.raises(corefx.ModelError, match="its SHA-256 should be") as caught:
        named.checked_folder("maker/model")
    assert "delete" not in str(caught.value)
    good = checkpoint.Checkpoint("maker/model", "abc", checkpoint.Checkpoint.find(folder)[0].hashes)
    monkeypatch.setattr(checkpoint, "_download", lambda *_: folder)
    assert good.checked_folder() == folder


def test_a_saved_copy_of_the_shipped_model_keeps_its_heads(tmp_path):
    corefx.load().save(tmp_path / "copy.model")
    assert corefx.load(tmp_path / "copy.model").meta == corefx.load().meta
    assert corefx.load().meta["encoder"]["name"] == "FacebookAI/roberta-base"


def test_heads_are_not_lost_in_silence(trained, tiny):
    with pytest.raises(corefx.UsageError, match="would leave the encoder out"):
        trained.resolver.fit(tiny)
    with pytest.raises(corefx.UsageError, match="max to continue them, or high to leave"):
        corefx.train(tiny, init=trained)
    assert corefx.train(tiny, init=trained, effort="high").meta["encoder"] is None


def test_heads_are_continued_only_on_their_own_encoder(trained, tiny, tmp_path):
    other = write_encoder(tmp_path, seed=1)
    for init in trained, "shipped", corefx.load():
        with pytest.raises(corefx.UsageError, match="not the one that init's heads were trained"):
            corefx.train(tiny, init=init, effort="max", encoder=other)


def test_link_and_spacy_take_the_encoders_folder(model, folder, capsys):
    import spacy

    from corefx.cli.app import main
    from corefx.integrations import spacy as _  # noqa: F401

    options = ["-m", str(model), "--effort", "max", "--encoder", str(folder)]
    with suppress(SystemExit):
        main(["link", str(EXAMPLES / "story.txt"), *options])
    assert capsys.readouterr().out.startswith("entity,name")
    nlp = spacy.blank("en")
    nlp.add_pipe("corefx", config={"model": str(model), "effort": "max", "encoder": str(folder)})
    assert nlp(DOGS)._.coref_clusters
