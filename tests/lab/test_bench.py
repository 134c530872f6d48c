import csv
import json
import math

import numpy as np
import pytest

import corefx
from benchmarks.planted import dense_scores, sparse_edges
from corefx import lab
from corefx.clustering import parts
from corefx.lab import experiment
from corefx.lab.results import Run, estimate
from corefx.lab.walks import draw_samples
from corefx.plugins import Move, Proposer
from tests import examples


class Idle(Proposer):
    def propose(self, state, rng):
        return Move([])


def means(report, name):
    summary = report.to_dict()["proposers"][name]["summary"]
    return {measure: value["mean"] for measure, value in summary.items()}


@pytest.fixture(scope="module")
def report():
    proposers = {"guided": "guided", "adaptive": "adaptive", "=$^$\x1b[2J": Idle()}
    return lab.bench(lab.synthetic(30, noise=0), proposers, seeds=3, steps_per_item=100)


def test_finds_the_planted_optimum(report):
    sizes = np.bincount(lab.synthetic(30, noise=0)._cases[0].gold)
    optimum, guided = sizes @ (sizes - 1) / 2, means(report, "guided")
    assert (guided["score"], guided["f1"]) == (optimum, 1)
    assert report.to_dict()["settings"]["target"] == pytest.approx(0.9 * optimum)
    assert 0 < guided["steps_to_target"] < 3000
    assert guided["setup_seconds"] <= guided["seconds_to_target"] <= guided["seconds"]
    assert guided["effective_samples_per_second"] > 0


def test_what_did_not_happen_has_no_value(report):
    idle = means(report, "=$^$\x1b[2J")
    assert idle["score"] == idle["merge_share"] == 0
    for measure in ("steps_to_target", "merge_acceptance", "effective_samples_per_second"):
        assert idle[measure] is None
    assert idle["gap"] == 1
    assert means(report, "adaptive")["transfer_acceptance"] is None


def test_traces_rise_to_the_summary(report):
    trace = json.loads(json.dumps(report.to_dict(), allow_nan=False))["proposers"]["adaptive"][
        "trace"
    ]
    assert (trace[0]["steps"], trace[-1]["steps"]) == (0, 3000)
    for measure in ("score", "seconds"):
        values = [point[measure]["mean"] for point in trace]
        assert values == sorted(values) and values[-1] == means(report, "adaptive")[measure]


def test_csv_and_table_agree_with_the_data_and_keep_names_as_text(report):
    rows = list(csv.DictReader(report.to_csv().splitlines()))
    found = {(row["proposer"], row["measure"], row["steps"]): row["mean"] for row in rows}
    score = means(report, "guided")["score"]
    assert float(found["guided", "score", ""]) == float(found["guided", "score", "3000"]) == score
    assert rows[-1]["proposer"].startswith("'=")
    line = next(line for line in str(report).splitlines() if line.startswith("score at 100%"))
    assert f"{score:.1f} ± 0.0" in line and "\x1b" not in str(report)


def test_plots(report, tmp_path):
    from matplotlib.image import imread

    paths = report.plot(tmp_path / "new")
    assert [path.name for path in paths] == ["traces.png", "mixing.png", "affinity.png"]
    assert all(imread(path)[..., :3].std() > 0.05 for path in paths)
    before, *_, after = report._affinities["adaptive"].values()
    apart = report._shown_gold[:, None] != report._shown_gold
    assert not before.any() and after[apart].mean() < -1


def test_all_but_time_repeats():
    one, other = (
        means(lab.bench(lab.synthetic(30), ["single-flip"], seeds=2), "single-flip") for _ in "12"
    )
    assert all(one[key] == other[key] for key in one if "second" not in key)


def test_temperature_and_start_reach_the_walks():
    def measured(**options):
        return lab.bench(lab.synthetic(30, noise=0), ["single-flip"], seeds=1, **options)

    assert means(measured(temperature=1e6), "single-flip")["transfer_acceptance"] > 0.99
    assert means(measured(start="greedy"), "single-flip")["steps_to_target"] == 0


def test_intervals_are_students_and_skip_missing_values():
    assert estimate([1, 2, 3, math.nan]) == pytest.approx((2, -0.4841, 4.4841, 3), abs=1e-4)
    assert estimate([0.1, 0.2, 0.9], "f1")[1:3] == (0, 1)


def test_the_time_to_a_target_is_interpolated():
    steps, seconds, scores = np.array([[0, 10, 20], [1, 2, 6], [0, 4, 8]])
    measures = Run(steps, seconds, scores, scores, np.ones((3, 2)), 1, []).measures(5, 10, True)
    assert (measures["steps_to_target"], measures["seconds_to_target"]) == (12.5, 3)
    assert (measures["steps_per_second"], measures["gap"]) == (4, 0.2)


def test_a_large_problem_is_sparse_and_leaves_the_adaptive_proposer_out(monkeypatch):
    monkeypatch.setattr(experiment, "MAX_ADAPTIVE_ITEMS", 2000)
    with pytest.warns(corefx.CorefxWarning, match="adaptive proposer is left out"):
        report = lab.bench(lab.synthetic(3001), seeds=1, steps_per_item=30, samples=0)
    assert "adaptive" not in str(report) and means(report, "guided")["f1"] > 0.8


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_corpus_with_a_model(preset):
    documents = list(corefx.read(examples.EXAMPLES / "tiny.conllu"))
    resolver = corefx.SampleRankResolver(preset=preset).fit(documents)
    answers = [resolver.predict(document).apply_to(document) for document in documents]
    report = lab.bench(lab.corpus(documents, resolver), seeds=1, steps_per_item=100)
    expected = corefx.score(documents, answers).conll
    assert means(report, "guided")["f1"] == pytest.approx(expected, abs=0.1)
    assert "CoNLL F1" in str(report)
    with pytest.raises(corefx.UsageError, match="needs plain pair scores"):
        lab.bench(lab.corpus(documents, resolver), ["gibbs"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"proposers": "guided"}, "a list or a dict"),
        ({"proposers": []}, "no proposers"),
        ({"proposers": [Idle(), Idle()]}, "2 of the proposers are called Idle"),
        ({"proposers": ["slice"]}, "proposer must be one of"),
        ({"samples": -1}, "samples must be"),
        ({"seeds": 0}, "seeds must be"),
        ({"steps_per_item": 0}, "steps_per_item must be"),
        ({"temperature": -1}, "temperature must be"),
        ({"target": math.nan}, "target must be"),
    ],
)
def test_bad_settings_get_a_clear_error(options, message):
    with pytest.raises(corefx.UsageError, match=message):
        lab.bench(lab.synthetic(5), **options)


def test_a_corpus_needs_a_samplerank_model():
    with pytest.raises(corefx.UsageError, match="on a samplerank model"):
        lab.corpus([], corefx.HeadMatchResolver())


@pytest.mark.parametrize("proposer", ["gibbs", "tempering", "adaptive"])
def test_it_measures_the_very_chain_that_sample_runs(proposer):
    scores = 3 * dense_scores(12)[0]
    workload, seed = lab.scores(scores), parts.seeds(0, 1)[0]
    drawn = draw_samples(workload._cases[0], proposer, workload._search, 40, 0, seed)
    chain = corefx.sample(scores, 40, proposer=proposer, n_chains=1)
    assert drawn.scores.tolist() == chain.scores.tolist()


def test_own_scores_with_gibbs_as_the_baseline(tmp_path):
    edges, gold = sparse_edges(60)
    report = lab.bench(lab.scores(edges), seeds=2, steps_per_item=5, samples=20)
    data = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    labels = corefx.cluster(edges)
    assert data["settings"]["best"] == pytest.approx(corefx.explain_clusters(edges, labels).score)
    name, gibbs = next(iter(data["proposers"].items()))
    trace = gibbs["seed_traces"][1]
    assert trace["gap"][-1] == pytest.approx(1 - trace["score"][-1] / data["settings"]["best"])
    assert (name, np.shape(trace["sampled_scores"])) == ("gibbs", (1, 20))
    assert "F1" not in str(report) and len(report.plot(tmp_path)) == 3
    assert means(lab.bench(lab.scores(edges, gold), ["gibbs"], seeds=1), "gibbs")["f1"] > 0.5


def test_chains_that_disagree_get_no_effective_samples():
    report = lab.bench(lab.scores(20 * dense_scores(40, noise=2)[0]), ["single-flip"], seeds=3)
    found = means(report, "single-flip")
    assert found["r_hat"] > 1.1 and found["effective_samples_per_second"] is None
