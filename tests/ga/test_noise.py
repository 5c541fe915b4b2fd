"""A noisy function: luck neither leads the search nor stands in a result."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from labkit import experiments, ga, strategies

BOWL = {"encoding": ga.Reals(-5, 5, 5), "goal": "min", "seed": 1}


def cost(x):
    return (x**2).sum(axis=-1)


def rough(size=0.4):
    """The worse the place, the better its luckiest draw."""
    rng = np.random.default_rng(1)
    return lambda x: cost(x) * (1 + size * rng.normal(size=len(x)))


@pytest.mark.parametrize("parts", [{}, {"survivors": "best"}, {"structure": ga.Islands(2)}])
def test_lucky_values_do_not_take_over(parts):
    for run in ga.evolve_many(rough(), **BOWL, **parts, generations=60, runs=3):
        assert run.noisy and np.median(cost(run.population)) < 0.1
        assert run.best_fitness == pytest.approx(cost(run.best), abs=5 * run.standard_error)
        assert f"mean of {run.draws} fresh" in repr(run)


def test_the_default_ga_beats_guessing():
    rivals = {"GA": {}, "guessing": {"method": experiments.random_search}}
    race = experiments.compare(rivals, fitness=rough(), **BOWL, max_evaluations=4000, runs=8)
    assert race.test("GA", "guessing").winner == "GA"


@settings(derandomize=True, max_examples=60, deadline=None)
@example(budget=48, pause=0, parts={"local_search": ga.LocalSearch(0.5, 2, inherit=False)})
@given(
    budget=st.integers(16, 900),
    pause=st.integers(0, 12),
    parts=st.sampled_from(
        [
            {},
            {"survivors": ga.SteadyState()},
            {"survivors": ga.Crowding()},
            {"survivors": "selected", "record": True},
            {"structure": ga.Grid()},
            {"local_search": ga.LocalSearch(0.5, 2, inherit=False)},
            {"constraints": lambda x: x[:, 0]},
            {"target": 3, "patience": 9},
        ]
    ),
)
def test_every_evaluation_is_counted_and_within_the_budget(tmp_path_factory, budget, pause, parts):
    noisy, rows = rough(), []
    job = BOWL | parts | {"population": 16, "max_evaluations": budget, "runs": 2}
    runs = ga.evolve_many(lambda x: rows.append(len(x)) or noisy(x), **job)
    assert sum(rows) == sum(run.evaluations for run in runs)
    job["checkpoint"] = tmp_path_factory.mktemp("job") / "run"
    ga.evolve_many(noisy, **job, callback=lambda status: status.generation == pause)
    assert all(run.evaluations <= budget for run in (*runs, *ga.evolve_many(noisy, **job)))


def test_luck_neither_reaches_the_target_nor_uses_up_the_patience():
    run = ga.evolve(rough(1), **BOWL | {"target": -1}, generations=20)
    assert not run.solved and run.generations == 20 and run.history.best[0] < -1
    run = ga.evolve(rough(), **BOWL, target=0.01, patience=10)
    assert run.solved and cost(run.best) < 0.01


def test_noise_is_noticed_even_if_no_child_is_a_copy_or_all_rows_share_it():
    assert ga.evolve(rough(), **BOWL, mutation=ga.Gaussian(1), generations=20).noisy
    weather = iter(np.random.default_rng(1).normal(size=999).tolist())
    run = ga.evolve(lambda x: cost(x) + next(weather), **BOWL, generations=40)
    assert run.noisy and run.standard_error > 0.1


@pytest.mark.parametrize(
    "method", [strategies.cma_es, strategies.anneal, experiments.random_search]
)
def test_the_other_methods_report_a_fresh_mean_too(method):
    noisy, rows = rough(1), []
    runs = method(lambda x: rows.append(len(x)) or noisy(x), **BOWL, max_evaluations=2000, runs=2)
    assert sum(rows) == sum(run.evaluations for run in runs)
    for run in runs:
        assert run.evaluations <= 2000 and run.draws >= 20
        assert run.best_fitness == pytest.approx(cost(run.best), rel=0.8)


def test_a_front_has_fresh_values():
    rng = np.random.default_rng(1)
    both = {"fitness": lambda x: abs(x - [0, 2]) + rng.normal(0, 0.3, (len(x), 2))}
    run = ga.evolve(**both, encoding=ga.Reals(-5, 5), goal=("min", "min"), population=20, seed=1)
    assert run.draws > 10
    assert np.abs(run.front_fitness - abs(run.front - [0, 2])).max() < 0.3


def test_a_fitness_that_is_scaled_by_the_population_is_not_noise():
    assert not ga.evolve(lambda x: cost(x) / cost(x).mean(), **BOWL, generations=20).noisy


@pytest.mark.parametrize(
    "fitness",
    [
        rough(),
        lambda x: cost(x) + np.random.default_rng().random(len(x)),
        ga.each(lambda x: cost(x) + np.random.rand()),  # noqa: NPY002 - as students write it
    ],
)
def test_the_cache_is_refused(fitness):
    with pytest.raises(ValueError, match=r"noisy.*cache=True"):
        ga.evolve(fitness, **BOWL, cache=True)


@pytest.mark.parametrize("stop_after", [2000, 3900])
def test_a_run_without_a_whole_final_round_is_partial_and_says_that_it_is_lucky(stop_after):
    noisy, rows = rough(), []

    def stopped(x):
        rows.append(len(x))
        if sum(rows) > stop_after:
            raise KeyboardInterrupt
        return noisy(x)

    with pytest.raises(KeyboardInterrupt):
        ga.evolve(stopped, **BOWL, max_evaluations=4000)
    assert ga.so_far().partial and "partly luck" in repr(ga.so_far())
