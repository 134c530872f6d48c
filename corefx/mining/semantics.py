"""Inducing semantics by bootstrapping: seed nouns class other nouns, which class all usages."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corefx._core.knowledge.semantics import Usage
from corefx._core.mining.numbering import Numbering
from corefx._core.mining.observations import Label, Relation
from corefx.base.arrays import Bools, Doubles, Hashes
from corefx.knowledge.semantics import STEPS_PER_BIT, Semantics
from corefx.mining.nouns import class_nouns
from corefx.mining.observations import (
    ARTICLES,
    KIND,
    LABEL,
    WORD,
    Observations,
    add_up,
    joined,
    words_of,
)
from corefx.mining.people import find_nicknames, gender_votes, person_facts
from corefx.mining.seeds import SEED_NOUNS, TIME_NAMES
from corefx.mining.usages import (
    HUMAN,
    IS_CLASS,
    IS_THING,
    MIN_ARTICLES,
    OTHER,
    PRONOUN_PRIOR,
    Usages,
    normalised,
    predict_classes,
)

# Column 0 is no class: it counts the votes of "it", for any class of things.
_SOME_THING = 0
# Naive Bayes takes a mention's usages for independent, which they are not: these temper each.
_TRUST = {
    Usage.AS_NAME: 1.0,
    Usage.AS_FIRST_WORD: 0.75,
    Usage.AS_LAST_WORD: 0.9,
    Usage.AS_VERB_OF_SUBJECT: 0.7,
    Usage.AS_VERB_OF_OBJECT: 0.7,
    Usage.AS_POSSESSION: 0.7,
    Usage.AS_PREPOSITION: 0.5,
}
# The share of a noun's articles in which it describes a name, for each naming level.
_THING_NAMING_EDGES = (0.02, 0.05, 0.11)
_PERSON_NAMING_EDGES = (0.12, 0.28, 0.42)
_SHARPENING = 1.7
# Bits of odds beyond these change no decision, and would only make the table larger.
_MAX_PRIOR_BITS = 12
_MAX_RATIO_BITS = 6


def induce_semantics(
    batches: Callable[[], Iterable[Observations]], hashes: Hashes, vectors: NDArray[np.int8]
) -> Semantics | None:
    """None if the text is too small, or not English: if it lacks half the seeds of some class."""
    general = add_up(batch.compress(_is_general(batch), axis=0) for batch in batches())
    usages = Usages.shared(general, hashes, vectors)
    seeds = {kind: usages.of(Usage.AS_NOUN, words_of(nouns)) for kind, nouns in SEED_NOUNS.items()}
    if any((found > 0).mean() < 0.5 for found in seeds.values()):
        return None
    naming = usages.tally(general, Relation.DESCRIBES_NAME, Label.SEEN) / usages.articles
    nouns = class_nouns(usages, general, batches(), seeds)
    votes, genders = np.zeros_like(nouns), np.zeros((len(nouns), 2))
    for batch in batches():
        _add_votes(usages, nouns, batch, votes, genders)
    beliefs, weights = _class_usages(usages, general, nouns, votes)
    gender, givenness = person_facts(
        usages.keys, usages.articles, beliefs[:, HUMAN], genders, general
    )
    descriptions, resumed = _find_descriptions(usages, general, beliefs)
    level = np.where(
        nouns[:, HUMAN] > 0.9,
        np.searchsorted(_PERSON_NAMING_EDGES, naming),
        np.searchsorted(_THING_NAMING_EDGES, naming + resumed / usages.articles),
    )
    facts = np.column_stack([gender, givenness, level]).astype(np.uint8)
    facts[0] = weights[0] = 0
    nicknames = find_nicknames(general, usages.keys[givenness > 0].astype(np.uint32))
    steps = (2 * np.rint(weights * STEPS_PER_BIT / 2)).astype(np.int8)
    return Semantics(usages.keys, steps, facts, descriptions, nicknames)


def _is_general(batch: Observations) -> Bools:
    """All but the labels of names and contexts, which are many and need the nouns' classes."""
    kind = batch[:, KIND]
    is_relation = kind >= min(Relation)
    return np.asarray(
        np.isin(batch[:, LABEL], (Label.SEEN, Label.SAID_WHO))
        | (kind <= Usage.AS_ENDING)
        | is_relation
    )


def _add_votes(
    usages: Usages, nouns: Doubles, batch: Observations, votes: Doubles, genders: Doubles
) -> None:
    usage = usages.of(batch[:, KIND], batch[:, WORD])
    # An ending is wanted for rare nouns, so it gets one vote from each noun, later.
    is_vote = (usage > 0) & (batch[:, LABEL] != Label.SEEN) & (batch[:, KIND] != Usage.AS_ENDING)
    usage, batch = usage[is_vote], batch.compress(is_vote, axis=0)
    label = batch[:, LABEL]
    said = nouns[usages.of(Usage.AS_NOUN, label)]
    said[(label >= Label.SAID_HE) & (label <= Label.SAID_WHO), HUMAN] = 1
    said[label == Label.SAID_IT, _SOME_THING] = 1
    # "Paris is the result of..." does not say what Paris is.
    said[np.isin(batch[:, KIND], range(Usage.AS_SHAPE, Usage.AS_LAST_WORD + 1)), OTHER] *= 0.2
    rows, first = Numbering().add(usage.astype(np.uint64))
    cells = batch[:, ARTICLES].astype(np.float64), rows, np.arange(len(rows) + 1)
    summing = sparse.csc_array(cells, shape=(len(first), len(rows)))
    votes[usage[first]] += summing @ said
    genders[usage[first]] += summing @ gender_votes(label)


def _class_usages(
    usages: Usages, general: Observations, nouns: Doubles, votes: Doubles
) -> tuple[Doubles, Doubles]:
    """Each usage's class probabilities, and its weights in bits: a prior or a likelihood ratio."""
    endings = general[general[:, KIND] == Usage.AS_ENDING]
    spelled = nouns[usages.of(Usage.AS_NOUN, endings[:, LABEL])]
    np.add.at(votes, usages.of(Usage.AS_ENDING, endings[:, WORD]), spelled)
    times = usages.of(Usage.AS_NAME, words_of(TIME_NAMES))
    votes[times, OTHER] += 10 + 10 * votes[times].sum(axis=1)
    votes[0] = 0
    things = votes * IS_THING
    votes = votes * IS_CLASS + votes[:, [_SOME_THING]] * normalised(things + IS_THING / 100)
    # A wrong parse gives a place a person's description more often than the reverse.
    votes[:, HUMAN] = np.maximum(votes[:, HUMAN] - 0.1 * things.sum(axis=1), 0.05 * votes[:, HUMAN])
    beliefs = np.where(
        usages.having(Usage.AS_NOUN)[:, None], nouns, normalised(votes + IS_CLASS / 4)
    )
    bits = np.log2(beliefs + 1e-9)
    weights = (bits - bits.max(axis=1, keepdims=True)).clip(-_MAX_PRIOR_BITS)
    for usage, trust in _TRUST.items():
        has = usages.having(usage)
        own, usual = votes[has], normalised(votes[has].sum(axis=0) + IS_CLASS)
        prior, weight = usual, 10.0
        if usage <= Usage.AS_LAST_WORD:
            # Wrong parses scatter votes over all classes, which this takes back.
            own = normalised(own**_SHARPENING) * own.sum(axis=1, keepdims=True)
            is_sure = (own.sum(axis=1) >= 2) & (normalised(own).max(axis=1) > 0.6)
            prior = predict_classes(usages.vectors[has], normalised(own), is_sure, strength=3)
            prior, weight = (
                np.where(usages.vectors[has].any(axis=1, keepdims=True), prior, usual),
                2.0,
            )
        beliefs[has] = normalised(own + weight * prior)
        ratio = np.log2((beliefs[has] + 1e-4) / (usual + 1e-4))
        weights[has] = trust * ratio.clip(-_MAX_RATIO_BITS, _MAX_RATIO_BITS)
    # People's names are described more often than others, so the votes overstate their share.
    weights[usages.having(Usage.AS_SHAPE), HUMAN] -= 1
    subjects = votes[usages.having(Usage.AS_VERB_OF_SUBJECT)].sum(axis=0) + IS_CLASS
    weights[usages.keys == PRONOUN_PRIOR] = np.log2(subjects / subjects.max() + 1e-3)
    return beliefs, weights * IS_CLASS


def _find_descriptions(
    usages: Usages, general: Observations, beliefs: Doubles
) -> tuple[Hashes, Doubles]:
    """The pairs of a word and a noun of its class, and how often each noun resumes such a word."""
    pairs = general[np.isin(general[:, KIND], (Relation.HYPERNYM, Relation.RESUMED))]
    noun = usages.of(Usage.AS_NOUN, pairs[:, LABEL])
    # No pair is kept for a person: what is said of "Smith" is said of somebody.
    said = beliefs[noun] * IS_THING
    # "The population" follows a town's name too.
    said[pairs[:, KIND] == Relation.RESUMED, OTHER] = 0
    is_impersonal = beliefs[noun].argmax(axis=1) != HUMAN
    fit = np.zeros(len(pairs))
    for usage in Usage.AS_NOUN, Usage.AS_NAME, Usage.AS_LAST_WORD:
        word = usages.of(usage, pairs[:, WORD])
        fit = np.maximum(fit, (beliefs[word] * said).sum(axis=1) * (word > 0))
    is_kept = is_impersonal & (fit > 0.2) & (noun > 0)
    is_resumed = is_kept & (pairs[:, KIND] == Relation.RESUMED)
    resumed = np.zeros(len(usages.keys))
    np.maximum.at(resumed, noun[is_resumed], pairs[is_resumed, ARTICLES])
    shared = pairs[is_kept & (pairs[:, ARTICLES] >= MIN_ARTICLES)]
    return np.union1d(np.zeros(1, np.uint64), joined(shared[:, WORD], shared[:, LABEL])), resumed
