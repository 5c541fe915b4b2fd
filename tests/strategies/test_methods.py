"""Each method does what its definition says."""

import itertools

import numpy as np
import pytest
from scipy import stats

from labkit import experiments, ga, landscapes, strategies
from labkit.strategies import covariance, differential, evolution
from labkit.strategies.folding import Folding

pytestmark = pytest.mark.filterwarnings("error")
TERMS = {"seed": 1, "progress": False}


def cost(method, problem, budget, **more):
    runs = method(**problem.task, max_evaluations=budget, **{"runs": 9} | TERMS | more)
    return np.median([run.evaluations if run.solved else np.inf for run in runs])


def test_the_three_others_differ_and_every_choice_is_equally_likely():
    others = differential.three_others(4800, 5, np.random.default_rng(1))
    for parent in range(5):
        seen, counts = np.unique(others[..., parent].T, axis=0, return_counts=True)
        rest = [place for place in range(5) if place != parent]
        assert list(map(tuple, seen)) == list(itertools.permutations(rest, 3))
        assert stats.chisquare(counts).pvalue > 1e-4


@pytest.mark.parametrize("base", ["random", "best"])
def test_a_child_is_a_base_plus_a_weighted_difference(base):
    start = np.random.default_rng(1).random((4, 3))
    terms = {"population": 4, "weight": 0.7, "rate": 1, "base": base, "initial": start, **TERMS}
    flat = lambda x: np.zeros(len(x))  # noqa: E731 - the first is the best, and every child wins
    runs = strategies.differential_evolution(flat, ga.Reals(-9, 9, 3), max_evaluations=8, **terms)
    for run, parent in itertools.product(runs, range(4)):
        trios = itertools.permutations(np.delete(start, parent, axis=0))
        possible = [(start[0] if base == "best" else a) + 0.7 * (b - c) for a, b, c in trios]
        assert np.isclose(possible, run.population[parent]).all(axis=1).any()


def test_a_rate_of_zero_still_changes_one_gene():
    runs = strategies.differential_evolution(
        lambda x: 0 * x[:, 0], ga.Reals(0, 1, 5), max_evaluations=80, rate=0, record=True, **TERMS
    )
    before, after = runs[0].history.populations
    assert ((before != after).sum(axis=1) == 1).all()


@pytest.mark.parametrize(
    ("problem", "budget", "more"),
    [
        (landscapes.rastrigin(10, shift=1, tolerance=1e-8), 25_000, {"rate": 0.1}),
        (landscapes.rosenbrock(10, tolerance=1e-8), 60_000, {}),
    ],
)
def test_differential_evolution_reaches_the_bottom(problem, budget, more):
    assert cost(strategies.differential_evolution, problem, budget, **more) < budget


def test_cma_es_needs_the_known_number_of_evaluations_at_any_angle():
    valley = landscapes.ellipsoid(10, tolerance=1e-8)
    straight, turned = (
        cost(strategies.cma_es, p, 9000) for p in (valley, landscapes.rotated(valley))
    )
    assert turned < 4700 and abs(turned / straight - 1) < 0.15
    assert cost(strategies.cma_es, valley, 9000, active=False) > 1.2 * straight
    assert cost(strategies.cma_es, landscapes.rosenbrock(10, tolerance=1e-8), 9000) < 6000


def test_the_rates_are_those_of_the_reference_implementation():
    rates = covariance.Rates(10, 10, active=True)  # the figures are pycma 4.6's
    ours = rates.size_path, rates.damping, rates.shape_path, rates.from_path, rates.from_children
    assert ours == pytest.approx([0.319614, 1.319614, 0.294990, 0.015284, 0.023552], abs=1e-6)
    assert (rates.good + rates.bad)[0, [0, 4, 5, 9]] == pytest.approx(
        [0.456273, 0.025510, -0.080013, -0.549750], abs=1e-6
    )


@pytest.mark.parametrize("population", [4, 5, 300])
@pytest.mark.parametrize("genes", [1, 2, 6])
def test_the_ellipse_keeps_its_root_when_selection_is_blind_or_never_ends(genes, population):
    noise = np.random.default_rng(0).random
    for fitness in lambda x: noise(len(x)), lambda x: abs(x.sum(axis=1)):
        terms = {"population": population, "max_evaluations": 600 * population, "runs": 2, **TERMS}
        runs = strategies.cma_es(fitness, ga.Reals(-1, 1, genes), goal="min", **terms)
        assert all(np.isfinite(run.population).all() for run in runs)


@pytest.mark.parametrize(
    "method", [strategies.cma_es, strategies.one_fifth, strategies.self_adaptive]
)
def test_a_run_that_is_stuck_starts_again(method):
    def two_dips(x):
        return np.minimum((x[:, 0] - 8) ** 2 + 1, (x[:, 0] - 2) ** 2)

    terms = {"initial": [8], "first_step": 1e-3, "goal": "min", "target": 1e-9, **TERMS}
    runs = method(two_dips, ga.Reals(0, 10), max_evaluations=40_000, runs=5, **terms)
    assert all(run.solved and run.history.best[1] >= 1 for run in runs)


def test_about_one_try_in_five_succeeds():
    problem = landscapes.sphere(30, tolerance=0)
    runs = strategies.one_fifth(**problem.task, max_evaluations=1500, **TERMS)
    # A little under a fifth, because the step must keep shrinking.
    assert 0.15 < np.mean([np.diff(run.history.best) < 0 for run in runs]) < 0.2


def test_a_step_size_for_each_gene_learns_the_scales():
    problem = landscapes.ellipsoid(5, shift=1)
    assert cost(strategies.self_adaptive, problem, 10_000) < 5000
    assert cost(strategies.self_adaptive, problem, 10_000, per_gene=False) == np.inf


def test_folding_keeps_the_bounds_has_no_jumps_and_can_be_undone():
    box = ga.Reals([-3, 0.1, 5], [8, 0.7, 5])
    folding, span = Folding(box, 0.05), box.high - box.low
    line = box.low + np.linspace(-4, 4, 40_001)[:, None] * span
    folded = box.chromosomes(folding.folded(line))
    assert (abs(np.diff(folded, axis=0)) <= 1.001 * np.diff(line, axis=0)).all()
    assert folding.folded(folding.unfolded(folded)) == pytest.approx(folded, abs=1e-12)


def test_step_sizes_have_limits():
    assert evolution.within_limits(np.array([0, 0.5, np.inf])).tolist() == [1e-100, 0.5, 1]


@pytest.mark.parametrize(("goal", "start"), [("max", 1), ("min", 0)])
def test_a_loss_is_kept_with_the_chance_of_the_formula(goal, start):
    def kept(first, last, tries):
        """A bit that starts at its best value: the share of losing flips that are kept."""
        terms = {"temperature": first, "final_temperature": last, "initial": [start], "goal": goal}
        runs = strategies.anneal(
            lambda bit: 3 * bit[:, 0],
            ga.Bits(1),
            max_evaluations=tries + 1,
            runs=2000,
            **terms | TERMS,
        )
        at_best = np.array([run.history.best for run in runs]) == 3 * start
        return [np.mean(~at_best[at_best[:, t], t + 1]) for t in range(tries)]

    assert kept(6, 1.5, 3) == pytest.approx(np.exp(-3 / np.array([6, 3, 1.5])), abs=0.05)
    assert kept(0, None, 2) == [0, 0]


def test_the_default_temperature_follows_the_scale_and_beats_a_climber():
    problem = landscapes.nk(40, 4)

    def found(method, scale=1):
        runs = method(lambda x: scale * problem(x), problem.encoding, max_evaluations=3000, **TERMS)
        return np.array([run.best_fitness for run in runs]) / scale

    annealed = found(strategies.anneal)
    assert annealed == pytest.approx(found(strategies.anneal, 2.0**-40))
    assert annealed.mean() > found(experiments.hill_climb).mean() + 0.02
