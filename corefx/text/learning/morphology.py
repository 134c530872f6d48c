"""Learning fine tags, features and lemma rules from endings."""

from __future__ import annotations

import unicodedata

import numpy as np

from corefx._core.document.lexicon import Lexicon, fold, intern_all
from corefx._core.text.morphology import ending_keys
from corefx._core.text.words import Tokens
from corefx.base.arrays import Bools, Ints, as_ints
from corefx.document.document import Document
from corefx.text.learning.privacy import Sharing
from corefx.text.morphology import COLUMNS, MAX_CUT, Endings, Morphology, distinct_rows
from corefx.text.vocabulary import Keys

# Whether to fold the case, the letters to cut, and the ending to add.
_Rule = tuple[int, int, str]
_FOLD_ONLY: _Rule = (1, 0, "")


def learn_morphology(corpus: Document, tokens: Tokens, sharing: Sharing) -> Morphology:
    """From a corpus, and its table with the right tags. Only what is shared is kept."""
    strings, keys = Lexicon(), ending_keys(tokens)
    is_shared = np.stack([sharing.is_shared(row) for row in keys])
    is_shared[0] = True  # The tag alone.
    columns = [intern_all(strings, corpus.lexicon, getattr(corpus, name)) for name in COLUMNS]
    analyses, analysis_of_token = distinct_rows(*columns)
    rules, rule_of_token = _find_rules(corpus, sharing, strings)
    reach = rules[rule_of_token, 1]
    return Morphology(
        strings,
        analyses,
        rules,
        _learn_endings(keys, is_shared, analysis_of_token, np.zeros_like(reach)),
        _learn_endings(keys, is_shared, rule_of_token, reach),
    )


def _find_rules(corpus: Document, sharing: Sharing, strings: Lexicon) -> tuple[Ints, Ints]:
    """The rows of the lemma rules, whose endings go into `strings`, and each token's row."""
    # The lemma of a word written in pieces, such as an address, spells out all of them.
    lemma = corpus.lemma.copy()
    lemma[corpus.parent[(corpus.deprel == corpus.lexicon.find("goeswith"))]] = 0
    pairs, pair_of_token = distinct_rows(corpus.form, lemma)
    found = list(map(_find_rule, corpus.strings(pairs[:, 0]), corpus.strings(pairs[:, 1])))
    endings = Lexicon().add_all(ending for _, _, ending in found)
    is_kept = endings == 0
    is_kept[pair_of_token[sharing.is_shared(endings[pair_of_token])]] = True
    numbers = {_FOLD_ONLY: 0}
    rule_of_pair = [
        numbers.setdefault(rule if kept else (rule[0], 0, ""), len(numbers))
        for rule, kept in zip(found, is_kept.tolist(), strict=True)
    ]
    rules = [(is_folded, cut, strings.add(ending)) for is_folded, cut, ending in numbers]
    return as_ints(rules), as_ints(rule_of_pair)[pair_of_token]


def _find_rule(form: str, lemma: str) -> _Rule:
    if not lemma or len(form) > MAX_CUT:
        return _FOLD_ONLY
    is_folded = lemma == fold(lemma)
    spelling, stem = fold(form) if is_folded else form, len(form)
    while not lemma.startswith(spelling[:stem]):
        stem -= 1
    ending = lemma[stem:]
    # However many documents share a number or an address, it is no inflection.
    if any(letter in "@/" or unicodedata.category(letter)[0] == "N" for letter in ending):
        return int(is_folded), 0, ""
    return int(is_folded), len(form) - stem, ending


def _learn_endings(keys: Keys, is_shared: Bools, values: Ints, reach: Ints) -> Endings:
    """`reach` is the length of ending without which a token's value makes no sense."""
    predicted = np.zeros_like(values)
    # Each spelling votes once on endings, because unseen words resemble rare ones.
    types = np.unique(keys[-1], return_index=True)[1]
    learned: dict[int, int] = {}
    for level, row in enumerate(keys):
        is_word = level == len(keys) - 1
        voters = np.arange(len(row)) if is_word else types[reach[types] <= level]
        voters = voters[is_shared[level, voters]]
        if not len(voters):
            continue
        found, chosen = _majorities(row[voters], values[voters])
        place = np.searchsorted(found, row[voters])
        needed = np.unique(place[chosen[place] != predicted[voters]])
        learned.update(zip(found[needed].tolist(), chosen[needed].tolist(), strict=True))
        affected = np.isin(row, found[needed])
        predicted[affected] = chosen[np.searchsorted(found, row[affected])]
    ordered = sorted(learned)
    return Endings(np.array(ordered, dtype=np.uint32), as_ints([learned[key] for key in ordered]))


def _majorities(keys: Keys, values: Ints) -> tuple[Keys, Ints]:
    """The distinct keys, rising, and the commonest value of each."""
    pairs, counts = np.unique(keys.astype(np.int64) << 31 | values, return_counts=True)
    pairs = pairs[np.lexsort([-counts, pairs >> 31])]
    found, first = np.unique(pairs >> 31, return_index=True)
    return found.astype(np.uint32), as_ints(pairs[first] & (2**31 - 1))
