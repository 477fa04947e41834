"""The rows that need no rival."""

import json
import os
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from typing import Any

from azul_core import Position
from azul_core.batch import Batch, Phase
from azul_core.machine.vector_paths import available_paths
from azul_search.lab import match
from azul_search.lab.matches.client import Client
from bench.speed.measuring import (
    AZUL,
    Reading,
    Repeat,
    ask,
    openings,
    output,
    peak_megabytes,
    positions,
    started,
    stream,
    timed,
)

ALGORITHMS = ("alphabeta", "mcts")
ENGINE = [*AZUL, "engine"]
BATCH_SIZE = 4096
SMALL_HASH_MB = 16
SLACK_MB = 2  # for stacks and the interpreter's own growth


def thread_speed(repeat: Repeat) -> Iterator[Reading]:
    """One search's nodes a second on two threads, against one."""
    with started(ENGINE) as engine, started(ENGINE) as other, ThreadPoolExecutor(2) as pool:
        for algorithm in ALGORITHMS:
            options = {"time_ms": repeat.scaled(100), "algorithm": algorithm}
            speeds = []
            for step, position in enumerate(openings(12)):  # many short turns, since a shared machine's speed drifts
                speed = partial(_node_speed, position=position, **options)
                two, one = repeat.in_turn(partial(speed, engine, threads=2), partial(speed, engine), step)
                # Two processes that share nothing get all that this machine has to give.
                speeds.append((two, sum(pool.map(speed, (engine, other))), one))
            two, apart, one = map(statistics.mean, zip(*speeds, strict=True))
            yield Reading(f"2 threads, {algorithm}", "nodes/s", two, one, at_least=1.8)
            yield Reading(f"2 searches apart, {algorithm}", "nodes/s", apart, one)


def _node_speed(engine: Client, position: Position, **options: Any) -> float:
    reply, seconds = ask(engine, position, **options)
    return float(reply["nodes"] / seconds)


def thread_match(repeat: Repeat) -> Iterator[Reading]:
    """Two threads' score against one thread, in 800 games at 3 ms a move."""
    for algorithm in ALGORITHMS:
        side = f"time_ms=3,algorithm={algorithm}"
        report = match(f"{side},threads=2", side, games=repeat.scaled(800), seed=repeat.number)
        note = "{} games, 95% interval {:.1%} to {:.1%}".format(report.games, *report.score_interval)
        yield Reading(f"2 threads' score, {algorithm}", "%", 100 * report.score, at_least=50, note=note)


def job_speed(repeat: Repeat) -> Iterator[Reading]:
    """Requests a second with --jobs 2, against one job."""
    requests = _requests(repeat.scaled(400), nodes=20_000)
    (two, two_seconds), (one, one_seconds) = repeat.in_turn(
        partial(stream, [*ENGINE, "--jobs", "2"], requests), partial(stream, ENGINE, requests)
    )
    same = [reply | {"time_ms": 0} for reply in two] == [reply | {"time_ms": 0} for reply in one]
    wrong = _unanswered(two) or ("" if same else "the replies differ from one job's")
    yield Reading("--jobs 2", "requests/s", len(two) / two_seconds, len(one) / one_seconds, at_least=1.8, wrong=wrong)


def time_kept(repeat: Repeat) -> Iterator[Reading]:
    """Replies that reach the client within time_ms + 5 ms, for 2 to 4 players and both algorithms."""
    kinds = [(2, "alphabeta"), (2, "mcts"), (3, "mcts"), (4, "mcts")]
    cases = [
        (position, algorithm) for players, algorithm in kinds for position in positions(repeat.scaled(75), players)
    ]
    with started(ENGINE) as engine:
        late = [
            1000 * ask(engine, position, time_ms=limit, algorithm=algorithm)[1] - limit
            for (position, algorithm), limit in zip(cases, cycle([1, 2, 5, 10, 50]))
        ]
    kept = 100 * sum(ms <= 5 for ms in late) / len(late)
    yield Reading("time kept", "%", kept, at_least=99, note=f"worst of {len(late)}: {max(late):+.1f} ms")


def default_memory(repeat: Repeat) -> Iterator[Reading]:
    """The engine's peak with default settings, after a 5-second search by each algorithm."""
    with started(ENGINE) as engine:
        for algorithm in ALGORITHMS:
            ask(engine, openings(1)[0], time_ms=repeat.scaled(5000), algorithm=algorithm)
        yield Reading("memory by default", "MB", peak_megabytes(engine), at_most=150)


def long_search(repeat: Repeat) -> Iterator[Reading]:
    """A 10-minute search by each algorithm under --hash 16: its memory, and its depth beside a tenth of the time's."""
    time_ms = repeat.scaled(600_000)
    for algorithm, position in zip(ALGORITHMS, (openings(1)[0], Position.new(3, seed=1)), strict=True):
        with started([*ENGINE, "--hash", str(SMALL_HASH_MB)]) as engine:
            ask(engine, position, nodes=1, algorithm=algorithm)  # loads the network, which --hash does not count
            idle = peak_megabytes(engine)
            short, _ = ask(engine, position, time_ms=time_ms // 10, algorithm=algorithm)
            long, seconds = ask(engine, position, time_ms=time_ms, algorithm=algorithm)
            peak = peak_megabytes(engine)
        note = f"{seconds:.0f} s; " + "; ".join(f"{key} {short[key]:,} -> {long[key]:,}" for key in ("depth", "nodes"))
        note += f"; line {len(short['moves'][0]['pv'])} -> {len(long['moves'][0]['pv'])} moves"
        label = f"growth under --hash {SMALL_HASH_MB}, {algorithm}"
        yield Reading(label, "MB", peak, idle, at_most=SMALL_HASH_MB + SLACK_MB, figure=peak - idle, note=note)


def batch_speed(repeat: Repeat) -> Iterator[Reading]:
    """Steps a CPU second in a NumPy batch of random games, bare and with masks and observations at each step."""
    for label, observed, target in (
        ("batch steps", False, 5e6),
        ("batch steps, with masks and observations", True, None),
    ):
        steps, seconds = timed(partial(play_batch, repeat.scaled(1000), observed), time.process_time)
        yield Reading(label, "steps/s", steps / seconds, at_least=target)


def play_batch(turns: int, observed: bool) -> int:
    """Moves, deals and starts finished games again. Gives the number of moves played."""
    batch, steps = Batch(BATCH_SIZE, seed=1), 0
    masks, observations = batch.legal_masks(), batch.observations()
    for _ in range(turns):
        if observed:
            batch.legal_masks(masks)
            batch.observations(observations)
        actions = batch.random_actions()
        batch.step(actions)
        batch.deal()
        batch.reset(batch.phases() == Phase.OVER.value)
        steps += int((actions >= 0).sum())
    return steps


def path_speeds(repeat: Repeat) -> Iterator[Reading]:
    """`azul bench` on each vector path, against the portable one."""
    command = [*AZUL, "bench", "--json", *(["--quick"] if repeat.scale < 1 else [])]
    order = available_paths()[:: -1 if repeat.number % 2 else 1]
    runs = {path: json.loads(output(command, os.environ | {"AZUL_VECTOR_PATH": path})) for path in order}
    portable = runs["portable"]
    for key in (key for key in portable if key.endswith("_per_s")):
        work, _, unit = key.removesuffix("_per_s").rpartition("_")
        for path in available_paths():
            wrong = "" if runs[path]["signature"] == portable["signature"] else "its signature is not the portable one"
            base = None if path == "portable" else portable[key]
            yield Reading(f"{work}, {path}", f"{unit}/s", runs[path][key], base, wrong=wrong)


def _requests(count: int, **limits: int) -> list[dict[str, Any]]:
    distinct = [{"position": position.to_dict(), **limits} for position in positions(min(count, 200))]
    return list(islice(cycle(distinct), count))


def _unanswered(replies: list[dict[str, Any]]) -> str:
    failed = sum(not reply["ok"] or reply["id"] != number for number, reply in enumerate(replies))
    return f"{failed} replies failed or came out of order" if failed else ""
