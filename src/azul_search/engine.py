"""The one way in to the search: check the request, borrow a workspace, search."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache, partial
from typing import Any, Unpack

from msgspec.structs import replace

from azul_core import AzulError, Move, Position
from azul_search.clock import Stop
from azul_search.limits import (
    DEFAULT_HASH_MB,
    DEFAULT_ROLLOUT_DEPTH,
    DEFAULT_ROLLOUT_GAMES,
    DEFAULT_ROLLOUT_TOP,
    MAX_ROLLOUT_DEPTH,
    MAX_ROLLOUT_GAMES,
    Limits,
    NamedLimits,
    check_limits,
    check_number,
    or_default,
)
from azul_search.play.game_clock import on_the_clock
from azul_search.play.levels import find_level, hint_at
from azul_search.request import SearchRequest, checked_request
from azul_search.results import Evaluation, Hint
from azul_search.rollouts.rollout import roll_out
from azul_search.settings import Algorithm, EvaluationKind, Settings, checked_settings
from azul_search.workspace import Workspace


class Engine:
    """Searches positions. Threads may share one: each search running at a time gets `hash_mb` of its own."""

    def __init__(
        self,
        *,
        hash_mb: int = DEFAULT_HASH_MB,
        network: str | os.PathLike[str] | None = None,
        evaluation: EvaluationKind = "network",
    ) -> None:
        self._settings = checked_settings(hash_mb, network, evaluation)
        self._idle: list[Workspace] = []

    def hint(
        self,
        position: Position | str,
        limits: Limits | None = None,
        *,
        top: int = 1,
        only: Iterable[Move | str] | None = None,
        exclude: Iterable[Move | str] | None = None,
        algorithm: Algorithm = "auto",
        threads: int = 1,
        seed: int = 0,
        stop: Stop | None = None,
        progress: Callable[[Hint], object] | None = None,
        progress_ms: float = 100,
        level: str | None = None,
        **named: Unpack[NamedLimits],
    ) -> Hint:
        """The `top` best moves, of `only` or without `exclude`. `progress` gets the best so far every `progress_ms`.
        With a `level`, the first move is the one that it plays."""
        limits = check_limits(limits, named)
        player = None if level is None else find_level(level, limits)
        limits = limits if player else or_default(limits)
        request = checked_request(position, limits, top, only, exclude, threads, seed, stop, progress, progress_ms)
        algorithm = self._settings.algorithm_for(request.position, algorithm)
        with self.workspace() as workspace:
            # This may load a network, which a game clock must know of before it shares out its time.
            evaluator = workspace.evaluators.get(request.position)
            if limits.clock_ms is not None:
                request = on_the_clock(request, limits.clock_ms, limits.increment_ms or 0)
            search = partial(workspace.search, algorithm=algorithm)
            return hint_at(player, request, search, evaluator) if player else search(request)

    def rollout(
        self,
        position: Position | str,
        limits: Limits | None = None,
        *,
        top: int = DEFAULT_ROLLOUT_TOP,
        only: Iterable[Move | str] | None = None,
        exclude: Iterable[Move | str] | None = None,
        games: int = DEFAULT_ROLLOUT_GAMES,
        time_ms: float | None = None,
        depth: int | None = None,
        threads: int = 1,
        seed: int = 0,
        stop: Stop | None = None,
        progress: Callable[[Hint], object] | None = None,
        progress_ms: float = 100,
    ) -> Hint:
        """Plays the `top` best moves, or all of `only`, out to the game's end: each `games` times, or until the leader
        is clear. After this round, each move of those games is searched to `depth`."""
        limits = check_limits(limits, {"time_ms": time_ms, "depth": depth})
        if limits != Limits(limits.time_ms, depth=limits.depth):
            raise AzulError("bad_request", "/limits", "A rollout's only limits are time_ms, depth and games")
        depth = DEFAULT_ROLLOUT_DEPTH if limits.depth is None else limits.depth
        request = checked_request(
            position, Limits(limits.time_ms), top, only, exclude, threads, seed, stop, progress, progress_ms
        )
        games = check_number("games", games, 1, MAX_ROLLOUT_GAMES)
        depth = check_number("depth", depth, 1, MAX_ROLLOUT_DEPTH)
        if request.only and only is not None:
            request = replace(request, top=len(request.only))
        with self.workspace() as workspace:
            return roll_out(request, games, depth, self._search, workspace.game_loops)

    def evaluate(self, position: Position | str) -> Evaluation:
        """The evaluation alone, in any phase. An engine that evaluates by playouts gives the network's."""
        position = Position.parse(position)
        with self.workspace() as workspace:
            return workspace.evaluate(position)

    def with_constants(self, constants: Mapping[str, float]) -> "Engine":
        """An engine like this one, with other values for some constants of its searches, such as `mcts.exploration`."""
        engine = copy(self)
        engine._settings, engine._idle = self._settings.with_constants(constants), []
        return engine

    @contextmanager
    def workspace(self) -> Iterator[Workspace]:
        """Lends the memory of one search, to this package's own modules. No other search uses it meanwhile."""
        try:
            workspace = self._idle.pop()
        except IndexError:
            workspace = Workspace(self._settings)
        yield workspace
        self._idle.append(workspace)  # not after an error, when a helper thread may still be at it

    def _search(self, request: SearchRequest) -> Hint:
        with self.workspace() as workspace:
            return workspace.search(request)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_idle": []}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state if "_settings" in state else {"_settings": _settings_of_release_1(state), "_idle": []})


def _settings_of_release_1(state: dict[str, Any]) -> Settings:
    """From a stored pickle."""
    evaluation = state["_leaves"]
    if evaluation is None:
        evaluation = "handmade" if state["_handmade"] else "network"
    return Settings(state["_hash_mb"], state["_network"], evaluation, state.get("_constants", ()))


@cache
def shared_engine() -> Engine:
    """One with the usual settings."""
    return Engine()


def hint(
    position: Position | str,
    limits: Limits | None = None,
    *,
    time_ms: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    top: int = 1,
    only: Iterable[Move | str] | None = None,
    exclude: Iterable[Move | str] | None = None,
    algorithm: Algorithm = "auto",
    threads: int = 1,
    seed: int = 0,
    clock_ms: float | None = None,
    increment_ms: float | None = None,
    level: str | None = None,
) -> Hint:
    """`Engine.hint` on an engine with the usual settings."""
    named = NamedLimits(time_ms=time_ms, nodes=nodes, depth=depth, clock_ms=clock_ms, increment_ms=increment_ms)
    limits = check_limits(limits, named)
    return shared_engine().hint(
        position,
        limits,
        top=top,
        only=only,
        exclude=exclude,
        algorithm=algorithm,
        threads=threads,
        seed=seed,
        level=level,
    )
