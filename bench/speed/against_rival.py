"""The rows that set this engine beside a rival."""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from azul_core import Position, perft
from azul_core.speed import random_games
from azul_search import Engine, Limits
from bench.speed.measuring import AZUL, Reading, Repeat, ask, openings, started, timed

PROOF_MS = 10_000

Answers = list[tuple[dict[str, Any], float]]


def perft_speed(repeat: Repeat) -> Iterator[Reading]:
    """Leaves a CPU second, every leaf move played."""
    count = partial(perft, repeat.perft_position, repeat.perft_depth)
    (leaves, seconds), rival = repeat.in_turn(lambda: timed(count, time.process_time), repeat.rival_speed)
    note = "" if rival.get("perft_leaves") == leaves else "the rival counted another tree: see --perft-position"
    yield Reading("perft", "leaves/s", leaves / seconds, rival["perft_leaves_per_s"], at_least=1.5, note=note)


def random_game_speed(repeat: Repeat) -> Iterator[Reading]:
    """Whole 2-player games of random moves a CPU second."""
    games = repeat.scaled(200_000)
    play = partial(random_games, 2, games, repeat.number)
    (_, seconds), rival = repeat.in_turn(lambda: timed(play, time.process_time), repeat.rival_speed)
    yield Reading("random games", "games/s", games / seconds, rival["random_games_per_s"], at_least=3)


def playout_speed(repeat: Repeat) -> Iterator[Reading]:
    """MCTS playouts from an opening to the game's end, against the rival's random games."""
    limits = Limits(nodes=repeat.scaled(100_000))
    search = partial(Engine(evaluation="playout").hint, openings(1)[0], limits, algorithm="mcts")
    (hint, seconds), rival = repeat.in_turn(lambda: timed(search, time.process_time), repeat.rival_speed)
    yield Reading("MCTS playouts", "playouts/s", hint.nodes / seconds, rival["random_games_per_s"], at_least=1)


def proof_speed(repeat: Repeat) -> Iterator[Reading]:
    """The time to prove each position of --endgames."""
    cases = repeat.endgames[: repeat.scaled(len(repeat.endgames))]
    ours, theirs = _ask_both(repeat, [case["position"] for case in cases], time_ms=PROOF_MS)
    missed = sum(
        not reply["exact"] or ("margin" in case and reply["moves"][0]["margin"] != case["margin"])
        for case, (reply, _) in zip(cases, ours, strict=True)
    )
    unproved = sum(not (reply.get("exact") or reply.get("solved")) for reply, _ in theirs)
    yield Reading(
        f"proving {len(cases)} endgames",
        "s",
        _seconds(ours),
        _seconds(theirs),
        at_least=5,
        figure=_seconds(theirs) / _seconds(ours),
        note=f"the rival left {unproved} unproved, so the ratio is a floor" if unproved else "",
        wrong=f"{missed} not proved with the listed margin" if missed else "",
    )


def node_speed(repeat: Repeat) -> Iterator[Reading]:
    """Alpha-beta's nodes a second with the network, from openings."""
    answers = _ask_both(repeat, openings(repeat.scaled(10)), time_ms=100, algorithm="alphabeta")
    ours, theirs = (sum(reply["nodes"] for reply, _ in side) / _seconds(side) for side in answers)
    yield Reading("alpha-beta", "nodes/s", ours, theirs, at_least=1 / 3)


def _ask_both(repeat: Repeat, positions: list[Position], **options: Any) -> tuple[Answers, Answers]:
    with started([*AZUL, "engine"]) as ours, started(repeat.rival) as rival:
        pairs = [
            repeat.in_turn(partial(ask, ours, position, **options), partial(ask, rival, position, **options), step)
            for step, position in enumerate(positions)
        ]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def _seconds(answers: Answers) -> float:
    return sum(seconds for _, seconds in answers)
