"""Tune the rivals of lessons 17 and 18: python benchmarks/tuning.py cars|moths [METHOD ...]

Each method gets twelve settings and 30 runs of each. The lessons race the winners on another seed.
"""

import sys
from itertools import product

import numpy as np
from timing import once, print_table

from labkit import experiments, ga, hedge, moths, strategies
from labkit.simulations import cars, tracks


def grid(method, **options):
    for values in product(*options.values()):
        yield method, dict(zip(options, values, strict=True))


def gaussians(*pairs):
    return [ga.Gaussian(rate, sigma=sigma) for rate, sigma in pairs]


def on_the_circuit():
    task = {
        "fitness": lambda weights: cars.drive(weights, tracks.CIRCUIT).progress,
        "encoding": ga.Reals(-3, 3, cars.POLICY.weight_count),
        "max_evaluations": 1000,
    }
    moves = gaussians((0.2, 0.6), (0.3, 1.2), (1, 0.6), (1, 1.2))
    parts = {"selection": [ga.Tournament(3)], "crossover": [ga.Uniform()], "mutation": moves[:3]}
    return task, {
        "GA": grid(ga.evolve_many, population=(12, 25), elite=(2, 8), **parts),
        "CMA-ES": grid(strategies.cma_es, population=(7, 10, 14, 25), first_step=(0.1, 0.2, 0.4)),
        "climber": grid(experiments.hill_climb, move=moves, restart_after=(None, 50, 200)),
    }


def distance_and_end(plans):
    places = hedge.ends(plans)
    return np.column_stack([hedge.from_lamp(places), places])


def behind_the_hedge():
    task = {
        "fitness": lambda plans: hedge.from_lamp(hedge.ends(plans)),
        "encoding": moths.PLANS,
        "goal": "min",
        "target": moths.ARRIVED,
        "max_evaluations": 20_000,
    }
    moves = gaussians((0.05, 40), (0.1, 40), (0.2, 40), (1, 20))
    parts = {"crossover": [ga.OnePoint()], "mutation": moves}
    novelty = {"fitness": [distance_and_end], "archive": [ga.Novelty(hedge.LOW, hedge.HIGH)]}
    return task, {
        "GA": grid(ga.evolve_many, survivors=("children", "best", ga.Crowding()), **parts),
        "CMA-ES": grid(strategies.cma_es, population=(7, 15, 40, 100), first_step=(0.1, 0.3, 0.5)),
        "climber": grid(experiments.hill_climb, move=moves, restart_after=(50, 100, 300)),
        "novelty": grid(ga.evolve_many, population=(25, 50, 100), **parts, **novelty),
    }


def row(name, method, task, setting):
    seconds, runs = once(method, **task | setting, runs=30, seed=100, progress=False)
    shown = ", ".join(f"{key}={value}" for key, value in setting.items() if key != "fitness")
    mean, solved = np.mean([run.best_fitness for run in runs]), sum(run.solved for run in runs)
    spent = np.mean([run.evaluations for run in runs])
    return name, shown, f"{mean:.3g}", str(solved), f"{spent:,.0f}", f"{seconds:.1f}"


if __name__ == "__main__":
    task, methods = {"cars": on_the_circuit, "moths": behind_the_hedge}[sys.argv[1]]()
    print_table(
        ("Method", "Setting", "Mean fitness", "Solved", "Mean evaluations", "Seconds"),
        (
            row(name, method, task, setting)
            for name in sys.argv[2:] or methods
            for method, setting in methods[name]
        ),
    )
