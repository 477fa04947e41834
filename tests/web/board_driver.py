"""What a person does on the board, for the browser tests."""

import re
import threading
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from azul_core import Game, Position
from azul_search.web.server import BoardServer

A = Position.from_line(
    "BRKW-0-0-BBYW-YRRW_BBYW_3.K-0-0-0-0.1YR2-2YR1-2B2-3B1-2K2_3.Y-0-RR-KK-0.2RK1-1B3-1W3-5-1R3"
    "_round3_turn1_starter2_marker2_lid6-7-5-4-4"
)
SITE = Path(__file__).parents[2] / "dist/site"
PHONE = {"width": 390, "height": 844}
IS_IN_VIEW = """(element) => {
  const { top, bottom } = element.getBoundingClientRect();
  const dock = document.querySelector(".dock");
  const isCovered = getComputedStyle(dock).position === "fixed" && !dock.contains(element);
  return top > -1 && bottom < (isCovered ? dock.getBoundingClientRect().top : innerHeight) + 1;
}"""


@contextmanager
def serving(engine, port=0):
    server = BoardServer(engine, port)
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        yield server.url
    finally:
        server.should_exit = True
        thread.join()


class StaticHost(ThreadingHTTPServer):
    """Serves a folder as /azul/, with no special header and no compression. `sent` has each file's path and size.

    Of a file whose path contains `halved` it sends half, and hangs up once `hangs_up` is set. It fails the
    next request whose path contains `drops_once`.
    """

    def __init__(self, folder=SITE):
        super().__init__(("127.0.0.1", 0), _Files)
        self.folder, self.sent, self.url = folder, [], f"http://127.0.0.1:{self.server_port}/azul/"
        self.sends_engine = threading.Event()
        self.sends_engine.set()
        self.halved, self.hangs_up, self.drops_once = None, threading.Event(), None
        threading.Thread(target=self.serve_forever, args=(0.05,)).start()

    def server_close(self):
        self.sends_engine.set()
        self.hangs_up.set()
        self.shutdown()
        super().server_close()


class _Files(SimpleHTTPRequestHandler):
    def handle(self):
        with suppress(ConnectionError):  # a tab that is left drops its downloads
            super().handle()

    def do_GET(self):
        if self.server.drops_once and self.server.drops_once in self.path:
            self.server.drops_once = None
            self.send_error(503)
        else:
            super().do_GET()

    def translate_path(self, path):
        self.directory = str(self.server.folder)
        if path.startswith("/azul/engine/"):
            self.server.sends_engine.wait()
        return super().translate_path(path.removeprefix("/azul")) if path.startswith("/azul/") else ""

    def copyfile(self, source, target):
        data = source.read()
        if self.server.halved and self.server.halved in self.path:
            target.write(data[: len(data) // 2])
            self.server.hangs_up.wait()
        else:
            self.server.sent.append((self.path, target.write(data)))

    def log_message(self, *_):
        pass


def expect_told(page, text):
    """Waits for a word of requests.js, such as `asked hint`."""
    return page.expect_console_message(lambda log: log.text == text)


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def visit(page, position, url="./"):
    page.goto(f"{url}#{position.to_line()}")
    expect(page.locator("#heading")).to_be_visible()


def send(page, kind, *texts):
    """Pastes text, or drops each text as a file."""
    script = """([kind, texts]) => {
      const data = new DataTransfer();
      if (kind === "drop") texts.forEach((text, index) => data.items.add(new File([text], `game${index + 1}`)));
      else data.setData("text/plain", texts[0]);
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      document.activeElement.dispatchEvent(new (kind === "drop" ? DragEvent : ClipboardEvent)(kind, options));
    }"""
    page.evaluate(script, [kind, texts])


def play_engine(page):
    press(page, "New game")
    page.get_by_label("Start from").select_option("The position shown")
    page.get_by_label("Who plays seat 2").select_option("beginner")
    press(page, "Start")
    expect(page.get_by_role("region", name="Computer")).to_be_visible()


def game_steps(page):
    return page.locator(".turns > .step .notation")


def my_games(page):
    press(page, "My games")
    return page.locator("#games .entry")


def steps_of(game):
    return [str(step) for step in game.steps]


def open_file(page, data):
    press(page, "Open")
    page.locator("input[type=file]").set_input_files({"name": "game", "mimeType": "text/plain", "buffer": data})


def shown_position(page):
    press(page, "Share")
    line = re.split("[#&]", page.locator("#share-link").input_value())[1]
    page.keyboard.press("Escape")
    return Position.from_line(line)


def saved_game(page, kind="JSON"):
    press(page, "Save")
    with page.expect_download() as download:
        press(page, f"Save as {kind}")
    expect(page.get_by_role("dialog")).to_be_hidden()
    return Game.load(download.value.path())


def current_step(page):
    return page.locator("#moves [aria-current=true] .notation")


def field(page, pointer):
    return page.locator(f'[data-field="{pointer}"]')


def expect_in_view(*parts):
    for part in parts:
        part.page.wait_for_function(IS_IN_VIEW, arg=part.element_handle())
