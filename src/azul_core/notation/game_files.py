"""Finds the games in a file, in our forms and in other programs', and gives each as the fields of its JSON."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

from azul_core.errors import AzulError, warn, within
from azul_core.machine.files import with_newlines
from azul_core.machine.saved_pages import HOW_TO_SAVE
from azul_core.notation import documents, json_text

_PAGE_LOG = r"g_gamelogs\s*=\s*(?=[{\[]\s*[\"{])"  # where a replay's page holds its log
_HEADER = rf"(?i)({'|'.join(documents.GAME_HEADERS)})\s*:"
_MOST_BROKEN = 100  # in a row; such a file is no file of games

T = TypeVar("T")


class PlainText(NamedTuple):
    """One game in plain text, and the line of its file on which it starts."""

    text: str
    first_line: int = 1


def read_all(text: str, read: Callable[[Any], T]) -> list[T]:
    """What `read` makes of each entry. It warns of those that fail, unless all do: then it raises the first error."""
    games: list[T] = []
    errors: list[AzulError] = []
    in_a_row = 0
    for place, entry in documents.numbered(_entries_until_broken(text), "Game"):
        try:
            with within(place=place):
                if isinstance(entry, AzulError):
                    raise entry
                games.append(read(entry))
            in_a_row = 0
        except AzulError as error:
            errors.append(error)
            if (in_a_row := in_a_row + 1) == _MOST_BROKEN:
                raise errors[-_MOST_BROKEN] from None
    if not games:
        raise errors[0] if errors else AzulError("bad_request", "", "The file holds no game")
    for each in errors:
        warn(each.field, f"Left out: {each.message}")
    return games


def _entries_until_broken(text: str) -> Iterator[Any]:
    """Ends on an error where the text itself is broken, as in a file that was cut short."""
    try:
        yield from entries(text)
    except AzulError as error:
        yield error


def entries(text: str) -> Iterator[Any]:
    """Each game of a text, as yet unread: a JSON value, or `PlainText`."""
    if documents.is_page(text):
        yield _log_of_page(text)
    elif json_text.is_json(text):
        yield from _json_entries(text)
    elif "\nA new round begins" in f"\n{text}":
        cause = "This is the text of a Board Game Arena log, which names no factory"
        raise AzulError("bad_request", "", f"{cause}. Save the replay's whole page instead")
    else:
        yield from _plain_entries(with_newlines(text))


def _log_of_page(text: str) -> Any:
    if not (found := re.search(_PAGE_LOG, text)):
        advice = f"On Board Game Arena, start the game's replay and save that page. {HOW_TO_SAVE}"
        raise AzulError("bad_request", "", f"This is a web page with no replay in it. {advice}")
    return next(json_text.values(text, found.end()))


def _json_entries(text: str) -> Iterator[Any]:
    for value in json_text.values(text):
        if isinstance(value, list) and not documents.is_replay(value):
            yield from value
        else:
            yield value


def _plain_entries(text: str) -> Iterator[PlainText]:
    """A game starts at a `format:` that is not the first, or at a run of headers that repeats one of an earlier run."""
    start, first_line = 0, 1
    earlier: set[str] = set()
    run: set[str] = set()
    run_start = 0
    for _, at, line in documents.lines(text):
        if at - start > json_text.MAX_TEXT:
            break  # this game is past the limit, and will be refused
        if not (header := re.match(_HEADER, line)):
            earlier |= run
            run.clear()
            continue
        key = header[1].lower().replace("names", "name")
        if not run or key == "format":
            run_start = at
        if key in earlier or (key == "format" and key in run):
            yield PlainText(text[start:run_start], first_line)
            start, first_line = run_start, first_line + text.count("\n", start, run_start)
            earlier.clear()
            if key == "format":
                run.clear()
        run.add(key)
    yield PlainText(text[start:], first_line)


def is_ours(entry: object) -> bool:
    return not (documents.is_replay(entry) or _is_faience(entry))


def _is_faience(entry: object) -> bool:
    return isinstance(entry, Mapping) and isinstance(name := entry.get("format"), str) and name.startswith("faience")


def record_of(entry: Any) -> Any:
    """The fields of a game's JSON. The importers load only when they are needed."""
    if _is_faience(entry):
        from azul_core.notation.imports import faience

        return faience.read(entry)
    if documents.is_replay(entry):
        from azul_core.notation.imports import bga

        return bga.read(entry)
    return entry
