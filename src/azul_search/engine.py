"""The one way in to the search."""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from azul_core import AzulError, Move, Position, WrongPhase
from azul_core.machine.paths import load
from azul_search.alphabeta import Tuning
from azul_search.alphabeta.errors import errors_of
from azul_search.clock import Clock, Stop
from azul_search.evaluation import Evaluators, confident, is_loaded, outlook_of
from azul_search.evaluation.netfile import read_network
from azul_search.limits import (
    DEFAULT_HASH_MB,
    DEFAULT_ROLLOUT_DEPTH,
    DEFAULT_ROLLOUT_GAMES,
    DEFAULT_ROLLOUT_TOP,
    MAX_HASH_MB,
    MAX_ROLLOUT_DEPTH,
    MAX_ROLLOUT_GAMES,
    MAX_SEED,
    MAX_THREADS,
    MAX_TIME_MS,
    MAX_TOP,
    Limits,
    check_number,
    time_allowed,
)
from azul_search.request import SearchRequest
from azul_search.request import effect as effect
from azul_search.results import Evaluation, Hint, Interrupted
from azul_search.tunings import Overrides, check_overrides, tuned

if TYPE_CHECKING:
    from azul_search.alphabeta import _first_depth
    from azul_search.mcts import BatchEvaluation, Mcts
    from azul_search.phases import AlphaBeta
    from azul_search.rollouts.players import Players
else:
    _first_depth = load("azul_search.alphabeta._first_depth")

Algorithm = Literal["auto", "alphabeta", "mcts"]


class _Workspace:
    """The memory that one search at a time works in."""

    def __init__(
        self,
        hash_mb: int,
        evaluators: Evaluators,
        leaves: "Literal['playout'] | BatchEvaluation | None",
        constants: Overrides,
    ):
        self.evaluators = evaluators
        errors = cache(partial(errors_of, tuned(Tuning(), "alphabeta", constants)))
        self.first_depth = _first_depth.FirstDepth(evaluators, errors)
        self._hash_mb = hash_mb
        self._leaves = leaves
        self._constants = constants
        # Only one is kept, so that the table and the tree never hold memory together.
        self._alphabeta: AlphaBeta | None = None
        self._mcts: Mcts | None = None

    @cached_property
    def players(self) -> "Players":
        from azul_search.rollouts.players import Players

        return Players(self.evaluators)

    def alphabeta(self) -> "AlphaBeta":
        if self._alphabeta is None:
            from azul_search.phases import AlphaBeta

            self._mcts = None
            self._alphabeta = AlphaBeta(self._hash_mb, self.evaluators, self.players, self._constants)
        return self._alphabeta

    def mcts(self) -> "Mcts":
        if self._mcts is None:
            from azul_search.mcts import Mcts

            self._alphabeta = None
            self._mcts = Mcts(self._hash_mb, self.evaluators if self._leaves is None else self._leaves, self._constants)
        return self._mcts


class _Running:
    """Around a search: raises the error that halted its clock, and gives Ctrl-C the best so far to carry."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        best_so_far, self._clock.best_so_far = self._clock.best_so_far, None  # it refers back to the clock
        failure = self._clock.error if error is None else error
        if isinstance(failure, KeyboardInterrupt) and best_so_far is not None:
            raise Interrupted(best_so_far()) from None
        if failure is not error and failure is not None:
            raise failure


class Engine:
    """Searches positions. Threads may share one: each search running at a time gets `hash_mb` of its own."""

    _constants: Overrides = ()

    def __init__(
        self,
        *,
        hash_mb: int = DEFAULT_HASH_MB,
        network: str | os.PathLike[str] | None = None,
        evaluation: "Literal['network', 'handmade', 'playout'] | BatchEvaluation" = "network",
    ) -> None:
        hash_mb = check_number("hash_mb", hash_mb, 1, MAX_HASH_MB)
        if not callable(evaluation) and evaluation not in ("network", "handmade", "playout"):
            raise AzulError("bad_request", "/evaluation", "evaluation must be network, handmade, playout or a function")
        if network is not None and evaluation != "network":
            raise AzulError("bad_request", "/network", "A network cannot be given with another kind of evaluation")
        self._hash_mb = hash_mb
        self._network = None if network is None else read_network(network)
        self._handmade = evaluation == "handmade"
        self._leaves = None if evaluation in ("network", "handmade") else evaluation
        self._idle: list[_Workspace] = []

    def hint(
        self,
        position: Position,
        limits: Limits | None = None,
        *,
        top: int = 1,
        only: Iterable[Move | str] | None = None,
        algorithm: Algorithm = "auto",
        threads: int = 1,
        seed: int = 0,
        stop: Stop | None = None,
        progress: Callable[[Hint], object] | None = None,
        progress_ms: float = 100,
        level: str | None = None,
    ) -> Hint:
        """The `top` best moves, of `only` if that is given. `progress` gets the best so far every `progress_ms`.
        With a `level`, the first move is the one that it plays."""
        if type(position) is not Position:
            position = Position.parse(position)
        if not isinstance(limits := limits or Limits(), Limits):
            raise AzulError("bad_request", "/limits", "limits must be a Limits, such as Limits(time_ms=200)")
        if (
            limits.depth == 1
            and only is None
            and level is None
            and limits.clock_ms is None
            and progress is None
            and self._leaves is None
            and type(top) is type(threads) is type(seed) is int
            and top == threads == 1
            and 0 <= seed <= MAX_SEED
            and algorithm in ("auto", "alphabeta" if position.player_count == 2 else "mcts")
        ):
            workspace = self._workspace()
            if position.player_count == 2:
                quick = workspace.first_depth.hint(position)
            else:
                quick = workspace.mcts().first_playout(position)
            self._idle.append(workspace)
            if quick is not None:
                return quick
        request = self._request(position, limits, top, only, threads, seed, stop, progress, progress_ms)
        alphabeta = self._suits_alphabeta(position, algorithm)
        if level is not None or limits.clock_ms is not None:
            options = {"algorithm": algorithm, "threads": threads, "seed": seed, "stop": stop, "progress": progress}
            found = self._play(request, limits, level, {**options, "progress_ms": progress_ms})
            return replace(found, time_ms=request.clock.elapsed_ms())
        return self._search(request, alphabeta)

    def rollout(
        self,
        position: Position,
        *,
        top: int = DEFAULT_ROLLOUT_TOP,
        only: Iterable[Move | str] | None = None,
        games: int = DEFAULT_ROLLOUT_GAMES,
        time_ms: float | None = None,
        depth: int = DEFAULT_ROLLOUT_DEPTH,
        threads: int = 1,
        seed: int = 0,
        stop: Stop | None = None,
        progress: Callable[[Hint], object] | None = None,
        progress_ms: float = 100,
    ) -> Hint:
        """Plays the `top` best moves, or all of `only`, out to the game's end: each `games` times, or until the leader
        is clear. With 2 players each move of those games is searched to `depth`."""
        from azul_search.rollouts.rollout import Rollout

        position, limits = Position.parse(position), Limits(time_ms, infinite=time_ms is None)
        request = self._request(position, limits, top, only, threads, seed, stop, progress, progress_ms)
        request.top = request.top if request.only is None else len(request.only)
        games = check_number("games", games, 1, MAX_ROLLOUT_GAMES)
        rollout = Rollout(request, games, check_number("depth", depth, 1, MAX_ROLLOUT_DEPTH))
        clock = request.clock

        def search(reached: Position, moves: list[Move] | None, top: int, nodes: int, share: float) -> Hint:
            time_left = None if limits.time_ms is None else min(max(clock.remaining_ms(), 0), share * limits.time_ms)
            try:
                return self.hint(reached, Limits(time_left, nodes), top=top, only=moves, seed=request.seed, stop=stop)
            except Interrupted as interruption:
                if clock.best_so_far is None:
                    rollout.begin_with(interruption.hint)
                raise

        with _Running(clock):
            rollout.find_lines(search)
            workspace = self._workspace()
            rollout.play(workspace.players.ready(request))
        self._idle.append(workspace)
        return rollout.hint()

    def evaluate(self, position: Position) -> Evaluation:
        """The evaluation alone, in any phase. An engine that evaluates by playouts gives the network's."""
        position = Position.parse(position)
        if callable(self._leaves) and position.phase != "over":
            from azul_search.mcts import ask

            return Evaluation(*ask(self._leaves, [position])[0], position.projected())
        workspace = self._workspace()
        wins, margins = outlook_of(workspace.evaluators.get(position), position)
        self._idle.append(workspace)
        return Evaluation(confident(wins, workspace.evaluators.confidence(position)), margins, position.projected())

    def _search(self, request: SearchRequest, alphabeta: bool) -> Hint:
        workspace = self._workspace()
        if self._leaves is None:
            request.confidence = workspace.evaluators.confidence(request.position)
        with _Running(request.clock):
            found = (workspace.alphabeta() if alphabeta else workspace.mcts()).search(request)
            if request.infinite and not found.exact:
                _wait_for_stop(request.clock, found)
        self._idle.append(workspace)  # not after an error, when a helper thread may still be at it
        return found

    def _play(self, request: SearchRequest, limits: Limits, level: str | None, options: dict[str, Any]) -> Hint:
        """A hint on a game clock or at a level, by way of hints with plain limits."""
        position, time_ms, engine = request.position, limits.time_ms, self
        if level is not None:
            from azul_search import levels

            settings = levels.find_level(level)
            if limits.infinite:
                raise AzulError("bad_request", "/infinite", "infinite cannot be given with a level")
        if limits.clock_ms is not None:
            from azul_search.time_management import LOADING_MS, allotted_ms

            uses_shipped = not self._handmade and self._network is None and self._leaves is None
            if uses_shipped and not is_loaded(position):
                if limits.clock_ms <= LOADING_MS:
                    engine = _handmade_engine()
                else:
                    self.evaluate(position)  # loads it first, so that loading takes from all moves alike
            spent = request.clock.elapsed_ms()
            allotted = allotted_ms(position, limits.clock_ms - spent, limits.increment_ms or 0)
            if not allotted or engine is not self:
                return engine.hint(position, Limits(depth=1), top=request.top, only=request.only, **options)
            time_ms = spent + allotted if time_ms is None else min(time_ms, spent + allotted)

        def in_time(limits: Limits) -> Limits:
            if time_ms is None:
                return limits
            return replace(limits, time_ms=min(max(time_ms - request.clock.elapsed_ms(), 0), limits.time_ms or inf))

        def search(limits: Limits, **choice: Any) -> Hint:
            return self.hint(position, in_time(limits), **options | choice)

        if level is not None:
            return levels.hint_at(settings, request, search, self.evaluate)
        left = in_time(Limits()).time_ms
        clock = _clock(left, options["stop"], options["progress"], options["progress_ms"])
        alphabeta = self._suits_alphabeta(position, options["algorithm"])
        return self._search(replace(request, clock=clock, saves_time=request.top == 1), alphabeta)

    @staticmethod
    def _request(
        position: Position,
        limits: Limits,
        top: int,
        only: Iterable[Move | str] | None,
        threads: int,
        seed: int,
        stop: Stop | None,
        progress: Callable[[Hint], object] | None,
        progress_ms: float,
    ) -> SearchRequest:
        """Checks what a hint and a rollout share, and starts the clock."""
        clock = _clock(time_allowed(limits), stop, progress, progress_ms)
        top = check_number("top", top, 1, MAX_TOP)
        threads = check_number("threads", threads, 1, MAX_THREADS)
        seed = check_number("seed", seed, 0, MAX_SEED)
        if position.phase in ("deal", "over"):
            why = "the game is over" if position.phase == "over" else "the factories must be dealt first"
            raise WrongPhase("/position", f"There is no move to make: {why}")
        moves = None if only is None else _legal(position, only)
        return SearchRequest(position, moves, top, limits.nodes, limits.depth, threads, seed, clock, 1, limits.infinite)

    def _workspace(self) -> _Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            evaluators = Evaluators(self._network, handmade=self._handmade)
            return _Workspace(self._hash_mb, evaluators, self._leaves, self._constants)

    def _suits_alphabeta(self, position: Position, algorithm: str) -> bool:
        possible = position.player_count == 2 and self._leaves is None
        if algorithm not in ("auto", "alphabeta", "mcts"):
            raise AzulError("bad_request", "/algorithm", "algorithm must be auto, alphabeta or mcts")
        if algorithm == "alphabeta" and not possible:
            raise AzulError(
                "bad_request", "/algorithm", "alphabeta needs 2 players, and the network or the hand-made evaluation"
            )
        return possible and algorithm != "mcts"


def plays_alphabeta(engine: Engine) -> bool:
    """Whether `auto` picks it for 2 players."""
    return engine._leaves is None


def engine_without_deals(engine: Engine) -> Engine:
    """The same engine, but that its MCTS leaves each round's end to the evaluation."""
    from copy import copy

    twin = copy(engine)
    twin._constants, twin._idle = (*engine._constants, ("mcts.deal_after", 10**6)), []
    return twin


def average_deal_of(
    engine: Engine, undealt: Position, error: float, threads: int, seed: int, stop: Stop
) -> tuple[tuple[float, ...], tuple[float, ...]] | None:
    """For a review: see average_deal()."""
    from azul_search.rollouts.average_deal import average_deal

    threads, seed = check_number("threads", threads, 1, MAX_THREADS), check_number("seed", seed, 0, MAX_SEED)
    workspace, clock = engine._workspace(), Clock(None, stop, on_main_thread(), None, 0)
    confidence = workspace.evaluators.confidence(undealt)
    request = SearchRequest(undealt, None, 1, None, None, threads, seed, clock, confidence)
    with _Running(clock):
        found = average_deal(request, workspace.players.ready(request), error)
    engine._idle.append(workspace)
    return found


def on_main_thread() -> bool:
    import threading  # a hint at depth 1 starts quicker without it

    return threading.get_ident() == threading.main_thread().ident


def set_constants(engine: Engine, constants: Overrides) -> None:
    """For a match. Refuses a name that no search has, and a value outside its range."""
    from azul_search.mcts.tuning import BY_VALUE
    from azul_search.rollouts import tuning as rollouts

    check_overrides({"alphabeta": Tuning(), "rollouts": rollouts.Tuning(), "mcts": BY_VALUE}, constants)
    engine._constants = constants
    engine._idle.clear()


def _clock(
    time_ms: float | None, stop: Stop | None, progress: Callable[[Hint], object] | None, progress_ms: float
) -> Clock:
    progress_ms = 0 if progress is None else check_number("progress_ms", progress_ms, 1, MAX_TIME_MS, whole=False)
    return Clock(time_ms, stop, on_main_thread(), progress, progress_ms)


def _wait_for_stop(clock: Clock, found: Hint) -> None:
    """An infinite search with nothing left to find still answers only when stopped, and reports until then."""
    clock.resume()
    clock.best_so_far = lambda: found
    while not clock.is_up():
        time.sleep(0.002)


def _legal(position: Position, only: Iterable[Move | str]) -> list[Move]:
    moves: dict[object, Move] = {}
    for index, given in enumerate([only] if isinstance(only, str | Move) else only):
        try:
            move = given if isinstance(given, Move) else Move.parse(given)
            position.play(given)
        except AzulError as error:
            raise error.under(f"/only/{index}") from None
        moves.setdefault(effect(position, move), move)
    if not moves:
        raise AzulError("bad_request", "/only", "only must list at least one move")
    return list(moves.values())


@cache
def _shared_engine() -> Engine:
    return Engine()


@cache
def _handmade_engine() -> Engine:
    """For a clock that is too short to load a network in."""
    return Engine(hash_mb=1, evaluation="handmade")


def hint(
    position: Position,
    *,
    time_ms: float | None = None,
    nodes: int | None = None,
    depth: int | None = None,
    top: int = 1,
    only: Iterable[Move | str] | None = None,
    algorithm: Algorithm = "auto",
    threads: int = 1,
    seed: int = 0,
    clock_ms: float | None = None,
    increment_ms: float | None = None,
    level: str | None = None,
) -> Hint:
    """`Engine.hint` on an engine with the usual settings."""
    limits = Limits(time_ms, nodes, depth, False, clock_ms, increment_ms)
    return _shared_engine().hint(
        position, limits, top=top, only=only, algorithm=algorithm, threads=threads, seed=seed, level=level
    )
