"""A slow, plain model of how a last round is played out (solver/choices.pxd), by the public rules alone."""

import functools
from collections import defaultdict

import pytest

from azul_core import Position
from azul_search.mcts.tuning import BY_VALUE
from azul_search.worth import POINT_WORTH, worth


def result(position):
    """The wins by seat, then the margins by seat."""
    scores, winners = position.result.scores, position.result.winners
    seats = range(len(scores))
    margins = [scores[seat] - max(scores[:seat] + scores[seat + 1 :]) for seat in seats]
    return (*[(seat + 1 in winners) / len(winners) for seat in seats], *margins)


def worth_to(seat, value):
    return round(worth(value[seat], value[len(value) // 2 + seat]), 6)


def aim_of(seat, value):
    """In points."""
    return round(value[len(value) // 2 + seat] + 2 * value[seat], 4)


@functools.lru_cache(200_000)
def modelled(position, asker):
    """The expected result, and the least share of the win that the asker can make sure of."""
    if position.phase == "over":
        return result(position), result(position)[asker]
    mover, moves = position.to_move - 1, position.legal_moves()
    options = [modelled(position.play(move), asker) for move in moves]
    assured = (max if mover == asker else min)(least for _, least in options)
    best = max(options, key=lambda each: (mover == asker and each[1] == 1, worth_to(mover, each[0])))[0]
    players = position.player_count
    if players == 2:
        return best, assured
    values = [value for value, _ in options]
    mean, foreseen = (expected_choice(position, values, slip) for slip in (BY_VALUE.slip / POINT_WORTH, 0.15))
    mean[players:] = [(mean if seat == asker else foreseen)[players + seat] for seat in range(players)]
    if mover == asker:
        others = sum(mean[seat] for seat in range(players) if seat != asker)
        mean[:players] = [win / (others or 1) * (1 - best[asker]) for win in mean[:players]]
        mean[asker], mean[players + asker] = best[asker], best[players + asker]
    return tuple(mean), assured


def expected_choice(position, options, slip):
    mover, takes = position.to_move - 1, defaultdict(list)
    for move, value in zip(position.legal_moves(), options, strict=True):
        takes[position.factories[move.source - 1] if isinstance(move.source, int) else None, move.colour].append(value)
    top, weighted = max(aim_of(mover, value) for value in options), []
    for values in takes.values():
        best = max(aim_of(mover, value) for value in values)
        equals = [value for value in values if aim_of(mover, value) == best]
        weighted += [((1 + ((top - best) / slip) ** 2) ** -2 / len(equals), value) for value in equals]
    total = sum(weight for weight, _ in weighted)
    columns = range(2 * position.player_count)
    return [sum(weight * value[column] for weight, value in weighted) / total for column in columns]


def check_against_the_model(position, hint, tolerance):
    """The solver passes over moves that waste tiles, though they can tip a tie. So with no `tolerance`, its values need
    only be close on average. Its proofs must hold all the same."""
    seat, misses = position.to_move - 1, []
    assert hint.round_solved
    for each in hint.moves:
        value, assured = modelled(position.play(each.move), seat)
        win, margin = value[seat], value[position.player_count + seat]
        end = result(functools.reduce(Position.play, each.pv, position))
        assert (each.win == 1) == (assured == 1) == (each.win > 0.5 and not each.win_error)
        assert 0 < each.win < 1 if each.win_error else each.win == pytest.approx(win)
        assert each.margin_error or each.margin == end[position.player_count + seat]
        if tolerance:
            assert each.margin == pytest.approx(margin, abs=tolerance)
            assert each.win == pytest.approx(win, abs=0.003 + tolerance)
        misses.append(abs(each.worth - worth(win, margin)))
    assert sum(misses) / len(misses) < 0.03
    assert hint.exact == (not any(each.margin_error for each in hint.moves))
