"""Each reason is read back from its words and checked by a plain model of the boards that shares no code with it."""

import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from azul_core import Move, Position
from azul_search import Engine, Limits, explain

NAMES = {"blue": "B", "yellow": "Y", "red": "R", "black": "K", "white": "W"}
FLOOR_COSTS = (1, 1, 2, 2, 2, 3, 3)


def reasons_for(position, *line):
    pv = tuple(Move.parse(move) for move in line)
    return explain(position, SimpleNamespace(move=pv[0], pv=pv, win=0.5, kingmaker=None))


def table(position):
    return position.center + "".join(position.factories)


def taken(position, move):
    return (position.center if move.source == "center" else position.factories[move.source - 1]).count(move.colour)


def room(position, move):
    return move.line - len(position.boards[position.to_move - 1].lines[move.line - 1]) if move.line else 0


def dropped(position, move):
    return max(0, taken(position, move) - room(position, move))


def takes_marker(position, move):
    return move.source == "center" and position.marker == "center"


def penalty(position, move):
    used = len(position.boards[position.to_move - 1].floor) + (position.marker == position.to_move)
    return sum(FLOOR_COSTS[used : used + dropped(position, move) + takes_marker(position, move)])


def run_through(spaces, at):
    return len(spaces[:at].split(".")[-1] + spaces[at:].split(".")[0])


class Line:
    """What becomes of the mover's wall along a line. On the standard wall, full lines count as tiled."""

    def __init__(self, position, moves):
        self.start, self.move, self.seat = position, moves[0], position.to_move
        board = position.boards[self.seat - 1]
        self.wall, self.lines, self.tiled, self.plies = list(board.wall), list(board.lines), {}, []
        for move in moves:
            self.plies.append((position, move))
            if position.to_move == self.seat and move.column:
                self.tile(move.line, move.column - 1)
            elif position.to_move == self.seat and move.line:
                self.lines[move.line - 1] += move.colour * min(taken(position, move), room(position, move))
            position = position.play(move)
        self.end, self.next = position, self.start.play(self.move)
        if position.variant == "standard":
            for size, tiles in enumerate(self.lines, 1):
                if len(tiles) == size:
                    self.tile(size, (size - 1 + "BYRKW".index(tiles[0])) % 5)

    def column(self, index):
        return "".join(row[index] for row in self.wall)

    def tile(self, line, column):
        row, colour = self.wall[line - 1], self.lines[line - 1][0]
        self.wall[line - 1] = row[:column] + colour + row[column + 1 :]
        runs = run_through(self.wall[line - 1], column), run_through(self.column(column), line - 1)
        self.tiled[line] = (column, colour, sum(run for run in runs if run > 1) or 1)

    def check_worth(self, line, words):
        if "falls" in words:
            assert line not in self.tiled
            assert len(self.lines[line - 1]) == line
            assert not self.end.boards[self.seat - 1].lines[line - 1]
        elif words:
            assert self.tiled[line][2] == int(re.search(r"\d+", words)[0])
            is_open = self.end.phase == "draft" and self.start.variant == "standard" and line > 1
            assert ("at least" in words) == is_open
        else:
            assert line not in self.tiled


def check_penalty(position, move, words):
    if words:
        assert penalty(position, move) == (0 if "no penalty" in words else int(words.split()[-1]))
    else:
        assert position.variant == "gray"


def completes(line, number, worth):
    assert int(number) == line.move.line
    assert taken(line.start, line.move) >= room(line.start, line.move)
    line.check_worth(int(number), worth)


def tiles_row(line, number, worth):
    assert line.move.column
    assert int(number) == line.move.line
    line.check_worth(int(number), worth)


def brings(line, number, count, size):
    assert int(number) == int(size) == line.move.line > int(count)
    assert int(count) == line.move.line - room(line.start, line.move) + taken(line.start, line.move)


def is_take(position, move, words):
    return position.describe(move).startswith(f"Take {words} to ")


def completes_later(line, number, text, worth):
    assert int(number) == line.move.line
    assert any(
        is_take(before, move, text)
        and (before.to_move, move.line) == (line.seat, line.move.line)
        and taken(before, move) >= room(before, move)
        for before, move in line.plies[1:]
    )
    line.check_worth(int(number), worth)


def finishes(line, sets, bonus):
    column, colour, _ = line.tiled[line.move.line]
    name = next(name for name, letter in NAMES.items() if letter == colour)
    true = {
        f"row {line.move.line}": 2 * ("." not in line.wall[line.move.line - 1]),
        f"column {column + 1}": 7 * ("." not in line.column(column)),
        f"all five {name}": 10 * ("".join(line.wall).count(colour) == 5),
    }
    assert sets.split(" and ") == [words for words, points in true.items() if points]
    assert int(bonus) == sum(true.values())


def marker(line, count, cost):
    assert takes_marker(line.start, line.move)
    assert int(count or 0) == dropped(line.start, line.move)
    check_penalty(line.start, line.move, cost)


def drops(line, count, cost):
    assert not takes_marker(line.start, line.move)
    assert int(count) == dropped(line.start, line.move) > 0
    check_penalty(line.start, line.move, cost)


def rest_of_round(position):
    dice = random.Random(1)
    while position.legal_moves():
        position = position.play(dice.choice(position.legal_moves()))
    return position


def starts(line):
    end = rest_of_round(line.end)
    assert (end.phase, end.to_move) == ("deal", line.seat)


def denies(line, seat, name, numbers):
    assert int(seat) != line.seat
    for number in map(int, numbers.split(" or ")):
        tiles = line.start.boards[int(seat) - 1].lines[number - 1]
        assert set(tiles) == {NAMES[name]}
        assert table(line.next).count(NAMES[name]) < number - len(tiles) <= table(line.start).count(NAMES[name])


def forces(line, seat, count):
    assert line.next.to_move == int(seat) != line.seat
    assert min(dropped(line.next, move) for move in line.next.legal_moves()) == int(count) > 0


def other_drops(line, seat, count, text, cost):
    before, move = next((at, move) for at, move in line.plies[1:] if at.to_move == int(seat)
                        and is_take(at, move, text) and dropped(at, move) == int(count))  # fmt: skip
    assert int(seat) != line.seat
    check_penalty(before, move, cost)


def last_round(line):
    assert rest_of_round(line.next).phase == rest_of_round(line.end).phase == "over"
    assert not line.start.last_round


def ends(line, verb, what, own, others):
    assert (verb == "Ends") == (len(line.plies) == 1)
    assert line.end.phase == {"game": "over", "round": "deal"}[what]
    whose = re.findall(r"(\d+) for player (\d)", others) or [(others, 3 - line.seat)]
    scores = {int(seat): int(score) for score, seat in [*whose, (own, line.seat)]}
    assert scores == dict(enumerate(line.end.scores, 1))


WORTH = r"(|, for (?:at least )?\d+ points?|, but it finds no wall space and falls to the floor)"
PENALTY = r"(|: a penalty of \d+|: no penalty, as the floor is full)"
TAKE = r"(\d+ \w+ from (?:the center|factory \d))"
CLAIMS = {
    rf"Completes line (\d){WORTH}": completes,
    rf"Tiles row (\d){WORTH}": tiles_row,
    r"Brings line (\d) to (\d) of (\d)": brings,
    rf"Expects to complete line (\d) with {TAKE}{WORTH}": completes_later,
    r"Its tile finishes (.+) on the wall: a bonus of (\d+)": finishes,
    rf"Takes the marker(?: and drops (\d+) tiles? to the floor)?{PENALTY}": marker,
    rf"Drops (\d+) tiles? to the floor{PENALTY}": drops,
    r"Starts the next round": starts,
    r"Denies player (\d) the (\w+) to complete line (.+) this round": denies,
    r"Forces player (\d) to drop at least (\d+) tiles? to the floor": forces,
    rf"Expects player (\d) to drop (\d+) tiles to the floor by taking {TAKE}{PENALTY}": other_drops,
    r"Makes this the last round": last_round,
    r"(Ends|Expects to end) the (game|round) with (\d+) points?,? against (.+)": ends,
}


def check(position, moves):
    """Checks every reason of a line, and that none is missing about the move itself. Returns their kinds."""
    line, kinds = Line(position, moves), []
    for reason in reasons_for(position, *map(str, moves)):
        (claim, match), *others = [(f, m) for pattern, f in CLAIMS.items() if (m := re.fullmatch(pattern, reason))]
        assert not others
        claim(line, *match.groups())
        kinds.append(claim)
    move = moves[0]
    assert bool(move.line) == bool({completes, tiles_row, brings} & set(kinds))
    assert bool(not move.column and (dropped(position, move) or takes_marker(position, move))) == bool(
        {marker, drops} & set(kinds)
    )
    assert (ends in kinds) == (line.end.phase in ("deal", "over"))
    return kinds


def tidy_move(position, dice):
    """A random move that tends to fill lines, so that walls grow as in real games."""
    moves = position.legal_moves()
    if position.phase == "tiling":
        return dice.choice(moves)
    some = dice.sample(moves, min(len(moves), 6))
    return min(some, key=lambda move: abs(taken(position, move) - room(position, move)) + (not move.line))


def rounds_of_a_game(players, variant, seed):
    dice, position = random.Random(seed), Position.new(players, variant=variant, seed=seed)
    while position.phase == "draft" and position.round < 12:
        plies = []
        while position.legal_moves():
            plies.append((position, tidy_move(position, dice)))
            position = position.play(plies[-1][1])
        yield plies
        if position.phase == "deal":
            position = position.deal(seed=dice.getrandbits(32))


@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_every_reason_is_true_of_whole_and_cut_lines_in_seeded_games(variant):
    seen, dice = Counter(), random.Random(0)
    for seed in range(9):
        for plies in rounds_of_a_game(2 + seed % 3, variant, seed):
            moves = [move for _, move in plies]
            for index, (position, _) in enumerate(plies):
                seen.update(check(position, moves[index:]))
                seen.update(check(position, moves[index : index + dice.randint(1, 5)]))
    assert set(seen) == set(CLAIMS.values()) - ({tiles_row} if variant == "standard" else set())


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (2, "gray"), (3, "gray"), (4, "standard")])
def test_every_reason_is_true_of_the_engines_own_lines(players, variant):
    engine = Engine(hash_mb=1)
    for plies in rounds_of_a_game(players, variant, seed=20):
        for position, _ in plies[::3]:
            for candidate in engine.hint(position, Limits(nodes=200), top=2).moves:
                assert check(position, candidate.pv)


def test_a_move_that_wins_the_game_names_its_points_and_its_bonus():
    board = {"score": 10, "wall": ["BYRK.", ".....", ".....", ".....", "....."]}
    position = Position.from_dict({"factories": [""], "center": "WW", "players": [board, {"score": 3}]})
    assert reasons_for(position, "CW1") == [
        "Completes line 1, for 5 points",
        "Its tile finishes row 1 on the wall: a bonus of 2",
        "Takes the marker and drops 1 tile to the floor: a penalty of 2",
        "Ends the game with 15 points against 3",
    ]


def test_a_block_says_what_it_denies_and_forces():
    other = {"lines": ["B", "Y", "RR", "Y", "Y"]}
    position = Position.from_dict({"factories": ["RKKK"], "players": [{}, other]})
    assert reasons_for(position, "1R2") == [
        "Brings line 2 to 1 of 2",
        "Denies player 2 the red to complete line 3 this round",
        "Forces player 2 to drop at least 3 tiles to the floor",
    ]


def test_a_gray_line_with_no_column_is_not_said_to_end_the_game():
    board = {"score": 10, "wall": ["BY.KW", "..R..", ".....", ".....", "....."]}
    fields = {"variant": "gray", "factories": [""], "center": "R", "marker": 2, "players": [board, {}]}
    assert reasons_for(Position.from_dict(fields), "CR1") == [
        "Completes line 1, but it finds no wall space and falls to the floor",
        "Ends the round with 9 points against 0",
    ]
