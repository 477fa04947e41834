"""Errors, rollouts and deeper looks on the board."""

import json
import re

from board_driver import A, expect_told, press, visit
from playwright.sync_api import expect

from azul_core import Game, Move
from azul_search import Candidate, Hint, Limits
from azul_search.web import figures, handlers, searches


def final(client, route, **request):
    return json.loads(client.post(f"/api/{route}", json=request).text.splitlines()[-1])


def test_each_move_is_worded_and_set_beside_the_first():
    values = [("5R4", 0.572, 1.24), ("5RF", 0.55, 1.0), ("1BF", 0.2, -6.0)]
    moves = tuple(
        Candidate(Move.parse(move), win, margin, (win, 1 - win), (), None, 0.041, 0.6) for move, win, margin in values
    )
    reply = figures.of_hint(A, Hint(moves[0].move, moves, 1, False, True, "alphabeta", 9, 1, 1), reasons=False)
    assert reply["too_close"] and reply["moves"][0]["shown"] == {"win": "57% ± 4", "margin": "+1.2 ± 0.6"}
    assert [each["standing"] for each in reply["moves"]] == ["best", "close", "worse"]


def test_a_try_within_the_error_of_the_best_is_accepted(client, request, monkeypatch):
    monkeypatch.setattr(searches, "TRY_LIMITS", Limits(nodes=200_000))
    game = Game.load(request.config.rootpath / "examples/game.json")
    position = next(at for at, step in zip(game.positions(), game.steps, strict=False) if str(step) == "2K1")
    assert final(client, "judge", position=position.to_line(), move="CB3")["verdict"] in ("best", "good")
    assert final(client, "judge", position=position.to_line(), move="9B3")["error"]["code"] == "illegal_move"


def test_a_deep_review_outlasts_the_usual_limit_and_words_its_losses(client, case, monkeypatch):
    monkeypatch.setattr(handlers, "MAX_JOB_SECONDS", 0)
    start = case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 27}, factories=["BBB"], center="R")
    reply = final(client, "deep-review", game=Game(start, ["1BF", "CRF"]).to_dict())
    assert reply["complete"] and reply["moves"][0]["shown"]["loss"] == "100%"


def test_a_rollout_is_stopped_goes_on_and_ends_with_its_position(page, case):
    visit(page, case(factories=["RRBB"], center="K"))
    expect(page.locator("#candidates[aria-busy=false] .win").first).to_contain_text("% ± ")
    page.get_by_label("Moves listed").select_option("1 move")
    expect(page.locator(".candidate")).to_have_count(1)
    # So many games that it cannot end by itself.
    page.evaluate("import('./js/state.js').then(({ state }) => { state.about.rollout_games.first = 50000; })")
    press(page, "Roll out")
    row = page.locator("#rollout tbody tr")
    expect(row).to_contain_text(re.compile(r"% ± .* ± "))
    press(page, "Stop")
    expect(page.locator("#rollout")).to_contain_text("Stopped")
    expect(row).to_have_count(1)
    with expect_told(page, "asked rollout"):
        press(page, "Roll out")  # again, which keeps what it has
        assert row.count() == 1
    press(page, "Stop")
    with expect_told(page, "asked rollout"):
        press(page, "More games")
    with expect_told(page, "ended rollout"):
        page.locator(".choice").click()
    expect(page.locator("#rollout")).to_have_count(0)
