"""Novelty search: select those who behave unlike the others, however fit they are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga.archive import Archive, as_records
from labkit.ga.arguments import Array, is_auto, whole_fields
from labkit.ga.population import Population
from labkit.ga.ranking import Ranking, Scores
from labkit.ga.settings import EvolutionSettings

PAIRS_AT_ONCE = 2**16  # everyone is compared with everyone, in parts that fit the processor's cache


@dataclass(frozen=True)
class Novelty(Archive):
    """Novelty search. A score is the mean distance in behaviour to the nearest `neighbours`.

    They are sought in the population and in the archive, which is a random sample of `size` from
    all who were ever evaluated. Fitness plays no part in the search. It only says which
    individual is the result's `best`, and when a `target` is reached.

    >>> from labkit import ga
    >>> def trap(bits):  # each 1 makes it worse, until all are 1
    ...     ones = bits.sum(axis=1)
    ...     return np.column_stack([np.where(ones == 30, 31, 30 - ones), ones])
    >>> ga.evolve(trap, ga.Bits(30), archive=Novelty(0, 30), target=31, seed=1).solved
    True
    """

    neighbours: int = 15
    size: int = 500
    trusted = True

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_fields(self, neighbours=1, size=1)

    @property
    def places(self) -> int:
        """The size of the sample."""
        return self.size

    def suited(self, settings: EvolutionSettings) -> EvolutionSettings:
        """By default the most novel of parents and children live on."""
        settings = super().suited(settings)
        if is_auto(settings.survivors) and settings.elite is None:
            return replace(settings, survivors="best")
        return settings

    def remember(
        self, memory: Array, newcomers: Population, earlier: int, goal: Any, rng: Generator
    ) -> None:
        """Reservoir sampling: the n-th individual draws one of n places, which may not exist."""
        numbers = earlier + np.arange(newcomers.size)
        drawn = rng.integers(numbers + 1, size=newcomers.fitness.shape)
        places = np.where(numbers < self.size, numbers, drawn)
        runs, lucky = np.nonzero(places < self.size)
        memory[runs, places[runs, lucky]] = as_records(newcomers)[runs, lucky]

    def scores(self, memory: Array, population: Population, ranking: Ranking, goal: Any) -> Scores:
        """Novelty takes the place of fitness. With constraints, feasibility still comes first."""
        assert population.behaviour is not None
        novelty = [
            self.of(behaviour, records["behaviour"][records["filled"]])
            for behaviour, records in zip(population.behaviour, memory, strict=True)
        ]
        return ranking.scores(population._replace(fitness=np.array(novelty)), "max")

    def of(self, behaviour: Array, remembered: Array) -> Array:
        """The novelty of each row of `behaviour`, among the other rows and those `remembered`."""
        everyone = self.scaled(np.concatenate([behaviour, remembered]))
        count = min(self.neighbours, len(everyone) - 1)
        measures, stride = everyone.T.copy(), max(1, PAIRS_AT_ONCE // len(everyone))
        totals = []
        for some in np.split(everyone[: len(behaviour)], range(stride, len(behaviour), stride)):
            squares = sum((some[:, [n]] - theirs) ** 2 for n, theirs in enumerate(measures))
            nearest = np.partition(squares, count, axis=1)[:, : count + 1]  # itself too, at 0
            totals.append(np.sqrt(nearest).sum(axis=1))
        return np.concatenate(totals) / count
