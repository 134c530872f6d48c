"""Each stage on GUM dev, for comparing two commits with pytest-benchmark.

pytest benchmarks --benchmark-autosave --benchmark-compare
"""

import pytest

import corefx
from benchmarks.harness import data_folder
from benchmarks.planted import dense_scores
from benchmarks.texts import raw_texts
from corefx.text.inputs import as_document

STAGES = ("tokenise", "tag and parse", "detect mentions", "resolve")


@pytest.mark.parametrize("stage", STAGES)
def test_pipeline_stage(benchmark, stage):
    pipeline, items = corefx.load(), raw_texts()
    front_end = pipeline._front_end
    *before, timed = (as_document, front_end.annotate, front_end.detect, pipeline.resolver.predict)[
        : STAGES.index(stage) + 1
    ]
    for step in before:
        items = list(map(step, items))
    assert len(benchmark(lambda: list(map(timed, items)))) == len(items)


def test_reading(benchmark):
    documents = benchmark(lambda: list(corefx.read(data_folder() / "gum/dev.conllu.gz")))
    assert all(len(document.mentions) for document in documents)


def test_scoring(benchmark):
    key = list(corefx.read(data_folder() / "gum/dev.conllu.gz"))
    assert benchmark(lambda: corefx.score(key, key).conll) == pytest.approx(1)


def test_clustering(benchmark):
    scores, gold = dense_scores(280)
    assert len(benchmark(corefx.cluster, scores)) == len(gold)
