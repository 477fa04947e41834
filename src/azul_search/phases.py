"""A 2-player search from start to end: deepen, prove where that is in reach, and sample deals with what is left."""

from functools import partial
from math import inf
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from azul_search import alphabeta
from azul_search.alphabeta.answer import hint_of
from azul_search.alphabeta.compiled import Searcher
from azul_search.alphabeta.deepening import deepen
from azul_search.alphabeta.proving import is_proof_due, prepare_proofs, prove
from azul_search.alphabeta.root import Root
from azul_search.alphabeta.thread_pool import ThreadPool
from azul_search.alphabeta.transposition import TranspositionTable
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_DEPTH, MAX_NODES
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint, is_clear
from azul_search.rollouts import tuning as rollouts
from azul_search.rollouts.players import Players
from azul_search.tunings import Overrides, tuned

if TYPE_CHECKING:
    from azul_search.rollouts.sampling import Sampling

ENTRIES_A_MILLISECOND = 2000  # more than a thread stores
STAGE_GROWTH = 4
LAST_STAGE_SIZES = 6  # with less than so many times its size to spare, a stage takes all that is left
FORCED_MOVE_NODES = 200_000  # enough to value a move that has to be played


class AlphaBeta:
    """The transposition table and the searchers, kept from one search to the next."""

    def __init__(self, hash_mb: int, evaluators: Evaluators, players: Players, constants: Overrides) -> None:
        self._table = TranspositionTable(hash_mb)
        self._evaluators, self._players = evaluators, players
        self._tuning = tuned(alphabeta.Tuning(), "alphabeta", constants)
        self._sampling_tuning = tuned(rollouts.Tuning(), "rollouts", constants)
        self._searchers: list[Searcher] = []

    def search(self, request: SearchRequest) -> Hint:
        position, clock, threads = request.position, request.clock, request.threads
        nodes = MAX_NODES if request.nodes is None else request.nodes
        deepens = request.depth is None or request.depth > 1
        if deepens:
            self._table.renew(min(nodes / 2, max(0, clock.remaining_ms()) * ENTRIES_A_MILLISECOND * threads))
        while len(self._searchers) < threads:
            self._searchers.append(Searcher(asdict(self._tuning)))
        searchers = self._searchers[:threads]
        for thread, searcher in enumerate(searchers):
            evaluator = self._evaluators.get(position, thread)
            searcher.begin(position, request.only, evaluator, self._table, clock, nodes // threads, thread, threads)
        root = Root(request, searchers, self._tuning)
        phases = _Phases(root, self._players, self._sampling_tuning)
        clock.best_so_far = phases.hint
        if deepens and threads == 1:
            phases.run()
        elif deepens:
            root.pool = ThreadPool(searchers[1:], clock)
            run_threads(request, partial(root.pool.work, phases.run))
        return phases.hint()


class _Phases:
    """A long search goes in stages, each four times the last, so that it has a good answer whenever it is stopped."""

    def __init__(self, root: Root, players: Players, tuning: rollouts.Tuning) -> None:
        self._root, self._players, self._tuning = root, players, tuning
        self._samplings: list[Sampling] = []  # of this stage and the last one

    def hint(self) -> Hint:
        root = self._root
        if not self._samplings or not root.rests_on:
            return hint_of(root, root.best)
        return hint_of(root, max(self._samplings, key=lambda sampling: sampling.nodes).best())

    def run(self) -> None:
        root, request = self._root, self._root.request
        prepare_proofs(root)
        forced = not request.infinite and len(request.position.legal_moves()) == 1
        size = FORCED_MOVE_NODES if forced else self._tuning.stage_nodes
        while root.rests_on:
            is_last = root.spare_nodes() < (1 if forced else LAST_STAGE_SIZES) * size
            if not self._run_stage(inf if is_last else root.nodes() + size) or forced or self._is_best_move_clear():
                return
            size *= STAGE_GROWTH

    def _run_stage(self, last_node: float) -> bool:
        """False once a limit is met, or nothing is left to find."""
        root, first_node = self._root, self._root.nodes()
        while root.rests_on:
            spare = min(root.spare_nodes(), last_node - root.nodes())
            if self._is_sampling_due(root.nodes() - first_node, spare) and (sampling := self._close_lines(spare)):
                self._samplings = [*self._samplings[-1:], sampling]
                sampling.run(until_a_limit=last_node == inf)
                return not (root.is_out_of_effort() or (root.round_solved and sampling.is_exhausted))
            if root.round_solved:
                return spare < root.spare_nodes() and spare < self._tuning.least_nodes
            if root.leader.stopped or root.depth >= (MAX_DEPTH if root.request.depth is None else root.request.depth):
                return False
            if not (prove(root) if is_proof_due(root) else deepen(root, root.depth + 1)):
                return False
            if root.nodes() >= last_node and root.request.depth is None:
                return True
        return False

    def _is_sampling_due(self, spent: int, spare: float) -> bool:
        root, tuning = self._root, self._tuning
        if root.request.depth is not None or spare < tuning.least_nodes or root.request.position.last_round:
            return False
        if root.round_solved:
            return True
        deep_enough = spare < tuning.sampling_factor * spent or (not self._samplings and root.depth >= root.ample_depth)
        return deep_enough and not is_proof_due(root) and root.best_line_empties_the_table()

    def _close_lines(self, spare: float) -> "Sampling | None":
        from azul_search.rollouts.sampling import Sampling

        sampling = Sampling(self._root, self._players.ready(self._root.request), self._tuning, spare)
        return sampling if sampling.prepare() else None

    def _is_best_move_clear(self) -> bool:
        """Asked between stages. Until the round is searched out, a deeper search may find what no error foresees."""
        root = self._root
        if root.request.infinite or not root.round_solved or len(self._samplings) < 2:
            return False
        sampling = self._samplings[-1]
        second = sampling.runner_up()
        return second is not None and is_clear(*hint_of(root, [sampling.best()[0], second], 2).moves)
