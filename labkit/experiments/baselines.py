"""Two simple searches that a GA must beat, on the same budget, to be worth its trouble."""

from typing import Any

import numpy as np
from numpy.random import Generator

from labkit import ga
from labkit.ga.arguments import whole_number
from labkit.ga.evaluation import Fitness
from labkit.ga.loop import Evolution
from labkit.ga.plan import Plan
from labkit.ga.population import Population, merit


def random_search(
    fitness: Fitness,
    encoding: ga.Encoding,
    *,
    max_evaluations: int,
    goal: str = "max",
    target: float | None = None,
    population: int = 100,
    runs: int = 20,
    progress: bool = True,
    seed: int | None = None,
) -> ga.Results:
    """Try random chromosomes, `population` at a time, and remember the best.

    The arguments and results are those of `ga.evolve_many`.

    >>> runs = random_search(lambda bits: bits.sum(axis=1), ga.Bits(5), max_evaluations=500, seed=1)
    >>> runs[0].best_fitness, runs[0].evaluations
    (5.0, 500)
    """
    settings = {"goal": goal, "target": target, "progress": progress}
    plan = _plan(fitness, encoding, runs, population, max_evaluations, settings)
    return _Guessing(plan, np.random.default_rng(seed)).run()


def hill_climb(
    fitness: Fitness,
    encoding: ga.Encoding,
    *,
    max_evaluations: int,
    goal: str = "max",
    target: float | None = None,
    move: Any = None,
    restart_after: int | None = None,
    runs: int = 20,
    progress: bool = True,
    seed: int | None = None,
) -> ga.Results:
    """From a random start, change one gene at a time and keep each change that is no worse.

    `move` is a mutation to use in place of that change. With `restart_after`, a climber starts
    afresh after that many tries in a row bring no gain. The other arguments and the results are
    those of `ga.evolve_many`, with a population of one: a generation is one evaluation.

    >>> runs = hill_climb(lambda bits: bits.sum(axis=1), ga.Bits(30), max_evaluations=500, seed=1)
    >>> runs[0].best_fitness
    30.0
    """
    settings = {"goal": goal, "target": target, "progress": progress}
    plan = _plan(fitness, encoding, runs, 1, max_evaluations, settings)
    limit = np.inf if restart_after is None else whole_number("restart_after", restart_after, 1)
    return _Climbing(plan, np.random.default_rng(seed), move, limit).run()


class _Guessing(Evolution):
    """Keeps the GA's accounts and stop rules, but every generation is drawn from scratch."""

    def step(self) -> None:
        guesses = self.plan.encoding.random(self.population.fitness.shape, self.rng)
        self.population = Population(guesses, self.evaluate(guesses))
        self.history.add(self.population, None)


class _Climbing(Evolution):
    """Keeps the GA's accounts and stop rules, but every run is one climber."""

    def __init__(self, plan: Plan, rng: Generator, move: Any, restart_after: float) -> None:
        super().__init__(plan, rng)
        self.move = ga.LocalSearch(move=move).ready_for(plan.encoding).move
        self.restart_after = restart_after
        self.idle = np.zeros((plan.runs, 1), int)  # Tries since each run's last gain.

    def step(self) -> None:
        encoding, going = self.plan.encoding, self.history.runs
        climbers, fitness = self.population
        idle = self.idle[going]
        restart = idle >= self.restart_after

        tries = self.move.mutate(climbers, self.rng, encoding)
        if count := int(np.count_nonzero(restart)):
            tries[restart] = encoding.random(count, self.rng)
        tried = self.evaluate(tries)
        before, after = merit(fitness, self.plan.goal), merit(tried, self.plan.goal)
        keep = restart | (after >= before)

        self.idle[going] = np.where(restart | (after > before), 0, idle + 1)
        self.population = Population(
            np.where(keep[..., None], tries, climbers), np.where(keep, tried, fitness)
        )
        self.history.add(self.population, None)


def _plan(
    fitness: Fitness, encoding: ga.Encoding, runs: int, size: int, budget: int, settings: dict
) -> Plan:
    size = min(size, whole_number("max_evaluations", budget, 1))
    given = settings | {"population": size, "max_evaluations": budget}
    return Plan(fitness, encoding, runs, (ga.evolve.__kwdefaults__ or {}) | given)
