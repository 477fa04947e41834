# How a tree search hands a position to one thread's solver, which is compiled in a module of its own.
from azul_core.rules.state cimport State

from azul_search.solver.choices cimport Option


cdef struct SubtreeSolver:
    void* context
    # False unless the game is sure to end with the root's round, and if the clock ran out. It finds no move.
    bint (*solve)(void* context, const State* state, Option* found) noexcept nogil
