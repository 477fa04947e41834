"""The second phase: when to search the round out, with nothing reduced. In a last round that is a proof."""

from azul_search.alphabeta.root import Root


def prepare_proof(root: Root) -> bool:
    """Readies the last-round search where it may serve. True if the round is sure to be the last, and affordable."""
    request, tuning = root.request, root.tuning
    last_round = request.position.last_round
    if last_round is not False:
        for searcher in root.searchers:
            searcher.prepare_last_round()
    # An unfinished proof still improves the best move, but it would be lost on a list of several.
    needed = tuning.proof_nodes if root.top == 1 else tuning.proof_nodes_a_move * root.top
    return bool(last_round) and request.depth is None and root.spare_nodes() >= needed


def can_solve(root: Root) -> bool:
    """Whether to search the round out next. A depth limit with room for every line asks for that."""
    if root.request.depth is not None:
        return root.depth + 1 >= root.ample_depth
    affordable = min(root.tuning.solving_nodes, root.spare_nodes() / root.tuning.solving_factor)
    return root.depth >= root.ample_depth and root.nodes() < affordable
