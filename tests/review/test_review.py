import json
import random
import re
from functools import cache
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from azul_core import AzulError, Deal, Game, Move, Position
from azul_search import Engine, Limits, Stop
from azul_search.cli.group import azul
from azul_search.play.games import play_game
from azul_search.review import review
from azul_search.review.analyst import analyst_for
from azul_search.review.moves import doubt, first_look, judge_try, verdict
from azul_search.review.page import render_page
from azul_search.review.text_graph import draw_graph

QUICK = Limits(nodes=150)
TABLES = [(2, "standard"), (2, "gray"), (3, "gray"), (4, "standard")]


@cache
def game_of(players, variant):
    engine, start = Engine(hash_mb=1), Position.new(players, variant=variant, seed=players)
    return play_game(start, lambda each: engine.hint(each, level="beginner", seed=1).best, lambda number: number)


@cache
def review_of(players, variant):
    return review(game_of(players, variant), QUICK)


def won_endgame():
    board = {"score": 60, "wall": ["BYRK.", ".....", ".....", ".....", "....."], "lines": ["W", "", "", "", ""]}
    return Position.from_dict({"factories": [""], "center": "BB", "marker": 2, "players": [board, {"score": 20}]})


@pytest.mark.parametrize(("players", "variant"), TABLES)
def test_each_step_is_judged_and_the_best_move_never_shows_a_loss(players, variant):
    game, found = game_of(players, variant), review_of(players, variant)
    assert found.complete
    assert [judged.move for judged in found.moves] == [step for step in game.steps if isinstance(step, Move)]
    assert [deal.step for deal in found.deals] == [None, *(i for i, s in enumerate(game.steps) if isinstance(s, Deal))]
    assert [point.position for point in found.graph] == list(range(len(game.steps) + 1))
    for judged in found.moves:
        position = game.positions()[judged.step]
        assert judged.seat == position.to_move
        assert (judged.best == judged.move) == (judged.verdict == "best") == (judged.loss == judged.points_lost == 0)
        assert judged.loss == pytest.approx(max(0, judged.best_win - judged.win), abs=1e-4)
        assert (judged.pv[0], judged.best_pv[0]) == (judged.move, judged.best)
        assert Game(position, judged.pv).final.round <= position.round + 1  # the line is legal
    assert {"best", "good"} < {judged.verdict for judged in found.moves}


@pytest.mark.parametrize(("players", "variant"), TABLES)
def test_the_summaries_add_up_and_luck_is_taken_from_the_others(players, variant):
    found = review_of(players, variant)
    for player in found.players:
        own = [judged for judged in found.moves if judged.seat == player.seat]
        assert player.moves == len(own) == sum(player.verdicts.values())
        assert player.loss == pytest.approx(sum(judged.loss for judged in own))
        assert player.luck == pytest.approx(sum(deal.luck[player.seat - 1] for deal in found.deals))
    assert all(sum(deal.luck) == pytest.approx(0, abs=0.01) for deal in found.deals)


@pytest.mark.parametrize("players", [2, 3])
def test_the_engines_own_moves_are_not_marked(players):
    engine, game = Engine(), Game(Position.new(players, seed=5))
    while game.final.phase == "draft":
        game = game.then(engine.hint(game.final, QUICK).best)
    verdicts = [judged.verdict for judged in review(game, QUICK).moves]
    assert set(verdicts) <= {"best", "good"}  # a second look searches further than the game did
    assert verdicts.count("good") <= 1


def test_the_same_take_from_an_identical_factory_is_best():
    board = {"score": 9, "lines": ["B", "Y", "K", "", "W"]}
    position = Position.from_dict({"factories": ["RRRR", "RRRR"], "players": [board, {}]})
    for move in map(Move.parse, ("1R4", "2R4")):
        (judged,) = review(Game(position, [move]), QUICK).moves
        assert (judged.verdict, judged.best, judged.pv[0]) == ("best", move, move)
        assert len(Game(position, judged.pv).steps) > 1


@pytest.mark.parametrize(("move", "points"), [("CB2", 0), ("CB3", 2), ("CBF", 4)])
def test_points_lost_show_in_a_won_game(move, points):
    (judged,) = review(Game(won_endgame(), [move]), QUICK).moves
    assert (str(judged.best), judged.loss, judged.points_lost, judged.exact) == ("CB2", 0, points, True)


def test_throwing_away_a_proved_win_is_a_blunder():
    fields = won_endgame().to_dict()
    fields["players"][1]["score"] = 68
    (judged,) = review(Game(Position.from_dict(fields), ["CBF"]), QUICK).moves
    assert (judged.best_win, judged.win, judged.loss, judged.verdict) == (1, 0, 1, "blunder")


@pytest.mark.parametrize(
    ("loss", "points", "expected"),
    [(0, 0, "best"), (0.049, 4.9, "good"), (0.05, 0, "inaccuracy"), (0, 5, "inaccuracy"), (0.1, 0, "mistake"),
     (0, 40, "mistake"), (0.2, 0, "blunder")],
)  # fmt: skip
def test_verdicts(loss, points, expected):
    assert verdict(loss, points) == expected


@pytest.mark.parametrize(
    ("loss", "error", "points", "points_error", "expected"),
    [(0.12, 0.09, 2, 1, "good"), (0.12, 0.05, 2, 1, "mistake"), (0, 0, 6, 5, "good"), (0.12, 0.09, 6, 1, "inaccuracy")],
)
def test_a_move_is_marked_only_when_its_loss_is_clear_of_its_error(loss, error, points, points_error, expected):
    assert verdict(loss, points, error, points_error) == expected


def test_a_verdict_in_doubt_gets_a_longer_look_and_a_smaller_error(examples):
    game = Game.load(examples / "game.json")
    analyst = analyst_for(Limits(nodes=20_000), None, None, 1, 0)
    first = first_look(analyst, game.positions()[5], game.steps[5], 5).move
    (judged,) = review(Game(game.positions()[5], game.steps[5:6]), analyst.limits).moves
    assert doubt(first) > 0
    assert 0 < judged.loss_error < first.loss_error
    assert Position.parse(judged.position) == game.positions()[5]
    assert replace(judge_try(analyst, game.positions()[5], judged.move, [first.best]), step=0) == judged


def test_luck_is_steady_between_efforts_and_seeds(examples):
    game = Game.load(examples / "game.json")
    index = [i for i, step in enumerate(game.steps) if isinstance(step, Deal)][1]
    one_deal = Game(game.positions()[index], game.steps[index : index + 1])
    low, high = (review(one_deal, Limits(nodes=nodes), seed=nodes).deals[0] for nodes in (2_000, 150_000))
    assert 0 < abs(low.luck[0] - high.luck[0]) < 0.05
    assert 0 < low.luck_error[0] < 0.08


def needs_a_white_tile(bag):
    """Seat 1 wins at once with white, and seat 2 with blue. One factory is dealt."""
    walls = [[row, ".....", ".....", ".....", "....."] for row in ("BYRK.", ".YRKW")]
    players = [{"score": 30, "wall": wall} for wall in walls]
    return Position.from_dict({"round": 5, "factories": [""], "players": players, "bag": bag})


def test_a_deal_is_lucky_for_the_seat_that_it_suits():
    position = needs_a_white_tile({"B": 10, "W": 2, "R": 8, "K": 8})
    (good,) = review(Game(position, [Deal(("WRRK",))]), QUICK).deals
    (bad,) = review(Game(position, [Deal(("BRRK",))]), QUICK).deals
    assert good.luck[0] > 0.1
    assert good.luck[0] > bad.luck[0]
    assert good.luck[1] == pytest.approx(-good.luck[0], abs=1e-3)


def test_the_only_possible_deal_is_no_luck():
    position = needs_a_white_tile({"W": 1, "R": 3})
    (deal,) = review(Game(position, [Deal(("WRRR",))]), QUICK).deals
    assert deal.luck == (0, 0)


def test_a_stopped_review_keeps_what_it_finished():
    game, stop, calls = game_of(2, "standard"), Stop(), []

    def progress(done, total):
        calls.append((done, total))
        if done == 4:
            stop.set()

    found = review(game, QUICK, stop=stop, progress=progress)
    assert not found.complete
    assert [judged.move for judged in found.moves] == list(game.steps[:11])  # a first look is a third of the work
    assert calls == [(done, len(game.steps)) for done in (1, 2, 3, 4)]
    assert "stopped after 11 moves" in render_page(game, found)


def test_an_infinite_review_is_refused():
    with pytest.raises(AzulError) as refusal:
        review(game_of(2, "standard"), Limits(infinite=True))
    assert refusal.value.field == "/infinite"


def test_the_text_graph_fits_any_width_and_ends_on_the_outcome():
    game, found = game_of(2, "standard"), review_of(2, "standard")
    (winner,) = game.result.winners
    for width in random.Random(0).sample(range(10, 250), 20):
        rows = draw_graph(found, winner, width=width, height=4)
        assert max(map(len, rows)) <= width
        assert rows[0].endswith("█")
        assert len(rows[0]) == len(rows[3])


def test_the_page_is_self_contained_and_names_stay_text():
    game = game_of(2, "standard")
    game = Game(game.start, game.steps[:14], names=["<script>alert(1)</script>", "' onclick='x\x1b"])
    page, tags = render_page(game, review(game, QUICK)), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    assert not {"script", "link", "img"} & {tag for tag, _ in tags}
    assert not any({"onclick", "src"} & attributes.keys() for _, attributes in tags)
    assert not re.search(r"url\(|@import|\x1b", page)
    targets = {f"#{attributes['id']}" for tag, attributes in tags if tag == "details"}
    assert len(targets) == 13
    assert set() < {attributes["href"] for tag, attributes in tags if tag == "a"} <= targets


@pytest.fixture
def record(tmp_path):
    game = game_of(2, "standard")
    Game(game.start, game.steps[:14], names=["Ada\x1b[2J\x9b2J", "[bold]Bo"]).save(tmp_path / "game.txt")
    return str(tmp_path / "game.txt")


def test_the_command_prints_the_report_and_writes_the_page(record, tmp_path):
    run = CliRunner().invoke(azul, ["review", record, "--nodes", "150", "--html", str(tmp_path / "page.html")])
    assert run.exit_code == 0
    assert "\x1b" not in run.output
    assert all(words in run.stdout for words in ("Round 2", "Luck of the deal", "Win chance of Ada", "[bold]Bo"))
    assert "<svg" in (tmp_path / "page.html").read_text()


def test_the_command_prints_the_reply_as_json(record):
    run = CliRunner().invoke(azul, ["review", record, "--nodes", "150", "--json"])
    assert json.loads(run.stdout) == {"id": None, "ok": True, **review(Game.load(record), QUICK).to_dict()}
    assert run.stdout.removesuffix("\n").isprintable()


def test_the_page_never_replaces_the_game(record):
    before = Game.load(record)
    run = CliRunner().invoke(azul, ["review", record, "--html", record])
    assert "is the game itself" in run.stderr
    assert Game.load(record) == before


def test_a_record_with_no_steps_is_reviewed(tmp_path):
    Game(won_endgame()).save(tmp_path / "game.json")
    run = CliRunner().invoke(azul, ["review", str(tmp_path / "game.json"), "--html", str(tmp_path / "page.html")])
    assert run.exit_code == 0
    assert "Unfinished, in round 1, at 60 to 20." in run.stdout
