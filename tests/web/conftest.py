"""One server, one browser and one tab for the whole run. With --page, the page that needs no server takes its place."""

import os
import shutil
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from board_driver import SITE, StaticHost, serving
from playwright.sync_api import expect, sync_playwright

from azul_search import Engine, Limits
from azul_search.web import guard

PAGE_DEFAULT_MS = 3_000
# Painting in software would take most of the tests' time. Layout and clicks are the same without it.
UNPAINTED = """{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`
    body, dialog, ::backdrop { opacity: 0 }
    *, ::before, ::backdrop { background: none !important; box-shadow: none !important; will-change: auto !important }
  `);
  document.adoptedStyleSheets = [sheet];
}"""
FORGET = """() => new Promise((resolve) => {
  localStorage.clear();
  sessionStorage.clear();
  indexedDB.deleteDatabase("azul-board").onsuccess = () => resolve();
})"""


# These make each visit dearer, or reach for the internet. The list takes the place of Playwright's own.
FEATURES_OFF = (
    "RenderDocument,BackForwardCache,PaintHolding,WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "Translate,MediaRouter,OptimizationHints,HttpsUpgrades,AutofillServerCommunication"
)
# The page's tests are too short to gain from the browser's optimising Python.
FLAGS = ["--disable-gpu", "--js-flags=--liftoff-only", f"--disable-features={FEATURES_OFF}"]


def pytest_addoption(parser):
    parser.addoption("--page", action="store_true", help="run the browser tests on what `make site` has written")


def pytest_configure(config):
    config.addinivalue_line("markers", "server_only: a browser test of what only `azul serve` has")
    config.addinivalue_line("markers", "page_only: a test of what only the page without a server has")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if item.get_closest_marker("page_only") or item.get_closest_marker("server_only"):
            return bool(item.get_closest_marker("page_only")) == config.getoption("page", False)
        return not config.getoption("page", False) or not {"page", "firefox"}.isdisjoint(item.fixturenames)

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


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
def board_url(watched_engine, pytestconfig):
    if pytestconfig.getoption("page", False):
        assert (SITE / "index.html").exists(), "Run `make site` first"
        with StaticHost() as host:
            yield host.url
    else:
        with serving(watched_engine) as url:
            yield url


@pytest.fixture(scope="session")
def client(board_url):
    with httpx.Client(base_url=board_url, trust_env=False, timeout=30) as client:
        yield client


@pytest.fixture(scope="session")
def open_tab():
    """open_tab(url) is a context with the tab of a browser that has never been used."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The board's tests need chromium on PATH")
    expect.set_options(timeout=30_000)

    @contextmanager
    def opened(url):
        options = {"executable_path": program, "args": FLAGS, "reduced_motion": "reduce"}
        with playwright.chromium.launch_persistent_context("", base_url=url, **options) as context:
            context.add_init_script(UNPAINTED)
            for script in "started_workers.js", "requests.js":
                context.add_init_script(path=Path(__file__).with_name(script))
            yield context.pages[0]

    with sync_playwright() as playwright:
        yield opened


@pytest.fixture(scope="session")
def tab(open_tab, board_url):
    with open_tab(board_url) as opener:
        opener.goto("art/blue.svg")
        with opener.expect_popup() as opened:
            opener.evaluate("void open(location)")
        yield opened.value


def is_fault(log):
    # The browser also logs each refusal of bad input, each look for a server that is away, and its own for an icon.
    is_expected = "status of 400" in log.text or "net::ERR" in log.text or "favicon" in log.location["url"]
    return log.type == "error" and not is_expected


@pytest.fixture
def page(tab, board_url, monkeypatch):
    """The tab, blank. A script error, a breach of the security policy or a request to elsewhere fails the test."""
    # Asking anew for each of the board's files would take a third of the tests' time.
    monkeypatch.setitem(guard._RESPONSE_HEADERS, "Cache-Control", "max-age=3600")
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
    for other in tab.context.pages[2:]:
        other.close()
    tab.goto("art/blue.svg")  # the board's origin, with no script to store the game again
    tab.evaluate(FORGET)
    for event, listener in listeners.items():
        tab.context.remove_listener(event, listener)
    assert not faults
