"""`azul bench`: fixed work on one thread, timed in CPU seconds."""

import time
from collections.abc import Callable, Iterable

from azul_core import Position, perft, vector_path
from azul_core.speed import random_games
from azul_search.engine import Algorithm, Engine
from azul_search.limits import Limits

# Players, wall, seed, and how many moves into the game.
_TWO_PLAYERS = [(2, "standard", seed, moves) for seed, moves in enumerate([0, 2, 11, 14, 23, 33, 38, 48])]
_TWO_PLAYERS += [(2, "gray", 8, 1), (2, "gray", 9, 34)]
_MORE_PLAYERS = [(3, "standard", 10, 3), (4, "standard", 11, 40), (3, "gray", 12, 20), (4, "gray", 13, 2)]


def _position(players: int, variant: str, seed: int, moves: int) -> Position:
    """Reached by a fixed rule that fills lines, so that it stays the same when the engine changes."""
    position = Position.new(players, variant=variant, seed=seed)
    for _ in range(moves):
        seat = position.to_move - 1
        position = max(map(position.play, position.legal_moves()), key=lambda after: after.projected()[seat])
        if position.phase == "deal":
            position = position.deal(seed=seed)
    return position


def _rate(work: Callable[[], int]) -> int:
    start = time.process_time()
    done = work()
    return round(done / max(time.process_time() - start, 1e-6))


def _nodes(engine: Engine, positions: Iterable[Position], limits: Limits, algorithm: Algorithm) -> int:
    return sum(engine.hint(position, limits, algorithm=algorithm).nodes for position in positions)


def signature() -> int:
    """A count of nodes that changes only when the behaviour of a search does."""
    engine = Engine()
    duels, others = ([_position(*entry) for entry in entries] for entries in (_TWO_PLAYERS, _MORE_PLAYERS))
    count = _nodes(engine, duels, Limits(depth=8), "alphabeta")
    for position in duels[5:]:  # spare nodes go to a proof or across the deal, and the value shows how they were used
        found = engine.hint(position, Limits(nodes=100_000))
        count += found.nodes + round(10_000 * found.moves[0].win)
    for position in duels[:2] + others:
        # MCTS always makes all its playouts, so what counts is how many its best move got.
        count += engine.hint(position, Limits(nodes=500), algorithm="mcts").moves[0].visits or 0
    return count


def run(quick: bool = False) -> dict[str, int | str]:
    scale = 1 if quick else 8
    engine, by_playouts = Engine(), Engine(evaluation="playout")
    duels = [_position(*entry) for entry in _TWO_PLAYERS]
    openings = [Position.new(seed=seed) for seed in range(scale)]

    def games() -> int:
        random_games(2, 20_000 * scale, 1)
        return 20_000 * scale

    return {
        "perft_leaves_per_s": _rate(lambda: sum(perft(position, 4) for position in openings[: 1 + scale // 4])),
        "random_games_per_s": _rate(games),
        "alphabeta_nodes_per_s": _rate(lambda: _nodes(engine, duels, Limits(nodes=40_000 * scale), "alphabeta")),
        "mcts_playouts_per_s": _rate(lambda: _nodes(by_playouts, openings, Limits(nodes=10_000), "mcts")),
        "mcts_network_playouts_per_s": _rate(lambda: _nodes(engine, openings, Limits(nodes=3000), "mcts")),
        "vector_path": vector_path(),
        "signature": signature(),
    }
