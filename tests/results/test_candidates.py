import pickle

import pytest

import corefx
from corefx.resolvers.registry import METHODS
from tests.examples import EXAMPLES
from tests.test_stored_models import MODELS

STORY = (EXAMPLES / "story.txt").read_text("utf-8")


def test_a_pronoun_lists_those_it_may_be():
    result = corefx.load().resolve("Ada met Grace. Tom waved. She smiled.")
    (first, high), (second, low), *rest = result.mentions[-1].candidates
    assert {first.text, second.text} == {"Ada", "Grace"} and high + low > 0.8
    assert first == result.mentions[-1].antecedent and all(share < 0.05 for _, share in rest)
    assert result.mentions[0].candidates == []


@pytest.mark.parametrize("name", ["", *METHODS, "samplerank-paper"])
def test_candidates_are_earlier_sorted_and_hold_the_antecedent(name):
    pipeline = corefx.load(min(MODELS.glob(f"version-1/{name}*.model")) if name else None)
    for text in STORY + ' "I saw you," Ada told Tom.', "Rain.", "":
        mentions = pipeline.resolve(text).mentions
        for number, mention in enumerate(mentions):
            found = dict(mention.candidates)
            assert set(found) <= set(mentions[:number])
            assert mention.antecedent is None or mention.antecedent in found
            shares = list(found.values())
            assert shares == sorted(shares, reverse=True) and all(0 <= p <= 1 for p in shares)
            assert name in ("ainf", "sucre") or sum(shares) < 1.0001


def test_a_pickled_result_says_that_it_has_no_model():
    result = pickle.loads(pickle.dumps(corefx.load().resolve(STORY)))
    with pytest.raises(corefx.UsageError, match="no model"):
        _ = result.mentions[1].candidates
