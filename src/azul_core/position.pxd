from azul_core.rules.state cimport State


cdef class Position:
    cdef State state
    cdef bint untiled  # made by _play_untiled(), so its round is open even if its table is empty
