"""What MCTS claims to have proved, against a slow and plain model of the players' choices."""

import random

import pytest
from plain_choices import check_against_the_model

from azul_core import ROUND_LIMIT, Position
from azul_search import Engine, Limits


def tree_alone(evaluation):
    return Engine(evaluation=evaluation).with_constants({"mcts.solving_factor": 0, "mcts.solved_takes": 0})


HANDMADE = tree_alone("handmade")
PLAYOUT = tree_alone("playout")
PLENTY = Limits(nodes=1_000_000)
WALL = "BYRKW"


def last_round(seed, players, variant="standard"):
    """A few takes from the end: seat 1's full top line will complete its row, whatever is played."""
    dice = random.Random(seed)
    boards = [{"score": dice.randrange(10, 15), "lines": [""] * 5, "wall": ["....."] * 5} for _ in range(players)]
    boards[0].update(score=6, lines=["W", "", "", "", ""], wall=["BYRK.", *["....."] * 4])
    for board in boards:
        for line in (2, 3, 4):
            board["lines"][line] = dice.choice(WALL) * dice.randrange(1, line + 1)
    tiles = dice.sample(WALL, 3)
    factory = tiles[0] * 4 if variant == "gray" else tiles[0] * 2 + tiles[1] * 2
    center = tiles[2] * dice.randrange(1, 4) + tiles[1]
    fields = {"variant": variant, "factories": [factory], "center": center, "to_move": dice.randrange(players) + 1}
    if variant == "gray":
        fields["center"] = center[:-1]
    return Position.from_dict({**fields, "players": boards})


@pytest.mark.parametrize("variant", ["standard", "gray"])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("engine", [HANDMADE, PLAYOUT], ids=["handmade", "playout"])
def test_a_solved_position_has_the_values_of_the_model(engine, players, variant):
    for seed in range(4):
        position = last_round(seed, players, variant)
        hint = engine.hint(position, PLENTY, top=256, algorithm="mcts", threads=1 + seed % 2)
        assert hint.nodes < PLENTY.nodes and len(hint.moves) == len(position.legal_moves())
        assert hint.exact or players > 2
        check_against_the_model(position, hint, tolerance=1e-4)


def kingmaker(third_score):
    """Seat 1 has one take to make. Seat 2 then scores 1 with red or with blue, and seat 3 can score only with red."""
    filled = ["KK", "KK", "KK", "KK"]
    first = {"score": 10, "lines": ["W", "", "", "", ""], "wall": ["BYRK.", *["....."] * 4]}
    second = {"score": 0, "lines": ["", "W", *filled[1:]]}
    third = {"score": third_score, "lines": ["", "Y", "W", "W", "W"], "wall": ["B....", *["....."] * 4]}
    return Position.from_dict({"factories": ["YYYY"], "center": "BR", "marker": 1, "players": [first, second, third]})


def test_a_choice_that_changes_the_result_is_no_proof():
    hint = HANDMADE.hint(kingmaker(third_score=15), PLENTY, only=["1Y5"])
    assert hint.round_solved and not hint.exact and hint.nodes < 100
    assert hint.moves[0].margin_error > 0


def test_a_choice_that_leaves_the_result_alone_is_a_proof():
    position = Position.from_dict(
        {**kingmaker(0).to_dict(), "players": [*kingmaker(0).to_dict()["players"], {"score": 12}], "bag": None}
    )
    assert HANDMADE.hint(position, PLENTY, only=["1Y5"]).exact


def test_a_seat_that_moves_twice_running_keeps_its_sign(case):
    board = {"score": 20, "wall": ["BYRK."], "lines": ["W", "BB"]}
    position = case(board, {"score": 20}, variant="gray")
    hint = HANDMADE.hint(position, PLENTY, algorithm="mcts")
    assert (str(hint.best), hint.exact, hint.moves[0].margin) == ("1@5", True, 10)
    assert HANDMADE.hint(position.play("1@5"), PLENTY, algorithm="mcts").moves[0].margin == 10


@pytest.mark.parametrize("engine", [HANDMADE, PLAYOUT], ids=["handmade", "playout"])
def test_a_won_game_is_played_for_points(case, engine):
    position = case({"score": 60, "wall": ["BYRK."], "lines": ["W"]}, {"score": 20}, center="BB")
    hint = engine.hint(position, Limits(infinite=True), top=9, algorithm="mcts")
    margins = {str(candidate.move): candidate.margin for candidate in hint.moves}
    assert (str(hint.best), margins["CB2"], margins["CB3"], margins["CBF"]) == ("CB2", 50, 48, 46)


def test_the_round_limit_ends_the_search_but_proves_nothing(case):
    position = case({"score": 9}, {"score": 9}, center="RB", round=ROUND_LIMIT)
    hint = HANDMADE.hint(position, PLENTY, algorithm="mcts")
    assert hint.nodes < 100
    assert (hint.round_solved, hint.exact, hint.moves[0].margin) == (True, False, 1)
    assert 0.99 < hint.moves[0].win < 1


def test_a_round_is_solved_only_once_every_line_reaches_its_end(case):
    position = case(center="RBBK")
    early, late = (HANDMADE.hint(position, Limits(nodes=nodes), algorithm="mcts") for nodes in (20, 600))
    assert not early.round_solved  # 18 first moves, each with 12 replies
    assert late.round_solved and not late.exact and late.nodes == 600
    end = position
    for move in late.moves[0].pv:
        end = end.play(move)
    assert end.phase == "deal"


def test_a_proof_comes_back_to_the_moves_that_seemed_unlikely():
    narrow = {"mcts.first_moves": 1, "mcts.solving_factor": 0, "mcts.solved_takes": 0}
    engine = Engine(evaluation="handmade").with_constants(narrow)
    for seed in range(12):
        dice = random.Random(seed)
        fields = last_round(seed, 2).to_dict()
        table = {"factories": ["".join(dice.choices(WALL, k=4))], "center": "".join(dice.choices(WALL, k=3))}
        position = Position.from_dict({"players": fields["players"], **table})
        by_tree, by_alphabeta = (
            engine.hint(position, PLENTY, top=256, algorithm=algorithm) for algorithm in ("mcts", "alphabeta")
        )
        assert by_tree.exact and by_alphabeta.exact
        assert {each.move: each.margin for each in by_tree.moves} == {
            each.move: each.margin for each in by_alphabeta.moves
        }
