"""Searching the round out, with nothing reduced. In a last round that is a proof, which
proof.pxd does quickly. In any other it gives the true value up to the deal.
"""

from functools import partial

from azul_search.alphabeta.compiled import Searcher
from azul_search.alphabeta.deepening import deepen
from azul_search.alphabeta.root import Root


def prepare_proofs(root: Root) -> None:
    """Readies the last-round search wherever it may serve."""
    if root.request.position.last_round is not False:
        for searcher in root.searchers:
            searcher.prepare_last_round()


def is_proof_due(root: Root) -> bool:
    """A depth limit with room for every line asks for one."""
    request, tuning = root.request, root.tuning
    if request.depth is not None:
        return root.depth + 1 >= root.ample_depth and root.depth < request.depth
    if root.depth >= tuning.proof_warm_up and request.position.last_round and root.spare_nodes() >= tuning.proof_nodes:
        return True
    affordable = min(tuning.solving_nodes, root.spare_nodes() / tuning.solving_factor)
    return root.depth >= root.ample_depth and root.nodes() < affordable


def search_out(root: Root) -> None:
    """In a last round, first who wins, which is quicker and matters more, and then by how much."""
    if root.request.position.last_round:
        root.assign(partial(_find_winning_moves, root.top))
        _find_winning_moves(root.top, root.leader)
    if not root.leader.stopped:
        deepen(root, root.leader.full_depth())


def _find_winning_moves(wanted: int, searcher: Searcher) -> None:
    """Brings them to the front."""
    moves, found = searcher.moves, 0
    for rank in range(moves.count):
        worst, best = moves.outcomes(rank)
        if worst < best == 1:
            searcher.prove_win(moves, rank)
        if moves.outcomes(rank)[0] == 1:
            moves.promote(rank, found)
            found += 1
        if found == wanted or searcher.stopped:
            return
