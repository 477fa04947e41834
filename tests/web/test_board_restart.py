"""The server goes away: a notice stays up, and the work goes on when it is back."""

import subprocess
import sys
import time
from contextlib import contextmanager

import httpx
import pytest
from board_driver import A, current_step, game_steps, play_engine, press, send, serving, visit
from playwright.sync_api import expect

from azul_core import Game, Position
from azul_search.review import review

pytestmark = pytest.mark.server_only


@contextmanager
def restarted(page, engine, url):
    expect(page.get_by_role("alert")).to_contain_text("The engine does not answer")
    with serving(engine, httpx.URL(url).port):
        expect(page.get_by_role("alert")).to_have_count(0)
        yield


def test_a_server_killed_during_the_engines_turn(page, watched_engine):
    command = [sys.executable, "-m", "azul_search", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[4]
            visit(page, A, url)
            play_engine(page)

            def kill(route):
                server.kill()
                server.wait()
                route.continue_()

            page.route("**/api/choose", kill, times=1)
            page.keyboard.type("5r4")
            expect(page.locator("#heading")).to_contain_text("waits for the engine")
        finally:
            server.kill()
    with restarted(page, watched_engine, url):
        expect(game_steps(page)).to_have_count(3)


def test_a_hint_and_a_deal_go_on(page, watched_engine, case):
    with serving(watched_engine) as url:
        visit(page, Position.new(4, seed=1), url)
        page.get_by_label("Search time").select_option("60 s")
        expect(page.locator("#candidates[aria-busy=true] .candidate")).to_have_count(3)
    with restarted(page, watched_engine, url):
        assert watched_engine.comes_to(1)
        send(page, "paste", case(marker="center").to_line())
        expect(page.locator("#heading")).to_contain_text("after the deal")
        page.get_by_role("switch").click()
    press(page, "Deal at random")
    with restarted(page, watched_engine, url):
        expect(current_step(page)).to_have_text("Round 1")


def test_a_review_and_a_try_go_on(page, watched_engine, case, monkeypatch):
    start = case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 27}, factories=["BBB"], center="R")

    def until_stopped(game, limits, *, stop, **options):
        while not stop.is_set():
            time.sleep(0.01)
        return review(game, limits, stop=stop, **options)

    with monkeypatch.context() as patch, serving(watched_engine) as url:
        patch.setattr("azul_search.review.review", until_stopped)
        visit(page, start, url)
        send(page, "paste", Game(start, ["1BF", "CRF"]).to_text())
        with page.expect_response("**/api/review"):
            press(page, "Judge every move")
    with restarted(page, watched_engine, url):
        expect(game_steps(page)).to_have_text(["Round 1", "1BF??", "CRF"])
        expect(page.locator("#review")).not_to_contain_text("Time ran out")
        press(page, "Retry the mistakes of Player 1")
    page.keyboard.type("crf")
    with restarted(page, watched_engine, url):
        expect(page.locator(".verdict")).to_have_text("blunder")


def fail_once(page, route):
    failure = {"error": {"field": "", "message": "The engine failed"}}
    page.route(f"**/api/{route}", lambda request: request.fulfill(status=400, json=failure), times=1)


def test_a_request_that_fails_shows_a_notice_and_can_be_tried_again(page):
    fail_once(page, "hint")
    visit(page, A)
    expect(page.get_by_role("alert")).to_contain_text("The engine failed")
    page.route("**/api/hint", lambda route: route.abort(), times=3)
    press(page, "Try again")
    expect(page.locator(".notice.failure")).to_contain_text("does not get through")
    press(page, "Try again")
    expect(page.locator(".candidate")).to_have_count(3)


def test_an_opponent_that_fails_does_not_seem_to_think_and_keeps_its_notice(page):
    visit(page, A)
    play_engine(page)
    alert = page.get_by_role("alert")
    fail_once(page, "choose")
    page.keyboard.type("5R4")
    expect(page.locator("#heading")).to_contain_text("waits for the engine")
    expect(alert.get_by_role("button")).to_have_text(["Try again"])
    press(page, "Take back")
    expect(alert).to_have_count(0)
    fail_once(page, "choose")
    page.keyboard.type("5R4")
    press(page, "Try again")
    expect(game_steps(page)).to_have_count(3)


@pytest.mark.parametrize("keys", ["5R4", "h"])
def test_the_notice_of_a_failed_hint_goes_once_a_hint_comes_or_none_is_wanted(page, keys):
    fail_once(page, "hint")
    visit(page, A)
    expect(page.get_by_role("alert")).to_contain_text("The engine failed")
    page.keyboard.type(keys)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_game_is_not_said_to_be_left_out_once_it_is_reviewed(page, case):
    visit(page, case(factories=["BBB"], center="R"))
    page.keyboard.type("1BF")
    expect(game_steps(page)).to_have_count(2)
    fail_once(page, "review")
    press(page, "Learn")
    press(page, "Review 1 game")
    expect(page.get_by_role("alert")).to_contain_text("is left out")
    press(page, "Review 1 game")
    expect(page.locator(".headline")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
