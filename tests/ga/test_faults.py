"""Faults that other GA libraries have shipped: each gets a right answer or a clear error."""

import subprocess
import sys

import numpy as np
import pytest

from labkit import ga

SELECTIONS = [ga.Roulette(), ga.Tournament(3), ga.Rank(), ga.Truncation(), ga.Remainder()]
CROSSOVERS = [ga.OnePoint(), ga.TwoPoint(), ga.KPoint(3), ga.Uniform(), ga.OnePoint(rate=0)]


def total(rows):
    return rows.sum(axis=1)


def watched(seen):
    def fitness(rows):
        seen.append(rows.copy())
        return np.abs(rows).sum(axis=1, dtype=float)

    return fitness


def test_roulette_favours_the_lowest_cost():
    chosen = ga.Roulette()([1, 10, 100], 10_000, np.random.default_rng(1), goal="min")
    assert np.bincount(chosen) / 10_000 == pytest.approx([0.901, 0.090, 0.009], abs=0.01)


@pytest.mark.parametrize(
    ("fitness", "goal", "chances"),
    [
        ([0, 0], "max", [0.5, 0.5]),
        ([0, 0], "min", [0.5, 0.5]),
        ([0, 3, 0], "min", [0.5, 0, 0.5]),
        ([1e308, 1e308], "max", [0.5, 0.5]),
        ([1e-320, 1], "min", [1, 0]),
        ([np.inf, 2], "min", [0, 1]),
        ([np.inf, 2], "max", [1, 0]),
    ],
)
def test_roulette_on_awkward_fitness(fitness, goal, chances):
    assert ga.Roulette().chances(fitness, goal) == pytest.approx(chances)


def test_roulette_refuses_negative_fitness():
    with pytest.raises(ValueError, match=r"negative fitness.*Tournament"):
        ga.evolve(lambda rows: -total(rows), ga.Bits(8), selection=ga.Roulette(), seed=1)


def test_no_spin_lands_on_an_empty_slice():
    fitness = np.tile([0, 1, 1, 0], (50, 1))
    chosen = ga.Roulette().spin(fitness, np.tile([0, np.nextafter(1, 0)], (50, 1)))
    assert (chosen == [1, 2]).all()


@pytest.mark.parametrize("goal", ["max", "min"])
@pytest.mark.parametrize("from_call", [0, 5])
def test_nan_is_never_the_best(goal, from_call):
    calls = iter(range(1000))

    def fitness(rows):
        values = np.zeros(len(rows))
        values[3] = np.nan if next(calls) >= from_call else 0
        return values

    with pytest.raises(ValueError, match="NaN"):
        ga.evolve(fitness, ga.Bits(8), goal=goal, seed=1)


@pytest.mark.parametrize("fitness", [np.sum, sum, lambda rows: rows, lambda rows: rows[0]])
@pytest.mark.parametrize("length", [7, 100])
def test_fitness_of_the_wrong_shape(fitness, length):
    with pytest.raises(ValueError, match=r"one for each individual.*ga\.each"):
        ga.evolve(fitness, ga.Bits(length), population=100, seed=1)


def test_a_fitness_function_cannot_edit_the_population():
    def fitness(rows):
        rows[:] = 1
        return total(rows)

    with pytest.raises(ValueError, match="read-only"):
        ga.evolve(fitness, ga.Bits(8))


@pytest.mark.parametrize("crossover", [*CROSSOVERS, ga.Blend()], ids=repr)
def test_children_share_no_memory(crossover):
    parents = np.random.default_rng(1).random((2, 5, 6))
    before = parents.copy()
    first, second = crossover(*parents, np.random.default_rng(1))
    assert not np.shares_memory(first, second)
    assert not np.shares_memory(first, parents) and not np.shares_memory(second, parents)
    assert (parents == before).all()


@pytest.mark.parametrize("rate", [0, 1])
@pytest.mark.parametrize("kind", [ga.BitFlip, ga.Reset, ga.Rotation, ga.Reversal])
def test_mutants_share_no_memory(kind, rate):
    rng, encoding = np.random.default_rng(1), ga.Bits(9)
    population = encoding.random(5, rng)
    before = population.copy()
    assert not np.shares_memory(kind(rate).mutate(population, rng, encoding), population)
    assert (population == before).all()


def test_the_seed_alone_decides():
    settings = {"generations": 120, "mutation": ga.Bursts(ga.BitFlip(), every=20, length=5)}
    one, again, other = (ga.evolve(total, ga.Bits(60), seed=s, **settings) for s in (1, 1, 2))
    assert (one.population == again.population).all()
    assert (one.population != other.population).any()


@pytest.mark.parametrize(
    ("encoding", "crossover", "mutation"),
    [
        (ga.Reals([0, -5], [1, -4]), ga.Blend(1, alpha=5), ga.Gaussian(1, 100)),
        (ga.Reals([0, 3], [1, 3]), ga.Uniform(), ga.Reset(1)),
        (ga.Integers([0, -5], [1, 900]), ga.OnePoint(), ga.Creep(1, jump=1)),
        (ga.Integers(1 - 2**62, 2**62 - 1, 2), ga.OnePoint(), ga.Creep(1, jump=1)),
        (ga.BinaryCoded(0.1, 0.7, [2, 3]), ga.OnePoint(), ga.BitFlip(0.5)),
    ],
    ids=repr,
)
def test_genes_stay_within_bounds(encoding, crossover, mutation):
    seen = []
    ga.evolve(
        watched(seen), encoding, crossover=crossover, mutation=mutation, generations=30, seed=1
    )
    seen = np.concatenate(seen)
    assert ((seen >= encoding.low) & (seen <= encoding.high)).all()


def test_huge_integers_stay_exact():
    low = 2**61 + 1
    result = ga.evolve(lambda rows: total(rows - low), ga.Integers(low, low + 9, 3), seed=1)
    assert result.best.tolist() == [low + 9] * 3


def test_what_would_overflow_or_turn_to_float_is_refused():
    with pytest.raises(ValueError, match=r"below 2\*\*62"):
        ga.Integers(0, 2**64)
    with pytest.raises(ValueError, match=r"Gaussian works on ga\.Reals"):
        ga.evolve(total, ga.Integers(0, 9, 3), mutation=ga.Gaussian())
    with pytest.raises(ValueError, match=r"Blend works on ga\.Reals"):
        ga.evolve(total, ga.Integers(0, 9, 3), crossover=ga.Blend())
    with pytest.raises(ValueError, match="cannot tell"):
        ga.evolve(total, ga.Integers(0, 2**60), target=2**60 - 1)
    with pytest.raises(ValueError, match="same bounds"):
        ga.evolve(total, ga.Integers(0, [1, 9]), mutation=ga.Rotation())


def test_arithmetic_on_bits_does_not_wrap_round():
    assert ga.evolve(lambda b: -b.sum(axis=1), ga.Bits(10), seed=1).best_fitness == 0
    assert (
        ga.evolve(lambda b: total(2 * b - 1), ga.Bits(10), goal="min", seed=1).best_fitness == -10
    )
    result = ga.evolve(ga.each(sum), ga.Bits(600), generations=0, seed=1)
    assert sum(result.best) == sum(result.best_chromosome) == result.best_fitness > 300
    assert sum(ga.as_bits("1" * 200)) == 200


def as_number(bits):
    number = 0
    for column in bits.T[:12]:
        number = 2 * number + column
    return number


@pytest.mark.parametrize("size", [20, 1200])
@pytest.mark.parametrize(
    "fitness", [as_number, lambda bits: [sum(row) for row in bits], lambda bits: total(200 * bits)]
)
def test_a_fitness_function_can_count_past_a_byte(fitness, size):
    result = ga.evolve(fitness, ga.Bits(220), population=size, generations=8, seed=1)
    assert result.fitness.tolist() == list(fitness(result.population.astype(int)))
    assert result.best_fitness > 127


def test_the_best_is_not_lost_without_an_elite():
    seen = []
    result = ga.evolve(
        watched(seen), ga.Bits(40), mutation=ga.BitFlip(0.5), population=6, elite=0, seed=1
    )
    assert result.best_fitness == result.best.sum() == total(np.concatenate(seen)).max()
    assert result.best_fitness > result.fitness.max()


@pytest.mark.parametrize("survivors", ["children", "best", "selected"])
@pytest.mark.parametrize("selection", SELECTIONS, ids=repr)
@pytest.mark.parametrize("size", [1, 2, 3, 7])
def test_small_and_odd_populations(size, selection, survivors):
    settings = {"selection": selection, "survivors": survivors, "generations": 4}
    result = ga.evolve(total, ga.Bits(5), population=size, seed=1, **settings)
    assert result.population.shape == (size, 5)
    assert result.evaluations == 5 * size


@pytest.mark.parametrize("crossover", CROSSOVERS, ids=repr)
def test_a_chromosome_of_one_gene(crossover):
    settings = {"crossover": crossover, "mutation": [ga.Creep(), ga.Reversal(1), ga.Rotation(1)]}
    result = ga.evolve(lambda x: abs(x - 700), ga.Integers(0, 999), goal="min", seed=1, **settings)
    assert result.best.tolist() == [700]


def test_importing_ga_loads_only_numpy():
    heavy = "{'matplotlib', 'ipywidgets', 'scipy', 'IPython', 'tqdm', 'psutil'}"
    code = f"import sys; from labkit import ga; print(*({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []


def test_an_error_is_not_buried_under_the_calls_of_the_loop():
    def broken(bits):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        ga.evolve(broken, ga.Bits(5))
    assert caught.traceback[-1].name == "broken" and len(caught.traceback) <= 4
