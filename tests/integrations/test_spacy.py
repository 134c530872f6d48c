import os
import pickle
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import corefx

spacy = pytest.importorskip("spacy")

KEYS = "🔑 Ada lost her keys. She found them later."
DOGS = "The dog ran. The dog slept."


def make_nlp(**config):
    import corefx.integrations.spacy  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("corefx", config=config)
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_span_groups_hold_the_clusters_and_survive_to_disk(tmp_path):
    make_nlp()(KEYS).to_disk(tmp_path / "doc")
    doc = spacy.tokens.Doc(spacy.blank("en").vocab).from_disk(tmp_path / "doc")
    clusters = corefx.load().resolve(KEYS).get_clusters()
    assert groups(doc) == {f"coref_clusters_{n}": texts for n, texts in enumerate(clusters, 1)}
    assert doc.spans["coref_clusters_1"].attrs == {"name": "Ada", "type": "person"}


@pytest.mark.parametrize("text", ["", " ", "Hello"])
def test_old_clusters_go_and_other_groups_stay(text):
    nlp = make_nlp()
    doc = nlp.make_doc(text)
    doc.spans.update(coref_clusters_7=[], names=[])
    assert groups(nlp(doc)) == {"names": []}


def test_the_extensions_are_fastcorefs_and_survive_storing():
    nlp, result = make_nlp(), corefx.load().resolve(KEYS)
    assert nlp.make_doc(KEYS)._.coref_clusters is None
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(KEYS).to_bytes())
    assert doc._.coref_clusters == result.get_clusters(as_strings=False)
    assert doc._.coref_clusters[0][0] == (2, 5)
    assert doc._.resolved_text == result.resolved_text != KEYS
    for wanted in True, False:
        doc = nlp(KEYS, component_cfg={"corefx": {"resolve_text": wanted}})
        assert doc._.resolved_text == (result.resolved_text if wanted else "")


def test_another_language_has_clusters_and_no_resolved_text():
    nlp = make_nlp(model=str(Path(__file__).parents[1] / "models/version-2/spanish.model"))
    doc = nlp("Ana perdió sus llaves.")
    assert doc._.coref_clusters is not None and doc._.resolved_text == ""
    with pytest.raises(corefx.UsageError, match="only English"):
        nlp("Ana perdió sus llaves.", component_cfg={"corefx": {"resolve_text": True}})


@pytest.fixture
def own_model(tmp_path):
    """It links nothing."""
    corefx.SingletonResolver().save(tmp_path / "own.model")
    return tmp_path / "own.model"


def test_a_saved_pipeline_keeps_its_own_model(tmp_path, own_model):
    nlp = make_nlp(model=str(own_model))
    nlp.to_disk(tmp_path / "nlp")
    data = nlp.to_bytes()
    own_model.unlink()
    copies = [
        spacy.load(tmp_path / "nlp"),
        make_nlp().from_disk(tmp_path / "nlp"),
        make_nlp().from_bytes(data),
        make_nlp().from_bytes(make_nlp().from_bytes(data).to_bytes()),
        type(nlp).from_config(nlp.config).from_bytes(data),
        pickle.loads(pickle.dumps(nlp)),
    ]
    # As the first release wrote it.
    (tmp_path / "nlp/corefx/corefx.json").unlink()
    copies.append(spacy.load(tmp_path / "nlp"))
    assert [groups(copy(KEYS)) for copy in copies] == [{}] * len(copies)
    assert groups(make_nlp().from_bytes(make_nlp().to_bytes())(KEYS))


@pytest.mark.parametrize("has_own", [False, True])
def test_an_override_beats_the_stored_model(tmp_path, own_model, has_own):
    make_nlp(model=str(own_model) if has_own else None).to_disk(tmp_path / "nlp")
    corefx.HeadMatchResolver().save(tmp_path / "other.model")
    override = {"components.corefx.model": str(tmp_path / "other.model")}
    nlp = spacy.load(tmp_path / "nlp", config=override)
    assert nlp.get_pipe("corefx").pipeline.resolver.method == "head-match"


def test_none_overrides_the_stored_model_with_the_english_one(tmp_path, own_model):
    make_nlp(model=str(own_model)).to_disk(tmp_path / "nlp")
    nlp = spacy.load(tmp_path / "nlp", config={"components.corefx.model": None})
    assert groups(nlp(KEYS)) == groups(make_nlp()(KEYS)) != {}
    # A copy that was only loaded, and never named in the config, is saved again.
    make_nlp().from_disk(tmp_path / "nlp").to_disk(tmp_path / "again")
    assert groups(spacy.load(tmp_path / "again")(KEYS)) == {}


def test_a_component_of_version_1_opens():
    model = Path(__file__).parents[1] / "models/version-2/singletons.model"
    nlp = make_nlp()
    nlp.get_pipe("corefx").from_bytes(b'{"version": 1, "model": "my.model"}\n' + model.read_bytes())
    assert groups(nlp(KEYS)) == {} != groups(make_nlp()(KEYS))


@pytest.mark.parametrize(
    ("data", "message"), [(b"junk", "damaged"), (b'{"version": 9, "model": null}', "newer")]
)
def test_bad_bytes_are_refused(data, message):
    with pytest.raises(corefx.ModelError, match=message):
        make_nlp().get_pipe("corefx").from_bytes(data)


def test_a_bad_effort_is_refused_at_once():
    with pytest.raises(corefx.UsageError, match="effort must be"):
        make_nlp(effort="hard")


def test_a_merged_token_belongs_to_one_mention():
    nlp = make_nlp()
    doc = nlp.make_doc("Ada lost her keys. She found them later.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert list(groups(nlp(doc)).values()) == [["Ada", "She"], ["her keys", "them"]]
    assert (9, 12) in doc._.coref_clusters[0]


def test_merging_tokens_afterwards_is_refused_by_name():
    text, nlp = "Ada Li lost her keys.", make_nlp()
    ruler = nlp.add_pipe("entity_ruler", first=True)
    ruler.add_patterns([{"label": "PERSON", "pattern": "Ada Li"}])
    nlp.add_pipe("merge_entities")
    with pytest.raises(corefx.UsageError, match=r"'merge_entities' .* add 'corefx' after it"):
        nlp(text)
    nlp.remove_pipe("merge_entities")
    nlp.add_pipe("merge_entities", before="corefx")
    assert groups(nlp(text)) == {"coref_clusters_1": ["Ada Li", "her"]}


def test_the_entry_point_needs_no_import_and_works_in_two_processes(tmp_path):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    # The entry point as pip would record it, so that this runs in a bare checkout too.
    record = tmp_path / "corefx-0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: corefx\nVersion: 0\n")
    target = project["entry-points"]["spacy_factories"]["corefx"]
    (record / "entry_points.txt").write_text(f"[spacy_factories]\ncorefx = {target}\n")
    code = (
        "import spacy; nlp = spacy.blank('en'); nlp.add_pipe('corefx')\n"
        f"for doc in nlp.pipe({[KEYS, DOGS] * 2!a}, n_process=2, batch_size=1):\n"
        "    print(doc.spans['coref_clusters_1'][0], doc._.coref_clusters[0][0])"
    )
    paths = os.pathsep.join([str(tmp_path), str(Path(corefx.__file__).parents[1])])
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": paths}, text=True
    )
    assert output.splitlines() == ["Ada (2, 5)", "The dog (0, 7)"] * 2
