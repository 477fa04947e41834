import json
import shlex
import sys
from functools import partial
from pathlib import Path

import msgspec
import psutil
import pytest
from click.testing import CliRunner

from azul_core import ROUND_LIMIT, AzulError, Deal, Game, Position
from azul_core.batch import Actions
from azul_search import Engine
from azul_search.cli.group import azul
from azul_search.lab import match
from azul_search.lab.matches.players import make_player
from azul_search.lab.matches.sides import parse_side


def faulty(*arguments):
    return shlex.join(map(str, [sys.executable, "-S", Path(__file__).with_name("faulty_engine.py"), *arguments]))


def records(folder):
    return [Game.load(path) for path in sorted((folder / "games").iterdir())]


def results(report):
    return msgspec.structs.replace(report, a="", b="", ms_a_move=None)


@pytest.mark.parametrize(("players", "variant"), [(2, "standard"), (2, "gray"), (3, "gray"), (4, "standard")])
def test_a_plays_each_seat_on_the_same_deals_and_the_report_agrees_with_the_records(players, variant, tmp_path):
    report = match("nodes=60", "nodes=20", games=2 * players - 1, players=players, variant=variant, out=tmp_path)
    games = records(tmp_path)
    seats = [game.names.index("A") + 1 for game in games]
    assert seats == [*range(1, players + 1)] * 2
    assert {game.start.variant for game in games} == {variant}
    deals = [(game.start, next(step for step in game.steps if isinstance(step, Deal))) for game in games]
    assert deals == [deals[0]] * players + [deals[-1]] * players
    assert deals[0] != deals[-1]
    shares, leads = [], []
    for seat, game in zip(seats, games, strict=True):
        scores = list(game.result.scores)
        shares.append((seat in game.result.winners) / len(game.result.winners))
        leads.append(scores.pop(seat - 1) - max(scores))
    assert (report.games, report.wins, report.losses) == (2 * players, shares.count(1), shares.count(0))
    assert report.score == pytest.approx(sum(shares) / len(games), abs=1e-4)
    assert report.lead == pytest.approx(sum(leads) / len(games), abs=0.01)


def test_equal_sides_split_every_pair():
    report = match("nodes=30,algorithm=mcts", "nodes=30,algorithm=mcts", games=6)
    assert (report.score, report.elo, report.lead) == (0.5, 0, 0)


def test_the_seed_decides_the_match_and_jobs_do_not():
    first = match("nodes=200", "nodes=20", games=8, seed=1)
    assert results(match("nodes=200", "nodes=20", games=8, seed=1, jobs=2)) == results(first)
    assert match("nodes=200", "nodes=20", games=8, seed=2).lead != first.lead


def test_our_own_command_plays_as_the_same_settings_do():
    command = shlex.join([sys.executable, "-m", "azul_search", "engine"])
    outside = match(f"nodes=50,algorithm=mcts,command={command}", "nodes=20", games=2, variant="gray")
    assert results(outside) == results(match("nodes=50,algorithm=mcts", "nodes=20", games=2, variant="gray"))


def test_greedy_takes_the_best_evaluation_for_its_own_seat():
    position, engine = Position.new(3, seed=4), Engine()
    position = position.play(position.legal_moves()[0])
    wins = {move: engine.evaluate(position.play(move)).wins[1] for move in position.legal_moves()}
    assert wins[make_player(parse_side("greedy"), 1).choose(position, 0)] == max(wins.values()) > min(wins.values())


def test_the_sequential_test_stops_early_either_way():
    up = match("nodes=500", "level=beginner", games=200, sprt=(0, 150))
    down = match("level=beginner", "nodes=500", games=200, sprt=(0, 150))
    assert (up.sprt.verdict, down.sprt.verdict) == ("pass", "fail")
    assert max(up.games, down.games) < 60
    assert match("nodes=20", "nodes=20", games=2, sprt=(0, 5)).sprt.verdict == "open"


def test_a_game_that_never_ends_is_cut_and_marked(tmp_path):
    report = match(faulty("chatty"), faulty("none"), games=2, out=tmp_path)
    assert (report.cut, report.shared, report.faults) == (2, 2, ())
    for game in records(tmp_path):
        assert game.cut
        assert 1 + sum(isinstance(step, Deal) for step in game.steps) == ROUND_LIMIT


@pytest.mark.parametrize(
    ("habit", "kind", "detail"),
    [
        ("crash", "crash", r"exit status 1: out of \x1b[31mmemory"),
        ("hang", "hang", "no reply"),
        ("ramble", "hang", "no reply"),
        ("illegal", "illegal move", "9R1"),
        ("no-move", "bad reply", "best"),
        ("refuse", "bad reply", "No gray wall"),
        ("stale", "bad reply", "request -1"),
        ("banner", "bad reply", "Welcome!"),
    ],
)
def test_a_fault_loses_the_game_and_is_reported(habit, kind, detail, tmp_path):
    report = match("nodes=1", faulty(f"late-{habit}", tmp_path), games=2, timeout=0.1 if kind == "hang" else 30)
    assert (report.wins, report.lead) == (2, None)
    assert [(fault.game, fault.side, fault.kind) for fault in report.faults] == [(1, "b", kind), (2, "b", kind)]
    assert detail in report.faults[0].detail
    assert not any(psutil.pid_exists(int(path.name)) for path in tmp_path.iterdir())


@pytest.mark.parametrize("habit", ["crash", "hang", "illegal", "refuse", "banner"])
def test_a_side_that_never_plays_is_an_error(habit):
    with pytest.raises(AzulError, match="Side A makes no legal move"):
        match(faulty(habit), "nodes=1", players=3, timeout=0.005 if habit == "hang" else 30)


def test_a_mistyped_command_gets_no_verdict_and_leaves_its_folder_free(tmp_path):
    missing = shlex.join([sys.executable, "-S", "missing.py"])
    run = CliRunner().invoke(azul, ["match", "nodes=50", f"command={missing}", "--sprt", "0,50", "--out", tmp_path])
    assert (run.exit_code, run.stdout) == (1, "")
    assert "Side B makes no legal move" in run.stderr and "missing.py" in run.stderr
    assert match("nodes=50", "nodes=1", games=2, out=tmp_path).games == 2


def test_a_side_that_stops_playing_ends_the_match(tmp_path):
    script = tmp_path / "rival.py"
    script.write_bytes(Path(__file__).with_name("faulty_engine.py").read_bytes())
    rival, reports = shlex.join([sys.executable, "-S", str(script), "late-crash"]), []

    def remove_the_rival(report):
        reports.append(report)
        script.unlink(missing_ok=True)

    with pytest.raises(AzulError, match="Side B makes no legal move"):
        match("nodes=1", rival, sprt=(0, 50), progress=remove_the_rival)
    assert [report.sprt.verdict for report in reports] == ["open"] * 3


@pytest.mark.parametrize("arguments", [["--time-ms", "5", ""], ["time_ms=5.0,"]])
def test_a_whole_time_is_sent_as_an_integer(arguments):
    *options, settings = arguments
    side = f"{settings}command={faulty('whole-ms')}"
    run = CliRunner().invoke(azul, ["match", "nodes=1", side, "--games", "2", "--json", *options])
    assert json.loads(run.stdout)["faults"] == []


@pytest.mark.skipif(sys.platform != "linux", reason="passes bytes that are not text")
def test_a_command_that_is_not_text_is_escaped_in_the_report_and_refused_by_the_journal(tmp_path):
    arguments = ["match", "nodes=1", faulty("none", tmp_path / "\udcff"), "--games", "2", "--json"]
    (tmp_path / "\udcff").mkdir()
    assert json.loads(CliRunner().invoke(azul, arguments).stdout)["b"].endswith(r"\udcff'")
    assert "is not UTF-8 text" in CliRunner().invoke(azul, [*arguments, "--out", str(tmp_path)]).stderr


def test_a_crashed_engine_is_started_again_once_and_kept(tmp_path):
    report = match(faulty("crash-once", tmp_path), "nodes=20", games=6)
    assert [(fault.game, fault.side) for fault in report.faults] == [(1, "a")]
    assert len(list(tmp_path.iterdir())) == 2


def test_the_other_seats_share_a_forfeited_game(tmp_path):
    assert match("nodes=1", faulty("late-illegal"), games=3, players=3, out=tmp_path).score == 0.5
    for game in records(tmp_path):
        assert (game.names[game.forfeit.seat - 1], len(game.result.winners)) == ("B", 2)
        assert "(illegal move)" in game.source
    assert match(faulty("late-illegal"), "nodes=1", games=3, players=3).score == 0


def test_the_command_reports_in_words_and_in_json():
    arguments = ["match", "greedy", faulty("late-illegal"), "--games", "4", "--sprt", "0,10"]
    words = CliRunner().invoke(azul, arguments).stdout
    assert "A won 4, shared 0 and lost 0" in words
    assert "B lost 4 by illegal move" in words
    assert "SPRT    open" in words
    report = json.loads(CliRunner().invoke(azul, [*arguments, "--json"]).stdout)
    assert (report["score"], report["elo"], len(report["faults"])) == (1, None, 4)


def to_the_floor(position):
    return str(position.legal_moves()[-1])


def test_a_function_plays_a_level_and_the_games_are_rows(tmp_path):
    report = match(to_the_floor, "easy", games=4, out=tmp_path)
    assert repr(report).startswith("<Match: function=to_the_floor scores 0.0%")
    rows = [(row["game"], row["set"], row["seat"], row["share"], row["fault"]) for row in report.rows()]
    assert rows == [(1, 1, 1, 0, None), (2, 1, 2, 0, None), (3, 2, 1, 0, None), (4, 2, 2, 0, None)]
    assert match(to_the_floor, "level=easy", games=4, out=tmp_path).rows() == report.rows()
    by_action = match(lambda position: Actions().action(to_the_floor(position)), "easy", games=4)
    assert by_action.rows() == report.rows()


def test_a_faulty_function_is_told_so(tmp_path):
    with pytest.raises(ZeroDivisionError):
        match(lambda _: 1 / 0, "random")
    with pytest.raises(AzulError, match=r"Side B makes no legal move.*None"):
        match("random", lambda _: None)
    with pytest.raises(AzulError, match="top level of a file"):
        match(lambda position: to_the_floor(position), "random", jobs=2)
    match(lambda position: position.legal_moves()[0], "random", games=2, out=tmp_path)
    with pytest.raises(AzulError, match="a function or a network file has changed"):
        match(lambda position: position.legal_moves()[1], "random", games=2, out=tmp_path)
    late = match(lambda position: position.legal_moves()[0] if position.round < 2 else {}["x"], "random", games=2)
    assert "KeyError('x') at test_match_play.py:" in late.faults[0].detail


def nth(position, n):
    return position.legal_moves()[n]


@pytest.mark.parametrize("player", [lambda n: partial(nth, n=n), lambda n: lambda position: nth(position, n)])
def test_a_function_with_other_arguments_is_another_side(tmp_path, player):
    match(player(0), "random", games=2, out=tmp_path)
    assert match(player(0), "random", games=4, out=tmp_path).games == 4
    with pytest.raises(AzulError, match="has changed"):
        match(player(-1), "random", games=6, out=tmp_path)


def test_a_match_may_have_another_count_of_factories(tmp_path):
    assert match("random", "random", games=2, factory_count=3, out=tmp_path).factory_count == 3
    assert len(Game.load(tmp_path / "games" / "000001.json").start.factories) == 3
    with pytest.raises(AzulError, match="its factory_count is 3, not the default"):
        match("random", "random", games=4, out=tmp_path)
    with pytest.raises(AzulError, match="factory_count is 3, but in the positions it is 5"):
        match("random", "random", factory_count=3, positions=[Position.new(seed=1)])
