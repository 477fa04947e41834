"""Reviewing a record in a real browser."""

from board_driver import current_step, game_steps, open_file, press, visit
from playwright.sync_api import expect

from azul_core import Game

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_record_is_reviewed_and_its_blunder_retried(page, case):
    # Seat 1 ends the game, and wins by 1 point with the blue on line 3. Anything on the floor loses.
    ann = {"score": 20, "wall": ["BYRK."], "lines": ["W"]}
    start = case(ann, {"score": 27}, factories=["BBB"], center="R")
    visit(page, start)
    open_file(page, Game(start, ["1BF", "CRF"], names=[MARKUP, "Ben"]).to_json().encode("utf-16"))
    press(page, "Judge every move")
    expect(game_steps(page)).to_have_text(["Round 1", "1BF??", "CRF"])
    expect(page.locator(".summary tbody th").first).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)

    page.reload()
    page.locator(".graph rect").nth(1).click()
    expect(current_step(page)).to_have_text("1BF??")
    expect(page.locator(".judgement")).to_contain_text("100% of the chance to win")
    expect(page.locator(".accuracies")).to_contain_text("0%")
    expect(page.locator("#turning-points")).to_contain_text("Better: take")
    expect(page.locator("#review .why")).to_contain_text(f"{MARKUP} would lose")
    expect(page.locator("#turning-points")).to_contain_text("Then Ben can take 1 red from the center to line 1.")
    expect(page.locator(".line.aimed")).to_be_visible()
    press(page.locator("#review"), "the game's move")
    expect(page.locator(".floor.aimed")).to_be_visible()

    press(page.locator(".judgement"), "Retry")
    expect(page.locator("#retry")).to_be_visible()
    expect(page.locator(".candidate, .ghost, .judgement")).to_have_count(0)
    page.keyboard.type("crf")
    expect(page.locator(".verdict")).to_have_text("blunder")
    expect(page.locator(".judgement")).to_contain_text("You took 1 red from the center to the floor.")
    page.get_by_text("Why not? A clue").click()
    press(page, "your try")
    expect(page.locator(".floor.aimed")).to_be_visible()
    press(page, "a better move")
    expect(page.locator(".aimed, .lit")).to_have_count(0)
    page.get_by_text("Why not? A clue").click()
    expect(page.locator("#retry")).not_to_contain_text("line 3", use_inner_text=True)
    press(page, "Try again")
    page.keyboard.type("1b3")
    expect(page.locator(".verdict")).to_have_text("best")
    expect(page.locator("#retry h2")).to_have_text("Solved!")
    press(page, "Next")
    expect(current_step(page)).to_have_text("1BF??")


def test_retry_counts_from_the_mistake_that_it_began_with_and_leaves_none_out(page, case):
    start = case({"score": 20, "wall": ["BYRK."], "lines": ["W"]}, {"score": 9}, center="BBBBRYYYY")
    visit(page, start)
    open_file(page, Game(start, ["CBF", "CRF", "CYF"]).to_json().encode())
    press(page, "Judge every move")
    page.locator("#turning-points .turn", has_text="Player 1 took 4 yellow").click()
    press(page.locator(".judgement"), "Retry")
    expect(page.locator("#retry")).to_contain_text("1 of 2In round 1 against Player 2, Player 1 took 4 yellow")
    press(page, "Skip")
    expect(page.locator("#retry")).to_contain_text("2 of 2In round 1 against Player 2, Player 1 took 4 blue")


def test_a_broken_record_is_refused_and_the_game_stays(page, midgame):
    visit(page, midgame)
    press(page, "Open")
    page.get_by_label("Game or position").fill("BBYR YRKK BYYK BYKW BRRW: 1W1")
    press(page.get_by_role("dialog"), "Open")
    expect(page.get_by_role("alert")).to_contain_text("Step 1")
    expect(page.get_by_label("Game or position")).to_have_value("BBYR YRKK BYYK BYKW BRRW: 1W1")
    expect(page.locator(".score")).to_have_text([str(score) for score in midgame.scores])
