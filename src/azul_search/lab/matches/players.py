"""Turns a side's settings into a player: something that is given a position and names a move."""

import random

from azul_core import AzulError, Move, Position
from azul_search.engine import Engine
from azul_search.lab.matches.client import Client, Forfeit, split_command
from azul_search.lab.matches.sides import Side
from azul_search.limits import DEFAULT_HASH_MB, Limits
from azul_search.play.policies import Policy, move_of

START_FACTOR = 10  # a program's first reply may take this many timeouts, for it may have a model to load
LATE_SECONDS = 1  # a program that is later than this past its clock is started again, rather than waited for


class Player:
    warm = True  # False while the next move's time would include a program's start, which no clock is charged with

    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> Move | str:
        """`clock_ms` is what is left on its seat's clock, if the side has one."""
        raise NotImplementedError

    def check(self, position: Position) -> None:
        """Raises AzulError if the settings cannot play a game that starts so."""
        self.choose(position, 0)

    def close(self) -> None:
        """Ends the player's program, if it has one. The next move starts it again."""


def make_player(side: Side, timeout: float, policy: Policy | None = None) -> Player:
    if policy is not None:
        return _Function(policy)
    if side.command is not None:
        return _Program(split_command(side.command), side, timeout)
    if side.random:
        return _Random()
    engine = Engine(hash_mb=DEFAULT_HASH_MB if side.hash is None else side.hash, **side.given("evaluation", "network"))
    engine = engine.with_constants(dict(side.constants))
    return _Greedy(engine) if side.greedy else _Searcher(engine, side)


class _Searcher(Player):
    def __init__(self, engine: Engine, side: Side) -> None:
        self._engine, self._increment_ms = engine, side.increment_ms
        self._limits = Limits(**side.limits)
        self._options = side.given("algorithm", "threads", "level")

    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> Move:
        limits = self._limits
        if clock_ms is not None:
            limits = Limits(limits.time_ms, limits.nodes, limits.depth, False, clock_ms, self._increment_ms)
        return self._engine.hint(position, limits, seed=seed, **self._options).best

    def check(self, position: Position) -> None:
        self._engine.hint(position, Limits(nodes=1), **self._options)


class _Greedy(Player):
    """Takes the best evaluation one move ahead."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> Move:
        mover = position.to_move - 1

        def worth(move: Move) -> tuple[float, float]:
            value = self._engine.evaluate(position.play(move))
            return value.wins[mover], value.margins[mover]

        return max(position.legal_moves(), key=worth)


class _Random(Player):
    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> Move:
        return random.Random(seed).choice(position.legal_moves())


class _Function(Player):
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> Move:
        chosen = self._policy(position)
        try:
            return move_of(position, chosen)
        except AzulError as error:
            raise Forfeit("illegal move", f"{str(chosen)[:20]}: {error.message}") from None

    def check(self, position: Position) -> None:
        """A function that fails at once shows its own traceback."""
        self._policy(position)


class _Program(Player):
    def __init__(self, words: list[str], side: Side, timeout: float) -> None:
        self._words, self._search, self._timeout = words, side.search, timeout
        self._increment_ms = side.increment_ms or 0
        self._thinking = (side.time_ms or 0) / 1000
        self._client: Client | None = None
        self.warm = False

    def choose(self, position: Position, seed: int, clock_ms: float | None = None) -> str:
        self._client = self._client or Client(self._words)
        request = {"op": "hint", "position": position.to_dict(), "seed": seed, **self._search}
        seconds = self._thinking + self._timeout * (1 if self.warm else START_FACTOR)
        if clock_ms is not None:
            request |= {"clock_ms": int(clock_ms), "increment_ms": self._increment_ms}
            seconds = clock_ms / 1000 + (LATE_SECONDS if self.warm else seconds)
        try:
            reply = self._client.ask(request, seconds)
        except Forfeit as forfeit:
            if forfeit.kind == "hang" and clock_ms is not None and self.warm:
                raise Forfeit("time", f"no reply with {clock_ms:,.1f} ms on the clock") from None
            raise
        self.warm = True
        if not isinstance(best := reply.get("best"), str):
            raise Forfeit("bad reply", f"best must be a move as text, not {best!r}")
        return best

    def check(self, position: Position) -> None:
        """Nothing is asked of a program beforehand: the first set shows whether it plays."""

    def close(self) -> None:
        client, self._client, self.warm = self._client, None, False
        if client is not None:
            client.close()
