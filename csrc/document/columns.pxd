from corefx._core.base.types cimport i32, u8


cdef enum:
    MAX_DEPTH = 64  # also ends the climb in a parse that has a cycle


cdef inline i32 find_head(const i32* parent, const u8* is_minor, i32 start,
                          i32 end) noexcept nogil:
    # The first token of a span that is nearest the root, passing over minor tokens.
    cdef i32 token, ancestor, cost
    cdef i32 best = start, best_cost = 2 * MAX_DEPTH + 1
    for token in range(start, end if end - start > 1 else start):
        ancestor = parent[token]
        if start <= ancestor < end and not is_minor[ancestor]:
            continue
        cost = 0
        while ancestor >= 0 and cost < MAX_DEPTH:
            ancestor = parent[ancestor]
            cost += 1
        cost += MAX_DEPTH * is_minor[token]
        if cost < best_cost:
            best = token
            best_cost = cost
    return best
