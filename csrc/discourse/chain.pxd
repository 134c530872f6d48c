from corefx._core.base.types cimport i32


cpdef enum:
    N_SLOTS = 12    # candidates for one speech

cdef enum:
    N_MOVES = 7

cpdef enum Move:
    # How the speaker and the listener follow from those of the speech before.
    REPEAT
    SWAP
    SAME_SPEAKER    # to someone new
    SAME_LISTENER   # of someone new
    LISTENER_SPEAKS     # to someone new
    SPEAKER_LISTENS     # to someone new
    BOTH_NEW


cdef struct Step:
    # One speech. Scores go in, with -inf for what is ruled out, and probabilities come out.
    double[<int>N_SLOTS] speaker
    double[<int>N_SLOTS] listener
    double[<int>N_MOVES] move
    i32[<int>N_SLOTS] entity    # distinct, or -1 in an empty slot


cdef struct Pairs:
    # By speaker and listener. The last row and column are zero, and stand for anyone absent.
    double[<int>N_SLOTS + 1][<int>N_SLOTS + 1] mass


# Returns the log of the partition function. `forward` is work space for `n_steps`.
cdef double forward_backward(Step* steps, Py_ssize_t n_steps, Pairs* forward) noexcept nogil
