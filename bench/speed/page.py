"""Measures the page in Chromium, after `make site`: a first hint's size, its speed, and how soon a search stops.

AZUL_VECTOR_PATH=avx2 python -m bench.speed.page
"""

import random
import shutil
import statistics
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import click
import psutil
from playwright.sync_api import Page, sync_playwright

from azul_core import Game, Position, vector_path
from azul_search import Engine, Limits
from bench.speed.measuring import openings, positions, timed

ROOT = Path(__file__).parents[2]
SEND = "([route, body]) => import('./js/transport.js').then(({ send }) => send(route, body))"
STOP = """async ([route, body, after]) => {
  const { send } = await import("./js/transport.js");
  const controller = new AbortController();
  const reply = send(route, body, controller.signal, () => {});
  const early = await Promise.race([reply, new Promise((resolve) => setTimeout(resolve, after))]);
  if (early) return null;
  const start = performance.now();
  controller.abort();
  await reply;
  return performance.now() - start;
}"""


class Files(SimpleHTTPRequestHandler):
    sent = 0

    def copyfile(self, source: Any, target: Any) -> None:
        size = target.write(source.read())
        Files.sent += size

    def log_message(self, *_: object) -> None:
        pass


def browser_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in psutil.Process().children(recursive=True))


def first_hint(page: Page, url: str) -> None:
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    for what, selector in ("the empty board", ".board"), ("the game", "#heading"), ("a hint", ".candidate"):
        page.wait_for_selector(selector)
        print(f"Until {what}: {time.perf_counter() - began:.1f} s")
    page.wait_for_function("navigator.serviceWorker.controller?.state === 'activated'")
    print(f"Sent for it, and to work offline: {Files.sent / 1e6:.2f} MB")
    page.keyboard.press("Escape")  # closes the welcome
    page.get_by_role("switch", name="Hints").click()


def speed(page: Page, label: str, sample: list[Position], nodes: int, repeats: int) -> None:
    engine, ratios = Engine(), []
    for _ in range(repeats + 1):  # in the first, the browser is still optimising
        native_seconds = page_seconds = 0.0
        for position in sample:
            request = ["hint", {"position": position.to_line(), "time_ms": 60_000, "nodes": nodes}]
            native, seconds = timed(partial(engine.hint, position, Limits(60_000, nodes)), time.process_time)
            native_seconds += seconds
            found, seconds = timed(partial(page.evaluate, SEND, request), browser_seconds)
            page_seconds += seconds
            if (found["best"], found["nodes"]) != (str(native.best), native.nodes):
                raise click.ClickException(f"The page differs on {position.to_line()}")
        ratios.append(native_seconds / page_seconds)
    first, *rest = ratios
    spread = f"{min(rest):.2f} to {max(rest):.2f}; at first {first:.2f}"
    print(f"{label}, against {vector_path()}: {statistics.median(rest):.2f} ({spread})")


def stop_times(page: Page, repeats: int) -> None:
    dice, (duel,) = random.Random(1), openings(1)
    hints = {count: [{"position": at.to_line(), "time_ms": 60_000} for at in positions(12, count)] for count in (2, 4)}
    only = [str(move) for move in duel.legal_moves()[:3]]
    for label, route, requests in (
        ("2-player hint", "hint", hints[2]),
        ("4-player hint", "hint", hints[4]),
        ("rollout", "rollout", [{"position": duel.to_line(), "only": only, "games": 10_000}]),
        ("review", "review", [{"game": Game.load(ROOT / "examples/game.json").to_dict()}]),
    ):
        tries = ([route, dice.choice(requests), dice.uniform(20, 1200)] for _ in range(4 * repeats))
        times = [each for each in map(partial(page.evaluate, STOP), tries) if each is not None]
        print(f"Stopping a {label}: median {statistics.median(times):.0f} ms, at most {max(times):.0f} of {len(times)}")


@click.command(help=__doc__)
@click.option("--repeats", default=5, type=click.IntRange(1))
def main(repeats: int) -> None:
    host = ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=str(ROOT / "dist")))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(reduced_motion="reduce")
        first_hint(page, f"http://127.0.0.1:{host.server_port}/site/")
        speed(page, "2 players, nodes a second", positions(6), 600_000, repeats)
        speed(page, "4 players, playouts a second", positions(3, 4), 30_000, repeats)
        stop_times(page, repeats)


if __name__ == "__main__":
    main()
