"""Positions in which hints, rollouts and reviews once said what played-out games did not bear out."""

import pytest
from msgspec.structs import replace

from azul_core import Move, Position
from azul_search import Engine, Limits, explain
from azul_search.batch import hint_batch
from azul_search.clock import Stop
from azul_search.request import checked_request
from azul_search.results import gap_errors
from azul_search.review.analyst import analyst_for
from azul_search.review.moves import judge_try
from azul_search.rollouts import rollout

ENGINE = Engine(hash_mb=16)
KINGMAKER = Position.parse(
    "0-0-0-0-0-0-0-0-0_BYYYYYRRRRRKW_34.0-WW-BB-R-YYY.BYRK1-1BYR1-KW1Y1-1K2Y-1R3_37.0-W-RRR-0-Y.2RK1-1BYR1-KWBY1-1K"
    "1B1-1R1W1_35.B-RR-0-WW-KKKK.1YRKW-1BY1K-1WBY1-1K1B1-5.B_30.B-KK-0-0-BBB.1YRKW-WBYR1-1W3-2WB1-3W1_round5_turn4_"
    "starter3_marker2"
)
LOST = Position.parse(
    "BYKW-BRKW-YYRW-0-BBRK_BK_3.0-0-0-0-WWW.1YRK1-2YR1-3Y1-3B1-5_22.R-0-0-K-0.BY1K1-1BYR1-KWB2-2W2-2K2_round4_turn1"
    "_starter1_marker2_lid7-10-7-8-7"
)
GRAY_FOUR = Position.parse(
    "BYWW-0-0-BYKK-BYWW-0-BKKW-0-RRKW_BYRKW_10.K-0-0-0-YYY.5-2BY1-1YR2-2W2-5_10.0-RR-KKK-0-KKKK.2B2-2KB1-1W3-1BR2-5"
    ".R_12.0-0-WWW-WWW-0.2KR1-2B2-1KY2-5-2R2_15.0-0-0-BB-0.2WB1-1BY2-YR3-1K3-5_round3_turn3_starter4_marker4_gray"
)
ROUND_4 = Position.parse(
    "0-0-0-0-BBBR-0-BYRR_BRK_21.0-RR-0-WWWW-0.1YRK1-1BY2-1WBY1-5-2K2_15.W-0-0-KKKK-YYYY.B1RK1-1BYR1-1W3-R4-1R3.K_22"
    ".0-BB-0-0-WW.1YR2-2YRK-2BY1-2WB1-2K2.BB_round4_turn3_starter2_marker3"
)
LAST_TAKES = Position.parse(
    "0-0-0-0-0-0-0_YYRRW_24.W-KK-YYY-YY-BBB.2RK1-1BYR1-KWB2-3B1-5.K_18.K-BB-BBB-0-WWWW.1YR1W-2YRK-3YR-3B1-5.BK_18.R"
    "-YY-0-RRRR-0.BY2W-W2RK-KW3-1KW2-1R3_round4_turn3_starter3_marker1"
)
UNDERRATED = Position.parse(
    "0-0-0-BYKW-0-0-0_YW_14.W-YY-0-0-RRRRR.1Y1K1-1B1R1-1WB2-1K3-5_10.R-KK-0-B-BBBBB.3KW-2YR1-2B2-4Y-5_10.R-RR-YY-BB"
    "-KKKK.3KW-2Y1K-1W2R-5-3W1.R_round3_turn1_starter3_marker2_lid5-6-4-5-9"
)
FIVE_FACTORIES = Position.parse(
    "0-0-0-0-0_YYR_3.R-0-0-WWWW-K.1Y3-3R1-2B2-5-5_2.B-BB-0-KKK-RR.1Y3-2Y2-5-5-5_1.Y-YY-WWW-KK-0.3K1-1B3-5-5-5.YWW_r"
    "ound2_turn1_starter3_marker2_lid3-1-1-0-0"
)
TWO_LEADS = Position.parse(
    "BYYK-0-RRKW-0-YKWW_BYW_18.0-K-YY-0-WWW.BYR2-2YR1-2B2-2WB1-2K2_16.0-0-KKK-0-0.2RK1-1BYR1-1W3-RK3-Y4_round4_turn"
    "1_starter1_lid10-7-8-7-6"
)


@pytest.mark.parametrize("top", [1, 30])
def test_a_sure_win_comes_before_one_that_a_loser_decides(top):
    best, *others = ENGINE.hint(KINGMAKER, Limits(nodes=10_000), top=top).moves
    assert (str(best.move), best.win, best.win_error) == ("CY3", 1, 0)
    assert all(each.win < 1 for each in others)


def test_the_reasons_say_that_a_win_hangs_on_a_loser():
    (found,) = ENGINE.hint(KINGMAKER, Limits(nodes=10_000), only=["CY4"]).moves
    assert found.win < 0.7 and found.win_error > 0 and found.kingmaker == 1
    assert "The win hangs on a choice by player 1, who by then cannot win" in explain(KINGMAKER, found)


def test_a_sure_win_is_never_too_close_to_a_move_that_may_lose():
    found = ENGINE.hint(KINGMAKER, Limits(nodes=10_000), only=["CY3", "CY4"], top=2)
    near = replace(found.moves[0], win=0.99, win_error=0.05, margin_error=1, own_errors=None)
    assert not replace(found, moves=(found.moves[0], near), exact=False).too_close


def test_the_reasons_expect_no_ending_that_the_win_chance_speaks_against():
    (found,) = ENGINE.hint(KINGMAKER, Limits(nodes=10_000), only=["CY3"]).moves
    expects = [any("end the game" in each for each in explain(KINGMAKER, replace(found, win=win))) for win in (1, 0.3)]
    assert expects == [True, False]


@pytest.mark.parametrize("algorithm", ["alphabeta", "mcts"])
def test_a_lost_game_is_played_for_points(algorithm):
    nodes = 200_000 if algorithm == "alphabeta" else 5000
    margins = [each.margin for each in ENGINE.hint(LOST, Limits(nodes=nodes), top=5, algorithm=algorithm).moves]
    assert margins == sorted(margins, reverse=True)
    assert margins[0] > -38


@pytest.mark.parametrize("nodes", [70_000, 150_000])
def test_dropping_a_tile_in_a_lost_game_is_never_the_best_move(nodes):
    judged = judge_try(analyst_for(Limits(nodes=nodes), ENGINE, Stop(), 1, 0), LOST, Move.parse("CBF"))
    assert judged.verdict != "best" and 1 < judged.points_lost < 10


def test_rollouts_of_different_seeds_agree_within_their_errors():
    one, other = (ENGINE.rollout(GRAY_FOUR, only=["9W1"], games=16, depth=1, seed=seed).moves[0] for seed in (0, 1))
    assert abs(one.win - other.win) < 2 * gap_errors(one, other)[0]
    assert max(one.win, other.win) < 0.45


def test_a_rollout_plays_the_moves_of_a_hint():
    hinted = ENGINE.hint(ROUND_4, Limits(nodes=rollout.CHOOSING_NODES[1]), top=3)
    assert {each.move for each in ENGINE.rollout(ROUND_4, games=1).moves} == {each.move for each in hinted.moves}
    assert "7Y4" in [str(each.move) for each in hinted.moves]


def test_a_rollout_searches_the_last_round():
    (found,) = ENGINE.rollout(LAST_TAKES, only=["CYF"], games=60).moves
    assert found.win == pytest.approx(0.26, abs=0.1)


def test_a_hints_error_covers_what_games_give():
    (found,) = ENGINE.hint(UNDERRATED, Limits(nodes=20_000), only=["4W4"]).moves
    assert abs(found.win - 0.70) < 2 * found.win_error


def test_a_rollout_finds_what_games_give_with_an_unusual_count_of_factories():
    (found,) = ENGINE.rollout(FIVE_FACTORIES, only=["CY2"], games=60).moves
    assert found.win == pytest.approx(0.66, abs=0.08)


def test_a_batch_keeps_an_unproved_win_from_1_as_a_hint_does():
    position = Position.parse("BBYR_0_300_0_0")
    found = ENGINE.hint(position, Limits(depth=1)).moves[0]
    assert tuple(hint_batch([position], Limits(depth=1)).wins[0]) == found.wins
    assert found.win == pytest.approx(0.998)


def test_a_search_on_a_clock_takes_no_more_threads_than_there_are_cores(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1}, raising=False)

    def threads(limits):
        return checked_request(TWO_LEADS, limits, 1, None, None, 64, 0, None, None, 0).threads

    assert [threads(each) for each in (Limits(clock_ms=50), Limits(time_ms=5), Limits(nodes=9))] == [2, 2, 64]
