"""The fitted errors, the errors of gaps, and how both are shown."""

from pathlib import Path

import pytest

from azul_core import Position
from azul_search import Candidate, Engine, Hint, Limits, evaluation
from azul_search.cli.drawing.positions import console, draw_hint
from azul_search.evaluation.netfile import read_network
from azul_search.uncertainty import shown_margin, shown_win
from azul_search.uncertainty.model import fitted
from bench.accuracy import reference, score

OPENING = Position.new(seed=1)
MOVE = OPENING.legal_moves()[0]


def hint_of(*values, own_errors=None):
    moves = [
        Candidate(MOVE, win, margin, (), (MOVE,), None, 0.04, 0.5, own_errors=own_errors) for win, margin in values
    ]
    return Hint(MOVE, tuple(moves), 1, False, False, "alphabeta", 1, 1, 1)


def test_the_errors_were_fitted_with_the_shipped_networks():
    shipped = Path(evaluation.__file__).parent.glob("networks/*.aznet")
    assert {path.name: read_network(path).checksum() for path in shipped} == fitted().networks


def test_the_stated_errors_hold_on_positions_that_nothing_was_fitted_on():
    engine, entries = Engine(hash_mb=4), [each for each in reference.load() if each.is_held_out]
    positions = [Position.from_line(each.position) for each in entries]
    hints = [engine.hint(each, Limits(nodes=2000 if each.player_count == 2 else 100), top=3) for each in positions]
    found = score.figures(list(zip(entries, hints, strict=True)))
    for kind in "win", "margin":
        assert found[f"{kind}_within_two_errors"] >= 0.9
        assert 0.8 < found[f"{kind}_miss_in_errors"] < 1.2


@pytest.mark.parametrize(
    ("second", "close"), [((0.47, 0.9), True), ((0.4, 0.9), False), ((0.5, -1), False), ((0.47, 5), False)]
)
def test_moves_are_too_close_when_neither_value_tells_them_apart(second, close):
    assert hint_of((0.5, 1), second).too_close == close


def test_what_two_moves_share_of_their_errors_leaves_their_gap():
    assert not hint_of((0.5, 1), (0.47, 0.9), own_errors=(0.01, 0.2)).too_close
    (found,) = Engine(hash_mb=1).hint(OPENING, Limits(nodes=2000)).moves
    assert 0 < found.own_errors[0] < found.win_error


@pytest.mark.parametrize(
    ("win", "error", "shown"),
    [
        (0.572, 0.041, "57% ± 4"),
        (0.9923, 0.003, "99.2% ± 0.3"),
        (0.997, 0.05, "99.7% (95 to 100)"),
        (0.001, 0.004, "0.1% (0 to 0.5)"),
        (0.03, 0.06, "3% (0 to 9)"),
        (1, 0, "100%"),
    ],
)
def test_a_win_chance_is_rounded_to_what_is_known_and_stays_within_0_and_100(win, error, shown):
    assert shown_win(win, error) == shown


def test_a_margin_is_rounded_to_what_is_known():
    margins = [shown_margin(*pair) for pair in ((1.24, 0.61), (-3.3, 2.2), (2, 0), (-0.01, 0.5))]
    assert margins == ["+1.2 ± 0.6", "-3 ± 2", "+2", "+0.0 ± 0.5"]


@pytest.mark.parametrize(("win", "advised"), [(0.5, True), (0.001, False), (0.995, False)])
def test_more_thought_is_advised_only_in_an_open_game(win, advised, capsys):
    console().print(draw_hint(OPENING, hint_of((win, 1), (win, 1)), reasons=False))
    printed = capsys.readouterr().out
    assert "too close to call" in printed
    assert ("More time" in printed) == advised
