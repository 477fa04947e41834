import json
import shlex
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Game
from azul_search import Limits
from azul_search.cli.group import azul
from azul_search.lab import match
from azul_search.lab.matches import players
from azul_search.lab.matches.sides import Side, parse_side


def faulty(*arguments):
    return shlex.join(map(str, [sys.executable, "-S", Path(__file__).with_name("faulty_engine.py"), *arguments]))


def test_the_matchs_clock_serves_every_side_without_its_own():
    limits = Limits(clock_ms=500.0, increment_ms=5)
    assert parse_side("threads=2", limits) == Side(threads=2, clock_ms=500, increment_ms=5)
    assert parse_side("nodes=9", limits) == Side(nodes=9, clock_ms=500, increment_ms=5)
    assert parse_side("random,increment_ms=1", limits) == Side(random=True, clock_ms=500, increment_ms=1)
    assert parse_side("clock_ms=70", limits) == parse_side("clock_ms=70") == Side(clock_ms=70)


@pytest.mark.parametrize(
    ("side", "cause"),
    [("increment_ms=5", "needs a clock"), ("clock_ms=0", "more than 0"), ("random,nodes=5", "beside random")],
)
def test_a_wrong_clock_or_random_side_is_refused(side, cause):
    with pytest.raises(AzulError, match=cause):
        match(side, "random")


@pytest.mark.parametrize("habit", ["slow", "late-hang"])
def test_an_overrun_loses_the_game_on_time(habit, tmp_path, monkeypatch):
    monkeypatch.setattr(players, "LATE_SECONDS", 0.25)
    side = f"clock_ms=50,command={faulty(habit)}"
    run = CliRunner().invoke(azul, ["match", side, "random", "--games", "2", "--out", tmp_path])
    assert "A won 0, shared 0 and lost 2" in run.stdout
    assert "A lost 2 on time" in run.stdout
    for seat, path in enumerate(sorted((tmp_path / "games").iterdir()), 1):
        game = Game.load(path)
        assert (tuple(game.forfeit), game.result.winners) == ((seat, "time"), (3 - seat,))


def test_a_side_in_the_worker_loses_on_time_too():
    report = match("nodes=1,clock_ms=0.001", "random", games=3, players=3)
    assert [(fault.side, fault.kind) for fault in report.faults] == [("a", "time")] * 3


def test_each_seat_has_a_clock_of_its_own_which_a_command_is_told(tmp_path):
    report = match(
        "depth=1", faulty("tell-clock", tmp_path), Limits(clock_ms=60_000, increment_ms=10**6), games=3, players=3
    )
    assert report.faults == ()
    told = [json.loads(line) for line in (tmp_path / "clocks").read_text().splitlines()]
    assert told[:2] == [[2, 60_000, 10**6], [3, 60_000, 10**6]]
    assert told[2] == [2, 1_060_000, 10**6]  # a program's start is not charged
    assert 10**6 < told[3][1] < 1_060_000


def test_a_random_side_follows_the_seed_and_loses():
    assert match("random", "greedy", games=4, variant="gray").score == 0
    leads = [match("random", "level=beginner", games=2, seed=seed).lead for seed in (1, 1, 2)]
    assert leads[0] == leads[1] != leads[2]
