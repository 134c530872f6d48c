cimport cython

from corefx._core.base.types cimport i32, u8
from corefx._core.clustering.sums cimport ClusterSums


@cython.final
cdef class Regions:
    cdef i32 count
    cdef i32[::1] items         # (n_items) region after region
    cdef i32[::1] starts        # (count + 1) offsets into `items`
    cdef double[::1] gains      # (count) the second partition's score there, less the first's
    cdef i32[:, ::1] labels     # (2, n_items) scratch
    cdef u8[::1] seen           # (n_items) by item: 1 queued, 2 and 4 its clusters were listed

    cdef void find(self, ClusterSums one, ClusterSums other) noexcept nogil
    cdef i32 list_cluster(self, ClusterSums sums, i32 item, u8 flag, i32 end) noexcept nogil
    # Gives each of the two partitions the other's clusters in one region.
    cdef void exchange(self, ClusterSums one, ClusterSums other, i32 region) noexcept nogil
