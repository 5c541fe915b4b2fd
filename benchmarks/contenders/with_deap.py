"""DEAP's own loop and operators, tuned: `array.array` individuals, a cheap clone, a batch map."""

import array
import random

import numpy as np
from deap import algorithms, base, creator, tools

from contenders.work import CROSSOVER_RATE, SIGMA

creator.create("Score", base.Fitness, weights=(1.0,))
creator.create("Bits", array.array, typecode="b", fitness=creator.Score)
creator.create("Floats", array.array, typecode="d", fitness=creator.Score)


def once(work, rng):
    kind = creator.Floats if work.floats else creator.Bits
    best = []

    def batch_map(_, individuals):
        rows = np.frombuffer(b"".join(individuals), kind.typecode).reshape(-1, work.length)
        scores = work.sign * work.fitness(rows)
        best.append(scores.max())
        return zip(scores.tolist())

    toolbox = base.Toolbox()
    toolbox.register("map", batch_map)
    toolbox.register("clone", kind)
    toolbox.register("evaluate", work.fitness)
    toolbox.register("select", tools.selTournament, tournsize=2)
    toolbox.register("mate", tools.cxOnePoint)
    if work.floats:
        toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=SIGMA, indpb=1 / work.length)
    else:
        toolbox.register("mutate", tools.mutFlipBit, indpb=1 / work.length)
    population = [kind(row.tobytes()) for row in work.random(rng)]
    algorithms.eaSimple(population, toolbox, CROSSOVER_RATE, 1, work.generations, verbose=False)
    return work.sign * float(max(best))


def run(work, seed):
    random.seed(seed)
    rng = np.random.default_rng(seed)
    return [once(work, rng) for _ in range(work.runs)]
