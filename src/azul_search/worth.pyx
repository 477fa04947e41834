"""worth.pxd, for Python."""
from azul_core.rules.state cimport MAX_PLAYERS

globals().update(POINT_WORTH=POINT_WORTH, LOG_ODDS_A_POINT=LOG_ODDS_A_POINT, HOPELESS=HOPELESS)


def worth(double win, double margin):
    return win + POINT_WORTH * margin


def unproved(tuple wins not None):
    """Win chances by seat, kept away from 0 and 1."""
    cdef double chances[MAX_PLAYERS]
    cdef int seat, players = min(len(wins), <int>MAX_PLAYERS)
    for seat in range(players):
        chances[seat] = wins[seat]
    keep_unproved(chances, players)
    return tuple([chances[seat] for seat in range(players)])
