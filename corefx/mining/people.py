"""Inducing what the words of people's names tell: gender, given names and nicknames."""

from __future__ import annotations

import numpy as np

from corefx._core.knowledge.semantics import Givenness, Usage
from corefx._core.mining.observations import Label, Relation
from corefx._core.text.categories import Gender
from corefx.base.arrays import Doubles, Hashes, Longs
from corefx.knowledge.keys import find_rows
from corefx.mining.observations import (
    ARTICLES,
    KIND,
    LABEL,
    WORD,
    Observations,
    Words,
    joined,
    words_of,
)
from corefx.text.english.words import FEMALE_NOUNS, MALE_NOUNS

_GENDERED = (
    np.append(words_of(MALE_NOUNS), np.uint32(Label.SAID_HE)),
    np.append(words_of(FEMALE_NOUNS), np.uint32(Label.SAID_SHE)),
)
# The fewest votes, and the lowest ratio to the other gender's. Texts tell of four men for each
# woman, and a wrong vote is mostly "he", so a man's name needs more of both.
_MALE_VOTES = 4
_MALE_RATIO = 10
_FEMALE_VOTES = 2
_FEMALE_RATIO = 2.5
# For a noun. None is taken for male, since most trades would be.
_FEMALE_NOUN_VOTES = 8
_FEMALE_NOUN_RATIO = 8
# Both words are given names, which more articles than this must have.
_MIN_NICKNAME_ARTICLES = 2


def gender_votes(labels: Words) -> Doubles:
    """Shape (labels, 2): whether each says "male", and "female"."""
    return np.column_stack([np.isin(labels, words) for words in _GENDERED]).astype(np.float64)


def person_facts(
    keys: Hashes, articles: Doubles, human: Doubles, votes: Doubles, observations: Observations
) -> tuple[Longs, Longs]:
    """The Gender and the Givenness of each usage, from its probability of being a person."""
    usage, word = keys >> np.uint64(32), keys.astype(np.uint32)
    last, alone = (find_rows(keys, joined(u, word)) for u in (Usage.AS_LAST_WORD, Usage.AS_NAME))
    is_given = (usage == Usage.AS_FIRST_WORD) & (human > 0.5) & votes.any(axis=1)
    titles = observations[observations[:, KIND] == Relation.TITLE]
    title_rows = find_rows(keys, joined(Usage.AS_FIRST_WORD, titles[:, WORD]))
    is_given &= np.bincount(title_rows, titles[:, ARTICLES], len(keys)) <= 0.2 * articles + 1
    is_only_given = is_given & (articles * human > 2 * (articles * human)[last] * (last > 0))
    male, female = (votes + votes[alone] * (is_only_given & (alone > 0))[:, None]).T
    is_male = is_given & (male >= _MALE_VOTES) & (male >= _MALE_RATIO * female)
    is_female = is_given & (female >= _FEMALE_VOTES) & (female >= _FEMALE_RATIO * male)
    is_personal_noun = (usage == Usage.AS_NOUN) & (human > 0.9)
    is_female |= is_personal_noun & (
        female >= np.maximum(_FEMALE_NOUN_RATIO * male, _FEMALE_NOUN_VOTES)
    )
    gender = Gender.MALE * is_male + Gender.FEMALE * is_female
    return gender, np.where(is_only_given, Givenness.ONLY_GIVEN, Givenness.ALSO_SURNAME * is_given)


def find_nicknames(observations: Observations, given_names: Words) -> Hashes:
    """The pairs that some article states, and that enough state or use for one surname."""
    is_pair = np.isin(observations[:, KIND], (Relation.NICKNAME, Relation.SAME_SURNAME))
    pairs = observations[is_pair & (observations[:, WORD] != observations[:, LABEL])]
    pairs = pairs[np.isin(pairs[:, LABEL], given_names) & np.isin(pairs[:, WORD], given_names)]
    keys, places = np.unique(joined(pairs[:, WORD], pairs[:, LABEL]), return_inverse=True)
    stated, used = (
        np.bincount(places, pairs[:, ARTICLES] * (pairs[:, KIND] == kind), len(keys))
        for kind in (Relation.NICKNAME, Relation.SAME_SURNAME)
    )
    # Relatives share a surname too, so use alone proves little.
    is_kept = (np.maximum(stated, used) >= _MIN_NICKNAME_ARTICLES) & (4 * stated >= used)
    # One John may be known as Tom, but most Toms are Thomas.
    _, nickname = np.unique(keys >> np.uint64(32), return_inverse=True)
    is_kept &= (stated + used > _MIN_NICKNAME_ARTICLES) & (
        stated >= 0.15 * np.bincount(nickname, stated)[nickname]
    )
    return np.union1d(np.zeros(1, dtype=np.uint64), keys[is_kept])
