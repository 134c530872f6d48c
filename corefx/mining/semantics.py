"""Inducing semantics by bootstrapping: seed nouns class other nouns, which class all usages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from corefx._core.knowledge.semantics import SemanticClass, Usage
from corefx._core.mining.observations import Label, Relation
from corefx.base.arrays import Bools, Doubles, Hashes, Ints
from corefx.knowledge.keys import find_rows
from corefx.knowledge.semantics import CLASS_ROOM, STEPS_PER_BIT, Semantics
from corefx.knowledge.words import VECTOR_LENGTH, WordKnowledge
from corefx.mining.observations import (
    ARTICLES,
    KIND,
    LABEL,
    WORD,
    Observations,
    Words,
    add_up,
    joined,
    words_of,
)
from corefx.mining.people import find_nicknames, gender_votes, person_facts
from corefx.mining.seeds import SEED_NOUNS

# What fewer articles say may be a detail of one person, and is never kept.
MIN_ARTICLES = 3
MIN_CONTEXT_ARTICLES = 8
ROUNDS = 3
HUMAN, OTHER = SemanticClass.HUMAN, SemanticClass.OTHER_CLASS
_IS_CLASS = np.isin(np.arange(CLASS_ROOM), list(SemanticClass))
_IS_THING = _IS_CLASS & (np.arange(CLASS_ROOM) != HUMAN)
# Column 0 is no class: it counts the votes of "it", for any class of things.
_SOME_THING = 0
# Naive Bayes takes a mention's usages for independent, which they are not: these temper each.
_TRUST = {
    Usage.AS_NAME: 1.0,
    Usage.AS_FIRST_WORD: 0.6,
    Usage.AS_LAST_WORD: 0.9,
    Usage.AS_VERB_OF_SUBJECT: 0.7,
    Usage.AS_VERB_OF_OBJECT: 0.7,
    Usage.AS_POSSESSION: 0.7,
    Usage.AS_PREPOSITION: 0.5,
}
# The share of a noun's articles in which it describes a name, for each naming level.
_NAMING_EDGES = (0.01, 0.04, 0.12)
# Bits of odds beyond these change no decision, and would only make the table larger.
_MAX_PRIOR_BITS = 12
_MAX_RATIO_BITS = 6


@dataclass(frozen=True)
class _Rows:
    """The usages that enough articles share. Row 0 stands for the others."""

    keys: Hashes
    articles: Doubles
    vectors: Doubles

    def of(self, usage: Words | int, words: Words) -> Ints:
        return find_rows(self.keys, joined(usage, words))

    def having(self, usage: Usage) -> Bools:
        return np.asarray(self.keys >> np.uint64(32) == usage)


def induce_semantics(
    batches: Callable[[], Iterable[Observations]], words: WordKnowledge
) -> Semantics | None:
    """None if the text is too small, or not English: if it lacks half the seeds of some class."""
    general = add_up(batch[_is_general(batch)] for batch in batches())
    rows = _shared_usages(general, words)
    seeds = {kind: rows.of(Usage.AS_NOUN, words_of(nouns)) for kind, nouns in SEED_NOUNS.items()}
    if any((found > 0).mean() < 0.5 for found in seeds.values()):
        return None
    naming = _tally(rows, general, Relation.DESCRIBES_NAME) / rows.articles
    # Threads would add up in a different order each time, and the same text must give one table.
    with threadpool_limits(1):
        nouns = _class_nouns(rows, general, seeds)
        votes, genders = np.zeros_like(nouns), np.zeros((len(nouns), 2))
        for batch in batches():
            _add_votes(rows, nouns, batch, votes, genders)
        beliefs, weights = _class_usages(rows, general, nouns, votes)
    gender, givenness = person_facts(rows.keys, rows.articles, beliefs[:, HUMAN], genders, general)
    descriptions, resumed = _find_descriptions(rows, general, beliefs)
    level = np.searchsorted(_NAMING_EDGES, naming + resumed / rows.articles)
    facts = np.column_stack([gender, givenness, level]).astype(np.uint8)
    facts[0] = weights[0] = 0
    nicknames = find_nicknames(general, rows.keys[givenness > 0].astype(np.uint32))
    steps = (2 * np.rint(weights * STEPS_PER_BIT / 2)).astype(np.int8)
    return Semantics(rows.keys, steps, facts, descriptions, nicknames)


def _is_general(batch: Observations) -> Bools:
    """All but the labels of names and contexts, which are many and need the nouns' classes."""
    kind = batch[:, KIND]
    is_relation = kind >= min(Relation)
    return np.asarray((batch[:, LABEL] == Label.SEEN) | (kind <= Usage.AS_ENDING) | is_relation)


def _shared_usages(general: Observations, words: WordKnowledge) -> _Rows:
    seen = general[(general[:, LABEL] == Label.SEEN) & (general[:, KIND] <= max(Usage))]
    least = np.where(seen[:, KIND] > Usage.AS_LAST_WORD, MIN_CONTEXT_ARTICLES, MIN_ARTICLES)
    endings = general[general[:, KIND] == Usage.AS_ENDING, WORD]
    ending, n_nouns = np.unique(endings, return_counts=True)
    seen = seen[seen[:, ARTICLES] >= least]
    # Shape 0 is the prior of a pronoun.
    more = [0, Usage.AS_SHAPE << 32, *joined(Usage.AS_ENDING, ending[n_nouns >= 20]).tolist()]
    keys = np.concatenate([np.array(more, dtype=np.uint64), joined(seen[:, KIND], seen[:, WORD])])
    articles = np.concatenate([np.ones(len(more)), seen[:, ARTICLES]])
    order = np.argsort(keys)
    halves = words.hashes.astype(np.uint32).astype(np.uint64)
    by_half = np.argsort(halves, kind="stable")
    found = by_half[find_rows(halves[by_half], keys[order].astype(np.uint32).astype(np.uint64))]
    return _Rows(keys[order], articles[order], words.vectors[found] / VECTOR_LENGTH)


def _tally(rows: _Rows, general: Observations, kind: int, *labels: Label) -> Doubles:
    """For each noun, the articles with this kind of observation."""
    found = general[(general[:, KIND] == kind) & np.isin(general[:, LABEL], labels or Label.SEEN)]
    nouns = rows.of(Usage.AS_NOUN, found[:, WORD])
    return np.bincount(nouns, found[:, ARTICLES], len(rows.keys)).astype(np.float64)


def _class_nouns(rows: _Rows, general: Observations, seeds: dict[SemanticClass, Ints]) -> Doubles:
    """Self-training on word vectors, corrected by each noun's pronouns and fellow descriptions."""
    is_noun = rows.having(Usage.AS_NOUN)
    seeded = np.zeros((len(rows.keys), CLASS_ROOM))
    for kind, found in seeds.items():
        seeded[found[found > 0], kind] = 1
    is_seed = seeded.any(axis=1)
    pairs = general[(general[:, KIND] == Usage.AS_NOUN) & (general[:, WORD] != general[:, LABEL])]
    noun, fellow = (rows.of(Usage.AS_NOUN, pairs[:, column]) for column in (WORD, LABEL))
    personal = _tally(rows, general, Usage.AS_NOUN, Label.SAID_HE, Label.SAID_SHE, Label.SAID_WHO)
    impersonal = _tally(rows, general, Usage.AS_NOUN, Label.SAID_IT)
    # The log-likelihood ratio of two Poisson rates, tempered as the counts grow.
    evidence = 3 * personal - 2 * impersonal - 0.1 * rows.articles
    person_odds = 2.0 ** (evidence / np.sqrt(1 + rows.articles / 5)).clip(-5, 5)
    endings = general[general[:, KIND] == Usage.AS_ENDING]
    ending = np.zeros(len(rows.keys), dtype=np.int32)
    ending[rows.of(Usage.AS_NOUN, endings[:, LABEL])] = rows.of(Usage.AS_ENDING, endings[:, WORD])
    has_vector = rows.vectors.any(axis=1)
    beliefs = seeded
    is_taught = is_seed
    for _ in range(ROUNDS):
        prior = _predict(rows.vectors, beliefs, is_taught, is_noun, strength=20)
        alike = np.zeros_like(prior)
        np.add.at(alike, ending, prior * (is_noun & has_vector)[:, None])
        prior[~has_vector] = _normalised(alike + 3 * _normalised(alike.sum(axis=0)))[
            ending[~has_vector]
        ]
        votes = np.zeros_like(prior)
        np.add.at(votes, noun, beliefs[fellow] * pairs[:, ARTICLES, None])
        # Almost anything may be called a "part" or a "result".
        votes[:, OTHER] *= 0.3
        # Stray votes come with frequency, so the prior's weight does too.
        weight = 3 + 0.02 * rows.articles
        beliefs = _normalised(votes + weight[:, None] * prior) * prior**0.3
        beliefs[:, HUMAN] *= person_odds
        beliefs = _normalised(beliefs) * is_noun[:, None]
        beliefs[is_seed] = _normalised(seeded + 0.01 * beliefs)[is_seed]
        is_taught = is_seed | ((beliefs.max(axis=1) > 0.75) & (votes.sum(axis=1) >= 5))
    # A "printer" is often enough "it" to be no sure person.
    doubt = 1.5 * (impersonal - 0.05 * personal).clip(0) * ~is_seed
    excess = (beliefs[:, HUMAN] - (personal + 2) / (personal + 2 + doubt)).clip(0)
    others = _normalised(prior * _IS_THING)
    return np.asarray(beliefs + excess[:, None] * (others - (np.arange(CLASS_ROOM) == HUMAN)))


def _predict(
    vectors: Doubles, beliefs: Doubles, is_taught: Bools, is_wanted: Bools, strength: float
) -> Doubles:
    """Class probabilities by logistic regression; the mean for a word without a vector."""
    has_vector = vectors.any(axis=1)
    taught, wanted = is_taught & has_vector, is_wanted & has_vector
    result = np.tile(_normalised(beliefs[is_taught].sum(axis=0) + _IS_CLASS), (len(vectors), 1))
    targets = beliefs[taught].argmax(axis=1)
    if len(set(targets.tolist())) > 1:
        model = LogisticRegression(C=strength, max_iter=1000).fit(vectors[taught], targets)
        result[wanted] *= 0.01
        result[np.ix_(wanted, model.classes_)] += 0.99 * model.predict_proba(vectors[wanted])
    return result


def _add_votes(
    rows: _Rows, nouns: Doubles, batch: Observations, votes: Doubles, genders: Doubles
) -> None:
    batch = batch[(batch[:, LABEL] != Label.SEEN) & (batch[:, KIND] <= max(Usage))]
    usage, label = rows.of(batch[:, KIND], batch[:, WORD]), batch[:, LABEL]
    said = nouns[rows.of(Usage.AS_NOUN, label)]
    said[(label >= Label.SAID_HE) & (label <= Label.SAID_WHO), HUMAN] = 1
    said[label == Label.SAID_IT, _SOME_THING] = 1
    # "Paris is the result of..." does not say what Paris is.
    said[np.isin(batch[:, KIND], range(Usage.AS_SHAPE, Usage.AS_LAST_WORD + 1)), OTHER] *= 0.2
    # An ending is wanted for rare nouns, so frequent ones count no more than those.
    count = np.where(batch[:, KIND] == Usage.AS_ENDING, 0, batch[:, ARTICLES])
    for total, added in (votes, said), (genders, gender_votes(label)):
        for column in range(total.shape[1]):
            total[:, column] += np.bincount(usage, added[:, column] * count, len(total))


def _class_usages(
    rows: _Rows, general: Observations, nouns: Doubles, votes: Doubles
) -> tuple[Doubles, Doubles]:
    """Each usage's class probabilities, and its weights in bits: a prior or a likelihood ratio."""
    endings = general[general[:, KIND] == Usage.AS_ENDING]
    spelled = nouns[rows.of(Usage.AS_NOUN, endings[:, LABEL])]
    np.add.at(votes, rows.of(Usage.AS_ENDING, endings[:, WORD]), spelled)
    votes[0] = 0
    things = votes * _IS_THING
    votes = votes * _IS_CLASS + votes[:, [_SOME_THING]] * _normalised(things + _IS_THING / 100)
    # A wrong parse gives a place a person's description more often than the reverse.
    votes[:, HUMAN] = np.maximum(votes[:, HUMAN] - 0.1 * things.sum(axis=1), 0.05 * votes[:, HUMAN])
    beliefs = np.where(
        rows.having(Usage.AS_NOUN)[:, None], nouns, _normalised(votes + _IS_CLASS / 4)
    )
    bits = np.log2(beliefs + 1e-9)
    weights = (bits - bits.max(axis=1, keepdims=True)).clip(-_MAX_PRIOR_BITS)
    for usage, trust in _TRUST.items():
        has = rows.having(usage)
        own, usual = votes[has], _normalised(votes[has].sum(axis=0) + _IS_CLASS)
        prior, weight = usual, 10.0
        if usage <= Usage.AS_LAST_WORD:
            is_sure = (own.sum(axis=1) >= 2) & (_normalised(own).max(axis=1) > 0.6)
            prior = _predict(rows.vectors[has], _normalised(own), is_sure, has[has], strength=3)
            prior, weight = np.where(rows.vectors[has].any(axis=1)[:, None], prior, usual), 2.0
        beliefs[has] = _normalised(own + weight * prior)
        ratio = np.log2((beliefs[has] + 1e-4) / (usual + 1e-4))
        weights[has] = trust * ratio.clip(-_MAX_RATIO_BITS, _MAX_RATIO_BITS)
    # People's names are described more often than others, so the votes overstate their share.
    weights[rows.having(Usage.AS_SHAPE), HUMAN] -= 1
    subjects = votes[rows.having(Usage.AS_VERB_OF_SUBJECT)].sum(axis=0) + _IS_CLASS
    weights[rows.keys == Usage.AS_SHAPE << 32] = np.log2(subjects / subjects.max() + 1e-3)
    return beliefs, weights * _IS_CLASS


def _find_descriptions(
    rows: _Rows, general: Observations, beliefs: Doubles
) -> tuple[Hashes, Doubles]:
    """The pairs of a word and a noun of its class, and how often each noun resumes such a word."""
    pairs = general[np.isin(general[:, KIND], (Relation.HYPERNYM, Relation.RESUMED))]
    noun = rows.of(Usage.AS_NOUN, pairs[:, LABEL])
    # No pair is kept for a person: what is said of "Smith" is said of somebody.
    said = beliefs[noun] * ~np.isin(np.arange(CLASS_ROOM), (HUMAN, OTHER))
    is_impersonal = beliefs[noun].argmax(axis=1) != HUMAN
    fit = np.zeros(len(pairs))
    for usage in Usage.AS_NOUN, Usage.AS_NAME, Usage.AS_LAST_WORD:
        word = rows.of(usage, pairs[:, WORD])
        fit = np.maximum(fit, (beliefs[word] * said).sum(axis=1) * (word > 0))
    is_kept = is_impersonal & (fit > 0.2) & (noun > 0)
    is_resumed = is_kept & (pairs[:, KIND] == Relation.RESUMED)
    resumed = np.zeros(len(rows.keys))
    np.maximum.at(resumed, noun[is_resumed], pairs[is_resumed, ARTICLES])
    shared = pairs[is_kept & (pairs[:, ARTICLES] >= MIN_ARTICLES)]
    return np.union1d(np.zeros(1, np.uint64), joined(shared[:, WORD], shared[:, LABEL])), resumed


def _normalised(weights: Doubles) -> Doubles:
    return np.asarray(weights / np.maximum(weights.sum(axis=-1, keepdims=True), 1e-12))
