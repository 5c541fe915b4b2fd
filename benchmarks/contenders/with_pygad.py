"""PyGAD with batch fitness.

NumPy supplies the mutation, which PyGAD lacks, and a quicker tournament. Every couple is crossed:
PyGAD's `crossover_probability` means something else, and costs the square of the population.
"""

import numpy as np
import pygad

from contenders.work import SIGMA


def once(work, rng):
    def tournament(fitness, count, algorithm):
        one, other = rng.integers(len(fitness), size=(2, count))
        winners = np.where(fitness[one] >= fitness[other], one, other)
        return algorithm.population[winners], winners

    def mutate(children, _):
        hit = rng.random(children.shape, dtype=np.float32) < 1 / work.length
        old = children[hit]
        children[hit] = old + rng.normal(0, SIGMA, len(old)) if work.floats else 1 - old
        return children

    algorithm = pygad.GA(
        num_generations=work.generations,
        num_parents_mating=work.population,
        fitness_func=lambda _, rows, __: (work.sign * work.fitness(np.asarray(rows))).tolist(),
        fitness_batch_size=work.population,
        initial_population=work.random(rng),
        gene_type=float if work.floats else np.int8,
        parent_selection_type=tournament,
        keep_parents=0,
        keep_elitism=0,
        crossover_type="single_point",
        mutation_type=mutate,
        random_seed=int(rng.integers(2**31)),
        suppress_warnings=True,
    )
    algorithm.run()
    return work.sign * float(max(algorithm.best_solutions_fitness))


def run(work, seed):
    rng = np.random.default_rng(seed)
    return [once(work, rng) for _ in range(work.runs)]
