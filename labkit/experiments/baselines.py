"""Two simple searches that a GA must beat, on the same budget, to be worth its trouble."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.arguments import whole_fields
from labkit.ga.own import as_move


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


class Climbing(ga.Search):
    """Every run is one climber."""

    trusted = True

    def __init__(self, settings: ClimbingSettings) -> None:
        self.move = as_move(settings.move, settings.encoding)
        super().__init__(settings, size=1, parts=self.move)
        self.restart_after = settings.restart_after
        self.state["idle"] = np.zeros((settings.runs, 1), int)  # tries since the last gain

    def step(self, climbers: ga.Population) -> ga.Population:
        """Try one move, and keep it if it is no worse."""
        moved = self.mutated(climbers.chromosomes, self.move)
        if self.restart_after is None:
            tries = self.evaluate(moved)
            return climbers.replaced(self.no_worse(tries, climbers), by=tries)

        restart = self.state["idle"] >= self.restart_after
        if count := int(np.count_nonzero(restart)):
            moved = moved.copy()
            moved[restart] = self.random((count,))
        tries = self.evaluate(moved)
        gained = ~self.no_worse(climbers, tries)
        self.state["idle"] = np.where(restart | gained, 0, self.state["idle"] + 1)
        return climbers.replaced(restart | self.no_worse(tries, climbers), by=tries)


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
