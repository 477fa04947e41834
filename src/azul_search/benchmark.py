"""`azul bench`: fixed work on one thread, timed in CPU seconds."""

import time
import zlib
from collections.abc import Callable, Iterable
from typing import Any

from azul_core import Position, perft, vector_path
from azul_core.speed import random_games
from azul_search.engine import Engine
from azul_search.limits import Limits
from azul_search.results import Hint
from azul_search.settings import Algorithm

Setup = tuple[int, str, int, int]  # players, wall, seed, and how many moves into the game

_TWO_PLAYERS: list[Setup] = [(2, "standard", seed, moves) for seed, moves in enumerate([0, 2, 11, 14, 23, 33, 38, 48])]
_TWO_PLAYERS += [(2, "gray", 8, 1), (2, "gray", 9, 34)]
_MORE_PLAYERS: list[Setup] = [(3, "standard", 10, 3), (4, "standard", 11, 40), (3, "gray", 12, 20), (4, "gray", 13, 2)]
_ROUND_ENDS: list[Setup] = [(2, "standard", 5, 5), (2, "standard", 6, 36), (2, "gray", 6, 8)]
_LAST_ROUNDS: list[Setup] = [(2, "standard", 7, 41), (2, "standard", 9, 47), (2, "gray", 8, 72)]

# Each part of the search, with positions and options that reach it.
SIGNATURE_SEARCHES: dict[str, tuple[list[Setup], Limits, dict[str, Any]]] = {
    "deepening": (_TWO_PLAYERS, Limits(depth=8), {}),
    "best moves": (_TWO_PLAYERS[1::4], Limits(depth=6), {"top": 3}),
    "deals": (_ROUND_ENDS, Limits(nodes=100_000), {}),
    "proofs": (_LAST_ROUNDS, Limits(nodes=300_000), {}),
    "mcts": (_TWO_PLAYERS[:2] + _MORE_PLAYERS, Limits(nodes=500), {"algorithm": "mcts", "top": 2}),
    "mcts proofs": ([(3, "standard", 8, 56)], Limits(nodes=2000), {"algorithm": "mcts"}),
}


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


def signature_hints(part: str) -> list[Hint]:
    setups, limits, options = SIGNATURE_SEARCHES[part]
    engine = Engine()
    return [engine.hint(_position(*setup), limits, **options) for setup in setups]


def signature() -> int:
    """A checksum of nodes, moves and values, which changes only when the behaviour of a search does."""
    findings = [
        (hint.nodes, str(move.move), move.visits, round(10_000 * move.win), round(100 * move.margin))
        for part in SIGNATURE_SEARCHES
        for hint in signature_hints(part)
        for move in hint.moves
    ]
    return zlib.crc32(repr(findings).encode()) % 10_000_000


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
