# A network learns from quick games with random moves in them. Under careful play a lead is safer than it has seen.
from libc.math cimport pow


cdef inline void apply_confidence(double* wins, int players, double confidence) noexcept nogil:
    # Multiplies the log-odds of the win chances. A result, whole or shared, stays as it is.
    cdef double best = 0, total = 0
    cdef int seat
    if confidence == 1:
        return
    for seat in range(players):
        best = max(best, wins[seat])
    for seat in range(players):
        wins[seat] = 1 if wins[seat] == best else pow(wins[seat] / best, confidence)
        total += wins[seat]
    for seat in range(players):
        wins[seat] /= total
