"""The batch: it checks each array once, and hands it to a compiled loop."""

import operator
import threading
from collections.abc import Iterable
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from azul_core.batch.actions import Actions
from azul_core.batch.arrays import by_game, chosen_games, is_one_value, output, seats_by_game, seeds_by_game
from azul_core.batch.layout import observation_fields
from azul_core.batch.states import States, compiled, empty_states, position_at, rules_of, states_of
from azul_core.errors import AzulError, located
from azul_core.notation import spelling
from azul_core.position import ROUND_LIMIT, Position

MAX_SIZE = 10_000_000  # 224 bytes a game, so about 2 GB
MAX_ROUND_LIMIT = 1_000


class Phase(IntEnum):
    """The values of Batch.phases()."""

    DRAFT = 0
    TILING = 1
    DEAL = 2
    OVER = 3


class Results(NamedTuple):
    """By game: whether it is done, and whether by the round limit; by game and seat: scores and shares of the win."""

    done: NDArray[np.bool_]
    cut: NDArray[np.bool_]
    scores: NDArray[np.int16]
    wins: NDArray[np.float32]


def leads(scores: NDArray[np.int16]) -> NDArray[np.int16]:
    """By game and seat, the points ahead of the best other seat."""
    ordered = np.sort(scores, axis=1)
    best, second = ordered[:, -1:], ordered[:, -2:-1]
    return scores - np.where(scores == best, second, best)


class Batch:
    """`size` games under the same rules, all dealt. Each draws its own random numbers, by `seed` and its index."""

    def __init__(
        self,
        size: int,
        players: int = 2,
        *,
        variant: str = "standard",
        tiebreak: str = "rows",
        factory_count: int | None = None,
        center: str = "last",
        round_limit: int = ROUND_LIMIT,
        seed: int | None = None,
    ) -> None:
        self._size = spelling.number(size, 1, MAX_SIZE, "/size", "The size", "bad_request")
        limit = spelling.number(round_limit, 1, MAX_ROUND_LIMIT, "/round_limit", "The round limit", "bad_request")
        like = Position.new(players, variant=variant, tiebreak=tiebreak, factory_count=factory_count, seed=0)
        self._actions = Actions(players, variant=variant, factory_count=factory_count, center=center)
        self._options = {**rules_of(like), "center": self._actions._center, "round_limit": limit}
        self._players = like.player_count
        self._fields = observation_fields(self._players, len(like.factories), self._actions._center)
        self._width = max(columns.stop for columns in self._fields.values())
        codes = [move._code for move in self._actions._moves]
        self._games = compiled.Games(self._size, like, codes, limit, spelling.seed(seed))
        self._lock = threading.Lock()  # the loops run without the GIL
        self._games.deal()

    @classmethod
    def from_positions(
        cls,
        positions: Iterable[Position | str],
        *,
        center: str = "last",
        round_limit: int = ROUND_LIMIT,
        seed: int | None = None,
    ) -> Self:
        """A game from each position. They must agree on the players, the wall, the tiebreak and the factories."""
        states = states_of(list(positions))
        batch = cls(len(states), **rules_of(position_at(states, 0)), center=center, round_limit=round_limit, seed=seed)
        batch._games.set_states(states)
        return batch

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Position:
        """One game's position."""
        if not -self._size <= operator.index(index) < self._size:
            raise IndexError(f"The batch has {self._size:,} games, so there is no index {index}")
        with self._lock:
            return self._games.position(operator.index(index) % self._size)

    def _states(self) -> States:
        states = empty_states(self._size)
        with self._lock:
            self._games.states(states)
        return states

    def _put(self, where: NDArray[np.bool_], states: States) -> None:
        """Those games go on from these states, each with its own random numbers."""
        with self._lock:
            self._games.states(now := empty_states(self._size))
            now[where] = states
            self._games.set_states(now)

    @property
    def actions(self) -> Actions:
        """The numbering that the masks and step() use."""
        return self._actions

    @property
    def observation_fields(self) -> dict[str, slice]:
        """The columns of each part of an observation. `board0` is the observer's, `board1` the next player's."""
        return dict(self._fields)

    def legal_masks(self, out: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
        """By game and action, whether it is legal. A game that waits for a deal or is done has none."""
        out = output(out, (self._size, len(self._actions)), np.bool_)
        with self._lock:
            self._games.legal_masks(out)
        return out

    def random_actions(self) -> NDArray[np.int64]:
        """A uniformly random legal action for each game, or -1 if it has none."""
        out = np.empty(self._size, np.int64)
        with self._lock:
            self._games.random_actions(out)
        return out

    def step(self, actions: ArrayLike, where: ArrayLike | None = None) -> None:
        """Plays an action in each game that has a move, or in those of them where `where` is true.

        If one is illegal, no game changes. Nothing is dealt.
        """
        checked = by_game(actions, self._size, "iu", np.int64, "actions", "whole numbers")
        moving = None if where is None else chosen_games(where, self._size)
        with self._lock:
            index = self._games.step(checked, moving)
            if index is None:
                return
            position, action = self._games.position(index), int(checked[index])
        try:
            position.play(self._actions.move(action))
        except AzulError as error:
            raise located(error.under(f"/actions/{index}"), f"Action {action} at index {index}") from None
        raise AzulError("bad_request", "/actions", "The actions were changed while they were being read")

    def deal(self) -> int:
        """Deals in each game that waits for it, and returns how many did."""
        with self._lock:
            return self._games.deal()

    def reset(self, where: ArrayLike | None = None, *, seed: ArrayLike | None = None) -> None:
        """Starts a new game, dealt, wherever `where` is true, or everywhere.

        With one `seed` they are the games of a new batch with that seed. With a seed for each game, each is the first
        game of a batch with its seed.
        """
        chosen = chosen_games(where, self._size)
        seeds = None if seed is None else seeds_by_game(seed, self._size)
        with self._lock:
            if seeds is not None:
                self._games.reseed(chosen, seeds, is_one_value(seed))
            self._games.reset(chosen)

    def observations(self, out: NDArray[np.int16] | None = None, *, seat: ArrayLike | None = None) -> NDArray[np.int16]:
        """A row for each game: the whole position, with the boards in turn order from the observer's.

        The observer is the player to move, or `seat`: one for all games, or one for each.
        """
        seats = None if seat is None else seats_by_game(seat, self._size, self._players)
        out = output(out, (self._size, self._width), np.int16)
        with self._lock:
            self._games.observations(out, seats)
        return out

    def phases(self) -> NDArray[np.int64]:
        """Each game's Phase. A game that was cut at the round limit is OVER."""
        out = np.empty(self._size, np.uint8)
        with self._lock:
            self._games.phases(out)
        return out.astype(np.int64)

    def to_move(self) -> NDArray[np.int64]:
        """Each game's seat to move, from 1."""
        out = np.empty(self._size, np.uint8)
        with self._lock:
            self._games.to_move(out)
        return out.astype(np.int64)

    def results(self) -> Results:
        """The scores so far and, for the games that are done, the final scores and who won."""
        by_seat = (self._size, self._players)
        done, cut = np.empty(self._size, np.bool_), np.empty(self._size, np.bool_)
        scores, wins = np.empty(by_seat, np.int16), np.empty(by_seat, np.float32)
        with self._lock:
            self._games.results(done, cut, scores, wins)
        return Results(done, cut, scores, wins)

    def __getstate__(self) -> tuple[Any, ...]:
        with self._lock:
            return self._options, [(self._games.position(n), self._games.rng(n)) for n in range(self._size)]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        options, games = state
        Batch.__init__(self, len(games), **options, seed=0)
        self._games.set_states(states_of([position for position, _ in games]))
        for index, (_, rng) in enumerate(games):
            self._games.set_rng(index, *rng)
