"""A run that names no parts gives a good answer, also with noise, constraints and niches."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit import experiments, ga, landscapes, tsp
from labkit.ga.encoding import LARGEST_INTEGER


def median_best(task, **settings):
    runs = ga.evolve_many(**task | {"target": None}, runs=5, seed=1, **settings)
    return np.median([run.best_fitness for run in runs])


def test_floats_find_the_bottom_of_many_dips_and_of_a_slanting_valley():
    assert median_best(landscapes.rastrigin(10, shift=5).task) < 0.1
    assert median_best(landscapes.rotated(landscapes.ellipsoid(4)).task) < 1e-3


def test_floats_follow_the_edge_between_two_constraints():
    spring = landscapes.spring()
    assert median_best(spring.task) < 1.01 * spring.best_known


def test_noise_does_not_freeze_the_population():
    noise = np.random.default_rng(1)

    def noisy(x):
        return (x**2).sum(axis=1) + noise.normal(size=len(x))

    runs = ga.evolve_many(noisy, ga.Reals(-4, 6, 10), goal="min", runs=5, seed=1)
    assert np.median([(run.best**2).sum() for run in runs]) < 1


def test_a_tour_is_far_shorter_than_that_of_the_classic_ga():
    task = tsp.random_towns(40, seed=1).task
    assert median_best(task) < 0.6 * median_best(task, survivors="children")


@pytest.mark.parametrize(
    ("settings", "survival"),
    [
        ({}, ga.Generational(20)),
        ({"population": 2}, ga.Generational(1)),
        ({"population": 1}, ga.BestOfBoth()),
        ({"structure": ga.Islands(4)}, ga.Generational(5)),
        ({"structure": ga.Grid()}, ga.BestOfBoth()),
        ({"ranking": ga.Sharing(2)}, ga.Generational(0)),
        ({"survivors": "children"}, ga.Generational(0)),
        ({"elite": 0}, ga.Generational(0)),
    ],
)
def test_who_survives_if_nobody_says(settings, survival):
    def run(**settings):
        return ga.evolve(**landscapes.onemax(60).task, generations=5, seed=1, **settings)

    assert (
        run(**settings).population == run(**settings | {"survivors": survival}).population
    ).all()


def test_line_children_lie_on_the_line_or_share_out_the_genes():
    box, rng = ga.Reals(-9, 9, 3), np.random.default_rng(1)
    mothers, fathers = np.zeros((500, 3)), np.tile([1.0, 2, 3], (500, 1))
    parts = ga.Line(1)(mothers, fathers, rng, box)[0] / [1, 2, 3]
    assert np.allclose(parts, parts[:, :1])
    assert -2 <= parts.min() < -1.9 and 0.9 < parts.max() <= 1
    first, second = ga.Line(0)(mothers, fathers, rng, box)
    assert (first + second == fathers).all() and (first * second == 0).all()


@given(st.integers(0, LARGEST_INTEGER), st.integers(0, 99))
def test_line_keeps_whole_numbers_whole_and_within_any_bounds(largest, seed):
    box, rng = ga.Integers(-largest, largest, 3), np.random.default_rng(seed)
    children = ga.Line(1, beyond=10)(*box.random((2, 20), rng), rng, box)
    assert children.dtype == np.int64 and (abs(children) <= largest).all()


def test_a_climber_on_orders_makes_one_reversal():
    task = tsp.random_towns(20, seed=1).task | {"max_evaluations": 200, "runs": 2, "seed": 1}
    usual, named = (
        experiments.hill_climb(**task),
        experiments.hill_climb(**task, move=ga.Reversal(1)),
    )
    assert [run.best_fitness for run in usual] == [run.best_fitness for run in named]
