"""Adds up a mention's links into each entity, as its chance is spread over them."""

from libc.math cimport expf, logf

from corefx._core.base.types cimport i32, i64, u8
from corefx._core.engine.model.pairs cimport PairGraph

import numpy as np


def pool_links(PairGraph graph not None, const float[::1] log_odds not None,
               const u8[:] genders not None, float least, float mixing_cost):
    """Log-odds, less `least`, in which the best link into each entity has the odds of them all.

    The entities grow from left to right: a mention joins the likeliest, if that one scores above
    0. Three fair links to one "he" thus beat a single better one to another. Each link
    into an entity that is mostly of the other gender (1 or 2; 0 is unknown) pays `mixing_cost`.
    """
    if log_odds.shape[0] != graph.n_pairs or genders.shape[0] != graph.n_items:
        raise ValueError("there must be one score for each pair, and one gender for each item")
    result = np.subtract(log_odds, least, dtype=np.float32)
    cdef float[::1] pooled = result, odds = np.zeros(graph.n_items, dtype=np.float32)
    cdef i32[::1] labels = np.empty(graph.n_items, dtype=np.int32)
    cdef i64[::1] best = np.empty(graph.n_items, dtype=np.int64)
    cdef i32[::1] leaning = np.zeros(graph.n_items, dtype=np.int32)
    cdef i32 item, entity, side
    cdef i64 pair
    cdef float highest, cost
    with nogil:
        for item in range(graph.n_items):
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                entity = labels[graph.first_of(pair, item)]
                if odds[entity] == 0 or log_odds[pair] > log_odds[best[entity]]:
                    best[entity] = pair
                odds[entity] += expf(log_odds[pair])
            labels[item], highest = item, 0
            side = (genders[item] == 1) - (genders[item] == 2)
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                entity = labels[graph.first_of(pair, item)]
                cost = mixing_cost * (side * leaning[entity] < 0)
                pooled[pair] -= cost
                if pair == best[entity] and odds[entity] > 0:
                    pooled[pair], odds[entity] = logf(odds[entity]) - least - cost, 0
                    if pooled[pair] > highest:
                        labels[item], highest = entity, pooled[pair]
            leaning[labels[item]] += side
    return result
