"""What lesson 14 says about its explorers and its rival."""

import numpy as np
import pytest

from labkit import explorers, ga, landscapes, scalarising


@pytest.mark.parametrize("problem", explorers.objectives.PROBLEMS.values(), ids=repr)
def test_without_crowding_a_run_reaches_the_front_but_covers_less_of_it(problem):
    settings = {"population": 30, "generations": 100, "mutation": ga.Polynomial(eta=5), "seed": 1}
    widths = []
    for ranking in ga.Pareto(), explorers.objectives.FrontsOnly():
        runs = ga.evolve_many(**problem.task, **settings, ranking=ranking)
        assert np.median([run.front[:, 1:].mean() for run in runs]) < 0.005
        widths.append(np.median([np.ptp(run.front_fitness[:, 0]) for run in runs]))
    assert widths[1] < 0.95 * widths[0]


def test_a_sweep_gives_every_weight_its_turn_within_the_budget():
    task = landscapes.zdt(1, 2).task | {"population": 5, "max_evaluations": 3000, "seed": 1}
    (run,) = scalarising.sweep(**task, combine=scalarising.weighted_sum, runs=1)
    weights = np.arange(0.1, 1, 0.2)
    assert run.evaluations == 3000
    best = np.minimum(((1 - weights) / (2 * weights)) ** 2, 1)
    assert run.fitness[:, 0] == pytest.approx(best, abs=0.02)


def test_a_site_does_not_dominate_another_through_rounding():
    explorer = explorers.objectives.own_site()
    explorer.set(x=0.5, y=0)  # better than A for West, and one per cent worse for East
    assert "upper right): H." in explorer.caption
