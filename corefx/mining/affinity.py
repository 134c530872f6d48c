"""Which pronouns refer to which words, learned by EM from the markables before each pronoun.

In the model a pronoun picks a subject or possessor by how the two are placed, and that
markable's word picks "he", "she", "it" or "they". No label says which markable it was.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefx._core.text.categories import Form, Role
from corefx.base.arrays import Doubles, Ints, Longs, as_ints
from corefx.features.attributes import Records
from corefx.knowledge.words import TRAIT_STEPS_PER_BIT, TRAITS

REACH = 12
ROUNDS = 5
# How many pronouns' worth of its class's affinities each word starts with.
CLASS_WEIGHT = 2.0
_SENTENCE_GAPS = 4
# The sentence gap, the markable's role, whether it is a pronoun, whether the pronoun is possessive.
_PLACEMENTS = (_SENTENCE_GAPS, len(Role) + 1, 2, 2)
_IMPOSSIBLE = int(np.prod(_PLACEMENTS))


class Choices(NamedTuple):
    """A row for each third-person pronoun, and a column for each of the markables before it."""

    trait: Ints
    """The pronoun, as a place in TRAITS; one column."""
    first_word: Ints
    last_word: Ints
    """The two differ in a name such as "Mary Smith"."""
    placement: Ints


def list_choices(markables: Records, sentence: Longs, first_token: Longs) -> Ints:
    """The arrays of `Choices`, stacked. Words are given as tokens of the whole batch.

    `first_token` is that of each markable's document, and `sentence` leaps between documents.
    """
    form, head = markables["form"], first_token + markables["head"]
    pronoun = np.flatnonzero((form >= Form.HE) & (form <= Form.THEY))[:, None]
    before = pronoun - np.arange(1, REACH + 1)
    is_possible = before >= 0
    before = before.clip(0)
    gap = sentence[pronoun] - sentence[before]
    # In "his book", the book starts first but is no antecedent.
    is_possible &= (head[before] < head[pronoun]) & (gap < _SENTENCE_GAPS)
    # With other roles, EM takes "born in Paris. He" for evidence about Paris.
    role = markables["role"][before]
    is_possible &= (role == Role.SUBJECT) | (role == Role.POSSESSOR)
    facts = (
        gap,
        role,
        markables["is_pronoun"][before],
        markables["is_possessive"][pronoun],
    )
    placement = np.ravel_multi_index(facts, _PLACEMENTS, mode="clip")
    choices = np.broadcast_arrays(
        form[pronoun] - Form.HE,
        head[before],
        (first_token + markables["core"])[before],
        np.where(is_possible, placement, _IMPOSSIBLE),
    )
    return as_ints(np.stack(choices)[:, is_possible.any(axis=1)])


def induce_traits(batches: Sequence[Choices], classes: NDArray[np.int16]) -> NDArray[np.int8]:
    """`WordKnowledge.traits` for words in these classes."""
    usual = np.ones(len(TRAITS))
    for batch in batches:
        usual += np.bincount(batch.trait[:, 0], minlength=len(TRAITS))
    usual /= usual.sum()
    model = _Model(np.tile(usual, (len(classes), 1)))
    for _ in range(ROUNDS):
        counts = model.improve_salience(batches)
        class_counts = np.zeros((classes.max() + 1, len(TRAITS)))
        np.add.at(class_counts, classes, counts)
        model.emission = _smoothed(counts, _smoothed(class_counts, usual)[classes])
    traits = np.rint(TRAIT_STEPS_PER_BIT * np.log2(model.emission / usual)).clip(-127, 127)
    traits[0] = 0
    return np.asarray(traits, dtype=np.int8)


def _smoothed(counts: Doubles, prior: Doubles) -> Doubles:
    weight = counts.sum(axis=1, keepdims=True) + CLASS_WEIGHT
    return np.asarray((counts + CLASS_WEIGHT * prior) / weight)


class _Model:
    def __init__(self, emission: Doubles) -> None:
        self.emission = emission
        self.by_placement = np.append(np.ones(_IMPOSSIBLE), 0)
        self.by_distance = 0.9 ** np.arange(REACH)

    def improve_salience(self, batches: Sequence[Choices]) -> Doubles:
        """One EM step for the weights of placements; returns each word's expected pronouns."""
        counts = np.zeros(self.emission.size)
        # What the model expects before it sees the pronouns, and after.
        placements, distances = np.ones((2, _IMPOSSIBLE + 1)), np.ones((2, REACH))
        for batch in batches:
            first, last = (words * len(TRAITS) + batch.trait for words in batch[1:3])
            prior = _normalised(self.by_placement.take(batch.placement) * self.by_distance)
            posterior = _normalised(prior * (self.emission.take(first) + self.emission.take(last)))
            np.add.at(counts, first.ravel(), posterior.ravel())
            np.add.at(counts, last.ravel(), (posterior * (first != last)).ravel())
            for stage, belief in enumerate((prior, posterior)):
                np.add.at(placements[stage], batch.placement.ravel(), belief.ravel())
                distances[stage] += belief.sum(axis=0)
        self.by_placement *= placements[1] / placements[0]
        self.by_distance *= distances[1] / distances[0]
        return counts.reshape(self.emission.shape)


def _normalised(weights: Doubles) -> Doubles:
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))
