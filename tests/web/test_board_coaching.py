"""The tutor, and why one move beats another, in a real browser."""

import pytest
from board_driver import PHONE, expect_in_view, game_steps, play_engine, press, visit
from playwright.sync_api import expect


@pytest.fixture
def start(case):
    """Seat 1 ends the game, and wins only if the blue tiles score."""
    return case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 27}, factories=["BBB"], center="R")


def test_the_tutor_holds_the_game_after_a_mistake_and_lets_a_good_move_pass(page, start):
    page.set_viewport_size(PHONE)
    visit(page, start)
    play_engine(page)
    page.get_by_role("switch", name="Tutor").click()
    page.keyboard.type("1bf")
    tutor = page.locator("#tutor")
    expect(tutor).to_contain_text("You took 3 blue from factory 1 to the floor")
    expect(tutor).not_to_contain_text("Better")
    press(tutor, "Show me why")
    expect(tutor.locator(".why")).to_contain_text("You would lose")
    expect_in_view(tutor.locator(".why"))
    expect(game_steps(page)).to_have_text(["Round 1", "1BF"])
    press(tutor, "Try again")
    expect(game_steps(page)).to_have_text(["Round 1"])
    page.keyboard.type("1b3")
    expect(page.locator(".result h2")).to_have_text("You win")


def test_why_not_gives_the_differences_and_shows_them_on_the_walls(page, start):
    visit(page, start)
    page.locator("#why-not").select_option("1BF")
    answer = page.locator("#why-not-answer")
    expect(answer.locator(".why")).to_contain_text("Player 1 would lose 1 point on the floor this round, instead of 4")
    press(answer, "better move")
    expect(page.locator(".own .share.more")).to_have_text(["100"])
    press(answer, "other move")
    expect(page.locator(".own .share.less")).to_have_text(["0"])
