"""Joining each group of namesakes to a fuller form of its name. Scores are log-odds."""

from __future__ import annotations

import numpy as np

from corefx.base.arrays import Bools, Doubles, Ints, as_ints
from corefx.linking.evidence import Contexts, Groups
from corefx.linking.groups import Pairs, attach, block, commonest, joined, numbered
from corefx.linking.names import FEMALE, MALE, UNMARRIED
from corefx.linking.people.table import MAX_ONE_WORD_PRIOR, MAX_PRIOR, People, fame
from corefx.linking.summaries import Table
from corefx.text.english import namesakes

# Bits, for what two names have in common.
_GIVEN = 1
_SURNAME = 2
_OTHER_FORM_ODDS = -1.0
_MISFIT_ODDS = -3.0
_OTHER_NAME_ODDS = -2.5
# Namesakes in one book have the same context, so past this it only breaks ties.
_MAX_FIT = 3.0
_TIE_BREAK = 0.1
_RESOLVER_ODDS = 2.5
# A document that has both as separate clusters, against a sentence that names both.
_APART_WEIGHT = 0.5
_MIN_GENDER_VOTES = 2
_MAX_FULLER = 6


def join_forms(people: People, contexts: Contexts, labels: Ints) -> Ints:
    """New labels for the people's records. Full names go first, and bare surnames last."""
    name = people.name[np.unique(labels, return_index=True)[1]]
    is_bare = name["title"] == 0
    is_surname = np.where(is_bare, _is_surname(people)[name["last"]], _takes_surname(people, name))
    is_surname &= ~name["is_full"]
    tier = np.where(name["is_full"], 0, 1 + 2 * is_surname + is_bare)
    order = np.lexsort((-np.bincount(labels), tier))
    name, is_surname = name[order], is_surname[order]
    groups = Groups(people.records, people.chosen, as_ints(np.argsort(order))[labels])
    pairs = _candidates(people, contexts, groups, name)
    shared = _shared_parts(people, name, pairs)
    is_form = np.where(name["is_full"][pairs.later], shared == _GIVEN | _SURNAME, shared > 0)
    context = groups.log_odds(pairs, contexts, people.own_words(name))
    fit = _name_odds(people, groups, name, pairs, shared) + context
    fit = np.minimum(fit, _MAX_FIT + _TIE_BREAK * (fit - _MAX_FIT))
    fit += _TIE_BREAK * np.log(groups.sizes[pairs.earlier])
    fit[~is_form] = np.minimum(fit[~is_form], 0) + _OTHER_NAME_ODDS
    constraints = _constraints(people, groups, name)
    # "Mr. Li" and "Mrs. Li" beside a Li with a given name are often the parents.
    is_elder = (is_surname & (name["title"] > 0) & (name["status"] != UNMARRIED))[pairs.later]

    def scores_of(groups: Groups, pairs: Pairs, chosen: Bools) -> Doubles:
        """With how often the results themselves took the two for one person, and for two."""
        # Another book's "Catherine" is not this one's, whoever is called so there.
        together = groups.together(pairs, people.key_of_name) * (context[chosen] > 0)
        odds = np.where((together > 0) & is_form[chosen], np.maximum(fit[chosen], 0), fit[chosen])
        apart = groups.side_by_side(pairs) + _APART_WEIGHT * groups.apart(pairs) * is_elder[chosen]
        ratio = (together + 1) / (apart + 1)
        return np.asarray(odds + _RESOLVER_ODDS * np.log(ratio))

    # Given names go first: if "Jane" is not "Mrs. Bennet", then neither is "Jane Bennet".
    is_late = is_surname[pairs.later] | ~is_form
    scores = np.full(len(fit), -1.0)
    scores[~is_late] = scores_of(groups, pairs.where(~is_late), ~is_late)
    early = numbered(attach(len(groups), pairs, scores, *constraints))
    merged = Groups(people.records, people.chosen, early[groups.labels])
    scores[is_late] = scores_of(merged, Pairs(*(early[end[is_late]] for end in pairs)), is_late)
    return attach(len(groups), pairs, scores, *constraints)[groups.labels]


def _takes_surname(people: People, name: Table) -> Bools:
    return np.asarray(
        (name["title"] > 0) & ~people.is_in(name["title"], namesakes.GIVEN_NAME_TITLES)
    )


def _is_surname(people: People) -> Bools:
    """For each word, whether the collection has it more often as a surname than as a given name."""
    name, n_words = people.name, len(people.words)
    as_surname = name["last"][name["is_full"] | _takes_surname(people, name)]
    as_given = name["first"][name["is_full"]]
    return np.bincount(as_surname, minlength=n_words) > np.bincount(as_given, minlength=n_words)


def _candidates(people: People, contexts: Contexts, groups: Groups, name: Table) -> Pairs:
    is_full, last = name["is_full"], name["last"]
    sets = people.given_names(name["first"])
    holders, places = np.nonzero(sets)
    given = sets[holders, places]
    # Full names meet by their surname and their given name or its initial.
    full = np.flatnonzero(is_full)
    has_surname = is_full[holders]
    parts = [
        block(holders[has_surname], joined(given, last[holders])[has_surname], _MAX_FULLER),
        block(full, joined(people.initial[name["first"]], last)[full], _MAX_FULLER),
        groups.alias_pairs(people.key_of_name),
    ]
    # A single word meets the commonest names that have it, and those on its topics.
    items, words = np.concatenate([holders, full]), np.concatenate([given, last[full]])
    asks = ~is_full[items]
    parts.append(block(items, words, _MAX_FULLER, asking=(items[asks], words[asks])))
    topics = contexts.topics[:, groups.documents[groups.samples[0]]]
    on_topic = joined(words[None], topics[:, items]).ravel()
    items, asks = np.tile(items, len(topics)), np.tile(asks, len(topics))
    parts.append(block(items, on_topic, _MAX_FULLER, asking=(items[asks], on_topic[asks])))
    return Pairs.union(*parts)


def _shared_parts(people: People, name: Table, pairs: Pairs) -> Ints:
    one, other = name["first"][pairs.earlier], name["first"][pairs.later]
    is_given = one == other
    has_nickname = np.isin([one, other], list(people.nicknames)).any(axis=0)
    places = np.flatnonzero(has_nickname & ~is_given)
    ours, theirs = people.given_names(one[places]), people.given_names(other[places])
    for column in theirs.T:
        is_given[places] |= (ours == column[:, None]).any(axis=1) & (column > 0)
    has_initial = people.is_initial[one] | people.is_initial[other]
    is_given |= has_initial & (people.initial[one] == people.initial[other])
    is_surname = name["last"][pairs.earlier] == name["last"][pairs.later]
    return as_ints(_GIVEN * is_given + _SURNAME * is_surname)


def _name_odds(people: People, groups: Groups, name: Table, pairs: Pairs, shared: Ints) -> Doubles:
    earlier, later = pairs
    is_full, last = name["is_full"][later], name["last"][later]
    full = np.minimum(*(people.full_prior(name["first"][end], last) for end in pairs))
    alone = people.word_prior(last) + fame(groups.sizes)[earlier]
    # A given name is seldom enough outside its bearer's circle.
    alone = np.minimum(alone, np.where(shared & _SURNAME, MAX_ONE_WORD_PRIOR, 0))
    # Nor is a name in many documents likely to be short for one in few.
    alone -= np.maximum(np.log(groups.sizes[later] / groups.sizes[earlier]), 0)
    odds = np.where(is_full, np.minimum(full, MAX_PRIOR) + _OTHER_FORM_ODDS, alone)
    title, fuller_title = name["title"][later], name["title"][earlier]
    is_misfit = np.where(
        _takes_surname(people, name)[later],
        (shared == _GIVEN) & ~people.is_in(name["title"], namesakes.EITHER_TITLES)[later],
        (shared == _SURNAME) & (title > 0),
    )
    is_misfit |= (title > 0) & (fuller_title > 0) & (title != fuller_title)
    odds[is_misfit & ~is_full] += _MISFIT_ODDS
    # "Henry VIII" is not short for a Henry with a surname.
    odds[name["suffix"][earlier] != name["suffix"][later]] += _MISFIT_ODDS
    return odds


def _constraints(
    people: People, groups: Groups, name: Table
) -> tuple[list[Ints], tuple[Ints, ...]]:
    """One gender, surname, middle initial and so on; and a given name that all may have."""
    own, labels = people.name, groups.labels
    by_name = people.leaning[own["first"]] * own["is_full"]
    votes = people.pronoun_votes() + _MIN_GENDER_VOTES * by_name
    margin, total = np.bincount(labels, votes), np.bincount(labels, np.abs(votes))
    is_clear = np.abs(margin) >= np.maximum(_MIN_GENDER_VOTES, total / 2)
    facts = own["gender"], own["status"], people.born, people.listed
    stated, *others = (commonest(labels, values, len(groups)) for values in facts)
    gender = np.where(stated, stated, np.where(margin > 0, MALE, FEMALE) * is_clear)
    one_value = [gender, *others, name["last"] * name["is_full"], name["middle"], name["suffix"]]
    given = people.given_names(name["first"] * name["is_full"])
    return one_value, (given * ~people.is_initial[given[:, :1]], people.initial[given])
