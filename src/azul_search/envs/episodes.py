"""Games of a learner against the engine, on one batch. Both environments are faces on this."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from azul_core import AzulError
from azul_core.batch import Batch
from azul_core.batch.states import States
from azul_core.envs.conventions import check_reward, earned, observed
from azul_core.notation import spelling
from azul_search.envs.opponents import Opponent, check_level, replies
from azul_search.limits import MAX_THREADS, check_number

Flags = NDArray[np.bool_]

# What an illegal action earns: a loss, or more points than a stronger player wins by.
FORFEIT_POINTS = -200.0


class Episodes:
    """Between calls, each game has ended or has the learner to move."""

    def __init__(
        self, batch: Batch, level: Opponent, seat: int | None, reward: str, threads: int, most_steps: int | None = None
    ) -> None:
        check_level(level)
        self.batch, self._level, self._reward = batch, level, check_reward(reward)
        self._threads = check_number("threads", threads, 1, MAX_THREADS)
        self._players = batch[0].player_count
        self._seat = (
            None if seat is None else spelling.number(seat, 1, self._players, "/seat", "The seat", "bad_request")
        )
        self._rows = np.arange(len(batch))
        self._seats = np.ones(len(batch), np.int64)
        self._seeds = np.zeros(len(batch), np.uint64)  # of the opponents' next moves
        self._earned = np.zeros(len(batch))
        self._steps, self._most_steps = np.zeros(len(batch), np.int64), most_steps or np.inf
        self._forfeited = np.zeros(len(batch), np.bool_)
        self._results = batch.results()
        self.masks = np.zeros((len(batch), len(batch.actions)), np.bool_)
        self.ended = np.ones(len(batch), np.bool_)
        self._opponents_to_move = False  # stays true if one of them raises an exception

    def start(self, where: Flags, generators: Sequence[np.random.Generator], starts: States | None = None) -> None:
        """One number from a game's own generator decides its deals, the learner's seat and the opponents' errors.

        In games that go on from given `starts`, a learner with no fixed seat takes the one to move.
        """
        drawn = [generators[at].bit_generator.random_raw() for at in np.flatnonzero(where).tolist()]
        seeds = np.zeros(len(where), np.uint64)
        seeds[where] = np.array(drawn, np.uint64)
        self.batch.reset(where, seed=seeds)
        self._seats[where] = self._seat or 1 + (seeds[where] >> 32) % self._players
        self._seeds[where] = seeds[where]
        self._earned[where], self._forfeited[where], self._steps[where] = 0, False, 0
        if starts is not None:
            self.batch._put(where, starts[where])
            self._seats[where] = self._seat or self.batch.to_move()[where]
            self._earned[where] = earned(self.batch.results(), self._reward)[self._rows, self._seats - 1][where]
        self._let_opponents_move()
        if self.ended[where].any():
            raise AzulError("bad_request", "/options/position", f"The game ends before seat {self._seat} has a move")

    def step(self, actions: NDArray[np.int64]) -> tuple[NDArray[np.float64], Flags, Flags]:
        """The rewards, and which games terminated or were truncated. Those that had ended before are left alone."""
        if self._opponents_to_move:
            raise ResetNeeded("An opponent did not finish its move. Call reset() to start again.")
        playing = ~self.ended
        legal = playing & self.masks[self._rows, np.where(playing, actions, 0)]
        self._forfeited |= playing & ~legal
        self.batch.step(actions, legal)
        self._let_opponents_move()
        total = earned(self._results, self._reward)[self._rows, self._seats - 1]
        total[self._forfeited] = -1 / (self._players - 1) if self._reward == "win" else FORFEIT_POINTS
        rewards, self._earned = np.where(playing, total - self._earned, 0.0), total
        self._steps += playing
        cut, late = playing & self._results.cut, playing & self._is_late()
        terminated, self.ended = playing & self.ended & ~cut, self.ended | late
        return rewards, terminated, cut | late

    def _let_opponents_move(self) -> None:
        self._opponents_to_move = True
        while True:
            self.batch.deal()
            self._results = self.batch.results()
            self.ended = self._results.done | self._forfeited | self._is_late()
            theirs = ~self.ended & (self.batch.to_move() != self._seats)
            if not theirs.any():
                break
            self._seeds += theirs
            self.batch.step(replies(self.batch, theirs, self._level, self._seeds, self._threads), theirs)
        self._opponents_to_move = False
        self.batch.legal_masks(self.masks)
        self.masks[self._forfeited] = False

    def _is_late(self) -> Flags:
        return self._steps >= self._most_steps

    def observations(self) -> NDArray[np.float32]:
        return observed(self.batch, self._seats)

    def infos(self) -> dict[str, NDArray[Any]]:
        own = self._rows, self._seats - 1
        return {
            "action_mask": self.masks.astype(np.int8),
            "seat": self._seats.copy(),
            "score": self._results.scores[own].astype(np.int64),
            "win": self._results.wins[own].astype(np.float64),
            "illegal": self._forfeited.copy(),
        }
