"""A game against the computer, from the first visit to its review."""

import re

from board_driver import A, current_step, expect_in_view, expect_told, game_steps, my_games, press, send, visit
from playwright.sync_api import expect

from azul_core import Game, Position

SMALL_PHONE = {"width": 390, "height": 664}  # what Safari's bars leave


def test_a_first_visit_offers_a_game_whose_moves_are_shown_and_said(page):
    page.goto("./")
    expect(page.locator(".offer b")).to_have_text(["Play the computer", "Analyse a position", "Review a game"])
    expect(page.locator(".rules")).to_contain_text("each full column 7")
    press(page, "Start")
    expect(page.locator("#heading")).to_have_text("Round 1: your turn")
    page.emulate_media(reduced_motion="no-preference")
    try:
        page.locator(".factory button").first.click()
        page.locator(".line.target").last.click()
        page.wait_for_function(
            "() => document.querySelector('.table .lit') && document.querySelector('.seat-2 .ghost')"
        )
    finally:
        page.emulate_media(reduced_motion="reduce")
    expect(page.locator(".news")).to_have_text(re.compile(r"Computer took \d \w+ from .* to "))
    expect(page.locator(".turns .step").nth(1)).to_have_text(re.compile(r"You\d \w+ from factory 1 to line 5"))
    page.reload()
    press(page, "New game")
    expect(page.get_by_label("Who plays seat 2")).to_have_value("easy")
    press(page, "Cancel")
    expect(my_games(page)).to_have_count(1)


def test_on_a_phone_seat_3_has_all_in_view_and_a_way_back(page):
    page.set_viewport_size(SMALL_PHONE)
    visit(page, Position.new(4, seed=1))
    press(page, "New game")
    page.get_by_label("Start from").select_option("The position shown")
    for seat in 1, 2, 4:
        page.get_by_label(f"Who plays seat {seat}").select_option("beginner")
    press(page, "Start")
    heading = page.locator("#heading")
    expect(heading).to_have_text("Round 1: your turn")
    expect(page.locator(".news p")).to_have_count(2)
    parts = heading, page.locator(".table"), page.locator(".board.seat-3")
    expect_in_view(*parts)
    press(page, "Hint")
    expect(page.locator(".best-move")).to_have_text(re.compile(r"Play \d [a-z]+ to (line \d|the floor)"))
    reasons = page.locator("#bar .reasons")
    expect_in_view(*parts, reasons)
    reasons.evaluate("(list) => list.append(...Array.from({ length: 6 }, () => list.firstChild.cloneNode(true)))")
    # The page scrolls only for what it draws itself, so these must fit together wherever it now stands.
    top, board, bar = (each.bounding_box() for each in (heading, parts[-1], page.locator("#bar")))
    assert board["y"] + board["height"] - top["y"] + bar["height"] <= SMALL_PHONE["height"]

    page.keyboard.press("Home")
    expect(page.locator(".news")).to_have_text("Computer 1 starts the round.")
    page.keyboard.type(f"1{Position.new(4, seed=1).factories[0][0]}F")
    expect_in_view(page.get_by_role("button", name="Play on from here"))
    press(page, "Back to the game")
    expect(heading).to_have_text("Round 1: your turn")


def test_a_rounds_scoring_waits_to_be_read(page, case):
    ann = {"score": 5, "wall": [".Y..."], "lines": ["B", "Y"], "floor": "K"}
    visit(page, case(ann, {"score": 4}, center="YY"))
    press(page, "New game")
    page.get_by_label("Start from").select_option("The position shown")
    press(page, "Start")
    expect(page.locator("#heading")).to_contain_text("your turn")
    page.keyboard.type("cy2")
    minus = "\N{MINUS SIGN}"
    expect(page.locator(".scoring li")).to_have_text(
        [f"You+2+1floor {minus}25 → 6", f"Computerno full linefloor {minus}14 → 3"]
    )
    press(page, "Next round")
    expect(game_steps(page).nth(2)).to_have_text("Round 2")


def test_a_review_outlasts_a_reload_and_its_totals_follow_a_take_back(page, case):
    visit(page, case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 27}, factories=["BBB"], center="RY"))
    page.keyboard.type("crf" + "cy1" + "1bf")
    page.evaluate("() => { window.holds = (route) => route === 'review'; }")
    with expect_told(page, "held review"):
        press(page, "Review the game")
    page.reload()
    expect(page.locator(".graph rect")).to_have_count(4)
    lost = page.locator("#review tbody tr").first.locator("td").nth(3)
    before = int(lost.text_content())
    page.keyboard.press("Control+z")
    expect(page.locator(".graph rect")).to_have_count(3)
    assert int(lost.text_content()) < before


def test_the_move_list_shows_a_deal_that_was_just_typed(page, random_game):
    whole = random_game(5)
    at = next(index for index, position in enumerate(whole.positions()) if position.phase == "deal")
    visit(page, A)
    send(page, "paste", Game(whole.start, whole.steps[:at]).to_json())
    expect(game_steps(page)).to_have_count(at + 1)
    page.keyboard.press("End")
    press(page, "Enter the deal")
    page.keyboard.type(" ".join(whole.steps[at].factories) + "\n")
    expect(current_step(page)).to_have_text("Round 2")
    expect(current_step(page)).to_be_in_viewport()
