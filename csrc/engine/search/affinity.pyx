"""Sparse affinities, started from pair scores, that tell a proposer where to look.

A guide is in CSR form, with a slot for each of an item's partners. Within an item's slots `reach`
rises, so a partner is drawn by binary search.
"""

cimport cython
from libc.math cimport INFINITY, expf

from corefx._core.engine.model.pairs cimport PairGraph

import numpy as np

cdef enum:
    LANES = 16

cdef float LOG_ODDS_LIMIT = 9


cdef inline float chance(float log_odds) noexcept nogil:
    # Never 0 or 1, and NaN counts as unlikely.
    if not log_odds > -LOG_ODDS_LIMIT:
        log_odds = -LOG_ODDS_LIMIT
    return 1 / (1 + expf(-min(log_odds, LOG_ODDS_LIMIT)))


@cython.final
cdef class Guide:
    """Made by `graph_guide` or `matrix_guide`."""

    cdef void weigh(self, const float[::1] scores, const float[::1] alone,
                    float scale) noexcept nogil:
        cdef i32 item
        cdef i64 slot
        cdef float total
        for item in range(self.n_items):
            total = self.alone[item] = chance(alone[item] / scale)
            for slot in range(self.slots[item], self.slots[item + 1]):
                self.belief[slot] = chance(scores[slot] / scale)
                total += self.belief[slot]
                self.reach[slot] = total

    def log_odds(self):
        """The beliefs as an n-by-n matrix of log-odds, with NaN where there is none."""
        matrix = np.full((self.n_items, self.n_items), np.nan, dtype=np.float32)
        belief = np.asarray(self.belief)
        items = np.repeat(np.arange(self.n_items), np.diff(self.slots))
        matrix[items, np.asarray(self.partner)[:len(items)]] = np.log(belief / (1 - belief))
        return matrix


cdef Guide weighed(Guide guide, const float[::1] scores, const float[::1] alone, float scale):
    if alone is None:
        alone = np.zeros(guide.n_items, dtype=np.float32)
    if alone.shape[0] != guide.n_items:
        raise ValueError("there must be one score for each item's being alone")
    guide.alone = np.empty(guide.n_items, dtype=np.float32)
    guide.reach = np.empty(guide.slots[guide.n_items], dtype=np.float32)
    guide.belief = np.empty(guide.slots[guide.n_items], dtype=np.float32)
    with nogil:
        guide.weigh(scores, alone, scale)
    return guide


def graph_guide(PairGraph graph not None, const float[::1] scores not None, double scale,
                alone=None):
    """A guide along a sparse graph, in which `scores / scale`, by slot, are log-odds."""
    cdef i32 item
    if graph.complete or scores.shape[0] != 2 * graph.n_pairs:
        raise ValueError("there must be one score for each slot of a sparse graph")
    cdef i64[::1] later = np.empty(graph.n_items, dtype=np.int64)
    for item in range(graph.n_items):
        later[item] = graph.later_slots(item)
    cdef Guide guide = Guide()
    guide.n_items = graph.n_items
    guide.slots = graph.slots
    guide.later = later
    guide.partner = graph.neighbour
    return weighed(guide, scores, alone, <float>scale)


def matrix_guide(const float[:, ::1] matrix not None, double scale, alone=None):
    """A guide to a few of the best partners in each row, where `matrix / scale` are log-odds."""
    cdef i32 item, lane, side, n_items = <i32>matrix.shape[0]
    cdef i32[LANES] winner
    cdef i64 count = 0
    if matrix.shape[1] != n_items:
        raise ValueError("pair scores must be square")
    cdef i64[::1] slots = np.zeros(n_items + 1, dtype=np.int64)
    cdef i64[::1] later = np.empty(n_items, dtype=np.int64)
    cdef i32[::1] partner = np.empty(<i64>n_items * LANES + 1, dtype=np.int32)
    cdef float[::1] scores = np.empty(<i64>n_items * LANES + 1, dtype=np.float32)
    with nogil:
        for item in range(n_items):
            find_winners(&matrix[item, 0], n_items, item, winner)
            for side in range(2):
                later[item] = count
                for lane in range(LANES):
                    partner[count] = winner[lane]
                    scores[count] = matrix[item, winner[lane]]
                    count += winner[lane] > item if side else winner[lane] < item
            slots[item + 1] = count
    cdef Guide guide = Guide()
    guide.n_items = n_items
    guide.slots = slots
    guide.later = later
    guide.partner = partner
    return weighed(guide, scores, alone, <float>scale)


cdef inline void find_winners(const float* row, i32 length, i32 item, i32* winner) noexcept nogil:
    # Splits the row into lanes and finds the best of each, or `item` if it has none. This comes
    # close to the best 16 at a fraction of the cost, as it has no branches.
    cdef float[LANES] best
    cdef i32[LANES] found
    cdef i32 lane, start = 0
    for lane in range(LANES):
        best[lane] = -INFINITY
        found[lane] = item
    while start + LANES <= length:
        challenge(row, start, LANES, best, found)
        start += LANES
    challenge(row, start, length - start, best, found)
    for lane in range(LANES):
        winner[lane] = found[lane]


cdef inline i32 select(i32 condition, i32 if_one, i32 if_zero) noexcept nogil:
    # By masks, which the compiler vectorises.
    return (if_one & -condition) | (if_zero & ~-condition)


cdef inline void challenge(const float* row, i32 start, i32 lanes, float* best,
                           i32* found) noexcept nogil:
    cdef i32 lane
    cdef float value
    for lane in range(lanes):
        value = row[start + lane]
        found[lane] = select(value > best[lane], start + lane, found[lane])
        best[lane] = value if value > best[lane] else best[lane]


def link_margins(PairGraph graph not None, const float[::1] pair_scores not None,
                 const float[::1] new_scores not None):
    """By how much each pair, and each item's being new, beats the item's best other choice."""
    cdef i32 item
    cdef i64 pair
    cdef float best, second, score
    if pair_scores.shape[0] != graph.n_pairs or new_scores.shape[0] != graph.n_items:
        raise ValueError("there must be one score for each pair and one for each item")
    result = np.empty(graph.n_pairs, np.float32), np.empty(graph.n_items, np.float32)
    cdef float[::1] pairs = result[0], new = result[1]
    with nogil:
        for item in range(graph.n_items):
            best = new_scores[item]
            second = -INFINITY
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                score = pair_scores[pair]
                best, second = max(best, score), max(second, min(best, score))
            new[item] = new_scores[item] - (second if new_scores[item] == best else best)
            for pair in range(graph.starts[item], graph.starts[item + 1]):
                pairs[pair] = pair_scores[pair] - (second if pair_scores[pair] == best else best)
    return result
