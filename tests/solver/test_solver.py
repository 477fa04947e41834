"""The last-round solver against a slow and plain model of the players' choices, and within a search's limits."""

import functools
import itertools
import random

import pytest
from plain_choices import check_against_the_model, modelled

from azul_core import Position
from azul_search import Engine, Limits, Stop
from azul_search.play.games import turns

ENGINE = Engine(hash_mb=4)
HANDMADE = Engine(evaluation="handmade", hash_mb=4)  # its games stay the same when a network changes
PLENTY = Limits(nodes=10**7)
each_game = pytest.mark.parametrize(
    ("players", "variant"), [(n, wall) for n in (3, 4) for wall in ("standard", "gray")]
)


def takes(position):
    return sum(len(set(tiles)) for tiles in [*position.factories, position.center])


@functools.cache
def last_round(seed, players, variant):
    """The positions of a quick game in which the round is sure to be the last, with the scores brought level."""
    start, dice = Position.new(players, variant=variant, seed=seed), random.Random(seed)
    played = list(turns(start, lambda each: HANDMADE.hint(each, Limits(depth=1)).best, seed))
    position, positions = played[-1].after, [each for each, _, _ in played if each.last_round and each.legal_moves()]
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
    return Engine(**options).with_constants({"mcts.warm_up_share": 0})


@each_game
def test_values_lines_and_proofs_are_those_of_the_plain_model(players, variant):
    engines, proved = [solver_alone(hash_mb=1), solver_alone(hash_mb=4)], set()
    for seed in range(11 if variant == "standard" else 4):
        position = with_takes(5 if variant == "standard" else 3, seed, players, variant)
        for top in (1, 256):
            hint = engines[seed % 2].hint(position, PLENTY, top=top, threads=1 + seed % 3)
            check_against_the_model(position, hint, tolerance=None)
            proved |= {each.win for each in hint.moves if not each.win_error}
    assert proved >= {0, 1} if (players, variant) == (3, "standard") else proved


@pytest.mark.parametrize("players", [3, 4])
def test_gray_placements_are_solved(players):
    for seed in range(4):
        position = with_takes(0, seed, players, "gray")
        hint = solver_alone().hint(position, PLENTY, top=2)
        check_against_the_model(position, hint, tolerance=1e-4)
        assert hint.exact


@pytest.mark.parametrize("variant", ["standard", "gray"])
def test_two_players_get_the_values_of_alpha_beta(variant):
    for seed in range(6):
        position = with_takes(10, seed, 2, variant)
        ours, theirs = (ENGINE.hint(position, PLENTY, top=3, algorithm=name) for name in ("mcts", "alphabeta"))
        assert ours.exact and theirs.exact
        assert [(each.win, each.margin) for each in ours.moves] == [(each.win, each.margin) for each in theirs.moves]


@each_game
def test_a_value_is_the_same_on_any_threads_in_any_table(players, variant):
    for seed in range(3):
        position = with_takes(7, seed, players, variant)
        best = solver_alone(hash_mb=4).hint(position, PLENTY).moves[0]
        shuffled = Position.from_dict(position.to_dict() | {"factories": list(position.factories[::-1])})
        other = solver_alone(hash_mb=1).hint(shuffled, PLENTY, top=3, threads=3).moves[0]
        assert (other.win, other.margin) == pytest.approx((best.win, best.margin), abs=1e-3)


def test_under_any_node_limit_the_visits_add_up_and_no_refuted_move_comes_before_an_open_one():
    unfinished, eager = 0, ENGINE.with_constants({"mcts.solving_factor": 20})  # begins solves that it cannot finish
    for engine, seed, nodes in itertools.product((ENGINE, eager), range(4), (40, 120, 360, 1100, 3300)):
        position = with_takes(8, seed)
        hint = engine.hint(position, Limits(nodes=nodes), top=256)
        assert sum(each.visits for each in hint.moves) == hint.nodes <= nodes
        assert hint.round_solved or hint.nodes == nodes
        assert engine.hint(position, Limits(nodes=nodes), top=256).moves == hint.moves
        refuted = [each.win == 0 for each in hint.moves]
        assert refuted == sorted(refuted) or all(each.win < 0.005 for each in hint.moves)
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


def test_opponents_do_not_count_on_the_asker_to_choose_the_winner():
    """Played out, this move wins 6% of its games. Opponents who foresee each of the asker's choices leave it 52%."""
    position = Position.from_line(
        "0-BYRK-0-0-0-0-0_BBBBBYYYYYRKKWWW_26.K-0-0-B-0.BYR2-WBYR1-1WBYR-1K3-1R3_37.W-0-0-0-WWWWW.BYRK1-1BYR1-1WB2-1KW2-"
        "2K2_31.0-WW-WWW-0-RR.BYRK1-1BYRK-2B1R-2W2-2K2_round5_turn3_starter3_lid4-7-7-8-1"
    )
    found = ENGINE.hint(position, PLENTY, only=["CW1"]).moves[0]
    assert found.win < 0.15
    assert sum(found.wins) == pytest.approx(1)


def test_opponents_play_for_their_margin_and_not_for_a_slip():
    """Opponents who weighed the small chances that slips leave them would give this move 0.1%."""
    position = Position.from_line(
        "0-0-0-BYKW-0-0-0_RRR_34.B-RR-0-WWWW-B.1YRKW-WBY1K-1WB2-1K1B1-3W1_40.W-W-0-YYYY-KK.BYRK1-1BYRK-2BYR-3B1-3W1_"
        "37.0-KK-RRR-BBBB-KKK.1YR1W-WBYR1-KW1Y1-RK3-1R3.YY_round5_turn1_starter1_marker1_lid5-1-3-0-2"
    )
    value, _ = modelled(position.play("4KF"), 0)
    assert value[0] > 0.5
    assert ENGINE.hint(position, PLENTY, only=["4KF"]).moves[0].win == pytest.approx(value[0], abs=0.001)


def with_subtrees(takes):
    return ENGINE.with_constants({"mcts.solving_factor": 0, "mcts.solved_takes": takes})


@each_game
def test_a_tree_that_leaves_its_subtrees_to_the_solver_agrees_with_the_plain_model(players, variant):
    for seed in range(4):
        position = with_takes(5 if variant == "standard" else 3, seed, players, variant)
        hint = with_subtrees(2 + seed % 2).hint(position, PLENTY, top=256, threads=1 + seed % 2)
        check_against_the_model(position, hint, tolerance=None)


def test_the_solver_saves_a_tree_most_of_its_playouts():
    position = with_takes(6, 1)
    helped, alone = (with_subtrees(takes).hint(position, PLENTY) for takes in (6, 0))
    assert helped.round_solved and alone.round_solved and 10 * helped.nodes < alone.nodes


@pytest.mark.parametrize("takes", [0, 6])
def test_a_round_that_only_may_be_the_last_is_solved_where_it_ends_the_game(takes):
    """White in the top line ends the game, which its taker then wins. Any other move lets it go on."""
    boards = [{"score": 60, "wall": ["BYRK.", *["....."] * 4]}, {"score": 9}, {"score": 9}]
    position = Position.from_dict({"players": boards, "factories": ["WYYK"], "center": "RB"})
    assert position.last_round is None
    moves = {str(each.move): each for each in with_subtrees(takes).hint(position, Limits(nodes=40_000), top=256).moves}
    assert (moves["1W1"].win, moves["1W1"].win_error) == (1, 0)
    assert functools.reduce(Position.play, moves["1W1"].pv, position).phase == "over"
    assert moves["1W2"].win < 1
