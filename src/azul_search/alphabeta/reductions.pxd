# Late move reductions: how much less deeply a move that is unlikely to be best is searched at first.
from azul_core.machine.bits cimport highest_bit, least, most

from azul_search.alphabeta.tuning cimport Tuning
from azul_search.alphabeta.values cimport POINT, Value, margin_of


cdef inline bint is_selective(int depth, int takes, const Tuning* tuning) noexcept nogil:
    # With depth to spare nothing is reduced or filtered, so that deepening ends with the round searched out.
    return depth < takes + tuning.spare_depth


cdef inline int reduction(int depth, int rank, Value estimate, Value alpha, const Tuning* tuning) noexcept nogil:
    # Grows with the move's rank, and with the points by which its estimate falls short. It leaves a depth of 1.
    cdef int shortfall = most(margin_of(alpha) - margin_of(estimate), -tuning.most_surplus * POINT)
    cdef int by_rank = tuning.rank_reduction * highest_bit(rank + 1) * (tuning.base_reduction + highest_bit(depth))
    return least(most(0, by_rank + tuning.shortfall_reduction * shortfall // POINT) >> 4, depth - 1)
