"""The error of a value, from its traits: the kind of game, how far it has gone, the search and its effort.

The logarithm of an error is a weighted sum of the traits. bench/fitting/errors.py fits the weights to the reference
set and writes fitted.json. Run it again whenever a network or a search changes.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from math import exp, hypot, log

import msgspec
from msgspec.structs import replace

from azul_core import Position
from azul_search.results import Candidate, Hint

Traits = dict[str, float]


class Weights(msgspec.Struct, frozen=True):
    """By trait."""

    win: Traits
    margin: Traits
    # The shares of those errors that are a move's own. The position's other moves have the rest too.
    own_win: Traits
    own_margin: Traits


class Fitted(msgspec.Struct, frozen=True):
    searches: Weights
    rollouts: Weights  # for their players' weaker play, beside the luck of their games
    unproved_win: float  # for a line of alpha-beta that wins, where not every reply was tried
    networks: dict[str, int]  # the checksums of those that it was fitted with


@cache
def fitted() -> Fitted:
    return msgspec.json.decode(files(__package__).joinpath("fitted.json").read_bytes(), type=Fitted)


def traits_of(position: Position, hint: Hint, move: Candidate, evaluation: str) -> Traits:
    """`evaluation` is network, handmade or playout."""
    last, many = position.last_round, position.player_count > 2
    traits: Traits = {"any": 1, "3 or 4 players": many, "last round": last is not False}
    win, visits = move.win, move.visits or 0
    if evaluation == "playout":
        win = (win * visits + 1) / (visits + 2)  # a few random games that end alike are no certainty
    traits["log of openness"] = log(max(4 * win * (1 - win), 1e-4))
    # Values there that seem sure are the likeliest to be overturned.
    traits["log of openness in a last round"] = traits["log of openness"] * (last is not False)
    if hint.algorithm == "rollout":
        return traits
    takes = len(set(position.center)) + sum(len(set(tiles)) for tiles in position.factories)
    effort = "log of visits" if hint.algorithm == "mcts" else "log of nodes"
    stage = "" if last is False else " in a last round"
    solved = bool(last) and hint.round_solved
    # One reply that the tree has not yet found can turn such a value round, however sure it seems.
    unsolved = many and last is not False and not solved
    return traits | {
        "4 players": position.player_count == 4,
        "gray wall": position.variant == "gray",
        "unusual factories": abs(log(len(position.factories) / (2 * position.player_count + 1))),
        "longest row": position._longest_row if last is False else 0,
        "sure last round": bool(last),
        "last round of 3 or 4": many and last is not False,
        "searched to the end": solved,
        "unsolved last round of 3 or 4": unsolved,
        "log of openness in an unsolved last round of 3 or 4": traits["log of openness"] * unsolved,
        "mcts for 2": hint.algorithm == "mcts" and not many,
        "handmade": evaluation == "handmade",
        "random games": evaluation == "playout",
        "log of visits by random games": log(1 + visits) * (evaluation == "playout"),
        f"log of takes left{stage}": log(1 + takes),
        f"{effort}{stage}": log(1 + (hint.nodes if move.visits is None else move.visits)),
    }


def predicted(weights: Mapping[str, float], traits: Traits) -> float:
    return exp(sum([weights.get(name, 0) * value for name, value in traits.items()]))


def model_errors(weights: Weights, traits: Traits) -> tuple[float, float]:
    """Of the win chance and of the margin. No chance can be further off than a single game's result would be."""
    return min(predicted(weights.win, traits), exp(traits["log of openness"] / 2) / 2), predicted(
        weights.margin, traits
    )


def with_errors(position: Position, hint: Hint, evaluation: str) -> Hint:
    """Gives each value its error. One that is proved comes with an error of 0, and keeps it. A rollout's comes with the
    error of its games, to which the rest is added."""
    return replace(hint, moves=tuple([_with_errors(position, hint, each, evaluation) for each in hint.moves]))


def _with_errors(position: Position, hint: Hint, move: Candidate, evaluation: str) -> Candidate:
    is_rollout = hint.algorithm == "rollout"
    if is_rollout and not move.games:
        return move  # as its search gave it
    weights = fitted().rollouts if is_rollout else fitted().searches
    traits = traits_of(position, hint, move, evaluation)
    win, margin = model_errors(weights, traits)
    win, margin = win * bool(move.win_error), margin * bool(move.margin_error)
    shares = [min(predicted(each, traits), 1) for each in (weights.own_win, weights.own_margin)]
    luck = (move.win_error, move.margin_error) if is_rollout else (0, 0)
    return replace(
        move,
        win_error=_combined(win, luck[0]),
        margin_error=_combined(margin, luck[1]),
        own_errors=(_combined(shares[0] * win, luck[0]), _combined(shares[1] * margin, luck[1])),
    )


def _combined(fitted_error: float, luck: float) -> float:
    """Rounded, since the last digit of exp and log differs between platforms."""
    return round(hypot(fitted_error, luck), 9)
