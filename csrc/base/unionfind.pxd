from corefx._core.base.types cimport i32


cdef inline i32 find_root(i32* parent, i32 item) noexcept nogil:
    # Union-find with path halving. A root is its own parent.
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item
