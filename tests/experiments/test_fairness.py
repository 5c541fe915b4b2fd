"""A comparison is between equals."""

import numpy as np
import pytest

from labkit import experiments, ga, landscapes, strategies
from labkit.experiments import compare

GUESSING = {"GA": {}, "guessing": {"method": experiments.random_search}}
BOWL = landscapes.sphere(5, shift=1).task | {"target": None}


def noisy(function, size, seed=1):
    noise = np.random.default_rng(seed)
    return lambda rows: (values := function(rows)) + size * noise.normal(size=values.shape)


def without_constraints(fitness, encoding, goal, max_evaluations, runs, seed):
    return ga.evolve_many(
        fitness, encoding, goal=goal, max_evaluations=max_evaluations, runs=runs, seed=seed
    )


def swallows_constraints(fitness, encoding, goal, max_evaluations, runs, seed, **others):
    return without_constraints(fitness, encoding, goal, max_evaluations, runs, seed)


@pytest.mark.parametrize(
    ("method", "error", "words"),
    [
        (without_constraints, TypeError, "'mine' does not take constraints"),
        (swallows_constraints, ValueError, "ignore the constraints"),
    ],
)
def test_a_method_that_leaves_out_part_of_the_problem_is_refused(method, error, words):
    task = landscapes.spring().task | {"target": None}
    with pytest.raises(error, match=words):
        compare({"GA": {}, "mine": {"method": method}}, **task, max_evaluations=500, seed=1)


def test_a_method_that_cannot_stop_at_the_target_is_refused():
    settings = {"GA": {}, "mine": {"method": without_constraints}}
    with pytest.raises(TypeError, match="does not take target"):
        compare(settings, **landscapes.onemax(9).task, max_evaluations=500)


def test_noise_is_judged_on_fresh_evaluations():
    def rough_far_away(rows):  # the worse the place, the better its luckiest draw
        cost = BOWL["fitness"](rows)
        return cost + 1.5 * np.sqrt(cost) * noise.normal(size=len(rows))

    noise = np.random.default_rng(1)
    for fitness in noisy(BOWL["fitness"], 3), rough_far_away:
        race = compare(GUESSING, **BOWL | {"fitness": fitness}, max_evaluations=2000, seed=1)
        assert race.test("GA", "guessing").winner == "GA"
        for runs in race.values():
            true = [BOWL["fitness"](run.best) for run in runs]
            assert np.allclose([run.best_fitness for run in runs], true, rtol=0.2, atol=1.5)
        assert "fresh evaluations" in race.table().note


def test_settings_in_workers_get_noise_of_their_own():
    task = BOWL | {"fitness": noisy(lambda rows: np.zeros(len(rows)), 1), "generations": 0}
    race = compare({"one": {}, "other": {}}, **task, runs=2, workers=2, seed=1)
    assert not np.isin(race["one"][0].fitness, race["other"][0].fitness).any()


def test_a_target_that_luck_can_reach_is_refused():
    task = BOWL | {"fitness": noisy(BOWL["fitness"], 3), "target": 0.01}
    with pytest.raises(ValueError, match="target=None"):
        compare(GUESSING, **task, max_evaluations=2000, seed=1)


def test_noisy_fronts_are_measured_afresh():
    problem = landscapes.zdt(1, 3)
    task = problem.task | {"fitness": noisy(problem, 0.3), "reference_point": (2, 2)}
    race = compare(GUESSING, **task, population=20, max_evaluations=2000, runs=4, seed=1)
    for run in race["guessing"]:
        assert np.allclose(run.front_fitness, problem(run.front), atol=0.15)
        assert run.hypervolume == ga.hypervolume(run.front_fitness, (2, 2), "min")
    assert "noisy" in race.table().note


def test_a_time_limit_on_one_setting_is_refused():
    with pytest.raises(ValueError, match="same time_limit"):
        compare({"free": {}, "hurried": {"time_limit": 0.01}}, **BOWL, max_evaluations=600)


@pytest.mark.parametrize("limit", [{"max_evaluations": 130}, {"generations": 12}])
def test_twins_with_different_budgets_are_judged_at_the_smaller(limit):
    settings = {"long": {}, "short": limit}
    race = compare(settings, **BOWL, population=10, max_evaluations=600, seed=1)
    assert not race.test("long", "short").significant
    assert "after 130 evaluations" in race.table().note
    at_130 = [run.history.best_so_far[12] for run in race["long"]]
    assert race.summary("long").fitness.value == np.median(at_130)


def test_successes_count_only_within_the_budget_of_both():
    settings = {"long": {}, "short": {"max_evaluations": 100}}
    task = landscapes.onemax(40).task | {"population": 10, "max_evaluations": 5000}
    race = compare(settings, **task, by="successes", seed=1)
    assert race.summary("long").solved == 20 and not race.test("long", "short").significant


def test_one_budget_spent_in_generations_of_different_sizes_is_equal():
    settings = {
        "GA": {"population": 170},
        "CMA-ES": {"method": strategies.cma_es},
        "climber": {"method": experiments.hill_climb},
    }
    race = compare(settings, **BOWL, max_evaluations=2500, runs=3, seed=1)
    assert "budgets" not in race.table().note


def test_fronts_on_different_budgets_are_refused():
    task = landscapes.zdt(1, 3).task | {"reference_point": (2, 2), "generations": 5}
    with pytest.raises(ValueError, match="same max_evaluations"):
        compare(experiments.grid(population=[10, 40]), **task, runs=2, seed=1)


def test_an_unseeded_comparison_carries_on_from_its_checkpoints(tmp_path):
    settings = {name: {"checkpoint": tmp_path / name} for name in ("one", "other")}
    first, again = (compare(settings, **BOWL, generations=3, runs=2) for _ in range(2))
    for name in settings:
        assert [run.best_fitness for run in first[name]] == [r.best_fitness for r in again[name]]
    assert first["one"][0].best_fitness != first["other"][0].best_fitness


def test_the_ecdf_counts_each_run_and_target_and_weighs_problems_alike(made_up):
    rising = made_up([4, None], limit=8, fitness=[4, 2])  # 10 evaluations a generation
    assert experiments.runtimes(rising, [1, 4]).tolist() == [[20, 50], [50, np.inf]]
    steps, shares = experiments.runtime_ecdf([(rising, [1, 4]), (rising[:1], [3])])
    assert steps.tolist() == [1, 20, 40, 50, 90]
    assert shares.tolist() == [0, 1 / 8, 5 / 8, 7 / 8, 7 / 8]
    with pytest.raises(ValueError, match="at least one problem"):
        experiments.runtime_ecdf([])
