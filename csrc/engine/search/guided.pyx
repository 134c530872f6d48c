"""The guided proposer: single moves, branch moves and split-merge by sequential allocation.

`members` and `queue` have an entry for each item. Between steps, every `side` is OUTSIDE.
"""

cimport cython
from libc.math cimport log

from corefx._core.base.prefetch cimport prefetch
from corefx._core.base.rng cimport Rng, next_below, next_uniform
from corefx._core.base.types cimport i32, i64, u8, u32
from corefx._core.engine.model.linear cimport BestLinks
from corefx._core.engine.model.partition cimport NONE, Move, Partition
from corefx._core.engine.search.affinity cimport Guide
from corefx._core.engine.search.proposers cimport Proposer, SingleFlip

import numpy as np

cdef double SPLIT_MERGE_SHARE = 0.15
cdef double BRANCH_SHARE = 0.5
# A split or merge that handles more items than this is tried that much less often, so the mean
# cost of a step does not grow with the clusters.
cdef double CHEAP_SIZE = 3
cdef float ODDS_FACTOR = 2          # how far one verdict moves a belief
cdef float MIN_DOUBT = 0.02
cdef double MIN_PULL = 0.02

cdef enum Side:
    OUTSIDE, WAITING, QUEUED, WITH_ITEM, WITH_PARTNER

cdef enum Kind:
    BLIND_FLIP, SINGLE, BRANCH, SPLIT_OR_MERGE


@cython.final
cdef class Guided(Proposer):
    """Takes the items in turn, draws a partner from the guide, and proposes one of three moves.

    The item joins its partner; or it does so with all that link to it (given `links`; this has no
    exact ratio); or their clusters are merged or split. A share `blind` of steps ignores the guide.
    Each item has `dwell` steps running, which on a large graph saves fetching its edges anew.
    """

    cdef Guide guide
    cdef BestLinks links
    cdef Proposer flip
    cdef double blind
    cdef Kind kind              # of the staged move
    cdef i32 dwell, turns_left
    cdef i32 item, partner
    cdef i64 slot               # the partner's, or NONE if it was drawn blindly
    cdef double log_allocated       # the log probability of the staged split, given its seeds
    cdef i32[::1] members, queue
    cdef u8[::1] side           # by item, and one more that is always OUTSIDE
    cdef i32 lowest, highest    # of `members`

    def __init__(self, Guide guide not None, BestLinks links=None, double blind=0,
                 i32 dwell=1):
        self.n_items = guide.n_items
        self.adapts = True
        self.item = NONE
        if links is not None and links.n_items != self.n_items:
            raise ValueError("the guide and the links must have the same items")
        self.guide = guide
        self.links = links
        self.blind = blind
        self.flip = SingleFlip()
        self.dwell = dwell
        self.members = np.empty(self.n_items, dtype=np.int32)
        self.queue = np.empty(self.n_items, dtype=np.int32)
        self.side = np.zeros(self.n_items + 1, dtype=np.uint8)

    def affinity(self):
        return self.guide.log_odds()

    cdef int propose(self, Partition partition, Rng* rng) except -1 nogil:
        cdef double choice = next_uniform(rng)
        self.next_turn(partition)
        if choice < self.blind / 2:
            self.kind = BLIND_FLIP
            return self.flip.propose(partition, rng)
        if choice < self.blind:
            self.slot = NONE
            self.partner = next_below(rng, self.n_items - 1)
            self.partner += self.partner >= self.item
            return self.split_or_merge(partition, rng)
        if self.links is not None and choice >= 1 - BRANCH_SHARE:
            self.kind = BRANCH
            self.slot = self.guide.draw(self.item, self.guide.later[self.item], next_uniform(rng))
            return self.links.stage_branch(partition, self.item, self.destination(partition))
        self.slot = self.guide.draw(self.item, self.guide.slots[self.item + 1], next_uniform(rng))
        if choice >= self.blind + SPLIT_MERGE_SHARE:
            return self.move_single(partition)
        if self.slot == NONE:
            return 0
        self.partner = self.guide.partner[self.slot]
        return self.split_or_merge(partition, rng)

    cdef inline void next_turn(self, Partition partition) noexcept nogil:
        # In turn rather than at random: no item is missed, and memory is read in order.
        self.turns_left -= 1
        if self.turns_left > 0:
            return
        self.item = self.item + 1 if self.item + 1 < self.n_items else 0
        self.turns_left = self.dwell
        if self.dwell > 1 and self.item < self.n_items - 3:
            self.prefetch_turns(partition, self.item + 1)

    cdef inline void prefetch_turns(self, Partition partition, i32 item) noexcept nogil:
        # Partners are fetched a turn before their labels, and those before their clusters.
        cdef i64 slot
        self.prefetch_partners(item + 2)
        for slot in range(self.guide.slots[item], self.guide.slots[item + 1]):
            prefetch(&partition.size[partition.label[self.guide.partner[slot]]])
        for slot in range(self.guide.slots[item + 1], self.guide.slots[item + 2]):
            prefetch(&partition.label[self.guide.partner[slot]])
            prefetch(&self.guide.reach[slot])

    cdef inline void prefetch_partners(self, i32 item) noexcept nogil:
        cdef i64 first = self.guide.slots[item], last = self.guide.slots[item + 1] - 1
        if first <= last:
            prefetch(&self.guide.partner[first])
            prefetch(&self.guide.partner[last])
            prefetch(&self.guide.belief[first])
            prefetch(&self.guide.belief[last])

    cdef inline i32 destination(self, Partition partition) noexcept nogil:
        if self.slot != NONE:
            return partition.label[self.guide.partner[self.slot]]
        cdef i32 source = partition.label[self.item]
        return source if partition.size[source] == 1 else partition.empty_cluster()

    cdef inline bint move_single(self, Partition partition) noexcept nogil:
        cdef i32 target = self.destination(partition)
        if target == partition.label[self.item]:
            return False
        self.kind = SINGLE
        partition.begin(partition.label[self.item], target)
        partition.take(self.item)
        return True

    cdef inline double belief(self) noexcept nogil:
        return 0.5 if self.slot == NONE else clamped_belief(self.guide.belief[self.slot])

    cdef inline double merge_chance(self, i32 smaller) noexcept nogil:
        return self.belief() * min(1.0, CHEAP_SIZE / smaller)

    cdef inline double split_chance(self, i32 size) noexcept nogil:
        return (1 - self.belief()) * min(1.0, CHEAP_SIZE / size)

    cdef bint split_or_merge(self, Partition partition, Rng* rng) noexcept nogil:
        cdef i32 one = partition.label[self.item], other = partition.label[self.partner]
        cdef i32 index, item, front = 0, count = min(partition.size[one], partition.size[other])
        self.kind = SPLIT_OR_MERGE
        if one != other:
            if next_uniform(rng) >= self.merge_chance(count):
                return False
            partition.stage_merge(one, other)
            return True
        if next_uniform(rng) >= self.split_chance(count):
            return False
        partition.list_members(one, &self.members[0])
        self.log_allocated = self.sequential_allocation(partition, count, rng)
        for index in range(count):
            item = self.members[index]
            if self.side[item] == WITH_ITEM:
                self.members[index] = self.members[front]
                self.members[front] = item
                front += 1
            self.side[item] = OUTSIDE
        partition.stage_split(&self.members[0], front, count)
        return True

    cdef double sequential_allocation(self, Partition partition, i32 count,
                                      Rng* rng) noexcept nogil:
        # Gives each of `members` a side, outwards from the two seeds, by its beliefs about those
        # already placed; returns the log probability. Seeds in two clusters keep those as sides.
        # The order never depends on the sides, so a merge can replay the split that undoes it.
        cdef bint replay = partition.label[self.item] != partition.label[self.partner]
        cdef i32 index, item, queued = 2, unreached = 0
        cdef double with_item, product = 1, log_chance = 0
        cdef bint joins
        self.lowest = self.highest = self.item
        for index in range(count):
            item = self.members[index]
            self.side[item] = WAITING
            self.lowest = min(self.lowest, item)
            self.highest = max(self.highest, item)
            self.prefetch_partners(item)
        self.queue[0] = self.item
        self.queue[1] = self.partner
        self.side[self.item] = WITH_ITEM
        self.side[self.partner] = WITH_PARTNER
        for index in range(count):
            while index == queued:
                item = self.draw_member(unreached, count, rng)
                unreached += 1
                if self.side[item] == WAITING:
                    self.queue[queued] = item
                    self.side[item] = QUEUED
                    queued += 1
            item = self.queue[index]
            with_item = self.visit(item, &queued)
            if index < 2:
                continue
            joins = (partition.label[item] == partition.label[self.item] if replay
                     else next_uniform(rng) < with_item)
            self.side[item] = WITH_ITEM if joins else WITH_PARTNER
            product *= with_item if joins else 1 - with_item
            if product < 1e-200:
                product, log_chance = 1, log_chance + log(product)
        return log_chance + log(product)

    cdef inline i32 draw_member(self, i32 drawn, i32 count, Rng* rng) noexcept nogil:
        # One step of a shuffle.
        cdef i32 place = drawn + next_below(rng, count - drawn), item = self.members[place]
        self.members[place] = self.members[drawn]
        self.members[drawn] = item
        return item

    cdef inline double visit(self, i32 item, i32* queued) noexcept nogil:
        # Queues the item's waiting partners, and returns its chance of siding with the first seed.
        cdef double[5] pull = [0, 0, 0, 0, 0]
        cdef i64 slot
        cdef i32 other, outsider = self.n_items
        cdef u32 lowest = self.lowest, span = self.highest - self.lowest
        for slot in range(self.guide.slots[item], self.guide.slots[item + 1]):
            # Mates mostly stand side by side, so a far partner need not be fetched from memory.
            other = within_or(self.guide.partner[slot], lowest, span, outsider)
            pull[self.side[other]] += self.guide.belief[slot]
            if self.side[other] == WAITING:
                self.queue[queued[0]] = other
                self.side[other] = QUEUED
                queued[0] += 1
        cdef double one = pull[<i32>WITH_ITEM], rival = pull[<i32>WITH_PARTNER]
        return (one * one + MIN_PULL) / (one * one + rival * rival + 2 * MIN_PULL)

    cdef double log_ratio(self, Partition partition, Rng* rng) except? -1e300 nogil:
        # Each kind of move is undone by the same kind with the same item and partner.
        if self.kind == SINGLE:
            return self.single_ratio(partition)
        if self.kind == SPLIT_OR_MERGE:
            return self.split_merge_ratio(partition, rng)
        if self.kind == BRANCH:
            with gil:
                raise ValueError("branch moves have no exact ratio")
        return 0

    cdef double single_ratio(self, Partition partition) noexcept nogil:
        cdef double forth = self.guide.alone[self.item] if partition.opens_target() else 0
        cdef double back = self.guide.alone[self.item] if partition.empties_source() else 0
        cdef i64 slot
        cdef i32 label
        for slot in range(self.guide.slots[self.item], self.guide.slots[self.item + 1]):
            label = partition.label[self.guide.partner[slot]]
            forth += self.guide.weight(self.item, slot) * (label == partition.move.target)
            back += self.guide.weight(self.item, slot) * (label == partition.move.source)
        return log(back / forth)

    cdef double split_merge_ratio(self, Partition partition, Rng* rng) noexcept nogil:
        cdef Move move = partition.move
        cdef i32 index, count = partition.size[move.source] + partition.size[move.target]
        cdef double split_over_merge = log(self.split_chance(count) / self.merge_chance(move.count))
        if partition.opens_target():
            return -split_over_merge - self.log_allocated
        partition.list_members(move.source, &self.members[0])
        partition.list_members(move.target, &self.members[move.count])
        split_over_merge += self.sequential_allocation(partition, count, rng)
        for index in range(count):
            self.side[self.members[index]] = OUTSIDE
        return split_over_merge

    cdef int observe(self, Partition partition, double delta) except -1 nogil:
        if self.kind != SPLIT_OR_MERGE or delta >= 0:
            return 0
        cdef bint splits = partition.opens_target()
        cdef float factor = ODDS_FACTOR if splits else 1 / ODDS_FACTOR
        cdef i32 index, item, other
        cdef i32 across = partition.move.source if splits else partition.move.target
        cdef i64 slot
        for index in range(partition.move.count):
            item = partition.moved[index]
            for slot in range(self.guide.slots[item], self.guide.slots[item + 1]):
                other = self.guide.partner[slot]
                if partition.label[other] == across and partition.after[other] == across:
                    self.revise(slot, factor)
        if self.slot != NONE and partition.after[self.item] == partition.label[self.item]:
            self.revise(self.slot, factor)
        return 0

    cdef inline void revise(self, i64 slot, float factor) noexcept nogil:
        cdef float belief = self.guide.belief[slot]
        belief = belief * factor / (belief * factor + 1 - belief)
        self.guide.belief[slot] = clamped_belief(belief)


cdef inline i32 within_or(i32 item, u32 lowest, u32 span, i32 otherwise) noexcept nogil:
    # The item if it is in [lowest, lowest + span], without a branch.
    return item + (<u32>item - lowest > span) * (otherwise - item)


cdef inline float clamped_belief(float belief) noexcept nogil:
    return min(max(belief, MIN_DOUBT), 1 - MIN_DOUBT)
