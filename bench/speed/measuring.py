"""What every row of the comparison needs: positions, clocks, running programs, and the shape of a measurement."""

import contextlib
import json
import random
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from azul_core import Move, Position
from azul_search import Engine, Limits
from azul_search.lab.matches.client import Client
from azul_search.play.games import turns

AZUL = [sys.executable, "-m", "azul_search"]
PATIENCE = 300  # seconds beyond a search's own limit

First = TypeVar("First")
Second = TypeVar("Second")


@dataclass(frozen=True)
class Reading:
    """One repeat of one line of the table. Its figure is `ours / base` unless it is given."""

    label: str
    unit: str
    ours: float
    base: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    figure: float | None = None
    note: str = ""
    wrong: str = ""  # an answer that was not right, which no speed makes up for

    @property
    def value(self) -> float:
        if self.figure is not None:
            return self.figure
        return self.ours if self.base is None else self.ours / self.base


@dataclass
class Repeat:
    """The user's settings, and the state that the rows of one repeat share."""

    number: int
    rival: list[str]
    perft_position: Position
    perft_depth: int
    endgames: list[dict[str, Any]]
    scale: float
    _rival_speed: dict[str, float] = field(default_factory=dict)

    def scaled(self, amount: int) -> int:
        return max(1, round(amount * self.scale))

    def in_turn(self, ours: Callable[[], First], base: Callable[[], Second], step: int = 0) -> tuple[First, Second]:
        """Runs both, and swaps who goes first at each repeat and step, so that a drifting machine favours neither."""
        if (self.number + step) % 2 == 0:
            return ours(), base()
        second = base()
        return ours(), second

    def rival_speed(self) -> dict[str, float]:
        """What `RIVAL speed` prints. It is run once a repeat."""
        self._rival_speed = self._rival_speed or json.loads(output([*self.rival, "speed"]))
        return self._rival_speed


def positions(count: int, players: int = 2) -> list[Position]:
    """The same positions on each run, from all stages of sensible games."""
    engine, found, seed = Engine(evaluation="handmade"), list[Position](), 0
    while len(found) < count:
        seed += 1
        dice = random.Random(seed)
        played = turns(Position.new(players, seed=seed), lambda each: engine.hint(each, Limits(depth=1)).best, seed)
        found += [before for before, step, _ in played if isinstance(step, Move) and dice.random() < 0.3]
    return found[:count]


def openings(count: int) -> list[Position]:
    """Positions that no search finishes early."""
    return [Position.new(2, seed=seed) for seed in range(1, count + 1)]


def timed(work: Callable[[], First], clock: Callable[[], float] = time.perf_counter) -> tuple[First, float]:
    began = clock()
    return work(), clock() - began


def output(words: list[str], environment: dict[str, str] | None = None) -> bytes:
    return subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment, check=True).stdout


@contextlib.contextmanager
def started(words: list[str]) -> Iterator[Client]:
    """An engine that has already answered once, so that its start is not timed."""
    with contextlib.closing(Client(words)) as client:
        ask(client, openings(1)[0], time_ms=1)
        yield client


def ask(client: Client, position: Position, **options: Any) -> tuple[dict[str, Any], float]:
    """A hint, and the seconds from request to reply."""
    request = {"position": position.to_dict(), **options}
    return timed(lambda: client.ask(request, PATIENCE + options.get("time_ms", 0) / 1000))


def stream(
    words: list[str], requests: list[dict[str, Any]], environment: dict[str, str] | None = None
) -> tuple[list[dict[str, Any]], float]:
    """Sends all requests at once to an engine that is already running. Gives the replies and the seconds."""
    lines = [json.dumps({"id": number, **request}).encode() + b"\n" for number, request in enumerate(requests)]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process:
        inlet, outlet = process.stdin, process.stdout
        assert inlet and outlet

        def send(data: bytes) -> None:
            inlet.write(data)
            inlet.flush()

        send(lines[0])
        outlet.readline()
        sender = threading.Thread(target=send, args=(b"".join(lines),), daemon=True)
        began = time.perf_counter()
        sender.start()
        replies = [outlet.readline() for _ in lines]
        seconds = time.perf_counter() - began
        sender.join()
    return [json.loads(reply) for reply in replies], seconds


def peak_megabytes(client: Client) -> float:
    """The most memory that the engine has held. Without /proc, what it holds now."""
    status = Path(f"/proc/{client.pid}/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    return int(output(["ps", "-o", "rss=", "-p", str(client.pid)])) / 1024
