"""`solve`: a GA in which 2-opt shortens every child. Such a GA is called memetic."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from labkit import ga
from labkit.ga.arguments import Array
from labkit.ga.settings import OneRunSettings
from labkit.ga.survival import Ranker
from labkit.tsp.towns import Towns, as_towns
from labkit.tsp.two_opt import TwoOpt


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class TourResult(ga.Result):
    """What `solve` found. `best` is a tour that starts at town 0, and `best_fitness` its length.

    `evaluations` counts every whole tour that was measured, and also the `tries`: every move that
    2-opt looked at. A try reads at most four distances, so it is much cheaper than a whole tour.
    """

    towns: Towns
    tries: int

    @property
    def names(self) -> list[str]:
        """The names of the towns, in the order of the best tour."""
        return [self.towns.names[town] for town in self.best]

    def _facts(self) -> dict[str, str]:
        parts = f"{self.evaluations - self.tries:,} whole tours and {self.tries:,} tries of 2-opt"
        return super()._facts() | {"Evaluations": f"{self.evaluations:,}: {parts}"}


def solve(
    towns: Towns | ArrayLike,
    *,
    population: int = 100,
    patience: int = 30,
    generations: int | None = None,
    target: float | None = None,
    time_limit: float | None = None,
    callback: Callable[[ga.Status], bool | None] | None = None,
    progress: bool = True,
    seed: int | Generator | None = None,
) -> TourResult:
    """Find a short round trip. It is often the shortest, but nothing proves that it is.

    `towns` are rows of (x, y), or `Towns`, such as `read` gives. The other arguments are those of
    `ga.evolve`. By default the run stops after 30 generations with no shorter tour.

    >>> result = solve([(0, 0), (4, 3), (4, 0), (0, 3)], seed=1)
    >>> result.best.tolist(), result.best_fitness
    ([0, 2, 1, 3], 14.0)
    """
    towns = as_towns(towns)
    settings = OneRunSettings(
        **towns.task,
        population=population,
        selection=None,  # everyone breeds: choosing the survivors is pressure enough
        crossover=ga.OrderCrossover(rate=1.0),
        mutation=ga.Insert(rate=0.5),  # 2-opt would only undo a reversal
        survivors=BestDifferent(),
        patience=patience,
        generations=generations,
        target=target,
        time_limit=math.inf if time_limit is None else time_limit,  # so no limit of 200 generations
        callback=callback,
        progress=progress,
        seed=seed,
    )
    search = Memetic(settings, TwoOpt(towns))
    return ga.in_final_form(search.run_one, lambda run: _as_tour(run, towns, search.two_opt.tries))


def _as_tour(run: ga.Result, towns: Towns, tries: int) -> TourResult:
    found: dict[str, Any] = {field.name: getattr(run, field.name) for field in fields(run)}
    found["best"] = _from_town_0(run.best)
    return TourResult(**found, towns=towns, tries=tries)


class Memetic(ga.Evolution):
    """The usual loop, for one run, with 2-opt as its stage `improve`."""

    trusted = True

    def __init__(self, settings: OneRunSettings, two_opt: TwoOpt) -> None:
        super().__init__(settings)
        self.two_opt = two_opt

    def start(self) -> ga.Population:
        """Random tours, shortened everywhere."""
        tours = super().start().chromosomes[0]
        return self._shortened(tours, np.ones(tours.shape, bool))

    def improve(self, children: ga.Population) -> ga.Population:
        """Shorten each child where it is new. Its parents have been shortened everywhere else."""
        assert self.runs.population is not None
        tours, couples = children.chromosomes[0], self.couples[:, 0]
        parents = self.runs.population.chromosomes[0][np.tile(couples, 2)[:, : len(tours)]]
        ours, mothers, fathers = map(_neighbours, (tours, *parents))
        inherited = (ours[:, None] == np.concatenate([mothers, fathers])).any(axis=1)
        return self._shortened(tours, ~inherited.all(axis=0))

    def _shortened(self, tours: Array, is_new: Array) -> ga.Population:
        tours, before = tours.copy(), self.two_opt.tries
        for tour, marks in zip(tours, is_new, strict=True):
            self.two_opt.shorten(tour, around=marks.nonzero()[0].tolist())
        self.runs.evaluations += self.two_opt.tries - before
        return self.evaluate(tours[None])


@dataclass(frozen=True)
class BestDifferent(ga.Survival):
    """The best of children and parents live on, but each tour only once.

    2-opt leads many children to the same tour. Its copies would soon fill the population.
    """

    trusted = True

    def survivors(
        self, children: ga.Population, parents: ga.Population, rank: Ranker, rng: Generator
    ) -> ga.Population:
        """Copies come last, so they live on only if there are too few different tours."""
        everyone = children.joined(parents)
        everyone = everyone.take(rank(everyone).best_first())
        kept = [_firsts_first(tours)[: parents.size] for tours in everyone.chromosomes]
        return everyone.take(np.array(kept))


def _firsts_first(tours: Array) -> Array:
    """The positions of tours that have not appeared before, and then those of the copies."""
    before, after = _neighbours(tours)
    # Each town's two neighbours say which tour it is, whatever its start and direction.
    keys = np.hstack([np.minimum(before, after), np.maximum(before, after)])
    first: dict[bytes, int] = {}
    is_copy = [first.setdefault(key.tobytes(), place) != place for place, key in enumerate(keys)]
    return np.argsort(is_copy, kind="stable")


def _neighbours(tours: Array) -> Array:
    """`[0, tour, town]` is the town before that town, and `[1, tour, town]` the one after it."""
    neighbours, rows = np.empty((2, *tours.shape), np.int16), np.arange(len(tours))[:, None]
    neighbours[0][rows, tours] = np.roll(tours, 1, axis=1)
    neighbours[1][rows, tours] = np.roll(tours, -1, axis=1)
    return neighbours


def _from_town_0(tour: Array) -> Array:
    """The same round trip, from town 0 towards the lower of its two neighbours."""
    forwards = np.roll(tour, -tour.argmin())
    return min(forwards, np.roll(forwards[::-1], 1), key=lambda way: way.tolist())
