"""What happened at a table of Board Game Arena, from the notifications in its log. No rule is applied here.

A turn is two notifications, a take and a placement, and either may be undone by a later one.
"""

from collections import Counter
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, field

from azul_core.errors import warn, within
from azul_core.notation.imports.shapes import refusal, shaped
from azul_core.notation.spelling import shown
from azul_core.values import MAX_STEPS

_MARKER = 0
_COLOURS = {1: "K", 2: "W", 3: "B", 4: "Y", 5: "R"}  # by a tile's type
_SPECIAL_FACTORIES = ("specialFactories", "factoriesChanged", "factoriesCompleted", "moveSpecialFactoryZero")
_LEAVING = ("playerConcedeGame", "gameResultNeutralized", "skipTurnOfPlayer")
_GRAY_ONLY = ("updateSelectColumn", "removeLastRound")

_ZeroToFive = Annotated[int, Meta(ge=0, le=5)]
_OneToFive = Annotated[int, Meta(ge=1, le=5)]
_Nobody = tuple[()]  # PHP writes an empty object as []


class _Notice(Struct):
    type: str
    args: Any = None


class _Packet(Struct):
    data: list[_Notice]
    channel: str = ""
    move_id: int | str | None = None
    table_id: int | str | None = None


class _Who(Struct):
    """The game's notifications say `playerId`, and the site's own `player_id`."""

    game_id: int | str | None = field(name="playerId", default=None)
    player_id: int | str | None = None
    player_name: str | None = None
    zombie: bool = False  # the table is a real-time one, where a skipped player is always expelled


class _Tile(Struct):
    type: _ZeroToFive


class _Filled(Struct):
    factories: Annotated[list[Annotated[list[_Tile], Meta(max_length=100)]], Meta(max_length=100)]


class _Take(Struct, rename="camel"):
    type: _OneToFive
    from_factory: Annotated[int, Meta(ge=0, le=9)]
    selected_tiles: list[Any] | None = None


class _Placement(Struct, rename="camel"):
    type: _ZeroToFive
    line: _ZeroToFive
    from_hand: bool | None = None


class _WallTile(Struct):
    type: _OneToFive
    line: _OneToFive
    column: _OneToFive


class _Points(Struct):
    points: int


class _Tiled(Struct, rename="camel"):
    placed_tile: _WallTile
    points_detail: _Points


class _Walls(Struct, rename="camel"):
    complete_lines: dict[str, _Tiled] | _Nobody


class _Floors(Struct, rename="camel"):
    floor_lines: dict[str, _Points] | _Nobody


class _Bonuses(Struct):
    scores: dict[str, _Points] | _Nobody


class Turn(NamedTuple):
    player: str
    take: str  # the source and the colour, as a move starts
    tiles: int | None  # how many, if the log says
    destination: str = ""


class WallTile(NamedTuple):
    colour: str
    column: int
    points: int


class Round(Struct):
    deal: list[str]
    turns: list[Turn] = []
    walls: dict[tuple[str, int], WallTile] = {}  # by player and line
    spilled: set[str] = set()  # the players whose full line fell to the floor
    floors: dict[str, int] = {}  # what each player's floor cost


class Log:
    """Players are known by their ids."""

    def __init__(self, packets: object) -> None:
        self.rounds: list[Round] = []
        self.bonuses: Counter[str] = Counter()
        self.names: dict[str, str] = {}
        self.table: str | None = None
        self.shows_gray = False
        self.loser: tuple[str | None, str] | None = None  # the first to concede or to run out of time, and which
        self._hand: Turn | None = None  # taken, but not yet placed
        self._ended = False
        self._read(shaped(packets, list[_Packet], "The replay"))

    def _read(self, packets: list[_Packet]) -> None:
        kinds = {notice.type for packet in packets for notice in packet.data}
        if not kinds.isdisjoint(_SPECIAL_FACTORIES):
            raise refusal("The game was played with special factories (Master Chocolatier), which this engine lacks")
        if "factoriesFilled" not in kinds:
            raise refusal("The replay holds no deal, so it is no game of Azul")
        self.shows_gray = not kinds.isdisjoint(_GRAY_ONLY)
        leaving = [notice for packet in packets for notice in packet.data if notice.type in _LEAVING]
        self._after = {id(notice): following for notice, following in pairwise(leaving)}
        for packet in packets:
            if packet.channel.startswith("/player/"):  # what only one player was shown
                continue
            if packet.table_id is not None:
                self.table = str(packet.table_id)[:20]
            with within(place="" if packet.move_id is None else f"Move {str(packet.move_id)[:20]} of the log"):
                for notice in packet.data:
                    if not self._ended:
                        self._note(notice)

    def _note(self, notice: _Notice) -> None:
        kind, args = notice.type, notice.args or {}
        what = f"The notification {shown(kind)}"
        match kind:
            case "factoriesFilled":
                self._deal(shaped(args, _Filled, what))
            case "tilesSelected":
                self._take(self._player(shaped(args, _Who, what)), shaped(args, _Take, what))
            case "tilesPlacedOnLine":
                self._place(self._player(shaped(args, _Who, what)), shaped(args, _Placement, what))
            case "undoSelectLine":
                if self._hand or not self._round.turns:
                    raise refusal("A placement is undone, but none was made")
                self._hand = self._round.turns.pop()
            case "undoTakeTiles":
                if not self._hand:
                    raise refusal("A take is undone, but no tiles are in hand")
                self._hand = None
            case "placeTileOnWall":
                for player, tiled in dict(shaped(args, _Walls, what).complete_lines).items():
                    tile, points = tiled.placed_tile, tiled.points_detail.points
                    self._round.walls[player, tile.line] = WallTile(_COLOURS[tile.type], tile.column, points)
            case "emptyFloorLine":
                for player, floor in dict(shaped(args, _Floors, what).floor_lines).items():
                    self._round.floors[player] = abs(floor.points)
            case "endScore":
                for player, bonus in dict(shaped(args, _Bonuses, what).scores).items():
                    self.bonuses[player] += bonus.points
            case _ if kind in _LEAVING:
                self._lose(kind, shaped(args, _Who, what), self._after.get(id(notice)))

    @property
    def _round(self) -> Round:
        if not self.rounds:
            raise refusal("Tiles move before the first deal, so the start of the log is missing")
        return self.rounds[-1]

    def _find_player(self, who: _Who) -> str | None:
        given = who.player_id if who.game_id is None else who.game_id
        if given is None:
            return next((player for player, name in self.names.items() if name == who.player_name), None)
        if who.player_name:
            self.names.setdefault(str(given), who.player_name)
        return str(given)

    def _player(self, who: _Who) -> str:
        if (player := self._find_player(who)) is None:
            raise refusal("Tiles move, but the log does not say whose turn it is")
        return player

    def _deal(self, filled: _Filled) -> None:
        if self._hand:
            raise refusal("A round begins while tiles are in hand")
        if len(self.rounds) >= MAX_STEPS:
            raise refusal(f"A game may have {MAX_STEPS:,} steps at most")
        factories = filled.factories[1:]  # the first is the center
        self.rounds.append(Round(["".join(_COLOURS.get(tile.type, "") for tile in tiles) for tiles in factories]))

    def _take(self, player: str, take: _Take) -> None:
        if self._hand:
            raise refusal("Tiles are taken while others are still in hand")
        count = len(take.selected_tiles) if take.selected_tiles else None
        self._hand = Turn(player, f"{take.from_factory or 'C'}{_COLOURS[take.type]}", count)

    def _place(self, player: str, placement: _Placement) -> None:
        if placement.type == _MARKER:
            return
        if placement.from_hand is False:
            self._round.spilled.add(player)
            self.shows_gray = True
        elif self._hand and self._hand.player == player and self._hand.take[1] == _COLOURS[placement.type]:
            self._round.turns.append(self._hand._replace(destination=str(placement.line or "F")))
            self._hand = None
        else:
            raise refusal("Tiles are placed that were not taken")

    def _lose(self, kind: str, who: _Who, following: _Notice | None) -> None:
        """Whoever leaves ends the record: any later move of theirs is the site's.

        A skipped player may play on, unless the site then neutralizes the result: that expels them.
        """
        player = self._find_player(who)
        if kind == "skipTurnOfPlayer":
            self._ended = who.zombie
            if following and following.type == "gameResultNeutralized":
                blamed = self._find_player(shaped(following.args or {}, _Who, "The notification that expels a player"))
                self._ended |= None in (player, blamed) or blamed == player
            if not (self._ended or self.loser):
                name = shown(who.player_name) if who.player_name else "A player"
                warn("", f"{name} ran out of time, and the site made a move for them")
        else:
            self._ended = True
        if self._ended or self.loser is None:
            self.loser = player, "time" if kind == "skipTurnOfPlayer" else "conceded"
        if self._ended and player is None and who.player_name:  # they left before their first move
            self.names[who.player_name] = who.player_name
            self.loser = who.player_name, self.loser[1]
