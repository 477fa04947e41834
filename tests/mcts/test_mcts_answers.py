"""What a hint of MCTS says of its own values, the order of its moves, and when it ends."""

import pytest

from azul_core import Position
from azul_search import Engine, Limits

ENGINE = Engine(hash_mb=8)


@pytest.mark.parametrize("evaluation", ["network", "handmade", "playout"])
def test_errors_shrink_with_effort(evaluation):
    engine, position = Engine(evaluation=evaluation), Position.new(3, seed=2)
    quick, long = (engine.hint(position, Limits(nodes=nodes), only=position.legal_moves()[:1]) for nodes in (1, 2000))
    assert 0 < long.moves[0].win_error < quick.moves[0].win_error < 1
    assert 0 < long.moves[0].margin_error < quick.moves[0].margin_error


def hopeless():
    boards = [{"score": 0}, {"score": 150}, {"score": 20}]
    return Position.from_dict({"factories": ["BBRK", "YYYW", "RRWW"], "center": "KKKKB", "players": boards})


def test_an_unproved_win_is_neither_0_nor_1():
    for each in ENGINE.hint(hopeless(), Limits(nodes=200), top=3).moves:
        assert all(0 < win < 1 for win in each.wins) and each.win_error > 0
        assert sum(each.wins) == pytest.approx(1)


@pytest.mark.parametrize("evaluation", ["network", "playout"])
def test_moves_that_are_all_lost_are_listed_by_margin(evaluation):
    moves = Engine(evaluation=evaluation).hint(hopeless(), Limits(nodes=300), top=256).moves
    assert max(each.win for each in moves) < 0.005
    assert [each.margin for each in moves] == sorted((each.margin for each in moves), reverse=True)


def test_the_only_legal_move_is_given_once_its_value_is_known():
    board = {"lines": ["Y", "R", "R", "K", "K"]}
    position = Position.from_dict({"factories": [""], "center": "BB", "players": [board, {}, {}]})
    hint = ENGINE.hint(position, Limits(time_ms=60_000))
    assert [str(move) for move in position.legal_moves()] == ["CBF"]
    assert hint.nodes == hint.moves[0].visits == 4096


def test_a_refuted_move_comes_after_one_with_a_chance_whatever_its_margin():
    # Seat 1 can end the game behind, or play on.
    boards = [{"score": 10, "wall": ["BYRK.", *["....."] * 4]}, {"score": 18}, {"score": 0}]
    position = Position.from_dict({"factories": [""], "center": "W", "marker": 3, "players": boards})
    hint = ENGINE.hint(position, Limits(nodes=50), top=256)
    assert (str(hint.moves[-1].move), hint.moves[-1].win, hint.moves[-1].win_error) == ("CW1", 0, 0)
    assert all(each.win > 0 for each in hint.moves[:-1])
