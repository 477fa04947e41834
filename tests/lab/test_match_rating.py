import random

import pytest

from azul_search.lab.matches.rating import LLR_BOUND, Sample, elo_of, expected_score


def sample_of(shares):
    sample = Sample()
    for share in shares:
        sample.add(share)
    return sample


def pair(dice, score):
    """In a third of the pairs the deal decides both games alike."""
    first = dice.random() < score
    return first if dice.random() < 1 / 3 else (first + (dice.random() < score)) / 2


@pytest.mark.parametrize(("score", "players", "elo"), [(0.5, 2, 0), (10 / 11, 2, 400), (0.25, 4, 0), (10 / 12, 3, 400)])
def test_400_elo_is_ten_times_the_strength(score, players, elo):
    assert elo_of(score, players) == pytest.approx(elo, abs=1e-9)
    assert expected_score(elo, players) == pytest.approx(score)


def test_sets_that_are_won_or_lost_whole_get_wilsons_interval():
    assert sample_of([1] * 81 + [0] * 19).interval() == pytest.approx((0.7222, 0.8749), abs=1e-4)


def test_a_clean_sweep_still_has_doubt():
    assert sample_of([1] * 10).interval() == pytest.approx((0.7225, 1), abs=1e-4)
    assert elo_of(1, 2) is None


def test_split_pairs_narrow_the_interval():
    low, high = sample_of([0.5] * 80 + [0, 1] * 10).interval()
    assert (low, high) == pytest.approx((0.455, 0.545), abs=1e-3)


@pytest.mark.parametrize("score", [0.5, 0.95])
def test_the_interval_holds_the_truth_19_times_in_20(score):
    dice = random.Random(1)
    intervals = [sample_of(pair(dice, score) for _ in range(100)).interval() for _ in range(600)]
    assert 0.93 <= sum(low <= score <= high for low, high in intervals) / 600 <= 0.985


@pytest.mark.parametrize(("elo", "right"), [(0, False), (50, True)])
def test_the_sequential_test_errs_about_once_in_20(elo, right):
    dice, low, high, errors = random.Random(2), expected_score(0, 2), expected_score(50, 2), 0
    for _ in range(400):
        sample = Sample()
        while not sample.count or abs(sample.llr(low, high)) < LLR_BOUND:
            sample.add(pair(dice, expected_score(elo, 2)))
        errors += (sample.llr(low, high) > 0) != right
    assert 0.02 <= errors / 400 <= 0.08
