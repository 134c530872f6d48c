"""Learning fine tags, features and lemma rules from endings."""

from __future__ import annotations

import numpy as np

from corefx._core.document.lexicon import Lexicon, fold
from corefx._core.text.words import (
    Tokens,
    ending_keys,
    intern_all,
)
from corefx.base.arrays import Ints, as_ints
from corefx.document.document import Document
from corefx.text.morphology import COLUMNS, MAX_CUT, Endings, Morphology, distinct_rows
from corefx.text.vocabulary import Keys


def learn_morphology(corpus: Document, tokens: Tokens) -> Morphology:
    """From a corpus, and its table with the right tags."""
    strings, keys = Lexicon(), ending_keys(tokens)
    columns = [intern_all(strings, corpus.lexicon, getattr(corpus, name)) for name in COLUMNS]
    analyses, analysis_of_token = distinct_rows(*columns)
    pairs, pair_of_token = distinct_rows(corpus.form, corpus.lemma)
    numbers, lexicon = {(1, 0, 0): 0}, corpus.lexicon
    rule_of_pair = [
        numbers.setdefault(_find_rule(lexicon[form], lexicon[lemma], strings), len(numbers))
        for form, lemma in pairs.tolist()
    ]
    rules, rule_of_token = as_ints(list(numbers)), as_ints(rule_of_pair)[pair_of_token]
    reach = rules[rule_of_token, 1]
    return Morphology(
        strings,
        analyses,
        rules,
        _learn_endings(keys, analysis_of_token, np.zeros_like(reach)),
        _learn_endings(keys, rule_of_token, reach),
    )


def _learn_endings(keys: Keys, values: Ints, reach: Ints) -> Endings:
    """`reach` is the length of ending without which a token's value makes no sense."""
    predicted = np.zeros_like(values)
    # Each spelling votes once on endings, because unseen words resemble rare ones.
    types = np.unique(keys[-1], return_index=True)[1]
    learned: dict[int, int] = {}
    for level, row in enumerate(keys):
        is_word = level == len(keys) - 1
        voters = np.arange(len(row)) if is_word else types[reach[types] <= level]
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


def _find_rule(form: str, lemma: str, strings: Lexicon) -> tuple[int, int, int]:
    if not lemma or len(form) > MAX_CUT:
        return 1, 0, 0
    is_folded = lemma == fold(lemma)
    spelling, stem = fold(form) if is_folded else form, len(form)
    while not lemma.startswith(spelling[:stem]):
        stem -= 1
    return int(is_folded), len(form) - stem, strings.add(lemma[stem:])
