"""The look across the deal: its arithmetic on made-up deals, and its place in a real search."""

import functools
from collections import Counter

import pytest

from azul_core import Position
from azul_search import Engine, Limits
from azul_search.alphabeta.compiled import shifted, win_and_margin
from azul_search.alphabeta.contest import MOST_BATCHES, Contender, Contest

ENGINE = Engine(hash_mb=4)


class Dealer:
    """Stands in for a searcher: each end gives its true margin, plus a luck that all ends share."""

    def __init__(self, truths, batches=10**6):
        self.truths, self.left, self.asked, self.stopped = truths, batches, Counter(), False

    def margin_after_deals(self, end, seed, deals, depth):
        self.stopped = sum(self.asked.values()) == self.left
        self.asked[end] += not self.stopped
        return 0.0 if self.stopped else self.truths[end] + seed * 37 % 23 - 5


def contest(estimates, kept=None):
    kept = {} if kept is None else kept
    ranked = [(shifted(0, margin), [end]) for end, margin in estimates.items()]
    contenders = [Contender(rank, end, margin, 1.0) for rank, (end, margin) in enumerate(estimates.items())]
    return Contest(ranked, contenders, {end: kept.setdefault(end, {}) for end in estimates}, 2.0, 1, 0)


def margins(finished):
    return {line[0]: win_and_margin(value)[1] for value, line in finished.corrected()}


def test_an_underrated_move_comes_first_and_the_luck_of_the_deals_is_left_out():
    match, dealer = contest({"a": 1.0, "b": 0.0}), Dealer({"a": 0.0, "b": 1.0})
    assert margins(match) == {"a": 1, "b": 0}
    match.sample(dealer)
    assert list(margins(match)) == ["b", "a"]
    assert margins(match) == pytest.approx({"b": 1, "a": 0}, abs=0.15)
    assert dealer.asked["a"] < MOST_BATCHES / 4  # it was clear long before


def test_a_hopeless_move_is_dropped_and_equal_ones_go_on():
    dealer = Dealer({"a": 0.0, "b": 0.0, "c": -8.0})
    contest({"a": 0.0, "b": 0.0, "c": 0.0}).sample(dealer)
    assert dealer.asked["a"] == dealer.asked["b"] == MOST_BATCHES
    assert dealer.asked["c"] < 5


def test_a_batch_that_a_limit_cut_short_counts_for_nothing():
    match = contest({"a": 1.0, "b": 0.5})
    match.sample(Dealer({"a": 31.0, "b": 30.5}, batches=5))
    assert margins(match) == {"a": 1, "b": 0.5}


def test_a_deeper_search_pays_only_for_new_ends():
    kept, dealer = {}, Dealer({"a": 0.0, "b": 0.0, "c": 0.0})
    contest({"a": 0.0, "b": 0.0}, kept).sample(dealer)
    contest({"a": 0.0, "c": 0.0}, kept).sample(dealer)
    assert dealer.asked == dict.fromkeys("abc", MOST_BATCHES)


@functools.cache
def late_in_a_round(seed, variant):
    position = Position.new(seed=seed, variant=variant)
    while any(position.factories) or len(set(position.center)) > 3:
        position = position.play(ENGINE.hint(position, Limits(nodes=500)).best)
    return position


@pytest.mark.parametrize(("variant", "threads"), [("standard", 1), ("standard", 3), ("gray", 1)])
def test_spare_nodes_go_across_the_deal(variant, threads):
    """Of positions that are soon searched out, some have close moves, and there the spare nodes are used."""
    longer = 0
    for seed in range(16):
        position = late_in_a_round(seed, variant)
        solved = ENGINE.hint(position, Limits(depth=40))
        spare = ENGINE.hint(position, Limits(nodes=25 * solved.nodes + 60_000), threads=threads)
        assert spare.round_solved
        assert spare.moves[0].margin == pytest.approx(solved.moves[0].margin, abs=3)
        longer += spare.nodes > solved.nodes + 10_000 and spare.moves[0].margin != solved.moves[0].margin
    assert longer >= 2
