"""The entity-type classifier at work: a softmax for each mention, and a vote for each entity."""

from libc.math cimport expf, sqrtf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.prefetch cimport prefetch, prefetch_span
from corefx._core.base.types cimport i8, i32, i64, u8
from corefx._core.features.records cimport Mention
from corefx._core.ranking.layers cimport MAX_ENCODED, ROW_WIDTH, Encoder, project
from corefx._core.text.categories cimport DEMONSTRATIVE, IT

import numpy as np


def assign_types(u8[:, ::1] mentions, Encoder encoder not None, const float[:, ::1] output,
                 int n_types):
    """Set each mention's likeliest type, from 1, and the vector of its beliefs."""
    cdef float[MAX_ENCODED][ROW_WIDTH] units
    cdef float[ROW_WIDTH] odds
    cdef Py_ssize_t index, count = mentions.shape[0]
    cdef int kind, best
    cdef float total, top
    cdef Mention* mention
    with nogil:
        for index in range(count):
            allow_interrupt(index)
            if index + 2 * MAX_ENCODED < count:
                prefetch_span(&mentions[index + 2 * MAX_ENCODED, 0], sizeof(Mention))
            if index % MAX_ENCODED == 0:
                encoder.encode(&mentions[index, 0], mentions.shape[1],
                               <i32>min(count - index, <int>MAX_ENCODED), units[0])
            project(odds, units[index % MAX_ENCODED], ROW_WIDTH, &output[0, 0], n_types)
            best = 0
            total = 0
            for kind in range(n_types):
                best = kind if odds[kind] > odds[best] else best
            top = odds[best]
            for kind in range(n_types):
                odds[kind] = expf(odds[kind] - top)
                total += odds[kind]
            mention = <Mention*>&mentions[index, 0]
            mention.type = best + 1
            # Roots of probabilities have length 1, so that dot products are similarities.
            for kind in range(n_types):
                mention.type_vector.axes[kind] = <i8>(127 * sqrtf(odds[kind] / total))
            mention.sort = 4 * mention.type + mention.number
            mention.noun_sort = 0 if mention.is_pronoun else mention.sort


def vote_on_types(const u8[:, ::1] mentions, const i32[::1] labels, int n_types):
    """For each mention, the type from 0 that the mentions of its entity believe in most."""
    result = np.empty(labels.shape[0], dtype=np.int32)
    cdef i32[::1] types = result
    cdef i64[:, ::1] totals = np.zeros((labels.shape[0], n_types), dtype=np.int64)
    cdef i64* row
    cdef i64 top
    cdef const Mention* mention
    cdef Py_ssize_t index
    cdef int kind, votes
    with nogil:
        for index in range(labels.shape[0]):
            mention = <Mention*>&mentions[min(index + 12, labels.shape[0] - 1), 0]
            prefetch(&mention.form)
            prefetch(&mention.type_vector)
            mention = <Mention*>&mentions[index, 0]
            # "It", "they" and "this" say little about a type.
            votes = 1 if IT <= mention.form <= DEMONSTRATIVE else 4
            row = &totals[labels[index], 0]
            for kind in range(n_types):
                row[kind] += votes * mention.type_vector.axes[kind] * mention.type_vector.axes[kind]
        for index in range(labels.shape[0]):
            # Below each total, in four bits, is its type: the lower wins a tie.
            top = 0
            for kind in range(n_types):
                top = max(top, totals[labels[index], kind] << 4 | 15 - kind)
            types[index] = 15 - (top & 15)
    return result
