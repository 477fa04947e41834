# How a tree search hands a position to one thread's solver, which is compiled in a module of its own.
from azul_core.rules.state cimport State

from azul_search.solver.choices cimport Option


cdef struct SubtreeSolver:
    void* context
    # False if the game may go on after the root's round, or if the clock ran out. It finds no move.
    bint (*solve)(void* context, const State* state, Option* found) noexcept nogil
