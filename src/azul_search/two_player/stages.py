"""When to deepen, prove and sample. A long search does so in growing stages, to have an answer whenever it stops."""

from collections.abc import Iterator
from math import inf

from azul_search.alphabeta.answer import hint_of
from azul_search.alphabeta.deepening import deepen
from azul_search.alphabeta.proving import is_proof_due, prepare_proofs, search_out
from azul_search.alphabeta.root import Root
from azul_search.limits import MAX_DEPTH
from azul_search.results import Hint, is_clear
from azul_search.rollouts.game_loops import GameLoops
from azul_search.two_player.sampling import Sampling
from azul_search.two_player.tuning import Tuning


class Stages:
    def __init__(self, root: Root, loops: GameLoops, tuning: Tuning) -> None:
        self._root, self._loops, self._tuning = root, loops, tuning
        self._samplings: list[Sampling] = []  # the last two, since the newer may have only begun

    def hint(self) -> Hint:
        root = self._root
        if not self._samplings or root.exact:
            return hint_of(root, root.best)
        return hint_of(root, max(self._samplings, key=lambda sampling: sampling.nodes).best())

    def run(self) -> None:
        root = self._root
        prepare_proofs(root)
        for last_node in self._stage_ends():
            first_node = root.nodes()
            self._run_stage(first_node, last_node)
            if root.nodes() == first_node or root.is_out_of_effort() or self._is_settled():
                return

    def _run_stage(self, first_node: int, last_node: float) -> None:
        root = self._root
        while not (sampling := self._prepare_sampling_if_due(first_node, last_node)):
            if not self._can_deepen() or root.nodes() >= last_node:
                return
            if is_proof_due(root):
                search_out(root)
            else:
                deepen(root, root.depth + 1)
        self._samplings = [*self._samplings[-1:], sampling]
        sampling.run(until_a_limit=last_node == inf)

    def _stage_ends(self) -> Iterator[float]:
        """The count of nodes at which each stage ends. The last takes all that is left."""
        root, tuning = self._root, self._tuning
        if not root.request.infinite and len(root.request.position.legal_moves()) == 1:
            yield tuning.forced_move_nodes
            return
        size = tuning.stage_nodes
        while root.spare_nodes() >= tuning.last_stage_sizes * size:
            yield root.nodes() + size
            size *= tuning.stage_growth
        yield inf

    def _can_deepen(self) -> bool:
        root = self._root
        return not root.round_solved and not root.leader.stopped and root.depth < (root.request.depth or MAX_DEPTH)

    def _prepare_sampling_if_due(self, first_node: int, last_node: float) -> Sampling | None:
        root, tuning = self._root, self._tuning
        if root.exact or root.leader.stopped or root.request.depth is not None or root.request.position.last_round:
            return None
        spent, spare = root.nodes() - first_node, min(root.spare_nodes(), last_node - root.nodes())
        if spare < tuning.least_nodes:
            return None
        if not root.round_solved:
            ample = root.depth >= root.ample_depth and not self._samplings
            if not (ample or spare < tuning.sampling_factor * spent):
                return None
            if is_proof_due(root) or not root.best_line_empties_the_table():
                return None
        loops = self._loops.ready(root.request.position, root.request.clock, root.request.threads)
        sampling = Sampling(root, loops, tuning, spare)
        return sampling if sampling.prepare() else None

    def _is_settled(self) -> bool:
        """Until the round is searched out, a deeper search may find what no error foresees."""
        root = self._root
        if not root.round_solved or not self._samplings:
            return False
        sampling = self._samplings[-1]
        if sampling.has_chosen or len(self._samplings) < 2:
            return sampling.has_chosen
        if root.request.infinite or (second := sampling.runner_up()) is None:
            return sampling.is_exhausted
        return sampling.is_exhausted or is_clear(*hint_of(root, [sampling.best()[0], second], 2).moves)
