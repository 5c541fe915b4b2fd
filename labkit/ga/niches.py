"""Niching: keeping individuals on several peaks, where selection alone would keep only one."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga._engine.arrays import pick
from labkit.ga.arguments import Array, positive
from labkit.ga.encoding import Encoding
from labkit.ga.population import Population
from labkit.ga.ranking import Ranking, Scores
from labkit.ga.selection import Everyone, StochasticUniversal
from labkit.ga.survival import Ranker, Survival

PAIRS_AT_ONCE = 2**18  # everyone is compared with everyone, so a large population goes in parts


@dataclass(frozen=True)
class Sharing(Ranking):
    """Fitness sharing: those within `radius` of each other must share their fitness.

    A crowded peak then looks lower, and an empty one higher. Distance is the encoding's: see
    `Encoding.distance`. Fitness must not be negative; when minimising, a cost is multiplied.
    Sharing needs selection in proportion to fitness, so its default is `StochasticUniversal()`.
    """

    radius: float
    encoding: Any = field(default=None, repr=False)  # the run fills it in
    usual_selection = StochasticUniversal()
    usual_elite = 0  # all those on an empty peak look best at once, and would crowd it
    trusted = True

    def __post_init__(self) -> None:
        positive("radius", self.radius)

    def ready_for(self, encoding: Encoding) -> Ranking:
        """The same ranking, able to measure distances."""
        return replace(self, encoding=encoding)

    def niche_counts(self, chromosomes: Array) -> Array:
        """How crowded each one is: itself counts 1, and a neighbour less the further away it is."""
        runs, size, _ = chromosomes.shape
        counts, stride = [], max(16, PAIRS_AT_ONCE // (runs * size))
        for some in np.split(chromosomes, range(stride, size, stride), axis=1):
            table = self.encoding.distance_table(some, chromosomes)
            apart = np.divide(table, self.radius, dtype=float)  # a neighbour counts 1 - apart
            counts.append(size - np.minimum(apart, 1, out=apart).sum(axis=2))
        return np.concatenate(counts, axis=1)

    def scores(self, population: Population, goal: str) -> Scores:
        """The fitness, made worse in proportion to the niche count."""
        if (lowest := population.fitness.min()) < 0:
            raise ValueError(
                f"Sharing cannot share negative fitness ({lowest:g}). "
                "Add a constant to the fitness, or use survivors=ga.Crowding()."
            )
        fitness, counts = population.fitness, self.niche_counts(population.chromosomes)
        return Scores(fitness / counts if goal == "max" else fitness * counts, goal)


@dataclass(frozen=True)
class Crowding(Survival):
    """Deterministic crowding: a child competes only with the parent that it is more like.

    So a child on a high peak seldom takes a place on a lower one. This contest is all the
    selection that is needed, and by default everyone becomes a parent.
    """

    encoding: Any = field(default=None, repr=False)  # the run fills it in
    needs_parents = True
    usual_selection = Everyone()
    trusted = True

    def ready_for(self, encoding: Encoding) -> Survival:
        """The same survival, able to measure distances."""
        return replace(self, encoding=encoding)

    def rivals(self, children: Population, parents: Population) -> Array:
        """Pair two siblings with their parents in the way that gives the smaller distance."""
        assert children.parents is not None
        one, other = children.parents.transpose(2, 0, 1)
        to_one, to_other = (
            self.encoding.distance(children.chromosomes, pick(parents.chromosomes, parent))
            for parent in (one, other)
        )
        lead = to_other - to_one
        return np.where(lead + lead[:, _siblings(children.size)] >= 0, one, other)

    def survivors(
        self, children: Population, parents: Population, rank: Ranker, rng: Generator
    ) -> Population:
        """Each parent's place goes to the best of it and its rivals. A child wins a tie."""
        everyone = children.joined(parents)
        own_places = np.broadcast_to(np.arange(parents.size), (len(parents.fitness), parents.size))
        places = np.concatenate([self.rivals(children, parents), own_places], axis=1)
        best_first = rank(everyone).best_first()
        # For each place, the first in that order who wants it.
        winners = np.full(own_places.shape, everyone.size)
        runs = np.arange(len(places))[:, None]
        np.minimum.at(winners, (runs, pick(places, best_first)), np.arange(everyone.size))
        return everyone.take(pick(best_first, winners))


def _siblings(size: int) -> Array:
    """First children come first, and then second ones. In an odd population one has no sibling."""
    couples = (size + 1) // 2
    siblings = (np.arange(size) + couples) % (2 * couples)
    return np.where(siblings < size, siblings, np.arange(size))
