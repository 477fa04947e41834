"""Everything that the page can ask, as one table. It knows no server and starts no thread."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import msgspec

from azul_core import AzulError
from azul_core.machine.files import MAX_FILE_BYTES
from azul_search.protocol import wire
from azul_search.web import facts, games, learning, my_games, searches

T = TypeVar("T")

MAX_JOB_SECONDS = 120.0  # a review has no time limit of its own
MAX_LONG_JOB_SECONDS = 1200.0


class Handler(NamedTuple):
    """`read` takes a request's body. It gives the reply, or if `searches` is set, a `searches.Job` to run for it."""

    read: Callable[[bytes], Any]
    searches: bool = False
    max_bytes: int = wire.MAX_REQUEST_BYTES
    is_long: bool = False  # a search that the user asks for knowing that it takes minutes

    @property
    def max_seconds(self) -> float:
        return MAX_LONG_JOB_SECONDS if self.is_long else MAX_JOB_SECONDS


def check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise AzulError("too_large", "", f"The board takes {max_bytes >> 20} MiB at most")


def _typed(kind: type[T], handler: Callable[[T], Any]) -> Callable[[bytes], Any]:
    def handle(body: bytes) -> Any:
        try:
            request = msgspec.convert(wire.decode(body), kind)
        except msgspec.ValidationError as error:
            raise AzulError("bad_request", "", str(error)) from None
        return handler(request)

    return handle


def _bulky(kind: type[T], handler: Callable[[T], Any], searches: bool = False) -> Handler:
    """For a request that grows with the user's games, and so may be as large as a file."""

    def handle(body: bytes) -> Any:
        try:
            request = msgspec.json.decode(body, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise AzulError("bad_request", "", str(error)) from None
        return handler(request)

    return Handler(handle, searches, MAX_FILE_BYTES)


HANDLERS = {
    "about": Handler(lambda _: facts.about()),
    "new": Handler(_typed(games.New, games.new)),
    "walk": Handler(_typed(games.Walk, games.walk)),
    "open": Handler(games.open_file, max_bytes=MAX_FILE_BYTES),
    "save": Handler(_typed(games.Save, games.save)),
    "hint": Handler(_typed(searches.Hint, searches.hint), searches=True),
    "review": Handler(_typed(searches.Review, searches.review), searches=True),
    "deep-review": Handler(_typed(searches.Review, searches.deep_review), searches=True, is_long=True),
    "rollout": Handler(_typed(searches.Rollout, searches.rollout), searches=True, is_long=True),
    "judge": Handler(_typed(searches.Try, searches.judge), searches=True),
    "why": Handler(_typed(searches.Why, searches.why), searches=True),
    "distinct-games": _bulky(my_games.Games, my_games.distinct),
    "sort-decks": _bulky(my_games.Decks, my_games.sort_decks),
    "profile": _bulky(learning.Profile, learning.sum_up),
    "join-decks": _bulky(learning.Join, learning.join),
    "drill": _bulky(learning.Next, learning.drill, searches=True),
    "attempt": _bulky(learning.Try, learning.attempt, searches=True),
    "choose": Handler(_typed(searches.Choose, searches.choose), searches=True),
}
