"""When the last-round solver takes over from the tree, and how much of the limits it may use."""

from math import inf

from azul_core import Move
from azul_search.mcts.tuning import Tuning
from azul_search.request import SearchRequest
from azul_search.solver.last_round import NODES_A_MILLISECOND, LastRound, Settle, Solvers, expected_nodes, table_bytes

NODES_A_PLAYOUT = 32  # of the solver, in about the same time
FEWEST_PLAYOUTS = 32  # fewer would not pay for setting it up
SUBTREE_SHARE, MOST_SUBTREE_NODES = 0.25, 10**6  # of the solver's nodes, that its table is made for


class SolverBudget:
    """The solver's part in one search: small subtrees, and the whole round if that may well finish. The nodes of the
    whole round's solve count as playouts."""

    def __init__(self, request: SearchRequest, budget: int, tuning: Tuning) -> None:
        self._request, self._budget, self._tuning = request, budget, tuning
        in_time = request.clock.remaining_ms() * NODES_A_MILLISECOND * request.threads
        affordable = min(budget * NODES_A_PLAYOUT, in_time)
        self.is_wanted = affordable >= FEWEST_PLAYOUTS * NODES_A_PLAYOUT and request.position.last_round is not False
        expected = expected_nodes(request.position) if self.is_wanted and request.position.last_round else inf
        self.solves_round = expected < tuning.solving_factor * affordable
        nodes = min(expected, affordable) if self.solves_round else min(SUBTREE_SHARE * affordable, MOST_SUBTREE_NODES)
        # The tree goes first, to put the moves in order and to have an answer meanwhile.
        self.warm_up = int(tuning.warm_up_share * nodes / NODES_A_PLAYOUT) + 1
        self.table_bytes = table_bytes(nodes) if self.is_wanted else 0
        self.round: LastRound | None = None

    def solve(self, moves: list[Move], solvers: Solvers, settle: Settle) -> None:
        """Gives up early if the first move alone takes too long, and always leaves the tree a part."""
        tuning, time_ms = self._tuning, self._request.clock.remaining_ms()
        self.round = LastRound(self._request, moves, solvers, settle)
        for share, first_only in ((tuning.first_move_share, True), (tuning.solving_share, False)):
            if first_only or self.round.solutions:
                self.round.solve(share * self.nodes, (1 - share) * time_ms if time_ms < inf else 0, first_only)

    @property
    def nodes(self) -> int:
        """The most that the solver may spend."""
        return (self._budget - self.warm_up) * NODES_A_PLAYOUT

    def visits(self) -> dict[Move, int]:
        """By move. A solver stops a little after its limit, which is not counted."""
        visits, left = {}, self._budget - self.warm_up
        for move, nodes in list(self.round.nodes.items()) if self.round else ():
            visits[move] = min(nodes // NODES_A_PLAYOUT, left)
            left -= visits[move]
        return visits
