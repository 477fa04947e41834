"""The board's server: its guards, and what it tells the page."""

import json
import signal
import subprocess
import sys

import httpx
import pytest

from azul_core import Game, Position
from azul_search.web import handlers

MIB = 1 << 20


def long_hint(client):
    return client.stream("POST", "/api/hint", json={"position": Position.new(4, seed=1).to_line(), "time_ms": 60_000})


def view_of(client, position):
    return client.post("/api/walk", json={"start": position.to_line(), "steps": []}).json()[0]["view"]


@pytest.mark.parametrize(
    "host", ["other.test", "127.0.0.1.other.test", "localhost.other.test:80", "127.0.0.1@other", ""]
)
def test_a_foreign_host_is_refused(client, host):
    assert client.get("/", headers={"Host": host}).status_code == 403
    assert client.post("/api/about", headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://other.test", "null", "http://127.0.0.1:1", "http://127.0.0.1", ""])
def test_a_foreign_origin_is_refused(client, origin):
    assert client.post("/api/about", headers={"Origin": origin}).status_code == 403


def test_the_page_is_served_under_either_name_and_may_load_nothing_from_elsewhere(client):
    for host in "127.0.0.1:8000", "localhost:9000":
        response = client.get("/", headers={"Host": host, "Origin": f"http://{host}"})
        assert response.status_code == 200
        policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_only_the_pages_files_are_served(client):
    assert client.get("/js/main.js").headers["Content-Type"].startswith("text/javascript")
    assert client.get("/%2e%2e/app.py").status_code == 404


def test_a_body_is_bounded_whether_or_not_its_length_is_announced(client, midgame):
    full = json.dumps({"start": midgame.to_line(), "steps": []}).encode().ljust(MIB)
    assert client.post("/api/walk", content=full).status_code == 200
    assert client.post("/api/walk", content=full + b" ").status_code == 413
    assert client.post("/api/walk", content=iter([full, b" "])).status_code == 413
    assert (
        client.post("/api/open", content=b" " * MIB + midgame.to_line().encode()).status_code == 200
    )  # files get more


def test_a_hint_may_not_ask_for_more_than_a_minute(client, midgame):
    response = client.post("/api/hint", json={"position": midgame.to_line(), "time_ms": 60_001})
    assert response.status_code == 400
    assert "time_ms" in response.json()["error"]["message"]


def test_a_review_that_runs_out_of_time_gives_what_it_has(client, random_game, monkeypatch):
    monkeypatch.setattr(handlers, "MAX_JOB_SECONDS", 0.05)
    lines = client.post("/api/review", json={"game": random_game(1, players=4).to_dict()}).text.splitlines()
    assert json.loads(lines[-1])["complete"] is False


def test_a_search_streams_and_stops_when_its_page_has_gone(client, watched_engine):
    with long_hint(client) as response:
        lines = response.iter_lines()
        first = json.loads(next(lines))
        assert first["partial"] and first["moves"][0]["reasons"]
        assert watched_engine.comes_to(1)
    assert watched_engine.comes_to(0)


@pytest.mark.parametrize("route", sorted(handlers.HANDLERS.keys() - {"about"}))
@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"{}", b"\xff\xfe\xff", b"[" * 9999, b'{"players": NaN}'])
def test_a_broken_request_gets_a_message(client, route, body):
    response = client.post(f"/api/{route}", content=body)
    assert response.status_code in (400, 413)
    assert response.json()["error"]["message"]


@pytest.mark.parametrize("parent", [-1, 1])
def test_a_step_must_follow_an_earlier_position(client, midgame, parent):
    steps = [{"parent": parent, "step": str(midgame.legal_moves()[0])}]
    error = client.post("/api/walk", json={"start": midgame.to_line(), "steps": steps}).json()["error"]
    assert error["field"] == "/steps/0/parent"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_kind_of_game_and_position_opens(client, random_game, midgame, encoding):
    played = random_game(2)
    named = Game(played.start, played.steps[:20], names=["an_n", "Zoë"])
    resumed = Game(midgame, midgame.legal_moves()[:1])
    files = [(game, text) for game in (named, resumed) for text in (game.to_json(), game.to_text())]
    files += [(Game(midgame), midgame.to_json()), (Game(midgame), f"# a note\n{midgame.to_line()}\n")]
    for game, text in files:
        opened = client.post("/api/open", content=text.replace("\n", "\r\n").encode(encoding)).json()
        assert [each["view"]["line"] for each in opened["reached"]] == [each.to_line() for each in game.positions()]
        assert opened["names"] == (game.names and list(game.names))


def test_the_page_learns_the_rules_from_the_server(client):
    about = client.post("/api/about").json()
    assert about["wall"] == ["BYRKW", "WBYRK", "KWBYR", "RKWBY", "YRKWB"]
    assert about["floor"] == [1, 1, 2, 2, 2, 3, 3]
    assert (about["factories"], about["max_factories"], about["factory_size"]) == ({"2": 5, "3": 7, "4": 9}, 9, 4)


def test_a_move_says_where_its_tiles_land_even_if_it_ends_the_round(client, case):
    view = view_of(client, case({"lines": ["", "R"]}, center="RRR", marker="center"))
    move = next(move for move in view["moves"] if move["move"] == "CR2")
    assert (move["placed"], move["dropped"], move["marker"]) == (1, 2, True)


def test_every_position_of_a_gray_game_has_a_view(client, random_game):
    game = random_game(3, players=3, variant="gray")
    views = [each["view"] for each in client.post("/api/open", content=game.to_json()).json()["reached"]]
    assert [view["phase"] for view in views] == [position.phase for position in game.positions()]
    assert all(bool(view["threat"]) == (view["phase"] == "draft") for view in views)


def serve(*options):
    command = [sys.executable, "-m", "azul_search", "serve", "--no-browser", *options]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def test_ctrl_c_ends_the_server_quietly_and_its_search_answers():
    with serve("--port", "0") as server:
        try:
            url = server.stdout.readline().split()[4]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=30) as own, long_hint(own) as response:
                server.send_signal(signal.SIGINT)
                last = json.loads(list(response.iter_lines())[-1])
                assert last["interrupted"] and "partial" not in last
            assert server.communicate(timeout=30)[1] == ""
        finally:
            server.kill()


def test_a_busy_port_is_named(board_url):
    port = httpx.URL(board_url).port
    server = serve("--port", str(port))
    assert f"Port {port} is in use" in server.communicate(timeout=30)[1]
    assert server.returncode == 1
