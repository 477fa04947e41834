from azul_core.rules.state cimport State


cdef int read_position(object fields, State* state) except -1
cdef int read_deal(object factories, State* state) except -1
