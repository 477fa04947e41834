"""What only the page without a server has: its loading, its workers, and its life offline."""

import base64
import hashlib
import json
import re
import shutil

import pytest
from board_driver import SITE, A, StaticHost, current_step, expect_told, my_games, press, send, visit
from playwright.sync_api import expect

from azul_core import Position
from azul_search import Engine, Stop
from azul_search.benchmark import SIGNATURE_SEARCHES, _position
from azul_search.protocol import wire
from azul_search.web.handlers import HANDLERS

pytestmark = pytest.mark.page_only

ASK = "([route, body]) => import('./js/engine.js').then(({ ask }) => ask(route, body))"
IS_KEPT = "() => navigator.serviceWorker.controller?.state === 'activated'"


def networks_sent(host):
    return [name for path, _ in host.sent for name in re.findall(r"/((?:standard|gray)-.*)-", path)]


def play(page, move):
    page.keyboard.type(move)
    expect(current_step(page)).to_have_text(move)


def test_a_first_visit_draws_at_once_stays_small_and_goes_on_offline(open_tab):
    with StaticHost() as host, open_tab(host.url) as page:
        requested = []
        page.context.on("request", lambda request: requested.append(request.url.removeprefix("blob:")))
        host.sends_engine.clear()
        page.goto(f"./#{A.to_line()}")
        expect(page.locator(".board")).to_have_count(2)
        expect(page.locator(".factory")).to_have_count(5)
        expect(page.locator(".loading")).to_contain_text("Loading the engine: 0.0 of")
        host.sends_engine.set()
        expect(page.locator(".candidate")).to_have_count(3)
        expect(page.locator(".loading")).to_have_count(0)
        page.wait_for_function(IS_KEPT)
        assert networks_sent(host) == ["standard-2"]
        assert sum(size for _, size in host.sent) <= 8_000_000
        assert not page.evaluate("crossOriginIsolated")
        assert page.context.new_cdp_session(page).send("Page.getInstallabilityErrors") == {"installabilityErrors": []}

        visit(page, Position.new(3, seed=1))
        expect(page.locator(".board")).to_have_count(3)
        expect(page.locator(".candidate")).to_have_count(3)
        assert networks_sent(host) == ["standard-2", "standard-3-4"]

        host.server_close()
        page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        page.reload()
        expect(page.locator(".board")).to_have_count(3)
        expect(page.locator(".candidate")).to_have_count(3)
        press(page, "New game")
        page.locator("#new-variant").select_option("gray")
        press(page, "Start")
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("It needs a connection the first time")
        press(page, "Cancel")
        visit(page, Position.new(variant="gray", seed=1))
        expect(page.get_by_role("alert")).to_contain_text("It needs a connection the first time")
        assert all(url.startswith(host.url.removesuffix("azul/")) for url in requested)


def test_neither_a_damaged_download_nor_a_crash_lasts(open_tab, tmp_path):
    shutil.copytree(SITE, tmp_path, dirs_exist_ok=True)
    (network,) = tmp_path.glob("engine/standard-2-*")
    whole = network.read_bytes()
    network.write_bytes(whole[:-1000])
    with StaticHost(tmp_path) as host, open_tab(host.url) as page:
        visit(page, A)
        expect(page.get_by_role("alert")).to_contain_text("came damaged")
        network.write_bytes(whole)
        press(page, "Try again")
        expect(page.locator(".candidate")).to_have_count(3)
        send(page, "drop", "[" * 900_000)
        expect(page.get_by_role("alert")).to_contain_text("nested too deeply")
        play(page, "5R4")


def test_a_download_that_stalls_or_breaks_off_says_so_and_can_be_tried_again(open_tab):
    with StaticHost() as host, open_tab(host.url) as page:
        host.halved = "/python-"
        page.clock.install()
        page.goto(f"./#{A.to_line()}")
        total = sum(path.stat().st_size for path in SITE.glob("engine/*") if not re.match("gray|.*3-4", path.name))
        (halved,) = SITE.glob("engine/python-*")
        expect(page.locator(".loading")).to_contain_text(f"{(total - halved.stat().st_size / 2) / 1e6:.1f} of")
        alert = page.get_by_role("alert")
        page.clock.fast_forward(10_000)
        expect(alert).to_have_count(0)
        page.clock.fast_forward(30_000)
        expect(alert).to_contain_text("Nothing came from the site for 30 seconds")
        expect(alert.get_by_role("button")).to_have_text(["Try again"])  # closed, it would leave a dead page
        host.hangs_up.set()
        press(page, "Try again")
        expect(alert).to_contain_text("The download broke off")
        host.halved = None
        press(page, "Try again")
        expect(page.locator(".candidate")).to_have_count(3)


def publish_another_version(folder, moved):
    """As a build would, with another script and another address for one of the large files."""

    def integrity(path):
        return base64.b64encode(hashlib.sha256(path.read_bytes()).digest()).decode()

    script, worker = folder / "js/transport.js", folder / "service-worker.js"
    name = moved.name.rpartition("-")[0] + "-2.gzip"
    before = integrity(script)
    script.write_text(script.read_text().replace(moved.name, name) + "window.isNew = true;")
    text = worker.read_text().replace(moved.name, name).replace(before, integrity(script))
    worker.write_text(text.replace('"version": "', '"version": "2'))
    moved.rename(moved.with_name(name))


def test_a_new_version_is_offered_keeps_the_games_and_works_offline(open_tab, tmp_path):
    shutil.copytree(SITE, tmp_path, dirs_exist_ok=True)
    with StaticHost(tmp_path) as host, open_tab(host.url) as page:
        visit(page, A)
        play(page, "5R4")
        page.wait_for_function(IS_KEPT)
        publish_another_version(tmp_path, *tmp_path.glob("engine/engine-*"))
        host.sent.clear()
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        expect(page.get_by_role("alert")).to_contain_text("A new version is ready")
        assert [path for path, _ in host.sent if path.endswith(".gzip")] == ["/azul/engine/engine-2.gzip"]
        host.server_close()
        play(page, "CB5")
        with page.expect_event("load"):
            press(page, "Use it")
        expect(current_step(page)).to_have_text("CB5")
        expect(page.locator(".candidate")).to_have_count(3)
        expect(my_games(page)).to_have_count(1)
        assert page.evaluate("window.isNew")
        assert len(page.evaluate("caches.keys()")) == 2  # the old version's are gone


def test_a_dropped_request_is_tried_again_and_a_replaced_site_leads_to_its_new_version(open_tab, tmp_path):
    shutil.copytree(SITE, tmp_path, dirs_exist_ok=True)
    with StaticHost(tmp_path) as host, open_tab(host.url) as page:
        host.drops_once = "licences.txt"  # which only the offline copy asks for
        visit(page, A)
        expect(page.locator(".toast")).to_contain_text("ready for use offline")
        assert host.drops_once is None and page.evaluate(IS_KEPT)
        (network,) = tmp_path.glob("engine/standard-3-4-*")
        publish_another_version(tmp_path, network)
        visit(page, Position.new(3, seed=1))
        expect(page.locator(".notice.failure")).to_contain_text("choose Use it")
        with page.expect_event("load"):
            press(page, "Use it")
        expect(page.locator(".board")).to_have_count(3)
        expect(page.locator(".candidate")).to_have_count(3)


def natively(engine, route, request):
    job = HANDLERS[route].read(json.dumps(request).encode())
    return json.loads(wire.encode(job(engine, Stop(), lambda _: None)))


def test_it_gives_the_native_moves_and_values(page):
    requests = [
        ("hint", {"position": _position(*setup).to_line(), "time_ms": 60_000, "nodes": nodes, "top": top})
        for part, nodes, top in (("deepening", 20_000, 3), ("deals", 100_000, 1), ("proofs", 100_000, 1))
        for setup in SIGNATURE_SEARCHES[part][0]
    ] + [
        ("hint", {"position": _position(*setup).to_line(), "time_ms": 60_000, "nodes": 1000, "top": 3})
        for setup in SIGNATURE_SEARCHES["mcts"][0] + SIGNATURE_SEARCHES["mcts proofs"][0]
    ]
    for position in A, Position.new(3, seed=1):
        only = [str(move) for move in position.legal_moves()[:2]]
        requests.append(("rollout", {"position": position.to_line(), "only": only, "games": 4}))
    visit(page, A)
    page.get_by_role("switch").click()
    engine = Engine()
    for route, request in requests:
        found, native = page.evaluate(ASK, [route, request]), natively(engine, route, request)
        assert found["nodes"] and found | {"time_ms": 0} == native | {"time_ms": 0}, request


@pytest.mark.parametrize("players", [2, 4])
def test_a_new_position_stops_the_search_and_its_worker_takes_the_next(page, players):
    position = Position.new(players, seed=1)
    visit(page, position)
    page.get_by_label("Search time").select_option("60 s")
    expect(page.locator("#candidates[aria-busy=true] .candidate")).to_have_count(3)
    page.evaluate("window.Worker = null")  # so that no other can start
    with expect_told(page, "ended hint"):  # which gives up long before the search would
        play(page, str(position.legal_moves()[0]))
    expect(page.locator("#candidates[aria-busy=true] .candidate")).to_have_count(3)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_opened_as_a_file_it_says_what_it_needs(open_tab):
    with StaticHost() as host, open_tab(host.url) as page:
        page.goto((SITE / "index.html").as_uri())
        expect(page.get_by_text("cannot be opened as a file")).to_be_visible()
        host.sends_engine.clear()
        page.goto("./")
        expect(page.locator(".board")).to_have_count(2)
        assert page.locator(".unstarted").bounding_box() is None
        host.sends_engine.set()


def test_help_leads_to_the_licences(page):
    visit(page, A)
    press(page, "Help")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Licences").click()
    for holder in "Mozilla Public License", "Python Software Foundation", "Jim Crist-Harif", "Emscripten authors":
        expect(opened.value.locator("body")).to_contain_text(holder)
