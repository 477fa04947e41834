# What a result is worth to a player. Every search, list and review ranks moves by this.
#
# It is the win chance plus a little for each point of margin, so that a decided game is still played for points.

cdef extern from * nogil:
    """
    constexpr double AZUL_POINT_WORTH = 0.005;
    constexpr double AZUL_LOG_ODDS_A_POINT = 0.25;  // in the middle of a game
    constexpr double AZUL_UNPROVED = 0.001;         // how near 0 a win chance may come without a proof
    constexpr double AZUL_HOPELESS = 0.005;         // a smaller chance is no reason to avoid a sure loss
    """
    const double POINT_WORTH "AZUL_POINT_WORTH"
    const double LOG_ODDS_A_POINT "AZUL_LOG_ODDS_A_POINT"
    const double UNPROVED "AZUL_UNPROVED"
    const double HOPELESS "AZUL_HOPELESS"


cdef inline float worth_of(float win, float margin) noexcept nogil:
    return win + <float>POINT_WORTH * margin


cdef inline void keep_unproved(double* wins, int players) noexcept nogil:
    # Keeps each win chance away from 0 and 1, and their sum as it is.
    cdef int seat, favourite = 0
    for seat in range(players):
        favourite = seat if wins[seat] > wins[favourite] else favourite
    for seat in range(players):
        if seat != favourite and wins[seat] < UNPROVED:
            wins[favourite] -= UNPROVED - wins[seat]
            wins[seat] = UNPROVED
