"""The engine's speed tricks never reach a user's code."""

import gc
import tracemalloc
from dataclasses import dataclass

import numpy as np
import pytest

from labkit import experiments, ga


def ones(bits):
    return np.vecdot(bits, bits)


@pytest.mark.parametrize(
    "size", [{"runs": 20}, {"runs": 1, "population": 12_000, "generations": 20}]
)
def test_a_fitness_function_counts_past_127_at_any_size(size):
    for run in ga.evolve_many(ones, ga.Bits(200), seed=1, **size):
        assert run.best_fitness == run.best.sum() > 127


def test_a_large_population_comes_whole_and_stays_as_it_was_given():
    kept = []

    def fitness(bits):
        assert len(bits) == 3000
        if len(kept) < 2:
            kept.append((bits[5], bits[5].copy()))
        return bits.sum(axis=1)

    ga.evolve(fitness, ga.Bits(800), population=3000, generations=4, seed=1)
    assert all((view == copy).all() for view, copy in kept)


def test_whatever_comes_back_is_wide():
    rng, encoding = np.random.default_rng(1), ga.Bits(200, compact=True)
    result = ga.evolve(lambda bits: bits.sum(axis=1), encoding, generations=3, record=True)
    narrow = np.ones(200, np.int8)
    for bits in (
        *(result.best, result.best_chromosome, result.population, result.history.populations),
        *(encoding.random(2, rng), encoding.chromosomes(narrow), encoding.decode(narrow)),
        *(ga.BitFlip()(narrow, rng), ga.Uniform()(narrow, narrow, rng), ga.rotate(narrow, 1)),
        *(ga.cross_at(narrow, narrow, 1), ga.flip(narrow, 0), ga.Reversal()(narrow, rng)),
    ):
        assert bits.dtype == np.int64
    assert (result.fitness == ones(result.population)).all()


@pytest.mark.parametrize("mutation", ["auto", lambda bits, rng: bits])
def test_bytes_are_for_those_who_ask_and_change_nothing_else(mutation):
    seen = set()

    def fitness(bits):
        seen.add(bits.dtype.name)
        return bits.sum(axis=1)

    settings = {"mutation": mutation, "generations": 9, "seed": 1}
    compact = ga.evolve(fitness, ga.Bits(300, compact=True), **settings)
    assert seen == {"int8"}
    assert (compact.population == ga.evolve(fitness, ga.Bits(300), **settings).population).all()


def inspect(genes, rng):
    assert genes.dtype == np.int64 and type(rng) is np.random.Generator and rng.spawn(1)
    return genes


class OwnMutation(ga.Mutation):
    def mutate(self, chromosomes, rng, encoding):
        return inspect(chromosomes, rng)


class OwnFlip(ga.BitFlip):
    def change(self, genes, low, high, rng):
        return 1 - inspect(genes, rng)


class OwnCoding(ga.Bits):
    def decode_rows(self, rows):
        return inspect(rows, np.random.default_rng())


class OwnSurvival(ga.Survival):
    def survivors(self, children, parents, rank, rng):
        inspect(children.chromosomes, rng)
        return children


@pytest.mark.parametrize(
    "own",
    [
        {"mutation": inspect},
        {"crossover": lambda mother, father, rng: (inspect(mother, rng), father)},
        {"mutation": [ga.BitFlip(), OwnMutation()]},
        {"mutation": ga.Bursts(OwnFlip())},
        {"local_search": ga.LocalSearch(move=OwnMutation())},
        {"encoding": OwnCoding(9)},
        {"survivors": OwnSurvival()},
    ],
)
def test_your_own_code_gets_wide_genes_and_a_plain_generator(own):
    settings = {"fitness": ones, "encoding": ga.Bits(9), "generations": 2, "population": 6}
    assert ga.evolve(**settings | own).generations == 2


def test_your_own_class_may_change_its_rate_as_it_goes():
    class Fading(ga.BitFlip):
        pass

    fading = Fading(1.0)

    def switch_off(status):
        object.__setattr__(fading, "rate", float(status.generation < 9))

    settings = {"population": 1, "elite": 0, "crossover": None, "generations": 30, "record": True}
    history = ga.evolve(ones, ga.Bits(5), mutation=fading, callback=switch_off, **settings).history
    assert np.diff(history.populations[:, 0, 0]).nonzero()[0].tolist() == list(range(9))


def test_calling_a_built_in_operator_from_your_own_keeps_memory_flat():
    flip = ga.BitFlip(0.02)
    tracemalloc.start()
    ga.evolve(ones, ga.Bits(50), generations=15, mutation=lambda bits, rng: flip(bits, rng))
    *_, peak = tracemalloc.get_traced_memory()
    held = tracemalloc.take_snapshot().statistics("filename")
    tracemalloc.stop()
    assert peak < 34 * 2**20 and sum(part.size for part in held) < 2**20


class Orders(ga.Integers):
    def draw(self, low, high, shape, rng):
        return rng.random(shape).argsort(axis=-1)


@pytest.mark.parametrize("given", [{}, {"crossover": None}, {"mutation": ga.Reversal()}])
def test_an_encoding_that_names_no_operators_gets_none_in_silence(given):
    with pytest.raises(ValueError, match="does not say which"):
        ga.evolve(ones, Orders(0, 7, 8), **given)


def test_an_encoding_names_its_operators_for_the_baselines_too():
    class Named(Orders):
        def default_crossover(self):
            return None

        def default_mutation(self):
            return ga.Reversal(0.3)

    for method in ga.evolve_many, experiments.hill_climb, experiments.random_search:
        for run in method(lambda x: x @ np.arange(8), Named(0, 7, 8), max_evaluations=300, runs=2):
            assert sorted(run.best) == list(range(8))


def test_what_your_own_class_makes_is_checked():
    @dataclass(frozen=True)
    class Doubling(ga.Mutation):
        def mutate(self, chromosomes, rng, encoding):
            return 2 * chromosomes

    with pytest.raises(ValueError, match=r"mutation must return.*outside 0\.\.1"):
        ga.evolve(ones, ga.Bits(9), mutation=Doubling())


def test_a_migrant_really_replaces_a_resident():
    runs = ga.evolve_many(
        ones,
        ga.Bits(1),
        runs=200,
        population=12,
        initial=np.eye(12, 1),
        structure=ga.Islands(3, every=1),
        selection=ga.Tournament(1),
        survivors="best",
        mutation=None,
        generations=2,
        seed=1,
    )
    assert all(run.population[4:8].any() and not run.population[8:].any() for run in runs)


def test_a_finished_run_gives_its_memory_back_at_once():
    encoding = ga.Bits(9)
    gc.disable()
    try:
        ga.evolve(ones, encoding, generations=2)
        searches = [thing for thing in gc.get_objects() if type(thing) is ga.Evolution]
        assert not any(getattr(search, "encoding", None) is encoding for search in searches)
    finally:
        gc.enable()
