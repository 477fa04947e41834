"""NumPy's numbers serve as Python's, and a warning reaches the user of each face."""

import numpy as np
import pytest
from click.testing import CliRunner
from engine_client import LAST_MOVE, ask, lines, stream

from azul_core import AzulError, Game, Position, perft
from azul_search import Engine, Limits, hint, lab
from azul_search.cli.group import azul
from azul_search.review import review
from azul_search.web.games import open_file

OPENING = Position.new(seed=1)
SEAT_1_PLACES = "0_0_0.B-0-0-0-0_0.R-0-0-0-0_gray_turn2"
FOUR_FACTORIES = "names: Ann, Ben\nBBYR YRKK BYYK BYKW: 1B2"


@pytest.mark.parametrize("n", [np.int64, np.uint8])
def test_a_numpy_integer_serves_as_an_int(n):
    def answers(n):
        game = Game(Position.from_dict(LAST_MOVE), ["CW1"])
        return [
            hint(OPENING, nodes=n(50), depth=n(3), top=n(2), threads=n(1), seed=n(200)).moves,
            Engine(hash_mb=n(2)).hint(OPENING, Limits(nodes=n(50)), progress=id, progress_ms=n(9)).moves,
            perft(Position.new(n(3), seed=n(1), factory_count=n(4)), n(2)),
            review(game, Limits(nodes=n(50)), threads=n(1), seed=n(255)),
        ]

    assert answers(n) == answers(int)


def test_limits_hold_plain_values():
    limits = Limits(np.float32(1.5), np.int64(2), np.int8(3), np.False_)
    assert repr(limits) == "Limits(time_ms=1.5, nodes=2, depth=3, infinite=False, clock_ms=None, increment_ms=None)"


@pytest.mark.parametrize("value", [np.True_, np.float64(2), np.array([2]), np.int64(-1)])
def test_other_numpy_values_are_no_count(value):
    with pytest.raises(AzulError, match="whole number"):
        Limits(nodes=value)


def test_the_lab_can_store_numpy_integers(tmp_path):
    one, two = np.int64(1), np.int64(2)
    common = {"players": two, "seed": one, "jobs": one}
    report = lab.match("greedy", "depth=1", games=two, sprt=(one, two), timeout=np.int64(60), out=tmp_path, **common)
    assert report.games == 2
    assert len(lab.selfplay(tmp_path / "data", one, nodes=two, **common)) == 1


def test_a_reply_carries_the_warnings_of_its_own_request():
    asked = {"op": "legal", "position": SEAT_1_PLACES}
    first, clean, again = stream(lines(asked, {"op": "legal", "position": OPENING.to_line()}, asked))
    assert [warning["field"] for warning in first["warnings"]] == ["/position/to_move"]
    assert "warnings" not in clean
    assert again == first
    assert ask("review", game=FOUR_FACTORIES, depth=1)["warnings"][0]["field"] == "/game/start/factories"


def test_a_command_prints_a_warning_beside_its_output():
    result = CliRunner().invoke(azul, ["show", SEAT_1_PLACES, "--line"])
    assert "_turn1" in result.stdout
    assert result.stderr.startswith("Warning: Seat 1 places first")


def test_the_board_gets_the_warnings_of_a_file():
    (warning,) = open_file(FOUR_FACTORIES.encode())["warnings"]
    assert "4 factories" in warning
