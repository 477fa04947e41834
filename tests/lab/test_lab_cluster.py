import json
import socket
import subprocess
import sys

import msgspec
import pytest

from azul_core import AzulError
from azul_search.lab import match, self_play
from azul_search.lab.data import read_selfplay
from azul_search.workers import processes


def games_in(paths):
    return [played.game for path in paths for played in read_selfplay(path)]


def test_a_match_survives_a_killed_worker_with_no_game_lost_or_counted_twice(cluster, tmp_path):
    killed = False

    def kill_midway(report):
        nonlocal killed
        killed = killed or (report.games >= 6 and cluster.kill_a_busy_worker())

    spread = match("nodes=200", "nodes=20", games=40, out=tmp_path, scheduler=cluster.address, progress=kill_midway)
    alone = match("nodes=200", "nodes=20", games=40)

    assert cluster.workers_alive == 1
    assert msgspec.structs.replace(spread, ms_a_move=alone.ms_a_move) == alone
    entries = (tmp_path / "match.jsonl").read_text().splitlines()[1:]
    assert sorted(json.loads(entry)["set"] for entry in entries) == list(range(1, 21))
    assert len(list((tmp_path / "games").iterdir())) == 40


def test_self_play_survives_a_killed_worker_with_no_game_lost_or_counted_twice(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(self_play, "GAMES", self_play.GAMES._replace(games=3))
    done, killed = 0, False

    def kill_midway(games):
        nonlocal done, killed
        done += games
        killed = killed or (done >= 6 and cluster.kill_a_busy_worker())

    spread = self_play.selfplay(tmp_path / "spread", 45, nodes=100, scheduler=cluster.address, progress=kill_midway)
    alone = self_play.selfplay(tmp_path / "alone", 45, nodes=100)

    assert (cluster.workers_alive, done) == (1, 45)
    assert games_in(spread) == games_in(alone)
    assert len(set(games_in(spread))) == 45


def test_a_killed_scheduler_is_one_line_and_the_match_resumes(tmp_path, wait_until):
    pytest.importorskip("distributed")
    contact, out = tmp_path / "scheduler.json", tmp_path / "match"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", contact]
    programs = [["dask_scheduler", "--port", "0"], ["dask_worker", "--no-nanny", "--local-directory", tmp_path]]
    started = [subprocess.Popen([sys.executable, "-m", f"distributed.cli.{p}", *rest, *local]) for p, *rest in programs]
    try:
        wait_until(lambda: contact.exists() and contact.read_text().strip().endswith("}"))
        command = [sys.executable, "-m", "azul_search", "match", "nodes=9", "nodes=1", "--games", "99999", "--out", out]
        command += ["--scheduler", json.loads(contact.read_text())["address"]]
        started.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
        wait_until((out / "games" / "000004.json").exists)
        started[0].kill()
        (said,) = started[-1].communicate(timeout=60)[1].splitlines()
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert "has gone" in said and started[-1].returncode == 1
    assert match("nodes=9", "nodes=1", games=8, out=out).lead == match("nodes=9", "nodes=1", games=8).lead


def test_a_scheduler_that_is_not_there_is_a_clear_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(processes, "CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved, pytest.raises(AzulError, match="No Dask scheduler answers"):
        reserved.bind(("127.0.0.1", 0))
        match("nodes=1", "nodes=1", scheduler=f"127.0.0.1:{reserved.getsockname()[1]}")
