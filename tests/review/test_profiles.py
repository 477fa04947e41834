import json
import random
import re
import signal
import statistics
import subprocess
import sys
from functools import cache
from html.parser import HTMLParser

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from azul_core import AzulError, Game, Move, Position
from azul_search import Limits
from azul_search.cli.group import azul
from azul_search.reasons.differences import kind_by_lines
from azul_search.review import Review, own_games, profile, review


@pytest.mark.parametrize(
    ("board", "other", "table", "played", "best", "kind"),
    [
        ({"score": 9}, {}, {"center": "BBBY"}, "CB1", "CB3", "floor"),
        ({"score": 9}, {}, {"center": "BBBY"}, "CB3", "CB1", None),
        ({"score": 20, "floor": "KKKKKKK"}, {}, {"center": "BBBY"}, "CB1", "CB3", None),  # a full floor costs no more
        ({"wall": [".Y...", "W...."]}, {}, {"center": "BBY"}, "CB3", "CB2", "open_line"),
        (
            {},
            {"score": 9, "lines": ["", "", "RR"], "wall": ["B.R.W", "W.Y.K"]},
            {"center": "RY"},
            "CY4 CR3",
            "CR4 CY4",
            "denial",
        ),
    ],
)
def test_a_mistake_in_an_old_review_gets_its_kind_from_the_expected_lines(
    case, board, other, table, played, best, kind
):
    lines = ([Move.parse(move) for move in line.split()] for line in (best, played))
    assert kind_by_lines(case(board, other, **table), *lines) == kind


def short_game(seed, names=("Ada", "Bo"), length=4):
    dice, game = random.Random(seed), Game(Position.new(seed=seed), names=names)
    for _ in range(length):
        game = game.then(dice.choice(game.final.legal_moves()))
    return game


@cache
def real_review():
    return review(short_game(1, length=8), Limits(nodes=300))


def losing(losses, names=("Ada", "Bo")):
    """A review in which seat 1 has these losses."""
    found = real_review()
    moves = tuple(replace(found.moves[0], loss=loss, verdict="good") for loss in losses)
    return replace(found, moves=moves, players=tuple(map(lambda p, n: replace(p, name=n), found.players, names)))


def test_rounds_kinds_and_games_each_add_up():
    summed = profile([real_review(), losing([0.01, 0.03])])
    own = [move.loss for move in real_review().moves if move.seat == 1] + [0.01, 0.03]
    assert summed.overall.loss == pytest.approx(statistics.mean(own), abs=1e-5)
    assert summed.overall.mistakes > 0
    assert sum(kind.loss for kind in summed.kinds) == pytest.approx(summed.overall.loss, abs=1e-4)
    for parts in (summed.kinds, summed.rounds, summed.games):
        assert sum(part.moves for part in parts) == len(own)
        assert sum(part.share for part in parts) == pytest.approx(1, abs=1e-3)


def test_the_error_is_between_games_and_never_under_that_between_moves():
    assert profile([losing([0.0] * 20), losing([0.04] * 20)]).overall.loss_error == 0.02
    alike = profile([losing([0.0, 0.04])] * 2).overall
    assert alike.loss_error == pytest.approx(statistics.stdev([0, 0.04] * 2) / 2, abs=1e-5)


def test_a_trend_needs_four_games_and_a_clear_change():
    bad, good, mixed = losing([0.08, 0.1] * 5), losing([0.0, 0.02] * 5), losing([0.0, 0.2])
    assert profile([bad, good, good]).trend is None
    assert profile([bad, bad, good, good]).trend.change == -0.08
    orders = [bad, bad, good, good], [good, good, bad, bad], [mixed, good, good, good]
    assert [profile(order).trend.direction for order in orders] == ["better", "worse", "unclear"]


def test_the_player_is_found_in_any_seat_and_spelling():
    reviews = [losing([0.1], ["Bo", "Zoë"]), losing([0.2], [" ZOE\u0308", "Cy"])]
    summed = profile(reviews)
    assert (summed.player, summed.overall.loss, [game.key for game in summed.games]) == ("Zoë", 0.2, ["1"])
    assert profile(reviews, "cy").overall.moves == 0
    with pytest.raises(AzulError, match="The games have Zoë, Bo, Cy"):
        profile(reviews, "Di")


def test_a_review_comes_back_from_json():
    unsure = replace(real_review(), moves=(replace(real_review().moves[0], loss_error=float("inf")),))
    for found in (real_review(), unsure):
        assert Review.from_dict(json.loads(json.dumps(found.to_dict()))) == found
    fields = real_review().to_dict()
    fields["moves"][1]["best"] = "9Z"
    with pytest.raises(AzulError) as refusal:
        Review.from_dict(fields)
    assert refusal.value.field == "/moves/1/best"


def run(*words):
    return CliRunner().invoke(azul, ["review", *map(str, words), "--nodes", "50"])


@pytest.fixture
def folder(tmp_path):
    short_game(1, ["Bo", "Ada"]).save(tmp_path / "game-10.txt")
    (tmp_path / "game-9.jsonl").write_text(f"{short_game(2).to_json()}\n{short_game(3, ['ada', 'Cy']).to_json()}\n")
    return tmp_path


def test_a_folder_is_summed_up_in_order_whatever_the_jobs(folder):
    short_game(2).save(folder / "repeat.txt")
    short_game(4, ["Di", "Ed"]).save(folder / "strangers.json")
    (folder / "notes.txt").write_text("Buy milk")
    alone, together = run(folder, "--json"), run(folder, "--json", "--jobs", 2)
    assert (alone.exit_code, alone.stdout) == (1, together.stdout)
    assert all(words in alone.stderr for words in ("notes.txt: Line 1", "repeat.txt is the same", "3 of the 4 games"))
    reply = json.loads(alone.stdout)
    assert [game["label"] for game in reply["profile"]["games"]] == ["v Bo", "v Cy", "v Bo"]
    assert [game["number"] for game in reply["games"]] == [1, 2, 1]
    assert reply["profile"] == profile([Review.from_dict(game["review"]) for game in reply["games"]]).to_dict()


def test_a_game_counts_once_however_it_is_named_or_cut():
    whole, nameless = short_game(1, length=8), short_game(1, None, length=8)
    midway, tail = short_game(1), Game(whole.positions()[3], whole.steps[3:], ["ada", "Bo"])
    assert own_games([midway, whole, tail, whole], "Ada") == {1: whole}
    assert own_games([nameless, whole], "Ada") == own_games([nameless, midway], "Ada") == {0: whole}
    assert own_games([midway, conceded := midway.forfeited(2)]) == {1: conceded}
    assert own_games([short_game(1, ["Cy", "Di"]), whole], "Cy") == {0: short_game(1, ["Cy", "Di"])}
    other_way = midway.then(next(move for move in midway.final.legal_moves() if move != whole.steps[4]))
    assert list(own_games([whole, other_way, short_game(1, ["Bo", "Ada"])], "Ada")) == [0, 1, 2]
    assert own_games([replace(real_review(), moves=real_review().moves[:3]), real_review()]) == {1: real_review()}


def test_one_person_may_have_several_names(tmp_path):
    assert profile([losing([0.1]), losing([0.3], ["ada92", "Bo"])], ["Ada", "ADA92"]).overall.loss == 0.2
    games = [
        short_game(1, length=2),
        short_game(1, None),
        short_game(1, ["ada92", "Bo"]),
        short_game(2, ["Cy", "ada92"]),
    ]
    (tmp_path / "games").write_text("\n".join(game.to_json() for game in games))
    done = run(tmp_path / "games", "--player", "Ada", "--player", "ada92", "--player", "Adda", "--json")
    summed = json.loads(done.stdout)["profile"]
    assert (summed["player"], len(summed["games"]), summed["overall"]["moves"]) == ("Ada", 2, 4)
    assert done.stderr.count("No player is named 'Adda'") == 1


def test_a_run_goes_on_from_the_reviews_in_its_folder(folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    whole = run(folder, "--json", "--out", out).stdout
    kept, lost, _ = out.glob("review-*.json")
    lost.unlink()
    written = kept.stat().st_ino
    assert run(folder, "--json", "--out", out).stdout == whole == run(folder, "--json").stdout
    assert (lost.exists(), kept.stat().st_ino) == (True, written)
    assert run(folder / "game-10.txt", "--out", out).stdout == run(folder / "game-10.txt").stdout
    assert "whose seed is 0, not 1" in run(folder, "--out", out, "--seed", 1).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="a folder that not even root may write in")
def test_a_page_that_cannot_be_written_is_refused_before_the_work(folder):
    refused = run(folder, "--html", "/proc/page.html")
    assert (refused.exit_code, "cannot be written" in refused.stderr, "Reviewing" in refused.stderr) == (2, True, False)


def test_a_person_is_chosen_before_the_engine_that_they_played(tmp_path):
    for seed in (1, 2):
        game, source = short_game(seed), "azul play: players easy human, seed 1, random deals"
        Game(game.start, game.steps, names=game.names, source=source).save(tmp_path / f"{seed}.json")
    assert "Bo lost" in run(tmp_path).stdout


def test_names_stay_text_in_the_terminal_and_the_page(tmp_path):
    for seed in range(4):
        short_game(seed, ["<script>[bold]\x1b[2J", "' onclick='x"]).save(tmp_path / f"<img src=x>'{seed}.json")
    for _ in range(2):  # the second run finds the first one's page in the folder
        done = run(tmp_path, "--html", tmp_path / "page.html")
        assert done.exit_code == 0
    assert "<script>[bold]\\x1b[2J lost" in done.stdout
    assert "\x1b" not in done.output
    page, tags, parser = (tmp_path / "page.html").read_text(), [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(page)
    assert "details" in tags
    assert not {"script", "img", "src", "onclick"} & set(tags)
    assert not re.search(r"url\(|@import|\x1b", page)


def test_what_cannot_work_is_refused_before_any_search(folder):
    (folder / "empty").mkdir()
    assert "is the game itself" in run(folder, "--html", folder / "game-10.txt").stderr
    assert "--player: No player is named 'Di'" in run(folder, "--player", "Di").stderr
    assert "There is no game to review" in run(folder / "empty").stderr


def test_messages_name_the_folders_of_two_matches(tmp_path):
    folders = [tmp_path / name / "games" for name in ("one", "two")]
    for each in folders:
        each.mkdir(parents=True)
        short_game(1, length=0).save(each / "1.json")
    assert f"give {folders[0]}" in run(tmp_path / "one").stderr
    assert f"{folders[1] / '1.json'} is the same game as {folders[0] / '1.json'}" in run(*folders).stderr


def test_games_with_no_move_are_summed_up(tmp_path):
    short_game(1, length=0).save(tmp_path / "game.json")
    assert "over 0 moves" in run(tmp_path, "--html", tmp_path / "page.html").stdout


def test_ctrl_c_sums_up_the_finished_games(tmp_path):
    (tmp_path / "games").write_text("\n".join(short_game(seed).to_json() for seed in range(10)))
    words = [sys.executable, "-m", "azul_search", "review", tmp_path / "games", "--time-ms", "9", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"Reviewing"))
        process.send_signal(signal.SIGINT)
        reply = json.loads(process.communicate(timeout=60)[0])
    assert (process.returncode, reply["complete"]) == (130, False)
    assert 0 < len(reply["games"]) == len(reply["profile"]["games"]) < 10
