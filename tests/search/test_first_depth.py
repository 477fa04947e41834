"""The compiled answer at depth 1 is the whole search's."""

import random

import pytest
from msgspec.structs import replace

from azul_core import AzulError, Position
from azul_search import Engine, Limits
from azul_search.engine import set_constants

DEPTH_1 = Limits(depth=1)


def retuned():
    engine = Engine(hash_mb=1)
    set_constants(engine, (("alphabeta.shallow_errors", 3), ("alphabeta.ample_depth", 9), ("mcts.point", 0.05)))
    return engine


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("variant", ["standard", "gray"])
@pytest.mark.parametrize("make", [Engine, lambda: Engine(evaluation="handmade"), retuned])
def test_every_field_is_the_searchs_all_through_a_game(make, variant, players):
    engine, dice, seen = make(), random.Random(1), set()
    for seed in range(4):
        position = Position.new(players=players, variant=variant, seed=seed)
        while position.phase != "over" and position.round < 9:
            if position.phase == "deal":
                position = position.deal(seed=seed)
            found = engine.hint(position, DEPTH_1)
            searched = engine.hint(position, DEPTH_1, progress=lambda _: None)  # only the search can report
            assert replace(found, time_ms=0) == replace(searched, time_ms=0)
            seen.add((found.round_solved, found.exact))
            position = position.play(found.best if dice.random() < 0.9 else dice.choice(position.legal_moves()))
    assert seen >= {(False, False), (True, False), (True, True)}


@pytest.mark.parametrize("wrong", [{"top": True}, {"threads": 1.0}, {"seed": -1}, {"seed": 2**64}, {"algorithm": "x"}])
def test_wrong_arguments_are_refused_at_depth_1_too(wrong):
    with pytest.raises(AzulError, match=next(iter(wrong))):
        Engine().hint(Position.new(seed=1), DEPTH_1, **wrong)
