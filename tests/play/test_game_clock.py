import json

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Game, Position
from azul_search import Engine, Limits, hint
from azul_search.cli.group import azul
from azul_search.play.game_clock import REPLY_MS, allotted_ms
from azul_search.play.games import turns
from azul_search.protocol.answer import answer
from azul_search.review import review

OPENING = Position.new(seed=1)
KINDS = [(2, "standard"), (2, "gray"), (3, "standard"), (4, "gray")]


def seat_1s_positions(players, variant, seed):
    played = turns(Position.new(players, variant=variant, seed=seed), lambda each: hint(each, depth=1).best, seed)
    return [before for before, _, _ in played if before.to_move == 1 and before.legal_moves()]


@pytest.mark.parametrize(("players", "variant"), KINDS)
@pytest.mark.parametrize(("start", "increment"), [(20, 0), (1000, 0), (5, 1000), (60_000, 500)])
def test_a_clock_lasts_the_game_though_every_move_takes_all_its_time_and_the_pipes(players, variant, start, increment):
    for seed in range(3):
        clock = start
        for position in seat_1s_positions(players, variant, seed):
            clock -= allotted_ms(position, clock, increment) + REPLY_MS
            assert clock > 0
            clock += increment


@pytest.mark.parametrize(("players", "variant"), KINDS)
def test_most_of_a_clock_is_spent_by_the_games_end(players, variant):
    clock = 10_000
    for position in seat_1s_positions(players, variant, 1):
        clock -= allotted_ms(position, clock, 0)
    assert clock < 2_500


def test_a_rounds_first_take_gets_more_than_its_last_and_a_forced_move_nothing():
    assert allotted_ms(OPENING, 1000, 0) > 3 * allotted_ms(Position.parse("0-0-0-0-0_RB_0_0"), 1000, 0) > 0
    board = {"lines": ["B", "B", "B", "B", "B"]}
    forced = Position.from_dict({"factories": [""], "center": "R", "players": [board, {}]})
    assert hint(forced, clock_ms=10**8).depth == 1


def test_an_increment_is_spent_too_but_not_before_it_is_there():
    assert allotted_ms(OPENING, 1000, 100) > allotted_ms(OPENING, 1000, 0) + 50
    assert allotted_ms(OPENING, 100, 10**6) < 50


def test_an_empty_clock_gives_a_look_one_move_ahead_and_other_limits_still_hold():
    assert hint(OPENING, depth=1, top=2).moves == hint(OPENING, clock_ms=0, top=2).moves
    assert hint(OPENING, clock_ms=10**8, nodes=3000).nodes <= 3100
    assert hint(OPENING, clock_ms=10**8, time_ms=0).depth == 1
    assert hint(OPENING, clock_ms=10**8, level="easy").best == hint(OPENING, level="easy").best


def test_the_protocol_and_the_command_take_a_clock():
    line = OPENING.to_line()
    assert answer({"position": line, "clock_ms": 0, "increment_ms": "5"}, Engine()).depth == 1
    assert answer({"position": line, "clock_ms": 10**6, "depth": 3}, Engine()).depth == 3
    assert json.loads(CliRunner().invoke(azul, ["hint", line, "--clock-ms", "0", "--json"]).stdout)["depth"] == 1
    assert "needs --clock-ms" in CliRunner().invoke(azul, ["hint", line, "--increment-ms", "5"]).stderr


def test_the_default_increment_may_be_given_without_a_clock():
    line = OPENING.to_line()
    assert answer({"position": line, "depth": 2, "increment_ms": 0}, Engine()).depth == 2
    printed = CliRunner().invoke(azul, ["hint", line, "--depth", "2", "--increment-ms", "0", "--json"]).stdout
    assert json.loads(printed)["depth"] == 2


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"clock_ms": -1}, "/clock_ms"),
        ({"clock_ms": float("nan")}, "/clock_ms"),
        ({"increment_ms": 5}, "/increment_ms"),
        ({"clock_ms": 5, "increment_ms": True}, "/increment_ms"),
        ({"clock_ms": 5, "infinite": True}, "/infinite"),
    ],
)
def test_a_wrong_clock_is_refused_by_name(given, field):
    with pytest.raises(AzulError) as refusal:
        Limits(**given)
    assert refusal.value.field == field


def test_a_review_refuses_a_clock(fixtures):
    with pytest.raises(AzulError, match="no game clock"):
        review(Game.load(fixtures / "game-1.json"), Limits(clock_ms=100))


def test_a_move_with_no_rival_saves_its_time_unless_more_are_to_be_listed():
    def nodes(top=1, **clock):
        found = hint(Position.parse("0-0-0-0-0_RRRBB_20_20"), nodes=200_000, only=["CR3", "CRF"], top=top, **clock)
        assert str(found.best) == "CR3"
        return found.nodes

    assert nodes(clock_ms=10**8) < 15_000
    assert nodes() > 150_000
    assert nodes(top=2, clock_ms=10**8) > 150_000
