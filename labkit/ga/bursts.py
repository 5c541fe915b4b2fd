"""Adaptive mutation: bursts of change when progress stalls."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit.ga._engine.recorder import Recorder
from labkit.ga.arguments import Array, number_between, probability, whole_fields
from labkit.ga.encoding import Encoding
from labkit.ga.mutation import GeneMutation, Mutation


@dataclass(frozen=True)
class Bursts(Mutation):
    """The paper's adaptive mutation: shake a population that has stopped improving.

    After `every` generations, mean fitness is compared with its value at the previous look. If
    it moved by less than the share `threshold`, `mutation` runs at `rate` for `length`
    generations. Each run decides for itself.
    """

    mutation: GeneMutation
    every: int = 100
    threshold: float = 0.3
    length: int = 40
    rate: float = 1.0
    trusted = True

    def __post_init__(self) -> None:
        if not isinstance(self.mutation, GeneMutation):
            raise TypeError(f"Bursts wraps a mutation such as ga.BitFlip(); got {self.mutation!r}.")
        whole_fields(self, every=1, length=0)
        number_between("length", self.length, 0, self.every)
        number_between("threshold", self.threshold, 0, math.inf)
        probability("rate", self.rate)

    def check(self, encoding: Encoding) -> None:
        """It suits what its mutation suits."""
        self.mutation.check(encoding)

    def __call__(
        self, chromosomes: ArrayLike, rng: Generator, encoding: Encoding | None = None
    ) -> Array:
        """Outside a run there is no history, and so no burst."""
        return self.mutation(chromosomes, rng, encoding)

    def mutate(self, chromosomes: Array, rng: Generator, encoding: Encoding) -> Array:
        """Mutate at the usual rate."""
        return self.mutation.mutate(chromosomes, rng, encoding)

    def _last_look(self, generation: int) -> int:
        """The generation of the look that may have started a burst now, or 0 if none can have."""
        since = generation % self.every
        return generation - since if since < self.length else 0

    def once(self) -> Mutation:
        """A climber has no history, and so no burst."""
        return self.mutation.once()

    @cached_property
    def _burst(self) -> GeneMutation:
        return replace(self.mutation, rate=self.rate)

    def _stalled(self, before: Array, now: Array) -> Array:
        return (now == before) | (abs(now - before) < self.threshold * abs(before))

    def active(self, mean_fitness: ArrayLike) -> Array:
        """For each generation of a run's `history.mean`, whether it bred during a burst."""
        mean = np.asarray(mean_fitness)
        look = np.array([self._last_look(generation) for generation in range(len(mean))])
        return (look > 0) & self._stalled(mean[np.maximum(look - self.every, 0)], mean[look])

    def in_run(
        self, children: Array, rng: Generator, encoding: Encoding, history: Recorder
    ) -> Array:
        """Mutate the stalled runs at the burst rate, and the others as usual."""
        if look := self._last_look(history.generation):
            no_gain = self._stalled(history.mean(look - self.every), history.mean(look))
            runs, length = len(no_gain), encoding.length
            stalled = np.flatnonzero(no_gain.reshape(runs, -1).all(axis=1))  # in every objective
            if len(stalled) == runs:
                return self._burst.mutate(children, rng, encoding)
            if len(stalled):  # the rows come run by run
                shaken = children.reshape(runs, -1)[stalled]  # a copy, before the usual mutation
                mutants = self.mutate(children, rng, encoding).reshape(runs, -1)
                burst = self._burst.mutate(shaken.reshape(-1, length), rng, encoding)
                mutants[stalled] = burst.reshape(shaken.shape)
                return mutants.reshape(children.shape)
        return self.mutate(children, rng, encoding)
