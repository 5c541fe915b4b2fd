"""`ga.evolve` with no parts named, beside the classic GA, on every encoding.

    python benchmarks/defaults.py [--runs 5]

Each run has 100 individuals and 200 generations. A figure is the median best fitness. Bits get
problems from the PBO suite of `ioh`, and numbers get its BBOB functions, as the distance from the
optimum. The defaults were chosen on other instances and sizes.
"""

import argparse

import ioh
import numpy as np
from timing import print_table

from labkit import ga, landscapes, tsp

CLASSIC = {
    ga.Reals: {"crossover": ga.Blend(), "mutation": ga.Gaussian()},
    ga.Integers: {"crossover": ga.OnePoint()},
    ga.Permutation: {"mutation": ga.Reversal(0.2)},
}


def on_bits(number):
    problem = ioh.get_problem(number, 1, 100, ioh.ProblemClass.PBO)
    return {"fitness": lambda rows: problem(rows.tolist()), "encoding": ga.Bits(100), "goal": "max"}


def on_numbers(number, encoding, points=lambda rows: rows):
    problem = ioh.get_problem(number, 1, 6)

    def cost(rows):
        return np.array(problem(points(rows).tolist())) - problem.optimum.y

    return {"fitness": cost, "encoding": encoding, "goal": "min"}


def schedule(jobs, rng):
    """Weighted tardiness on one machine."""
    hours, weights = rng.integers(1, 100, jobs), rng.integers(1, 10, jobs)
    due = rng.uniform(0.2, 0.8, jobs) * hours.sum()

    def cost(orders):
        late = np.maximum(hours[orders].cumsum(axis=1) - due[orders], 0)
        return (weights[orders] * late).sum(axis=1)

    return {"fitness": cost, "encoding": ga.Permutation(jobs), "goal": "min"}


def assignment(places, rng):
    """Quadratic assignment."""
    flows, distances = rng.random((2, places, places)) ** 3

    def cost(orders):
        return (flows * distances[orders[:, :, None], orders[:, None]]).sum(axis=(1, 2))

    return {"fitness": cost, "encoding": ga.Permutation(places), "goal": "min"}


def problems():
    rng = np.random.default_rng(2)
    bits = {"LeadingOnes": 2, "LABS": 18, "Ising ring": 19, "Independent set": 22, "N queens": 23}
    yield from ((f"Bits: {name}", on_bits(number)) for name, number in bits.items())
    mixed = ga.Mixed(x=ga.Reals(-5, 5, 4), k=ga.Integers(-100, 100, 2))
    for name, number in {"Rastrigin": 3, "rotated ellipsoid": 10, "sharp ridge": 13}.items():
        yield f"Reals: {name}", on_numbers(number, ga.Reals(-5, 5, 6))
        yield f"Integers: {name}", on_numbers(number, ga.Integers(-500, 500, 6), lambda k: k / 100)
        yield f"Gray code: {name}", on_numbers(number, ga.BinaryCoded(-5, 5, [16] * 6, gray=True))
        yield f"Mixed: {name}", on_numbers(number, mixed, lambda r: np.c_[r["x"], r["k"] / 20])
    yield "Reals: Rastrigin, 10 genes", landscapes.rastrigin(10).task | {"target": None}
    yield "Permutation: 50 towns", tsp.random_towns(50, seed=2).task
    yield "Permutation: 50 jobs", schedule(50, rng)
    yield "Permutation: 25 places", assignment(25, rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs

    def median(task, **parts):
        results = ga.evolve_many(**task, **parts, runs=runs, seed=1, progress=False)
        return f"{np.median([run.best_fitness for run in results]):.4g}"

    def row(name, task):
        classic = median(task, **CLASSIC.get(type(task["encoding"]), {}), survivors="children")
        return [name, task["goal"], median(task), classic]

    print_table(["Problem", "Goal", "Defaults", "Classic GA"], (row(*each) for each in problems()))


if __name__ == "__main__":
    main()
