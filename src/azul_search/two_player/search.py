"""Sets up the threads and the memory of a 2-player search."""

from functools import partial

from msgspec.structs import asdict

from azul_search import alphabeta
from azul_search.alphabeta.compiled import Searcher
from azul_search.alphabeta.root import Root
from azul_search.alphabeta.thread_pool import ThreadPool
from azul_search.alphabeta.transposition import TranspositionTable
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_NODES
from azul_search.overrides import Overrides, tuned
from azul_search.request import SearchRequest, run_threads
from azul_search.results import Hint
from azul_search.rollouts.game_loops import GameLoops
from azul_search.two_player.stages import Stages
from azul_search.two_player.tuning import Tuning as SamplingTuning

ENTRIES_A_NODE, ENTRIES_A_MILLISECOND = 0.5, 2000  # more than a thread stores


class AlphaBeta:
    """The transposition table and the searchers, kept from one search to the next."""

    def __init__(self, hash_mb: int, evaluators: Evaluators, loops: GameLoops, constants: Overrides) -> None:
        self._table = TranspositionTable(hash_mb)
        self._evaluators, self._loops = evaluators, loops
        self._tuning = tuned(alphabeta.Tuning(), "alphabeta", constants)
        self._sampling_tuning = tuned(SamplingTuning(), "rollouts", constants)
        self._searchers: list[Searcher] = []

    def search(self, request: SearchRequest) -> Hint:
        position, clock, threads = request.position, request.clock, request.threads
        nodes = MAX_NODES if request.nodes is None else request.nodes
        deepens = request.depth is None or request.depth > 1
        if deepens:
            self._table.renew(
                min(nodes * ENTRIES_A_NODE, max(0, clock.remaining_ms()) * ENTRIES_A_MILLISECOND * threads)
            )
        while len(self._searchers) < threads:
            self._searchers.append(Searcher(asdict(self._tuning)))
        searchers = self._searchers[:threads]
        for thread, searcher in enumerate(searchers):
            evaluator = self._evaluators.get(position, thread)
            searcher.begin(position, request.only, evaluator, self._table, clock, nodes // threads, thread, threads)
        root = Root(request, searchers, self._tuning, "handmade" if self._evaluators.handmade else "network")
        stages = Stages(root, self._loops, self._sampling_tuning)
        clock.best_so_far = stages.hint
        if deepens and threads == 1:
            stages.run()
        elif deepens:
            root.pool = ThreadPool(searchers[1:], clock)
            run_threads(threads, clock, partial(root.pool.work, stages.run))
        return stages.hint()
