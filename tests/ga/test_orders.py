"""Permutations: the operators against their plain definitions, and no search breaks an order."""

from collections import Counter
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit import experiments, ga

CROSSOVERS = [ga.OrderCrossover, ga.LinearOrderCrossover, ga.PartiallyMapped, ga.EdgeCrossover]
MUTATIONS = [ga.Swap, ga.Insert, ga.Reversal, ga.Rotation]


def are_orders(rows):
    return (np.sort(rows) == np.arange(np.shape(rows)[-1])).all()


def disorder(rows):
    assert are_orders(rows)
    return abs(rows - np.arange(rows.shape[1])).sum(axis=1)


def edges(order):
    return {frozenset(pair) for pair in zip(order, np.roll(order, 1), strict=True)}


def plain_order(mother, father, start, stop):
    rest = [gene for gene in father[stop:] + father[:stop] if gene not in mother[start:stop]]
    after = len(mother) - stop
    return rest[after:] + mother[start:stop] + rest[:after]


def plain_linear(mother, father, start, stop):
    rest = [gene for gene in father if gene not in mother[start:stop]]
    return rest[:start] + mother[start:stop] + rest[start:]


def plain_mapped(mother, father, start, stop):
    child = father.copy()
    for place in range(start, stop):
        child[child.index(mother[place])], child[place] = child[place], mother[place]
    return child


@pytest.mark.parametrize(
    ("kind", "plain"),
    [
        (ga.OrderCrossover, plain_order),
        (ga.LinearOrderCrossover, plain_linear),
        (ga.PartiallyMapped, plain_mapped),
    ],
)
def test_children_are_those_of_the_definition_with_every_stretch_equally_likely(kind, plain):
    rng = np.random.default_rng(1)
    for mother, father in ga.Permutation(7).random((5, 2), rng).tolist():
        expected = Counter(
            (*plain(mother, father, *cuts), *plain(father, mother, *cuts))
            for cuts in combinations(range(8), 2)
        )
        made = Counter(map(tuple, np.hstack(kind(1)([mother] * 5600, [father] * 5600, rng))))
        assert made.keys() == expected.keys()
        assert all(made[twins] == pytest.approx(200 * n, rel=0.3) for twins, n in expected.items())


@pytest.mark.parametrize(
    ("kind", "child"),
    [
        (ga.LinearOrderCrossover, "6023451"),
        (ga.OrderCrossover, "0523416"),
        (ga.PartiallyMapped, "5623410"),
    ],
)
def test_the_examples_in_the_docstrings_are_right(kind, child):
    mother, father = np.arange(7)[None], np.array([[3, 6, 0, 5, 2, 1, 4]])
    assert (
        "".join(map(str, kind().children(mother, father, np.array([2]), np.array([5]))[0])) == child
    )
    assert f"{child[0]} {child[1]} [2 3 4] {child[5]} {child[6]}" in kind.children.__doc__


def test_edge_crossover_follows_its_rule_at_every_step():
    rng = np.random.default_rng(1)
    mothers = ga.Permutation(12).random(150, rng)
    fathers = ga.Swap(1)(ga.Insert(1)(ga.Swap(1)(mothers, rng), rng), rng)
    children = ga.EdgeCrossover(1)(mothers, fathers, rng)[0]
    for mother, father, child in zip(mothers, fathers, children.tolist(), strict=True):
        ours, theirs = edges(mother), edges(father)
        assert child[0] == mother[0]
        for step in range(1, 12):
            here, free = child[step - 1], child[step:]
            cost = {
                gene: ({here, gene} not in ours & theirs, sum({gene, x} in either for x in free))
                for either in [ours | theirs]
                for gene in free
                if {here, gene} in either
            }
            assert not cost or cost[child[step]] == min(cost.values())


@pytest.mark.parametrize("kind", CROSSOVERS)
@given(length=st.integers(1, 300), couples=st.integers(0, 4), seed=st.integers(0, 99))
def test_children_are_orders_and_parents_are_left_alone(kind, length, couples, seed):
    rng = np.random.default_rng(seed)
    parents = ga.Permutation(length).random((2, couples), rng)
    before = parents.copy()
    assert are_orders(kind()(*parents, rng))
    assert (kind(rate=0)(*parents, rng) == before).all()
    assert (parents == before).all()


def test_swap_and_insert_make_each_of_their_moves_equally_often():
    rng, start = np.random.default_rng(1), list(range(5))
    swaps, inserts = Counter(), Counter()
    for one, other in permutations(start, 2):
        swapped, inserted = start.copy(), start.copy()
        swapped[one], swapped[other] = other, one
        inserted.insert(other, inserted.pop(one))
        swaps[tuple(swapped)] += 1
        inserts[tuple(inserted)] += 1
    for kind, expected in (ga.Swap, swaps), (ga.Insert, inserts):
        made = Counter(map(tuple, kind(1)([start] * 8000, rng).tolist()))
        assert made.keys() == expected.keys()
        assert all(made[row] == pytest.approx(400 * n, rel=0.2) for row, n in expected.items())


@pytest.mark.parametrize("length", [1, 2, 3, 9])
@pytest.mark.parametrize(
    ("crossover", "mutation"), [*zip([*CROSSOVERS, None], [*MUTATIONS, ga.Swap], strict=True)]
)
def test_a_run_sees_only_orders(length, crossover, mutation):
    runs = ga.evolve_many(
        disorder,
        ga.Permutation(length),
        goal="min",
        crossover=crossover and crossover(),
        mutation=mutation(0.5),
        local_search=ga.LocalSearch(0.2, 1),
        population=11,
        generations=8,
        runs=3,
        seed=1,
    )
    assert all(are_orders(run.best) and np.isfinite(run.history.diversity).all() for run in runs)


def test_the_defaults_and_the_baselines_sort_a_list():
    job = {"goal": "min", "max_evaluations": 3000, "target": 0, "runs": 3, "seed": 1}
    for runs in (
        ga.evolve_many(disorder, ga.Permutation(5), **job),
        experiments.random_search(disorder, ga.Permutation(5), **job),
        experiments.hill_climb(disorder, ga.Permutation(5), restart_after=20, **job),
    ):
        assert [run.best.tolist() for run in runs] == [[0, 1, 2, 3, 4]] * 3


@pytest.mark.parametrize(
    "part",
    [{"crossover": kind()} for kind in (ga.OnePoint, ga.Uniform, ga.KPoint, ga.Blend)]
    + [{"mutation": kind()} for kind in (ga.Reset, ga.Creep, ga.BitFlip, ga.Gaussian)]
    + [{"mutation": [ga.Swap(), ga.Bursts(ga.Reset())]}]
    + [{"local_search": ga.LocalSearch(move=ga.Creep())}],
)
def test_an_operator_that_would_break_an_order_is_refused_with_the_reason(part):
    with pytest.raises(ValueError, match=r"twice, and lose others.*OrderCrossover"):
        ga.evolve(disorder, ga.Permutation(6), **part)


def test_a_broken_order_is_named_wherever_it_comes_from():
    with pytest.raises(ValueError, match="repeats 1 and lacks 2"):
        ga.evolve(disorder, ga.Permutation(4), initial=[0, 1, 1, 3])
    with pytest.raises(ValueError, match=r"The mutation must.*repeats 0 and lacks 1"):
        ga.evolve(disorder, ga.Permutation(4), mutation=lambda order, rng: order * 0)
    with pytest.raises(ValueError, match=r"from 0 to 2 once, but \[1 2 3\] lacks 0"):
        ga.OrderCrossover()([1, 2, 3], [3, 2, 1], np.random.default_rng(1))
    with pytest.raises(ValueError, match=r"works on ga\.Permutation"):
        ga.evolve(disorder, ga.Integers(0, 3, 4), crossover=ga.PartiallyMapped())


def test_diversity_counts_the_edges_that_two_orders_do_not_share():
    encoding, rng = ga.Permutation(30), np.random.default_rng(1)
    populations = encoding.random((3, 12), rng)
    tour = populations[0, 0]
    populations[0] = [np.roll(tour, shift)[:: (-1) ** shift] for shift in range(12)]
    populations[1] = ga.Swap(1)(populations[0], rng)
    apart = np.mean([len(edges(a) - edges(b)) for a, b in combinations(populations[1], 2)]) / 30
    clones, near, random = encoding.diversity(populations)
    assert (clones, near) == (0, pytest.approx(apart / (1 - 2 / 29)))
    assert random == pytest.approx(1, abs=0.03)
