"""My games: no game or draft is lost, to another game, another tab or an upgrade."""

import json

import pytest
from board_driver import (
    A,
    current_step,
    field,
    game_steps,
    my_games,
    press,
    saved_game,
    send,
    shown_position,
    steps_of,
    visit,
)
from playwright.sync_api import expect

from azul_core import Game, Position

MARKUP = "<img src=x onerror=alert(1)>"
FILL_STORAGE = """() => {
  const { put } = IDBObjectStore.prototype;
  IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
  window.makeRoom = () => { IDBObjectStore.prototype.put = put; };
}"""
WRITTEN = "() => !sessionStorage.getItem('azul-board-2-unsaved')"


def play(page, move):
    page.keyboard.type(move)
    expect(current_step(page)).to_have_text(move)


def exported(page, entry):
    with page.expect_download() as download:
        entry.get_by_role("button", name="Export").click()
    return Game.load(download.value.path())


def test_links_and_edits_replace_nothing_and_games_are_named_exported_and_deleted(page):
    visit(page, A)
    play(page, "5R4")
    visit(page, Position.new(3, seed=1))
    expect(page.locator(".board")).to_have_count(3)
    press(page, "Edit")  # the same link again changes nothing else that could be waited for
    expect(page.locator("#moves")).to_be_hidden()
    visit(page, Position.new(3, seed=1))
    expect(page.locator("#moves")).to_be_visible()
    for _ in range(2):
        press(page, "Edit")
        press(page, "Analyse")
        expect(page.locator("#moves")).to_be_visible()
    entries = my_games(page)
    expect(entries).to_have_count(4)
    entries.last.get_by_role("textbox").fill(MARKUP)
    assert exported(page, entries.last) == Game(A, ["5R4"])
    press(page, f"Delete {MARKUP}")
    expect(entries).to_have_count(3)
    page.reload()
    my_games(page)
    press(page, f"Restore {MARKUP}")
    press(page, f"Open {MARKUP}")
    expect(current_step(page)).to_have_text("5R4")
    my_games(page)
    press(page, f"Delete {MARKUP}")  # the game that is open
    press(page, f"Erase for good {MARKUP}")
    expect(page.locator(".entry")).to_have_count(3)
    expect(page.locator(".board")).to_have_count(3)


def test_two_tabs_do_not_overwrite_each_other(page):
    visit(page, A)
    play(page, "5R4")
    page.wait_for_function(WRITTEN)
    second = page.context.new_page()
    second.goto("./")
    expect(current_step(second)).to_have_text("5R4")
    play(second, "CB5")
    second.wait_for_function(WRITTEN)
    page.reload()
    expect(current_step(page)).to_have_text("CB5")

    play(second, "4B2")
    second.wait_for_function(WRITTEN)
    play(page, "4Y3")
    expect(page.get_by_role("alert")).to_contain_text("Both versions")
    entries = my_games(page)
    expect(entries).to_have_count(2)
    assert [steps_of(exported(page, entry)) for entry in entries.all()] == [
        ["5R4", "CB5", "4Y3"],
        ["5R4", "CB5", "4B2"],
    ]


def test_a_draft_outlasts_clear_fewer_players_a_paste_and_a_link(page):
    visit(page, Position.new(4, seed=1))
    press(page, "Edit")
    field(page, "/players/3/floor").click()
    page.keyboard.type("r")

    def expect_draft():
        expect(field(page, "/players/3/floor")).to_have_accessible_name("Floor: 1 red")
        expect(field(page, "/factories/8").locator(".tile")).to_have_count(4)

    press(page, "Clear")
    expect(page.locator(".factory .tile")).to_have_count(0)
    press(page, "Undo")
    expect_draft()
    for count in "34":
        page.get_by_label("Players").select_option(count)
    expect_draft()
    for replace in (lambda: send(page, "paste", A.to_line()), lambda: visit(page, A)):
        replace()
        expect(page.locator("#heading")).to_contain_text("Round 3")
        my_games(page)
        press(page, "Open Draft")
        expect_draft()


def test_a_typed_deal_outlasts_escape_and_a_reload(page, case):
    visit(page, case(marker="center"))
    press(page, "Enter the deal")
    page.keyboard.type("bbyyrr")
    page.keyboard.press("Escape")
    page.reload()
    press(page, "Enter the deal")
    page.keyboard.type("kk")
    expect(field(page, "/factories/1")).to_have_accessible_name("Factory 2: 2 red, 2 black")


def test_full_storage_is_told_and_loses_nothing(page):
    visit(page, A)
    page.evaluate(FILL_STORAGE)
    play(page, "5R4")
    expect(page.get_by_role("alert")).to_contain_text("storage is full")
    send(page, "paste", Position.new(3, seed=1).to_line())
    expect(page.locator(".board")).to_have_count(3)
    assert exported(page, my_games(page).last) == Game(A, ["5R4"])
    page.keyboard.press("Escape")
    page.evaluate("makeRoom()")
    play(page, str(Position.new(3, seed=1).legal_moves()[0]))
    expect(page.get_by_role("alert")).to_have_count(0)
    page.reload()
    assert exported(page, my_games(page).last) == Game(A, ["5R4"])


def test_refused_storage_is_told_and_the_board_works(page):
    other = page.context.new_page()
    other.add_init_script(
        """for (const name of ["indexedDB", "localStorage", "sessionStorage"])
          Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });"""
    )
    visit(other, A)
    play(other, "5R4")
    expect(other.get_by_role("alert")).to_contain_text("storage is refused")


def test_a_file_of_many_games_is_listed_with_its_warnings_and_a_conceded_game_stays_so(page):
    conceded, other = Game(A, ["5R4"], ["Ann", "Ben"]).forfeited(2, "conceded"), Game(A, ["CB2"])
    page.goto("./#no_position")
    expect(page.locator("#heading")).to_be_visible()
    expect(page.locator(".notice.failure")).to_contain_text("The link does not open")
    send(page, "drop", "\n".join([conceded.to_json(), other.to_json().replace("CB2", "9B2"), other.to_json()]))
    expect(page.locator(".notice.warning")).to_contain_text("there is no factory 9")
    expect(page.locator(".notice.adding")).to_contain_text("2 games are in My games")
    page.keyboard.press("End")
    expect(page.locator("#heading")).to_have_text("Game over: Ben conceded")
    play(page, "CB5")
    entries = my_games(page)
    assert [exported(page, entries.nth(index)) for index in (0, 1)] == [conceded, other]


@pytest.fixture
def version_1(fixtures):
    """What the first release's board stored: a game and a draft, and put aside, a reviewed game with a side line."""
    return json.loads((fixtures / "board-1.json").read_text())


def store(page, stored):
    page.goto("art/blue.svg")
    page.evaluate(
        "(stored) => Object.keys(stored).forEach((name) => Object.assign(window[name], stored[name]))", stored
    )


def test_what_the_first_release_stored_moves_into_my_games(page, version_1, examples):
    link = version_1.pop("link")
    store(page, version_1)
    page.goto("./")
    expect(field(page, "/factories/1")).to_have_accessible_name("Factory 2: 2 black")
    press(page, "Close")
    assert saved_game(page) == Game(A, ["5R4"])
    page.reload()
    expect(my_games(page)).to_have_count(3)
    press(page, "Open Ann \N{EN DASH} Zoë")
    expect(page.locator(".side-line .notation")).to_have_text(["1B1", "2B1"])
    expect(current_step(page)).to_have_text("2B1")
    expect(page.locator(".graph")).to_be_visible()
    whole = Game.load(examples / "game.json")
    assert saved_game(page) == Game(whole.start, whole.steps[:11], ["Ann", "Zoë"], "Club night")
    page.goto("./#" + link.partition("#")[2])
    expect(game_steps(page)).to_have_count(1)
    assert shown_position(page) == A.play("5R4")


def test_a_stored_game_that_does_not_open_is_left_where_it_is(page):
    store(page, {"localStorage": {"azul-board-1": "{broken"}})
    page.goto("./")
    expect(page.locator("#heading")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("does not open")
    assert page.evaluate("localStorage['azul-board-1']") == "{broken"
