"""Only what was really played enters the game."""

from board_driver import A, current_step, field, game_steps, play_engine, press, saved_game, send, steps_of, visit
from playwright.sync_api import expect

from azul_core import Game, Position

DEAL = "bbbb" + "yyyy" + "rrrr" + "kkkk"


def test_a_line_that_was_looked_at_does_not_enter_the_game(page):
    visit(page, A)
    best = page.locator("#candidates[aria-busy=false] .candidate").first
    best.locator(".step").nth(2).click()
    expect(page.locator(".chip.aside")).to_have_text("Preview")
    press(page, "Back to the game")
    move = best.locator(".choice").get_attribute("data-move")
    best.locator(".choice").click()
    expect(game_steps(page)).to_have_count(2)
    assert steps_of(saved_game(page)) == [move]

    page.keyboard.press("Home")  # from here the line starts with the game's own move
    best.locator(".step").nth(2).click()
    press(page, "Back to the game")
    expect(current_step(page)).to_have_text("Round 3")
    expect(page.locator(".side-line, .previewed")).to_have_count(0)


def test_keys_go_to_what_is_looked_at(page):
    visit(page, A)
    page.get_by_label("Why not").focus()
    page.keyboard.type("5r4")
    expect(page.locator("#why-not-answer")).to_contain_text("5R4")
    expect(game_steps(page)).to_have_count(1)
    page.keyboard.press("Escape")
    page.get_by_label("Why not").focus()
    page.keyboard.press("l")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".previewed .step").nth(1)).to_have_attribute("aria-current", "true")
    expect(page.locator(".previewed .mover").nth(1)).to_have_text("Player 2")
    page.keyboard.press("Escape")
    page.keyboard.type("h" + "5r4" + "cb5")
    expect(game_steps(page)).to_have_count(3)
    press(page, "Take back")
    press(page, "Help")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("button:focus")).to_have_count(0)
    page.keyboard.press("Space")
    expect(page.locator(".candidate").first).to_be_visible()
    expect(game_steps(page)).to_have_text(["Round 3", "5R4"])


def test_take_back_leaves_an_opened_game_whole(page, examples):
    game = Game.load(examples / "game.json")
    visit(page, A)
    send(page, "drop", game.to_json())
    expect(game_steps(page)).to_have_count(len(game.steps) + 1)
    page.keyboard.press("End")
    press(page, "Take back")
    expect(current_step(page)).to_have_text(str(game.steps[-2]))
    assert saved_game(page) == game


def test_a_mistyped_deal_or_move_is_corrected(page, case):
    start = case(marker="center")
    visit(page, start)
    press(page, "Enter the deal")
    page.keyboard.type(DEAL + "wwwb\n")
    press(page, "Take back")
    expect(field(page, "/factories/4")).to_have_accessible_name("Factory 5: 1 blue, 3 white")
    field(page, "/factories/4").click()
    page.keyboard.type("wwwy\n")
    expect(current_step(page)).to_have_text("Round 1")
    page.keyboard.type("1b4" + "2y4")
    press(page, "Edit deal")  # noticed two moves late
    field(page, "/factories/4").click()
    page.keyboard.type("wwww\n")
    expect(current_step(page)).to_have_text("2Y4")
    expect(page.locator(".side-line")).to_have_count(0)
    assert saved_game(page) == Game(start, [{"deal": ["BBBB", "YYYY", "RRRR", "KKKK", "WWWW"]}, "1B4", "2Y4"])
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    page.keyboard.type("1b5")
    press(page, "Correct the move")
    expect(game_steps(page)).to_have_text(["Start", "Round 1", "1B5", "2Y4"])


def test_a_move_from_an_earlier_position_against_the_engine_is_a_side_line(page):
    start = Position.new(seed=1)
    first, other = map(str, start.legal_moves()[:2])
    visit(page, start)
    play_engine(page)
    page.keyboard.type(first)
    expect(game_steps(page)).to_have_count(3)
    page.keyboard.press("Home")
    page.keyboard.type(other)
    expect(page.locator(".side-line .notation")).to_have_text(other)
    expect(page.locator("#heading")).to_have_text("Round 1: you move for Computer")
    page.evaluate("sessionStorage.removeItem('azul-board-2-tab')")  # as in a new tab
    page.reload()
    expect(page.locator("#heading")).to_have_text("Round 1: your turn")
    game = saved_game(page)
    assert len(game.steps) == 2 and steps_of(game)[0] == first
    press(page, "Undo")  # the side line
    press(page, "Undo")  # the move, with its answer
    expect(page.locator("#moves .step")).to_have_count(1)
    press(page, "Redo")
    assert saved_game(page) == game
