"""Kobdani et al. (2011) as printed: filters, pair counts, MI, N and chain estimation."""

from collections import Counter
from math import log2


def passes_filters(earlier, later):
    """Filters (i) to (iv) and the window, on dictionaries of attributes."""

    def disagree(name):
        return earlier[name] and later[name] and earlier[name] != later[name]

    distance = later["sentence"] - earlier["sentence"]
    pronouns = earlier["is_pronoun"] + later["is_pronoun"]
    return not (
        distance > 10
        or (later["is_reflexive"] and distance > 0)
        or (later["is_pronoun"] and distance > 3)
        or (pronouns > 0 and disagree("number"))
        or (pronouns == 2 and disagree("gender"))
    )


def count_pairs(markables, match_pronouns=True):
    counts = Counter()
    for place, later in enumerate(markables):
        heads = [each["word"] for each in markables[:place] if passes_filters(each, later)]
        if later["word"] in heads and (match_pronouns or not later["is_pronoun"]):
            heads = [later["word"]]
        counts.update((head, later["word"]) for head in heads)
    return counts


def information(counts, a, b):
    """MI, and whether the two words meet at least as often as by chance."""
    total, cells = sum(counts.values()), Counter()
    for (x, y), count in counts.items():
        cells[x == a, y == b] += count
    row = {i: cells[i, True] + cells[i, False] for i in (True, False)}
    column = {j: cells[True, j] + cells[False, j] for j in (True, False)}
    bits = sum(n / total * log2(n * total / (row[i] * column[j])) for (i, j), n in cells.items())
    return bits, cells[True, True] * total > row[True] * column[True]


def scores(counts, diagonal=True, min_count=1):
    """N of every pair for which it is not 0."""
    measured = {pair: information(counts, *pair) for pair in counts if counts[pair] >= min_count}
    strength = {pair: bits for pair, (bits, attracts) in measured.items() if attracts}

    def largest(side, pair):
        rivals = (other for other in strength if other[side] == pair[side])
        kept = [other for other in rivals if diagonal or other[0] != other[1]]
        return max(strength[other] for other in [pair, *kept])

    return {
        pair: (bits / largest(0, pair) + bits / largest(1, pair)) / 2
        for pair, bits in strength.items()
    }


def figure_3(size, estimate):
    """The chains, as a set of frozen sets, when the threshold falls from 1 to 0.5."""
    chain = [frozenset([mention]) for mention in range(size)]
    for hundredths in range(100, 49, -1):
        for j in reversed(range(size)):
            for i in reversed(range(j)):
                if estimate.get((i, j), 0) >= hundredths / 100:
                    _join(chain, i, j)
    return set(chain)


def best_first(size, estimate):
    chain = [frozenset([mention]) for mention in range(size)]
    for j in range(1, size):
        score, i = max((estimate.get((i, j), 0), i) for i in range(j))
        if score >= 0.5:
            _join(chain, i, j)
    return set(chain)


def _join(chain, i, j):
    joined = chain[i] | chain[j]
    for mention in joined:
        chain[mention] = joined
