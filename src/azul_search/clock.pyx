# cython: binding=True
"""What ends a search from outside: time, a stop, Ctrl-C. It also paces progress reports."""
cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport perf_counter as now
from libc.math cimport INFINITY

from azul_core.machine.bits cimport load_shared, store_shared

from threading import get_ident, main_thread


cdef double SIGNALS_EVERY = 0.004


cdef class Stop:
    """Ends every search that was given it, each with its best so far. Any thread may set it, and it stays set."""

    def set(self):
        store_shared(&self.flag, 1)

    def is_set(self):
        return load_shared(&self.flag) != 0


@cython.final
cdef class Clock:
    def __init__(self, time_ms=None, Stop stop=None, progress=None, double progress_ms=0):
        self.started = now()
        self.deadline = INFINITY if time_ms is None else self.started + time_ms / 1000
        self.stop = stop
        # Python runs signal handlers on its main thread only. Elsewhere, taking the GIL would just cost time.
        self.next_signals = self.started + SIGNALS_EVERY if get_ident() == main_thread().ident else INFINITY
        self.progress = progress
        self.report_every = progress_ms / 1000
        self.next_report = INFINITY if progress is None else self.started + self.report_every

    cdef bint expired(self, bint leader) noexcept nogil:
        cdef double time = now()
        if leader and (time >= self.next_signals or time >= self.next_report):
            self.attend(time)
        return (
            time >= self.deadline
            or load_shared(&self.halted)
            or (self.stop is not None and load_shared(&self.stop.flag))
        )

    cdef void attend(self, double time) noexcept with gil:
        try:
            if time >= self.next_signals:
                self.next_signals = time + SIGNALS_EVERY
                PyErr_CheckSignals()
            if time >= self.next_report and self.best_so_far is not None:
                self.next_report = max(self.next_report + self.report_every, time + self.report_every / 2)
                self.progress(self.best_so_far())
        except BaseException as error:
            self.fail(error)

    def is_up(self, bint leader=True):
        return self.expired(leader)

    def elapsed_ms(self):
        return 1000 * (now() - self.started)

    def remaining_ms(self):
        return 1000 * (self.deadline - now())

    def shorten(self, double time_ms):
        """Ends the search so long from now at the latest."""
        self.deadline = min(self.deadline, now() + time_ms / 1000)

    def silent(self):
        """A clock that ends when this one does, and reports no progress."""
        cdef Clock twin = Clock(None, self.stop)
        twin.started, twin.deadline = self.started, self.deadline
        return twin

    def halt(self):
        store_shared(&self.halted, 1)

    def resume(self):
        store_shared(&self.halted, self.error is not None)

    def fail(self, error):
        """Halts the search. The engine raises the first such error once every thread has returned."""
        if self.error is None:
            self.error = error
        self.halt()
