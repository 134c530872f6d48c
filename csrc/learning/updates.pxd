from corefx._core.learning.sparse cimport Sparse
from corefx._core.learning.weights cimport Weights


cdef class UpdateRule:
    cdef readonly Weights weights

    # `gradient` is the features of the better choice minus those of the worse, and `margin` its
    # dot product with the weights. Each rule steps if its own margin is violated: the perceptron
    # at margin <= 0, MIRA below 1, CW below its confidence bound. Returns whether it stepped.
    # The caller ticks the weights.
    cdef bint update(self, Sparse gradient, double margin) noexcept nogil
    # False if no gradient could make the rule step at this margin, so none need be built.
    cdef bint may_update(self, double margin) noexcept nogil


cdef class Perceptron(UpdateRule):
    cdef double rate


cdef class Mira(UpdateRule):
    cdef double largest_step
    cdef double relaxation


cdef class ConfidenceWeighted(UpdateRule):
    cdef double deviations      # the inverse normal distribution function of the confidence
    cdef double largest_alpha
    cdef float[::1] variance
