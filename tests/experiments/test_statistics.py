import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from labkit.experiments import effect_size, holm, median, proportion, rank_test

costs = st.lists(st.sampled_from([1, 2, 3, 5, 8, np.inf]), min_size=1, max_size=15)


@pytest.mark.parametrize(
    ("successes", "runs", "low", "high"),
    # Newcombe, "Two-sided confidence intervals for the single proportion" (1998), method 3.
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611)],
)
def test_wilson_intervals_match_published_ones(successes, runs, low, high):
    assert proportion(successes, runs) == pytest.approx((successes / runs, low, high), abs=5e-5)


def test_a_count_may_come_from_a_division():
    assert proportion(20 / 2, 20) == proportion(10, 20)


@pytest.mark.parametrize("size", [6, 7, 20, 101])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_median_interval_matches_scipy(size, confidence):
    values = np.random.default_rng(size).exponential(size=size)
    expected = stats.quantile_test(values).confidence_interval(confidence)
    assert median(values, confidence) == (np.median(values), *expected)


def test_five_values_cannot_bound_a_median():
    assert median([1, 2, 3, 4, 5]) == (3, -np.inf, np.inf)


def test_failures_raise_the_median_and_can_put_it_out_of_reach():
    assert median([1, 2, 3, np.inf, np.inf]).value == 3
    assert median([1, 2, np.inf, np.inf]).value == np.inf


@settings(derandomize=True, max_examples=40, deadline=None)
@given(costs, costs)
def test_effect_size_is_the_share_of_pairs_won(first, second):
    effect, reverse = effect_size(first, second), effect_size(second, first)
    wins = [(a < b) + (a == b) / 2 for a in first for b in second]
    assert effect.value == pytest.approx(np.mean(wins))
    assert 0 <= effect.low <= effect.value <= effect.high <= 1
    assert effect.low < effect.high
    assert (effect.low, effect.high) == pytest.approx((1 - reverse.high, 1 - reverse.low))


@pytest.mark.parametrize("limit", [np.inf, 1, 0.2])
def test_effect_interval_covers_the_truth_however_many_runs_fail(limit):
    # For exponential costs of rates 2 and 1, the first wins 2 in 3 of the pairs that are decided.
    undecided = np.exp(-3 * limit)
    truth = (1 - undecided) * 2 / 3 + undecided / 2
    samples = np.random.default_rng(1).exponential([[0.5], [1]], size=(300, 2, 20))
    samples[samples > limit] = np.inf
    covered = [low <= truth <= high for _, low, high in (effect_size(*pair) for pair in samples)]
    assert 0.92 <= np.mean(covered) < 1


def test_rank_test_agrees_with_gehans_permutation_test():
    samples = np.random.default_rng(2).exponential([[0.7], [1.2]], size=(2, 40))
    samples[samples > 1] = np.inf

    def gehan(a, b, axis):
        a, b = a[..., :, None], b[..., None, :]
        return (a < b).sum(axis=(-1, -2)) - (a > b).sum(axis=(-1, -2))

    expected = stats.permutation_test(samples, gehan, n_resamples=4000, random_state=1).pvalue
    assert rank_test(*samples) == pytest.approx(expected, abs=0.02)


def test_rank_test_keeps_its_false_alarm_rate_under_censoring():
    samples = np.random.default_rng(3).exponential(size=(600, 2, 20))
    samples[samples > 0.5] = np.inf
    assert 0.02 < np.mean([rank_test(*pair) < 0.05 for pair in samples]) < 0.075


def test_two_settings_that_always_fail_do_not_differ():
    assert rank_test([np.inf] * 9, [np.inf] * 9) == 1


def test_holm_steps_down_and_keeps_the_order():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.6, 0.7]).tolist() == [1, 1]
    assert holm([]).size == 0


def test_holm_treats_the_rest_of_a_family_as_unconvincing():
    assert holm([0.02, 0.001], family=5).tolist() == holm([0.02, 0.001, 1, 1, 1])[:2].tolist()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: proportion(5, 4), "5 successes in 4 runs"),
        (lambda: proportion(0.5, 10), "whole counts"),
        (lambda: median([]), "one number a run"),
        (lambda: median([1, np.nan]), "NaN"),
        (lambda: median([1, 2], confidence=95), "0.95"),
        (lambda: holm([0.1, 2]), "between 0 and 1"),
        (lambda: holm([0.1, 0.2], family=1), "family"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
