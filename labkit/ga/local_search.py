"""Learning within a lifetime: Lamarckian and Baldwinian local search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from labkit.ga.arguments import probability, whole_fields
from labkit.ga.encoding import Encoding
from labkit.ga.own import as_move
from labkit.ga.population import Population
from labkit.ga.search import Search


@dataclass(frozen=True)
class LocalSearch:
    """A random `share` of each generation's children climbs a hill for `steps` steps.

    A step tries `move` (by default the encoding's mutation, made once) and keeps the result if it
    is no worse. Every try counts as an evaluation. With `inherit` (Lamarck) the improved
    chromosome replaces the child's; without it (Baldwin) the child gets only the fitness.
    """

    share: float = 1.0
    steps: int = 5
    inherit: bool = True
    move: Any = None
    trusted = True

    def __post_init__(self) -> None:
        probability("share", self.share)
        whole_fields(self, steps=0)

    def learners(self, size: int) -> int:
        """How many of `size` children learn."""
        return round(self.share * size)

    def ready_for(self, encoding: Encoding) -> "LocalSearch":
        """The same search, with its move settled and checked."""
        return replace(self, move=as_move(self.move, encoding))

    def improve(self, children: Population, search: Search) -> Population:
        """The children after learning."""
        count = self.learners(children.size)
        if not count:
            return children
        chosen = search.rng.random(children.fitness.shape[:2]).argsort(axis=1)[:, :count]
        learners = climbers = children.take(chosen)
        for _ in range(self.steps):
            tries = search.evaluate(search.mutated(climbers.chromosomes, self.move))
            climbers = climbers.replaced(search.no_worse(tries, climbers), by=tries)
        genes = (climbers if self.inherit else learners).chromosomes
        learnt = climbers._replace(chromosomes=genes, parents=learners.parents)
        places = np.tile(np.arange(children.size), (len(chosen), 1))
        np.put_along_axis(places, chosen, children.size + np.arange(count), axis=1)
        return children.joined(learnt).take(places)
