"""One server, one browser and one tab for the whole run."""

import os
import shutil
import threading

import httpx
import pytest
from board_driver import serving
from playwright.sync_api import expect, sync_playwright

from azul_search import Engine, Limits

PAGE_DEFAULT_MS = 3_000
# Painting in software would take most of the tests' time. Layout and clicks are the same without it.
UNPAINTED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("body, dialog, ::backdrop { opacity: 0; background: none !important }");
  document.adoptedStyleSheets = [sheet];
}"""
FORGET = """() => new Promise((resolve) => {
  localStorage.clear();
  sessionStorage.clear();
  indexedDB.deleteDatabase("azul-board").onsuccess = () => resolve();
})"""


class WatchedEngine(Engine):
    """The real engine, which also tells how many searches it is running."""

    def __init__(self):
        super().__init__(hash_mb=8)
        self.running = 0
        self.changed = threading.Condition()

    def _count(self, change):
        with self.changed:
            self.running += change
            self.changed.notify_all()

    def hint(self, position, limits=None, **options):
        if limits and limits.time_ms == PAGE_DEFAULT_MS:  # leaves the processor to the browser
            limits = Limits(nodes=3_000)
        self._count(+1)
        try:
            return super().hint(position, limits, **options)
        finally:
            self._count(-1)

    def comes_to(self, searches):
        with self.changed:
            return self.changed.wait_for(lambda: self.running == searches, timeout=20)


@pytest.fixture(scope="session")
def watched_engine():
    return WatchedEngine()


@pytest.fixture(scope="session")
def board_url(watched_engine):
    with serving(watched_engine) as url:
        yield url


@pytest.fixture(scope="session")
def client(board_url):
    with httpx.Client(base_url=board_url, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture(scope="session")
def tab(board_url):
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The board's tests need chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        context = browser.new_context(base_url=board_url, reduced_motion="reduce")
        context.add_init_script(UNPAINTED)
        yield context.new_page()
        browser.close()


def is_fault(log):
    # The browser also logs each refusal of bad input, each look for a server that is away, and its own for an icon.
    is_expected = "status of 400" in log.text or "net::ERR" in log.text or "favicon" in log.location["url"]
    return log.type == "error" and not is_expected


@pytest.fixture
def page(tab, board_url):
    """The tab, blank. A script error, a breach of the security policy or a request to elsewhere fails the test."""
    faults = []
    listeners = {
        "weberror": lambda fault: faults.append(fault.error),
        "console": lambda log: is_fault(log) and faults.append(log.text),
        "request": lambda request: "http://127.0.0.1:" in request.url or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.context.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield tab
    for other in tab.context.pages[1:]:
        other.close()
    tab.goto("/art/blue.svg")  # the board's origin, with no script to store the game again
    tab.evaluate(FORGET)
    for event, listener in listeners.items():
        tab.context.remove_listener(event, listener)
    assert not faults
