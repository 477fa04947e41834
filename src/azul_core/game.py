"""The record of a game: where it starts, and each move and deal."""

import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, BinaryIO, NamedTuple, Self

from azul_core.errors import AzulError, WrongPhase, located, warn, within
from azul_core.machine import files
from azul_core.move import Move
from azul_core.notation import documents, game_files, game_text, json_text, spelling
from azul_core.position import Position
from azul_core.values import FORFEIT_CAUSES, MAX_NAME, MAX_STEPS, Forfeit, Result

FORMAT = "azul-game"
VERSION = 2  # only a record with a forfeit needs it: all others are written as 1, which every release reads
MAX_SOURCE = 2_000
_FIELDS = ("format", "version", "start", "steps", "names", "source", "cut", "forfeit", "result")


class Deal(NamedTuple):
    """The tiles that a round starts with, a text for each factory."""

    factories: tuple[str, ...]


Step = Move | Deal


def _bad(field: str, message: str) -> AzulError:
    return AzulError("bad_request", field, message)


def _check_length(steps: int) -> None:
    if steps > MAX_STEPS:
        raise AzulError("too_large", "/steps", f"A game may have {MAX_STEPS:,} steps at most")


def step_from(position: Position, step: object) -> tuple[Step, Position]:
    """A step in its canonical form, and the position after it."""
    if isinstance(step, Mapping):
        step = Deal(spelling.fields(step, ("deal",), "", "A deal", "bad_request").get("deal") or ())
    if not isinstance(step, Deal):
        after = position.play(step)  # type: ignore[arg-type]  # a sentence must fit too
        return Move.parse(step), after  # type: ignore[arg-type]
    try:
        after = position.deal(step.factories or ())
    except AzulError as error:
        error.field = error.field.replace("/factories", "/deal")
        raise
    return Deal(after.factories), after


def _take(position: Position, step: object, index: int) -> tuple[Step, Position]:
    _check_length(index + 1)
    try:
        return step_from(position, step)
    except AzulError as error:
        raise located(error.under(f"/steps/{index}"), f"Step {index + 1}, in round {position.round}") from None


def _text(value: object, longest: int, field: str, what: str) -> str:
    if not isinstance(value, str):
        raise _bad(field, f"{what} must be a text, not {spelling.shown(value)}")
    if len(value) > longest:
        raise AzulError("too_large", field, f"{what} may be {longest:,} characters long at most")
    return value.encode(errors="replace").decode()  # a lone surrogate could not be saved


def _names(names: object, players: int) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or len(names) != players:
        raise _bad("/names", f"The names must be a list of {players}, one for each seat")
    return tuple(_text(name, MAX_NAME, f"/names/{seat}", f"Name {seat + 1}") for seat, name in enumerate(names))


def _stated_result(value: object) -> Result:
    stated = spelling.fields(value, Result._fields, "/result", "The result", "bad_request")
    lists = []
    for name in Result._fields:
        field, items = f"/result/{name}", stated.get(name)
        if not isinstance(items, list | tuple):
            raise _bad(field, f"The result's {name} must be a list, not {spelling.shown(items)}")
        lists.append([spelling.number(item, 0, 10_000, field, f"Each of the {name}", "bad_request") for item in items])
    return Result(tuple(lists[0]), tuple(sorted(lists[1])))


def _warn_of_missing_end(scores: tuple[int, ...], final: Position) -> None:
    message = f"The moves stop short of the result, {list(scores[:4])}: they end in round {final.round}"
    warn("/result", f"{message}, before the game is over. The result is left out")


class Game:
    """An immutable record, checked step by step when it is made. It may stop before the game's end.

    `cut` marks a game that was stopped, as at the round limit, and is scored where it stands.
    """

    __slots__ = ("_cut", "_forfeit", "_names", "_positions", "_source", "_steps")

    def __init__(
        self,
        start: Position | str,
        steps: Iterable[Step | str] = (),
        names: Sequence[str] | None = None,
        source: str | None = None,
        cut: bool = False,
    ) -> None:
        with within("/start"):
            start = Position.parse(start)
        cut = spelling.flag(cut, "/cut", "'cut'")
        self._names = None if names is None else _names(names, start.player_count)
        self._source = None if source is None else _text(source, MAX_SOURCE, "/source", "The source")
        taken, positions = [], [start]
        for index, given in enumerate(steps):
            step, after = _take(positions[-1], given, index)
            taken.append(step)
            positions.append(after)
        self._steps = tuple(taken)
        self._positions = tuple(positions)
        self._cut = cut and positions[-1].phase != "over"
        self._forfeit: Forfeit | None = None

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def steps(self) -> tuple[Step, ...]:
        return self._steps

    @property
    def names(self) -> tuple[str, ...] | None:
        return self._names

    @property
    def source(self) -> str | None:
        """Where the record came from, in any words."""
        return self._source

    @property
    def cut(self) -> bool:
        return self._cut

    @property
    def forfeit(self) -> Forfeit | None:
        """Who conceded or lost on time after the last step, if anyone did."""
        return self._forfeit

    @property
    def final(self) -> Position:
        return self._positions[-1]

    @property
    def result(self) -> Result | None:
        """The result of a game that is over, cut or forfeited, else None.

        After a forfeit the scores are those on the boards, and every other seat wins, whatever its score.
        """
        if self._forfeit:
            seats = range(1, self.start.player_count + 1)
            return Result(self.final.scores, tuple(seat for seat in seats if seat != self._forfeit.seat))
        return self.final.adjudicate() if self._cut else self.final.result

    def positions(self) -> tuple[Position, ...]:
        """The start, then the position after each step."""
        return self._positions

    def then(self, step: Step | str) -> Self:
        """This game with one more step."""
        if self._cut:
            raise WrongPhase("", "The game was cut and scored, so it takes no more steps")
        if self._forfeit:
            raise WrongPhase("", f"Seat {self._forfeit.seat} forfeited the game, so it takes no more steps")
        step, after = _take(self.final, step, len(self._steps))
        game = type(self)(self.start, (), self._names, self._source)
        game._steps, game._positions = (*self._steps, step), (*self._positions, after)
        return game

    def forfeited(self, seat: int, cause: str = "conceded") -> Self:
        """This game, lost where it stands by a seat that `conceded` or ran out of `time`."""
        if self.result is not None:
            raise WrongPhase("", "The game already has a result, so nobody can forfeit it")
        game = type(self)(self.start, self._steps, self._names, self._source)
        game._forfeit = Forfeit(
            spelling.number(seat, 1, self.start.player_count, "/seat", "The seat that forfeits", "bad_request"),
            spelling.word(cause, FORFEIT_CAUSES, "/cause", "The cause of a forfeit", "bad_request"),
        )
        return game

    @classmethod
    def from_dict(cls, record: Mapping[str, Any]) -> Self:
        # A later version may have fields that this one lacks, so the version is judged first.
        if isinstance(record, Mapping):
            if record.get("format") not in (None, FORMAT):
                raise _bad("/format", f"The format must be '{FORMAT}', not {spelling.shown(record['format'])}")
            if record.get("version") is not None:
                version = spelling.number(record["version"], 1, 10**9, "/version", "The version", "bad_request")
                if version > VERSION:
                    raise _bad("/version", f"The record has version {version}, and this release reads 1 to {VERSION}")
            documents.refuse_position(record)
        given = spelling.fields(record, _FIELDS, "", "A game", "bad_request")
        if given.get("start") is None:
            raise _bad("/start", "A game needs a 'start' position")
        with within("/start"):
            start = Position.parse(given["start"])
        steps = () if given.get("steps") is None else given["steps"]
        if not isinstance(steps, list | tuple):
            raise _bad("/steps", f"The steps must be a list, not {spelling.shown(steps)}")
        _check_length(len(steps))
        cut = False if given.get("cut") is None else given["cut"]
        game = cls(start, steps, given.get("names"), given.get("source"), cut)
        if given.get("forfeit") is not None:
            with within("/forfeit"):
                forfeit = spelling.fields(given["forfeit"], Forfeit._fields, "", "The forfeit", "bad_request")
                game = game.forfeited(forfeit.get("seat"), forfeit.get("cause") or "conceded")  # type: ignore[arg-type]
        if given.get("result") is not None:
            stated, real = _stated_result(given["result"]), game.result
            if real is None:
                _warn_of_missing_end(stated.scores, game.final)
            elif stated != real:
                told = [f"scores {list(result.scores)} and winners {list(result.winners)}" for result in (stated, real)]
                raise _bad("/result", f"The record states {told[0][:100]}, but its steps give {told[1]}")
        return game

    def to_dict(self) -> dict[str, Any]:
        record: dict[str, Any] = {"format": FORMAT, "version": VERSION if self._forfeit else 1}
        if self._names is not None:
            record["names"] = list(self._names)
        if self._source is not None:
            record["source"] = self._source
        record["start"] = self.start.to_dict()
        record["steps"] = [{"deal": list(s.factories)} if isinstance(s, Deal) else str(s) for s in self._steps]
        if self._cut:
            record["cut"] = True
        if self._forfeit:
            record["forfeit"] = self._forfeit._asdict()
        if result := self.result:
            record["result"] = {"scores": list(result.scores), "winners": list(result.winners)}
        return record

    def to_json(self) -> str:
        """The record on one line."""
        return json_text.dumps(self.to_dict())

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Reads the plain-text form: headers, then a deal and its moves to a line."""
        return cls._from_text(text, 1)

    @classmethod
    def _from_text(cls, text: str, first_line: int) -> Self:
        game = cls.from_dict(game_text.read(text, first_line))
        if noted := game_text.noted_scores(text):
            if game.result is None:
                _warn_of_missing_end(noted, game.final)
            elif noted != game.result.scores:  # it is only a comment, so it refuses nothing
                warn(
                    "/result",
                    f"The comment has the scores {list(noted)}, but the moves give {list(game.result.scores)}",
                )
        return game

    def to_text(self) -> str:
        return game_text.write(self.start, self.to_dict())

    @classmethod
    def _read(cls, entry: Any) -> Self:
        if isinstance(entry, game_files.PlainText):
            return cls._from_text(*entry)
        return cls.from_dict(game_files.record_of(entry))

    @classmethod
    def parse(cls, value: "Game | Mapping[str, Any] | str") -> Self:
        """Reads one game: a dict, JSON text or plain text, a replay of Board Game Arena or a record of Faïence."""
        if isinstance(value, cls):
            return value
        if not isinstance(value, str):
            return cls._read(value)
        found = list(islice(game_files.entries(value), 2))
        if len(found) != 1:
            holds = "several. `Game.load_all` reads them all" if found else "none"
            raise _bad("", f"One game is wanted here, but the text holds {holds}")
        if game_files.is_ours(found[0]):
            json_text.check_length(value, "A game")
        return cls._read(found[0])

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a file of one game, in any form that `parse` reads, whatever its name."""
        return cls.parse(files.decode(files.read_bytes(path)))

    @classmethod
    def load_all(cls, file: str | os.PathLike[str] | BinaryIO) -> list[Self]:
        """Every game of a path or an open binary file. A broken one among others is left out, with a warning."""
        return game_files.read_all(files.decode(files.read_bytes(file)), cls._read)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file in one step: with plain text if its name ends in .txt, else with JSON."""
        text = self.to_text() if os.fspath(path).lower().endswith(".txt") else self.to_json() + "\n"
        files.write_atomically(path, text.encode())

    def _parts(self) -> tuple[Any, ...]:
        return self.start, self._steps, self._names, self._source, self._cut, self._forfeit

    def __eq__(self, other: object) -> bool:
        return self._parts() == other._parts() if isinstance(other, Game) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._parts())

    def __reduce__(self) -> tuple[Any, ...]:
        *arguments, forfeit = self._parts()
        return (type(self).from_dict, (self.to_dict(),)) if forfeit else (type(self), tuple(arguments))

    def __repr__(self) -> str:
        return f"<Game of {len(self._steps)} steps, in round {self.final.round}, scores {self.final.scores}>"
