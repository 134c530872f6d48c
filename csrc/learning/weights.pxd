cimport cython

from corefx._core.base.types cimport i32


@cython.final
cdef class Weights:
    # Live weights and their average over time. Call `tick` after each example, whether or not
    # it caused an update. Averaging costs nothing until `averaged()` is asked for.
    cdef readonly i32 size
    cdef float[::1] values
    cdef double[::1] lag        # each change times the ticks that had passed without it
    cdef readonly double ticks

    cdef inline void add(self, i32 index, double change) noexcept nogil:
        self.values[index] += <float>change
        self.lag[index] += self.ticks * change

    cdef inline void tick(self) noexcept nogil:
        self.ticks += 1
