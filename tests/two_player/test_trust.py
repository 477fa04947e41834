"""A 2-player hint's errors, its use of effort, and that more of it never gives a move known to lose."""

from functools import partial, reduce

import pytest

from azul_core import Position
from azul_search import Engine, Limits, Stop
from azul_search.play.games import turns
from azul_search.results import best_first
from azul_search.rollouts.game_loops import Method
from azul_search.two_player import sampling
from azul_search.two_player.shrinkage import posterior
from azul_search.two_player.tuning import Tuning

ENGINE = Engine(hash_mb=16)
WON = Position.parse(
    "YRRK-BYWW-0-BBKK-BYKW_YRR_29.W-0-BB-0-Y.BYRK1-WBYR1-1W1Y1-1K1B1-1R3_"
    "37.0-0-YY-0-RRRR.2RKW-1BYRK-1WB2-1KW1Y-5_round5_turn2_starter1_lid9-8-7-11-11"
)
CLOSE = Position.parse(
    "0-BBYK-YKWW-0-BBYK_BYY_4.0-RR-0-0-0.4W-2Y2-2B2-3B1-5_2.0-0-0-WWWW-KK.3K1-1B3-4R-5-5_"
    "round2_turn1_starter2_marker2_lid6-2-2-0-0"
)


def test_no_budget_offers_a_refuted_move_and_what_it_calls_proved_is_true():
    truth = {each.move: each for each in ENGINE.hint(WON, Limits(nodes=10**8), top=256).moves}
    assert max(each.margin for each in truth.values()) == 2
    wins_alone = 0
    for nodes in (66_429, *(int(2000 * 1.25**step) for step in range(22))):
        for top in (1, 3):
            found = ENGINE.hint(WON, Limits(nodes=nodes), top=top)
            assert found.moves[0].win > 0
            for each in found.moves:
                assert each.win_error or each.win == truth[each.move].win
                assert each.margin_error or each.margin == truth[each.move].margin
            wins_alone += found.moves[0].win_error == 0 < found.moves[0].margin_error
    assert wins_alone


def test_lost_moves_are_listed_by_their_margins():
    found = ENGINE.hint(WON.play("CR5"), Limits(nodes=10**7), top=5)
    margins = [each.margin for each in found.moves]
    assert (found.exact, found.too_close, margins) == (True, False, sorted(margins, reverse=True))
    assert {(each.win, each.win_error, each.margin_error) for each in found.moves} == {(0, 0, 0)}


def test_the_opponents_replies_are_sampled_too(monkeypatch):
    seen = []
    prepare = sampling.Sampling.prepare
    monkeypatch.setattr(sampling.Sampling, "prepare", lambda self: seen.append(self) or prepare(self))
    ENGINE.hint(CLOSE, Limits(nodes=600_000))
    groups = seen[-1]._groups
    assert len(groups) > 1
    assert all(len({leaf.line.moves[0] for leaf in group}) == 1 for group in groups)
    assert any(
        len({leaf.line.moves[1] for leaf in group if seen[-1]._estimator.games(leaf.end)}) > 1 for group in groups
    )


def test_an_infinite_search_goes_on_narrowing_its_errors(midgame):
    stop, reports = Stop(), []

    def progress(so_far):
        reports.append(so_far)
        if so_far.nodes > 2_600_000:
            stop.set()

    last = ENGINE.hint(midgame, Limits(infinite=True), stop=stop, progress=progress, progress_ms=10)
    early = next(each for each in reports if each.nodes > 500_000)
    assert last.moves[0].margin_error < early.moves[0].margin_error < reports[0].moves[0].margin_error


def test_a_forced_move_is_answered_once_it_is_valued(case):
    position = case({"lines": ["R", "RR", "RRR", "Y", "Y"]}, center="B")
    found = ENGINE.hint(position, Limits(nodes=10**10))
    assert str(found.best) == "CBF"
    assert found.nodes < 300_000
    assert found.round_solved


def test_a_long_search_ends_once_its_best_move_is_clear(case):
    position = case({"score": 9}, {"score": 9}, center="BBBBB")  # a floor costs nothing at a score of 0
    found = ENGINE.hint(position, Limits(nodes=10**8), only=["CB5", "CBF"], top=2)
    assert found.nodes < 3_000_000
    assert not found.too_close


class Measured:
    """Stands in for an estimator whose ends have these means."""

    method = Method(2, 1, 2)

    def __init__(self, means, games):
        self.games, self.mean = lambda end: games, lambda end, column, games: means[end]


@pytest.mark.parametrize(("games", "least", "most"), [(1, 0.1, 0.5), (500, 1.9, 2)])
def test_a_surprise_is_believed_as_far_as_its_games_go(games, least, most):
    found = posterior(Measured([1.0, 3.0], games), 0, [0.0, 0.0], 1.2, Tuning())
    assert least < found.own[1] - found.own[0] < most
    assert 0 < found.shared + found.own[0] < 1.1
    assert found.own_variances[0] < 1.2**2 / (1 + games / 10)


def test_a_line_that_ends_the_game_is_listed_by_its_worth_and_never_lowers_a_safe_lead():
    engine, ended = Engine(hash_mb=4), 0
    for seed in range(3):
        played = turns(Position.new(seed=seed), partial(_hard_against_beginner, engine), seed)
        for position in [before for before, _, _ in played if before.last_round is not False and before.legal_moves()]:
            first = engine.hint(position, Limits(depth=1)).moves[0]
            moves = engine.hint(position, Limits(nodes=3000), top=3).moves
            assert list(moves) == best_first(moves)
            assert first.win < 0.999 or moves[0].win >= 0.99
            ended += any(each.win_error and reduce(Position.play, each.pv, position).result for each in moves)
    assert ended


def _hard_against_beginner(engine, position):
    return engine.hint(position, level="hard" if position.to_move == 1 else "beginner").best
