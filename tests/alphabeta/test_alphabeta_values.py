"""Alpha-beta against a slow, plain minimax that uses only the public rules and the evaluation."""

import functools
import random

import pytest

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.play.games import turns

ENGINE = Engine(hash_mb=4)
FULL_DEPTH = Limits(depth=40)


@functools.cache
def minimax(position):
    """Seat 1's win chance and margin at the round's end, and whether every line ends the game."""
    if position.phase in ("deal", "over"):
        value = ENGINE.evaluate(position)
        return value.wins[0], value.margins[0], position.phase == "over"
    values = [minimax(position.play(move)) for move in position.legal_moves()]
    win, margin, _ = (max if position.to_move == 1 else min)(values)
    return win, margin, all(over for _, _, over in values)


def for_mover(position, move):
    win, margin, _ = minimax(position.play(move))
    return (win, margin) if position.to_move == 1 else (1 - win, -margin)


def takes(position):
    return sum(len(set(tiles)) for tiles in [*position.factories, position.center])


@functools.cache
def game(seed, variant, tiebreak="rows"):
    """The positions of a game between weak players."""
    dice, start = random.Random(seed), Position.new(seed=seed, variant=variant, tiebreak=tiebreak)
    played = turns(start, lambda each: dice.choice(ENGINE.hint(each, Limits(depth=1), top=2).moves).move, seed)
    return [before for before, _, _ in played if before.phase != "deal"]


def late_in_last_round(seed, variant, most_takes, tiebreak="rows"):
    positions = game(seed, variant, tiebreak)
    return next(each for each in positions if each.round == positions[-1].round and takes(each) <= most_takes)


@pytest.mark.parametrize(
    ("variant", "most_takes", "tiebreak"), [("standard", 7, "rows"), ("standard", 6, "none"), ("gray", 4, "rows")]
)
def test_last_rounds_are_proved_with_the_minimax_value_of_every_move(variant, most_takes, tiebreak):
    proved = 0
    for seed in range(10):
        position = late_in_last_round(seed, variant, most_takes, tiebreak)
        found = ENGINE.hint(position, Limits(nodes=5_000_000), top=256)
        assert found.round_solved
        assert found.exact or not minimax(position)[2]
        if found.exact:
            proved += 1
            values = [(each.win, each.margin) for each in found.moves]
            assert values == [for_mover(position, each.move) for each in found.moves]
            assert values[0] == max(for_mover(position, move) for move in position.legal_moves())
    assert proved >= 5


def cramped_gray_last_round(seed):
    """Careless columns leave lines that spill or block each other, and low scores leave floors partly unpaid."""
    dice = random.Random(seed)

    def careless(position):
        moves = position.legal_moves()
        return dice.choice([move for move in moves if move.line] or moves)

    while True:
        for position, _, _ in turns(Position.new(variant="gray", seed=dice.randrange(10**6)), careless, seed):
            if position.last_round and position.phase == "draft" and 4 <= takes(position) <= 5:
                fields = position.to_dict()
                for board in fields["players"]:
                    board["score"] = dice.randrange(4)
                return Position.from_dict(fields)


def test_gray_last_rounds_with_spills_and_unpaid_floors_have_the_minimax_value():
    for seed in range(25):
        position = cramped_gray_last_round(seed)
        found = ENGINE.hint(position, Limits(nodes=5_000_000_000), top=256)
        assert found.exact
        for each in found.moves:
            end = functools.reduce(Position.play, each.pv, position)
            assert end.phase == "over" and minimax(end)[:2] == minimax(position.play(each.move))[:2]
            assert (each.win, each.margin) == for_mover(position, each.move)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize(("variant", "most_takes"), [("standard", 6), ("gray", 2)])
def test_a_solved_round_has_the_minimax_value(variant, most_takes, threads):
    for seed in range(4):
        position = next(each for each in game(seed, variant) if each.round == 2 and takes(each) <= most_takes)
        found = ENGINE.hint(position, FULL_DEPTH, threads=threads)
        assert (found.round_solved, found.exact) == (True, False)
        best = max(for_mover(position, move)[0] for move in position.legal_moves())
        assert found.moves[0].win == pytest.approx(best, abs=0.002)
        assert for_mover(position, found.best)[0] == pytest.approx(best, abs=0.002)


def test_a_depth_with_room_for_every_line_searches_the_round_out():
    for seed in range(4):
        position = next(each for each in game(seed, "standard") if takes(each) <= 6)
        found = ENGINE.hint(position, Limits(depth=takes(position) + 2))
        assert found.round_solved
        assert found.depth <= takes(position) + 2


@pytest.mark.parametrize("seed", range(6))
def test_a_proof_is_the_same_in_any_order_of_factories_on_any_threads_in_any_table(seed):
    position = next(
        each
        for other in range(seed, 60, 6)
        for each in game(other, "standard")
        if each.last_round and takes(each) <= 12
    )
    factories = list(position.factories)
    random.Random(seed).shuffle(factories)
    shuffled = Position.from_dict(position.to_dict() | {"factories": factories})
    limits = Limits(nodes=100_000_000)
    hints = [
        ENGINE.hint(position, limits),
        ENGINE.hint(shuffled, limits),
        Engine(hash_mb=1).hint(position, limits, threads=4),
        Engine(evaluation="handmade").hint(position, limits),
    ]
    assert all(found.exact for found in hints)
    assert len({(found.moves[0].win, found.moves[0].margin) for found in hints}) == 1


@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_a_proved_line_ends_with_the_proved_margin(variant):
    lines = 0
    for seed in range(8):
        end = position = late_in_last_round(seed, variant, 9)
        found = ENGINE.hint(position, Limits(nodes=500_000))
        if found.exact:
            lines += 1
            for move in found.moves[0].pv:
                end = end.play(move)
            mine, yours = end.scores if position.to_move == 1 else end.scores[::-1]
            assert (end.phase, mine - yours) == ("over", found.moves[0].margin)
    assert lines >= 4


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_player_who_moves_twice_running_keeps_the_value(case, algorithm):
    board = {"score": 20, "wall": ["BYRK."], "lines": ["W", "BB"]}
    position = case(board, {"score": 20}, variant="gray")
    found = ENGINE.hint(position, algorithm=algorithm)
    assert (str(found.best), found.exact, found.moves[0].margin) == ("1@5", True, 10)
    again = ENGINE.hint(position.play("1@5"), algorithm=algorithm)
    assert (again.seat, again.exact, again.moves[0].margin) == (1, True, 10)


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_won_game_is_still_played_for_points(case, algorithm):
    position = case({"score": 60, "wall": ["BYRK."], "lines": ["W"]}, {"score": 20}, center="BB")
    found = ENGINE.hint(position, top=9, algorithm=algorithm)
    margins = {str(each.move): each.margin for each in found.moves}
    assert str(found.best) == "CB2"
    assert (margins["CB2"], margins["CB3"], margins["CBF"]) == (50, 48, 46)


@pytest.mark.parametrize(("tiebreak", "win"), [("rows", 1), ("none", 0.5)])
def test_equal_points_go_by_the_tiebreak(case, tiebreak, win):
    position = case({"score": 10, "wall": ["BYRK."]}, {"score": 18}, center="W", tiebreak=tiebreak)
    best = ENGINE.hint(position, only=["CW1"]).moves[0]
    assert (best.win, best.margin) == (win, 0)
