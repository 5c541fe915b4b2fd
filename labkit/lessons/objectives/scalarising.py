"""NSGA-II's rival: make one number of two costs, climb, and do that for many weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from labkit import ga
from labkit.ga.own import as_mutation

Combine = Callable[[np.ndarray, float], np.ndarray]


def weighted_sum(costs: np.ndarray, weight: float) -> np.ndarray:
    """`weight` times the first cost, plus the rest of 1 times the second."""
    return weight * costs[..., 0] + (1 - weight) * costs[..., 1]


def weighted_worst(costs: np.ndarray, weight: float) -> np.ndarray:
    """The larger of the two weighted costs: Chebyshev's method, for costs that start at 0.

    A little of their sum is added. Without it, a climber lets the smaller cost grow for nothing.
    """
    larger = np.maximum(weight * costs[..., 0], (1 - weight) * costs[..., 1])
    return larger + 0.01 * costs.sum(axis=-1)


@dataclass(frozen=True, eq=False, kw_only=True)
class SweepSettings(ga.BudgetSettings):
    """The settings of `sweep`."""

    combine: Combine
    population: int = 100
    mutation: Any = "auto"


class Sweep(ga.Search):
    """The population has one place for each weight. A step fills the next place."""

    several_objectives = True

    def __init__(self, settings: SweepSettings) -> None:
        self.tries = max(settings.max_evaluations // settings.population - 1, 1)
        super().__init__(settings, settings.population, cost=self.tries)
        self.combine = settings.combine
        self.move = as_mutation(settings.mutation, self.encoding).once()

    def step(self, found: ga.Population) -> ga.Population:
        """Climb from whichever individual suits this weight best, so that no work is lost."""
        place = self.runs.generation
        weight = (place + 0.5) / self.size
        climber = found.take(self.combine(found.fitness, weight).argmin(axis=1)[:, None])
        for _ in range(self.tries):
            moved = self.evaluate(self.mutated(climber.chromosomes, self.move))
            no_worse = self.combine(moved.fitness, weight) <= self.combine(climber.fitness, weight)
            climber = climber.replaced(no_worse, by=moved)
        return found.replaced(np.arange(self.size)[None] == place, by=climber)


@ga.takes(SweepSettings)
def sweep(settings: SweepSettings) -> ga.Results:
    """Minimise `combine(costs, weight)` by hill climbing, for `population` weights in turn.

    The weights are spread evenly from 0 to 1, and share the budget equally. A move is `mutation`,
    made once.
    """
    if settings.goal != ("min", "min") or settings.constraints is not None:
        raise ValueError('A sweep is for goal=("min", "min"), with no constraints.')
    return Sweep(settings).run()
