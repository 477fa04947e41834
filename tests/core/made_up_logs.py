"""Writes games as Board Game Arena and Faïence log them. It counts the points itself, from the walls."""

import random

from azul_core import Deal, Game, Position

TYPES = {"K": 1, "W": 2, "B": 3, "Y": 4, "R": 5}
FLOOR = (1, 1, 2, 2, 2, 3, 3)
NAMES = ("Ann", "Ben", "Cy", "Dée")
IDS = (91, 17, 55, 23)  # in no order


def random_game(players=2, variant="standard", seed=1):
    chance, game = random.Random(seed), Game(Position.new(players, variant=variant, seed=seed), names=NAMES[:players])
    while (position := game.final).phase != "over" and position.round < 12:
        if position.phase == "deal":
            game = game.then(Deal(position.deal(seed=seed).factories))
        else:
            moves = position.legal_moves()
            game = game.then(chance.choice([move for move in moves if move.line] or moves))
    return game


def tiles(letters, **place):
    return [
        {"id": 1, "type": TYPES.get(each, 0), "location": "deck", "line": 0, "column": 0, **place} for each in letters
    ]


def tile_points(wall, line, column):
    def run(down, right):
        return next(n for n in range(1, 7) if (line + n * down, column + n * right) not in wall) - 1

    across, along = run(0, 1) + run(0, -1), run(1, 0) + run(-1, 0)
    return (across and across + 1) + (along and along + 1) or 1


class Table:
    """A table of Board Game Arena. `notices` is its log, flat, and some turns in it are first made and undone."""

    def __init__(self, game):
        self.notices, self.chance, self.seats = [], random.Random(0), range(game.start.player_count)
        self.walls = [{} for _ in self.seats]
        self.lines = [[""] * 5 for _ in self.seats]
        self.floors, self.columns = [0 for _ in self.seats], {}
        self.deal(game.start)
        for before, step, after in zip(game.positions(), game.steps, game.positions()[1:], strict=False):
            if isinstance(step, Deal):
                self.deal(after)
                continue
            if step.column:
                self.columns[before.to_move - 1, step.line] = step.column
            else:
                self.turn(before, step)
            if after.phase in ("deal", "over"):
                self.score(game.start.variant)
        if game.final.phase == "over":
            self.bonuses()

    def say(self, kind, seat=None, **args):
        who = {} if seat is None else {"playerId": IDS[seat], "player_name": NAMES[seat]}
        self.notices.append({"uid": f"{len(self.notices):x}", "type": kind, "log": "", "args": who | args or []})

    def deal(self, position):
        self.say("factoriesFilled", factories=[tiles("M"), *map(tiles, position.factories)], remainingTiles=0)

    def take(self, position, move):
        seat, factory = position.to_move - 1, 0 if move.source == "center" else move.source
        heap = position.factories[factory - 1] if factory else position.center
        if has_marker := not factory and position.marker == "center":
            self.say("tilesPlacedOnLine", seat, type=0, line=0, discardedTiles=tiles("M"), fromHand=False)
            self.say("firstPlayerToken", seat)
        taken = move.colour * heap.count(move.colour)
        self.say("tilesSelected", seat, type=TYPES[move.colour], fromFactory=factory, selectedTiles=tiles(taken))
        self.say("gameStateChange")
        return taken, has_marker

    def place(self, seat, colour, line):
        self.say("tilesPlacedOnLine", seat, type=TYPES[colour], line=line or 0, fromHand=True)

    def turn(self, position, move):
        seat = position.to_move - 1
        if self.chance.random() < 0.3:
            self.take(position, other := self.chance.choice(position.legal_moves()))
            if self.chance.random() < 0.5:
                self.place(seat, other.colour, other.line)
                self.say("undoSelectLine", seat)
            self.say("undoTakeTiles", seat)
        taken, has_marker = self.take(position, move)
        if self.chance.random() < 0.2:
            self.place(seat, move.colour, None)
            self.say("undoSelectLine", seat)
        self.place(seat, move.colour, move.line)
        room = move.line - len(self.lines[seat][move.line - 1]) if move.line else 0
        if move.line:
            self.lines[seat][move.line - 1] += taken[:room]
        self.floors[seat] += len(taken[room:]) + has_marker

    def score(self, variant):
        for line in range(1, 6):
            complete = {}
            for seat in (seat for seat in self.seats if len(self.lines[seat][line - 1]) == line):
                colour, self.lines[seat][line - 1] = self.lines[seat][line - 1][0], ""
                printed = ("BYRKW".index(colour) + line - 1) % 5 + 1
                if column := self.columns.pop((seat, line), None) if variant == "gray" else printed:
                    self.walls[seat][line, column] = colour
                    detail = {"points": tile_points(self.walls[seat], line, column)}
                    placed = tiles(colour, line=line, column=column)[0]
                    complete[str(IDS[seat])] = {"placedTile": placed, "pointsDetail": detail}
                else:
                    self.say("tilesPlacedOnLine", seat, type=TYPES[colour], line=0, fromHand=False)
                    self.floors[seat] += line
            if complete:
                self.say("placeTileOnWall", completeLines=complete)
        floors = {str(IDS[seat]): {"points": -sum(FLOOR[:count])} for seat, count in enumerate(self.floors) if count}
        self.say("emptyFloorLine", floorLines=floors or [], specialFactoryZeroTiles={str(IDS[0]): []})
        self.floors = [0 for _ in self.seats]

    def bonuses(self):
        for seat, wall in enumerate(self.walls):
            rows, columns = [line for line, _ in wall], [column for _, column in wall]
            for found, points in (rows, 2), (columns, 7), (list(wall.values()), 10):
                for _ in {each for each in found if found.count(each) == 5}:
                    self.say("endScore", scores={str(IDS[seat]): {"points": points}})

    def first(self, kind):
        return next(notice["args"] for notice in self.notices if notice["type"] == kind)

    def packets(self):
        return [
            {"channel": "/table/t42", "table_id": "42", "move_id": str(at + 1), "data": self.notices[at : at + 3]}
            for at in range(0, len(self.notices), 3)
        ]

    def replay(self):
        players = [{"id": IDS[seat], "name": NAMES[seat]} for seat in reversed(self.seats)]
        return {"status": 1, "data": {"logs": self.packets(), "players": players}}


def faience_record(game, human_seat=0):
    moves, deals = [], [game.start.factories]
    for position, step in zip(game.positions(), game.steps, strict=False):
        if isinstance(step, Deal):
            deals.append(step.factories)
        else:
            source = 5 if step.source == "center" else step.source - 1
            action = 30 * source + 6 * "BYRKW".index(step.colour) + (step.line or 6) - 1
            moves.append({"ply": len(moves) + 1, "player": position.to_move - 1, "action": action})
    counts = [[[factory.count(colour) for colour in "BYRKW"] for factory in deal] for deal in deals]
    return {
        "format": "faience-game/1",
        "created_at": None,
        "human_seat": human_seat,
        "moves": moves,
        "deals": [{"round": number, "factories": factories} for number, factories in enumerate(counts)],
        "final": {"finished": game.final.phase == "over", "scores": list(game.final.scores)},
    }
