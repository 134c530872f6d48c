from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefx.features.attributes import describe
from corefx.resolvers.kobdani.chains import Linking, Links
from tests.reference import association as twin
from tests.resolvers.parsed import clause, parsed

pytestmark = pytest.mark.kernel
SIZE = 7
MENTIONS = describe(parsed(*[clause("Ada")] * SIZE))
ESTIMATES = st.dictionaries(
    st.sampled_from([(i, j) for j in range(SIZE) for i in range(j)]),
    st.sampled_from([0.0, 0.3, 0.499, 0.5, 0.7, 1.0]),
)


def link(linking, mentions, estimate):
    """The prediction, when the pairs come in one chunk for each anaphor."""
    chunks = []
    for anaphor in range(len(mentions)):
        first = sorted(i for i, j in estimate if j == anaphor)
        scores = np.float64([estimate[i, anaphor] for i in first])
        chunks.append(Links(np.int32(first), np.full(len(first), anaphor, np.int32), scores))
    return linking.chains(mentions, chunks)


def chains_of(prediction):
    members = defaultdict(set)
    for mention, label in enumerate(prediction.labels.tolist()):
        members[label].add(mention)
    return set(map(frozenset, members.values()))


@given(ESTIMATES)
def test_chains_are_those_of_the_figure_or_of_best_first(estimate):
    assert chains_of(link(Linking(), MENTIONS, estimate)) == twin.figure_3(SIZE, estimate)
    best = link(Linking(best_first=True), MENTIONS, estimate)
    assert chains_of(best) == twin.best_first(SIZE, estimate)


@given(ESTIMATES, st.booleans())
def test_each_mention_but_the_first_of_a_chain_has_an_antecedent_in_it(estimate, best_first):
    prediction = link(Linking(best_first), MENTIONS, estimate)
    for chain in chains_of(prediction):
        first, *rest = sorted(chain)
        assert prediction.antecedent[first] == -1
        for mention in rest:
            antecedent = prediction.antecedent[mention]
            assert antecedent in chain and antecedent < mention
            expected = max(estimate.get((antecedent, mention), 0), 0.5)
            assert prediction.confidence[mention] == pytest.approx(expected)


def test_the_veto_keeps_he_and_she_from_joining_through_a_name():
    mentions = describe(parsed(*map(clause, ["Kim", "Lee", "he", "she"])))
    estimate = {(1, 2): 0.8, (1, 3): 0.9, (0, 2): 0.6}
    assert link(Linking(best_first=True), mentions, estimate).labels.tolist() == [0, 1, 1, 1]
    for best_first in (True, False):
        assert link(Linking(best_first, True), mentions, estimate).labels.tolist() == [0, 1, 0, 1]
