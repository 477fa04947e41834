"""A position from a real table, whose lid nobody has counted."""

import subprocess
import sys

import pytest

from azul_core import AzulError, Deal, Game, Position
from azul_search.web import lid


def without_lid(position):
    return Position.from_dict(position.to_dict() | {"bag": None, "lid": None})


def from_round(game, number):
    at = next(index for index, each in enumerate(game.positions()) if each.round == number and each.phase == "draft")
    return Game(game.positions()[at], game.steps[at:])


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("number", [2, 3, 4, 5])
def test_no_real_deal_is_refused(random_game, players, number):
    for seed in range(8):
        real = from_round(random_game(seed, players=players), number)
        start = lid.estimated(without_lid(real.start))
        for count in (index + 1 for index, step in enumerate(real.steps) if isinstance(step, Deal)):
            assert without_lid(lid.fitted(start, real.steps[:count]).final) == without_lid(real.positions()[count])


@pytest.mark.parametrize(("players", "number"), [(2, 3), (2, 5), (3, 3), (3, 4), (4, 2), (4, 3)])
def test_the_estimate_has_the_real_size_up_to_the_first_refill(random_game, players, number):
    real = from_round(random_game(1, players=players), number).start
    assert sum(lid.estimated(without_lid(real)).lid.values()) == sum(real.lid.values())


def test_a_deal_that_no_lid_allows_is_refused(case):
    start = case({"lines": ["", "", "", "BBB", "BBBB"]}, marker="center", round=3)
    with pytest.raises(AzulError, match="blue"):
        lid.fitted(start, [Deal(("BBBB",) * 4 + ("RRRR",))])


def test_the_handlers_need_no_server():
    script = "import sys, azul_search.web.handlers; sys.exit('starlette' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
