import numpy as np
import pytest
from scipy import stats

from labkit import ga, landscapes
from labkit.experiments import hill_climb, random_search


@pytest.mark.parametrize("search", [random_search, hill_climb])
@pytest.mark.parametrize("encoding", [ga.Bits(9), ga.Integers(1, 5, 3), ga.Reals(-1, 2, 3)])
def test_a_baseline_reports_what_it_really_evaluated(search, encoding):
    seen = []

    def cost(rows):
        seen.extend(encoding.chromosomes(rows).sum(axis=1))
        return rows.sum(axis=1)

    (run,) = search(cost, encoding, goal="min", max_evaluations=200, runs=1, seed=1)
    assert isinstance(run, ga.Result)
    assert (run.evaluations, run.reason) == (len(seen), "budget") == (200, "budget")
    assert run.best_fitness == min(seen) == run.best.sum()


def test_random_search_finds_a_needle_as_often_as_chance_says():
    runs = random_search(**landscapes.needle(8).task, max_evaluations=200, runs=500, seed=1)
    chance = 1 - (1 - 2**-8) ** 200
    assert stats.binomtest(sum(run.solved for run in runs), 500, chance).pvalue > 0.01


def test_climbing_onemax_takes_as_long_as_collecting_coupons():
    runs = hill_climb(**landscapes.onemax(20).task, max_evaluations=2000, runs=400, seed=1)
    harmonic = np.append(0, np.cumsum(1 / np.arange(1, 21)))
    expected = 1 + 20 * harmonic @ stats.binom.pmf(range(21), 20, 0.5)
    assert np.mean([run.evaluations for run in runs]) == pytest.approx(expected, rel=0.06)


def test_a_climber_walks_across_a_plateau():
    runs = hill_climb(**landscapes.royal_road(2, 4).task, max_evaluations=1000, seed=1)
    assert all(run.solved for run in runs)


def test_only_restarts_or_a_bigger_move_leave_a_trap():
    def solved(**options):
        runs = hill_climb(**landscapes.trap(1, 5).task, max_evaluations=2000, seed=1, **options)
        return sum(run.solved for run in runs)

    assert solved() < 8
    assert solved(restart_after=10) == solved(move=ga.BitFlip(0.5)) == 20
