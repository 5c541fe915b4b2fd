"""labkit through its public functions, with history and input checks on as always."""

from contenders.work import BOUND, CROSSOVER_RATE, SIGMA
from labkit import ga


def run(work, seed):
    rate = 1 / work.length
    bits = ga.Bits(work.length, compact=work.compact)
    encoding = ga.Reals(-BOUND, BOUND, work.length) if work.floats else bits
    settings = {
        "goal": "min" if work.floats else "max",
        "population": work.population,
        "generations": work.generations,
        "selection": ga.Tournament(2),
        "crossover": ga.OnePoint(CROSSOVER_RATE),
        "mutation": ga.Gaussian(rate, SIGMA) if work.floats else ga.BitFlip(rate),
        "survivors": "children",
        "seed": seed,
    }
    if work.runs == 1:
        return [ga.evolve(work.fitness, encoding, **settings).best_fitness]
    runs = ga.evolve_many(work.fitness, encoding, runs=work.runs, **settings)
    return [result.best_fitness for result in runs]
