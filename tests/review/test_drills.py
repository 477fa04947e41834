import json
import time
from datetime import datetime

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from azul_core import AzulError, Game, Move, Position
from azul_search import Engine, Limits, Stop
from azul_search.cli.deck_file import open_deck
from azul_search.cli.group import azul
from azul_search.review import Deck, Drill, add_mistakes, add_puzzle, next_drill, review, try_drill

QUICK = Limits(nodes=2_000)


def last_move(score=10):
    """Ada wins by CB2, CB3 or CB4, and loses if the blue go to the floor."""
    board = {"score": score, "wall": ["BYRK.", ".....", ".....", ".....", "....."], "lines": ["W", "", "", "", ""]}
    return Position.from_dict(
        {"factories": [""], "center": "BB", "marker": 2, "players": [board, {"score": score + 7}]}
    )


def blunder():
    return Game(last_move(), ["CBF"], names=["Ada", "Bo"])


def deck_of(count):
    best = Move.parse("CB2")
    return Deck(
        drills=tuple(Drill(position=last_move(10 + n).to_line(), best=best, loss=1 - n / 10) for n in range(count))
    )


def tried(deck, move, now=0):
    return try_drill(deck, deck.drills[0].position, move, now, QUICK)


def test_only_the_players_clear_mistakes_become_drills():
    found = review(blunder(), QUICK)
    deck = add_mistakes(Deck(), [found], "Ada")
    assert [(Position.parse(each.position), str(each.played)) for each in deck.drills] == [(last_move(), "CBF")]
    assert add_mistakes(Deck(), [found], "Bo") == Deck()
    unsure = replace(found, moves=(replace(found.moves[0], loss_error=0.6, points_lost_error=9),))
    assert add_mistakes(Deck(), [unsure]) == Deck()
    missed = tried(deck, "CBF").deck
    assert add_mistakes(missed, [found]) == missed


@pytest.mark.parametrize(("move", "solved"), [("CB2", True), ("c blue 3", True), ("CBF", False), (None, False)])
def test_a_move_as_good_as_the_best_solves_a_drill(move, solved):
    attempt = tried(deck_of(1), move)
    assert attempt.solved == solved
    assert attempt.deck.counts(0)["learnt" if solved else "due"] == 1


def test_an_illegal_or_stopped_try_is_not_judged():
    with pytest.raises(AzulError) as refusal:
        tried(deck_of(1), "CY1")
    assert refusal.value.field == "/move"
    stop = Stop()
    stop.set()
    assert try_drill(deck_of(1), last_move().to_line(), "CB2", 0, stop=stop) is None
    assert add_puzzle(Deck(), 1, stop=stop) == Deck()


def test_a_missed_drill_comes_back_after_three_others():
    deck, asked = deck_of(5), []
    lines = [drill.position for drill in deck.drills]
    while drill := next_drill(deck, 0, asked):
        deck = try_drill(deck, drill.position, "CB2" if asked else "CBF", 0, QUICK).deck
        asked.append(drill.position)
    assert [lines.index(line) for line in asked] == [0, 1, 2, 3, 0, 4]


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as changed:
        changed.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set")
def test_it_then_waits_one_three_and_seven_days_of_the_calendar(in_berlin):
    def march(day, hour=0):
        return datetime(2026, 3, day, hour).timestamp()

    deck, day = tried(deck_of(1), "CBF").deck, 20
    for days, words in (1, "in a day"), (3, "in 3 days"), (7, "in 7 days"):  # summer time starts on the 29th
        attempt = tried(deck, "CB2", march(day, 23))
        deck, day = attempt.deck, day + days
        assert words in attempt.text
        assert next_drill(deck, march(day) - 1) is None
        assert tried(deck, "CB2", march(day) - 1).deck == deck
        assert next_drill(deck, march(day)) == deck.drills[0]
    assert tried(deck, "CB2", march(day)).deck.counts(0)["learnt"] == 1
    assert tried(deck, "CBF", march(day)).deck.drills[0].streak == 0
    stored = Deck(drills=(replace(deck.drills[0], due=march(21, 20)),))  # a time of day, as older decks have
    assert [stored.counts(now)["due"] for now in (march(20, 23), march(21, 19))] == [0, 1]


def test_a_puzzle_is_new_and_a_longer_search_agrees_with_it():
    deck = add_puzzle(add_puzzle(Deck(), 1, Limits(nodes=10_000)), 1, nodes=10_000)
    assert len({drill.position for drill in deck.drills}) == 2
    for drill in deck.drills:
        hint = Engine().hint(Position.parse(drill.position), Limits(nodes=400_000), top=2)
        assert (hint.best, hint.too_close) == (drill.best, False)


def test_a_stored_deck_opens(fixtures):
    fields = json.loads((fixtures / "drills-1.json").read_text())
    drills = [each | {"origin": "", "names": []} for each in fields["drills"]]
    assert Deck.from_dict(fields).to_dict() == fields | {"drills": drills}
    assert Deck.from_dict(fields).counts(0)["due"] == 1


def drill(path, typed, *words):
    return CliRunner().invoke(azul, ["drill", *map(str, words), "--deck", str(path), "--nodes", "20000"], input=typed)


def test_a_miss_comes_back_in_the_next_run_and_no_game_is_reviewed_twice(tmp_path):
    blunder().save(game := tmp_path / "game.json")
    deck = tmp_path / "deck.json"
    assert "Say with --player" in drill(deck, "", game).stderr
    first = drill(deck, "\x1b[2J\nCY1\nCBF\n", game, "--player", "Ada", "--count", 1).stdout
    assert all(words in first for words in ("1 new drill from 1 new game", "Missed (the floor)", "Solved 0 of 1"))
    assert "\x1b" not in first
    second = drill(deck, "CB2\n", game, "--player", "ada", "--count", 1).stdout
    assert all(words in second for words in ("from 0 new games", "missed before", "comes back in a day"))


def test_a_game_in_a_deck_is_known_under_another_name_and_by_an_older_key(tmp_path):
    blunder().save(game := tmp_path / "game.json")
    (old := tmp_path / "old.json").write_text(json.dumps(Deck(games=("104a4e97361c8fa6",)).to_dict()))
    assert "from 0 new games" in drill(old, "", game, "--player", "ada92", "--player", "Ada", "--count", 0).stdout
    assert "from 1 new game" in drill(new := tmp_path / "new.json", "", game, "--player", "Ada", "--count", 0).stdout
    Game(last_move(), ["CBF"], names=["Countess", "Bo"]).save(game)
    assert "from 0 new games" in drill(new, "", game, "--player", "Countess", "--count", 0).stdout
    assert "from 1 new game" in drill(new, "", game, "--player", "Bo", "--count", 0).stdout


def test_an_unreadable_file_fails_the_run_and_a_limit_is_blamed_by_its_flag(tmp_path, monkeypatch):
    blunder().save(game := tmp_path / "game.json")
    done = drill(deck := tmp_path / "deck.json", "", game, tmp_path / "missing", "--player", "Ada", "--count", 0)
    assert (done.exit_code, "1 new drill" in done.stdout, "could not be read" in done.stderr) == (1, True, True)
    monkeypatch.setattr("azul_search.review.puzzles.MOST_GAMES", 0)
    assert "Error: --nodes: 0 games held no clear puzzle" in drill(deck, "skip\n").stderr


def test_a_review_can_fill_the_deck(tmp_path):
    blunder().save(game := tmp_path / "game.json")
    CliRunner().invoke(azul, ["review", str(game), "--player", "Ada", "--deck", str(tmp_path / "deck.json")])
    assert "from Ada v Bo (game.json), round 1" in drill(tmp_path / "deck.json", "quit\n").stdout


def test_with_no_games_there_are_puzzles(tmp_path):
    done = drill(tmp_path / "deck.json", "show\n", "--count", 1, "--seed", 1)
    assert all(words in done.stdout for words in ("a puzzle", "The best move is", "1 due"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"format": "azul-drills", "ver', "not JSON"),
        ("[]", "no deck of drills"),
        (blunder().to_json(), "no deck of drills"),
        ('{"format": "azul-drills", "version": 2}', "version 2"),
        ('{"format": "azul-drills", "version": 1, "drills": [{"position": 3}]}', "drills[0].position"),
        (json.dumps(deck_of(1).to_dict()).replace("CB2", "CY2"), "Drill 1"),
    ],
)
def test_a_file_that_is_no_deck_is_refused_and_left_alone(tmp_path, content, cause):
    (path := tmp_path / "deck.json").write_text(content)
    done = drill(path, "")
    assert (done.exit_code, path.read_text()) == (1, content)
    assert cause in done.stderr


def test_a_deck_takes_one_run_at_a_time(tmp_path):
    with open_deck(str(tmp_path / "deck.json")):
        assert "Another run" in drill(tmp_path / "deck.json", "").stderr
