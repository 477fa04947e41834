from libc.stdint cimport uint64_t


cdef class Stop:
    cdef uint64_t flag


cdef class Clock:
    cdef double started, deadline, next_signals, next_report, report_every  # seconds
    cdef uint64_t halted
    cdef Stop stop
    cdef object progress
    cdef public object best_so_far
    cdef readonly object error

    # Ask every 100 microseconds or so. Only the thread that began the search passes `leader`.
    cdef bint expired(self, bint leader) noexcept nogil
    cdef void attend(self, double time) noexcept with gil
