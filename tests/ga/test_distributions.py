"""Random operators against the distributions that they promise."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from labkit import ga

DRAWS = 20_000


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def assert_follows(outcomes, chances):
    """`chances` maps every possible outcome to its chance."""
    counts = Counter(outcomes)
    possible = {outcome: chance for outcome, chance in chances.items() if chance > 0}
    assert set(counts) <= set(possible)
    expected = np.array(list(possible.values())) * counts.total()
    assert stats.chisquare([counts[outcome] for outcome in possible], expected).pvalue > 1e-4


def switches(children):
    """After which genes each child changes from one parent to the other."""
    return [tuple(np.flatnonzero(row) + 1) for row in np.diff(children)]


def crossed(crossover, length, rng, encoding=None):
    zeros = np.zeros((DRAWS, length), int)
    first, second = crossover(zeros, zeros + 1, rng, encoding)
    assert (first + second == 1).all()
    return first


@pytest.mark.parametrize(
    ("selection", "goal", "weights"),
    [
        (ga.Roulette(), "max", [2, 8, 1, 2]),
        (ga.Roulette(), "min", [4, 1, 8, 4]),
        (ga.Tournament(1), "max", [1, 1, 1, 1]),
        (ga.Tournament(2), "max", [4, 7, 1, 4]),
        (ga.Tournament(3), "min", [13, 1, 37, 13]),
        (ga.Rank(2), "max", [1, 2, 0, 1]),
        (ga.Rank(1.5), "min", [2, 1, 3, 2]),
        (ga.Truncation(0.5), "max", [1, 2, 0, 1]),
        (ga.Truncation(0.75), "min", [1, 0, 1, 1]),
    ],
    ids=repr,
)
def test_selection_in_each_row(selection, goal, weights, rng):
    fitness, chances = np.array([2, 8, 1, 2]), np.array(weights) / sum(weights)
    assert selection.chances(fitness, goal) == pytest.approx(chances)
    forwards, backwards = selection([fitness, fitness[::-1]], DRAWS, rng, goal)
    assert_follows(forwards, dict(enumerate(chances)))
    assert_follows(backwards, dict(enumerate(chances[::-1])))


@pytest.mark.parametrize(("scale", "sure"), [("max", [4]), ("mean", [3, 4])])
def test_remainder_copies_the_good_and_draws_the_rest(scale, sure, rng):
    fitness = np.array([1, 1, 3, 5, 10])
    chosen = ga.Remainder(scale)(np.tile(fitness, (DRAWS, 1)), 5, rng)
    assert all((chosen == one).any(axis=1).all() for one in sure)
    copies = np.isin(np.arange(5), sure) + (5 - len(sure)) * fitness / 20
    assert_follows(chosen[:, 0], dict(enumerate(copies / 5)))


@pytest.mark.parametrize(
    ("crossover", "points"),
    [(ga.OnePoint(0.7), 1), (ga.TwoPoint(0.7), 2), (ga.KPoint(3, 0.7), 3), (ga.KPoint(9, 0.7), 5)],
)
def test_every_set_of_cuts_is_equally_likely(crossover, points, rng):
    cuts = list(combinations(range(1, 6), points))
    children = crossed(crossover, 6, rng)
    assert not children[:, 0].any()
    assert_follows(switches(children), {(): 0.3} | dict.fromkeys(cuts, 0.7 / len(cuts)))


def test_each_segment_has_cuts_of_its_own(rng):
    encoding = ga.BinaryCoded(0, 1, [4, 1, 2, 3])
    children = crossed(ga.TwoPoint(0.5, per="segment"), 10, rng, encoding)
    assert not children[:, [0, 4, 5, 7]].any()
    options = [["0000"] * 3 + ["0100", "0110", "0010"], ["0"], ["00", "01"], ["000", "010"]]
    outcomes = [
        a + b + c + d for a in options[0] for b in "0" for c in options[2] for d in options[3]
    ]
    chances = {child: count / len(outcomes) for child, count in Counter(outcomes).items()}
    assert_follows(ga.as_text(children).split(), chances)


def test_uniform_crossover_tosses_fair_coins(rng):
    ones = crossed(ga.Uniform(0.5), 5, rng).sum(axis=1)
    chances = 0.5 * stats.binom(5, 0.5).pmf(range(6)) + 0.5 * np.eye(6)[0]
    assert_follows(ones, dict(enumerate(chances)))


def test_blend_is_even_over_the_widened_gap(rng):
    first, second = ga.Blend(1, alpha=0.5)(np.full((DRAWS, 1), 2), np.full((DRAWS, 1), 4), rng)
    assert stats.kstest(first[:, 0], stats.uniform(1, 4).cdf).pvalue > 1e-4
    assert first + second == pytest.approx(6)


@pytest.mark.parametrize("rate", [0.05, 0.5, 0.9])
def test_bits_flip_independently(rate, rng):
    flipped = ga.BitFlip(rate)(np.zeros((DRAWS, 3)), rng)
    chances = {n: rate ** n.bit_count() * (1 - rate) ** (3 - n.bit_count()) for n in range(8)}
    assert_follows(flipped @ [4, 2, 1], chances)


def test_the_first_and_last_gene_of_a_lone_chromosome_flip_as_often(rng):
    flipped = [ga.as_text(ga.BitFlip(0.5)([0, 0], rng)) for _ in range(1000)]
    assert_follows(flipped, dict.fromkeys(["00", "01", "10", "11"], 0.25))


def test_per_segment_mutation_flips_at_most_one_bit_in_each(rng):
    flipped = ga.BitFlip(0.3, per="segment")(
        np.zeros((DRAWS, 5)), rng, ga.BinaryCoded(0, 1, [3, 2])
    )
    assert_follows(flipped[:, :3] @ [4, 2, 1], {0: 0.7, 1: 0.1, 2: 0.1, 4: 0.1})
    assert_follows(flipped[:, 3:] @ [2, 1], {0: 0.7, 1: 0.15, 2: 0.15})


def test_reset_reaches_both_bounds_evenly(rng):
    genes = ga.Reset(0.6)(np.tile([1, 8], (DRAWS, 1)), rng, ga.Integers([1, 7], [3, 8]))
    assert_follows(genes[:, 0], {1: 0.6, 2: 0.2, 3: 0.2})
    assert_follows(genes[:, 1], {7: 0.3, 8: 0.7})


def test_creep_is_mostly_one_step_and_sometimes_huge(rng):
    assert_follows(ga.Creep(1, jump=0)(np.full(DRAWS, 5), rng), {4: 0.5, 6: 0.5})
    steps = ga.Creep(1, jump=0.4)(np.zeros((DRAWS, 1)), rng, ga.Integers(-4999, 5000))[:, 0]
    assert_follows(np.log10(abs(steps)).astype(int), {0: 0.7, 1: 0.1, 2: 0.1, 3: 0.1})
    assert_follows(np.sign(steps), {-1: 0.5, 1: 0.5})


def test_gaussian_noise(rng):
    genes = ga.Gaussian(0.5, 2)(np.full(DRAWS, 7), rng)
    assert_follows(genes == 7, {True: 0.5, False: 0.5})
    assert stats.kstest(genes[genes != 7], stats.norm(7, 2).cdf).pvalue > 1e-4


@pytest.mark.parametrize(
    ("inversion", "outcomes"),
    [
        (ga.Rotation(0.6), [4123, 3412, 2341]),
        (ga.Reversal(0.6), [2134, 1324, 1243, 3214, 1432, 4321]),
    ],
)
def test_inversions(inversion, outcomes, rng):
    inverted = inversion(np.tile([1, 2, 3, 4], (DRAWS, 1)), rng) @ [1000, 100, 10, 1]
    assert_follows(inverted, {1234: 0.4} | dict.fromkeys(outcomes, 0.6 / len(outcomes)))


@pytest.mark.parametrize("encoding", [ga.Bits(50), ga.Integers(1, 3, 50), ga.Reals(-9, 1, 50)])
def test_diversity_is_one_at_random_and_zero_for_clones(encoding, rng):
    population = encoding.random(1000, rng)
    assert encoding.diversity(population) == pytest.approx(1, abs=0.02)
    assert encoding.diversity(population[[0] * 7]) == 0
