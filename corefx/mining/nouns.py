"""Inducing the semantic classes of common nouns: first person or thing, then which thing."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from corefx._core.knowledge.semantics import SemanticClass, Usage
from corefx._core.mining.observations import Label
from corefx.base.arrays import Doubles, Ints
from corefx.knowledge.semantics import CLASS_ROOM
from corefx.mining.observations import ARTICLES, KIND, LABEL, WORD, Observations
from corefx.mining.usages import HUMAN, IS_THING, OTHER, Usages, normalised, predict_classes

ROUNDS = 3
# A noun's own pronouns make it a training example once it is in this many articles.
MIN_TAUGHT_ARTICLES = 15
_ARGUMENTS = (Usage.AS_VERB_OF_SUBJECT, Usage.AS_VERB_OF_OBJECT, Usage.AS_POSSESSION)


def class_nouns(
    usages: Usages,
    general: Observations,
    batches: Iterable[Observations],
    seeds: dict[SemanticClass, Ints],
) -> Doubles:
    """Shape (usages, CLASS_ROOM): each noun's class probabilities, and zeros for other rows."""
    endings = general[general[:, KIND] == Usage.AS_ENDING]
    ending = np.zeros(len(usages), dtype=np.int32)
    noun = usages.of(Usage.AS_NOUN, endings[:, LABEL])
    ending[noun] = usages.of(Usage.AS_ENDING, endings[:, WORD])
    seeded = np.zeros((len(usages), CLASS_ROOM))
    for kind, rows in seeds.items():
        seeded[rows[rows > 0], kind] = 1
    human = _personhood(usages, general, _argument_profiles(usages, general, batches), ending)
    beliefs = _thing_classes(usages, general, seeded * IS_THING, human) * (1 - human[:, None])
    beliefs[:, HUMAN] = human
    is_seed = seeded.any(axis=1)
    beliefs[is_seed] = normalised(seeded + 0.01 * beliefs)[is_seed]
    return np.asarray(beliefs * usages.having(Usage.AS_NOUN)[:, None])


def _argument_profiles(
    usages: Usages, general: Observations, batches: Iterable[Observations]
) -> Doubles:
    """For each role, how often a noun has it, and how its governors lean to "he" and "she"."""
    said = general[np.isin(general[:, KIND], _ARGUMENTS) & (general[:, LABEL] == Label.SAID_WHO)]
    personal = usages.total(usages.of(said[:, KIND], said[:, WORD]), said[:, ARTICLES])
    lean = np.log((personal + 0.5) / (usages.articles + 5))
    for usage in _ARGUMENTS:
        has = usages.having(usage)
        lean[has] -= lean[has] @ normalised(usages.articles[has])
    lean[0] = 0
    counts, sums = np.zeros((2, len(_ARGUMENTS), len(usages)))
    for batch in batches:
        for place, usage in enumerate(_ARGUMENTS):
            found = batch.compress(batch[:, KIND] == usage, axis=0)
            noun, articles = usages.of(Usage.AS_NOUN, found[:, LABEL]), found[:, ARTICLES]
            counts[place] += usages.total(noun, articles)
            sums[place] += usages.total(noun, articles * lean[usages.of(usage, found[:, WORD])])
    return np.vstack([counts / (counts.sum(axis=0) + usages.articles + 3), sums / (counts + 3)]).T


def _personhood(usages: Usages, general: Observations, profiles: Doubles, ending: Ints) -> Doubles:
    """P(person), by a classifier that the nouns with clear pronouns teach, and by its own."""
    personal = usages.tally(general, Usage.AS_NOUN, Label.SAID_HE, Label.SAID_SHE, Label.SAID_WHO)
    impersonal = usages.tally(general, Usage.AS_NOUN, Label.SAID_IT)
    articles = usages.articles
    is_common = usages.having(Usage.AS_NOUN) & (articles >= MIN_TAUGHT_ARTICLES)
    is_person = is_common & (personal >= np.maximum(4 * impersonal + 2, 0.04 * articles))
    is_taught = is_person | (is_common & (personal <= impersonal) & (personal <= 0.02 * articles))
    odds = np.zeros(len(usages))
    if 0 < is_person.sum() < is_taught.sum():
        # Each noun is left out of its own ending's share.
        people, all_nouns = (
            usages.total(ending, v)[ending] - v
            for v in np.array([is_person, is_taught], dtype=np.float64)
        )
        spelling = logit((people + 0.3) / (all_nouns + 2))
        features = np.column_stack([spelling, 3 * profiles, usages.vectors])
        has_vector = usages.vectors.any(axis=1)
        for is_wanted, width in (~has_vector, 1 + profiles.shape[1]), (has_vector, None):
            model = LogisticRegression(max_iter=1000)
            model.fit(features[is_taught, :width], is_person[is_taught])
            odds[is_wanted] = model.decision_function(features[:, :width])[is_wanted]
    # A log-likelihood ratio of Poisson rates, tempered as the counts grow.
    evidence = (2.5 * personal - 1.5 * impersonal - 0.03 * articles) / np.sqrt(1 + articles / 10)
    # A "printer" is often enough "it" to be no sure person.
    doubt = 1.5 * (impersonal - 0.05 * personal).clip(0)
    ceiling = (personal + 2) / (personal + 2 + doubt)
    return np.asarray(np.minimum(expit(odds + evidence.clip(-3, 3)), ceiling))


def _thing_classes(
    usages: Usages, general: Observations, seeded: Doubles, human: Doubles
) -> Doubles:
    """P(class | thing): self-training on word vectors, and votes of co-occurring descriptions."""
    vectors = usages.vectors * usages.having(Usage.AS_NOUN)[:, None]
    pairs = general[(general[:, KIND] == Usage.AS_NOUN) & (general[:, WORD] != general[:, LABEL])]
    noun, fellow = (usages.of(Usage.AS_NOUN, pairs[:, column]) for column in (WORD, LABEL))
    strength = (pairs[:, ARTICLES] * (1 - human[fellow]) * (fellow > 0))[:, None]
    is_seed = np.asarray(seeded.any(axis=1))
    is_taught = is_seed
    beliefs = seeded
    for _ in range(ROUNDS):
        prior = normalised(predict_classes(vectors, beliefs, is_taught, strength=20) * IS_THING)
        votes = np.zeros_like(prior)
        np.add.at(votes, noun, beliefs[fellow] * strength)
        # Almost anything may be called a "part" or a "result".
        votes[:, OTHER] *= 0.3
        # Stray votes come with frequency, so the prior's weight does too.
        weight = np.where(vectors.any(axis=1), 3 + 0.02 * usages.articles, 1)
        beliefs = normalised(normalised(votes + weight[:, None] * prior) * prior**0.3)
        beliefs[is_seed] = seeded[is_seed]
        is_clear = (beliefs.max(axis=1) > 0.75) & (votes.sum(axis=1) >= 5) & (human < 0.2)
        is_taught = is_seed | (is_clear & usages.having(Usage.AS_NOUN))
    return beliefs
