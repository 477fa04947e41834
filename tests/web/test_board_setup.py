"""Setting up a position in a real browser."""

from board_driver import current_step, field, press, shown_position, visit
from playwright.sync_api import expect

from azul_core import Position

COUNT_INPUT = """() => {
  window.inputs = 0;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => window.inputs++, true);
}"""


def click_space(page, pointer, number):
    field(page, pointer).locator("> span").nth(number - 1).click(force=True)


def type_into(page, pointer, text):
    field(page, pointer).click()
    page.keyboard.type(str(text))


def enter_board(page, position, seat):
    at, board = f"/players/{seat - 1}", position.boards[seat - 1]
    type_into(page, f"{at}/score", board.score)
    for row, (line, wall) in enumerate(zip(board.lines, board.wall, strict=True)):
        if line:
            click_space(page, f"{at}/lines/{row}", len(line))
            page.keyboard.type(line[0])
        for column, colour in enumerate(wall, 1):
            if colour != ".":
                click_space(page, f"{at}/wall/{row}", column)
    if board.floor:
        type_into(page, f"{at}/floor", board.floor)
    section = page.get_by_role("region", name=f"Player {seat}")
    if position.marker == seat:
        press(section, "Has the marker")
    if position.to_move == seat != 1:
        press(section, "To move")


def test_a_midgame_position_takes_60_clicks_or_keys_at_most(page, midgame):
    visit(page, Position.new(seed=1))
    page.evaluate(COUNT_INPUT)
    press(page, "Set up")
    page.keyboard.type("".join(tiles or " " for tiles in midgame.factories) + midgame.center)
    for seat in 1, 2:
        enter_board(page, midgame, seat)
    type_into(page, "/round", midgame.round)
    page.keyboard.press("Tab")
    for count in midgame.lid.values():
        page.keyboard.type(str(count))
        if count in (1, 2):  # another digit could follow
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".candidate").first).to_be_visible()
    inputs = page.evaluate("window.inputs")
    print(f"The position took {inputs} clicks and keys")
    assert shown_position(page) == midgame
    assert inputs <= 60


def test_an_error_shows_at_its_field_and_a_reload_keeps_the_draft(page):
    visit(page, Position.new(seed=1))
    press(page, "Set up")
    page.get_by_label("Players").select_option("4")
    page.get_by_label("Wall", exact=True).select_option("gray")
    type_into(page, "/factories/8", "kk")
    for row in 0, 1:
        click_space(page, f"/players/3/wall/{row}", 2)
        press(page, "Red")
    page.reload()
    press(page, "Analyse")
    expect(page.get_by_role("region", name="Player 4").get_by_role("alert")).to_contain_text("column 2")
    expect(field(page, "/players/3/wall/1")).to_have_attribute("aria-invalid", "true")
    page.keyboard.type("2" + "3r")  # the cursor is at the error: clear column 2, then put red in column 3
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Analyse")
    expect(page.locator("#heading")).to_have_text("Round 1: Player 1 to move")
    position = shown_position(page)
    assert (position.variant, position.factories[8]) == ("gray", "KK")
    assert position.boards[3].wall[:2] == (".R...", "..R..")


def test_a_deal_can_come_from_a_real_table(page, case):
    visit(page, case(marker="center", lid={"B": 18}))
    press(page, "Enter the deal")
    page.keyboard.type("rrrr" + "yyyy" + "kkkk" + "wwww" + "wbbb\n")
    expect(page.get_by_role("region", name="Table").get_by_role("alert")).to_contain_text("blue")
    type_into(page, "/factories/4", "wbbr\n")
    expect(current_step(page)).to_have_text("Round 1")
    assert shown_position(page).factories == ("RRRR", "YYYY", "KKKK", "WWWW", "BBRW")
