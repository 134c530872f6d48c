"""Grouping the records of one name, so that two John Smiths can stay apart. Scores are log-odds."""

from __future__ import annotations

import numpy as np

from corefx.base.arrays import Doubles, Floats, Ints
from corefx.linking.evidence import Contexts
from corefx.linking.groups import Pairs, commonest, contract, joined, numbered
from corefx.linking.names import ROMAN_NUMERALS
from corefx.linking.people.table import MAX_ONE_WORD_PRIOR, MAX_PRIOR, People, fame

_TITLE_ODDS = 1.0
_MIDDLE_NAME_ODDS = 2.0
_NUMBERED_PRIOR = 3.5
_ROLE_ODDS = 1.5
_GENDER_ODDS = -2.0
# Two documents that mention one person this often have more than a single word in common.
_MIN_SALIENT = 8
_SALIENT_PRIOR = -1.5
# If the name is the weightiest word of both.
_TOPIC_ODDS = 2.5


def group_namesakes(people: People, contexts: Contexts) -> Ints:
    """A label for each person's record."""
    name, born = people.name, people.born
    key = numbered(np.where(people.listed, -people.listed, name["key"]))
    prior = _priors(people, key).astype(np.float32)
    has_rivals = np.zeros(len(key), dtype=np.bool_)
    has_rivals[key[(born != 0) & (born != commonest(key, born, len(key))[key])]] = True
    is_sure = (prior >= MAX_PRIOR) & ~has_rivals[key] | (people.listed > 0)
    items, documents = np.flatnonzero(~is_sure), people.column("document")
    pairs = contexts.blocks(items, key[items], documents[items])
    scores = prior[pairs.later]
    is_salient = (people.column("n_mentions") >= _MIN_SALIENT) & ~name["is_full"]
    is_salient &= name["suffix"] == 0
    scores[is_salient[pairs.earlier] & is_salient[pairs.later] & (scores > _SALIENT_PRIOR)] = (
        _SALIENT_PRIOR
    )
    own_words = people.own_words(name)
    is_topic = is_salient & (contexts.topics[0, documents] == own_words[:, 0])
    scores[is_topic[pairs.earlier] & is_topic[pairs.later]] += _TOPIC_ODDS
    scores += contexts.log_odds(pairs, documents, own_words)
    scores += _facts_odds(people, pairs)
    lives = numbered(np.append(0, joined(key, born) * (born > 0)))[1:]
    labels = contract(len(key), pairs, np.minimum(scores, MAX_PRIOR), lives)
    return numbered(np.where(is_sure, len(key) + key, labels))


def _priors(people: People, key: Ints) -> Doubles:
    name = people.name
    full = people.full_prior(name["first"], name["last"]) + _MIDDLE_NAME_ODDS * (name["middle"] > 0)
    alone = people.word_prior(name["last"]) + _TITLE_ODDS * (name["title"] > 0)
    odds = np.where(name["is_full"], full, alone) + fame(np.bincount(key)[key])
    odds = np.minimum(odds, np.where(name["is_full"], MAX_PRIOR, MAX_ONE_WORD_PRIOR))
    # "Henry VIII" is as good as a rare name.
    is_numbered = people.is_in(name["suffix"], " ".join(ROMAN_NUMERALS))
    return np.where(is_numbered, np.maximum(odds, _NUMBERED_PRIOR), odds)


def _facts_odds(people: People, pairs: Pairs) -> Floats:
    """By the pronouns and the describing nouns of both."""
    first, second = pairs
    odds = np.zeros(len(first), dtype=np.float32)
    leaning = np.sign(people.pronoun_votes()).astype(np.int8)
    odds[leaning[first] * leaning[second] < 0] = _GENDER_ODDS
    roles = people.column("roles")
    has_role = roles[:, 0] > 0
    both = np.flatnonzero(has_role[first] & has_role[second])
    ours, theirs = roles[first[both], :, None], roles[second[both], None, :]
    is_shared = ((ours == theirs) & (ours > 0)).any(axis=(1, 2))
    odds[both] += np.where(is_shared, _ROLE_ODDS, -_ROLE_ODDS)
    return odds
