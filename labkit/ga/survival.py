"""Survival (replacement): who is in the next generation, once the children have been evaluated."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import whole_fields
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population
from labkit.ga.ranking import Scores
from labkit.ga.selection import Selection

Ranker = Callable[[Population], Scores]  # the run's ranking, with its goal filled in


class Survival(ABC):
    """Chooses the next generation. On islands or a grid it is asked about each group apart.

    With `needs_parents`, each child comes with the positions of its `parents`.
    """

    needs_parents: ClassVar[bool] = False
    trusted: ClassVar[bool] = False  # see `_engine/guards.py`
    usual_selection: ClassVar[Any] = None  # to use in place of a tournament, unless one is given

    def ready_for(self, encoding: Encoding) -> "Survival":
        """The survival to use in a run with this encoding."""
        return self

    def births(self, size: int) -> int:
        """How many children a population of `size` has in one step."""
        return size

    def retests(self, size: int) -> int:
        """With noise, how many of the best parents are evaluated again before they may live on."""
        return self.births(size)

    @abstractmethod
    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """As many individuals as there are `parents`."""


@dataclass(frozen=True)
class Generational(Survival):
    """`survivors="children"`: the children replace their parents, but for an `elite`."""

    elite: int = 0
    trusted = True

    def __post_init__(self) -> None:
        whole_fields(self, elite=0)

    def retests(self, size: int) -> int:
        """Only the elite can live on."""
        return self.elite

    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """The best `elite` parents take the places of the worst children."""
        if not self.elite:
            return children
        elite = rank(parents).best_first()[:, : self.elite]
        best_children = rank(children).best_first()[:, : -self.elite]
        # Back in order of birth: a population sorted by fitness would mislead its pictures.
        return parents.take(elite).joined(children.take(np.sort(best_children)))


@dataclass(frozen=True)
class BestOfBoth(Survival):
    """`survivors="best"`: the best of children and parents together live on. Also called μ + λ."""

    trusted = True

    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """A child wins a tie, so that the population can still drift across a plateau."""
        everyone = children.joined(parents)
        scores = rank(everyone)
        return everyone._replace(score=scores.merit).take(scores.best_first()[:, : parents.size])


@dataclass(frozen=True)
class SelectedFromBoth(Survival):
    """`survivors="selected"`: `selection` picks among children and parents, after an `elite`."""

    selection: Selection
    elite: int = 0
    trusted = True

    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """An individual may be picked more than once."""
        everyone = children.joined(parents)
        scores = rank(everyone)
        chosen = self.selection.select(scores.values, parents.size, rng, scores.goal)
        if self.elite:
            chosen[:, : self.elite] = scores.best_first()[:, : self.elite]
        return everyone.take(chosen)


@dataclass(frozen=True)
class SteadyState(Survival):
    """Only a few `children` are born in each step, and they replace the worst individuals.

    A good child can be a parent in the very next step. The run counts each step as a
    generation, so compare it with other settings by evaluations.
    """

    children: int = 2
    trusted = True

    def __post_init__(self) -> None:
        whole_fields(self, children=1)

    def births(self, size: int) -> int:
        """The few children of one step."""
        if self.children >= size:
            raise ValueError(f"{self.children} children leave no room for parents among {size}.")
        return self.children

    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """The children always get in, even if they are worse than those they replace."""
        staying = rank(parents).best_first()[:, : -children.size]
        return parents.take(np.sort(staying)).joined(children)
