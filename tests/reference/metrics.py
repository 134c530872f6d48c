"""The metrics as their papers define them, on lists of sets."""

from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment


def _share(found, total):
    return found / total if total else 0.0


def muc(key, response):
    def pieces(entity):
        return sum(bool(entity & other) for other in response) + len(entity.difference(*response))

    return _share(sum(len(e) - pieces(e) for e in key), sum(len(e) - 1 for e in key))


def bcub(key, response):
    found = sum(len(e & other) ** 2 / len(e) for e in key for other in response)
    return _share(found, sum(map(len, key)))


def _best(key, response, likeness):
    table = np.array([[likeness(e, other) for other in response] for e in key])
    table = table.reshape(len(key), len(response))
    return table[linear_sum_assignment(table, maximize=True)].sum()


def ceafm(key, response):
    return _share(_best(key, response, lambda a, b: len(a & b)), sum(map(len, key)))


def ceafe(key, response):
    return _share(_best(key, response, lambda a, b: 2 * len(a & b) / (len(a) + len(b))), len(key))


def _links(entities):
    return {pair for entity in entities for pair in combinations(sorted(entity), 2)}


def pairwise(key, response):
    return _share(len(_links(key) & _links(response)), len(_links(key)))


def lea(key, response):
    found = sum(len(e) * (pairwise([e], response) if len(e) > 1 else e in response) for e in key)
    return _share(found, sum(map(len, key)))


def mentions(key, response):
    return _share(len(set().union(*key) & set().union(*response)), sum(map(len, key)))


# Each gives recall; with the arguments swapped, precision.
RECALLS = (muc, bcub, ceafm, ceafe, pairwise, lea, mentions)
