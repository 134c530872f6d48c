"""The shipped model's CoNLL F1 on GUM's development set may not fall."""

import pytest

import corefx
from tests.models.make import GUM_DEV, scores


@pytest.mark.parametrize(("effort", "given", "from_tokens"), [("high", 74, 61.6), ("low", 72, 58)])
def test_the_shipped_model_keeps_its_scores(data, effort, given, from_tokens):
    """Given mentions come with gold syntax, and tokens with gold sentences and speakers."""
    found = scores(corefx.load(effort=effort), list(corefx.read(data / GUM_DEV)))
    assert found["given"] >= given and found["detect"] >= from_tokens
