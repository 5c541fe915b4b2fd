"""Survivors: who is in the next generation, once the children have been evaluated."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array
from labkit.ga.population import merit, pick
from labkit.ga.selection import Selection

RULES = ("children", "best", "selected")


class Everyone(Selection):
    """No selection: everyone becomes a parent, in random couples."""

    def select(self, fitness: Array, count: int, rng: Generator, goal: str) -> Array:
        """Shuffle; in an odd population one individual mates twice."""
        order = rng.random(fitness.shape).argsort(axis=1)
        return order.take(np.arange(count), axis=1, mode="wrap")


@dataclass(frozen=True)
class Survivors:
    """A rule from `RULES` and a number of `elite`, applied within each of `groups` groups."""

    rule: str
    elite: int
    groups: int
    selection: Selection
    goal: str

    def choose(self, children: Array, parents: Array, rng: Generator) -> Array | None:
        """From the fitness of both, the survivors' positions among children-then-parents.

        None means that the children simply replace their parents.
        """
        if self.rule == "children" and not self.elite:
            return None
        fitness = self._together(children, parents)
        size = fitness.shape[1] // 2
        if self.rule == "best":
            return self._best_first(fitness)[:, :size]
        if self.rule == "selected":
            kept = self.selection.select(fitness, size, rng, self.goal)
            kept[:, : self.elite] = self._best_first(fitness)[:, : self.elite]
            return kept
        elite = size + self._best_first(fitness[:, size:])[:, : self.elite]
        best_children = self._best_first(fitness[:, :size])[:, : size - self.elite]
        # Back in order of birth: a population sorted by fitness would mislead its pictures.
        return np.concatenate([elite, np.sort(best_children)], axis=1)

    def gather(self, children: Array, parents: Array, kept: Array | None) -> Array:
        """The survivors' entries, from any pair of arrays shaped `[run, individual, ...]`."""
        if kept is None:
            return children
        return pick(self._together(children, parents), kept).reshape(children.shape)

    def _together(self, children: Array, parents: Array) -> Array:
        by_group = (len(children) * self.groups, -1, *children.shape[2:])
        return np.concatenate([children.reshape(by_group), parents.reshape(by_group)], axis=1)

    def _best_first(self, fitness: Array) -> Array:
        # A stable sort lets a child win a tie, so the population can still drift across a plateau.
        return (-merit(fitness, self.goal)).argsort(axis=1, kind="stable")
