import csv
import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
from scipy import stats

import corefx
from corefx.base.lock import locked
from corefx.resolvers import sharing
from corefx.training import preparation
from corefx.training.sweep.journal import open_journal
from tests.cluster import local_cluster
from tests.examples import EXAMPLES

TINY = EXAMPLES / "tiny.conllu"
GRID = "--set", "learning-rate=1e-6,0.01", "--set", "seed=0,1"


@pytest.fixture
def sweep(cli, tmp_path, monkeypatch):
    """Runs a sweep, of which `fits` and `front_ends` count the work."""

    def run(*arguments, folder="runs", corpus=TINY):
        run.fits, run.front_ends = [], []
        return cli("sweep", corpus, "--dev", TINY, "-o", tmp_path / folder, *arguments)

    def counted(*arguments, **options):
        run.front_ends.append(1)
        return train_front_end(*arguments, **options)

    def fit_each(*arguments, **options):
        for fit in sharing.fit_each(*arguments, **options):
            if len(run.fits) == run.killed_after:
                raise KeyboardInterrupt
            run.fits.append(fit)
            yield fit

    run.killed_after, train_front_end = None, preparation.train_front_end
    monkeypatch.setattr(preparation, "train_front_end", counted)
    monkeypatch.setattr("corefx.training.sweep.run.fit_each", fit_each)
    return run


def rows(path, *left_out):
    with path.open(newline="") as stream:
        found = list(csv.DictReader(stream))
    return [{name: row[name] for name in row if name not in left_out} for row in found]


def outcome(folder):
    return rows(folder / "results.csv", "seconds"), (folder / "best.model").read_bytes()


def test_a_sweep_writes_each_fit_the_means_a_plot_and_the_best_model(sweep, tmp_path):
    status, out, _ = sweep(*GRID, "--set", "seed=2")
    assert (status, len(sweep.fits), len(sweep.front_ends)) == (0, 6, 1)
    results, summary = (rows(tmp_path / "runs" / name) for name in ("results.csv", "summary.csv"))
    best = corefx.load(tmp_path / "runs/best.model")
    assert f"{100 * best.resolver.score(corefx.read(TINY)):.2f}" == results[0]["conll"]
    assert float(results[0]["conll"]) == max(float(row["conll"]) for row in results)
    alone = corefx.SampleRankResolver(learning_rate=0.01, seed=int(results[0]["seed"]))
    assert corefx.train(TINY, alone, dev=TINY).meta == best.meta
    for group in summary:
        scores = [
            float(r["conll"]) for r in results if r["learning_rate"] == group["learning_rate"]
        ]
        interval = stats.t.interval(0.95, 2, fmean(scores), stats.sem(scores) + 1e-9)
        found = [float(group[name]) for name in ("conll", "low", "high")]
        assert found == pytest.approx([fmean(scores), *interval], abs=0.04)
        assert group["conll"] in out
    assert len(summary) == 2 and "matching heads" in out
    assert (tmp_path / "runs/results.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture
def no_plot(monkeypatch):
    monkeypatch.setattr("corefx.training.sweep.report.write_plot", lambda journal: None)


def test_a_killed_sweep_repeats_no_finished_fit(sweep, tmp_path, no_plot):
    assert sweep(*GRID, "--jobs", 2, folder="whole").status == 0
    sweep.killed_after = 3
    assert sweep(*GRID).status == 130 and len(rows(tmp_path / "runs/results.csv")) == 3
    (draft := tmp_path / "runs/.best.model.0000.part").touch()
    assert sweep(*GRID).status == 0 and len(sweep.fits) == 1 and not draft.exists()
    assert outcome(tmp_path / "runs") == outcome(tmp_path / "whole")
    assert sweep(*GRID, "--set", "update=cw").status == 0 and not sweep.fits + sweep.front_ends
    (tmp_path / "runs/best.model").unlink()
    assert sweep("--set", "update=cw", *GRID).status == 0 and len(sweep.fits) == 1
    assert outcome(tmp_path / "runs")[1] == outcome(tmp_path / "whole")[1]


def test_a_cluster_gives_the_same_results_and_models(sweep, tmp_path, no_plot):
    corefx.AssociationTable.empty().save(tmp_path / "table")
    options = [{"seed": seed, "associations": tmp_path / "table"} for seed in (0, 1, 0)]
    resolvers = [corefx.SampleRankResolver(**each) for each in options]
    fit_many, documents = corefx.SampleRankResolver.fit_many, list(corefx.read(TINY))
    with local_cluster() as client:
        assert sweep(*GRID, "--scheduler", client.scheduler.address).status == 0
        fit_many(resolvers, documents[:3], dev=documents[3:], client=client)
        with pytest.raises(corefx.InputError, match="nothing to learn"):
            fit_many([corefx.SampleRankResolver()], [documents[0].without_labels()], client=client)
    assert sweep(*GRID, folder="local").status == 0
    assert outcome(tmp_path / "runs") == outcome(tmp_path / "local")
    for resolver, each in zip(resolvers, options, strict=True):
        alone = corefx.SampleRankResolver(**each).fit(documents[:3], dev=documents[3:])
        alone.save(tmp_path / "alone")
        resolver.save(tmp_path / "remote")
        assert (tmp_path / "alone").read_bytes() == (tmp_path / "remote").read_bytes()
        assert resolver.history_ == alone.history_ != []


@pytest.mark.parametrize(
    "arguments",
    [
        ("--method", "sucre", "--set", "veto=yes,no"),
        ("--init", "shipped", "--set", "learning_rate=0.001,3e-3"),
        ("--set", "preset=default,paper", "--set", "passes=1"),
    ],
)
def test_other_methods_starts_and_presets(sweep, tmp_path, no_plot, arguments):
    assert sweep(*arguments).status == 0 and len(rows(tmp_path / "runs/summary.csv")) == 2


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("update", "NAME=VALUE"),
        ("seed=1,,2", "NAME=VALUE"),
        ("colour=red", "no setting colour"),
        ("update=cw,sgd", "with update=sgd: update must be one of"),
        ("steps=1.5", "steps must be a whole number"),
        ("init=a,b", "give it as --init"),
        (f"seed={','.join(map(str, range(10_001)))}", "10,000 fits"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_settings_are_refused_before_any_work(sweep, tmp_path, assignment, message):
    status, _, err = sweep("--set", assignment)
    assert status == 2 and message in err and not (tmp_path / "runs").exists()


def test_a_folder_is_never_mixed_up_or_overwritten(sweep, tmp_path, no_plot):
    folder = tmp_path / "runs"
    folder.mkdir()
    (folder / "results.csv").write_text("mine")
    assert "not from a sweep" in sweep(*GRID).err and (folder / "results.csv").read_text() == "mine"
    (folder / "results.csv").unlink()
    with locked(folder / ".lock", folder, "test"):
        assert "in use by another sweep" in sweep(*GRID).err
    assert sweep("--set", "ranker_passes=1").status == 0
    before = outcome(folder)
    assert "another corpus:" in sweep(*GRID, corpus=EXAMPLES / "formats/sample.conllu").err
    assert "another --thorough:" in sweep(*GRID, "--thorough").err
    assert "another --corpus-name:" in sweep(*GRID, "--corpus-name", "Tiny").err
    journal = json.loads((folder / "sweep.json").read_text())
    (folder / "sweep.json").write_text(json.dumps(journal | {"version": 2}))
    assert "version 2, and this corefx reads up to 1: upgrade corefx" in sweep(*GRID).err
    for damaged in journal | {"results": [1]}, []:
        (folder / "sweep.json").write_text(json.dumps(damaged))
        assert "sweep.json: not the record of a sweep" in sweep(*GRID).err
    assert outcome(folder) == before


def test_a_journal_of_the_first_version_opens(tmp_path):
    stored = shutil.copy(Path(__file__).with_name("sweep-v1.json"), tmp_path / "sweep.json")
    with open_journal(tmp_path, json.loads(Path(stored).read_text())["inputs"]) as journal:
        assert len(journal.results) == 2
        assert journal.best.settings["ranker_passes"] == 1 and journal.lacks_model


@pytest.mark.parametrize("folder", ["corpus", "corpus/runs"])
def test_a_sweep_in_the_folder_of_its_corpus_resumes(sweep, tmp_path, no_plot, folder):
    (corpus := tmp_path / "corpus").mkdir()
    shutil.copy(TINY, corpus)
    assert sweep("--set", "ranker_passes=1", folder=folder, corpus=corpus).status == 0
    assert sweep("--set", "ranker_passes=1,2", folder=folder, corpus=corpus).status == 0
    assert len(sweep.fits) == 1


def test_a_killed_sweep_leaves_no_summary_of_an_earlier_run(sweep, tmp_path, no_plot):
    assert sweep("--set", "ranker_passes=1").status == 0
    sweep.killed_after = 1
    assert sweep("--set", "ranker_passes=1,2,3").status == 130
    assert len(rows(tmp_path / "runs/results.csv")) == 2
    assert not (tmp_path / "runs/summary.csv").exists()


@pytest.mark.parametrize("name", ["dev", "syntax"])
def test_an_empty_dev_corpus_or_treebank_is_refused_at_once(cli, tmp_path, name):
    (empty := tmp_path / "empty.conllu").touch()
    dev = ("--dev", TINY) * (name != "dev")
    for command in ("train",), ("sweep", "--set", "seed=0", *dev):
        status, _, err = cli(*command, TINY, f"--{name}", empty, "-o", tmp_path / command[0])
        assert status and "empty.conllu: there is no document" in err
    with pytest.raises(corefx.InputError, match=r"empty\.conllu: there is no document"):
        corefx.train(TINY, **{name: empty})
