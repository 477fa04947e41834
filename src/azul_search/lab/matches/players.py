"""Turns a side's settings into a player: something that is given a position and names a move."""

from azul_core import Move, Position
from azul_search.engine import Engine, set_constants
from azul_search.lab.matches.client import Client, Forfeit, split_command
from azul_search.lab.matches.sides import Side
from azul_search.levels import find_level
from azul_search.limits import DEFAULT_HASH_MB, Limits

START_FACTOR = 10  # a program's first reply may take this many timeouts, for it may have a model to load


class Player:
    warm = True  # False while the next move's time would include a program's start

    def choose(self, position: Position, seed: int) -> Move | str:
        raise NotImplementedError

    def check(self, position: Position) -> None:
        """Raises AzulError if the settings cannot play a game that starts so."""
        self.choose(position, 0)

    def close(self) -> None:
        """Ends the player's program, if it has one. The next move starts it again."""


def make_player(side: Side, timeout: float) -> Player:
    if side.command is not None:
        return _Program(split_command(side.command), side, timeout)
    engine = Engine(hash_mb=DEFAULT_HASH_MB if side.hash is None else side.hash, **side.given("evaluation", "network"))
    set_constants(engine, side.constants)
    if side.level is not None:
        return _Level(engine, side.level)
    return _Greedy(engine) if side.greedy else _Searcher(engine, side)


class _Searcher(Player):
    def __init__(self, engine: Engine, side: Side) -> None:
        self._engine = engine
        self._limits = Limits(**side.limits)
        self._options = side.given("algorithm", "threads")

    def choose(self, position: Position, seed: int) -> Move:
        return self._engine.hint(position, self._limits, seed=seed, **self._options).best

    def check(self, position: Position) -> None:
        self._engine.hint(position, Limits(nodes=1), **self._options)


class _Greedy(Player):
    """Takes the best evaluation one move ahead."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def choose(self, position: Position, seed: int) -> Move:
        mover = position.to_move - 1

        def worth(move: Move) -> tuple[float, float]:
            value = self._engine.evaluate(position.play(move))
            return value.wins[mover], value.margins[mover]

        return max(position.legal_moves(), key=worth)


class _Level(Player):
    def __init__(self, engine: Engine, level: str) -> None:
        self._engine, self._level = engine, level

    def choose(self, position: Position, seed: int) -> Move:
        return self._engine.hint(position, level=self._level, seed=seed).best

    def check(self, position: Position) -> None:
        find_level(self._level)


class _Program(Player):
    def __init__(self, words: list[str], side: Side, timeout: float) -> None:
        self._words, self._search, self._timeout = words, side.search, timeout
        self._thinking = (side.time_ms or 0) / 1000
        self._client: Client | None = None
        self.warm = False

    def choose(self, position: Position, seed: int) -> str:
        self._client = self._client or Client(self._words)
        request = {"op": "hint", "position": position.to_dict(), "seed": seed, **self._search}
        reply = self._client.ask(request, self._thinking + self._timeout * (1 if self.warm else START_FACTOR))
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
