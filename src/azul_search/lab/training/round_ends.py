"""Round ends, each with the mean value of a few quick plays of the next round.

With 2 players, this tells the network several times as much for its time as a game of self-play does.
"""

from pathlib import Path

import numpy as np

from azul_core import ROUND_LIMIT
from azul_search.evaluation.batches import inputs_of
from azul_search.lab.arrays import damaged, packed, read_arrays
from azul_search.lab.self_play import Batches, Setting, loop_for, new_games
from azul_search.lab.training.samples import Samples, labelled
from azul_search.limits import MAX_NODES
from azul_search.rollouts.game_loops import Method

FORMAT = "azul-round-ends"
VERSION = 1
DEALS = 4  # few, since more positions teach more than surer values
WEIGHT = 3  # against a position inside a round
USUAL = Method(depth=2, rounds=1, deals=DEALS)
MAYBE_LAST = Method(depth=3, rounds=1, deals=DEALS)  # a bonus there hangs on single moves
ONE_AHEAD = Method(depth=1, rounds=1, deals=DEALS)  # for 3 and 4 players


def _roll_out(task: tuple[Setting, range]) -> bytes:
    setting, numbers = task
    (evaluators, loop, clock), ends, targets = loop_for(setting), [], []
    for start, seed in new_games(setting, numbers):
        usual, maybe_last = (USUAL, MAYBE_LAST) if setting.players == 2 else (ONE_AHEAD, ONE_AHEAD)
        end = loop.finish_round(start, usual.depth, MAX_NODES)
        while end and end.phase == "deal" and end.round <= ROUND_LIMIT:
            method = usual if end.last_round is False else maybe_last
            played = loop.play(end, seed, end.round, method._asdict(), MAX_NODES)
            ends.append(end)
            targets.append(played and played[0])
            end = played[2] if played else None
        if end is None:
            raise clock.error or KeyboardInterrupt
    inputs, by_seat = inputs_of(evaluators.get(ends[0]), ends), np.array(targets, np.float32).reshape(len(ends), 2, -1)
    # As features, since to read a position back would cost a third of what its rollouts do.
    return packed(FORMAT, VERSION, labelled(inputs, by_seat, WEIGHT)._asdict())


ROUND_ENDS = Batches("ends", 1000, _roll_out)


def read_round_ends(path: Path) -> Samples:
    arrays = read_arrays(path, FORMAT, VERSION)
    if arrays.keys() != set(Samples._fields):
        raise damaged(path, f"its arrays are not {', '.join(Samples._fields)}")
    return Samples(**arrays)
