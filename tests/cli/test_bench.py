import json

import numpy as np
import pytest
from scipy import sparse

import corefx
from corefx.engine import PROPOSERS
from tests.examples import EXAMPLES

SMALL = ("bench", "--items", 6, "--seeds", 2, "--steps-per-item", 20)
TINY = EXAMPLES / "tiny.conllu"


def test_prints_a_table_of_the_built_in_proposers(cli):
    status, out, _ = cli(*SMALL, "-o", "-")
    assert status == 0 and out.startswith("6 synthetic items")
    assert out.splitlines()[3].split() == ["gibbs", "tempering", *PROPOSERS]


def test_takes_a_proposer_from_a_file(cli):
    name = f"{EXAMPLES / 'plugins.py'}:Follow"
    _, out, _ = cli(*SMALL, "-p", name, "-p", "guided", "--to", "json")
    proposers = json.loads(out)["proposers"]
    assert list(proposers) == [name, "guided"]
    assert proposers[name]["summary"]["effective_samples_per_second"]["mean"] > 0


@pytest.mark.parametrize("place", ["my_plugins.py", "my_plugins"])
def test_a_plug_in_is_not_overwritten(cli, tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    source = (EXAMPLES / "plugins.py").read_bytes()
    (path := tmp_path / "my_plugins.py").write_bytes(source)
    status, _, err = cli(*SMALL, "-p", f"{place}:Follow", "-o", path)
    assert status == 2 and "is also an input" in err and path.read_bytes() == source


def test_writes_by_suffix_and_plots(cli, tmp_path):
    _, out, _ = cli(*SMALL, "-p", "single-flip", "-o", tmp_path / "a.csv", "--plots", tmp_path)
    assert out == "" and (tmp_path / "a.csv").read_text().startswith("proposer,measure,steps,")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "mixing.png", "traces.png"]


def test_runs_on_a_corpus_with_a_model(cli, tmp_path):
    corefx.SampleRankResolver().fit(corefx.read(TINY)).save(tmp_path / "m")
    status, out, _ = cli("bench", TINY, "--model", tmp_path / "m", "--documents", 1, "--seeds", 1)
    assert status == 0 and out.startswith("1 document with") and "CoNLL F1" in out


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("\ndef (", "mine.py, line 2: invalid syntax"),
        ("import nowhere", "mine.py, line 1: ModuleNotFoundError"),
        ("", "defines no Mine"),
        ("Mine = 3", "proposer must be one of"),
        ("class Mine(Proposer):\n def propose(self, state, rng):\n  1 / 0", "line 4: ZeroDivision"),
        ("class Mine(Proposer):\n def propose(self, state, rng):\n  return 1", "bad move"),
        ("class Mine(Proposer): pass", "abstract"),
    ],
)
def test_a_faulty_proposer_gets_one_line(cli, tmp_path, source, message):
    header = "from corefx.plugins import Proposer\n" if "Proposer" in source else ""
    (tmp_path / "mine.py").write_text(header + source)
    status, _, err = cli(*SMALL, "-p", f"{tmp_path / 'mine.py'}:Mine")
    assert status != 0 and message in err and err.count("\n") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "slice"], "a proposer is one of"),
        (["-p", "nowhere:Mine"], "No module named 'nowhere'"),
        (["-p", "nowhere.py:Mine"], "No such file"),
        (["--items", 1], "number of items must be"),
        (["--noise", "nan"], "noise must be"),
        (["--absent", 0], "needs --scores"),
        (["--scores", TINY], "tiny.conllu: this is CoNLL-U"),
        (["--scores", "a.npy", "--items", 5], "goes with neither"),
        (["--model", "m"], "need a corpus"),
        ([TINY, "--items", 5], "do not go with a corpus"),
        ([TINY, "-o", TINY], "is also an input"),
        (["-o", "nowhere/a.json"], "folder does not exist"),
        (["--plots", TINY], "takes a folder"),
        (["--plots", TINY / "plots"], "takes a folder"),
    ],
)
def test_bad_arguments(cli, arguments, message):
    status, out, err = cli("bench", *arguments)
    assert status != 0 and out == "" and message in err


def test_a_corpus_format_can_be_named(cli):
    arguments, columns = ("bench", "-", "-p", "guided", "--seeds", 1), "Tom (1)\nleft -\nHe (1)\n"
    assert "--from" in cli(*arguments, stdin=columns).err
    assert cli(*arguments, "--from", "conll2012", stdin=columns).status == 0


@pytest.mark.parametrize("name", ["m.npy", "m.npz", "m.csv", "edges.txt"])
def test_takes_a_file_of_scores(cli, tmp_path, name):
    matrix, path = (
        np.array([[0, 2, -1, 0], [2, 0, -3, 0], [-1, -3, 0, 1], [0, 0, 1, 0]]),
        tmp_path / name,
    )
    np.save(tmp_path / "m.npy", matrix)
    sparse.save_npz(tmp_path / "m.npz", sparse.csr_array(matrix))
    np.savetxt(tmp_path / "m.csv", matrix, delimiter=";")
    (tmp_path / "edges.txt").write_text("% signed\na b 2\na c -1\nb c -3\nc d 1\n")
    arguments = "bench", "--scores", path, "-p", "gibbs", "--to", "json"
    settings = json.loads(cli(*arguments).out)["settings"]
    assert settings["workload"].startswith("4 items") and settings["best"] == 3
    assert "also an input" in cli(*arguments, "-o", path).err
    path.write_bytes(path.read_bytes()[:-30] if "np" in name else b"1 2 3 4\n1 x 3 4\n")
    assert f"error: {path}" in cli(*arguments).err
