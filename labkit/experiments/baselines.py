"""Two simple searches that a GA must beat, on the same budget, to be worth its trouble."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import Array, whole_fields
from labkit.strategies.walking import MutatingWalk


@dataclass(frozen=True, eq=False, kw_only=True)
class GuessingSettings(ga.BudgetSettings):
    """The settings of `random_search`."""

    population: int = 100


class Guessing(ga.Search):
    """Every generation is drawn from scratch."""

    several_objectives = True
    trusted = True

    def __init__(self, settings: GuessingSettings) -> None:
        super().__init__(settings, min(settings.population, settings.max_evaluations))

    def step(self, population: ga.Population) -> ga.Population:
        """Forget the last guesses or, with several objectives, keep the best as NSGA-II does."""
        guesses = self.evaluate(self.random(population.chromosomes.shape[:2]))
        if isinstance(goal := self.settings.goal, str):
            return guesses
        rank = partial(ga.Pareto().scores, goal=goal)
        return ga.BestOfBoth().survivors(guesses, population, rank, self.rng)


@ga.takes(GuessingSettings)
def random_search(settings: GuessingSettings) -> ga.Results:
    """Try random chromosomes, `population` at a time, and remember the best.

    The arguments and results are those of `ga.evolve_many`. With several objectives it remembers
    `population` individuals, chosen as NSGA-II chooses, so that the two fronts can be compared.

    >>> runs = random_search(lambda bits: bits.sum(axis=1), ga.Bits(5), max_evaluations=500, seed=1)
    >>> runs[0].best_fitness, runs[0].evaluations
    (5.0, 500)
    """
    return Guessing(settings).run()


@dataclass(frozen=True, eq=False, kw_only=True)
class ClimbingSettings(ga.BudgetSettings):
    """The settings of `hill_climb`."""

    move: Any = None
    restart_after: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.restart_after is not None:
            whole_fields(self, restart_after=1)


class Climbing(MutatingWalk):
    """Every run is one climber."""

    trusted = True

    def __init__(self, settings: ClimbingSettings) -> None:
        super().__init__(settings, settings.move)
        self.restart_after = settings.restart_after
        self.state["idle"] = np.zeros((settings.runs, 1), int)  # tries since the last gain

    def plan(self, climbers: ga.Population) -> ga.Population:
        """A move is kept if it is no worse. Whoever has been idle for too long starts again."""
        limit, idle = self.restart_after, self.state["idle"]
        until_restart = self.at_once if limit is None else limit - int(idle.max())
        count = max(1, min(self.at_once, until_restart))
        bars = climbers.fitness.repeat(count, axis=1)
        plan = ga.Population(self.mutants(climbers, count), bars, climbers.violation)
        if until_restart > 0:
            return plan
        restarts = idle >= limit
        plan.chromosomes[restarts] = self.random((int(restarts.sum()),))
        return self.whatever_it_is(plan, restarts)

    def learn(self, walkers: ga.Population, last: ga.Population, kept: Array, made: int) -> None:
        """Count the tries since the last gain or restart."""
        if self.restart_after is not None:
            idle = self.state["idle"]
            afresh = (idle >= self.restart_after) | ~self.no_worse(walkers, last)
            self.state["idle"] = np.where(afresh, 0, idle + made)


@ga.takes(ClimbingSettings)
def hill_climb(settings: ClimbingSettings) -> ga.Results:
    """From a random start, make one small change at a time and keep each that is no worse.

    The change is the encoding's own mutation, made once: one gene, or one move in a tour. `move`
    is a mutation, or a list of them, to use in its place. With `restart_after`, a climber starts
    afresh after that many tries in a row bring no gain. The other arguments and the results are
    those of `ga.evolve_many`, with a population of one: a generation is one evaluation.

    >>> runs = hill_climb(lambda bits: bits.sum(axis=1), ga.Bits(30), max_evaluations=500, seed=1)
    >>> runs[0].best_fitness
    30.0
    """
    return Climbing(settings).run()
