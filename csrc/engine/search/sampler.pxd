from libc.math cimport exp

from corefx._core.base.rng cimport Rng, next_uniform
from corefx._core.base.types cimport i32, i64, u8
from corefx._core.engine.model.factors cimport Factor
from corefx._core.engine.model.partition cimport Partition
from corefx._core.engine.search.proposers cimport Proposer


cdef union Bits:
    double value
    i64 pattern


cdef inline bint accepts(double delta, double temperature, Rng* rng) noexcept nogil:
    # The Metropolis rule; NaN rejects. The draw's binary exponent bounds its logarithm, which
    # settles most rejections with one comparison.
    cdef Bits draw
    draw.value = next_uniform(rng)
    if delta < ((draw.pattern >> 52) - 1023) * 0.6932 * temperature:
        return False
    return delta / temperature >= 0 or draw.value < exp(delta / temperature)


cdef inline i32 kind_of_move(Partition partition) noexcept nogil:
    # An index into KINDS.
    return partition.empties_source() + 2 * partition.opens_target()


cdef class Walk:
    cdef readonly Partition partition
    cdef readonly Proposer proposer
    cdef Factor factor
    cdef Rng rng
    cdef public double temperature
    cdef public double cooling      # multiplies the temperature after each step
    cdef public bint exact          # whether the backward/forward ratio enters acceptance
    cdef public bint adapting       # whether the proposer hears the model's verdicts
    cdef readonly i64 steps
    cdef readonly double score, best_score
    cdef i64[3] proposed, accepted  # by kind of move
    # The best labels are brought up to date only for the items that have moved since.
    cdef i32[::1] best, strayed
    cdef u8[::1] has_strayed
    cdef i32 n_strayed

    cdef int run(self, i64 steps) except -1 nogil
    # Applies the staged move, whose `delta` is known, without any proposal.
    cdef int force(self, double delta) except -1 nogil
    cdef void commit(self, double delta) noexcept nogil
    cdef void keep_as_best(self) noexcept nogil
