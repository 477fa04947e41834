"""Alpha-beta for 2 players."""

from azul_search.alphabeta.compiled import Searcher
from azul_search.alphabeta.deepening import Deepening
from azul_search.alphabeta.transposition import TranspositionTable
from azul_search.evaluation import Evaluators
from azul_search.limits import MAX_NODES
from azul_search.request import SearchRequest
from azul_search.results import Hint

ENTRIES_A_MILLISECOND = 2000  # more than a thread stores


class AlphaBeta:
    """The table and the searchers, kept from one search to the next."""

    def __init__(self, hash_mb: int, evaluators: Evaluators) -> None:
        self._table = TranspositionTable(hash_mb)
        self._evaluators = evaluators
        self._searchers: list[Searcher] = []

    def search(self, request: SearchRequest) -> Hint:
        position, clock, threads = request.position, request.clock, request.threads
        nodes = MAX_NODES if request.nodes is None else request.nodes
        deepens = request.depth is None or request.depth > 1
        if deepens:
            self._table.renew(min(nodes / 2, max(0, clock.remaining_ms()) * ENTRIES_A_MILLISECOND * threads))
        while len(self._searchers) < threads:
            self._searchers.append(Searcher())
        searchers = self._searchers[:threads]
        for thread, searcher in enumerate(searchers):
            evaluator = self._evaluators.get(position, thread)
            searcher.begin(position, request.only, evaluator, self._table, clock, nodes // threads, thread, threads)
        deepening = Deepening(request, searchers)
        clock.best_so_far = deepening.hint
        if deepens:
            deepening.run()
        return deepening.hint()
