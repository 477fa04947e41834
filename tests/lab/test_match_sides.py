import pytest

from azul_core import AzulError
from azul_search import Limits
from azul_search.lab import match
from azul_search.lab.matches.sides import Side, parse_side


@pytest.mark.parametrize(
    ("text", "side"),
    [
        ("nodes=2000,network=My.aznet", Side(nodes=2000, network="My.aznet")),
        (" Time-ms = 1_000 , algorithm=MCTS, threads=2,", Side(time_ms=1000, algorithm="mcts", threads=2)),
        ("evaluation=handmade", Side(time_ms=100, evaluation="handmade")),
        ("greedy,evaluation=handmade", Side(greedy=True, evaluation="handmade")),
        ("level=easy", Side(level="easy")),
        ("time_ms=0.5", Side(time_ms=0.5)),
        ("nodes=5,command=rival --x=1,2", Side(nodes=5, command="rival --x=1,2")),
        ("./rival --x=1,2", Side(time_ms=100, command="./rival --x=1,2")),
    ],
)
def test_a_side_is_read_and_written_back(text, side):
    assert parse_side(text) == side == parse_side(str(side))


def test_the_matchs_limits_serve_only_a_side_with_none():
    assert parse_side("algorithm=mcts", Limits(nodes=7)) == Side(nodes=7, algorithm="mcts")
    assert parse_side("depth=2", Limits(nodes=7)) == Side(depth=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("nodse=5", "Did you mean 'nodes'"),
        ("nodes=many", "whole number"),
        ("nodes=-1", "whole number"),
        ("depth=999", "depth must be"),
        ("nodes=", "needs a value"),
        ("nodes=1,nodes=2", "twice"),
        ("greedy,nodes=5", "no meaning beside greedy"),
        ("network=x,command=rival", "no meaning beside command"),
        ("level=wizard", "beginner"),
        ("algorithm=magic", "algorithm"),
        ("evaluation=magic", "evaluation"),
        ("threads=0", "threads"),
        ("gredy", "neither a setting nor a program"),
        ("novice", "level=hard"),
        ("rival 'open", "cannot be read"),
        ("", "needs a value"),
    ],
)
def test_a_bad_side_is_refused_before_any_game(text, cause):
    with pytest.raises(AzulError, match=cause) as refusal:
        match("nodes=1", text)
    assert refusal.value.field.startswith("/b")


@pytest.mark.parametrize(
    "option",
    [
        {"games": 0},
        {"games": True},
        {"players": 0},
        {"players": 5},
        {"variant": "pink"},
        {"seed": -1},
        {"sprt": (5, 5)},
        {"sprt": (0, float("nan"))},
        {"timeout": 0},
        {"jobs": 0},
        {"limits": Limits(infinite=True)},
    ],
)
def test_a_bad_option_is_refused_by_name(option):
    with pytest.raises(AzulError) as refusal:
        match("nodes=1", "nodes=1", **option)
    assert refusal.value.field == f"/{next(iter(option))}"


@pytest.mark.parametrize("constant", ["alphabeta.filter_allowance=0", "mcts.exploration=2.5"])
def test_a_side_sets_a_constant_of_its_search(constant):
    side = f"algorithm={constant.partition('.')[0]},nodes={300 if 'alphabeta' in constant else 20}"
    assert match(side, side, games=4).lead == 0
    report = match(f"{constant},{side}", side, games=4)
    assert any(one.lead != -other.lead for one, other in zip(report.played[::2], report.played[1::2], strict=True))
    assert constant in report.a


@pytest.mark.parametrize(
    ("constant", "cause"),
    [
        ("alphabeta.filter_alowance=1", "Did you mean 'filter_allowance'"),
        ("alphabeta.spare_depth=13", "<= 12"),
        ("alphabeta.spare_depth=2.5", "Expected `int`"),
        ("minimax.depth=1", "must be 'alphabeta' or"),
        ("mcts.greed=high", "must be a number"),
    ],
)
def test_a_wrong_constant_is_refused(constant, cause):
    with pytest.raises(AzulError, match=cause):
        match(constant, "nodes=1", games=2)
