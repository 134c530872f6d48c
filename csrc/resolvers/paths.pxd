# The path between two tokens in a dependency tree, in which a root's parent is negative.

from corefx._core.base.types cimport i32


cdef struct Path:
    int up      # steps from the first token to the lowest common ancestor
    int down    # and from there to the second; both are -1 if there is none within reach


cdef inline Path find_path(const i32* parent, i32 first, i32 second, int reach) noexcept nogil:
    cdef int up, down
    cdef i32 token
    for up in range(reach + 1):
        token = second
        for down in range(reach + 1):
            if token == first:
                return Path(up, down)
            token = parent[token]
            if token < 0:
                break
        first = parent[first]
        if first < 0:
            break
    return Path(-1, -1)
