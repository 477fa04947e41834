"""Many positions in one call, against a Python loop of single calls on an earlier release."""

import json
import os
import random
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from measuring import Reading, Repeat, positions, timed

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.batch import evaluate_batch, hint_batch

DEPTH_1 = Limits(depth=1)
CHECKED = 200  # positions, against single calls

# For the release's Python. It times the loop alone, after a first call has loaded the network.
LOOP = """
import json, sys, time
from azul_core import Position
from azul_search import Engine, Limits
given, engine, limits = [Position.from_line(line) for line in sys.stdin.read().split()], Engine(), Limits(depth=1)
if sys.argv[1] == "values":
    loop = lambda given: [engine.evaluate(position).wins for position in given]
else:
    loop = lambda given: [engine.hint(position, limits).best for position in given]
loop(given[:1])
began = time.perf_counter(), time.process_time()
loop(given)
print(json.dumps([time.perf_counter() - began[0], time.process_time() - began[1]]))
"""


def many_positions(repeat: Repeat) -> Iterator[Reading]:
    """Values and depth-1 moves a second in one call, against the release's single calls."""
    for players in 2, 4:
        given = positions(repeat.scaled(10_000), players)
        random.Random(1).shuffle(given)  # as in a batch, a position has nothing to do with the one before
        for work, call, target in (
            ("values", evaluate_batch, 10),
            ("depth-1 moves", partial(hint_batch, limits=DEPTH_1), 4),
        ):
            wrong = _differences(work, given[:CHECKED])
            ours, base = repeat.in_turn(partial(_in_one_call, call, given), partial(_in_a_loop, repeat, work, given))
            for threads, unit in (1, "positions/CPU s"), (2, "positions/s"):
                label = f"{work} in one call, {players} players, threads={threads}"
                rates = len(given) / ours[threads], len(given) / base[threads]
                yield Reading(label, unit, *rates, at_least=target, wrong=wrong)


def _in_one_call(call: Callable[..., object], given: list[Position]) -> dict[int, float]:
    """Seconds by the number of threads. One thread's are CPU seconds, which other programs disturb less."""
    seconds = {}
    for threads, clock in (1, time.process_time), (2, time.perf_counter):
        engine = Engine()  # that has seen none of the positions
        call(given[:1], engine=engine)
        seconds[threads] = timed(partial(call, given, engine=engine, threads=threads), clock)[1]
    return seconds


def _in_a_loop(repeat: Repeat, work: str, given: list[Position]) -> dict[int, float]:
    lines = "\n".join(position.to_line() for position in given).encode()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}  # it may lead here
    command = [repeat.release, "-c", LOOP, work]
    done = subprocess.run(command, input=lines, stdout=subprocess.PIPE, env=environment, check=True)
    wall, cpu = json.loads(done.stdout)
    return {1: cpu, 2: wall}


def _differences(work: str, given: list[Position]) -> str:
    engine = Engine()
    if work == "values":
        same = np.array_equal(evaluate_batch(given).wins, [engine.evaluate(position).wins for position in given])
    else:
        same = list(hint_batch(given, DEPTH_1).best) == [str(engine.hint(each, DEPTH_1).best) for each in given]
    return "" if same else "the results differ from single calls"
