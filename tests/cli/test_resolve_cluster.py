import json
import os
import signal
from pathlib import Path

import pytest

import corefx
from corefx.pipeline import pipeline
from tests.cluster import local_cluster

pytest.importorskip("distributed")

EXAMPLES = Path(__file__).parents[2] / "examples"
WORDS = (EXAMPLES / "story.txt").read_text("utf-8").split()
TEXTS = [" ".join(WORDS[start:]) for start in range(40)]


@pytest.fixture(scope="module")
def client():
    with local_cluster() as client:
        yield client


@pytest.fixture(autouse=True)
def small_tasks(monkeypatch):
    monkeypatch.setattr(pipeline, "_CLUSTER_BATCH", (3, 3000))


@pytest.mark.parametrize("corpus", [False, True])
def test_a_scheduler_changes_no_byte(cli, client, corpus):
    lines = "\n".join([json.dumps({"text": text}) for text in TEXTS[:9]] + ["{}"])
    data = (EXAMPLES / "tiny.conllu").read_bytes() if corpus else lines
    here = cli("resolve", "--on-error", "skip", stdin=data)
    there = cli(
        "resolve", "--on-error", "skip", "--scheduler", client.scheduler.address, stdin=data
    )
    assert here.status == 0 and here.out and there[:2] == here[:2] and here.err in there.err


def test_a_killed_worker_changes_no_result(client):
    english, results = corefx.load(), []
    for result in english.pipe(TEXTS, client=client):
        results.append(result.to_dict())
        if len(results) == 4:
            os.kill(min(client.run(os.getpid).values()), signal.SIGKILL)
    assert results == [result.to_dict() for result in english.pipe(TEXTS)]
    assert result.explain(result.clusters[0][1])
