import shutil
import struct

import pytest
from msgspec.structs import replace

from azul_core import AzulError, Position
from azul_search import Engine, Limits
from azul_search.evaluation import outlook_of
from azul_search.evaluation.batches import dequantised, quantised
from azul_search.evaluation.evaluator import Evaluator
from azul_search.evaluation.netfile import read_network

KINDS = [(variant, players) for variant in ("standard", "gray") for players in (2, 3, 4)]


@pytest.mark.parametrize(("variant", "players"), KINDS)
def test_what_an_evaluator_keeps_never_changes_a_value(random_game, shipped, fixtures, variant, players):
    older = replace(read_network(fixtures / "network-1.aznet"), variant=variant)
    for weights in shipped(variant, players).weights(), older.weights():
        used = Evaluator(weights)
        for position in random_game(3, players=players, variant=variant).positions():
            assert outlook_of(used, position) == outlook_of(Evaluator(weights), position)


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


@pytest.mark.parametrize(("version", "margins"), [(2, (8.546875, -2.515625)), (3, (8.390625, -3.203125))])
def test_a_network_of_a_later_format_keeps_its_values(fixtures, midgame, tmp_path, version, margins):
    shutil.unpack_archive(fixtures / f"training-{version}.zip", tmp_path)
    engine, end = Engine(network=tmp_path / "network.aznet"), midgame
    while end.phase == "draft":
        end = end.play(end.legal_moves()[0])
    assert (engine.evaluate(midgame).margins[0], engine.evaluate(end).margins[0]) == margins


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda content: b"", "not a network file"),
        (lambda content: content[:12], "cut short"),
        (lambda content: content[:-2], "checksum"),
        (lambda content: content[:5000] + bytes([content[5000] ^ 1]) + content[5001:], "checksum"),
        (lambda content: content[:8] + struct.pack("<I", 5) + content[12:], "version 5"),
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
