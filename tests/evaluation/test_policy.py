import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from azul_core import Position
from azul_core.machine.vector_paths import load
from azul_search.evaluation import Evaluators
from azul_search.evaluation.batches import kernels, moves_of
from azul_search.play.games import play_game

policy_of = load("azul_search.evaluation._value").policy_of
SHIPPED = Evaluators()
KINDS = [(variant, players) for variant in ("standard", "gray") for players in (2, 3, 4)]


def with_moves(game):
    return [position for position in game.positions() if position.phase in ("draft", "tiling")]


@given(st.integers(0, 10**6), st.sampled_from(KINDS), st.integers(1, 9))
def test_every_feature_of_a_move_is_one_that_a_network_has(random_game, seed, kind, factories):
    for position in with_moves(random_game(seed, variant=kind[0], players=kind[1], factory_count=factories))[::3]:
        features = moves_of(SHIPPED.get(position), position)[2]
        assert -1 <= features.min() <= features.max() < kernels.MOVE_FEATURES


@pytest.mark.parametrize(("variant", "players"), KINDS)
def test_the_search_sums_the_features_that_training_sees(random_game, shipped, variant, players):
    weights = np.frombuffer(bytes(shipped(variant, players).weights()), np.int16)[-kernels.MOVE_FEATURES :]
    padded = np.append(weights, 0).astype(int)
    for position in with_moves(random_game(5, variant=variant, players=players)):
        evaluator = SHIPPED.get(position)
        assert padded[moves_of(evaluator, position)[2]].sum(1).tolist() == policy_of(evaluator, position)


@pytest.mark.parametrize(("variant", "players"), KINDS)
def test_the_best_estimate_is_mostly_among_the_likeliest_moves(variant, players):
    found = []

    def best_estimate(position):
        moves, margins, _ = moves_of(SHIPPED.get(position), position)
        best, scores = int(np.argmax(margins)), policy_of(SHIPPED.get(position), position)
        if len(moves) > 20:
            found.append(sum(score > scores[best] for score in scores) < 5)
        return moves[best]

    play_game(Position.new(players, variant=variant, seed=8), best_estimate, lambda round_number: round_number)
    assert np.mean(found) > 0.6
