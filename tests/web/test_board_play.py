"""Hints, moves and side lines in a real browser."""

import re

import pytest
from board_driver import current_step, game_steps, open_file, press, saved_game, shown_position, visit
from playwright.sync_api import expect

from azul_core import Game, Move, Position

SKIP_PAUSES = "() => { const wait = setTimeout; window.setTimeout = (action) => wait(action); }"
STEPS_AT_OWN_TURN = """(before) => {
  const heading = document.getElementById("heading").textContent;
  const steps = document.querySelectorAll("#moves .step").length;
  return heading.startsWith("Game over") ? "over" : steps > before && /your turn|the deal/.test(heading) && steps;
}"""
FIRST_CHOICE = """async () => {
  document.querySelector(".table button, .result button").click();
  await new Promise((resolve) => setTimeout(resolve));
  document.querySelector(".target")?.click();
}"""


def won_position(case):
    """Seat 1 ends the game this round. CB2 wins by 50, CB3 by 48 and CBF by 46."""
    return case({"score": 60, "wall": ["BYRK."], "lines": ["W"]}, {"score": 20}, center="BB")


def test_a_hint_has_reasons_shows_on_the_board_and_plays_on_a_click(page, case):
    visit(page, won_position(case))
    best = page.locator("#candidates .candidate").first
    expect(page.locator("#hints")).to_contain_text("Proved")
    expect(best).to_contain_text(re.compile(r"2 blue from the center to line 2.*100%.*\+50 pts"))
    expect(best.locator(".reasons li").first).to_be_visible()
    expect(page.locator(".chip")).to_have_text("Last round")
    expect(page.locator(".projection b")).to_have_text(["67", "19"])
    expect(page.locator("#bag .count")).to_have_text(["17", "19", "19", "19", "19"])
    best.hover()
    expect(page.locator(".center .lit")).to_have_count(2)
    expect(page.locator(".line[data-key='2'] .ghost.B")).to_have_count(2)
    page.get_by_label("Why not").select_option("CBF")
    expect(page.locator("#why-not-answer")).to_contain_text("CBF: 100% to win, +46 points")
    best.locator(".choice").click()
    expect(page.locator("#heading")).to_have_text("Game over: Player 1 wins")


def test_a_whole_game_against_the_engine(page):
    page.set_viewport_size({"width": 400, "height": 300})  # painting takes most of the time
    visit(page, Position.new(seed=1))
    page.evaluate(SKIP_PAUSES)
    press(page, "New game")
    page.get_by_label("Start from").select_option("The position shown")
    page.get_by_label("Who plays seat 2").select_option("medium")
    press(page, "Start")
    expect(page.get_by_role("region", name="Computer")).to_be_visible()
    steps = 0
    while (steps := page.wait_for_function(STEPS_AT_OWN_TURN, arg=steps).json_value()) != "over":
        page.evaluate(FIRST_CHOICE)
    game = saved_game(page)
    assert game.final.phase == "over" and game.final.round >= 5
    assert game.names == ("Player 1", "Computer")
    expect(page.locator(".score")).to_have_text([str(score) for score in game.result.scores])
    press(page, "Rematch")
    expect(page.locator("#heading")).to_have_text("Round 1: your turn")
    expect(page.get_by_role("region", name="Computer")).to_contain_text("medium")


def test_a_move_taken_back_and_made_again_meets_the_same_answer(page):
    start = Position.new(seed=1)
    visit(page, start)
    press(page, "New game")
    page.get_by_label("Start from").select_option("The position shown")
    press(page, "Start")
    expect(page.get_by_role("region", name="Computer")).to_be_visible()
    page.keyboard.type(move := str(start.legal_moves()[0]))
    expect(page.locator("#moves .step")).to_have_count(3)
    answer = current_step(page).text_content()
    press(page, "Take back")
    expect(current_step(page)).to_have_text("Round 1")
    page.keyboard.type(move)
    expect(current_step(page)).to_have_text(answer)
    expect(page.locator(".side-line")).to_have_count(0)


def test_the_keyboard_alone_moves_tiles_and_steps(page, case):
    start = case({"wall": ["....B"]}, factories=["BBRR"], variant="gray", marker="center", round=2)
    visit(page, start)
    for _ in range(10):  # past the menu
        page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_accessible_name("Take 2 blue from factory 1")
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_have_accessible_name(re.compile("to line 2"))
    page.keyboard.press("Enter")
    page.keyboard.type("crf" + "3")  # typed with no wait between the moves
    expect(game_steps(page)).to_have_text(["Round 2", "1B2", "CRF", "2@3"])
    for key, step in [
        ("ArrowLeft", "CRF"),
        ("Home", "Round 2"),
        ("ArrowRight", "1B2"),
        ("End", "2@3"),
        ("d", "Round 3"),
    ]:
        page.keyboard.press(key)
        expect(current_step(page)).to_have_text(step)


def test_side_lines_a_preview_and_undo_outlast_a_reload(page, random_game):
    whole = random_game(5)
    game = Game(whole.start, whole.steps[:4])
    other = next(move for move in game.start.legal_moves() if move != game.steps[0])
    visit(page, game.start)
    open_file(page, game.to_text().encode())
    expect(page.locator("#moves .step")).to_have_count(5)
    page.keyboard.type(str(other))
    expect(page.locator(".side-line .notation")).to_have_text(str(other))
    page.keyboard.press("ArrowDown")
    page.keyboard.press("End")
    expect(current_step(page)).to_have_text(str(game.steps[-1]))
    expect(page.locator(".candidate .steps").first).to_be_visible()
    page.keyboard.press("l")
    page.keyboard.press("ArrowRight")
    line = page.locator(".previewed .step")
    expect(line.nth(1)).to_have_attribute("aria-current", "true")
    first, second = map(Move.parse, line.locator("code").all_inner_texts()[:2])
    page.reload()
    expect(page.locator(".side-line")).to_have_count(1)
    assert shown_position(page) == game.final.play(first).play(second)
    press(page, "Keep as a side line")
    expect(page.locator(".side-line")).to_have_count(2)
    page.keyboard.press("Escape")
    expect(current_step(page)).to_have_text(str(game.steps[-1]))
    assert saved_game(page, "text") == game
    page.evaluate("sessionStorage.removeItem('azul-board-2-tab')")  # as in a new tab
    page.reload()
    expect(current_step(page)).to_have_text(str(game.steps[-1]))
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    expect(page.locator(".side-line")).to_have_count(0)


@pytest.mark.server_only
def test_a_search_stops_when_the_page_is_left(page, watched_engine):
    visit(page, Position.new(4, seed=1))
    page.get_by_label("Search time").select_option("60 s")
    expect(page.locator("#candidates[aria-busy=true] .candidate")).to_have_count(3)
    assert watched_engine.comes_to(1)
    page.goto("about:blank")
    assert watched_engine.comes_to(0)


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 360, "height": 700})
    position = Position.new(4, seed=1)
    visit(page, position)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".factory").last.locator("button").first.click()
    page.locator(".target").first.click()
    expect(current_step(page)).to_have_text(f"9{position.factories[8][0]}1")
    expect(page.get_by_label("Step back")).to_be_in_viewport()
    expect(page.locator("#bar .hint")).to_contain_text("%")
    press(page, "Edit")
    expect(page.get_by_role("button", name="Blue", exact=True)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
