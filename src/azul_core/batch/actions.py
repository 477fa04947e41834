"""The numbering of moves: 30 x source + 6 x colour + destination, then the gray placements."""

import numpy as np
from numpy.typing import NDArray

from azul_core.errors import AzulError, IllegalMove
from azul_core.move import Move
from azul_core.notation import spelling
from azul_core.position import Position
from azul_core.values import COLOURS

_LINES = "12345"


class Actions:
    """Numbers the moves of one kind of game from 0. `center` says whether it is the first source or the last."""

    def __init__(
        self, players: int = 2, *, variant: str = "standard", factory_count: int | None = None, center: str = "last"
    ) -> None:
        like = Position.new(players, variant=variant, factory_count=factory_count, seed=0)
        self._center = spelling.word(center, ("last", "first"), "/center", "The center's place", "bad_request")
        factories = [str(number) for number in range(1, len(like.factories) + 1)]
        sources = ["C", *factories] if self._center == "first" else [*factories, "C"]
        texts = [source + colour + target for source in sources for colour in COLOURS for target in _LINES + "F"]
        if like.variant == "gray":
            texts += [f"{line}@{column}" for line in _LINES for column in _LINES]
        self._moves = tuple(map(Move.parse, texts))
        self._numbers = {move: number for number, move in enumerate(self._moves)}

    def __len__(self) -> int:
        return len(self._moves)

    def move(self, action: int) -> Move:
        """The move that an action stands for."""
        try:
            return self._moves[spelling.number(action, 0, len(self) - 1, "", "An action")]
        except AzulError as error:
            raise IllegalMove("", error.message) from None

    def action(self, move: Move | str) -> int:
        """The action that stands for a move."""
        move = Move.parse(move)
        if move not in self._numbers:
            raise IllegalMove("", f"{move} has no action: this kind of game has no such move")
        return self._numbers[move]

    def map_to(self, other: "Actions") -> NDArray[np.int64]:
        """For each action here, the same move's action in another numbering."""
        return np.array([other.action(move) for move in self._moves], dtype=np.int64)
