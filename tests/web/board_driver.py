"""What a person does on the board, for the browser tests."""

from playwright.sync_api import expect

from azul_core import Game, Position


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def visit(page, position):
    page.goto(f"/#{position.to_line()}")
    expect(page.locator("#heading")).to_be_visible()


def open_file(page, data):
    press(page, "Open")
    page.locator("input[type=file]").set_input_files({"name": "game", "mimeType": "text/plain", "buffer": data})


def shown_position(page):
    press(page, "Share")
    line = page.locator("#share-line").input_value()
    page.keyboard.press("Escape")
    return Position.from_line(line)


def saved_game(page, kind="JSON"):
    press(page, "Save")
    with page.expect_download() as download:
        press(page, f"Save as {kind}")
    return Game.load(download.value.path())


def current_step(page):
    return page.locator("#moves [aria-current=true]")


def field(page, pointer):
    return page.locator(f'[data-field="{pointer}"]')
