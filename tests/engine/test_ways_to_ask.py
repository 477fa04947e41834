"""Limits, a position's line and `exclude` are taken alike everywhere, and results show themselves in a notebook."""

import pickle

import numpy as np
import pytest
from engine_client import ask
from msgspec.structs import replace

from azul_core import AzulError, Game, Position, perft
from azul_core.batch import Batch
from azul_search import Engine, Limits, hint
from azul_search.batch import evaluate_batch, hint_batch
from azul_search.lab import match
from azul_search.review import profile, review

START = Position.new(seed=1)
LINE = START.to_line()


def test_a_line_serves_for_a_position():
    assert (evaluate_batch([LINE, START.to_dict()]).wins == evaluate_batch([START]).wins).all()
    assert Batch.from_positions([LINE])[0] == Game(LINE).start == START
    assert perft(LINE, 1) == len(START.legal_moves())


def test_a_deal_may_stand_among_a_requests_moves(random_game):
    game = random_game(1)
    steps = game.to_dict()["steps"]
    assert ask(op="play", position=game.start.to_line(), moves=steps)["line"] == game.final.to_line()
    error = ask(op="legal", position=LINE, moves=[{"deal": ["BBBB"]}])["error"]
    assert (error["code"], error["field"]) == ("wrong_phase", "/moves/0")


def test_a_batchs_numbers_are_signed():
    batch = Batch.from_positions([START.play(START.legal_moves()[0])])
    assert ((1 - batch.to_move()).tolist(), (batch.phases() - 1).tolist()) == ([-1], [-1])


def test_a_position_draws_itself_and_travels_to_a_cluster():
    assert Position.parse("BBYR_K_7_0")._repr_html_().count(">B</b>") == 2
    game = Game(START, START.legal_moves()[:1])
    assert pickle.loads(pytest.importorskip("cloudpickle").dumps(game)) == game


def test_a_review_is_brief_and_draws_itself_and_its_moves_are_rows():
    found = review(Game(START, START.legal_moves()[-1:], ["<i>Ada", "Bo"]), Limits(nodes=200))
    found = replace(found, moves=(replace(found.moves[0], verdict="blunder"),) * 60)
    assert len(repr(found)) < 100 and len(repr(profile([found]))) < 200
    assert "<i>" not in found._repr_html_() and found._repr_html_().count("&lt;i&gt;Ada") == 61
    row, move = found.rows()[1], found.moves[1]
    assert (row["number"], row["player"], row["move"], row["wins_2"]) == (2, "<i>Ada", str(move.move), move.wins[1])
    assert all(isinstance(value, str | int | float | None) for value in row.values())


def test_limits_are_a_limits_or_named():
    engine, limits = Engine(hash_mb=1), Limits(depth=2)
    found = engine.hint(LINE, limits)
    assert engine.hint(LINE, depth=2).moves == hint(LINE, limits).moves == hint(LINE, depth=2).moves == found.moves
    assert (
        hint_batch([LINE], depth=2).rows()[0].items() >= {"best": str(found.best), "wins_1": found.moves[0].win}.items()
    )
    assert match("hash=1", "random", games=2, depth=1).a == "depth=1,hash=1"
    assert engine.rollout(LINE, Limits(depth=1), games=2).moves == engine.rollout(LINE, depth=1, games=2).moves
    for call in lambda: hint(LINE, limits, nodes=9), lambda: engine.rollout(LINE, Limits(nodes=9)):
        with pytest.raises(AzulError) as refusal:
            call()
        assert refusal.value.field == "/limits"


def test_a_move_may_be_left_out_everywhere():
    best, second = (str(each.move) for each in hint(LINE, depth=1, top=2).moves)
    assert str(hint(LINE, depth=1, exclude=best).best) == ask(position=LINE, depth=1, exclude=[best])["best"] == second
    others = [str(move) for move in START.legal_moves() if str(move) != second]
    assert ask(op="rollout", position=LINE, games=1, exclude=others)["best"] == second
    (rolled,) = Engine(hash_mb=1).rollout("BB_Y_0_0", games=1, top=1, exclude=["1B2", "1B1"]).moves
    assert str(rolled.move) not in ("1B2", "1B1")


@pytest.mark.parametrize(("players", "limits"), [(2, Limits(depth=1)), (2, Limits(nodes=500)), (3, Limits(nodes=5))])
def test_a_batch_values_every_legal_move(players, limits):
    start = Position.parse("BBYR-BBYR-KKKW_W_0_0" + "_0" * (players - 2))
    batch = Batch.from_positions([start, start], center="first")
    found = hint_batch(batch, limits, every_move=True, where=[True, False])
    assert (np.isnan(found.action_wins) == ~(batch.legal_masks() & [[True], [False]])).all()
    for each in hint(start, limits, top=256).moves:
        for text in str(each.move), str(each.move).replace("1", "2", each.move.source == 1):
            action = batch.actions.action(text)
            assert (found.action_wins[0, action], found.action_margins[0, action]) == (each.win, each.margin)


def test_a_hint_is_brief_and_draws_itself_and_its_moves_are_rows():
    found = hint(LINE, depth=2, top=50)
    assert repr(found).startswith(f"<Hint for seat 1: {found.best} ") and repr(found).endswith(" and 47 more>")
    assert found._repr_html_().count("<tr>") == 51
    row, move = found.rows()[1], found.moves[1]
    assert (row["rank"], row["move"], row["win"], row["pv"].split()) == (
        2,
        str(move.move),
        move.win,
        [*map(str, move.pv)],
    )
