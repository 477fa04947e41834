"""Plays a replay of Board Game Arena by our rules, and checks each of its points against them.

The log says neither the wall's kind nor the seats. Both follow from the play.
"""

from collections.abc import Mapping
from typing import Any

from azul_core.errors import warn, within
from azul_core.machine.files import printable
from azul_core.move import Move
from azul_core.notation.documents import replay_part
from azul_core.notation.imports.bga_log import Log, Round, Turn, WallTile
from azul_core.notation.imports.shapes import refusal
from azul_core.notation.spelling import shown
from azul_core.position import Position
from azul_core.undealt import empty_table, usual_factories
from azul_core.values import COLOUR_NAMES, MAX_NAME

_OTHER_RULES = "The game may have been played on a Crystal Mosaic board, which this engine lacks"


def read(value: object) -> dict[str, Any]:
    """`value` is the list of packets, or one of the objects that the site wraps it in."""
    listed: dict[str, str] = {}
    while isinstance(value, Mapping):
        if value.get("error"):
            raise refusal(f"The file holds no replay, but an error of Board Game Arena: {shown(value['error'])}")
        listed |= _listed_names(value.get("players"))
        value = replay_part(value)
    log = Log(value)
    replay = _Replay(log, listed | log.names)
    start = replay.position
    replay.play()
    source = "Board Game Arena" + (f", table {log.table}" if log.table else "")
    return {"start": start, "steps": replay.steps, "names": replay.names, "source": source, "forfeit": replay.forfeit()}


def _listed_names(players: object) -> dict[str, str]:
    entries = players.values() if isinstance(players, Mapping) else players if isinstance(players, list) else ()
    named = (each for each in entries if isinstance(each, Mapping) and isinstance(each.get("name"), str))
    return {str(each["id"]): each["name"] for each in named if isinstance(each.get("id"), int | str)}


def _variant(log: Log) -> str:
    """Gray if any tile lies off its printed space. A gray game without one plays and scores as a standard one."""
    printed = Position.from_dict({"factories": [""], "players": [{"wall": ["xxxxx"] * 5}, {}]}).boards[0].wall
    tiles = [(line, tile) for each in log.rounds for (_, line), tile in each.walls.items()]
    if log.shows_gray or any(printed[line - 1][tile.column - 1] != tile.colour for line, tile in tiles):
        return "gray"
    if not tiles:
        warn("", "No tile reached a wall, so the log does not show the wall's kind. It is read as the standard one")
    return "standard"


def _seating(log: Log, known: Mapping[str, str], count: int) -> list[str | None]:
    """The players by seat. Of those who never moved, only a lone one has a certain seat."""
    moved = list(dict.fromkeys(turn.player for turn in log.rounds[0].turns[:count]))
    others = {player for player in (*known, log.loser and log.loser[0]) if player and player not in moved}
    if len(others) > 1 and len(moved) == count - 1 and log.loser and log.loser[0] in others:
        others = {log.loser[0]}
    last = list(others) if len(moved) == count - 1 and len(others) == 1 else []
    return [*moved, *last, *[None] * count][:count]


class _Replay:
    def __init__(self, log: Log, known: Mapping[str, str]) -> None:
        deal = log.rounds[0].deal
        count = next((count for count in (2, 3, 4) if usual_factories(count) == len(deal)), None)
        if count is None:
            raise refusal(f"The first deal has {len(deal)} factories, not 5, 7 or 9")
        self._log = log
        self._players = _seating(log, known, count)
        self.names = [known.get(each or "", f"Player {seat}")[:MAX_NAME] for seat, each in enumerate(self._players, 1)]
        self.steps: list[Any] = []
        with within(place="Round 1"):
            self.position = empty_table(count, len(deal), _variant(log), "rows").deal(deal)
        self._untiled = self.position  # after the last step, with the round left open

    def play(self) -> None:
        for number, logged in enumerate(self._log.rounds, 1):
            with within(place=f"Round {number}"):
                if number > 1:
                    self.position = self.position.deal(logged.deal)
                    self.steps.append({"deal": self.position.factories})
                for turn in logged.turns:
                    self._draft(turn)
                self._close(logged, is_last=number == len(self._log.rounds))
        if self.position.phase == "over" and self._log.bonuses:
            for seat, player in enumerate(self._players, 1):
                self._compare(seat, "the bonuses", self._log.bonuses[player or ""], self._untiled.tally(seat).bonus)

    def forfeit(self) -> dict[str, Any] | None:
        if self.position.phase == "over":
            return None
        player, cause = self._log.loser or (None, None)
        if player is not None and player in self._players:
            return {"seat": self._players.index(player) + 1, "cause": cause}
        why = "The seat of the player who left is not known" if cause else "It does not say why"
        warn("", f"The log stops in round {self.position.round}, before the game's end. {why}")
        return None

    def _step(self, move: Move | str) -> None:
        self._untiled, self.position = self.position._play_untiled(move), self.position.play(move)
        self.steps.append(move)

    def _draft(self, turn: Turn) -> None:
        seat = self.position.to_move
        if self.position.phase == "draft" and turn.player != self._players[seat - 1]:
            raise refusal(f"It is {self._name(seat)}'s turn by our rules, but another player moves")
        move = Move.parse(turn.take + turn.destination)
        before = self.position
        self._step(move)
        heap = before.factories[move.source - 1] if isinstance(move.source, int) else before.center
        if turn.tiles not in (None, heap.count(turn.take[1])):
            raise refusal(f"The log has {turn.tiles} tiles taken, but {move} is '{before.describe(move)}'")

    def _close(self, logged: Round, is_last: bool) -> None:
        """Makes the gray placements, and checks the round's points as far as the log gives them."""
        if self.position.phase == "draft":
            if logged.walls or logged.floors:
                raise refusal("The round is scored while tiles are on the table, so a move is missing")
            return
        unchecked = dict(logged.walls)
        while self.position.phase == "tiling":
            seat, line = self.position.to_move, self.position.legal_moves()[0].line or 0
            player, before = self._players[seat - 1] or "", self.position
            if (tile := unchecked.pop((player, line), None)) is None:
                if is_last and player not in logged.spilled:
                    return
                raise refusal(f"{self._name(seat)}'s line {line} has a free column, but was not tiled. {_OTHER_RULES}")
            self._step(f"{line}@{tile.column}")
            points = self._untiled.scores[seat - 1] - before.scores[seat - 1]
            self._compare_tile(seat, line, tile, before.boards[seat - 1].lines[line - 1][0], points)
        for seat, each in enumerate(self._players, 1):
            player, tally = each or "", self._untiled.tally(seat)
            for placed in tally.placements:
                if placed.column and (tile := unchecked.pop((player, placed.line), None)):
                    self._compare_tile(seat, placed.line, tile, placed.colour, placed.points)
            if player in logged.floors:
                self._compare(seat, "the floor", -logged.floors[player], -tally.floor)
        for _, line in unchecked:
            raise refusal(f"The log moves a tile of line {line} to a wall, where our rules move none")

    def _compare_tile(self, seat: int, line: int, logged: WallTile, colour: str, points: int) -> None:
        if logged.colour != colour:
            tiles = f"holds {COLOUR_NAMES[colour]}, but the log tiles {COLOUR_NAMES[logged.colour]}"
            raise refusal(f"{self._name(seat)}'s line {line} {tiles}")
        self._compare(seat, f"line {line}", logged.points, points)

    def _compare(self, seat: int, what: str, logged: int, ours: int) -> None:
        if logged != ours:
            points = f"The log gives {self._name(seat)} {shown(logged)} points for {what}, but our rules give {ours}"
            raise refusal(f"{points}. {_OTHER_RULES}")

    def _name(self, seat: int) -> str:
        return printable(self.names[seat - 1][:40])
