import json
import random
from statistics import fmean, stdev

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Game, Position
from azul_search import hint
from azul_search.cli.group import azul
from azul_search.lab import match
from azul_search.lab.matches.luck import Judge
from azul_search.lab.matches.referee import Outcome, Terms
from azul_search.lab.matches.report import Standings
from azul_search.lab.matches.sides import Side


def rounds_end(players=2, variant="standard"):
    position = Position.new(players, variant=variant, seed=5)
    while position.phase != "deal":
        position = position.play(hint(position, depth=1).best)
    return position


@pytest.mark.parametrize(("plays", "count"), [(False, 300), (True, 25)])
def test_luck_is_nothing_on_average_and_one_seats_is_the_others_loss(plays, count):
    undealt, judge = rounds_end(), Judge(plays=plays)

    def luck(seed, seat):
        return judge.luck(undealt, undealt.deal(seed=100 * seed), seat, 100 * seed + 1)

    lucks = [luck(seed, 1) for seed in range(count)]
    assert stdev(lucks) > 0.002
    assert abs(fmean(lucks)) < 3 * stdev(lucks) / count**0.5
    assert luck(0, 2) == pytest.approx(-lucks[0], abs=1e-5)


def standings_of(share_of):
    rng, standings = random.Random(1), Standings(Terms(Side(), Side(), 2, "standard", 0), None)
    for _ in range(1000):
        lucks = [rng.uniform(-0.5, 0.5) for _ in range(2)]
        standings.add([Outcome(share_of(luck), 0, (1, 1), (0, 0), luck=luck) for luck in lucks])
    return standings.report()


def width(interval):
    return interval[1] - interval[0]


def test_luck_that_decides_games_narrows_the_interval_about_the_true_score():
    report = standings_of(lambda luck: float(luck > -0.1))
    low, high = report.score_without_luck_interval
    assert low < 0.6 < high < low + 0.7 * width(report.score_interval)


def test_luck_that_decides_nothing_is_soon_ignored():
    report = standings_of(lambda _: 1.0)
    assert report.score_without_luck > 0.995
    assert width(report.score_without_luck_interval) < 0.01


def test_the_seats_scores_are_those_of_the_records(tmp_path):
    report = match("nodes=30", "nodes=10", games=12, players=3, out=tmp_path)
    winners = [Game.load(path).result.winners for path in sorted((tmp_path / "games").iterdir())]
    expected = [fmean((seat in each) / len(each) for each in winners[seat - 1 :: 3]) for seat in (1, 2, 3)]
    assert report.score_by_seat == pytest.approx(expected, abs=1e-4)
    assert report.score_without_luck != report.score


def test_sets_start_from_the_given_positions_in_turn(tmp_path):
    starts = [Position.new(3, variant="gray", seed=9), rounds_end(3, "gray")]
    (path := tmp_path / "starts.txt").write_text("\r\n".join(start.to_line() for start in starts), encoding="utf-16")
    arguments = ["match", "depth=1", "random", "--games", "9", "--json", "--out", tmp_path / "out"]
    report = json.loads(CliRunner().invoke(azul, [*arguments, "--positions", path]).stdout)
    assert (report["players"], report["variant"], report["games"]) == (3, "gray", 9)
    games = [Game.load(path) for path in sorted((tmp_path / "out" / "games").iterdir())]
    assert [game.start for game in games] == [starts[0]] * 3 + [starts[1]] * 3 + [starts[0]] * 3
    assert match("depth=1", "random", games=9, positions=starts, out=tmp_path / "out").lead == report["lead"]
    with pytest.raises(AzulError, match="other positions"):
        match("depth=1", "random", games=9, positions=starts[::-1], out=tmp_path / "out")


def test_positions_that_make_no_match_are_refused():
    duel, last = Position.new(seed=1), {"lines": ["W", "", "", "", ""], "wall": ["BYRK.", *["....."] * 4]}
    finished = Position.from_dict({"factories": ["B"], "players": [last, {}]}).play("1BF")
    for options, cause in [
        ({"positions": []}, "at least one"),
        ({"positions": [duel, finished]}, "Position 2 is a finished game"),
        ({"positions": [duel, Position.new(3, seed=1)]}, "Position 2 has 3 players"),
        ({"positions": [duel], "variant": "gray"}, "in the positions it is standard"),
    ]:
        with pytest.raises(AzulError, match=cause):
            match("random", "random", **options)
