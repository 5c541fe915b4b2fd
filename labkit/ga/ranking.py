"""Ranking: who is better than whom. Selection and survival both ask it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from labkit.ga._engine.arrays import count_worse
from labkit.ga.arguments import Array, number_between
from labkit.ga.encoding import LARGEST_REAL, Encoding
from labkit.ga.population import Population

GOALS = ("max", "min")
Goal = str | tuple[str, ...]  # a tuple has one goal for each objective


def merit(fitness: Array, goal: Goal) -> Array:
    """Fitness turned so that more is better, whatever the goal."""
    if isinstance(goal, str):
        return fitness if goal == "max" else -fitness
    return fitness * [1 if each == "max" else -1 for each in goal]


class Scores(NamedTuple):
    """What a ranking gives: `values[run, individual]`, and whether "max" or "min" is best."""

    values: Array
    goal: str

    @property
    def merit(self) -> Array:
        """The values, turned so that more is better."""
        return merit(self.values, self.goal)

    def best_first(self) -> Array:
        """The positions in each run, from the best to the worst. The earlier one wins a tie."""
        return (-self.merit).argsort(axis=1, kind="stable")


class Ranking(ABC):
    """Gives each individual one score, by which parents and survivors are chosen.

    `only_order` means that the scores say who is better, but not by how much.
    """

    only_order: ClassVar[bool] = False
    trusted: ClassVar[bool] = False  # see `_engine/guards.py`
    usual_selection: ClassVar[Any] = None  # to use in place of a tournament, unless one is given
    usual_elite: ClassVar[float] = 0.2  # the share that lives on, unless a rule is given

    def ready_for(self, encoding: Encoding) -> "Ranking":
        """The ranking to use in a run with this encoding."""
        return self

    def check(self, settings: Any) -> None:
        """Refuse settings that this ranking would get wrong in silence."""
        if settings.constraints is not None or not isinstance(settings.goal, str):
            raise ValueError(f"{type(self).__name__} is for one objective and no constraints.")

    @abstractmethod
    def scores(self, population: Population, goal: Any) -> Scores:
        """The score of every individual, within its own run."""


@dataclass(frozen=True)
class ByFitness(Ranking):
    """The usual ranking: the score is the fitness itself."""

    trusted = True

    def scores(self, population: Population, goal: str) -> Scores:
        """The fitness, as it is."""
        return Scores(population.fitness, goal)


@dataclass(frozen=True)
class FeasibilityFirst(Ranking):
    """Deb's rules for constraints: less violation wins, and fitness decides among the feasible."""

    only_order = True
    trusted = True

    def check(self, settings: Any) -> None:
        """It needs constraints, and one objective."""
        _needs_constraints(self, settings)

    def scores(self, population: Population, goal: str) -> Scores:
        """Places: the feasible by their fitness, and below them the others by their violation."""
        assert population.violation is not None
        _, place = count_worse(merit(population.fitness, goal))
        places = np.where(population.violation > 0, -population.violation, place)
        return Scores(merit(places, goal), goal)


@dataclass(frozen=True)
class Penalty(Ranking):
    """For constraints: each unit of violation makes the fitness worse by `weight`.

    The penalty only guides the search. The result's best is still the best feasible individual.
    """

    weight: float
    trusted = True

    def __post_init__(self) -> None:
        number_between("weight", self.weight, 0, LARGEST_REAL)

    def check(self, settings: Any) -> None:
        """It needs constraints, and one objective."""
        _needs_constraints(self, settings)

    def scores(self, population: Population, goal: str) -> Scores:
        """The fitness, less the penalty; or a cost, plus the penalty."""
        assert population.violation is not None
        penalty = self.weight * np.minimum(population.violation, LARGEST_REAL / (1 + self.weight))
        return Scores(population.fitness - merit(penalty, goal), goal)


def _needs_constraints(ranking: Ranking, settings: Any) -> None:
    if settings.constraints is None or not isinstance(settings.goal, str):
        raise ValueError(f"{type(ranking).__name__} is for one objective with constraints.")


def no_worse(these: Population, those: Population, goal: Goal) -> Array:
    """Place by place, whether `these` are at least as good as `those`, feasibility first."""
    as_fit: Any = merit(these.fitness, goal) >= merit(those.fitness, goal)
    if not isinstance(goal, str):
        as_fit = as_fit.all(axis=-1)  # in every objective
    if these.violation is None or those.violation is None:
        return as_fit
    return np.where(these.violation == those.violation, as_fit, these.violation < those.violation)
