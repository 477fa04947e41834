"""Keeps a match's players alive in a worker between sets, since an engine can take long to start."""

import contextlib
import threading
from collections.abc import Iterator

from azul_search.lab.matches.luck import Judge, is_slow
from azul_search.lab.matches.players import Player, make_player
from azul_search.lab.matches.referee import Terms
from azul_search.play.policies import Policy
from azul_search.workers.processes import on_exit

Policies = tuple[Policy | None, Policy | None]  # for a side that is a function

IDLE_SECONDS = 60  # a cluster's worker outlives the match and is not told of its end


class _Lineup:
    def __init__(self, match_id: str, terms: Terms, timeout: float, policies: Policies) -> None:
        self.match_id = match_id
        self.players = make_player(terms.a, timeout, policies[0]), make_player(terms.b, timeout, policies[1])
        for side, player in zip((terms.a, terms.b), self.players, strict=True):
            if side.clock_ms is not None:
                player.check(terms.start(1))  # loads its network before its clock runs
        self.judge = Judge(plays=terms.players == 2 and (is_slow(terms.a) or is_slow(terms.b)))
        self.expiry: threading.Timer | None = None  # None while lent


_lock = threading.RLock()
_lineups: list[_Lineup] = []


@contextlib.contextmanager
def borrow(
    match_id: str, terms: Terms, timeout: float, policies: Policies
) -> Iterator[tuple[tuple[Player, Player], Judge]]:
    """Lends players A and B and a judge of luck, for this thread alone."""
    with _lock:
        lineup = next((each for each in _lineups if each.match_id == match_id and each.expiry), None)
        if lineup is None:
            _lineups.append(lineup := _Lineup(match_id, terms, timeout, policies))
        elif lineup.expiry:
            lineup.expiry.cancel()
            lineup.expiry = None
    try:
        yield lineup.players, lineup.judge
    except BaseException:
        _close(lineup)
        raise
    lineup.expiry = timer = threading.Timer(IDLE_SECONDS, _expire, (lineup,))
    timer.daemon = True
    timer.start()


def dismiss(match_id: str | None = None) -> None:
    """Ends this process's players of one match, or of all."""
    for lineup in list(_lineups):
        if match_id in (None, lineup.match_id):
            _close(lineup)


def _expire(lineup: _Lineup) -> None:
    with _lock:
        if lineup.expiry is threading.current_thread():
            _close(lineup)


def _close(lineup: _Lineup) -> None:
    with _lock:
        if lineup.expiry:
            lineup.expiry.cancel()
        for player in lineup.players:
            player.close()
        if lineup in _lineups:
            _lineups.remove(lineup)


on_exit(dismiss)
