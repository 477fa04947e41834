"""Setting up a position in a real browser."""

from board_driver import A, current_step, field, press, saved_game, send, shown_position, visit
from playwright.sync_api import expect

from azul_core import Deal, Position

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
    page.keyboard.type("".join(tiles or "0" for tiles in midgame.factories) + midgame.center)
    for seat in 1, 2:
        enter_board(page, midgame, seat)
    type_into(page, "/round", midgame.round)
    field(page, "/lid/B").click()
    for count in midgame.lid.values():
        page.keyboard.type(str(count))
        if count in (1, 2):  # another digit could follow
            page.keyboard.press("Tab")
    page.keyboard.press("Control+Enter")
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
    type_into(page, "/factories/8", "kkkk")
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
    assert (position.variant, position.factories[8]) == ("gray", "KKKK")
    assert position.boards[3].wall[:2] == (".R...", "..R..")


def test_a_deal_can_come_from_a_real_table(page, case):
    visit(page, case(marker="center", lid={"B": 18}))
    press(page, "Enter the deal")
    page.keyboard.type("rrrr" + "yyyy" + "kkkk" + "wwww" + "wbbb\n")
    expect(page.get_by_role("region", name="Table").get_by_role("alert")).to_contain_text("blue")
    type_into(page, "/factories/4", "wbbr\n")
    expect(current_step(page)).to_have_text("Round 1")
    assert shown_position(page).factories == ("RRRR", "YYYY", "KKKK", "WWWW", "BBRW")


def test_a_deal_is_typed_or_pasted_as_a_record_writes_it(page, case):
    typed, pasted = ("BBYY", "RRKK", "BBWW", "YYRR", "KKWW"), ("BBBB", "YYYY", "RRRR", "KKKK", "WWWW")
    visit(page, case(marker="center"))
    press(page, "Enter the deal")
    page.keyboard.type(" ".join(typed) + " \n")
    expect(current_step(page)).to_have_text("Round 1")
    assert shown_position(page).factories == typed
    press(page, "Edit deal")
    send(page, "paste", ", ".join(pasted).lower() + "\n")
    press(page, "Deal")
    expect(current_step(page)).to_have_text("Round 1")
    assert [step.factories for step in saved_game(page).steps] == [pasted]


def test_a_deal_is_corrected_from_its_own_tiles_and_not_from_an_abandoned_entry(page, case):
    visit(page, case(marker="center"))
    press(page, "Enter the deal")
    page.keyboard.type("rr")
    press(page, "Close")
    press(page, "Deal at random")
    expect(current_step(page)).to_have_text("Round 1")
    dealt = shown_position(page).factories
    press(page, "Edit deal")
    type_into(page, "/factories/4", "wwww")
    press(page, "Close")
    page.keyboard.press("End")
    press(page, "Edit deal")
    press(page, "Deal")
    expect(current_step(page)).to_have_text("Round 1")
    assert shown_position(page).factories == (*dealt[:4], "WWWW")


def test_a_real_deal_is_never_refused_for_the_lid(page, random_game):
    def refused(game):
        """The steps from round 3's last move to the deal, if an empty lid does not allow that deal."""
        at = [index for index, step in enumerate(game.steps) if isinstance(step, Deal)][2]
        start = Position.from_dict(game.positions()[at - 1].to_dict() | {"bag": None, "lid": None})
        try:
            start.play(game.steps[at - 1]).deal(game.steps[at].factories)
        except ValueError:
            return start, game.steps[at - 1 : at + 1]

    start, (move, deal) = next(filter(None, (refused(random_game(seed, players=3)) for seed in range(99))))
    visit(page, start)
    press(page, "Edit")
    expect(field(page, "/lid/B")).to_have_value("")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#moves")).to_be_visible()
    assert sum(shown_position(page).bag.values()) == 100 - 3 * 28
    page.keyboard.type(str(move))
    press(page, "Enter the deal")
    page.keyboard.type("".join(deal.factories) + "\n")
    expect(current_step(page)).to_have_text("Round 4")
    page.reload()
    assert saved_game(page).steps == (move, deal)


def test_a_miscounted_lid_can_give_way_to_the_deal(page, case):
    start = case(marker="center", round=2, lid={"B": 18})
    visit(page, start)
    press(page, "Enter the deal")
    page.keyboard.type("rrrr" + "yyyy" + "kkkk" + "wwww" + "bbbb")
    press(page, "The lid was miscounted")
    expect(current_step(page)).to_have_text("Round 2")
    assert saved_game(page).final.factories[4] == "BBBB"


def test_a_gray_row_changes_where_it_was_touched(page, case):
    visit(page, case({"wall": ["..YW.", "...YB"]}, factories=["BBRR"], variant="gray"))
    press(page, "Edit")
    click_space(page, "/players/0/wall/0", 4)
    press(page, "Red")
    field(page, "/players/0/wall/1").focus()
    page.keyboard.type("2w")
    page.keyboard.press("Backspace")
    press(page, "Analyse")
    assert shown_position(page).boards[0].wall[:2] == ("..YR.", "...YB")


def test_the_keyboard_sets_players_and_wall_first_and_a_short_factory_is_pointed_out(page):
    visit(page, A)
    page.keyboard.press("s")
    expect(page.get_by_label("Players")).to_be_focused()
    page.keyboard.type("3\n" + "g\n" + "1\n" + "bbr\n" + "yyyy")
    expect(page.locator(".factory.short")).to_have_accessible_name("Factory 1: 2 blue, 1 red")
    press(page, "Analyse")
    expect(page.locator(".warning")).to_have_text("Factory 1 has only 3 of its 4 tiles.")
    press(page, "Analyse anyway")
    position = shown_position(page)
    assert (position.player_count, position.variant, position.factories[:2]) == (3, "gray", ("BBR", "YYYY"))
    expect(page.locator(".status")).to_contain_text("Lid ≈")
