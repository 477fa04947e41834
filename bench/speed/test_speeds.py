"""The pytest-benchmark suite: `pytest bench`. Each case does fixed work, so its time compares across runs."""

import json

import pytest

from azul_core import Position, perft
from azul_core.speed import random_games
from azul_search import Engine, Limits
from azul_search.protocol import wire
from azul_search.protocol.answer import answer
from bench.speed.engine_alone import BATCH_SIZE, play_batch
from bench.speed.measuring import openings, positions

OPENING = openings(1)[0]


@pytest.fixture(scope="module")
def midgames():
    return positions(20)


@pytest.mark.benchmark(group="core")
class TestCore:
    def test_perft_to_depth_3(self, benchmark):
        assert benchmark(perft, OPENING, 3) == sum(perft(OPENING.play(move), 2) for move in OPENING.legal_moves())

    @pytest.mark.parametrize("players", [2, 3, 4])
    def test_1000_random_games(self, benchmark, players):
        assert benchmark(random_games, players, 1000, 1) > 1000 * 5 * 5  # five rounds of five factories at least

    def test_every_move_from_python(self, benchmark):
        assert OPENING not in benchmark(lambda: [OPENING.play(move) for move in OPENING.legal_moves()])

    def test_20_json_round_trips(self, benchmark, midgames):
        assert benchmark(lambda: [Position.from_json(each.to_json()) for each in midgames]) == midgames

    @pytest.mark.parametrize("observed", [False, True], ids=["bare", "observed"])
    def test_100_batch_steps(self, benchmark, observed):
        assert benchmark(play_batch, 100, observed) == 100 * BATCH_SIZE


@pytest.mark.benchmark(group="search")
class TestSearch:
    @pytest.mark.parametrize("evaluation", ["network", "handmade"])
    def test_100000_alphabeta_nodes(self, benchmark, evaluation):
        hint = benchmark(Engine(evaluation=evaluation).hint, OPENING, Limits(nodes=100_000), algorithm="alphabeta")
        assert hint.nodes == pytest.approx(100_000, rel=0.05)

    @pytest.mark.parametrize("players", [2, 4])
    @pytest.mark.parametrize("evaluation", ["network", "handmade", "playout"])
    def test_2000_mcts_playouts(self, benchmark, evaluation, players):
        opening = Position.new(players, seed=1)
        hint = benchmark(Engine(evaluation=evaluation).hint, opening, Limits(nodes=2000), algorithm="mcts")
        assert hint.nodes == pytest.approx(2000, rel=0.05)

    def test_20_evaluations(self, benchmark, midgames):
        engine = Engine()
        values = benchmark(lambda: [engine.evaluate(each) for each in midgames])
        assert [sum(value.wins) for value in values] == pytest.approx([1] * 20, abs=1e-3)


@pytest.mark.benchmark(group="protocol")
def test_20_depth_1_requests(benchmark, midgames):
    engine, lines = Engine(), [json.dumps({"position": each.to_dict(), "depth": 1}).encode() for each in midgames]
    replies = benchmark(lambda: [wire.encode(answer(wire.decode(line), engine)) for line in lines])
    assert all(json.loads(reply)["ok"] for reply in replies)
