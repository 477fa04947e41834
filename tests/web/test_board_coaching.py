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
    expect(tutor).to_contain_text("At a quick look, that gives away about")
    expect(tutor).not_to_contain_text("Better")
    press(tutor, "Show me why")
    expect(tutor.locator(".why")).to_contain_text("You would lose")
    expect(tutor).to_contain_text("Then Computer can take 1 red from the center to line 1.")
    expect_in_view(tutor.locator(".why"))
    expect(page.locator(".line.aimed")).to_be_visible()
    press(tutor, "your move")
    expect(page.locator(".floor.aimed .ghost")).to_have_count(3)
    expect(page.locator(".factory .lit")).to_have_count(3)
    expect(game_steps(page)).to_have_text(["Round 1", "1BF"])
    press(tutor, "Try again")
    expect(game_steps(page)).to_have_text(["Round 1"])
    page.keyboard.type("1b3")
    expect(page.locator(".result h2")).to_have_text("You win")
    assert page.locator(".result th.name").last.evaluate("(name) => name.scrollWidth <= name.clientWidth")


def test_why_not_gives_the_differences_and_shows_them_on_the_walls(page, start):
    visit(page, start)
    page.locator("#why-not").select_option("1BF")
    answer = page.locator("#why-not-answer")
    expect(answer.locator(".why")).to_contain_text("Player 1 would lose 1 point on the floor this round, instead of 4")
    press(answer, "the hint's move")
    expect(page.locator(".own .share.more")).to_have_text(["100"])
    press(answer, "your move")
    expect(page.locator(".floor.aimed")).to_be_visible()
    expect(page.locator(".own .share.less")).to_have_text(["0"])


def test_a_reason_about_an_opponent_brings_their_board_into_view(page, case):
    page.set_viewport_size(PHONE)
    rival = {"score": 24, "lines": ["", "", "KK"], "wall": [".....", "....K", ".WBYR"]}
    visit(page, case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, rival, factories=["K"], center="R"))
    play_engine(page)
    page.get_by_role("switch", name="Tutor").click()
    page.keyboard.type("cr5")
    press(page, "Show me why")
    reason = page.locator("#tutor li", has_text="Computer's line 3 does not get filled")
    press(reason, "See that board")
    expect_in_view(page.locator(".board.seat-2"), reason)


def test_neither_of_two_equal_moves_is_called_the_better(page, case):
    visit(page, case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 9}, center="K"))
    page.locator("#why-not").select_option("CK5")
    expect(page.locator("#why-not-answer")).to_contain_text("That is as good.")
    expect(page.locator("#candidates")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".why")).to_have_count(0)
