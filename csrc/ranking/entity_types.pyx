"""The entity-type classifier at work: a softmax for each mention, and a vote for each entity."""

from libc.math cimport expf, sqrtf

from corefx._core.base.interrupts cimport allow_interrupt
from corefx._core.base.prefetch cimport prefetch_span
from corefx._core.base.types cimport i8, i32, i64, u8
from corefx._core.features.records cimport Mention
from corefx._core.ranking.layers cimport ROW_WIDTH, Encoder, project
from corefx._core.text.categories cimport DEMONSTRATIVE, IT

import numpy as np


def assign_types(u8[:, ::1] mentions, Encoder encoder not None, const float[:, ::1] output,
                 int n_types):
    """Set each mention's likeliest type, from 1, and the vector of its beliefs."""
    cdef float[ROW_WIDTH] units, odds
    cdef Py_ssize_t index
    cdef int kind, best
    cdef float total, top
    cdef Mention* mention
    with nogil:
        for index in range(mentions.shape[0]):
            allow_interrupt(index)
            if index + 2 < mentions.shape[0]:
                prefetch_span(&mentions[index + 2, 0], sizeof(Mention))
            encoder.encode(&mentions[index, 0], units)
            project(units, ROW_WIDTH, &output[0, 0], odds)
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
    cdef const Mention* mention
    cdef Py_ssize_t index
    cdef int kind, votes
    with nogil:
        for index in range(labels.shape[0]):
            mention = <Mention*>&mentions[index, 0]
            # "It", "they" and "this" say little about a type.
            votes = 1 if IT <= mention.form <= DEMONSTRATIVE else 4
            for kind in range(n_types):
                totals[labels[index], kind] += (
                    votes * mention.type_vector.axes[kind] * mention.type_vector.axes[kind])
        for index in range(labels.shape[0]):
            types[index] = 0
            for kind in range(n_types):
                if totals[labels[index], kind] > totals[labels[index], types[index]]:
                    types[index] = kind
    return result
