"""A researcher's own evaluation."""

import math
from collections import defaultdict

import numpy as np
import pytest

from azul_core import AzulError, Position
from azul_search import Engine, Interrupted, Limits

OPENING = Position.new(2, seed=3)
HANDMADE = Engine(evaluation="handmade")


def even(positions):
    return [[1 / position.player_count] * position.player_count for position in positions]


def test_the_search_follows_the_function():
    def seat_1_loves_the_floor(positions):
        chances = [0.2 + len(position.boards[0].floor) / 10 for position in positions]
        return np.array([[chance, 1 - chance] for chance in chances], dtype=np.float32)

    hint = Engine(evaluation=seat_1_loves_the_floor).hint(OPENING, Limits(nodes=30))
    assert hint.algorithm == "mcts" and hint.best.line is None


@pytest.mark.parametrize("form", [lambda value: value, lambda value: (value.wins, value.margins)])
def test_the_built_in_value_as_a_function_gives_the_built_in_search(form, case):
    position = case(center="RRBK")
    own = Engine(evaluation=lambda positions: [form(HANDMADE.evaluate(each)) for each in positions])
    assert (
        own.hint(position, Limits(nodes=80)).moves == HANDMADE.hint(position, Limits(nodes=80), algorithm="mcts").moves
    )


def test_a_batch_holds_the_moves_of_one_position_and_never_a_finished_game(case):
    batches = []
    engine = Engine(evaluation=lambda positions: batches.append(positions) or even(positions))
    position = case({"wall": ["BYRK."]}, center="W")
    engine.hint(position, Limits(nodes=1))
    assert batches == [[position.play("CW" + line) for line in "2345F"]]


def test_lines_that_end_a_round_meet_the_same_deals(case):
    deals = defaultdict(list)

    def note_deals(positions):
        first = positions[0]
        if first.round == 2 and sum(map(bool, first.factories)) == 4 and positions[-1].factories[-1] == "":
            deals[first.boards[0]].append((positions[-1].factories[0], *first.factories[1:]))
        return even(positions)

    Engine(evaluation=note_deals).hint(case(center="R"), Limits(nodes=60), only=["CR2", "CR3"])
    one, other = deals.values()
    shared = min(len(one), len(other))
    assert len(set(one[:shared])) >= 3 and one[:shared] == other[:shared]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        (0.5, "2 win chances"),
        ("01", "2 win chances"),
        ([0.5], "2 win chances"),
        ([1.5, 0], "from 0 to 1"),
        ([math.nan, 0.5], "from 0 to 1"),
        ([None, 0.5], "from 0 to 1"),
        (([0.5, 0.5], [math.inf, 0]), "margins"),
        (([0.5, 0.5], [1]), "2 margins"),
    ],
)
def test_a_bad_entry_is_refused(entry, complaint):
    with pytest.raises(AzulError, match=complaint):
        Engine(evaluation=lambda positions: [entry] * len(positions)).hint(OPENING, Limits(nodes=5))


@pytest.mark.parametrize("answer", [None, [], np.float32(1)])
def test_an_answer_of_the_wrong_length_is_refused(answer):
    with pytest.raises(AzulError, match="one entry for each"):
        Engine(evaluation=lambda _: answer).hint(OPENING, Limits(nodes=5))


def failing(after, error):
    calls = []

    def function(positions):
        calls.append(None)
        if len(calls) == after + 1:
            raise error
        return even(positions)

    return function


@pytest.mark.parametrize(("after", "threads"), [(0, 1), (5, 1), (5, 3)])
def test_an_exception_comes_through_and_the_engine_still_works(after, threads):
    engine = Engine(evaluation=failing(after, LookupError("mine")))
    with pytest.raises(LookupError, match="mine"):
        engine.hint(OPENING, Limits(infinite=True), threads=threads)
    assert engine.hint(OPENING, Limits(nodes=10), threads=threads).nodes == 10


def test_ctrl_c_inside_the_function_carries_the_best_so_far():
    with pytest.raises(Interrupted) as caught:
        Engine(evaluation=failing(5, KeyboardInterrupt())).hint(OPENING, Limits(infinite=True))
    assert caught.value.hint.nodes == 5
