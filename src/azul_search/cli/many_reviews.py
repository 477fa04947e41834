"""Reviews many games, here or on a cluster. A folder may keep the reviews, so that a run can go on after a kill."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from azul_core import AzulError, Game
from azul_core.errors import located
from azul_core.machine.files import decode, read_bytes, write_atomically
from azul_core.notation import json_text
from azul_search.cli.many_games import Found
from azul_search.cli.options import Between
from azul_search.lab.folders import claim_folder
from azul_search.lab.progress import bar
from azul_search.review import Review
from azul_search.review.players import game_key, names_in, with_names
from azul_search.workers import ordered_map
from azul_search.workers.processes import MAX_JOBS, Processes

jobs_option = click.option(
    "--jobs", type=Between(1, MAX_JOBS), default=1, metavar="N", help="Review this many games at a time."
)


def review_games(
    found: Sequence[Found],
    judge: Callable[[Game], Review],
    jobs: int,
    scheduler: str | None = None,
    out: str | None = None,
    settings: dict[str, Any] | None = None,
) -> Generator[tuple[Found, Review], None, None]:
    """In order. `judge` must pickle. The folder `out` takes only reviews that were made with the same `settings`."""
    with ExitStack() as stack:
        paths: Sequence[Path | None] = [None] * len(found)
        if out is not None:
            try:
                stack.enter_context(claim_folder(Path(out), settings or {}))
            except AzulError as error:
                raise AzulError(error.code, "/out", error.message) from None
            paths = [Path(out, f"review-{game_key(each.game)}.json") for each in found]
        saved = [_load(path) if path and path.exists() else None for path in paths]
        due = [each.game for each, review in zip(found, saved, strict=True) if review is None]
        workers = Processes(max(1, min(jobs, len(due))), scheduler)
        arrivals = stack.enter_context(closing(ordered_map(judge, due, workers)))
        advance = stack.enter_context(bar("Reviewing games", len(found)))
        for each, path, review in zip(found, paths, saved, strict=True):
            if review is None:
                _, review = next(arrivals)
                if path:
                    write_atomically(path, f"{json_text.dumps(review.to_dict())}\n".encode())
            yield each, with_names(review, names_in(each.game))
            advance(1)


def _load(path: Path) -> Review:
    try:
        return Review.from_dict(json_text.loads_plain(decode(read_bytes(path))))
    except AzulError as error:
        raise AzulError(error.code, "/out", located(error, f"{path} is damaged, so delete it").message) from None
