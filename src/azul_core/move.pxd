from azul_core.rules.movegen cimport MoveCode


cdef class Move:
    cdef MoveCode code
    cdef str text


cdef Move move_for(MoveCode code)
cdef Move as_move(object value)
