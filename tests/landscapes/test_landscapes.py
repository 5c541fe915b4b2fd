import itertools
import pickle

import numpy as np
import pytest
from scipy import optimize

from labkit import ga, landscapes

CONTINUOUS = [
    landscapes.sphere,
    landscapes.rastrigin,
    landscapes.rosenbrock,
    landscapes.ackley,
    landscapes.griewank,
    landscapes.ellipsoid,
    lambda *size, **options: landscapes.rotated(landscapes.rosenbrock(*size, **options), seed=1),
]
SMALL = [
    landscapes.onemax(10),
    landscapes.trap(3, 4),
    landscapes.trap(3, 4, "scattered"),
    landscapes.royal_road(4, 3),
    landscapes.royal_road(4, 3, "scattered"),
    landscapes.needle(10),
    landscapes.needle(10, seed=3),
    landscapes.nk(1, 0),
    *(landscapes.nk(11, k, seed=k) for k in (0, 1, 2, 5, 8)),
    landscapes.nk(5, 4),
]


def every_string(length):
    return np.array(list(itertools.product((0, 1), repeat=length)), dtype=np.int8)


@pytest.mark.parametrize("problem", SMALL, ids=repr)
def test_the_stated_solution_is_the_only_best_string(problem):
    strings = every_string(problem.encoding.length)
    fitness = problem(strings)
    assert fitness.max() == problem.optimum == problem.target
    assert strings[fitness == problem.optimum].tolist() == [problem.solution.tolist()]


@pytest.mark.parametrize("problem", [*SMALL, *(make(3) for make in CONTINUOUS)], ids=repr)
def test_leading_axes_do_not_change_fitness(problem):
    individuals = problem.encoding.random((2, 5), np.random.default_rng(0))
    one_by_one = [[problem(individual) for individual in run] for run in individuals]
    np.testing.assert_allclose(problem(individuals), one_by_one)


EVERY_KIND = [*SMALL, *(make(3, shift=1) for make in CONTINUOUS), landscapes.michalewicz()]


@pytest.mark.parametrize("problem", [*EVERY_KIND, landscapes.sphere(2).coded(8)], ids=repr)
def test_a_pickled_landscape_gives_the_same_run(problem):
    first, second = (
        ga.evolve(**landscape.task, generations=3, seed=1)
        for landscape in (problem, pickle.loads(pickle.dumps(problem)))
    )
    np.testing.assert_array_equal(first.population, second.population)
    assert first.best_fitness == second.best_fitness


LONG = [landscapes.onemax(600), landscapes.trap(2, 300), landscapes.nk(30, 9)]


@pytest.mark.parametrize("problem", EVERY_KIND + LONG, ids=repr)
def test_any_type_of_number_goes_in_and_wide_numbers_come_out(problem):
    bits = np.random.default_rng(0).random((20, len(problem.solution))) < 0.9
    for kind in (bool, np.int8, np.uint8, np.int32, float):
        fitness = problem(bits.astype(kind))
        np.testing.assert_array_equal(fitness, problem(bits.astype(int)))
        assert {fitness.dtype.name, problem.solution.dtype.name} <= {"int64", "float64"}


@pytest.mark.parametrize("seed", range(3))
def test_rotation_keeps_the_shape_and_ties_the_variables(seed):
    sphere, ellipsoid = landscapes.sphere(5, shift=2), landscapes.ellipsoid(5)
    points = sphere.encoding.random((20,), np.random.default_rng(0))
    np.testing.assert_allclose(landscapes.rotated(sphere, seed)(points), sphere(points))

    def curvature(problem):
        axes = np.eye(5)
        return (problem(axes[:, None] + axes) - problem(axes[:, None] - axes)) / 4

    turned = curvature(landscapes.rotated(ellipsoid, seed))
    np.testing.assert_allclose(curvature(ellipsoid), np.diag(np.geomspace(1, 1e6, 5)), atol=1e-6)
    np.testing.assert_allclose(np.linalg.eigvalsh(turned), np.geomspace(1, 1e6, 5))
    assert (np.abs(turned) > 1).all()
    assert not np.allclose(turned, curvature(landscapes.rotated(ellipsoid, seed + 1)))


def test_long_strings_do_not_overflow():
    assert landscapes.onemax(70_000).optimum == 70_000
    assert landscapes.trap(2, 300).optimum == landscapes.royal_road(2, 300).optimum == 600


def test_scattering_only_reorders_the_genes():
    tight, scattered = landscapes.trap(5, 3), landscapes.trap(5, 3, "scattered")
    bits = tight.encoding.random((50,), np.random.default_rng(0))
    assert (scattered(bits) == tight(bits[:, scattered.blocks.ravel()])).all()
    assert (np.diff(scattered.blocks) == 5).all()


def test_an_nk_gene_touches_only_its_k_neighbours():
    problem = landscapes.nk(12, k=2)

    def interaction(i, j):
        corners = np.zeros((4, 12), np.int8)
        corners[:, [i, j]] = [(0, 0), (0, 1), (1, 0), (1, 1)]
        return problem(corners) @ (1, -1, -1, 1)

    assert [j for j in range(1, 12) if abs(interaction(0, j)) > 1e-12] == [1, 2, 10, 11]


def test_nk_gains_local_optima_with_k():
    def peaks(k):
        fitness = landscapes.nk(10, k)(every_string(10))
        neighbours = np.arange(1024)[:, None] ^ (1 << np.arange(10))
        return (fitness > fitness[neighbours].max(axis=1)).sum()

    assert 1 == peaks(0) < peaks(3) < peaks(8)


@pytest.mark.parametrize("make", CONTINUOUS)
@pytest.mark.parametrize("shift", [None, 0, 7])
def test_continuous_optimum_is_zero_and_in_range(make, shift):
    problem = make(4, shift=shift)
    rng = np.random.default_rng(0)
    assert problem.optimum == 0
    assert problem.target == 0.01
    assert (np.abs(problem.solution) <= 0.8 * problem.encoding.high).all()
    assert problem(problem.encoding.random((2000,), rng)).min() > 0
    assert problem(problem.solution + rng.normal(0, 1e-3, (200, 4))).min() > 0
    assert (shift is None) == (len(set(problem.solution)) == 1)


def test_continuous_functions_have_their_textbook_values():
    x = np.array([0.3, -1.2, 1.7])
    assert landscapes.rosenbrock(3)(x) == pytest.approx(optimize.rosen(x))
    assert landscapes.rastrigin(2)([1, 0.5]) == pytest.approx(1 + 20.25)
    assert landscapes.ackley(2)([1, 1]) == pytest.approx(20 - 20 * np.exp(-0.2))
    assert landscapes.griewank(2)([np.pi, 0]) == pytest.approx(2 + np.pi**2 / 4000)


def test_michalewicz_agrees_with_the_book_and_a_fine_grid():
    problem = landscapes.michalewicz()
    # Michalewicz, Genetic Algorithms + Data Structures = Evolution Programs, section 1.1.
    assert problem([0.637197]) == pytest.approx(1.586345, abs=1e-4)
    best_on_grid = problem(np.linspace(-1, 2, 300_001)[:, None]).max()
    assert 0 <= problem.optimum - best_on_grid < 1e-7


@pytest.mark.parametrize("gray", [False, True])
def test_a_coded_problem_can_be_solved(gray):
    problem = landscapes.sphere(2, shift=1).coded(12, gray=gray)
    result = ga.evolve(**problem.task, seed=1)
    assert problem.encoding.length == 24
    assert result.solved
    assert result.best == pytest.approx(problem.solution, abs=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_search_with_the_problems_seed_gets_no_head_start(seed):
    for problem in landscapes.needle(40, seed), landscapes.sphere(10, seed, tolerance=5):
        assert not ga.evolve(**problem.task, generations=0, seed=seed).solved


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: landscapes.onemax(5)([1, 0]), "5 values"),
        (lambda: landscapes.onemax(5).coded(), "no real variables"),
        (lambda: landscapes.trap(order="loose"), "scattered"),
        (lambda: landscapes.trap(0), "blocks"),
        (lambda: landscapes.royal_road(size=2.5), "size"),
        (lambda: landscapes.nk(4, 4), "less than the length"),
        (lambda: landscapes.nk(40, 11), "at most 10"),
        (lambda: landscapes.rosenbrock(1), "dimensions"),
        (lambda: landscapes.ellipsoid(condition=0), "condition"),
        (lambda: landscapes.rotated(landscapes.onemax(5)), "real variables"),
        (lambda: landscapes.rotated(landscapes.michalewicz()), "2 or more"),
        (lambda: landscapes.sphere(shift=0.5), "shift"),
        (lambda: landscapes.sphere(tolerance=-1), "tolerance"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises((ValueError, TypeError), match=message):
        mistake()


@pytest.mark.parametrize("number", [1, 2, 3, 4, 6])
def test_moving_the_best_genes_of_zdt_leaves_its_front_alone(number):
    usual, moved = landscapes.zdt(number, 5), landscapes.zdt(number, 5, best_at=0.35)
    assert np.allclose(usual.true_front(50), moved.true_front(50))
    on_the_bound = [[0.5, 0, 0, 0, 0]]
    assert moved(on_the_bound)[0, 1] > usual(on_the_bound)[0, 1]
