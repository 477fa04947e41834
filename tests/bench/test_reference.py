"""The reference set, and the programs that make it, score on it and fit to it."""

import json
import random
from collections import Counter

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from azul_core import Move, Position
from azul_search import Candidate, Hint
from azul_search.evaluation.netfile import read_network
from azul_search.rollouts.near_best import Effort
from bench.accuracy import label, reference, score
from bench.accuracy.reference import Entry, Miss, PlayedOut
from bench.fitting import confidence, errors


def test_the_set_covers_every_kind_of_game_and_round_in_both_of_its_parts():
    entries = reference.load()
    positions = [Position.from_line(each.position) for each in entries]
    kinds = Counter(
        (entry.is_held_out, each.player_count, each.variant, min(each.round, 5))
        for entry, each in zip(entries, positions, strict=True)
    )
    assert len(kinds) == 2 * 3 * 2 * 5
    assert len(entries) == 1500
    assert all(len(move.margins) >= 24 * (1 + each.is_held_out) for each in entries for move in each.moves)
    assert {len(each.factories) for each in positions} == set(range(3, 10))
    assert {each.played_by for each in entries} == set(label.PLAYERS)


def test_labelling_resumes_and_adds_games(tmp_path, monkeypatch):
    for name in "CHOOSING", "LATER_ROUNDS", "LAST_ROUND":
        monkeypatch.setattr(label, name, (100, 2))
    monkeypatch.setattr(label, "THIS_ROUND", [Effort(100, 50, 100)] * 2)

    def labelled(name, positions, games):
        words = ["--file", tmp_path / name, "--positions", positions, "--games", games]
        assert CliRunner().invoke(label.main, list(map(str, words)), catch_exceptions=False).exit_code == 0
        return reference.load(tmp_path / name)

    assert len(labelled("in steps", 1, 2)) == 1
    assert labelled("in steps", 2, 3) == labelled("at once", 2, 3)


def test_a_score_counts_the_loss_and_the_misses():
    moves = [PlayedOut("1K4", [12, 12, 12, 0], [1, 1, 1, 1]), PlayedOut("1K5", [0, 0, 12, 0], [1, 1, 1, 1])]
    said = Candidate(Move.parse("1K5"), 0.95, 3, (), (), None, 0.01, 1)
    hint = Hint(said.move, (said,), 1, False, False, "alphabeta", 1, 1, 1)
    found = score.figures([(Entry(0, Position.new(seed=1).to_line(), "engine", moves), hint)])
    assert (found["loss_at_most"], found["margin_miss"], found["margin_miss_in_errors"]) == pytest.approx((50, 2, 2))
    assert found["win_within_two_errors"] == 0


def test_the_score_command_gives_each_number_of_players():
    printed = CliRunner().invoke(score.main, ["--count", "9", "--nodes", "10"], catch_exceptions=False).stdout
    assert [json.loads(line)["players"] for line in printed.splitlines()] == [2, 3, 4]


def test_the_fit_finds_known_errors_under_the_noise():
    rng, rows = random.Random(1), []
    for late in [0, 1] * 2000:
        miss = rng.gauss(0, 0.15 if late else 0.05) + rng.gauss(0, 0.06)
        rows.append(errors.Row({"any": 1, "late": late}, Miss(miss, 0.06**2)))
    assert errors.fit(rows) == pytest.approx({"any": -3.0, "late": 1.1}, abs=0.1)


def test_the_fit_mends_a_confidence_that_is_far_too_low(tmp_path, monkeypatch):
    monkeypatch.setattr(confidence, "load", lambda: reference.load()[:300])
    network = read_network(errors.PACKAGE / "evaluation/networks/standard-2.aznet")
    (tmp_path / "timid").write_bytes(replace(network, confidence=0.25).to_bytes())
    printed = CliRunner().invoke(confidence.main, [str(tmp_path / "timid"), "--nodes", "1"], catch_exceptions=False)
    assert float(printed.stdout.split()[1].rstrip(",")) == pytest.approx(network.confidence, abs=0.45)
