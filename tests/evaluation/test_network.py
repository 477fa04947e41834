import shutil
import struct

import numpy as np
import pytest
from msgspec.structs import replace

from azul_core import AzulError, Position
from azul_search import Engine, Limits
from azul_search.evaluation.batches import dequantised, inputs_of, kernels, quantised
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import read_network

KINDS = [(variant, players) for variant in ("standard", "gray") for players in (2, 3, 4)]


@pytest.mark.parametrize(("variant", "players"), KINDS)
def test_incremental_updates_equal_a_fresh_start_and_the_search_sees_the_same(random_game, shipped, variant, players):
    network = shipped(variant, players)
    positions = list(random_game(3, players=players, variant=variant).positions()[:-1])
    inputs, weights = (
        inputs_of(Evaluator(network.weights()), positions, players),
        np.frombuffer(bytes(network.weights()), np.int16),
    )
    in_turn = kernels.outputs(weights, network.width, inputs.boards, inputs.tables)
    engine = Engine()
    for row, position in enumerate(positions):
        alone = kernels.outputs(weights, network.width, inputs.boards[row : row + 1], inputs.tables[row : row + 1])
        assert alone[0].tolist() == in_turn[row].tolist()
        margin = inputs.leads[row, 0] + 8 * int(alone[0, 0]) / kernels.ACTIVATION_ONE
        assert engine.evaluate(position).margins[inputs.first_seats[row]] == pytest.approx(margin)


@pytest.mark.parametrize("evaluation", ["network", "handmade"])
@pytest.mark.parametrize(("variant", "players"), KINDS)
def test_more_points_are_a_better_chance(variant, players, evaluation):
    engine, fields = Engine(evaluation=evaluation), Position.new(players, variant=variant, seed=2).to_dict()
    chances = []
    for score in (0, 10, 20, 45):
        fields["players"] = [{"score": 10}] * (players - 1) + [{"score": score}]
        value = engine.evaluate(Position.from_dict(fields))
        assert sum(value.wins) == pytest.approx(1, abs=1e-5)
        chances.append(value.wins[-1])
    assert chances == sorted(chances)
    assert chances[0] < 1 / players < chances[-1]
    assert chances[-1] > 0.75 or evaluation == "handmade"  # which knows how little its first estimates say


def test_quantising_round_trips(shipped):
    network = shipped("standard", 2)
    assert quantised(dequantised(network), network.variant, network.players).values == network.values


@pytest.mark.parametrize("players", [2, 3])
def test_confidence_multiplies_the_log_odds_and_leaves_margins_alone(tmp_path, shipped, players):
    position, answers = Position.new(players, seed=4), []
    for confidence in (1, 2):
        (tmp_path / "net").write_bytes(replace(shipped("standard", players), confidence=confidence).to_bytes())
        answers.append(Engine(network=tmp_path / "net").evaluate(position))
    plain, bold = answers
    assert bold.wins[0] / bold.wins[1] == pytest.approx((plain.wins[0] / plain.wins[1]) ** 2, rel=1e-3)
    assert (sum(bold.wins), bold.margins) == (pytest.approx(1), plain.margins)


def test_a_network_of_the_first_format_keeps_its_values(fixtures, midgame):
    value = Engine(network=fixtures / "network-1.aznet").evaluate(midgame)
    assert (value.wins[0], value.margins[0]) == pytest.approx((0.79221, 8.54688), abs=1e-4)


def test_a_network_of_the_first_format_keeps_its_bytes_and_so_its_checksum(fixtures):
    assert read_network(fixtures / "network-1.aznet").to_bytes() == (fixtures / "network-1.aznet").read_bytes()


def test_a_network_of_the_second_format_keeps_its_values(fixtures, midgame, tmp_path):
    shutil.unpack_archive(fixtures / "training-2.zip", tmp_path)
    engine, end = Engine(network=tmp_path / "network.aznet"), midgame
    while end.phase == "draft":
        end = end.play(end.legal_moves()[0])
    assert (engine.evaluate(midgame).margins[0], engine.evaluate(end).margins[0]) == (8.546875, -2.515625)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "not a network file"),
        (lambda content: content[:12], "cut short"),
        (lambda content: content[:-2], "checksum"),
        (lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:], "checksum"),
        (lambda content: content[:8] + struct.pack("<I", 4) + content[12:], "version 4"),
        (lambda content: content[:8] + struct.pack("<I", 2) + content[12:], "bytes of weights"),
        (lambda content: content + bytes(9 << 20), "larger"),
    ],
)
def test_a_damaged_network_is_refused(fixtures, tmp_path, damage, cause):
    (tmp_path / "net").write_bytes(damage((fixtures / "network-1.aznet").read_bytes()))
    with pytest.raises(AzulError, match=cause):
        Engine(network=tmp_path / "net")


def test_a_network_refuses_another_kind_of_game(fixtures):
    with pytest.raises(AzulError, match="for 2 players on the standard wall"):
        Engine(network=fixtures / "network-1.aznet").hint(Position.new(3, seed=1), Limits(nodes=1))
