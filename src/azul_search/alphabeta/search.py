"""One search from start to end: deepen, prove where that is in reach, and sample deals with what is left."""

from functools import partial

from msgspec.structs import asdict

from azul_search.alphabeta.compiled import INSIDE_THE_ROUND, Searcher
from azul_search.alphabeta.deepening import Iteration, iterate
from azul_search.alphabeta.proving import can_solve, prepare_proof
from azul_search.alphabeta.root import Root
from azul_search.alphabeta.sampling import Sampling
from azul_search.alphabeta.thread_pool import ThreadPool
from azul_search.alphabeta.transposition import TranspositionTable
from azul_search.alphabeta.tuning import Tuning
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_DEPTH, MAX_NODES
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint
from azul_search.tunings import Overrides, tuned

ENTRIES_A_MILLISECOND = 2000  # more than a thread stores


class AlphaBeta:
    """The transposition table and the searchers, kept from one search to the next."""

    def __init__(self, hash_mb: int, evaluators: Evaluators, constants: Overrides) -> None:
        self._table = TranspositionTable(hash_mb)
        self._evaluators, self._tuning = evaluators, tuned(Tuning(), "alphabeta", constants)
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
        sampling = Sampling(root)
        clock.best_so_far = lambda: root.hint(sampling.best())
        if deepens and threads == 1:
            _run_phases(root, sampling)
        elif deepens:
            root.pool = ThreadPool(searchers[1:], clock)
            run_threads(request, partial(root.pool.work, partial(_run_phases, root, sampling)))
        return root.hint(sampling.best())


def _run_phases(root: Root, sampling: Sampling) -> None:
    if not root.rests_on & INSIDE_THE_ROUND:
        sampling.follow(Iteration(root.best, root.depth, root.rests_on))
        return
    proving = prepare_proof(root)
    for depth in range(2, (root.request.depth or MAX_DEPTH) + 1):
        solving = (proving and depth > root.tuning.proof_warm_up) or can_solve(root)
        found = iterate(root, root.leader.full_depth() if solving else depth)
        if found is None:
            return
        sampling.follow(found)
        if not found.rests_on & INSIDE_THE_ROUND or root.leader.stopped:
            return
