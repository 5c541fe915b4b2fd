"""By default CMA-ES grows, gives up hopeless descents and probes, all within its budget."""

import numpy as np
import pytest

from labkit import ga, landscapes, strategies

DIPS = landscapes.rastrigin(2, shift=1).task | {"target": None}


@pytest.mark.parametrize("budget", [6, 587, 588, 600, 1763, 1776, 5000])
def test_the_budget_is_spent_to_within_one_generation(budget):
    sizes = []

    def cost(rows):
        sizes.append(len(rows))
        return DIPS["fitness"](rows)

    (run,) = strategies.cma_es(**DIPS | {"fitness": cost}, max_evaluations=budget, runs=1, seed=1)
    assert budget - 2 * sizes[-1] < sum(sizes) == run.evaluations <= budget
    assert sizes == sorted(sizes) and run.history.evaluations.tolist() == np.cumsum(sizes).tolist()
    assert (sizes[-1] > 6) == (budget >= 600)


def test_a_population_that_was_given_stays():
    (run,) = strategies.cma_es(**DIPS, population=6, max_evaluations=3000, runs=1, seed=1)
    assert set(np.diff(run.history.evaluations)) == {6}


@pytest.mark.parametrize("turn", [lambda problem: problem, landscapes.rotated])
def test_it_finds_the_deepest_of_many_dips(turn):
    task = turn(landscapes.rastrigin(4, shift=2)).task
    runs = strategies.cma_es(**task, max_evaluations=30_000, runs=10, seed=1)
    assert sum(run.solved for run in runs) >= 8


def test_a_checkpoint_carries_on_after_the_population_has_grown(tmp_path):
    job = DIPS | {"max_evaluations": 3000, "runs": 2, "seed": 1}
    strategies.cma_es(**job, checkpoint=tmp_path / "run", callback=lambda now: now.generation > 120)
    again, whole = strategies.cma_es(**job, checkpoint=tmp_path / "run"), strategies.cma_es(**job)
    assert (again[1].history.mean == whole[1].history.mean).all()


def test_forbidden_regions_and_the_direction_of_the_goal_do_not_disturb_it():
    def gain(rows):
        return np.where(rows[:, 0] > 0, -np.inf, -((rows + 1) ** 2).sum(axis=1))

    runs = strategies.cma_es(gain, ga.Reals(-5, 5, 2), max_evaluations=3000, runs=5, seed=1)
    assert min(run.best_fitness for run in runs) > -1e-12
