"""What is entered is what was meant, and one file brings everything back."""

import json

from board_driver import A, current_step, field, game_steps, my_games, press, saved_game, send, shown_position, visit
from playwright.sync_api import expect

from azul_core import Game, Position
from azul_search.review import Deck

DECKS = "azul-board-2-decks"


def expect_factories(page, *factories):
    draft = page.evaluate("import('./js/setup.js').then(({ draft }) => draft())")
    assert ["".join(sorted(tiles)) for tiles in draft["factories"]] == ["".join(sorted(each)) for each in factories]
    return draft


def test_a_refused_move_leaves_nothing_picked_and_set_up_takes_tiles_as_people_type_them(page):
    visit(page, A)
    page.keyboard.type("5r2" + "5r3" + "4bk" + "4b5")
    expect(game_steps(page)).to_have_text(["Round 3", "5R3", "4B5"])

    press(page, "Set up")
    page.keyboard.type("bbyy rrkk\nwwbb\t0 kkkk ")
    assert expect_factories(page, "BBYY", "RRKK", "WWBB", "", "KKKK")["center"] == ""
    send(page, "paste", "kkkk, kkkk 0 kkkk kkkk\n")
    field(page, "/factories/2").click()
    send(page, "paste", "KKKK")
    field(page, "/players/1/floor").click()
    page.keyboard.type("k")
    expect(page.locator("[aria-invalid=true]")).to_have_attribute("data-field", "/players/1/floor")
    field(page, "/players/1/floor").locator(".tile").click()
    press(page, "Red")
    field(page, "/factories/1").locator(".tile").nth(2).click()
    press(page, "Blue")
    field(page, "/lid/B").click()
    page.keyboard.type("6\n1\n12, 0 5\n")
    page.get_by_label("Wall", exact=True).select_option("gray")
    field(page, "/players/0/wall/0").locator("> span").nth(3).click()
    page.keyboard.type("yr")  # the wrong colour, then the right one
    field(page, "/players/0/wall/0").locator(".tile").click()
    press(page, "White")
    draft = expect_factories(page, "KKKK", "KKBK", "KKKK", "KKKK", "KKKK")
    assert (draft["players"][0]["wall"][0], draft["players"][1]["floor"]) == ("...W.", "R")
    assert draft["lid"] == {"B": "6", "Y": "1", "R": "12", "K": "0", "W": "5"}


def test_a_cut_link_is_doubted_and_an_estimated_lid_and_the_names_stay(page):
    page.goto("./#" + A.to_line().partition("_round3")[0])
    expect(page.get_by_role("alert")).to_contain_text("Round 1 cannot have these walls")
    expect(page.get_by_role("alert")).to_contain_text("seems to be cut off")
    send(page, "paste", Game(A, names=["Ann", "Bo"]).to_json())
    expect(page.locator("#heading")).to_contain_text("Ann")
    press(page, "Edit")
    press(page, "I don't know it")
    press(page, "Analyse")
    expect(page.locator("#heading")).to_have_text("Round 3: Ann to move")
    lid = page.locator("#lid").text_content()
    press(page, "Share")
    link, line = (page.locator(f"#share-{each}").input_value() for each in ("link", "line"))
    page.keyboard.press("Escape")
    page.goto(link)
    expect(page.locator("#heading")).to_contain_text("Player 1")
    assert page.locator("#lid").text_content() == lid and "≈" in lid and "_lid" not in line


def test_letters_past_a_deals_end_are_ignored(page, case):
    visit(page, case(marker="center"))
    press(page, "Enter the deal")
    page.keyboard.type("bbbb yyyy rrrr kkkk wwww bb y\n")
    expect(current_step(page)).to_have_text("Round 1")
    assert shown_position(page).factories == ("BBBB", "YYYY", "RRRR", "KKKK", "WWWW")


def test_several_files_open_and_one_file_restores_everything(page):
    games = [Game(A, ["5R4"], ["Ann", "Bo"]), Game(A, ["CB2"]), Game(Position.new(3, seed=1))]
    visit(page, A)
    page.evaluate("() => { navigator.storage.persist = async () => { window.isAsked = true; return false; }; }")
    send(page, "drop", "nonsense", *(game.to_json() for game in games))
    expect(page.locator(".notice.adding")).to_contain_text("3 games are in")
    expect(page.locator(".notice.warning")).to_contain_text("game1: ")
    assert page.evaluate("window.isAsked")
    page.keyboard.type("4b2")
    expect(page.locator(".side-line")).to_have_count(1)
    decks = json.dumps({"ann": Deck().to_dict()})
    page.evaluate("([key, decks]) => localStorage.setItem(key, decks)", [DECKS, decks])
    my_games(page).first.get_by_role("textbox").fill("Club night")
    expect(page.locator("#unsafe")).to_contain_text("may erase them")
    with page.expect_download() as download:
        press(page, "Export all")
    page.evaluate(
        "import('./js/library.js').then(async (m) => { for (const { id } of await m.list()) await m.erase(id); })"
    )
    page.evaluate("localStorage.clear()")
    for restored in "Restored 4 games", "Restored 0 games":
        page.get_by_label("Restore from a file").set_input_files(download.value.path())
        expect(page.locator(".notice.adding")).to_contain_text(restored)
        expect(page.locator("#games .entry")).to_have_count(4)
    page.reload()
    expect(page.locator(".side-line")).to_have_count(1)
    assert saved_game(page) == games[0]
    assert json.loads(page.evaluate(f"localStorage['{DECKS}']")) == json.loads(decks)
    expect(my_games(page).first.get_by_role("textbox")).to_have_value("Club night")
    send(page, "drop", download.value.path().read_text()[:-99])
    expect(page.locator(".notice.failure")).to_contain_text("damaged or cut off")
