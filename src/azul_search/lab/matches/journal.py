"""A match's folder: `match.jsonl`, from which it resumes, and a record of each game under `games/`."""

import contextlib
import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import msgspec

from azul_core import ROUND_LIMIT, AzulError
from azul_core.machine.files import decode, write_atomically
from azul_core.machine.locks import InUse, lock_folder
from azul_core.notation import spelling
from azul_core.values import VARIANTS
from azul_search.lab.folders import changed_setting
from azul_search.lab.matches.referee import SIDES, Outcome, Terms, game_number
from azul_search.play.policies import Policy

FORMAT, VERSION = "azul-match", 2  # version 1 lacks clocks, random sides, given positions and luck

Line = TypeVar("Line")


class _Label(msgspec.Struct):
    format: str
    version: int


class _Header(_Label):
    terms: Terms
    networks: list[str]  # digests, since a file in training keeps its name, and so does an edited function


class _Entry(msgspec.Struct):
    set: int
    games: list[Outcome]


class Journal:
    """`sets` holds the finished sets by number."""

    def __init__(self, folder: Path, terms: Terms, policies: Sequence[Policy]) -> None:
        self._folder, self._terms, self._path = folder, terms, folder / "match.jsonl"
        networks = [_digest(Path(side.network)) for side in (terms.a, terms.b) if side.network]
        networks += map(_function_digest, policies)
        header = _Header(FORMAT, VERSION, terms, networks)
        self.sets = self._read(header) if self._path.exists() else {}
        (folder / "games").mkdir(exist_ok=True)
        try:
            lines = msgspec.json.Encoder().encode_lines([header, *map(_Entry, self.sets, self.sets.values())])
        except UnicodeEncodeError:
            raise self._error("cannot hold a side whose command or file name is not UTF-8 text") from None
        write_atomically(self._path, lines)  # afresh, which drops a torn last line before anything is appended to it

    def add(self, number: int, outcomes: list[Outcome], records: Sequence[str]) -> None:
        """The records go first: a set that the journal lists is whole."""
        for seat, record in enumerate(records, 1):
            name = f"{game_number(self._terms, number, seat):06}.json"
            write_atomically(self._folder / "games" / name, f"{record}\n".encode())
        with self._path.open("ab") as file:
            file.write(msgspec.json.encode(_Entry(number, outcomes)) + b"\n")

    def _read(self, header: _Header) -> dict[int, list[Outcome]]:
        lines = decode(self._path.read_bytes()).split("\n")
        filled = [(count, line) for count, line in enumerate(lines, 1) if line.strip()]
        if not filled:
            return {}
        label = self._decode(*filled[0], _Label)
        if label.format != FORMAT or not 1 <= label.version <= VERSION:
            raise self._error(f"is {label.format!r} version {label.version}, not {FORMAT!r} version 1 to {VERSION}")
        if len(filled) == 1:  # nothing was played, as after a mistyped command, so any match may take its place
            return {}
        self._check(filled[0], header)
        sets = {}
        for count, line in filled[1:]:
            try:
                entry = self._decode(count, line, _Entry)
            except AzulError:
                if count == len(lines):  # it has no newline: the match was killed while writing it
                    break
                raise
            if len(entry.games) != self._terms.players or not all(0 <= game.share <= 1 for game in entry.games):
                raise self._error(f"is damaged at line {count}: expected {self._terms.players} shares from 0 to 1")
            if not all(abs(game.luck) <= ROUND_LIMIT for game in entry.games):
                raise self._error(f"is damaged at line {count}: no deals can hold that much luck")
            sets[entry.set] = entry.games
        games = [game for outcomes in sets.values() for game in outcomes]
        return {} if any(_never_played(side, games) for side in SIDES) else sets

    def _check(self, first: tuple[int, str], header: _Header) -> None:
        found = self._decode(*first, _Header)
        # The release kept the wall as it was typed.
        variant = spelling.word(found.terms.variant, VARIANTS, "/out", "The journal's variant", "bad_request")
        found.terms = msgspec.structs.replace(found.terms, variant=variant)
        if found.terms.positions != header.terms.positions:
            raise self._error("holds another match: its games start from other positions. Choose another folder.")
        for name in Terms.__struct_fields__:
            if (was := getattr(found.terms, name)) != (now := getattr(header.terms, name)):
                raise self._error(f"holds another match: its {changed_setting(name, was, now)}. Choose another folder.")
        if found.networks != header.networks:
            raise self._error(
                "holds another match: a function or a network file has changed since. Choose another folder."
            )

    def _decode(self, count: int, line: str, kind: type[Line]) -> Line:
        try:
            return msgspec.json.decode(line, type=kind)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._error(f"is damaged at line {count}: {error}") from None

    def _error(self, problem: str) -> AzulError:
        return AzulError("bad_request", "/out", f"{self._path} {problem}")


@contextlib.contextmanager
def open_journal(folder: Path, terms: Terms, policies: Sequence[Policy] = ()) -> Iterator[Journal]:
    with lock_folder(folder, InUse("/out", f"Another match is running in {folder}")):
        yield Journal(folder, terms, policies)


def _never_played(side: str, games: list[Outcome]) -> bool:
    """An older journal may hold such games. They say nothing of strength, so they are played again."""
    return all(game.fault and game.fault.side == side and not game.timed[SIDES.index(side)] for game in games)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _function_digest(policy: Policy) -> str:
    return hashlib.sha256("".join(_identity(policy)).encode()).hexdigest()[:16]


def _identity(policy: Callable[..., object]) -> Iterator[str]:
    """Its source, and the plain values that it carries. Other objects differ from run to run, or as it plays."""
    if isinstance(policy, partial):
        yield from _identity(policy.func)
        carried = [*policy.args, *chain(*policy.keywords.items())]
    elif inspect.isfunction(policy):
        carried = [*inspect.getclosurevars(policy).nonlocals.values(), *(policy.__defaults__ or ())]
    else:
        carried = [*getattr(getattr(policy, "__self__", policy), "__dict__", {}).values()]
    with contextlib.suppress(OSError, TypeError):  # it has no source to read
        yield inspect.getsource(policy if inspect.isroutine(policy) else type(policy))
    yield from (ascii(value) for value in carried if isinstance(value, int | float | str | Path))
