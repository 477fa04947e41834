"""Plays a game on from a position."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from azul_core import ROUND_LIMIT, Deal, Game, Move, Position

Choose = Callable[[Position], Move]
DealSeed = Callable[[int], int]  # by the round


class Turn(NamedTuple):
    before: Position
    step: Move | Deal
    after: Position


def turns(position: Position, choose: Choose, deal_seed: DealSeed | int) -> Iterator[Turn]:
    """Each move and deal, to the game's end or the round limit. One seed may serve for every round."""
    while position.phase != "over":
        if position.phase == "deal":
            if position.round > ROUND_LIMIT:
                return
            after = position.deal(seed=deal_seed(position.round) if callable(deal_seed) else deal_seed)
            yield Turn(position, Deal(after.factories), after)
        else:
            move = choose(position)
            yield Turn(position, move, after := position.play(move))
        position = after


def play_game(start: Position, choose: Choose, deal_seed: DealSeed | int) -> Game:
    """The record, which has a result even if the round limit cut it short."""
    return Game(start, [turn.step for turn in turns(start, choose, deal_seed)], cut=True)
