"""Online update rules: perceptron, MIRA and diagonal confidence-weighted learning."""

from libc.math cimport INFINITY, sqrt

from corefx._core.base.types cimport i32
from corefx._core.learning.sparse cimport dot

import numpy as np


cdef class UpdateRule:
    """The rule that never learns, and the base of those that do."""

    def __init__(self, Weights weights not None):
        self.weights = weights

    cdef bint update(self, Sparse gradient, double margin) noexcept nogil:
        return False

    cdef bint may_update(self, double margin) noexcept nogil:
        return False

    def learn(self, const i32[::1] indices, const double[::1] values):
        """One step towards scoring a sparse vector above zero, as the kernels take it."""
        cdef Sparse gradient = Sparse(NULL, NULL, 0)
        if indices.shape[0]:
            gradient = Sparse(&indices[0], &values[0], <i32>indices.shape[0])
        is_updated = self.update(gradient, dot(&self.weights.values[0], gradient))
        self.weights.tick()
        return is_updated


cdef inline void step_along(Weights weights, Sparse gradient, double length) noexcept nogil:
    cdef i32 entry
    for entry in range(gradient.count):
        weights.add(gradient.indices[entry], length * gradient.values[entry])


cdef class Perceptron(UpdateRule):
    """A step of fixed length after each mistake."""

    def __init__(self, Weights weights not None, double rate=1.0):
        super().__init__(weights)
        self.rate = rate

    cdef bint may_update(self, double margin) noexcept nogil:
        return margin <= 0

    cdef bint update(self, Sparse gradient, double margin) noexcept nogil:
        if margin > 0 or gradient.count == 0:
            return False
        step_along(self.weights, gradient, self.rate)
        return True


cdef class Mira(UpdateRule):
    """The shortest step that gives a margin of 1, up to `largest_step` (Crammer et al., 2006).

    Only the share `relaxation` of it is taken. Unlike a low cap, that keeps steps in proportion.
    """

    def __init__(self, Weights weights not None, double largest_step=1.0, double relaxation=1.0):
        super().__init__(weights)
        self.largest_step = largest_step
        self.relaxation = relaxation

    cdef bint may_update(self, double margin) noexcept nogil:
        return margin < 1

    cdef bint update(self, Sparse gradient, double margin) noexcept nogil:
        cdef double norm = 0
        cdef i32 entry
        if margin >= 1:
            return False
        for entry in range(gradient.count):
            norm += gradient.values[entry] * gradient.values[entry]
        if norm == 0:
            return False
        cdef double length = min(self.largest_step, (1 - margin) / norm)
        step_along(self.weights, gradient, self.relaxation * length)
        return True


cdef class ConfidenceWeighted(UpdateRule):
    """Diagonal confidence-weighted learning in its variance form (Dredze et al., 2008).

    `variance` is the starting variance: one number, or one for each weight. Where features cannot
    separate the examples, variances collapse and steps explode unless `largest_alpha` caps them.
    """

    def __init__(self, Weights weights not None, double confidence=0.95, variance=0.1,
                 double largest_alpha=INFINITY):
        from statistics import NormalDist
        super().__init__(weights)
        if not 0.5 < confidence < 1:
            raise ValueError(f"confidence must lie between 0.5 and 1, not {confidence}")
        self.deviations = NormalDist().inv_cdf(confidence)
        self.largest_alpha = largest_alpha
        self.variance = np.full(weights.size, variance, dtype=np.float32)

    def variances(self):
        """The live variances: a view, not a copy."""
        return np.asarray(self.variance)

    cdef bint may_update(self, double margin) noexcept nogil:
        return True

    cdef bint update(self, Sparse gradient, double margin) noexcept nogil:
        cdef double spread = 0, value, scaled
        cdef i32 entry, index
        for entry in range(gradient.count):
            value = gradient.values[entry]
            spread += self.variance[gradient.indices[entry]] * (value * value)
        if spread == 0 or margin >= self.deviations * spread:
            return False
        cdef double length = min(step_length(margin, spread, self.deviations), self.largest_alpha)
        cdef double gain = 2 * length * self.deviations
        # Weights.add, with all that each store would force the compiler to reload held here.
        cdef float* weights = &self.weights.values[0]
        cdef float* variance = &self.variance[0]
        cdef double* lag = &self.weights.lag[0]
        cdef double delay = self.weights.ticks * length
        for entry in range(gradient.count):
            index, value = gradient.indices[entry], gradient.values[entry]
            scaled = variance[index] * value
            weights[index] += <float>(length * scaled)
            variance[index] /= <float>(1 + gain * scaled * value)
            if delay != 0:
                lag[index] += delay * scaled
        return True


cdef inline double step_length(double margin, double spread, double deviations) noexcept nogil:
    # The positive root of a quadratic, in whichever form does not cancel.
    cdef double linear = 1 + 2 * deviations * margin
    cdef double root = sqrt((2 - linear) * (2 - linear) + 8 * deviations * deviations * spread)
    if linear > 0:
        return 2 * (deviations * spread - margin) / (spread * (linear + root))
    return (root - linear) / (4 * deviations * spread)
