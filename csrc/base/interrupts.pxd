from cpython.exc cimport PyErr_CheckSignals


cdef inline int allow_interrupt(Py_ssize_t index) except -1 nogil:
    # Lets Ctrl-C through, now and then, in a loop over the sentences or mentions of a book.
    if index & 4095 == 4095:
        with gil:
            PyErr_CheckSignals()
    return 0
