import os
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


def test_a_saved_pipeline_keeps_its_own_model(tmp_path):
    corefx.SingletonResolver().save(tmp_path / "own.model")
    make_nlp(model=str(tmp_path / "own.model")).to_disk(tmp_path / "nlp")
    (tmp_path / "own.model").unlink()
    assert groups(spacy.load(tmp_path / "nlp")(KEYS)) == {}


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
        "    print(doc.spans['coref_clusters_1'][0])"
    )
    paths = os.pathsep.join([str(tmp_path), str(Path(corefx.__file__).parents[1])])
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": paths}, text=True
    )
    assert output.splitlines() == ["Ada", "The dog"] * 2
