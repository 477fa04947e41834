"""Games of self-play that begin at a later round's end.

The evaluation errs most before the last round, so most of them begin there. Some were played so far by weak players, or
by players who go for their own points, since those are the games that users bring.
"""

from functools import partial
from random import Random

from azul_core import Move, Position
from azul_search.evaluation import Evaluators, noisy_move
from azul_search.evaluation.evaluator import Evaluator
from azul_search.lab.self_play import BATCH_GAMES, Batches, play_batch
from azul_search.limits import MAX_NODES
from azul_search.rollouts.game_loops import GameLoop

ROUND_WEIGHTS = (1, 1, 2, 20)  # of beginning after round 1, 2, 3 and 4
WEAK_SHARE = 0.15
STYLES = ((0.5, False), (2.0, False), (2.0, True), (0.0, True))  # a seat's noise in points, and whether it blocks


def _opening(evaluators: Evaluators, loop: GameLoop, start: Position, seed: int) -> Position | None:
    rng, evaluator = Random(seed), evaluators.get(start)
    (rounds,) = rng.choices(range(1, 5), ROUND_WEIGHTS)
    styles = rng.choices(STYLES, k=start.player_count) if rng.random() < WEAK_SHARE else None
    position: Position | None = start
    while position:
        while styles and position.phase in ("draft", "tiling"):
            position = position.play(_styled_move(evaluator, position, styles[position.to_move - 1], seed))
        end = loop.finish_round(position, 2 if start.player_count == 2 else 1, MAX_NODES)
        if end and end.phase == "over":  # the tiles have run out
            return start
        if end and end.round > rounds:
            return end
        position = end and end.deal(seed=rng.getrandbits(48))
    return None


def _styled_move(evaluator: Evaluator, position: Position, style: tuple[float, bool], seed: int) -> Move:
    return noisy_move(evaluator, position, position.legal_moves(), *style, seed)


LATE_GAMES = Batches("games", 3 * BATCH_GAMES, partial(play_batch, opening=_opening))
