"""Each stage on GUM dev, for comparing two commits with pytest-benchmark.

pytest benchmarks --benchmark-autosave --benchmark-compare
"""

import pytest

import corefx
from benchmarks.harness import data_folder
from benchmarks.pipeline_speed import stage_calls
from benchmarks.planted import dense_scores
from benchmarks.texts import raw_texts
from corefx._core.document.batch import Batch

STAGES = ("tokenise", "tag and parse", "detect mentions", "resolve")


@pytest.mark.parametrize("stage", STAGES)
def test_pipeline_stage(benchmark, stage):
    pipeline, texts, batch = corefx.load(), raw_texts(), Batch()

    def earlier_stages():
        batch.clear()
        calls = stage_calls(pipeline, batch, texts)
        for name in STAGES[: STAGES.index(stage)]:
            calls[name]()
        return (calls[stage],), {}

    benchmark.pedantic(lambda call: call(), setup=earlier_stages, rounds=10)
    assert batch.n_tokens > len(texts)


def test_reading(benchmark):
    documents = benchmark(lambda: list(corefx.read(data_folder() / "gum/dev.conllu.gz")))
    assert all(len(document.mentions) for document in documents)


def test_scoring(benchmark):
    key = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
    assert benchmark(lambda: corefx.score(key, key).conll) == pytest.approx(1)


def test_clustering(benchmark):
    scores, gold = dense_scores(280)
    assert len(benchmark(corefx.cluster, scores)) == len(gold)
