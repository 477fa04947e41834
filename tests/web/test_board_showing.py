"""What the board shows, and where, at a desk and on a phone."""

import re

from board_driver import PHONE, A, current_step, expect_in_view, field, game_steps, my_games, press, send, visit
from playwright.sync_api import expect

from azul_core import Game


def test_why_not_answers_in_view_also_for_a_listed_move(page):
    visit(page, A)
    listed = page.locator("#candidates[aria-busy=false] .choice").nth(1).get_attribute("data-move")
    for move in listed, "1BF":
        page.get_by_label("Why not").select_option(move)
        expect(page.locator("#why-not-answer")).to_contain_text(
            re.compile(f"That is (worse|as good|too close).*{move}: ")
        )
        expect_in_view(page.locator("#why-not-answer"))


def test_on_a_phone_the_next_control_and_the_board_are_in_view(page, case):
    page.set_viewport_size(PHONE)
    visit(page, case(None, {"lines": ["", "B"]}, center="B", to_move=2, variant="gray"))
    page.locator(".pile").click()
    page.locator(".line.target[data-key='2']").click()
    expect(page.locator(".space.target")).to_have_count(5)
    expect_in_view(page.locator(".to-move"))
    page.locator(".space.target").first.click()
    expect_in_view(page.get_by_role("button", name="Enter the deal"))
    press(page, "Enter the deal")
    page.keyboard.type("bbyy" + "yyrr" + "rrkk" + "kkww" + "wwb")
    press(page, "Blue")
    expect_in_view(field(page, "/factories/4"), page.get_by_role("button", name="Deal", exact=True))
    page.get_by_role("button", name="Deal", exact=True).dblclick()
    expect(game_steps(page)).to_have_count(4)
    page.locator("#candidates[aria-busy=false] .step").nth(1).click()
    expect_in_view(page.get_by_role("button", name="Back to the game"), page.locator(".table"), page.locator(".own"))
    press(page, "Back to the game")
    expect(page.locator(".best-move")).to_contain_text("Play")
    page.wait_for_timeout(400)  # or it is the second tap
    page.locator(".best-move").dblclick(delay=60)
    expect(page.locator(".best-move")).to_contain_text("Play")
    expect(game_steps(page)).to_have_count(5)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_the_graph_opens_a_blunder_and_on_a_phone_retry_shows_it(page, case):
    start = case(
        {"score": 27},
        {"score": 20, "wall": ["BYRK."], "lines": ["W"]},
        factories=["BBB"],
        center="R",
        to_move=2,
        marker=1,
    )
    page.set_viewport_size(PHONE)
    visit(page, start)
    send(page, "paste", Game(start, ["1BF", "CRF"]).to_text())
    press(page, "Judge every move")
    expect(page.locator(".spot.blunder title")).to_contain_text("gives away 100% of the chance to win")
    expect(page.locator(".graph .seat-2 .leader")).to_have_text("Player 2 ahead")
    page.locator(".spot.blunder").click()
    expect(current_step(page)).to_have_text("1BF??")
    expect(page.locator("#heading")).to_have_text("Round 1: Player 2 to move")
    expect(page.locator("#bar")).to_contain_text(re.compile("Better: take 3 blue from factory 1 to line [23]"))
    expect(page.locator(".to-move .ghost.B")).to_have_count(3)
    press(page.locator(".judgement"), "Retry")
    expect_in_view(page.locator(".table"), page.locator(".to-move"), page.get_by_role("button", name="Skip"))


def test_a_games_end_gives_names_bonuses_and_the_tiebreak(page, case):
    ann = {"score": 20, "wall": ["BYRK."], "lines": ["W"]}
    ben = {"score": 22, "wall": ["B....", "W....", "K....", "R....", "Y...."]}
    start = case(ann, ben, center="R", to_move=2)
    game = Game(start, ["CRF"], names=["Ann", "Ben"])
    visit(page, start)
    send(page, "paste", game.to_text())
    expect(game_steps(page)).to_have_count(2)
    page.keyboard.press("End")
    result = page.get_by_role("region", name="Result")
    none = "\N{EN DASH}"
    expect(result.locator("tbody td")).to_have_text(["25", "+2", none, none, "27", "20", none, "+7", none, "27"])
    expect(result).to_contain_text("Tied on 27 points, so complete rows decide: Ann has 1, Ben has 0.")


def test_a_gray_round_shows_its_whole_gain(page, case):
    start = case({"score": 10, "lines": ["B", "YY", "RRR"]}, center="K", to_move=2, variant="gray")
    visit(page, start)
    page.keyboard.type("ck5" + "111")
    expect(page.locator(".score").first).to_have_text("16")
    expect(page.locator(".board .gain").first).to_have_text("+6")
    expect(page.locator(".scoring li").first).to_have_text("Player 1+1+2+310 → 16")


def test_a_double_click_is_one_action(page):
    visit(page, A)
    press(page, "New game")
    page.get_by_role("button", name="Start", exact=True).dblclick()
    expect(page.get_by_role("region", name="Computer")).to_be_visible()
    press(page, "Open")
    page.get_by_label("Game or position").fill(A.play("5R4").to_line())
    page.get_by_role("dialog").get_by_role("button", name="Open").dblclick()
    expect(page.locator("#heading")).to_contain_text("Round 3")
    expect(my_games(page)).to_have_count(3)


def test_closing_the_threat_shows_no_hint_and_the_switch_takes_no_paste(page):
    visit(page, A)
    page.get_by_role("switch").click()
    press(page, "Threat")
    expect(page.locator(".candidate").first).to_be_visible()
    press(page, "Threat")
    expect(page.get_by_role("button", name="Hint for this move")).to_be_visible()
    page.get_by_role("switch").focus()
    send(page, "paste", A.play("5R4").to_line())
    expect(page.locator("#heading")).to_contain_text("Player 2 to move")
