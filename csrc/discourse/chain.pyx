"""The forward-backward algorithm over a conversation: a linear-chain conditional random field.

The state of a speech is a pair of different candidates, its speaker and its listener. A transition
is scored by its Move alone, so the sum over the previous states follows from their row and column
sums, and a step takes N_SLOTS ** 2 operations. Every step must allow at least one pair.
"""

from libc.math cimport exp, log
from libc.string cimport memset

import numpy as np


cdef enum:
    ABSENT = 12     # N_SLOTS


cdef struct Sums:
    double[ABSENT + 1] speaker
    double[ABSENT + 1] listener


cdef Step BLANK
STEP = np.asarray(<Step[:1]>&BLANK).dtype


def infer(Step[::1] steps not None):
    """Turn the scores of an array of STEP into marginals, and return the log partition function."""
    cdef double[:, ::1] forward = np.empty((len(steps), sizeof(Pairs) // sizeof(double)))
    return forward_backward(&steps[0], len(steps), <Pairs*>&forward[0, 0]) if len(steps) else 0.0


cdef double forward_backward(Step* steps, Py_ssize_t n_steps, Pairs* forward) noexcept nogil:
    cdef double log_total = 0
    cdef Py_ssize_t index
    cdef Pairs backward
    for index in range(n_steps):
        log_total += exponentiate(steps[index].speaker, N_SLOTS)
        log_total += exponentiate(steps[index].listener, N_SLOTS)
        if index:
            log_total += exponentiate(steps[index].move, N_MOVES)
            step_forward(&steps[index - 1], &steps[index], &forward[index - 1], &forward[index])
        else:
            fill_ones(&forward[0])
        log_total += observe(&steps[index], &forward[index])
    fill_ones(&backward)
    for index in range(n_steps - 1, -1, -1):
        step_backward(&steps[index], &forward[index], &backward, index == 0)
    return log_total


cdef double exponentiate(double* scores, int size) noexcept nogil:
    # Relative to the best score, which is returned.
    cdef double best = scores[0]
    cdef int index
    for index in range(size):
        best = max(best, scores[index])
    for index in range(size):
        scores[index] = exp(scores[index] - best)
    return best


cdef void normalize(double* values, int size) noexcept nogil:
    cdef double total = 0
    cdef int index
    for index in range(size):
        total += values[index]
    for index in range(size):
        values[index] /= total


cdef void fill_ones(Pairs* pairs) noexcept nogil:
    cdef int speaker, listener
    memset(pairs, 0, sizeof(Pairs))
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            pairs.mass[speaker][listener] = speaker != listener


cdef double observe(const Step* step, Pairs* pairs) noexcept nogil:
    # Multiplies in a step's own scores and scales the sum to 1. Returns the log of the old sum.
    cdef double total = 0, scale
    cdef int speaker, listener
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            pairs.mass[speaker][listener] *= step.speaker[speaker] * step.listener[listener]
            total += pairs.mass[speaker][listener]
    scale = 1 / total
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            pairs.mass[speaker][listener] *= scale
    return log(total)


cdef void add_up(const Pairs* pairs, Sums* sums) noexcept nogil:
    cdef int speaker, listener
    memset(sums, 0, sizeof(Sums))
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            sums.speaker[speaker] += pairs.mass[speaker][listener]
            sums.listener[listener] += pairs.mass[speaker][listener]


cdef void match_slots(const Step* step, const Step* other, int* slot_in_other) noexcept nogil:
    cdef int slot, there
    for slot in range(ABSENT):
        slot_in_other[slot] = ABSENT
        for there in range(ABSENT):
            if step.entity[slot] == other.entity[there] != -1:
                slot_in_other[slot] = there


cdef inline void split_by_move(const Pairs* pairs, const Sums* sums, int speaker, int listener,
                               bint is_backward, double* mass) noexcept nogil:
    # The mass of a neighbouring step, which sums to 1, by its move from or to one pair.
    cdef double repeat = pairs.mass[speaker][listener], swap = pairs.mass[listener][speaker]
    cdef double was_listener = max(sums.listener[speaker] - swap, 0.0)
    cdef double was_speaker = max(sums.speaker[listener] - swap, 0.0)
    mass[<int>REPEAT] = repeat
    mass[<int>SWAP] = swap
    mass[<int>SAME_SPEAKER] = max(sums.speaker[speaker] - repeat, 0.0)
    mass[<int>SAME_LISTENER] = max(sums.listener[listener] - repeat, 0.0)
    mass[<int>LISTENER_SPEAKS] = was_speaker if is_backward else was_listener
    mass[<int>SPEAKER_LISTENS] = was_listener if is_backward else was_speaker
    mass[<int>BOTH_NEW] = max(1 - repeat - swap - was_listener - was_speaker
                              - mass[<int>SAME_SPEAKER] - mass[<int>SAME_LISTENER], 0.0)


cdef void step_forward(const Step* previous, const Step* step, const Pairs* before,
                       Pairs* pairs) noexcept nogil:
    cdef int[ABSENT] earlier
    cdef double[<int>N_MOVES] mass
    cdef Sums sums
    cdef int speaker, listener, move
    match_slots(step, previous, earlier)
    add_up(before, &sums)
    memset(pairs, 0, sizeof(Pairs))
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            if speaker != listener and step.speaker[speaker] * step.listener[listener] > 0:
                split_by_move(before, &sums, earlier[speaker], earlier[listener], False, mass)
                for move in range(<int>N_MOVES):
                    pairs.mass[speaker][listener] += mass[move] * step.move[move]


cdef void step_backward(Step* step, Pairs* forward, Pairs* backward, bint is_first) noexcept nogil:
    # Writes a step's marginals, and takes `backward` from this step to the one before.
    cdef int[ABSENT] later
    cdef double[<int>N_MOVES] mass, moves
    cdef Pairs after = backward[0]
    cdef Sums sums
    cdef int speaker, listener, move
    observe(step, &after)
    for speaker in range(ABSENT):
        for listener in range(ABSENT):
            forward.mass[speaker][listener] *= backward.mass[speaker][listener]
    add_up(forward, &sums)
    for speaker in range(ABSENT):
        step.speaker[speaker] = sums.speaker[speaker]
        step.listener[speaker] = sums.listener[speaker]
    normalize(step.speaker, N_SLOTS)
    normalize(step.listener, N_SLOTS)
    memset(moves, 0, sizeof(moves))
    if not is_first:
        match_slots(step - 1, step, later)
        add_up(&after, &sums)
        memset(backward, 0, sizeof(Pairs))
        for speaker in range(ABSENT):
            for listener in range(ABSENT):
                if (forward - 1).mass[speaker][listener] > 0:
                    split_by_move(&after, &sums, later[speaker], later[listener], True, mass)
                    for move in range(<int>N_MOVES):
                        mass[move] *= step.move[move]
                        backward.mass[speaker][listener] += mass[move]
                        moves[move] += mass[move] * (forward - 1).mass[speaker][listener]
        normalize(moves, N_MOVES)
    for move in range(<int>N_MOVES):
        step.move[move] = moves[move]
