import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from azul_core import Deal, Game, Position
from azul_core.machine.locks import InUse, lock_file
from azul_search.cli.group import azul
from azul_search.play.session import Session

DEAL = "bbyr kkwr yyyy rrwb kkkw"
FIXTURE = Path(__file__).parents[1] / "fixtures" / "play-v1.json"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def play(arguments, *typed):
    return CliRunner().invoke(azul, ["play", *arguments.split()], input="".join(f"{line}\n" for line in typed))


def steps(path="azul-game-1.json"):
    return [" ".join(step.factories) if isinstance(step, Deal) else str(step) for step in Game.load(path).steps]


@pytest.mark.parametrize("arguments", ["beginner easy", "easy easy easy --variant gray --factory-count 4"])
def test_engines_play_to_the_end_and_a_seed_repeats_the_game(arguments):
    runs = [play(f"{arguments} --seed 3") for _ in range(2)]
    assert [run.exit_code for run in runs] == [0, 0]
    assert Game.load("azul-game-1.json").result
    assert Game.load("azul-game-1.json") == Game.load("azul-game-2.json")


def test_people_can_type_the_last_deal_and_round_of_a_gray_game():
    play("beginner beginner --variant gray --seed 3 --save engines.json")
    record = Game.load("engines.json")
    last_deal = max(index for index, step in enumerate(record.steps) if isinstance(step, Deal))
    start = record.positions()[last_deal].to_line()
    run = play(f"human human --position {start} --real-deals", *steps("engines.json")[last_deal:])
    assert "azul review azul-game-1.json" in run.output
    assert Game.load("azul-game-1.json").final == record.final


def test_bad_input_is_explained_and_costs_nothing():
    run = play("human human --real-deals", "hint", "bbyr", "bbyx", DEAL, "what\x1b", "3R1", "", "3 yellow 4")
    assert run.exit_code == 0
    assert "is not a move" in run.output
    assert "\x1b" not in run.output
    assert steps() == ["BBYR RKKW YYYY BRRW KKKW", "3Y4"]


def test_undo_takes_back_the_persons_move_with_the_engines_reply_and_then_the_deal():
    play("human easy --real-deals --save a.json", DEAL, "3Y4")
    assert len(steps("a.json")) == 3
    play("--resume a.json", "undo")
    assert len(steps("a.json")) == 1
    assert "nothing to undo" in play("--resume a.json", "u", "u").output
    assert steps("a.json") == []


def test_hint_lists_moves_with_reasons_and_plays_none():
    line = Position.from_dict({"factories": [""], "center": "BBR", "players": [{}, {}]}).to_line()
    run = play(f"--position {line}", "hint", "quit", "CB2")
    assert "Takes the marker" in run.output
    assert steps() == []


def test_a_resumed_game_goes_on_as_if_never_left():
    play("beginner easy --seed 4 --save whole.json")
    whole = Game.load("whole.json")
    Game(whole.start, whole.steps[:7], whole.names, whole.source).save("part.txt")
    play("--resume part.txt")
    assert Game.load("part.txt") == whole


def test_a_resumed_game_can_change_its_players_and_keeps_their_names():
    play("Ada=human easy --save a.json")
    play("human hard --resume a.json")
    assert Game.load("a.json").names == ("Ada", "Player 2 (hard)")


def test_a_game_saved_by_the_first_release_resumes():
    session = Session.resume(Game.load(FIXTURE))
    assert (session.players, session.seed, session.real_deals) == (("human", "easy"), 7, True)


def test_no_file_of_the_user_is_written_over():
    Path("mine.txt").write_text(f"# my notes\n{DEAL}: 3Y4\n")
    assert "exists already" in play("--save mine.txt").stderr
    play("human human --resume mine.txt", "1B2")
    assert Path("mine.txt").read_text().startswith("# my notes")
    assert steps() == ["3Y4", "1B2"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("human", "2 to 4 players"),
        ("human hrad", "not 'hrad'"),
        ("--resume x --variant gray", "--variant is for a new game"),
        ("--save nowhere/a.json", "nowhere/a.json"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    run = play(arguments)
    assert run.exit_code != 0
    assert cause in run.stderr
    assert not list(Path().iterdir())


def test_a_file_takes_one_game_at_a_time():
    play("human human --real-deals --save a.json", DEAL)
    Path("link.json").symlink_to("a.json")
    command = [sys.executable, "-m", "azul_search", "play", "--resume", "a.json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert b"Saving to a.json" in first.stdout.readline()
        for second in "--resume a.json", "--resume link.json", "--resume a.json --save a.json":
            assert "Another `azul play` is saving to" in play(second, "1B2").stderr
        assert play("--resume a.json --save b.json", "1B2").exit_code == 0
        first.communicate(b"3Y4\n")
    assert (steps("a.json")[1:], steps("b.json")[1:]) == (["3Y4"], ["1B2"])
    assert sorted(path.name for path in Path().iterdir()) == ["a.json", "b.json", "link.json"]


def test_a_new_game_passes_over_a_name_that_another_is_about_to_use():
    with lock_file("azul-game-1.json", InUse("", "")):
        assert "Saving to azul-game-2.json" in play("").output
