"""The Python API under many threads."""

from concurrent.futures import ThreadPoolExecutor

import azul_search
from azul_core import Position


def test_eight_threads_get_the_answers_that_one_would():
    def work(seed):
        position = Position.new(2 + seed % 3, variant=("standard", "gray")[seed % 2], seed=seed)
        found = []
        for algorithm in ("auto", "mcts", "auto"):
            hint = azul_search.hint(position, nodes=600, top=2, algorithm=algorithm, seed=seed)
            found.append((hint.moves, hint.nodes, azul_search.explain(position, hint.moves[0])))
            position = Position.from_json(position.play(hint.best).to_json())
        return found

    alone = [work(seed) for seed in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == alone
