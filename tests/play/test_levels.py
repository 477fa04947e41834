import json
from itertools import pairwise

import pytest
from click.testing import CliRunner

from azul_core import AzulError, Position, WrongPhase
from azul_search import Engine, hint
from azul_search.cli.group import azul
from azul_search.play.games import play_game
from azul_search.play.levels import LEVELS
from azul_search.protocol.answer import answer

ENGINE = Engine(hash_mb=4)


def choose(position, level, seed=0):
    return ENGINE.hint(position, level=level, seed=seed).best


def margin(levels, seed):
    game = play_game(Position.new(2, seed=seed), lambda each: choose(each, levels[each.to_move - 1], seed), seed)
    return game.result.scores[0] - game.result.scores[1]


@pytest.mark.parametrize(("weaker", "stronger"), list(pairwise(list(LEVELS)[:4])))
def test_each_cheap_level_outscores_the_one_below_with_seats_swapped(weaker, stronger):
    assert sum(margin((stronger, weaker), seed) - margin((weaker, stronger), seed) for seed in range(6)) > 0


@pytest.mark.parametrize("level", list(LEVELS)[:-1])
@pytest.mark.parametrize(("players", "variant"), [(2, "gray"), (3, "standard"), (4, "gray")])
def test_a_level_plays_a_legal_move_that_follows_from_the_seed(level, players, variant):
    position = Position.new(players, variant=variant, seed=1)
    move = choose(position, level, 7)
    assert move in position.legal_moves()
    assert choose(position, level, 7) == move


def test_a_beginner_does_not_look_at_the_other_board():
    own = {"lines": ["W", "", "", "", ""], "wall": ["BYRK.", ".....", ".....", ".....", "....."]}  # the last round

    def moves(level, colour):
        other = {"lines": ["", "", "", "", colour * 4], "wall": ["B.R..", "W.Y..", "K.B..", "R.W..", "....."]}
        position = Position.from_dict({"factories": [""], "center": "YK", "marker": 2, "players": [own, other]})
        return [choose(position, level, seed).colour for seed in range(12)]

    assert moves("beginner", "Y") == moves("beginner", "K")
    assert set(moves("beginner", "Y")) == {"Y", "K"}
    assert (set(moves("hard", "Y")), set(moves("hard", "K"))) == ({"Y"}, {"K"})


def test_an_unknown_level_is_refused_with_the_known_ones():
    with pytest.raises(AzulError, match="beginner, easy"):
        choose(Position.new(seed=1), "wizard")


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_moves_before_the_deal(level):
    with pytest.raises(WrongPhase):
        choose(Position.from_dict({"factories": [""], "players": [{}, {}]}), level)


@pytest.mark.parametrize("level", ["beginner", "medium", "hard"])
@pytest.mark.parametrize("players", [2, 3])
def test_a_hint_at_a_level_lists_its_move_first_and_then_each_other_once(level, players):
    position = Position.parse("BBYR-BBYR-YRKK" + "_0" * (players + 1))
    found = ENGINE.hint(position, level=level, top=256, seed=3)
    assert found.best == found.moves[0].move == found.moves[0].pv[0] == choose(position, level, 3)
    assert len({candidate.move for candidate in found.moves}) == len(found.moves) == 2 * 3 * 6


def test_a_level_chooses_among_only_and_a_limit_cuts_its_search_short():
    position = Position.new(seed=1)
    assert str(hint(position, level="easy", only=["1KF"]).best) == "1KF"
    assert hint(position, level="expert", nodes=200).nodes < 1000 < hint(position, level="expert").nodes
    assert hint(position, level="hard", nodes=10**9).nodes < 2000


def test_the_protocol_and_the_command_take_a_level():
    position = Position.new(seed=1)
    expected = [str(choose(position, "beginner", seed)) for seed in range(4)]
    assert len(set(expected)) > 1
    for seed, move in enumerate(expected):
        assert str(answer({"position": position.to_line(), "level": "Beginner", "seed": seed}, ENGINE).best) == move
        arguments = ["hint", position.to_line(), "--level", "beginner", "--seed", str(seed)]
        assert json.loads(CliRunner().invoke(azul, [*arguments, "--json"]).stdout)["best"] == move
    assert expected[-1] in CliRunner().invoke(azul, arguments).stdout
    assert answer({"position": position.to_line(), "level": "wizard"}, ENGINE).error.field == "/level"
    assert (
        answer({"position": position.to_line(), "level": "easy", "infinite": True}, ENGINE).error.field == "/infinite"
    )
