"""The last-round solver against a slow and plain max^n, and within a search's limits."""

import functools
import itertools
import random

import pytest

from azul_core import Position
from azul_search import Engine, Limits, Stop
from azul_search.request import move_key

ENGINE = Engine(hash_mb=4)
PLENTY = Limits(nodes=10**7)
each_game = pytest.mark.parametrize(
    ("players", "variant"), [(n, wall) for n in (3, 4) for wall in ("standard", "gray")]
)


def outcome(position):
    """(win, margin) by seat."""
    scores, winners = position.result.scores, position.result.winners
    return tuple(
        ((seat + 1 in winners) / len(winners), score - max(scores[:seat] + scores[seat + 1 :]))
        for seat, score in enumerate(scores)
    )


@functools.cache
def max_n(position):
    """The outcome by the rule for ties, and every outcome that some way to break ties gives."""
    if position.phase == "over":
        return outcome(position), {outcome(position)}
    seat = position.to_move - 1
    children = [max_n(position.play(move)) for move in position.legal_moves()]
    mine = max(by_rule[seat] for by_rule, _ in children)
    best = min((each for each, _ in children if each[seat] == mine), key=lambda each: each[seat + 1 :] + each[:seat])
    assured = max(min(each[seat] for each in reached) for _, reached in children)
    return best, {each for _, reached in children for each in reached if each[seat] >= assured}


def takes(position):
    return sum(len(set(tiles)) for tiles in [*position.factories, position.center])


@functools.cache
def last_round(seed, players, variant):
    """The positions of a quick game in which the round is sure to be the last, with the scores brought level."""
    position, positions, dice = Position.new(players, variant=variant, seed=seed), [], random.Random(seed)
    while position.phase != "over":
        if position.phase == "deal":
            position = position.deal(seed=seed)
        positions += [position] * bool(position.last_round)
        position = position.play(ENGINE.hint(position, Limits(depth=1)).best)
    leads = [score - min(position.scores) - dice.randrange(3) for score in position.scores]
    for at, each in enumerate(positions):
        fields = each.to_dict()
        for board, lead in zip(fields["players"], leads, strict=True):
            board["score"] = max(board["score"] - lead, 0)
        positions[at] = Position.from_dict(fields)
    return positions


def with_takes(most, seed, players=3, variant="standard"):
    return next(each for each in last_round(seed, players, variant) if takes(each) <= most)


def solver_alone(**options):
    engine = Engine(**options)
    engine = engine.with_constants({"mcts.warm_up_share": 0})
    return engine


def check_against_max_n(position, hint):
    seat, listed = position.to_move - 1, [each.move for each in hint.moves]
    truths = {move: max_n(position.play(move)) for move in position.legal_moves()}
    assert hint.round_solved
    best = sorted({truths[move][0][seat] for move in truths}, reverse=True)
    assert truths[hint.best][0][seat] == best[0]
    for each in hint.moves:
        by_rule, reached = truths[each.move]
        assert each.margin == by_rule[seat][1]
        assert each.wins == pytest.approx([win for win, _ in by_rule], abs=0.004)
        assert outcome(functools.reduce(Position.play, each.pv, position)) == by_rule
        assert each.margin_error or {result[seat][1] for result in reached} == {each.margin}
        assert 0 < each.win < 1 if each.win_error else {result[seat][0] for result in reached} == {each.win}
    last = truths[listed[-1]][0][seat]
    if hint.exact:
        assert not any(each.win_error or each.margin_error for each in hint.moves)
        above = [move for move in truths if any(each[seat] > last for each in truths[move][1])]
        assert {move_key(position, move) for move in above} <= {move_key(position, move) for move in listed}
    return hint.exact


@each_game
def test_values_lines_and_proofs_are_those_of_plain_max_n(players, variant):
    engines, exact = [solver_alone(hash_mb=1), solver_alone(hash_mb=4)], []
    for seed in range(8 if variant == "standard" else 4):
        position = with_takes(5 if variant == "standard" else 3, seed, players, variant)
        for top in (1, 3, 256):
            hint = engines[seed % 2].hint(position, PLENTY, top=top, threads=1 + seed % 3)
            exact.append(check_against_max_n(position, hint))
    max_n.cache_clear()
    assert any(exact) and (variant == "gray" or not all(exact))


@pytest.mark.parametrize("players", [3, 4])
def test_gray_placements_are_solved(players):
    for seed in range(4):
        position = with_takes(0, seed, players, "gray")
        assert check_against_max_n(position, solver_alone().hint(position, PLENTY, top=2))


@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_two_players_get_the_values_of_alpha_beta(variant):
    for seed in range(6):
        position = with_takes(10, seed, 2, variant)
        ours, theirs = (ENGINE.hint(position, PLENTY, top=3, algorithm=name) for name in ("mcts", "alphabeta"))
        assert ours.exact and theirs.exact
        assert [(each.win, each.margin) for each in ours.moves] == [(each.win, each.margin) for each in theirs.moves]


@each_game
def test_a_value_is_the_same_on_any_threads_in_any_table_and_once_the_move_is_played(players, variant):
    for seed in range(3):
        position = with_takes(8, seed, players, variant)
        best = ENGINE.hint(position, PLENTY).moves[0]
        shuffled = Position.from_dict(position.to_dict() | {"factories": list(position.factories[::-1])})
        assert Engine(hash_mb=1).hint(shuffled, PLENTY, top=3, threads=3).moves[0].margin == best.margin
        assert ENGINE.hint(position, PLENTY, only=[best.move]).moves[0].margin == best.margin
        reply = ENGINE.hint(position.play(best.move), PLENTY, only=[best.pv[1]])
        assert reply.moves[0].margin == ENGINE.hint(position.play(best.move), PLENTY).moves[0].margin


def test_under_any_node_limit_the_visits_add_up_and_no_refuted_move_comes_before_an_open_one():
    unfinished = 0
    for seed, nodes in itertools.product(range(4), (40, 120, 360, 1100, 3300)):
        position = with_takes(8, seed)
        hint = ENGINE.hint(position, Limits(nodes=nodes), top=256)
        assert sum(each.visits for each in hint.moves) == hint.nodes <= nodes
        assert hint.round_solved or hint.nodes == nodes
        assert ENGINE.hint(position, Limits(nodes=nodes), top=256).moves == hint.moves
        ends = [functools.reduce(Position.play, each.pv, position) for each in hint.moves]
        refuted = [
            each.margin_error <= 0.5 and end.phase == "over" and each.win < 0.005
            for each, end in zip(hint.moves, ends, strict=True)
        ]
        assert refuted == sorted(refuted)
        unfinished += any(refuted) and not hint.round_solved
    assert unfinished


@pytest.mark.parametrize("threads", [1, 2])
def test_a_long_solve_reports_and_stops(threads):
    position, stop, reports = with_takes(18, 1, 4), Stop(), []

    def progress(hint):
        reports.append(hint)
        if len(reports) == 5:
            stop.set()

    hint = solver_alone(hash_mb=4).hint(
        position, Limits(infinite=True), threads=threads, stop=stop, progress=progress, progress_ms=5
    )
    assert not hint.round_solved and hint.nodes > 1 and hint.best in position.legal_moves()
    assert len(hint.moves[0].pv) <= 2  # the tree had one playout
