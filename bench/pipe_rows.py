"""Quick hints through the `azul` command, against an earlier release's command."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

from measuring import Reading, Repeat, openings, output, positions, stream, timed

# What the installed `azul` script runs.
SCRIPT = ["-c", "from azul_search.__main__ import main; main()"]
TURNS = 5  # many short ones, since a shared machine's speed drifts


class Side(NamedTuple):
    command: list[str]
    environment: dict[str, str]


def _sides(repeat: Repeat) -> tuple[Side, Side]:
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    apart = {name: value for name, value in environment.items() if name != "PYTHONPATH"}  # it may lead here
    return Side([sys.executable, *SCRIPT], environment), Side([repeat.release, *SCRIPT], apart)


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def request_speed(repeat: Repeat) -> Iterator[Reading]:
    """Depth-1 hints a second through the protocol, against the release."""
    count = repeat.scaled(8_000)
    for label, players, distinct in (
        ("2 players, 40 positions", 2, 40),
        ("2 players, no position twice", 2, count),
        ("3 players, 40 positions", 3, 40),
        ("4 players, 40 positions", 4, 40),
    ):
        given = [{"position": position.to_dict(), "depth": 1} for position in positions(min(distinct, count), players)]
        yield from compare_streams(repeat, f"depth-1 hints, {label}", list(islice(cycle(given), count)))
        if (players, distinct) == (2, 40):
            yield compare_exchanges(repeat, f"depth-1 hints, {label}", list(islice(cycle(given), count // 4 + 1)))


def compare_streams(repeat: Repeat, label: str, requests: list[dict[str, Any]]) -> Iterator[Reading]:
    work = [partial(_streamed, side, requests) for side in _sides(repeat)]
    ours, base = zip(*(repeat.in_turn(*work, step) for step in range(repeat.scaled(TURNS))), strict=True)
    wrong = "" if all(answered for answered, _, _ in ours) else "some replies failed or came out of order"
    for index, unit in (1, "requests/s"), (2, "requests/CPU s"):
        rates = (len(requests) / statistics.median(turn[index] for turn in side) for side in (ours, base))
        yield Reading(f"{label}, {unit}", unit, *rates, at_least=2, wrong=wrong)


def _streamed(side: Side, requests: list[dict[str, Any]]) -> tuple[bool, float, float]:
    """Whether all were answered, the seconds, and the engine's CPU seconds beyond those of its start."""
    run = partial(stream, [*side.command, "engine"], environment=side.environment)
    _, start = timed(partial(run, requests[:1]), _children_seconds)
    (replies, seconds), cpu = timed(partial(run, requests), _children_seconds)
    answered = all(reply["ok"] and reply["id"] == number for number, reply in enumerate(replies))
    return answered, seconds, max(cpu - start, 1e-6)


def compare_exchanges(repeat: Repeat, label: str, requests: list[dict[str, Any]]) -> Reading:
    lines = [json.dumps(request).encode() + b"\n" for request in requests]
    work = [partial(_exchanged, side, lines) for side in _sides(repeat)]
    turns = [repeat.in_turn(*work, step) for step in range(repeat.scaled(TURNS))]
    rates = (1 / statistics.median(side) for side in zip(*turns, strict=True))
    return Reading(f"{label}, one at a time", "requests/s", *rates)


def _exchanged(side: Side, lines: list[bytes]) -> float:
    """The median seconds from a request to its reply."""
    command, pipe, seconds = [*side.command, "engine"], subprocess.PIPE, []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=side.environment) as process:
        assert process.stdin and process.stdout
        for line in lines:
            began = time.perf_counter()
            process.stdin.write(line)
            process.stdin.flush()
            process.stdout.readline()
            seconds.append(time.perf_counter() - began)
    return statistics.median(seconds)


def start_up(repeat: Repeat) -> Iterator[Reading]:
    """`azul hint --json --depth 1`, start to exit, against the release."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "position.json"
        file.write_text(openings(1)[0].to_json())
        work = [partial(_hinted, side, file) for side in _sides(repeat)]
        repeat.in_turn(*work)  # fills the caches, and writes the bytecode
        turns = [repeat.in_turn(*work, step) for step in range(repeat.scaled(15))]
    for index, unit in enumerate(["ms", "CPU ms"]):
        ours, base = (1000 * statistics.median(turn[index] for turn in side) for side in zip(*turns, strict=True))
        yield Reading(f"start to exit, {unit}", unit, ours, base, at_least=1.5, figure=base / ours)


def _hinted(side: Side, file: Path) -> tuple[float, float]:
    hint = partial(output, [*side.command, "hint", str(file), "--json", "--depth", "1"], side.environment)
    (_, seconds), cpu = timed(partial(timed, hint), _children_seconds)
    return seconds, cpu
