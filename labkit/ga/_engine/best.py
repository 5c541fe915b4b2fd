"""The best individual that each run has ever evaluated."""

from typing import NamedTuple

import numpy as np

from labkit.ga.arguments import Array
from labkit.ga.population import Population
from labkit.ga.ranking import merit, no_worse


class Best(NamedTuple):
    """One individual for each run, and the generation in which it was found.

    `feasible_fitness` is its fitness, or NaN if it is not feasible.
    """

    individuals: Population
    feasible_fitness: Array
    found_in: Array

    def of_runs(self, runs: Array) -> "Best":
        """The same, for some of the runs."""
        return Best(
            self.individuals.of_runs(runs), self.feasible_fitness[runs], self.found_in[runs]
        )


def best_first(population: Population, goal: str) -> Array:
    """The positions in each run, by violation and then by fitness."""
    violation = () if population.violation is None else (population.violation,)
    return np.lexsort((-merit(population.fitness, goal), *violation))


def updated(best: Best | None, seen: Population, goal: str, generation: int) -> Best:
    """`best`, with any run's individual replaced by a better one that has now been `seen`."""
    if best is not None and seen.violation is None:  # most generations bring nothing better
        if len(seen.fitness) == 1:
            return _updated_in_one_run(best, seen, goal, generation)
        beats = np.greater if goal == "max" else np.less
        if not (better := np.count_nonzero(beats(seen.fitness, best.individuals.fitness))):
            return best
        if better == len(seen.fitness) and seen.size == 1:  # a climber in each run, and all gained
            return Best(seen, seen.fitness[:, 0], np.array([generation] * better))
    merits = merit(seen.fitness, goal)
    if seen.violation is None:
        leaders = seen.take(merits.argmax(axis=1)[:, None])
    else:
        leaders = seen.take(best_first(seen, goal)[:, :1])
    found_in = np.full(len(merits), generation)
    if best is not None:
        stays = no_worse(best.individuals, leaders, goal)
        if np.count_nonzero(stays):
            leaders = leaders.replaced(stays, by=best.individuals)
            found_in = np.where(stays[:, 0], best.found_in, found_in)
    fitness = leaders.fitness[:, 0]
    if leaders.violation is not None:
        fitness = np.where(leaders.violation[:, 0] > 0, np.nan, fitness)
    return Best(leaders, fitness, found_in)


def _updated_in_one_run(best: Best, seen: Population, goal: str, generation: int) -> Best:
    """The same with plain numbers, which is several times quicker."""
    at = seen.fitness.argmax() if goal == "max" else seen.fitness.argmin()
    new, old = seen.fitness.item(at), best.feasible_fitness.item()
    if new <= old if goal == "max" else new >= old:
        return best
    place, behaviour = slice(at, at + 1), seen.behaviour
    leader = Population(
        seen.chromosomes[:, place].copy(),  # so that it does not keep its whole generation alive
        seen.fitness[:, place],
        behaviour=None if behaviour is None else behaviour[:, place],
    )
    return Best(leader, leader.fitness[0], np.array([generation]))
