"""Learning within a lifetime: Lamarckian and Baldwinian local search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from labkit.ga.arguments import Array, probability, whole_fields
from labkit.ga.encodings import Encoding
from labkit.ga.evaluation import Evaluator
from labkit.ga.mutation import default_mutation
from labkit.ga.own import as_operator
from labkit.ga.population import Population, merit


@dataclass(frozen=True)
class LocalSearch:
    """A random `share` of each generation's children climbs a hill for `steps` steps.

    A step tries `move` (by default a change to one gene) and keeps the result if it is no worse.
    Every try counts as an evaluation. With `inherit` (Lamarck) the improved chromosome replaces
    the child's; without it (Baldwin) the child keeps its genes and gets only the fitness.
    """

    share: float = 1.0
    steps: int = 5
    inherit: bool = True
    move: Any = None

    def __post_init__(self) -> None:
        probability("share", self.share)
        whole_fields(self, steps=0)

    def learners(self, size: int) -> int:
        """How many of a population of `size` learn."""
        return round(self.share * size)

    def ready_for(self, encoding: Encoding) -> "LocalSearch":
        """The same search, with its move settled and checked."""
        one_gene = replace(default_mutation(encoding), rate=1.0, per="chromosome")
        move = one_gene if self.move is None else as_operator("mutation", self.move)
        move.check(encoding)
        return replace(self, move=move)

    def improve(self, children: Population, evaluate: Evaluator, rng: Generator) -> Population:
        """The children after learning."""
        runs, size = children.fitness.shape
        if not self.learners(size):
            return children
        chosen = rng.random((runs, size)).argsort(axis=1)[:, : self.learners(size)]
        learners = (np.arange(runs)[:, None], chosen)
        learnt, reached = self._climb(
            children.chromosomes[learners], children.fitness[learners], evaluate, rng
        )
        chromosomes, fitness = children.chromosomes.copy(), children.fitness.copy()
        fitness[learners] = reached
        if self.inherit:
            chromosomes[learners] = learnt
        return Population(chromosomes, fitness)

    def _climb(
        self, climbers: Array, fitness: Array, evaluate: Evaluator, rng: Generator
    ) -> Population:
        for _ in range(self.steps):
            tries = self.move.mutate(climbers, rng, evaluate.encoding)
            tried = evaluate(tries)
            keep = merit(tried, evaluate.goal) >= merit(fitness, evaluate.goal)
            climbers[keep], fitness[keep] = tries[keep], tried[keep]
        return Population(climbers, fitness)
