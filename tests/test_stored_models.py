"""Models that a release wrote must open in every later one, and give the same clusters.

Never replace the files in tests/models/: add new ones beside them for a new format version. They
were trained on examples/tiny.conllu with an empty association table. The sanitized build has the
portable vector code, so there this also shows that it agrees with the dispatched code.
"""

import json
from pathlib import Path

import pytest

import corefx
from tests.examples import EXAMPLES

pytestmark = pytest.mark.kernel
MODELS = Path(__file__).with_name("models")
EXPECTED = json.loads((MODELS / "expected.json").read_text("utf-8"))
TEXT = "Tom built a boat. He painted it, and Ada thanked him. She liked the boat."


def answers(path):
    pipeline = corefx.load(path)
    results = list(pipeline.pipe(corefx.read(EXAMPLES / "tiny.conllu"), mentions="given"))
    if pipeline._front_end:
        results.append(pipeline.resolve(TEXT))
    return [" | ".join(map(", ".join, result.get_clusters())) for result in results]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_stored_model_opens_and_answers_as_it_did(name):
    assert answers(MODELS / name) == EXPECTED[name]
