"""The game loop, the estimator on it, and rollouts."""

import json
import signal
from itertools import groupby
from operator import itemgetter
from random import Random
from statistics import fmean, stdev

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Position, WrongPhase
from azul_search import Engine, Interrupted, Limits, Stop
from azul_search.cli.group import azul
from azul_search.clock import Clock
from azul_search.evaluation import Evaluators
from azul_search.play.games import turns
from azul_search.request import SearchRequest
from azul_search.results import Points
from azul_search.rollouts import rollout
from azul_search.rollouts.estimator import Estimator
from azul_search.rollouts.game_loops import Method, game_loop
from azul_search.rollouts.near_best import Effort, NearBest
from azul_search.rollouts.points import FLOORS, mean_ledgers, points_of

ENGINE = Engine(hash_mb=4)
NO_CLOCK = Clock()
KINDS = [(2, "standard"), (2, "gray"), (3, "gray"), (4, "standard")]


@pytest.fixture(autouse=True)
def quick_lines(monkeypatch):
    monkeypatch.setattr(rollout, "CHOOSING_NODES", (3000, 50))
    monkeypatch.setattr(rollout, "THIS_ROUND", (Effort(2000, 300, 2000), Effort(30, 5, 0)))
    monkeypatch.setattr(rollout, "LAST_ROUND_DEPTH", 1)


def round_of(number, players=2, variant="standard", seed=1):
    """The positions of that round of a quick game, from its deal to its end."""
    limits = Limits(nodes=100 if players == 2 else 1)
    played = turns(Position.new(players, variant=variant, seed=seed), lambda each: ENGINE.hint(each, limits).best, seed)
    moves = [turn for turn in played if turn.before.round == number and turn.before.phase != "deal"]
    return [*(turn.before for turn in moves), moves[-1].after]


def loop_for(position):
    return game_loop(Evaluators().get(position), NO_CLOCK)


@pytest.mark.parametrize(("players", "variant"), KINDS)
def test_a_game_is_played_to_a_result_and_depends_on_its_seed_alone(players, variant):
    end = round_of(2, players, variant)[-1]
    method, fresh, used = Method(1, 30, 2)._asdict(), loop_for(end), loop_for(end)
    others = [used.play(end, 1, game, method, 10**9) for game in range(1, 4)]
    fair, result, last, _ = played = fresh.play(end, 1, 0, method, 10**9)
    assert last.phase == "over"
    assert played == used.play(end, 1, 0, method, 10**9)
    assert played not in others
    assert sum(result[:players]) == pytest.approx(1) == sum(fair[:players])
    assert max(result[:players]) in (1, 0.5)
    assert all(margin == round(margin) for margin in result[players:])
    assert fresh.play(end, 1, 0, method, 50) is None


def test_a_game_ends_where_a_deal_is_played_on_through_several_rounds():
    end = Position.parse("0_0_0.0-0-0-0-0.3R1-5-5-5-5_0_round2_gray")
    loop, method = loop_for(end), Method(2, 30, 16)._asdict()
    assert all(loop.play(end, 0, game, method, 300_000) for game in range(12))


def test_taking_out_the_luck_lessens_the_spread_and_keeps_the_mean():
    end = round_of(2)[-1]
    loop = loop_for(end)
    fair = [loop.play(end, 1, game, Method(1, 30, 16)._asdict(), 10**9)[0][2] for game in range(60)]
    plain = [loop.play(end, 2, game, Method(1, 30, 1)._asdict(), 10**9)[1][2] for game in range(900)]
    assert stdev(fair) < stdev(plain) / 2
    assert fmean(fair) == pytest.approx(fmean(plain), abs=3 * (stdev(fair) ** 2 / 60 + stdev(plain) ** 2 / 900) ** 0.5)


def test_ends_meet_the_same_deals_and_a_game_cut_short_is_played_again():
    end = round_of(1)[-1]
    estimator, loop = Estimator([end, end], Method(1, 1, 2), 5), loop_for(end)
    estimator.run(loop, NO_CLOCK, lambda: [0, 1], 8, nodes=2500)
    assert 0 < estimator.games(0) < 8
    estimator.run(loop, NO_CLOCK, lambda: [0, 1], 8)
    assert (estimator.games(0), estimator.games(1)) == (8, 8)
    assert estimator.lead(0, 1, itemgetter(2), 8, 0) == (0, 0)
    assert estimator.error(0, 2, 8, 0) > 0.1


@pytest.mark.parametrize(("players", "variant"), KINDS)
def test_a_rollout_repeats_by_its_seed_on_any_threads(players, variant):
    position = round_of(3, players, variant)[4]
    one, many, other = (
        ENGINE.rollout(position, top=2, games=3, depth=1, threads=threads, seed=seed)
        for threads, seed in ((1, 7), (3, 7), (1, 8))
    )
    assert one.moves == many.moves != other.moves
    assert (one.algorithm, one.best, one.exact) == ("rollout", one.moves[0].move, False)
    for each in one.moves:
        assert (each.games, each.win, sum(each.wins)) == (3, each.wins[one.seat - 1], pytest.approx(1))
        assert 0 < each.win_error < 0.4
        assert each.margin_error > 0
        assert [points.score for points in each.points] == list(position.scores)
        for points, reached in zip(each.points, each.reached, strict=True):
            assert points.floors <= 0
            assert points.columns == pytest.approx(7 * sum(reached.columns))
            assert all(min(row) >= full for row, full in zip(reached.wall, reached.rows, strict=True))
        if players == 2:
            assert each.points[one.seat - 1].total - each.points[2 - one.seat].total == pytest.approx(
                each.margin, abs=1e-3
            )


@pytest.mark.parametrize(("players", "variant"), KINDS)
def test_a_ledger_has_the_floors_that_were_paid(players, variant):
    """In a game of one round, what is not floors must be tiles, whose runs can be counted on the walls."""
    end = round_of(1, players, variant)[-1]
    loop, paid = loop_for(end), 0
    for game in range(5):
        *_, last, ledgers = loop.play(end, 1, game, Method(1, 1, 3)._asdict(), 10**9)
        for before, after, ledger in zip(end.boards, last.boards, mean_ledgers([ledgers], players), strict=True):
            assert points_of(before.score, ledger, 0).tiles == tile_points(before.wall, after.wall)
            paid += ledger[FLOORS]
    assert paid


def tile_points(before, after):
    filled, points = {(r, c) for r in range(5) for c in range(5) if before[r][c] != "."}, 0
    for r, c in [(r, c) for r in range(5) for c in range(5) if before[r][c] != after[r][c]]:
        filled.add((r, c))
        lines = [(r, n) for n in range(5)], [(n, c) for n in range(5)]
        runs = [
            next(len(run) for on, group in groupby(line, filled.__contains__) if (r, c) in (run := list(group)))
            for line in lines
        ]
        points += sum(run for run in runs if run > 1) or 1
    return points


def test_it_stops_once_the_leader_is_clear():
    position = round_of(3)[2]
    ranked = ENGINE.hint(position, Limits(depth=2), top=256).moves
    found = ENGINE.rollout(position, only=[ranked[-1].move, ranked[0].move], games=5000, depth=1, threads=2)
    assert [(each.move, each.games) for each in found.moves] == [(ranked[0].move, 48), (ranked[-1].move, 48)]
    assert not found.too_close


def test_a_proved_move_has_no_games_and_keeps_its_proof(case):
    position = case({"score": 60, "wall": ["BYRK."], "lines": ["W"]}, {"score": 20}, center="BB")
    found = ENGINE.rollout(position)
    assert found.exact
    assert [(each.games, each.win, each.win_error) for each in found.moves] == [(0, 1, 0)] * 3
    # The white tile scores 5 and its row 2. The blue tiles fill line 2 for 2 points. Seat 2 has the marker.
    assert found.moves[0].points == (Points(60, 7, 0, 2, 0, 0), Points(20, 0, -1, 0, 0, 0))
    assert found.moves[0].reached[0].rows == (1, 0, 0, 0, 0)


def test_a_stop_and_ctrl_c_give_what_there_is(midgame):
    stop = Stop()

    def after_a_game(then):
        return {"progress": lambda so_far: so_far.moves[0].games and then(), "progress_ms": 1, "games": 100_000}

    assert 0 < ENGINE.rollout(midgame, top=1, stop=stop, **after_a_game(stop.set)).moves[0].games < 1000
    assert [each.games for each in ENGINE.rollout(midgame, stop=stop).moves] == [0, 0, 0]
    assert len(ENGINE.rollout(midgame, time_ms=0).moves) == 3
    with pytest.raises(Interrupted) as caught:
        ENGINE.rollout(midgame, top=1, threads=2, **after_a_game(lambda: signal.raise_signal(signal.SIGINT)))
    assert caught.value.hint.moves[0].games > 0


@pytest.mark.parametrize("options", [{"games": 0}, {"depth": 13}, {"only": ["9B1"]}, {"top": 0}, {"time_ms": -1}])
def test_a_bad_argument_is_named(midgame, options):
    with pytest.raises(AzulError) as caught:
        ENGINE.rollout(midgame, **options)
    assert caught.value.field.split("/")[1] in options


def test_no_rollout_before_the_deal():
    with pytest.raises(WrongPhase):
        ENGINE.rollout(round_of(1)[-1])


def test_the_command_gives_the_same_results(midgame):
    words = ["rollout", midgame.to_line(), "--only", "1K1,1K5", "--games", "2", "--seed", "3"]
    found = ENGINE.rollout(midgame, only=["1K1", "1K5"], games=2, seed=3)
    reply = json.loads(CliRunner().invoke(azul, [*words, "--json"]).stdout)
    assert [(each["win"], each["games"]) for each in reply["moves"]] == [(each.win, 2) for each in found.moves]
    assert "Rolled out: 4 games" in CliRunner().invoke(azul, words).stdout


def test_a_time_limit_leaves_time_for_the_games(midgame):
    allowed = []

    def search(request):
        allowed.append(request.clock.remaining_ms())
        return workspace.search(request)

    with ENGINE.workspace() as workspace:
        rollout.roll_out(SearchRequest(midgame, Clock(1_000_000), top=3), 1, 2, search, workspace.game_loops)
    assert allowed[0] < 300_000 < 900_000 < allowed[-1]


def test_the_rest_of_the_round_is_played_anew_and_each_search_made_once(midgame):
    searched = []

    def search(position, top, nodes):
        searched.append((position, nodes))
        return ENGINE.hint(position, Limits(nodes=nodes), top=top)

    near_best = NearBest(search, Effort(2000, 300, 0))
    ends = [near_best.finish_round(midgame, Random(game)) for game in range(20)]
    assert {end.phase for end in ends} == {"deal"}
    assert len(set(ends)) > 5
    assert len(searched) == len(set(searched))


def test_depth_makes_the_players_search_more_with_3_players_too():
    position = round_of(3, 3)[4]
    shallow, deep = (ENGINE.rollout(position, top=1, games=1, depth=depth) for depth in (2, 6))
    assert (shallow.depth, deep.depth) == (2, 6)
    assert deep.nodes > 4 * shallow.nodes


def test_the_command_says_which_values_come_from_games():
    def printed(*options):
        return CliRunner().invoke(azul, ["rollout", "0_W_29.0-0-0-0-0.BYRK1-5-5-5-5_37", *options]).stdout

    mixed = printed("--only", "CW1,CW3", "--games", "1")
    assert "Rolled out: 1 game in" in mixed
    assert "valued by a search: CW1." in mixed
    stopped = printed("--only", "CW4,CW5", "--time-ms", "0")
    assert "No game was played" in stopped
